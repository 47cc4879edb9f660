"""Displayed formulas, and the few that people write in words, against recorded runs."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import partial

from blockproof.claims.arithmetic import RELATIONS
from blockproof.claims.equations import Equation, copies
from blockproof.claims.expressions import Symbol
from blockproof.claims.notation import Formula, expression
from blockproof.claims.patterns import Pattern
from blockproof.claims.phrasing import formulas_in, is_known, tested
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.sentences import Span
from blockproof.claims.terms import meaning
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import NUMBER, STEP, is_negated, number, phrases
from blockproof.description.model import PARAMETERS
from blockproof.manifest import Config, Configs, Term

_IS = Pattern(
    r"(?:\b(?:is|as|(?<!divided )(?<!multiplied )(?<!scaled )by|equals|gives|computes?|returns?|uses?|outputs?|"
    r"reports|becomes|(?<!added )(?<!raised )(?<! e )to|(?:(?<=loss )|(?<=cost )|(?<=output )|(?<=a value )|"
    r"(?<=penalty ))of|means|yields|"
    r"produces|evaluates|defined|calculates|applies|takes|charges|selects|get|the (?:form|formula|expression))|"
    r":)(?: (?:just|simply|then|the|loss|value))* $"
)
# Said of a choice, any verb will do, but for those that only liken it to something or work on what follows.
_A_VERB = Pattern(
    r"\b(?!(?:approach|resembl|exceed|bound|squar|halv|doubl|negat|scal|clip|replac|minus|plus|times|less|as|towards|"
    r"versus|penali|multipl|divid|add|subtract|averag|sum|weigh|contain|involv|cap|floor|exponentiat))(?:\w+s|pay|"
    r"use|compute|take) $"
)
_RELATION = Pattern(
    rf"\b(\w+) (?:is |does )?(?:strictly )?(?:{'|'.join(f'({words})' for words in RELATIONS.values())}) "
    r"(?:the )?(\w+(?: [A-Z]\w+)*)"
)
_NUMBER = Pattern(NUMBER)
_BEST_CLASS = phrases(
    r"(?:(?P<right>correct(?:ly)?|right|hit|matches|match|agrees?|is the class with the (?:largest|highest))|"
    r"wrong\w*|misclassifi\w+|incorrect\w*|miss(?:es)?|mistakes?|mismatch|differs?|is not the class with)\b"
)
_DELAY = Pattern(
    rf"\b(?:(?P<count>{NUMBER}|a)(?: single)?[ -]{STEP}(?: hit)?s? (?:late|later|earlier|ago|behind|"
    r"before|delay|old)|"
    rf"(?:delay(?:s|ed)?|lags?|trails?)\b[\w ]{{0,24}}? (?:by|of) (?:exactly )?(?P<by>{NUMBER}|"
    rf"a)(?: single)? {STEP}(?: hit)?s?|"
    rf"delays (?:its|the) input (?P<for>{NUMBER}) {STEP}s?|"
    r"input (?:that it had |it had |it received )?(?:at|from|of) (?:its|the) (?:previous|preceding|"
    rf"last) {STEP}(?: hit)?)"
)
_IS_SET = Pattern(r"\b(?:is|outputs|gives|returns|goes|becomes) (?:1|one|true|high) (?:wh\w+|if) ")
_COPY = Pattern(r"(?:a copy of )?the bus's (\w+)(?=[,.:]|$)")


def _stands_for(reading: Reading, formula: Formula) -> str | None:
    """What an expression with no left side gives."""
    start, end = formula.span
    symbols = [meaning(reading.names, each.name) for each in formula.right.symbols]
    if not any(isinstance(each, Term | Place) for each in symbols) or re.match(
        r" [a-z]+s\b|-", reading.lower[end:]
    ):
        return None
    before = reading.text[reading.body : start]
    if reading.setting and (
        not before
        or _IS.search(before)
        or (_A_VERB.search(before) and not formula.right.compares)
        or reading.lower[:start].rstrip(" ,(").endswith(tuple(reading.setting.values()))
    ):
        return reading.chosen_result
    if not before or not _IS.search(before):
        return reading.own_place.name if reading.own_place and not before else None
    if named := [*filter(None, [reading.own_place]), *reading.places("out", reading.body, start)]:
        return named[-1].name
    is_general = re.search(r"\b(?:output|computes|returns|gives|result)", before, re.IGNORECASE)
    return reading.names.results[0].name if is_general and len(reading.names.results) == 1 else None


@recogniser("= ← ^ ² ³ / · × * + | √ < > ≤ ≥ − max min log ln exp sqrt abs -", needs="run")
def displayed(reading: Reading) -> Iterator[Claim]:
    formulas = formulas_in(reading)
    if not formulas or reading.is_about_another(formulas[0].span[0]):
        return
    nearby, earlier = [*formulas], reading.earlier
    if earlier:
        nearby = [*formulas_in(earlier), *nearby]
    if reading.sentence.part == "banner":
        nearby = [*(each for other in _lead_in(reading) for each in formulas_in(other)), *nearby]
    definitions = {
        each.left.name: each for each in nearby if each.left and not is_known(reading, each.left.name)
    }
    chosen = {choice: config for config in reading.block.configs for choice in config.choices}
    for formula in formulas:
        left, setting = formula.left, _setting_before(reading, formula, chosen)
        if left and left.name in chosen:
            left = Symbol(name) if (name := reading.result_of(chosen[left.name])) else None
        elif left is None and (name := _stands_for(reading, formula) or _labelled(reading, formula, chosen)):
            left = Symbol(name)
        result = left and meaning(reading.names, left.name)
        if (
            not left
            or not result
            or isinstance(result, Config)
            or (isinstance(result, Place) and result.port.direction == "in")
        ):
            continue
        # "reset = 1" and "loss = -1 until it is warm" are conditions and values, not formulas.
        if formula.right.symbols and not is_negated(reading.lower, formula.span[0]):
            equation = Equation(
                left,
                formula.right,
                {name: each.right for name, each in definitions.items()},
                setting,
                reading.proviso,
            )
            used = {each.name for each in formula.right.symbols}
            spans = [
                formula.span,
                *(
                    each.span
                    for each in formulas
                    if each.left and each.left.name in used & definitions.keys()
                ),
            ]
            yield _claim(reading, (min(spans)[0], max(spans)[1]), equation)


def _lead_in(reading: Reading) -> Iterator[Reading]:
    """The sentence that ends in a colon above some formulas that are set out on their own lines."""
    sentences = reading.names.sentences
    index = bisect_left(
        sentences, (True, reading.sentence.start), key=lambda s: (s.part == "banner", s.start)
    )
    for other in sentences[max(index - 4, 0) : index]:
        if other.part == "banner" and other.text.endswith(":"):
            yield Reading(reading.names, other)


def _choice_before(reading: Reading, formula: Formula, chosen: Mapping[str, Config]) -> str | None:
    words = re.findall(r"\w+", reading.text[: formula.span[0]]) + (
        [formula.left.name] if formula.left else []
    )
    return next((word for word in map(str.lower, reversed(words)) if word in chosen and len(word) > 4), None)


def _setting_before(reading: Reading, formula: Formula, chosen: Mapping[str, Config]) -> Configs:
    """A sentence may list several choices, each with its formula."""
    choice = _choice_before(reading, formula, chosen)
    return reading.supposed | ({chosen[choice].name: choice} if choice else {})


def _labelled(reading: Reading, formula: Formula, chosen: Mapping[str, Config]) -> str | None:
    choice = _choice_before(reading, formula, chosen)
    is_beside = choice and re.search(
        rf"{re.escape(choice)}(?: loss)?(?: is|:|,)? $", reading.lower[: formula.span[0]]
    )
    is_bound = any(is_known(reading, each.name) for each in formula.right.symbols)
    return reading.result_of(chosen[choice]) if choice and is_beside and is_bound else None


@recogniser([_BEST_CLASS, _DELAY, _IS_SET, _COPY], PARAMETERS, needs="run")
def in_words(reading: Reading) -> Iterator[Claim]:
    names, text = reading.names, reading.lower
    inputs = [each for each in names.inputs if not each.port.enabled_when]
    is_simple = len(inputs) == len(names.results) == 1
    said: list[tuple[Span, str | None, str]] = []
    said += _best_class(reading) if reading.setting else ()
    if (
        is_simple
        and names.results[0].type == "bool"
        and (reading.own_config is None or reading.own_config.name in reading.setting)
        and (reading.own_config or (_IS_SET.search(text) and (reading.setting or "default" in text)))
        and (found := _RELATION.search(reading.text, when.end() if (when := _IS_SET.search(text)) else 0))
    ):
        relation = next(sign for sign, words in zip(RELATIONS, found.groups()[1:], strict=False) if words)
        if found[1] in ("it", "input", inputs[0].name) and isinstance(meaning(names, found[8]), Config):
            said.append(
                (found.span(), names.results[0].name, f"{inputs[0].name} {relation} {found[8].split()[0]}")
            )
    if (
        is_simple
        and not reading.own_config
        and (found := _DELAY.search(text))
        and not is_negated(text, found.start())
    ):
        count = int(number(found["count"] or found["by"] or found["for"] or "1"))
        said += [(found.span(), names.results[0].name, f"{inputs[0].name}(k-{count})")] * (count < 10)
    for span, left, right in said:
        if left and not reading.is_about_another(span[0]):
            yield _claim(reading, span, Equation(Symbol(left), expression(right), {}, reading.setting))
    copied = _COPY.match(reading.text, reading.body)
    if copied and reading.own_place and (source := names.place(copied[1], "in")):
        test = partial(copies, reading.own_place, source)
        yield Claim("formula", copied.span(), f"`{reading.own_place.name}` is `{source.path}`", test)


def _best_class(reading: Reading) -> Iterator[tuple[Span, str | None, str]]:
    """ "0 for a correct prediction and 1 otherwise", in either order.

    It takes a term that picks the true class's column, and one that is the whole row.
    """
    text, terms = reading.lower, reading.block.terms
    found, numbers = _BEST_CLASS.search(text, reading.body), list(_NUMBER.finditer(text, reading.body))
    numbers = [each for each in numbers if each[0][-1].isdigit()] or numbers
    if not found or len(numbers) != 2 or found.start() > numbers[1].start():
        return
    is_best = bool(found["right"]) != (is_negated(text, found.start()) and " not " not in found[0])
    best, other = (number(each[0]) for each in numbers[:: 1 if is_best else -1])
    span = (min(found.start(), numbers[0].start()), numbers[1].end())
    for own, term in terms.items():
        alike = (
            name for name, each in terms.items() if (each.block, each.signal) == (term.block, term.signal)
        )
        row = next((name for name in alike if not terms[name].label), None)
        if term.classes and term.by == "column" and row:
            yield span, reading.chosen_result, f"{other} + ({best - other})*({own} == max({row}))"
            return


def _claim(reading: Reading, span: Span, equation: Equation) -> Claim:
    under = "".join(f", with `{name}` at {value}" for name, value in equation.setting.items())
    return Claim(
        "formula",
        span,
        f"`{equation.left.name}` follows {reading.text[slice(*span)]}{under}",
        partial(tested, [equation]),
    )

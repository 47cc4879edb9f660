"""Formulas in words: "y is twice the input", "it passes u through unchanged"."""

import re
from collections.abc import Iterator
from functools import partial

from blockproof.claims.equations import Equation, copies, follows_one
from blockproof.claims.expressions import Symbol
from blockproof.claims.notation import expression
from blockproof.claims.patterns import Pattern
from blockproof.claims.phrasing import equations_in_words, only_input, tested
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import STEP, clause_start, is_negated, phrases

_IS = phrases(
    r"(?:is|are|equals?|gives?|computes?|returns?|outputs|emits|reports|carries|records|mirrors|copies|takes|uses|"
    r"measures|charges|costs|yields|produces|calculates|means|becomes|holds|shows|"
    r"(?:works out|comes(?: out)?|amounts|evaluates|reduces) (?:to|as|at))"
    r"(?: (?:always|just|simply|exactly|(?:comput|defin|calculat|obtain|work|form|tak|giv|"
    r"found)\w*(?: out)? (?:as|by)))* |"
    r"(?=(?:adds|subtracts|multiplies|scales|divides|negates|doubles|halves|squares) )"
)
# The subject may come last: "take s, negate it, and you have the hinge loss".
_OPENING = re.compile(r"(?:take|compute|start with) |")
_COMES_TO = Pattern(
    r",? (?:and )?(?:you (?:have|get)|to get|that is|that's|gives|yields|is) (?:the )?(?=[\w -]+\.?$)"
)
_END = re.compile(
    r"[;:]|,? (?:where|with|when|so|which|for|at (?:each|every)|under|if|once|and|as)\b| \(|\.?$"
)
_THE_OUTPUT = re.compile(
    r"\s*(?:(?:the|its|each) (?:(?:recorded|logged|emitted|predicted) (?:value|signal|response)|output|result|"
    r"prediction)|"
    r"what (?:\w+ ){0,2}(?:recorded|logged|output|emitted|comes out|you get|(?:gives|outputs|records|emits))|"
    r"(?:(?:the|this) block|it)(?= (?!is))|$)"
)
_ASIDE = re.compile(
    r"(?:'s)?(?: (?:output|value|port|signal|field|loss|metric|option|choice|function|setting|always|then|simply|"
    r"just|here|really|actually))*"
    r"(?: (?:of|for|at|on) (?:an?|one|each|every|the|a single)(?: \w+){1,2})? ?"
)
_PASSES = Pattern(
    r"\b(?:(?:pass|feed|forward|cop(?:y|ie))(?:e?s)? (?:its |the )?\w+|"
    r"(?:input|\w) (?:is )?(?:pass|fed|forward|copi)\w*)"
    r" (?:(?:straight|directly|right) (?:through|to)|through|(?:to (?:the )?\w+ )?(?:unchanged|unmodified|as is))\b|"
    r"^(?:records|logs) (?:a|the|its) (?:signal|input)\b"
)
_ROUNDS = Pattern(
    r"(?:the )?(?:input|values?) (?:is|are) rounded to (?:the nearest|an?) (?:integer|whole number)"
)
_AT_FIRST = Pattern(rf"\b(?:first {STEP}|initially|at the start)")
_LATE = Pattern(r"delay(?:ed)? (?:by|of)|late|previous|next|after")


def _only_output(reading: Reading) -> Place | None:
    results = reading.names.results
    return (
        results[0]
        if len(results) == 1 and results[0].type != "bus" and not results[0].port.for_each
        else None
    )


def _result(reading: Reading, verb: int) -> str | None:
    """The symbol that the verb's subject stands for."""
    text, start = reading.lower, clause_start(reading.lower, verb)
    subjects = [(each.end, place.name) for each in reading.mentions if (place := each.place("out"))]
    if result := reading.chosen_result:
        named = (each.span[1] for each in reading.choices if each.config.name in reading.setting)
        words = re.finditer(rf"\b(?:{re.escape(result.lower())}|loss|metric|observation|row)\b", text)
        subjects = [(end, result) for end in (*named, *(each.end() for each in words))] + subjects
    if (only := _only_output(reading)) and (found := _THE_OUTPUT.match(text[: verb + 3], start)):
        subjects.append((found.end(), only.name))
    return next((name for end, name in subjects if start <= end and _ASIDE.fullmatch(text, end, verb)), None)


@recogniser([_IS, _COMES_TO], needs="run")
def in_words(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    if reading.body or not reading.is_usual(len(text) - 1):
        return
    if (
        (result := reading.chosen_result)
        and (last := _COMES_TO.search(text))
        and (start := _OPENING.match(text))
    ):
        is_named = any(each.span[0] == last.end() for each in reading.choices)
        if is_named and (
            equations := equations_in_words(reading, result, span := (start.end(), last.start()))
        ):
            yield Claim(
                "formula", span, f"`{result}` is {reading.text[slice(*span)]}", partial(tested, equations)
            )
    for verb in _IS.finditer(text):
        left = None if is_negated(text, verb.end()) else _result(reading, verb.start())
        ends = [each.start() for each in _END.finditer(text, verb.end())] if left else []
        # "And" and a comma may be inside the phrase, so the longest that can be read is the one meant.
        for end in reversed(ends[:6]):
            if re.match(r",? (?:and|with) (?!\w+ (?:is|the|being)\b|no )|, (?:then|but|\w+ed)\b", text[end:]):
                continue
            if left and (equations := equations_in_words(reading, left, span := (verb.end(), end))):
                words = f"`{left}` {'is ' * bool(verb[0])}{reading.text[slice(*span)]}"
                yield Claim("formula", span, words, partial(tested, equations))
                return


@recogniser([_PASSES, _ROUNDS], needs="run")
def passes_through(reading: Reading) -> Iterator[Claim]:
    text, source, result = reading.lower, only_input(reading), _only_output(reading)
    if not (source and result):
        return
    if found := _ROUNDS.match(text):
        equation = Equation(Symbol(result.name), expression(f"floor({source.name}+0.5)"), {}, {})
        yield Claim("formula", found.span(), f"`{result.name}` is rounded", partial(follows_one, [equation]))
    found, at_first = _PASSES.search(text), bool(_AT_FIRST.search(text))
    if not found or _LATE.search(text):
        return
    if not is_negated(text, found.end()) and (at_first or reading.is_plain(found.start())):
        words = f"`{result.name}` is `{source.name}`{' at the first step' * at_first}"
        yield Claim("formula", found.span(), words, partial(copies, result, source, at_first=at_first))

"""Formulas in words: "y is twice the input", "it passes u through unchanged"."""

import re
from collections.abc import Iterator
from functools import partial

from blockproof.claims.arithmetic import readings
from blockproof.claims.equations import Equation, copies, follows_one
from blockproof.claims.expressions import Expression, Symbol, expression, of_symbol
from blockproof.claims.kinds.formulas import formulas_in
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.sentences import Span
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import NUMBER, STEP, clause_start, is_negated, number, phrases

_MOST_OPERANDS = 8
_IS = phrases(
    r"(?:is|are|equals?|gives?|computes?|returns?|outputs|emits|reports|carries|records|mirrors|copies|takes|uses|"
    r"measures|charges|costs|yields|produces|calculates|means|becomes|holds|shows|"
    r"(?:works out|comes(?: out)?|amounts|evaluates|reduces) (?:to|as|at))"
    r"(?: (?:always|just|simply|exactly|(?:comput|defin|calculat|obtain|work|form|tak|giv|"
    r"found)\w*(?: out)? (?:as|by)))* |"
    r"(?=(?:adds|subtracts|multiplies|scales|divides|negates|doubles|halves|squares) )"
)
_END = re.compile(
    r"[;:]|,? (?:where|with|when|so|which|for|at (?:each|every)|under|if|once|and|as)\b| \(|\.?$"
)
_THE_OUTPUT = re.compile(
    r"\s*(?:(?:the|its|each) (?:(?:recorded|logged|emitted|predicted) (?:value|signal|response)|output|result|"
    r"prediction)|"
    r"(?:(?:the|this) block|it)(?= (?!is))|$)"
)
_ASIDE = re.compile(
    r"(?:'s)?(?: (?:output|value|port|signal|field|loss|metric|option|choice|function|setting|always|then|simply|"
    r"just))*"
    r"(?: (?:of|for|at|on) (?:an?|one|each|every|the|a single)(?: \w+){1,2})? ?"
)
_AN_INPUT = rf"(?:inputs?(?: value| sample)?|one|sample|{STEP}'s input)"
_INPUT = Pattern(
    rf"\b(?:(?:current|present|this|new|latest)(?: {_AN_INPUT})?|"
    rf"(?P<before>(?:previous|preceding|last)(?: {_AN_INPUT})?|(?:input|one) before(?: it)?)|input)\b"
)
_NUMBER = Pattern(NUMBER)
_TRUE_CLASS = r"(?:the |its )?(?:true|actual|correct|right|own)[ -](?:class|label)"
_PREDICTION = Pattern(r"\b(?:(?:model's )?prediction|predicted(?: value| response| one)?|fitted value)\b")
_ERROR = Pattern(r"\b(?:prediction )?(?:error|residual)\b(?! between| of)")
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


def _only_input(reading: Reading) -> Place | None:
    inputs = [each for each in reading.names.inputs if not each.port.enabled_when]
    return inputs[0] if len(inputs) == 1 and not inputs[0].port.for_each else None


def _only_output(reading: Reading) -> Place | None:
    results = reading.names.results
    return (
        results[0]
        if len(results) == 1 and results[0].type != "bus" and not results[0].port.for_each
        else None
    )


def _described_terms(reading: Reading) -> Iterator[tuple[Span, Expression]]:
    """Terms in the words that stand for them: "the true class's score", "the prediction", "the error"."""
    text, names = reading.lower, reading.names
    responses = [each.name for each in names.inputs if re.search("response|label", names.about(each))]
    for name, term in reading.block.terms.items():
        if term.classes:
            signal = (
                rf"(?:{re.escape(term.signal.lower())}{'|posterior|probability' * (term.by == 'column')})"
            )
            words = rf"{_TRUE_CLASS}(?:'s)? {signal}|{signal} (?:of|for|(?:given|assigned) to) {_TRUE_CLASS}"
            yield from ((found.span(), of_symbol(name)) for found in re.finditer(words, text))
        elif any(
            f"{name} {word} predict" in each.text
            for each in names.sentences
            for word in ("its", "the", "is the")
        ):
            for found in _ERROR.finditer(text) if responses else ():
                yield found.span(), expression(f"{responses[0]}-{name}")
            yield from ((found.span(), of_symbol(name)) for found in _PREDICTION.finditer(text))


def _operands(reading: Reading) -> Iterator[tuple[Span, Expression]]:
    """Where two overlap, the earlier here is the one meant."""
    yield from ((each.span, each.right) for each in formulas_in(reading) if not each.left)
    yield from _described_terms(reading)
    for word in re.finditer(r"\w+", reading.text):
        if word[0] in reading.block.terms:
            yield word.span(), of_symbol(word[0])
    for each in reading.mentions:
        place, config = each.place(), each.config
        if place and place.type != "bus":
            yield (each.start, each.end), of_symbol(place.name)
        elif config and type(config.default) in (int, float):
            yield (each.start, each.end), of_symbol(config.name)
    if source := _only_input(reading):
        for found in _INPUT.finditer(reading.lower):
            yield found.span(), of_symbol(source.name, int(bool(found["before"])))
    for found in _NUMBER.finditer(reading.lower):
        if not reading.lower.startswith(("-half", " half"), found.end()):
            yield found.span(), expression(str(number(found[0])))


def _equations(reading: Reading, left: str, span: Span) -> list[Equation]:
    """Each way to read these words as what ``left`` is."""
    operands: dict[Span, Expression] = {}
    for (first, last), operand in _operands(reading):
        if span[0] <= first and last <= span[1] and not any(a < last and first < b for a, b in operands):
            operands[first, last] = operand
    symbols = {each.name for operand in operands.values() for each in operand.symbols}
    is_displayed = any(each.span == span for each in formulas_in(reading))
    if not symbols - {left} or is_displayed or len(operands) > _MOST_OPERANDS:
        return []
    phrase, at, definitions = "", span[0], {}
    for index, (first, last) in enumerate(sorted(operands)):
        definitions[name := f"operand{index}"] = operands[first, last]
        phrase, at = f"{phrase}{reading.lower[at:first]}{{{name}}}", last
    return [
        Equation(Symbol(left), expression(each), definitions, reading.setting, reading.is_conditional)
        for each in readings(phrase + reading.lower[at : span[1]])
    ]


def _result(reading: Reading, verb: int) -> str | None:
    """The symbol that the verb's subject stands for."""
    text, start = reading.lower, clause_start(reading.lower, verb)
    subjects = [(each.end, place.name) for each in reading.mentions if (place := each.place("out"))]
    if result := reading.chosen_result:
        named = (each.span[1] for each in reading.choices if each.config.name in reading.setting)
        words = re.finditer(rf"\b(?:{re.escape(result.lower())}|loss|metric|observation|row)\b", text)
        subjects = [(end, result) for end in (*named, *(each.end() for each in words))] + subjects
    if (found := _THE_OUTPUT.match(text[: verb + 3], start)) and (only := _only_output(reading)):
        subjects.append((found.end(), only.name))
    return next((name for end, name in subjects if start <= end and _ASIDE.fullmatch(text, end, verb)), None)


@recogniser([_IS], needs="run")
def in_words(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    if reading.body or not reading.is_usual(len(text) - 1):
        return
    for verb in _IS.finditer(text):
        left = None if is_negated(text, verb.end()) else _result(reading, verb.start())
        ends = [each.start() for each in _END.finditer(text, verb.end())] if left else []
        # "And" and a comma may be inside the phrase, so the longest that can be read is the one meant.
        for end in reversed(ends[:6]):
            if re.match(r",? (?:and|with) (?!\w+ (?:is|the|being)\b)|, (?:then|but|\w+ed)\b", text[end:]):
                continue
            if left and (equations := _equations(reading, left, span := (verb.end(), end))):
                words = f"`{left}` {'is ' * bool(verb[0])}{reading.text[slice(*span)]}"
                yield Claim("formula", span, words, partial(follows_one, equations))
                return


@recogniser([_PASSES, _ROUNDS], needs="run")
def passes_through(reading: Reading) -> Iterator[Claim]:
    text, source, result = reading.lower, _only_input(reading), _only_output(reading)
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

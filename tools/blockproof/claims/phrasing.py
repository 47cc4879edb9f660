"""The formulas in a sentence, in symbols or in words, with each name bound to the block's signals."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from blockproof.claims.arithmetic import readings
from blockproof.claims.bench import Bench, Probe, Unexercised, judged
from blockproof.claims.equations import Equation, follows_one
from blockproof.claims.expressions import CONSTANTS, Expression, Symbol, evaluate, of_symbol
from blockproof.claims.notation import Formula, expression, find_formulas
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Reading
from blockproof.claims.sentences import Span
from blockproof.claims.terms import meaning
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import NUMBER, STEP, number
from blockproof.description.model import PARAMETERS
from blockproof.signals import Array

_MOST_OPERANDS = 8
_AN_INPUT = rf"(?:inputs?(?: value| sample)?|one|sample|{STEP}'s input)"
_INPUT = Pattern(
    rf"\b(?:(?:current|present|this|new|latest)(?: {_AN_INPUT})?|"
    rf"(?P<before>(?:previous|preceding|last)(?: {_AN_INPUT})?|(?:input|one) before(?: it)?)|input)\b"
)
_NUMBER = Pattern(NUMBER)
_TRUE_CLASS = r"(?:the |its )?(?:true|actual|correct|right|own)[ -](?:class|label)"
_PREDICTION = Pattern(r"\b(?:(?:model's )?prediction|predicted(?: value| response| one)?|fitted value)\b")
_PROBABILITY = Pattern(r"\b(?:posterior(?: probability)?|probability)\b")
_ERROR = Pattern(r"\b(?:prediction )?(?:error|residual)\b(?! between| of)")
_MATHEMATICS = re.compile(r"[=←^²³/·×*+|√(<>≤≥]| [-−] ")
_MARKUP = re.compile(r"\\[a-zA-Z]")
_BULLET = re.compile(r"(?:for [^,]*, )?(?P<formula>.*?)(?:, (?:which|where|so)\b|\.?$)")


def is_known(reading: Reading, name: str) -> bool:
    return meaning(reading.names, name) is not None


def formulas_in(reading: Reading) -> list[Formula]:
    if not _MATHEMATICS.search(reading.text, reading.body) or _MARKUP.search(reading.text):
        return []
    text = " " * reading.body + reading.text[reading.body :]
    for start, end in (each.span for each in reading.choices if not each.value[0].isalnum()):
        # The ">" of "with >, …" is a choice, and no part of a formula.
        text = text[:start] + " " * (end - start) + text[end:]
    phrases = [
        ((m.start, m.end), m.config.name)
        for m in reading.configs()
        if m.config and " " in text[m.start : m.end]
    ]
    return find_formulas(text, partial(is_known, reading), phrases)


def only_input(reading: Reading) -> Place | None:
    inputs = [each for each in reading.names.inputs if not each.port.enabled_when]
    return inputs[0] if len(inputs) == 1 and not inputs[0].port.for_each else None


def _described_terms(reading: Reading) -> Iterator[tuple[Span, Expression]]:
    """Terms in the words that stand for them: "the true class's score", "the prediction", "the error"."""
    text, names = reading.lower, reading.names
    responses = [each.name for each in names.inputs if re.search("response|label", names.about(each))]
    terms = reading.block.terms
    for name, term in sorted(terms.items(), key=lambda each: not each[1].classes):
        if term.classes:
            signal = (
                rf"(?:{re.escape(term.signal.lower())}{'|posterior|probability' * (term.by == 'column')})"
            )
            words = rf"{_TRUE_CLASS}(?:'s)? {signal}|{signal} (?:of|for|(?:given|assigned) to) {_TRUE_CLASS}"
            yield from ((found.span(), of_symbol(name)) for found in re.finditer(words, text))
        elif any(
            each.classes and (each.block, each.signal) == (term.block, term.signal) for each in terms.values()
        ):
            yield from ((found.span(), of_symbol(name)) for found in _PROBABILITY.finditer(text))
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
    if source := only_input(reading):
        for found in _INPUT.finditer(reading.lower):
            yield found.span(), of_symbol(source.name, int(bool(found["before"])))
    for found in _NUMBER.finditer(reading.lower):
        if not reading.lower.startswith(("-half", " half"), found.end()):
            yield found.span(), expression(str(number(found[0])))


def equations_in_words(reading: Reading, left: str, span: Span) -> list[Equation]:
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
        Equation(Symbol(left), expression(each), definitions, reading.supposed, reading.proviso)
        for each in readings(phrase + reading.lower[at : span[1]])
    ]


def tested(equations: Sequence[Equation], bench: Bench) -> Probe:
    """Where no rig suits a choice, its formula can still be at odds with that choice's own bullet."""
    try:
        return (yield from follows_one(equations, bench))
    except Unexercised:
        own = [
            each
            for pair in equations[0].setting.items()
            for each in _of_a_bullet(bench, *pair, equations[0].left)
        ]
        if not own or {_named(each) for each in own} != {_named(each) for each in equations}:
            raise
    agrees = any(
        np.allclose(_sampled(one), _sampled(other), equal_nan=True) for one in equations for other in own
    )
    if agrees:
        raise Unexercised("no rig suits its choice")
    return judged(False, "the choice's own bullet", "it gives other values")


def _of_a_bullet(bench: Bench, config: str, choice: object, left: Symbol) -> Iterator[Equation]:
    for sentence in bench.names.sentences:
        if sentence.leads and (sentence.section, sentence.bullets) == (PARAMETERS, (config, choice)):
            reading = Reading(bench.names, sentence)
            yield from (Equation(left, each.right, {}, {}) for each in formulas_in(reading))
            if found := _BULLET.match(reading.lower, reading.body):
                yield from equations_in_words(reading, left.name, found.span("formula"))


def _named(equation: Equation) -> frozenset[str]:
    return frozenset(
        {each.name for part in equation.parts for each in part.symbols} - {*equation.definitions, *CONSTANTS}
    )


def _sampled(equation: Equation) -> Array:
    """At a few values between 0 and 1 of each symbol."""

    def value_of(symbol: Symbol, *, is_inner: bool = False) -> Array:
        if symbol.name in equation.definitions and not is_inner:
            return evaluate(equation.definitions[symbol.name], partial(value_of, is_inner=True))
        drawn = np.random.default_rng([*symbol.name.encode()]).random((8, 1, 1))
        return np.full_like(drawn, CONSTANTS[symbol.name]) if symbol.name in CONSTANTS else drawn

    with np.errstate(all="ignore"):
        return evaluate(equation.right, value_of)

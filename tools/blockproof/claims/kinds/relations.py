"""Arithmetic in words: "y is twice the input", "it passes u through unchanged"."""

import re
from collections.abc import Iterator
from functools import partial

from blockproof.claims.equations import Equation, copies, follows
from blockproof.claims.expressions import Symbol, expression
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.sentences import Span
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import NUMBER, STEP, is_negated, number

# An operand is written @ once it has been found, and its symbol goes in {}.
_OF = r"(?:the |an? )?(?:element-?wise )?"
_PHRASES = [
    (rf"{_OF}(?:negative|negation|opposite) of @|minus @|@,? negated|the negated @", "-{}"),
    (r"(?:twice|double) @|@,? doubled", "2*{}"),
    (r"half(?: of)? @|@,? halved", "{}/2"),
    (rf"{_OF}(?:absolute value|magnitude|modulus) of @", "abs({})"),
    (rf"{_OF}square root of @", "sqrt({})"),
    (rf"{_OF}square of @|@,? squared", "{}^2"),
    (rf"{_OF}sign of @", "sign({})"),
    (rf"{_OF}(?:reciprocal|inverse) of @", "1/{}"),
    (rf"{_OF}(?:complement|logical negation) of @", "1-{}"),
    (r"@,? rounded to (?:the nearest|an?) (?:integer|whole number)", "floor({}+0.5)"),
    (rf"{_OF}sum of @ and @|@ plus @", "{}+{}"),
    (rf"{_OF}absolute (?:difference|error) (?:between|of) @ and @", "abs({}-{})"),
    (rf"{_OF}squared (?:difference|error) (?:between|of) @ and @", "({}-{})^2"),
    (rf"{_OF}difference (?:between|of) @ and @|@ minus @", "{}-{}"),
    (rf"{_OF}(?:dot |inner )?product of @ (?:and|with) @|@ (?:times|multiplied by|scaled by) @", "{}*{}"),
    (r"@ (?:divided by|over) @", "{}/{}"),
    (rf"{_OF}(?:average|mean) of @ and @", "({}+{})/2"),
    (rf"{_OF}(?:larger|greater|maximum) of @ and @", "max({},{})"),
    (rf"{_OF}(?:smaller|lesser|minimum) of @ and @", "min({},{})"),
    (
        r"(?:the same as |equal to |identical to |an? (?:exact )?copy of )?@(?:,? unchanged| itself|"
        r",? with(?: no|out) delay)?",
        "{}",
    ),
]
_PATTERNS = [(re.compile(rf"(?:{words})\.?$"), formula) for words, formula in _PHRASES]
_IS = re.compile(
    r"(?: (?:output|value|port|signal|field|loss|option))*(?: always)? (?:is|equals|gives|computes|returns|outputs|"
    r"emits|reports|carries|records|mirrors|copies)(?: (?:always|just|simply|exactly|"
    r"(?:computed|defined|given) (?:as|by)))* "
)
_THE_OUTPUT = re.compile(
    r"(?:the|its|each) (?:(?:recorded|logged|emitted|predicted) (?:value|signal|response)|output|result|prediction)|"
    r"(?:the|this) block(?= (?!is))|it(?= (?!is))"
)
_OPERAND = re.compile(
    r"(?:(?:the|its) )?(?:(?P<now>current|present)|(?P<before>previous|preceding|last))(?: (?:inputs?|one|sample))?\b|"
    rf"(?:the|its) input\b|(?P<number>{NUMBER})"
)
_PASSES = re.compile(
    r"\b(?:(?:pass|feed|forward|cop(?:y|ie))(?:e?s)? (?:its |the )?\w+|"
    r"(?:input|\w) (?:is )?(?:pass|fed|forward|copi)\w*)"
    r" (?:(?:straight|directly|right) (?:through|to)|through|(?:to (?:the )?\w+ )?(?:unchanged|unmodified|as is))\b|"
    r"^(?:records|logs) (?:a|the|its) (?:signal|input)\b"
)
_ROUNDS = re.compile(
    r"(?:the )?(?:input|values?) (?:is|are) rounded to (?:the nearest|an?) (?:integer|whole number)"
)
_ACTIONS = {
    "adds @ to @": "{}+{}",
    "subtracts @ from @": "-{}+{}",
    "multiplies @ by @": "{}*{}",
    "scales @ by @": "{}*{}",
    "divides @ by @": "{}/{}",
    "negates @": "-{}",
    "doubles @": "2*{}",
    "halves @": "{}/2",
    "squares @": "{}^2",
}
_ACTS = re.compile(rf"(?:it |th(?:e|is) block )?({'|'.join(each.split()[0] for each in _ACTIONS)}) ")
_AT_FIRST = re.compile(rf"\b(?:first {STEP}|initially|at the start)")
_LATE = re.compile(r"delay(?:ed)? (?:by|of)|late|previous|next|after")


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


def _operands(reading: Reading, start: int) -> tuple[str, list[str]]:
    """The text from ``start`` with @ for each operand, and their symbols."""
    found: dict[Span, str] = {}
    for each in reading.mentions:
        place, config = each.place(), each.config
        if each.start >= start and place and place.type != "bus":
            found[each.start, each.end] = place.name
        elif each.start >= start and config and type(config.default) in (int, float):
            found[each.start, each.end] = reading.text[each.start : each.end].split()[0]
    for word in re.compile(r"\w+").finditer(reading.text, start):
        if word[0] in reading.block.terms:
            found.setdefault(word.span(), word[0])
    for other in _OPERAND.finditer(reading.lower, start):
        if other["number"]:
            found.setdefault(other.span(), f"({number(other[0])})")
        elif source := _only_input(reading):
            found.setdefault(other.span(), f"{source.name}(k-{int(bool(other['before']))})")
    text, symbols = "", []
    for (first, last), symbol in sorted(found.items()):
        if first >= start:
            text += re.sub(r"(?:the |its )$", "", reading.lower[start:first]) + "@"
            symbols.append(symbol)
            start = last
    return text + reading.lower[start:], symbols


def _results(reading: Reading) -> Iterator[tuple[int, str]]:
    """Where each subject ends, and the symbol that it stands for."""
    yield from ((each.end, place.name) for each in reading.mentions if (place := each.place("out")))
    if result := reading.chosen_result:
        yield from ((each.span[1], result) for each in reading.choices if each.config.name in reading.setting)
    if (found := _THE_OUTPUT.match(reading.lower)) and (only := _only_output(reading)):
        yield found.end(), only.name


@recogniser(
    "is equals gives computes returns outputs emits reports carries records mirrors copies", needs="run"
)
def in_words(reading: Reading) -> Iterator[Claim]:
    if reading.body or not reading.is_plain(len(reading.lower) - 1):
        return
    for end, left in _results(reading):
        verb = _IS.match(reading.lower, end)
        if not verb or is_negated(reading.lower, verb.end()):
            continue
        text, symbols = _operands(reading, verb.end())
        formula = next((formula for pattern, formula in _PATTERNS if pattern.match(text)), None)
        if formula and any(each[0] != "(" and each != left for each in symbols):
            span = (verb.end(), len(reading.lower.rstrip(".")))
            equation = Equation(Symbol(left), expression(formula.format(*symbols)), {}, reading.setting)
            yield Claim(
                "formula", span, f"`{left}` is {reading.text[slice(*span)]}", partial(follows, equation)
            )
            return


@recogniser(
    "pass feed fed forward cop record log rounded " + " ".join(each.split()[0] for each in _ACTIONS),
    needs="run",
)
def passes_through(reading: Reading) -> Iterator[Claim]:
    text, source, result = reading.lower, _only_input(reading), _only_output(reading)
    if not (source and result):
        return
    if (found := _ACTS.match(text)) and reading.is_plain(0):
        phrase, symbols = _operands(reading, found.end())
        if formula := _ACTIONS.get(f"{found[1]} {phrase.rstrip('.')}"):
            equation = Equation(
                Symbol(result.name), expression(formula.format(*symbols)), {}, reading.setting
            )
            yield Claim(
                "formula",
                (found.start(1), len(text) - 1),
                f"it {text[found.start(1) :]}",
                partial(follows, equation),
            )
    if found := _ROUNDS.match(text):
        equation = Equation(Symbol(result.name), expression(f"floor({source.name}+0.5)"), {}, {})
        yield Claim("formula", found.span(), f"`{result.name}` is rounded", partial(follows, equation))
    found, at_first = _PASSES.search(text), bool(_AT_FIRST.search(text))
    if not found or _LATE.search(text):
        return
    if not is_negated(text, found.end()) and (at_first or reading.is_plain(found.start())):
        words = f"`{result.name}` is `{source.name}`{' at the first step' * at_first}"
        yield Claim("formula", found.span(), words, partial(copies, result, source, at_first=at_first))

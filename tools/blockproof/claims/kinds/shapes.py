"""Shapes in prose, against the manifest."""

import re
from collections.abc import Iterator, Sequence

from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, decided, recogniser
from blockproof.claims.sentences import Span
from blockproof.claims.subjects import size_symbols
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import NUMBER, is_negated, number
from blockproof.description.model import PORTS
from blockproof.manifest import Shape, display_shape

_SIZE = r"(\d{1,6}|[A-Za-z]|rows|columns)"
_SHAPE = Pattern(
    rf"\[ ?{_SIZE} ?[,×x] ?{_SIZE} ?\]|"
    rf"(?<![\w.]){_SIZE}(?: by (?=\d|[A-Za-z]\b|col)|-by-| ?× ?| x |(?<=\d)x){_SIZE}\b"
)
# Quicker to rule out than the shape itself, which may begin with any letter.
_MAY_BE_SHAPE = Pattern(rf"\[|×|-by-| by (?:\d|\w\b|col)| x |{'|'.join(f'{digit}x' for digit in range(10))}")
_FORM = Pattern(
    r"\b(?:is|are|as|carries|gives|outputs)(?: always| just| simply| still| only)* (?:an?|"
    rf"one) (?:single )?(?:(?:(?P<length>{NUMBER})|[a-z])-element )?(?P<form>scalar|row|column|vector|"
    r"(?:number|value)\b(?= ?[.,]))(?! (?:of distinct|or|for each)\b)"
)
_ONE_PER = Pattern(
    r"\b(?:(?:one|an?|a separate) (?P<axis>row|column|entry|element|value|number|flag|code|\w+(?= per))"
    r" (?:per|for each|for every)|as many (?P<many>row|column|entrie|element|value)s as(?: there are)?(?: the)?) "
    r"(?:\w+ed )?(?P<noun>\w+)|"
    r"\b(?:an?|one) (?P<what>\w+) (?:in each|per|to a) (?P<each>row|column)\b"
)
_GROWING = ("observation", "predictor", "feature", "class", "row", "value", "element", "input", "learner")
_SIZED = Pattern(
    rf"(?:has|have|with|and|is(?= \w+ \w+ (?:wide|tall|high|long))) (?:exactly |only |just )?(?P<size>{NUMBER}|"
    r"a single|[A-Zn]) (?P<axis>row|column)s?\b(?! (?:per|for))"
)
_LONG = Pattern(
    r"(?:has|have|holds|contains|with) (?P<size>[B-HJ-Zn])(?P<more> ?[-−+] ?\d)? (?:elements|entries)\b|"
    r"\blength (?P<length>[B-HJ-Zn])(?=[.,;]|$)"
)
_REFUSING = Pattern("refus|reject|must")
_SAME_SHAPE = Pattern(r"(?:has|have|is|keeps) the same (?:size|shape|dimensions?) as")
_ANY_SIZE = Pattern(r"\b(?:[nA-HJ-Z] [a-z]+s|several|many|multiple|whatever|regardless|however|even)\b")
_CONDITIONAL = Pattern(
    r"\b(?:when|if|for(?! each| every)|^with|with(?= [\w ]+ (?:on|off|set)\b)|unless|by default|without)\b"
)


@recogniser([_MAY_BE_SHAPE, _FORM, _ONE_PER, _SIZED, _LONG, _SAME_SHAPE])
def shapes(reading: Reading) -> Iterator[Claim]:
    if (
        reading.own_config
        or reading.sentence.section.startswith("When a run")
        or ("default" in reading.lower and reading.configs(loosely=True))
        or _REFUSING.search(reading.lower)
    ):
        return
    for found in _SHAPE.finditer(reading.text, reading.body) if _MAY_BE_SHAPE.search(reading.text) else ():
        # The list rules have read a bracketed shape in a port's own bullet.
        is_listed = found[1] and reading.sentence.section == PORTS and reading.own_place
        place = None if is_listed else _shaped(reading, found.span())
        if place and not re.search(
            r"(?:\bin|range|interval|within|between) $", reading.lower[: found.start()]
        ):
            said = tuple(int(size) if size.isdigit() else size for size in found.groups() if size)
            # [x,z] may be a vector's contents.
            if any(isinstance(size, int) or size in shape for size in said for shape in place.shapes):
                yield _shape_claim(reading, found.span(), place, display_shape(said), [said])
    yield from _one_for_each(reading)
    for found in _SIZED.finditer(reading.text, reading.body):
        if place := _shaped(reading, found.span()):
            size = found["size"] if len(found["size"]) == 1 and found["size"].isalpha() else None
            count = size or (1 if "single" in found["size"] else int(number(found["size"])))
            said = (count, "*") if found["axis"] == "row" else ("*", count)
            yield _shape_claim(reading, found.span(), place, f"of {found[0]}", [said])
    yield from _alike(reading)
    for found in _FORM.finditer(reading.lower, reading.body):
        if place := _shaped(reading, found.span()):
            length = int(number(found["length"])) if found["length"] else "*"
            forms: dict[str, list[Shape]] = {
                "row": [(1, length)],
                "column": [(length, 1)],
                "vector": [(1, length), (length, 1)],
            }
            # One number is never called a row or a vector.
            is_single = set(place.shapes) == {(1, 1)} and found["form"] in forms and length != 1
            shaped = [] if is_single else forms.get(found["form"], [(1, 1)])
            yield _shape_claim(reading, found.span(), place, f"a {found['form']}", shaped)
    for found in _LONG.finditer(reading.text, reading.body):
        size, place = found["size"] or found["length"], _shaped(reading, found.span())
        if place and not found["more"]:
            yield _shape_claim(reading, found.span(), place, f"of length {size}", [(size, 1), (1, size)])
        elif place and any(size in shape for shape in place.shapes):
            yield _shape_claim(reading, found.span(), place, f"of length {size}{found['more']}", [])


def _one_for_each(reading: Reading) -> Iterator[Claim]:
    for found in _ONE_PER.finditer(reading.lower, reading.body):
        place = _shaped(reading, found.span())
        noun, axis = found["noun"] or found["what"], found["axis"] or found["many"] or found["each"]
        symbols = size_symbols(reading.names, noun) if place else set()
        if place and symbols and (axis in ("row", "column") or 1 in place.shapes[0]):
            said: list[Shape] = [(each, "*") for each in symbols if axis != "column"]
            said += [("*", each) for each in symbols if axis != "row"]
            yield _shape_claim(reading, found.span(), place, f"of {found[0]}", said)
        elif place and noun in _GROWING and not found["what"]:
            # What the noun counts may be any size, but it is not a fixed one.
            axes = {"row": [0], "column": [1]}.get(axis, [0, 1])
            if all(shape[each] == 1 for shape in place.shapes for each in axes):
                yield _shape_claim(reading, found.span(), place, f"of {found[0]}", [])


def _alike(reading: Reading) -> Iterator[Claim]:
    found = _SAME_SHAPE.search(reading.lower, reading.body)
    place = _shaped(reading, found.span()) if found else None
    if found and place and not reading.is_conditional:
        inputs = [each for each in reading.names.inputs if each.type != "bus"]
        others = reading.places(None, found.end()) or (
            inputs if "input" in reading.lower[found.end() :] else []
        )
        if others and others[0].shapes and (others[0].shapes[0] == place.shapes[0] or (1, 1) in place.shapes):
            yield _shape_claim(
                reading,
                found.span(),
                place,
                f"shaped as `{others[0].name}`",
                others[0].shapes[:1],
                exactly=True,
            )


def _shaped(reading: Reading, span: Span) -> Place | None:
    """The signal that a shape is given to: the one just after it, as in "a [1,P] x", or else the last before it."""
    if reading.is_about_another(span[0]) or is_negated(reading.lower, span[0]):
        return None
    after = [each for each in reading.mentions if each.start == span[1] + 1 and each.places]
    before = [each for each in reading.mentions if each.end <= span[0] and (each.places or not each.loose)]
    before = [
        each for each in before if not reading.lower.endswith((" of ", " per ", " each "), 0, each.start)
    ] or before
    if not (after or before):
        is_output = re.search(r"\boutputs?\b", reading.lower[: span[1]]) and len(reading.names.results) == 1
        place = reading.own_place or (reading.names.results[0] if is_output else None)
    else:
        mention = (after or before[-1:])[0]
        is_config = (
            mention.config
            and not mention.loose
            and reading.text[mention.start : mention.end] not in [each.name for each in mention.places]
        )
        place = None if is_config else mention.place()
    return place if place and place.shapes else None


def _shape_claim(
    reading: Reading, span: Span, place: Place, words: str, said: Sequence[Shape], *, exactly: bool = False
) -> Claim:
    symbols = {str(size).lower() for each in reading.names.places for shape in each.shapes for size in shape}
    # "Two columns" is right of [n,K] where K can only be 2, as it is when inserted.
    inserted = reading.block.fixed_symbols()
    is_one_case = bool(_CONDITIONAL.search(reading.lower))
    is_of_any_size = bool(_ANY_SIZE.search(reading.text))

    def fits(stated: int | str, actual: int | str) -> bool:
        if exactly:
            return stated == actual
        if isinstance(stated, int):
            return stated in (actual, inserted.get(str(actual))) or (
                is_one_case and isinstance(actual, str) and not is_of_any_size
            )
        return (
            stated == "*"
            or stated.lower() == str(actual).lower()
            or (stated.lower() not in symbols and isinstance(actual, str))
        )

    # Unless the sentence says when, it speaks of the block as inserted.
    actual = place.shapes if is_one_case else place.shapes[:1]
    holds = any(all(map(fits, stated, shape)) for stated in said for shape in actual)
    return decided(
        "number",
        span,
        f"`{place.name}` is {words}",
        holds,
        f"it is {' or '.join(map(display_shape, actual))}",
    )

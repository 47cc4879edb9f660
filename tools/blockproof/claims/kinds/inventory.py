"""What a block has, in prose: a port, a field or a config by name, a signal's type, and a config's choices."""

import re
from collections.abc import Iterator
from functools import lru_cache

from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, decided, recogniser
from blockproof.claims.trials import says_refused
from blockproof.claims.vocabulary import Vocabulary
from blockproof.claims.wording import is_negated, phrases
from blockproof.description.model import PORTS
from blockproof.manifest import Direction

_TYPES = {
    "bool": r"bool(?:ean)?s?|logical|true/false",
    "double": r"doubles?(?:-precision)?|float64|floating[- ]point",
    "uint16": r"uint16|unsigned 16-bit(?: integer)?|16-bit unsigned(?: integer)?",
    "bus": r"bus",
    "matrix": r"(?:plain |numeric )?matrix",
    "other": r"u?int(?:8|32|64)|int16|float32|single-precision|(?:8|32|64)-bit (?:\w+ )?integer|strings?|"
    r"text|enum(?:eration)?",
}
_TYPE = Pattern(
    r"(?: (?:output|input|port|signal|field|flag))* (?:is|are|has|have|carries|uses|comes out|must be)"
    r"(?: (?:always|\w+ed as|as|of|an?|the|data|type))* "
    rf"(?:{'|'.join(f'(?P<{name}>{words})' for name, words in _TYPES.items())})"
    r"(?=[.,;]|$| (?:signal|flag|value|scalar|type|number|column|vector|matrix|code|output|that|with|rather|and|"
    r"whatever|regardless))"
)
_HAS_PORT = phrases(
    r"\b(?:has|have|offers?|provides?|exposes?|takes?|accepts?|there is|includes?) (?:also )?(?:an?|no|any) "
    r"(?:(?:optional|separate|dedicated|extra|additional) )?(?P<name>\w+) (?P<side>input|output|port)\b"
    r"(?! (?:for|of|per|at|until|when|while|unless|by)\b)"
)
_ROLES = (
    "reset",
    "enable",
    "trigger",
    "weight",
    "weights",
    "clock",
    "score",
    "cost",
    "status",
    "label",
    "loss",
)
_NAMED = phrases(
    r"\b(?P<sort>field|parameter|config|port|input|output),? (?:named|called) (?P<after>\w+(?: [A-Z]\w*)*)|"
    r"\b(?:an?|the|no) (?P<before>[A-Z]\w+(?: [A-Z]\w*)*) (?P<kind>field|parameter)\b"
)
_ON_THE_BUS = Pattern(
    r"\bbus (?:also |does not |never )?(?:carr(?:y|ies)|includes?|contains?|exposes?) (?:the |"
    r"no )?(?P<name>[A-Z]\w+)\.?$"
)
_ITEMS = r"(?P<items>[\w-]+(?:, [\w-]+)*,? (?:and|or) [\w-]+)(?=[.;]|$)"
_PORT_LIST = Pattern(rf"\b(?P<sort>input|output|field)(?: port)?s(?::| are|, namely|,| –) {_ITEMS}")
_CHOICE_LIST = Pattern(
    r"(?: (?:parameter|config|option|setting))?(?P<verb> (?:can be|may be|must be|is|accepts|offers|supports|"
    r"takes|allows|are|include)|:)(?: (?:set to|one of|either|only|any of|the (?:values|choices|options)))*:? "
    + _ITEMS
)
_SET_TO = re.compile(r" (?:can be |may be |is )?(?:set )?to (?P<items>[\w-]+)\b")
_SETTING = Pattern(r"\bset(?:ting)? (?:\w+ ){0,4}to |^the only ")
_THE_ONLY = Pattern(r"the only (?:(?:available|supported) )?")
_IS_ALL = Pattern(r"(?: available| supported| offered)? is [\w-]+\.?$")
_ONE_CHOICE = Pattern(
    r"^(?P<first>[\w-]+) is (?:not |also )?(?:an? (?:valid|supported|available|possible|legal|permitted)|"
    r"(?:one of|among) the|"
    r"(?:offered|available) (?:as an?|for|under)) (?P<before>[\w ]+)\.?$|"
    r"^(?P<after>[\w ]+?) (?:also )?(?:includes?|offers) (?P<last>[\w-]+)(?: too| as well)?\.?$"
)
_NOT_VALUES = re.findall(
    r"\w+",
    "a an the any anything its it this that one either another something each whatever what which true false yes no "
    "use get make add choose select see match pick control change enable disable turn show hide keep give be let",
)
_SEPARATOR = re.compile(r",? (?:and|or) |, ")


@recogniser([_TYPE])
def types(reading: Reading) -> Iterator[Claim]:
    for each in reading.mentions:
        found, place = _TYPE.match(reading.lower, each.end), each.place()
        # A port of any type has no one type, but may be said to take a matrix or a bus.
        if (
            found
            and place
            and reading.is_plain(each.start)
            and (place.type != "any" or found.lastgroup not in ("bus", "matrix"))
        ):
            # "A bus has text fields" gives no port's type, and a refusal gives the type that it must not be.
            if (place.type == "bus" and found.lastgroup != "matrix") or says_refused(reading) is not None:
                continue
            actual = sorted({other.type for other in each.places})
            holds = found.lastgroup in actual or (found.lastgroup == "matrix" and "bus" not in actual)
            words = f"`{place.name}` has the type {found[found.lastgroup or 0]}"
            yield decided(
                "number", (each.start, found.end()), words, holds, f"its type is {' or '.join(actual)}"
            )


def _names(reading: Reading, sort: str) -> set[str]:
    if sort in ("parameter", "config"):
        return {name.lower() for name in reading.names.configs}
    sides: dict[str, Direction] = {"input": "in", "output": "out"}
    return {
        place.name.lower()
        for place in reading.names.places
        if bool(place.field) == (sort == "field") and sides.get(sort) in (None, place.port.direction)
    }


def _is_open_ended(reading: Reading, sort: str) -> bool:
    """Whether the user names its ports or fields, so that the manifest does not list them."""
    ports = reading.block.ports
    if sort == "field":
        return any(port.type in ("any", "bus") and not port.buses for port in ports)
    return sort not in ("parameter", "config") and any(port.for_each for port in ports)


def _has(reading: Reading, found: re.Match[str], sort: str, name: str, at: int) -> Iterator[Claim]:
    if _is_open_ended(reading, sort) or reading.is_about_another(at) or reading.is_conditional:
        return
    mention = next((each for each in reading.mentions if each.start == at), None)
    meant = {name.lower(), *(place.name.lower() for place in (mention.places if mention else ()))}
    if mention and mention.config:
        meant.add(mention.config.name.lower())
    has, denied = bool(meant & _names(reading, sort)), is_negated(reading.lower, at)
    words = f"it has {'no' if denied else 'the'} {sort} `{name}`"
    yield decided("number", found.span(), words, has != denied, f"it has {'one' if has else 'none'}")


@recogniser([_HAS_PORT, _NAMED, _ON_THE_BUS, _PORT_LIST])
def members(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    if found := _HAS_PORT.search(text):
        name = reading.text[slice(*found.span("name"))]
        if name in _ROLES or reading.names.place(name) or re.fullmatch(r"(?:[A-Z][a-z]+){2,}", name):
            yield from _has(reading, found, found["side"], name, found.start("name"))
    if (found := _NAMED.search(reading.text)) and not re.search("simulink|matlab|bridge", text):
        group = "after" if found["after"] else "before"
        yield from _has(reading, found, found["sort"] or found["kind"], found[group], found.start(group))
    if found := _ON_THE_BUS.search(reading.text):
        yield from _has(reading, found, "field", found["name"], found.start("name"))
    found = _PORT_LIST.search(text) if reading.sentence.section != PORTS else None
    if found and reading.is_plain(found.start()) and not _is_open_ended(reading, found["sort"]):
        listed, actual = set(_SEPARATOR.split(found["items"])), _names(reading, found["sort"])
        if len(listed & actual) > (len(listed) - 1) // 3:
            seen = f"it has no {found['sort']} `{min(listed - actual)}`" if listed - actual else "it has each"
            yield decided("number", found.span(), f"its {found[0]}", listed <= actual, seen)


@lru_cache(maxsize=2)
def _choosers(names: Vocabulary) -> set[str]:
    """The beginnings of the words in the names of the configs that have choices."""
    return {
        word[:5]
        for each in names.block.configs
        if each.choices
        for word in re.split("[ _]", each.name.lower())
    }


@recogniser([_CHOICE_LIST, _SETTING])
def offered(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    if not any(name in text for name in _choosers(reading.names)) or not (
        _CHOICE_LIST.search(text) or _SETTING.search(text)
    ):
        return
    for each in reading.configs(loosely=True):
        config, listed = each.config, _CHOICE_LIST.match(text, each.end)
        only = _THE_ONLY.fullmatch(text, 0, each.start)
        if config and len(config.choices) > 1 and only and _IS_ALL.match(text, each.end):
            seen = f"it offers {', '.join(config.choices)}"
            yield decided("number", (only.start(), each.end), f"`{config.name}` has one choice", False, seen)
        found = listed or (_SET_TO.match(text, each.end) if re.search(r"\bset", text) else None)
        if not (config and config.choices and found) or each.start < reading.body:
            continue
        if reading.is_about_another(each.start) or is_negated(text, each.start) or says_refused(reading):
            continue
        items = _SEPARATOR.split(found["items"])
        values = [
            next((c.value for c in reading.names.choices.named_in(item) if c.config == config), None)
            for item in items
        ]
        written = reading.text[slice(*found.span("items"))]
        is_a_value = re.search(rf"<(?:code|b|tt)>{re.escape(written)}<", reading.sentence.source) or (
            not each.loose and not listed and written not in _NOT_VALUES and written.isalpha()
        )
        if not (any(values) if listed else is_a_value) or (not listed and any(values)):
            continue
        is_whole = bool(
            listed and re.search("one of|only|must|either", found[0]) and not reading.is_conditional
        )
        holds = all(values) and not (is_whole and set(values) != set(config.choices))
        words = f"`{config.name}` offers {written}{' and no more' * is_whole}"
        yield decided(
            "number", (each.start, found.end()), words, holds, f"it offers {', '.join(config.choices)}"
        )


@recogniser([_ONE_CHOICE])
def one_choice(reading: Reading) -> Iterator[Claim]:
    """ "adam is a valid Solver", "the solvers include adam"."""
    found = _ONE_CHOICE.search(reading.lower, reading.body)
    if not found or not reading.is_plain(found.start()):
        return
    part, value = ("before", found["first"]) if found["first"] else ("after", found["last"])
    start, end = found.span(part)
    for each in reading.configs(loosely=True):
        if (
            (config := each.config)
            and config.choices
            and start <= each.start < end
            and value not in _NOT_VALUES
        ):
            is_offered = any(choice.config == config for choice in reading.names.choices.named_in(value))
            is_denied = is_negated(reading.lower, end)
            words = f"`{config.name}` {'does not offer' if is_denied else 'offers'} {value}"
            yield decided(
                "number",
                found.span(),
                words,
                is_offered != is_denied,
                f"it offers {', '.join(config.choices)}",
            )

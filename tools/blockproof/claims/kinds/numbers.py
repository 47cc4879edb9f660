"""Counts and positions in prose, against the manifest."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from blockproof.claims.kinds.defaults import DEFAULT
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, decided, recogniser
from blockproof.claims.vocabulary import Vocabulary
from blockproof.claims.wording import NUMBER, is_negated, number, phrases
from blockproof.description.model import EXPORT
from blockproof.manifest import Config, Direction

_COUNT = Pattern(
    rf"(?<!\w)(?P<count>{NUMBER}|no|a single|a pair of) (?P<sort>(?:(?:optional|required|mandatory|data|"
    r"signal|different|named|supported|export|code|possible|available|configurable|tunable|selectable|"
    r"built-in|bus|comparison|relational|loss|distinct|separate|top-level|target(?= language)|"
    r"[\w-]+(?= (?:method|option|mode|type|algorithm|scheme|design|function|test|choice|solver|detector|"
    r"learner)s\b)) )*)"
    r"(?P<noun>[a-z]+)(?P<ports> ports?| signals?)?\b"
)
_TALLY = Pattern(
    rf"(?:(?P<count>{NUMBER})-|^(?:its|the block's) (?:only|sole) )(?P<noun>input|output)\b|"
    r"\b(?P<label>input|output)(?:s|"
    rf" ports): (?P<value>{NUMBER})(?=[.,;]|$)"
)
_HAS = Pattern(
    r"^(?:only|just|exactly) $|\b(?:has|have|takes|accepts|exposes|provides|offers|needs|requires|produces|gives|"
    r"reads|drives|"
    r"expects|emits|returns|shows|with|its|there (?:is|are))\b(?: [\w,]+){0,6} $|^$|[:;] $|^(?:\w+ ){2,3}(?:and )?$|"
    r"^\w+ \w+, $"
)
_OF_A_BUS = Pattern(r"\b(?:bus|mdl)\b [a-z ]*$")
_OFFERS = Pattern("offer|support|choose|choice|select|availab|pick")
_CHOICES = (
    "choice",
    "option",
    "mode",
    "setting",
    "variant",
    "value",
    "alternative",
    "method",
    "algorithm",
    "type",
    "design",
    "scheme",
)
_NOUNS = (
    "input output port parameter config field target language element entries member signal column number component "
    + " ".join(_CHOICES)
)
_OFFERING = "offer support choose select availab pick there has have among can"
_SEVERAL = "two three four five six seven eight nine ten eleven twelve dozen pair 2 3 4 5 6 7 8 9 10 11 12"
_BOUNDED = re.compile(
    r"(?:least|most|than|up to|first|last|of the|each|every|other|any|per|between|\bto|\bor) $"
)
_IS = re.compile(
    r"(?: (?:of|in|on) (?:the |its )?\w+(?: \w+)?)?,? (?:is|holds|carries|gives|contains|comes as|takes)(?: the|"
    r" its| in the| on the)? "
)
_NO_CONFIGS = phrases(
    r"nothing (?:else )?to (?:configure|set|tune|adjust)|no (?:other|further) (?:parameter|config|setting|option)s|"
    r"(?:only|sole|one and only) (?:parameter|config|setting|knob)\b(?! that| which| to| with| for)"
)
_OPTIONAL = Pattern(
    rf"(?P<count>{NUMBER}|none) of (?:the|its) (?:\w+ )?(?P<side>input|output)s (?:is|are) optional"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_POSITION = Pattern(
    rf"\b(?P<place>{'|'.join(_ORDINALS)}|last)(?: of the \w+)? (?:(?P<side>input|output)(?: port)?|"
    rf"(?P<part>element|entry|column|field))s?\b"
)


@recogniser([f"{_NOUNS} & {_SEVERAL} one no single only sole 0 1", f"{_OFFERING} & {_SEVERAL}", _NO_CONFIGS])
def counts(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    for tally in _TALLY.finditer(text, reading.body) if "put" in text else ():
        side: Direction = "in" if (tally["noun"] or tally["label"]) == "input" else "out"
        ports = [each for each in reading.block.ports if each.direction == side and not each.external]
        actual: Sequence[int] = [len(reading.block.ports_at_insert(side)), len(ports)]
        if not reading.is_about_another(tally.start()):
            holds = number(tally["count"] or tally["value"] or "1") in actual
            yield decided("number", tally.span(), tally[0], holds, f"there are {actual[0]} as inserted")
    if (found := _NO_CONFIGS.search(text)) and not reading.is_about_another(found.start()):
        others = [
            name
            for name in reading.names.configs
            if name not in [each.config.name for each in reading.configs() if each.config]
        ]
        others = [name for name in others if reading.names.configs[name] != reading.names.sampling_time]
        yield decided(
            "number",
            found.span(),
            "it has no other config",
            not others,
            f"it has {', '.join(others) or 'none'}",
        )
    if (found := _OPTIONAL.search(text)) and not reading.is_about_another(found.start()):
        side = "out" if found["side"] == "output" else "in"
        optional = sum(bool(each.enabled_when) for each in reading.block.ports if each.direction == side)
        stated = 0 if found["count"] == "none" else number(found["count"])
        yield decided("number", found.span(), found[0], stated == optional, f"{optional} are")
    for found in _COUNT.finditer(text, reading.body):
        if _singular(found["noun"]) not in _countable(reading.names):
            continue
        count = {"no": 0.0, "a single": 1.0, "a pair of": 2.0}.get(found["count"])
        count = number(found["count"]) if count is None else count
        before = text[: found.start()]
        if _BOUNDED.search(before[-12:]) and not before.endswith("exports to "):
            continue
        if (
            (count < 2 and " per " in text[found.end() :])
            or (count < 2 and not (_HAS.search(before) and before))
            or reading.is_about_another(found.start())
            or is_negated(text, found.start())
        ):
            continue
        if actual := _counted(reading, found):
            yield decided(
                "number",
                found.span(),
                found[0],
                count in actual,
                f"there are {' or '.join(map(str, sorted(set(actual))))}",
            )


def _singular(noun: str) -> str:
    return noun[:-2] if noun.endswith("sses") else noun if noun.endswith("ss") else noun.removesuffix("s")


@lru_cache(maxsize=2)
def _countable(names: Vocabulary) -> set[str]:
    offering = [each for each in names.block.configs if each.choices]
    words = (word for each in offering for word in (*each.name.split(), *names.about(each).split()[:3]))
    return {*map(_singular, _NOUNS.split()), *(word.lower() for word in words if len(word) > 2)}


def _chooser(reading: Reading, noun: str, found: re.Match[str]) -> Config | None:
    """The config whose choices are counted in "seven metrics" or "three options"."""
    with_choices = [each for each in reading.block.configs if each.choices]
    words = [noun, *found["sort"].split()[-1:]]
    configs = [each for each in with_choices if any(word in each.name.lower().split() for word in words)]
    configs = configs or [
        each for each in with_choices if noun in _CHOICES and words[-1][:6] in each.name.lower() and words[1:]
    ]
    configs.sort(key=lambda each: each.name.lower() not in f"{found['sort']}{noun}")
    if not configs and found["noun"] != noun:
        configs = [each for each in with_choices if noun in reading.names.about(each).lower().split()[:3]]
    if not configs and noun in _CHOICES:
        named = (*(each.config for each in reading.configs(loosely=True)), reading.own_config)
        configs = [each for each in named if each and each.choices]
    return configs[0] if configs else None


def _counted(reading: Reading, found: re.Match[str]) -> Sequence[int]:
    """The counts that would be right."""
    block, noun, sort = reading.block, _singular(found["noun"]), found["sort"]
    if noun in ("input", "output", "port"):
        if re.match(
            r" (?:\w+s\b(?<!has)(?<!is)|for each|of each|until|before|at(?! all)|on|per|when|while)",
            reading.lower[found.end() :],
        ) and not (found["ports"] or DEFAULT.match(reading.lower, found.end() + 1)):
            return ()
        if not (_HAS.search(reading.lower[: found.start()]) or found["ports"]):
            return ()
        sides: dict[str, Direction | None] = {"input": "in", "output": "out", "port": None}
        ports = [each for each in block.ports if sides[noun] in (None, each.direction) and not each.external]
        optional, inserted = (
            sum(bool(each.enabled_when) for each in ports),
            len(block.ports_at_insert(sides[noun])),
        )
        set_up = len([each for each in block.ports_for(reading.setting, sides[noun]) if not each.external])
        return (
            [optional]
            if "optional" in sort
            else [inserted, set_up]
            if "required" in sort or DEFAULT.search(reading.lower)
            else [inserted, set_up, inserted + optional]
        )
    if noun in ("target", "language") and (
        "export" in reading.lower
        or "generat" in reading.lower
        or reading.sentence.section == EXPORT
        or noun == "language"
        or "targets" in found[0]
    ):
        return () if re.search(r"hardware|hdl", reading.lower[: found.end()]) else [len(block.exports)]
    if noun == "field" or (
        noun in ("signal", "element", "member", "entrie")
        and _OF_A_BUS.search(reading.lower, 0, found.start())
    ):
        return [len(bus.fields) for port in block.ports for bus in port.buses]
    if noun in ("element", "entrie", "value", "column", "number", "component") and not reading.own_config:
        signals = [*filter(None, [reading.own_place]), *reading.places(None, reading.body, found.start())]
        # "IsWarm turns on after 30 values" counts time.
        if signals and not re.search(
            r"(?:after|every|until|within|for|over) $", reading.lower[: found.start()]
        ):
            fixed = [shape for shape in signals[-1].shapes if all(isinstance(size, int) for size in shape)]
            return [int(shape[1]) * (1 if noun == "column" else int(shape[0])) for shape in fixed]
    if found["count"] != "no" and (config := _chooser(reading, noun, found)):
        is_an_output = reading.names.place(found["noun"], "out") and not _OFFERS.search(reading.lower)
        return () if is_an_output else [len(config.choices)]
    if noun in ("parameter", "config", "setting") and not (
        found["count"] == "no" and reading.lower[found.end() :].strip(".")
    ):
        return [len(block.configs), len(block.configs) - bool(reading.names.sampling_time)]
    return ()


@recogniser([_POSITION])
def positions(reading: Reading) -> Iterator[Claim]:
    """ "The first output is IsWarm", "Window is the second element of metrics"."""
    text = reading.lower
    for found in _POSITION.finditer(text, reading.body) if reading.is_plain(len(text) - 1) else ():
        beside = [
            each
            for each in reading.mentions
            if _IS.fullmatch(text, found.end(), each.start) or _IS.fullmatch(text, each.end, found.start())
        ]
        for place in (place for each in beside[:1] for place in each.places[:1]):
            if found["side"] and place.port.direction != found["side"][:-3]:
                continue
            if found["side"]:
                ports = reading.block.ports_for(
                    place.port.enabled_when, "in" if found["side"] == "input" else "out"
                )
                orders = [[each.name for each in ports if not each.external]] * (
                    place.name == place.port.name
                )
            elif found["part"] == "field":
                orders = [[each.name for each in bus.fields] for bus in place.port.buses if place.field]
            else:
                orders = [list(place.port.elements)] * (place.element is not None)
            at = -1 if found["place"] == "last" else _ORDINALS.index(found["place"])
            if orders and not is_negated(text, found.start()):
                holds = any(place.name in order[at:][:1] for order in orders)
                seen = f"the order is {', '.join(orders[0])}"
                yield decided("number", found.span(), f"`{place.name}` is the {found[0]}", holds, seen)

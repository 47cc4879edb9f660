"""Which ports are there, under which configs, and what stands in for one that is not."""

import re
from collections.abc import Iterator
from functools import partial

from blockproof.claims.bench import (
    Bench,
    Probe,
    agreement,
    completed,
    difference,
    judged,
    series,
    settled,
    untested,
)
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, decided, recogniser
from blockproof.claims.sentences import Span
from blockproof.claims.variations import with_value
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import NUMBER, is_negated, number, phrases, shown
from blockproof.manifest import display_condition

_PRESENT = phrases(
    r"\b(?:(?P<there>present|(?<=is )there|appears?|shown|exists?|available|visible|exposed|added|adds?|exposes|"
    r"enables|"
    r"shows|reveals|creates|brings up|gives the block|to (?:get|see|show|expose|enable|reveal|obtain)|controls|"
    r"toggles|governs|activates|provides|enabled by|turns on|switches on)|absent|hidden|hides|removes?|"
    r"removed|disappears?)\b"
)
_ALWAYS = phrases(
    r"\b(?:always (?:present|there|shown|available|exposed|visible|enabled|exists)|"
    r"(?:is|are) (?P<optional>(?:an )?optional)|"
    r"(?:is|are) (?:mandatory|required|not optional|permanent|compulsory)|"
    r"(?:cannot|can't) be (?:hidden|removed|disabled|turned off|switched off)|"
    r"(?:is|are) (?:present|shown|visible|enabled|there|exposed|available|on|(?P<hidden>hidden|absent|off|disabled)) "
    r"(?P<inserted>by default|as inserted|out of the box|from the start))"
)
_ABSENT = Pattern(
    r"\b(?:without|with no|absent|unconnected|unwired|omitted|(?:if|when) no|"
    r"(?:is|are) (?:hidden|off|disabled|not (?:connected|wired|given|supplied|provided|shown|used|present)))\b.*?"
    r"(?:weighs?|(?:taken|treated|counts?|counted) as|weights?(?: (?:of|is|are))?|defaults? to|assumed(?: to be)?|"
    rf"set to) (?P<value>{NUMBER})"
)
_JOINT = Pattern(
    r"(?:;|,? \b(?:and|but|yet|whereas|so|without)\b) (?:(?:the|an?) )?(?:(?:port|input|output) )?"
)
_LAST_ITEM = Pattern(r"(?: (?:port|input|output)s?)*(?:[.,;]|$| (?:and|when|if|only|with|to)\b)")
_WHETHER = Pattern(r"whether or not|regardless|whatever|no matter|even (?:when|if|with)")
_ADDED_SIDE = Pattern(
    r"\b(?:adds?|gives(?: you| the block)?|exposes|creates|reveals|brings up|shows) (?:an?|one|another) "
    r"(?:(?:extra|new|additional|more|second|third|further) )?(?P<side>in|out)put\b"
)
_ONE_EACH = Pattern(r"one port for each of ")


@recogniser([_PRESENT, _ALWAYS, _ONE_EACH])
def ports(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    verb = _ALWAYS.search(text, reading.body) or _PRESENT.search(text, reading.body)
    if not (verb or _ONE_EACH.search(text)):
        return
    start, end = _clause_of(reading, verb.start()) if verb else (reading.body, len(text))
    named = [
        place
        for each in reading.mentions
        if start <= each.start < end
        for place in each.places[:1]
        if not place.field and place.element is None
    ]
    own = reading.own_place
    if own and (each := _ONE_EACH.search(text)):
        for mention in reading.configs():
            if mention.start == each.end() and mention.config:
                judgement = judged(
                    own.port.for_each == mention.config.name,
                    "the manifest",
                    f"its ports follow {own.port.for_each or 'no config'}",
                )
                yield Claim(
                    "effect",
                    (each.start(), mention.end),
                    f"`{mention.config.name}` names the ports",
                    settled(judgement),
                )
    place = own if own and not own.field and not reading.own_config else named[-1] if named else None
    if place is None or reading.is_about_another(len(text) - 1):
        return
    actual = place.port.enabled_when or {}
    seen = f"it is there {f'when {display_condition(actual)}' if actual else 'always'}"
    if found := _ALWAYS.search(text, reading.body):
        place = own or named[0]
        is_inserted = place.port.name in [each.name for each in reading.block.ports_for()]
        holds = bool(place.port.enabled_when) == bool(found["optional"])
        holds = is_inserted != bool(found["hidden"]) if found["inserted"] else holds
        if found["inserted"] and reading.configs():
            return
        if found["optional"] or "always" in found[0] or not reading.setting:
            yield Claim(
                "effect",
                found.span(),
                f"`{place.name}` {found[0]}",
                lambda _: judged(holds, "the manifest", seen),
            )
        return
    found = _PRESENT.search(text, reading.body)
    switches = [
        each
        for each in (*(each.config for each in reading.configs()), reading.own_config)
        if each and each.choices
    ]
    if not found or not switches or not (own or re.search(r"\b(?:port|input|output)\b", text) or actual):
        return
    if re.match("controls|governs|provides|activates", found[0]) and not set(switches[0].choices) <= {
        "on",
        "off",
    }:
        return
    if found[0].startswith("add") and re.search(r"\bto the (?!block)", text):
        return
    config = switches[0]
    value = reading.setting.get(config.name) or next(
        each for each in (*config.choices, config.default) if each != config.default
    )
    there = bool(found["there"]) != is_negated(text, found.start())
    is_right = config.name in actual and (actual[config.name] == value) == there
    if there and _WHETHER.search(text):
        is_right, value = not actual, "on or off"
    words = f"`{place.name}` is {'there' if there else 'absent'} when `{config.name}` is {value}"
    yield Claim(
        "effect",
        (found.start(), min(end, len(text.rstrip(".")))),
        words,
        lambda _: judged(is_right, "the manifest", seen),
    )


@recogniser([_ADDED_SIDE])
def added_side(reading: Reading) -> Iterator[Claim]:
    found = _ADDED_SIDE.search(reading.lower)
    for config in (each.config for each in reading.configs() if each.config) if found else ():
        sides = {each.direction for each in reading.block.ports if config.name in (each.enabled_when or {})}
        if found and sides and not is_negated(reading.lower, found.start()):
            words, seen = f"`{config.name}` adds an {found['side']}put", f"it adds an {min(sides)}put"
            yield decided("effect", found.span(), words, found["side"] in sides, seen)


def _clause_of(reading: Reading, verb: int) -> Span:
    """The words that belong to the verb at this position. An "and" in a list of names ends no clause."""
    text, start = reading.lower, reading.body
    ends = {each.start: each.end for each in reading.mentions}
    for joint in _JOINT.finditer(text, start):
        is_named = joint.end() in ends and " and " in joint[0]
        if joint.start() > verb and not (is_named and _LAST_ITEM.match(text, ends[joint.end()])):
            return start, joint.start()
        if joint.start() < verb and not (is_named and joint.start() in ends.values()):
            start = joint.end()
    return start, len(text)


@recogniser("weigh taken treated count default assumed set", needs="run")
def absent_input(reading: Reading) -> Iterator[Claim]:
    found = _ABSENT.search(reading.lower)
    places = [each for each in reading.places("in") if each.port.enabled_when] if found else []
    if found and places and not reading.is_about_another(found.start()):
        value = number(found["value"])
        words = f"without `{places[0].name}` it acts as if that were {shown(value)}"
        yield Claim("effect", found.span(), words, partial(_as_if, places[0], value))


def _as_if(place: Place, value: float, bench: Bench) -> Probe:
    job = bench.jobs(None, place)[0]
    off = {name: bench.names.configs[name].default for name in place.port.enabled_when or {}}
    fed, unfed = yield from completed(
        with_value(job, place, range(job.steps), value), bench.changed(job, off)
    )
    found = difference(series(fed), series(unfed), range(job.steps))
    if not found and value != 1:
        return untested("scaling every value alike may change nothing")
    return agreement(
        True, f"no `{place.name}`, beside one at {shown(value)}", found, "the runs were the same"
    )

"""What a reset input clears, and what sets it off."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from blockproof.adapter.messages import Job
from blockproof.claims.bench import (
    Bench,
    Difference,
    Probe,
    Running,
    Unexercised,
    agreement,
    completed,
    difference,
    judged,
    series,
    unequal,
)
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.variations import of_steps, with_value
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import ABOVE, BELOW, NUMBER, VALUE, is_negated, number, shown
from blockproof.signals import Bus

_CLEARS = (
    r"clear(?:s|ed)?|forgets?|forgotten|wipe[sd]?|erase[sd]?|discard(?:s|ed)?|empt(?:y|ies|ied)|"
    r"flush(?:es|ed)?|re-?initiali[sz]e[sd]?|restarts?|starts? over|(?<=\w )resets|throws? away|zeroe[sd]|"
    r"purge[sd]|delete[sd]|thrown away|(?:is|are) lost|alter(?:s|ed)?|"
    r"(?:puts|returns|restores|takes) [\w ]*?(?:initial|starting) \w+|affect(?:s|ed)?|touch(?:es)?|effect|"
    r"impact|influence|bearing"
)
_KEEPS = (
    r"keeps?|kept|leaves?|preserve[sd]?|retain(?:s|ed)?|survives?|untouched|unaffected|unchanged|intact|"
    r"does nothing|ignores|spares?|persists?|remains?|stays?|continues?|carr(?:y|ies) on|ignored|immune|outlives?|"
    r"spared"
)
_VERB = re.compile(rf"\b(?:(?P<clears>{_CLEARS})|{_KEEPS})\b")
_CLAUSE_END = re.compile(
    r"[;:]|\bbut\b|\bwhile\b|\bwhereas\b|, (?:and|so)\b|"
    r"\band (?=leaves|keeps|then|does|(?:only |just )?(?:clears|wipes|resets|preserves))"
)
_NAMES_RESET = re.compile(r"\breset(?:ting|s(?= (?:do|are|have|leave|keep)))?\b(?<!block is reset)")
_NO_RESET = re.compile(
    r"\b(?:(?:while|when(?:ever)?|if|as long as|provided|with|and)(?: there is| there's)? no|without|unless|until|"
    r"barring|between|absence of)(?: (?:an?|any|the|next|it|is|there|you|block))* reset|"
    r"\b(?:while|when(?:ever)?|if|as long as|provided|and) (?:\w+ ){0,3}(?:(?:not|never) reset|"
    r"reset (?:\w+ ){0,2}(?:not|never|absent|inactive)\b)"
)
_TRIGGER = re.compile(
    rf"(?:(?:{ABOVE}) ?(?P<above>{NUMBER})|(?:{BELOW}) ?(?P<below>{NUMBER})|\b(?P<sign>positive|negative|"
    r"non-?zero)\b|"
    r"active[ -](?P<level>low|high)|\b(?P<edge>(?:rising|falling)(?=[ -]edge)|edge(?=[ -](?:trigger|sensitiv))|"
    rf"from (?:0|zero|low) to (?:1|one|high))|(?:exactly|only when it (?:is|equals)) (?P<exact>{NUMBER}))"
)
_THAT_STEP = re.compile(
    r"ignores (?:its|the|any) (?:data|inputs?)|(?:that|the same|this|the current) step's \w+|"
    r"(?:data|observations?|samples?|inputs?|chunk|values?) (?:(?:that )?arriv\w+ )?(?:(?:of|at|on|in) (?:that|"
    r"the same|a reset) step|"
    r"(?:together |along )?with (?:a|the) reset)"
)
_LATE = re.compile(
    r"(?:takes? effect|acts|applied|applies) (?:only )?(?:one \w+ later?|(?:at|on|from) the (?:next|following)|"
    r"after (?:the|that) step)"
)
_LEAVES_AT = re.compile(
    r"(?:(?:after|on|following|upon) (?:a |the )?reset, [\w ]*?(?:reads?|is|are|becomes?|shows?)|"
    r"(?:sets|resets|returns?|restores|puts|drives|forces|goes|go|drops?|reverts?)\b(?! reset)[\w ]{0,30}? to)"
    rf"(?: (?:set|back|to|all))* (?P<value>{VALUE})(?=[.,;]|$| (?:and|until|again|on|after|when))"
)
_LEVEL = re.compile(
    rf"(?:reset(?: (?:input|port))? (?:to|at|of|value of)|value of) (?P<value>{NUMBER})(?! or)"
)
_IDLE = re.compile(r"\b(?:while|when|if|unless|until) (?!(?:it|the model) is warm)")
_ALL_STATE = re.compile(
    r"\.?$|,| (?:a|the) reset| (?:by|across|through|after|once|on (?:a )?reset)\b|"
    r"(?: \w+){0,4} (?:state|model|everything|anything|nothing|learn\w+|weights|statistics|outputs?|block|detector|"
    r"history)\b"
)
_WHEN_COLD = re.compile(r"\b(?:clears|resets) itself (?:when|whenever|if|while) [\w ]*?not warm")


@recogniser("reset clears", "Ports", needs="run")
def reset(reading: Reading) -> Iterator[Claim]:
    port, text = reading.names.reset, reading.lower
    if "warm" in text and (cold := _WHEN_COLD.search(text)):
        flags = [
            each
            for each in reading.names.places
            if each.port.direction == "in" and "warm" in each.name.lower()
        ]
        if flags:
            yield Claim(
                "state", cold.span(), "it clears itself when not warm", partial(_cleared_when_cold, flags[0])
            )
    is_own = port and reading.sentence.bullets[-1:] == (port.name,)
    if not port or not (is_own or _NAMES_RESET.search(text)) or re.search(r"\b(?:run|simulation)s?\b", text):
        return
    # What happens for want of a reset says nothing of what one does.
    if _NO_RESET.search(text):
        return
    yield from _values(reading, port)
    starts = [reading.body, *(found.end() for found in _CLAUSE_END.finditer(text, reading.body))]
    claims = [
        claim
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True)
        for claim in _clause(reading, port, start, end)
    ]
    yield from claims
    if (late := _LATE.search(text)) and not is_negated(text, late.start()):
        yield Claim("state", late.span(), "a reset acts a step late", partial(_acts_late, port))
    trigger = _TRIGGER.search(text, reading.body)
    if trigger and (
        claims
        or re.search(
            r"trigger|fires|acts|active|happens|takes? effect|occurs|responds|reacts|sensitive", text
        )
    ):
        levels = _levels(trigger)
        if is_negated(text, trigger.start()) or (claims and all(claim.stance is False for claim in claims)):
            levels = [(pulse, False) for pulse, resets in levels if resets]
        yield Claim(
            "state", trigger.span(), f"`{port.name}` acts on: {trigger[0]}", partial(_triggered, port, levels)
        )


def _values(reading: Reading, port: Place) -> Iterator[Claim]:
    """ "A reset sets y to 0", "setting reset to −1 clears it", "it clears A but not B"."""
    text = reading.lower
    found = _LEAVES_AT.search(text)
    places = reading.places("out", reading.body, found.start("value")) if found else []
    if (
        found
        and places
        and not is_negated(text, found.start())
        and not reading.is_about_another(found.start())
    ):
        words = f"a reset takes `{places[-1].name}` to {found['value']}"
        yield Claim(
            "state", found.span(), words, partial(_leaves_at, port, places[-1], number(found["value"]))
        )
    if (found := _LEVEL.search(text)) and (verb := _VERB.search(text, found.end())) and verb["clears"]:
        levels = [((number(found["value"]),), not is_negated(text, verb.start()))]
        yield Claim(
            "state", found.span(), f"`{port.name}` acts on: {found[0]}", partial(_triggered, port, levels)
        )
    found, verb = re.search(r" but not ", text), _VERB.search(text)
    if found and verb and verb["clears"] and (places := reading.places("out", found.end())):
        span = (found.start() + 1, len(text.rstrip(".")))
        yield Claim("state", span, f"a reset keeps `{places[0].name}`", partial(_keeps, port, places))


def _leaves_at(port: Place, place: Place, value: float, bench: Bench) -> Probe:
    """The step's own data may move it on at once, so the value that a run starts from will do too."""
    quiet, step = _quiet(bench, port, [place])
    [outputs] = yield from completed(with_value(quiet, port, [step], 1))
    values, signal = next(iter(series(outputs, [place]).values())), outputs[place.port.name]
    initial = (
        [signal.initial[place.name]] if isinstance(signal, Bus) and place.field in signal.initial else []
    )
    holds = any(
        not unequal(np.full_like(each, value), each).any() for each in (values[step], values[0], *initial)
    )
    return judged(holds, f"a reset at step {step}", f"`{place.name}` is {shown(values[step].flat[0])}", step)


def _clause(reading: Reading, port: Place, start: int, end: int) -> Iterator[Claim]:
    text = reading.lower
    verb = _VERB.search(text, start, end)
    if not verb or reading.is_about_another(verb.start()) or re.search("takes? $", text[: verb.start()]):
        return
    configs = (each for each in reading.configs() if reading.text[each.start].isupper())
    if any(start <= each.start < end and not each.places for each in configs):
        return
    clears = bool(verb["clears"]) != (
        is_negated(text, verb.start()) or text.startswith(" nothing", verb.end())
    )
    if _THAT_STEP.search(text, start, end):
        if clears or verb[0].startswith("ignore"):
            yield Claim(
                "state",
                (verb.start(), end),
                "a reset drops its own step's data",
                partial(_clears, port, [], False),
            )
        return
    places = reading.places("out", start, end)
    if re.search(r"\b(?:both|all|everything|itself)\b", text[start:end]):
        places = []
    span, what = (
        (verb.start(), min(end, len(text.rstrip(".")))),
        ", ".join(f"`{each.name}`" for each in places) or "the state",
    )
    if cut := re.compile(r"[,;:]| but$| while$").search(text, verb.end(), end):
        span = (verb.start(), cut.start())
    if _TRIGGER.search(text) and not clears and not places:
        yield Claim(
            "state", span, "a reset does not always act", partial(_clears, port, [], True), None, False
        )
        return
    # What it keeps may be something that no output shows, such as the configs.
    if not (clears or places) and (_IDLE.search(text) or not _ALL_STATE.match(text, verb.end())):
        return
    test = partial(_clears, port, places, True) if clears else partial(_keeps, port, places)
    yield Claim(
        "state", span, f"a reset {'clears' if clears else 'keeps'} {what}", test, ("reset", what), clears
    )
    if clears and places and re.search(r"\b(?:only|just|alone)\b", text[start:end]):
        named = {each.name for each in places}
        others = [
            each
            for each in reading.names.places
            if each.port == places[0].port and each.name not in (*named, each.port.name)
        ]
        if others and all(each.name != each.port.name for each in places):
            yield Claim("state", (start, end), f"a reset clears only {what}", partial(_keeps, port, others))


def _levels(trigger: re.Match[str]) -> list[tuple[tuple[float, ...], bool]]:
    """Runs of values on the reset input, and whether the last of each run should reset."""
    if edge := trigger["edge"]:
        return [((1.0,), edge != "falling"), ((1.0, 1.0, 1.0), False), ((1.0, 1.0, 0.0), edge == "falling")]
    if trigger["exact"]:
        return [((number(trigger["exact"]),), True), ((number(trigger["exact"]) + 1,), False)]
    if trigger["level"]:
        return [((1.0,), trigger["level"] == "high"), ((0.0,), trigger["level"] == "low")]
    if trigger["sign"] == "negative" and re.search(r"\b(?:also|too|as well)\b", trigger.string):
        return [((-1.0,), True)]
    if trigger["sign"] in ("nonzero", "non-zero"):
        return [((1.0,), True), ((-1.0,), True)]
    side = 1 if trigger["above"] or trigger["sign"] == "positive" else -1
    limit = number(trigger["above"] or trigger["below"] or "0")
    return [((limit + side * 1e-3,), True), ((limit,), False), ((limit - side,), False)]


def _quiet(bench: Bench, port: Place, places: Sequence[Place] = ()) -> tuple[Job, int]:
    """A job with no reset in it, and a step late enough that there is something to clear."""
    job = bench.jobs(None, port, *places)[0]
    return with_value(job, port, range(job.steps), 0), job.steps * 3 // 5 + 1


def _beside_fresh(job: Job, start: int, places: Sequence[Place], quiet: Job) -> Running[Difference | None]:
    """How a run differs, from ``start`` on, from one that begins there."""
    rest = range(start, job.steps)
    runs = yield from completed(job, of_steps(quiet, rest), quiet)
    pulsed, fresh, plain = (series(outputs, places) for outputs in runs)
    if not difference(fresh, plain, rest, range(len(rest))):
        raise Unexercised("the rig leaves nothing to clear")
    return difference(fresh, pulsed, rest, range(len(rest)))


def _clears(port: Place, places: Sequence[Place], takes_its_step: bool, bench: Bench) -> Probe:
    quiet, step = _quiet(bench, port, places)
    pulsed = with_value(quiet, port, [step], 1)
    found = yield from _beside_fresh(pulsed, step + (not takes_its_step), places, quiet)
    return agreement(
        True, f"a reset at step {step}, beside a run that starts there", found, "the two went on alike"
    )


def _acts_late(port: Place, bench: Bench) -> Probe:
    quiet, step = _quiet(bench, port)
    plain, pulsed = map(series, (yield from completed(quiet, with_value(quiet, port, [step], 1))))
    return agreement(
        True, f"a reset at step {step}", difference(plain, pulsed, [step]), "that step was as before"
    )


def _keeps(port: Place, places: Sequence[Place], bench: Bench) -> Probe:
    quiet, step = _quiet(bench, port, places)
    plain, pulsed = yield from completed(quiet, with_value(quiet, port, [step], 1))
    found = difference(series(plain, places), series(pulsed, places), range(quiet.steps))
    return agreement(True, f"a reset at step {step}, beside a run with none", found, "it made no difference")


def _triggered(port: Place, levels: Sequence[tuple[Sequence[float], bool]], bench: Bench) -> Probe:
    quiet, step = _quiet(bench, port)
    for pulse, resets in (
        levels if port.type == "double" else [each for each in levels if set(each[0]) <= {0, 1}]
    ):
        job = quiet
        for back, level in enumerate(reversed(pulse)):
            job = with_value(job, port, [step - back], level)
        did_reset = not (yield from _beside_fresh(job, step, [], quiet))
        if did_reset != resets:
            probe = f"`{port.name}` at {', '.join(map(shown, pulse))}"
            return judged(False, probe, "it reset" if did_reset else "it did not reset", step)
    return judged(True, f"`{port.name}` on either side of the condition", "it reset on the stated side alone")


def _cleared_when_cold(flag: Place, bench: Bench) -> Probe:
    job = bench.jobs()[0]
    step = job.steps * 3 // 5
    found = yield from _beside_fresh(with_value(job, flag, [step], 0), step + 1, [], job)
    return agreement(
        True,
        f"`{flag.path}` at 0 for step {step}, beside a run that starts after it",
        found,
        "the two went on alike",
    )

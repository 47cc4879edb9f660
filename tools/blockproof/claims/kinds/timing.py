"""When a block acts: its sample hits, what it holds between them, and how often a signal is refreshed."""

import math
import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from blockproof.adapter.messages import Job
from blockproof.claims.bench import (
    Bench,
    Probe,
    Unexercised,
    agreement,
    changes,
    completed,
    difference,
    judged,
    series,
    untested,
)
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.variations import of_steps
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import NUMBER, STEP, is_negated, number, phrases
from blockproof.manifest import Config

_PERIOD = 3
_SLOW = f"a sampling time of {_PERIOD} steps"
_HIT = r"(?:sampl(?:e|ing) (?:hit|instant|time)|hit|sample|tick)"
_BETWEEN_HITS = phrases(
    rf"\b(?:between (?:two |its |the |successive |consecutive )*{_HIT}s|(?:until|till|to) the next {_HIT}|"
    rf"(?:steps?|times?) (?:that (?:is|are) not|without|with no|other than) (?:an? )?{_HIT}s?|off-hit|"
    r"(?:from one|outside(?: of)?|away from) (?:the |its )?(?:sample )?hits?|(?:intermediate|"
    r"in-between) (?:solver )?steps|"
    rf"except (?:on|at) (?:an? |the |its )?{_HIT}s?|slower than the solver|"
    rf"(?:only|solely) (?:\w+ )?(?:at|on) {_HIT}(?: hit)?s(?=.*otherwise)|"
    r"(?:block|it) (?:does not|is not (?:due|scheduled) to) (?:run|execute|fire)(?=,)|"
    r"(?:idle|skipped|inactive) steps|in the gaps|steps in between)"
)
_HOLDS = (
    r"holds?|held|holding|keeps?|kept|stays?|remains?|retain(?:s|ed)?|frozen|freezes?|latche[sd]|unchanged|"
    r"constant|repeat(?:s|ed)?|persists?|maintain(?:s|ed)|preserve[sd]|steady"
)
_MOVES = (
    r"undefined|blank|interpolat\w+|extrapolat\w+|ramps?|(?:drops?|falls?|returns?|goes|go|reverts?|"
    r"resets?|set|decays?) (?:back )?(?:to|towards?) \S+|"
    r"zeroed|cleared|zero|0|nan|recomputed|(?:keeps? |continues? to )?(?:updat|chang|follow|track|mov|"
    r"drift|decay|vary|varies)\w*"
)
_BEHAVIOUR = re.compile(rf"(?<![\w-])(?:(?P<moves>{_MOVES})|{_HOLDS})(?![\w-])")
_WORKS_ON = re.compile(r"(?:keeps|continues(?: to)?|still|goes on) (?:train|learn|fit|accumulat|count)\w*")
_WHATEVER_RATE = re.compile(
    r"\b(?:runs|executes|fires|updates|updated|refreshed|recomputed|evaluated|steps) (?:at|on) (?:every|"
    r"each) (?:\w+ )?step,? "
    r"(?:whatever|regardless|irrespective|no matter|even|independent)[\w ]* sampl"
)
_FIRST_HIT = re.compile(
    rf"\bfirst {_HIT} (?:is|comes|occurs|happens|falls|lands)(?: only)? (?:at (?:time |t ?= ?)?(?P<time>{NUMBER})|"
    r"(?P<late>(?:after |at the end of )?(?:one|a|the first) (?:full |whole )?(?:sampl\w+ )?period))"
)
_EVERY_STEP = re.compile(
    r"\b(?:zero or (?:less|below|negative)|0 or (?:less|below)|non-positive|negative|-1)\b[\w ]{0,30}?"
    r"(?:inherits?|(?:at|on|runs) (?:every|each) (?:solver )?step)"
)
_ONCE_A_HIT = re.compile(
    rf"\b(?:advances?|updates?|steps?) (?:only )?once (?:per|a|each|every) {_HIT}(?: hit)?"
)
_REFRESHED = (
    r"(?:refreshe[sd]|recomputed|recalculated|update[sd]|changes?|moves?|advances?|slides?|renewed|"
    r"published|recomputes|recalculates)"
)
_EVERY = re.compile(
    rf"\b{_REFRESHED}(?: \w+){{0,3}}? (?:every|each|per|when|once|after) (?:every |each )?(?:single |"
    r"new |the |incoming |arriving |fresh )?"
    rf"(?:(?P<count>{NUMBER})|(?P<other>other|second)|(?P<that>that many)|"
    rf"(?P<name>[\w -]{{3,40}}?))?? ?(?:new |more |warm )?{STEP}(?P<plural>s)?\b"
)
_BETWEEN_REFRESHES = re.compile(
    rf"\b(?:{_HOLDS})(?: \w+){{0,3}} (?:in between|between (?:refreshes|updates))"
)
_CONSTANT = re.compile(
    rf"\b(?:the same \w+ (?:at|on) (?:every|each) {STEP}|(?:output|"
    r"value)s? (?:that )?(?:never (?:changes?|varies|vary)|"
    r"(?:is|are|stays?|remains?) constant (?:over time|throughout|for the whole)))"
)


def _slowed(bench: Bench, job: Job, steps: float = _PERIOD) -> Job:
    assert bench.names.sampling_time
    return bench.changed(job, {bench.names.sampling_time.name: round(steps * job.step_size, 12)})


@recogniser("solver hit sampl tick inherit step due execute", needs="run or banner")
def sample_hits(reading: Reading) -> Iterator[Claim]:
    text, rate = reading.lower, reading.names.sampling_time
    if rate is None:
        return
    between = _BETWEEN_HITS.search(text)
    if between and (works := _WORKS_ON.search(text)) and not is_negated(text, works.start()):
        yield Claim(
            "state",
            works.span(),
            "the state advances between sample hits",
            partial(_once_a_hit, claimed=False),
        )
    elif between and not reading.is_about_another(between.start()):
        verbs = _BEHAVIOUR.finditer(text)
        said = [(verb, bool(verb["moves"]) == is_negated(text, verb.start())) for verb in verbs]
        said = [each for each in said if not re.search(r", so\b|;", text[each[0].end() : between.start()])]
        if said:
            verb, holds = min(said, key=lambda each: abs(each[0].start() - between.start()))
            span = (min(verb.start(), between.start()), max(verb.end(), between.end()))
            words = f"the outputs {'hold' if holds else 'move'} between sample hits"
            yield Claim("state", span, words, partial(_holds, holds), "holds", holds)
    if (found := _WHATEVER_RATE.search(text)) and not is_negated(text, found.start()) and not between:
        yield Claim(
            "state",
            found.span(),
            "the outputs move between sample hits",
            partial(_holds, False),
            "holds",
            False,
        )
    if (found := _FIRST_HIT.search(text)) and not reading.is_about_another(found.start()):
        at_once = not found["late"] and number(found["time"]) == 0
        words = f"the first hit is {'at' if at_once else 'after'} time 0"
        yield Claim("state", found.span(), words, partial(_first_hit, at_once), "first hit", at_once)
    found = _EVERY_STEP.search(text)
    is_of_rate = found and rate in (reading.own_config, *(each.config for each in reading.configs()))
    if found and is_of_rate and not reading.is_about_another(found.start()):
        yield Claim(
            "state",
            found.span(),
            "such a sampling time gives a hit at every step",
            partial(_every_step, found[0]),
        )
    if found := _ONCE_A_HIT.search(text):
        yield Claim("state", found.span(), "the state advances once for each sample hit", _once_a_hit)


def _holds(claimed: bool, bench: Bench) -> Probe:
    job = bench.jobs()[0]
    fast, slow = map(series, (yield from completed(job, _slowed(bench, job))))
    if job.inputs and not changes(fast):
        raise Unexercised("no rig moves an output")
    steps = range(job.steps)
    found = difference(slow, slow, steps, [step - step % _PERIOD for step in steps])
    if found and not claimed:
        return untested("the outputs do move between hits, but how they move is not tested")
    return agreement(claimed, _SLOW, found, "the outputs held between hits")


def _first_hit(at_once: bool, bench: Bench) -> Probe:
    job = bench.jobs()[0]
    job = of_steps(job, range(job.steps // 2, job.steps))
    fast, slow = map(series, (yield from completed(job, _slowed(bench, job))))
    found = difference(fast, slow, [0])
    if not found and (late := [step for step in changes(slow) if step % _PERIOD]):
        return judged(not at_once, _SLOW, "an output changed", late[0])
    return agreement(at_once, _SLOW, found, "step 0 was a hit")


def _every_step(words: str, bench: Bench) -> Probe:
    job, found = bench.jobs()[0], None
    periods = [-1 / job.step_size, *([0] if re.match("zero|0|non", words) else [])]
    each_step, *others = yield from completed(*(_slowed(bench, job, steps) for steps in (1, *periods)))
    for other in others:
        found = found or difference(series(each_step), series(other), range(job.steps))
    return agreement(
        True, "such sampling times, beside one of a single step", found, "the runs were the same"
    )


def _once_a_hit(bench: Bench, *, claimed: bool = True) -> Probe:
    job = bench.jobs()[0]
    hits = range(0, job.steps, _PERIOD)
    alone, slow = map(series, (yield from completed(of_steps(job, hits), _slowed(bench, job))))
    found = difference(alone, slow, hits, range(len(hits)))
    return agreement(claimed, f"{_SLOW}, beside a run of its hits alone", found, "the hits gave the same")


@recogniser(
    "refresh recomput recalcul update change move advance slide renew publish between", needs="run or banner"
)
def refreshes(reading: Reading) -> Iterator[Claim]:
    every, held = _EVERY.search(reading.lower), _BETWEEN_REFRESHES.search(reading.lower)
    found = every or held
    if not found or reading.is_about_another(found.start()) or is_negated(reading.lower, found.start()):
        return
    named = reading.places("out", 0, found.start())
    place = named[-1] if named else reading.own_place
    if not place or place.port.direction == "in" or place.type == "bus":
        return
    period = _period(reading, every) if every else None
    if period is None and not held:
        return
    span = (found.start(), max(found.end(), held.end() if held else 0))
    count = period.name if isinstance(period, Config) else period
    words = f"`{place.name}` is refreshed every {count or 'few'} step(s)"
    yield Claim(
        "state", span, words, partial(_refreshed, place, period), count and ("refresh", place.name), count
    )


def _period(reading: Reading, every: re.Match[str]) -> Config | int | None:
    if every["count"] or every["other"]:
        return int(number(every["count"])) if every["count"] else 2
    if not (every["that"] or every["name"]):
        return None if every["plural"] else 1
    inside = [each for each in reading.configs() if every.start() <= each.start < every.end()]
    before = (
        [*(reading.earlier.configs() if reading.earlier else ()), *reading.configs()] if every["that"] else []
    )
    counts = [each.config for each in inside or before if each.config and type(each.config.default) is int]
    return counts[-1] if counts else None


def _refreshed(place: Place, period: Config | int | None, bench: Bench) -> Probe:
    jobs = bench.jobs(None, place)
    if isinstance(period, Config):
        jobs = [bench.changed(job, {period.name: size}) for job in jobs for size in (4, 7)]
    probe, is_seen = f"the steps at which `{place.name}` changes", False
    unrefreshed = None
    for job, outputs in zip(jobs, (yield from completed(*jobs)), strict=True):
        steps = changes(series(outputs, [place]))
        if len(steps) < 3:
            continue
        gap = math.gcd(*np.diff(steps).tolist())
        wanted = (
            bench.names.block.with_defaults(job.configs)[period.name]
            if isinstance(period, Config)
            else period
        )
        seen = f"it changed at steps {', '.join(map(str, steps[:4]))}"
        if gap % wanted if wanted else gap == 1:
            return judged(False, probe, seen)
        is_seen, unrefreshed = is_seen or wanted in (None, gap), seen
    if unrefreshed is None:
        raise Unexercised(f"`{place.name}` changes too seldom in the rigs")
    return judged(is_seen, probe, unrefreshed)


@recogniser("same never constant", needs="run")
def constancy(reading: Reading) -> Iterator[Claim]:
    found = _CONSTANT.search(reading.lower)
    if found and not (reading.is_about_another(found.start()) or is_negated(reading.lower, found.start())):
        yield Claim("state", found.span(), "the output never changes", _never_changes)


def _never_changes(bench: Bench) -> Probe:
    job = bench.jobs()[0]
    [outputs] = map(series, (yield from completed(job)))
    found = difference(outputs, outputs, range(job.steps), [0] * job.steps)
    return agreement(True, "a recorded run", found, "no output changed")

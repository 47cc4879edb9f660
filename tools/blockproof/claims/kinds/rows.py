"""What becomes of an observation with a bad value: it is left out, it counts, or it gives a stated output."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from blockproof.adapter.messages import Completed, Job, Refused
from blockproof.claims.bench import (
    Bench,
    Judgement,
    Outputs,
    Probe,
    Running,
    Unexercised,
    completed,
    difference,
    judged,
    series,
    told,
    unequal,
    untested,
)
from blockproof.claims.conditions import BadValue, bad_values, may_have_bad_values
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.trials import Trial, says_refused
from blockproof.claims.variations import of_steps, with_value
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import VALUE, number, phrases, shown

_LEFT_OUT = (
    r"left out|leav(?:es?|ing) (?:\w+ ){0,3}out|skip(?:s|ped)?|ignore[sd]?|drop(?:s|ped)?|discard(?:s|ed)?|"
    r"exclude[sd]?|omit(?:s|ted)?|"
    r"disregard(?:s|ed)?|passe[sd] over|filter(?:s|ed) out|thrown (?:away|out)|throws? (?:away|out)|"
    r"bypass(?:es|ed)|set aside|sets aside|screen(?:s|ed) out|weed(?:s|ed) out|removed"
)
_COUNTS = (
    r"count(?:s|ed)?|contributes?|included?|includes|fitted|learn(?:ed|t)|used|affects?|updates?|enters?|"
    r"effect|scored|kept|trained|influences?|(?:takes?|plays?) part|taken into account|processed|"
    r"reach(?:es)?(?= the (?:model|fit|learner))"
)
_FATE = phrases(rf"\b(?:(?P<out>{_LEFT_OUT})|{_COUNTS})\b")
_OUT = re.compile(rf"\b(?:{_LEFT_OUT})\b")
_NO_NUMBER = re.compile(r" (?:missing|absent|invalid|unknown|unlabell?ed|no |not |gaps?|errors? and)")
_STANDS_IN = phrases(
    r"\b(?:(?P<spreads>propagates?|propagated|poisons?|contaminates?|corrupts?|spreads? (?:in)?to)\b|"
    rf"(?:substitutes|uses|puts) (?P<instead>{VALUE}) (?:for|in place of|instead of)|"
    r"(?:(?:treat|interpret|regard|read|take|count|handle|substitute|replace|fill|impute|clip|clamp|map|convert|"
    r"coerce|saturate|floor|cap)(?:s|e?d|n|ped)?\b[\w ]{0,30}? (?:as|like|by|with|to|at)|imputed|"
    r"(?:is|are) (?:\w+ly )?(?:set to|added as|assigned to|clipped|clamped|interpolated|filled in|"
    r"given an? weight of))\b"
    rf"(?: (?:if|though|it|they|were|was|having|an?|the|weights?|values?|of|being))*(?: (?P<value>{VALUE})(?![\w-]))?)"
)
_DENIED = re.compile(
    r"(?:\b(?:not|never|no|nothing|without|neither|nor)|n't) (?:(?:be|get|being|ever|simply) )?$"
)
_GIVES = re.compile(
    r"(?:\b|(?=,))(?:reads?|gets?|gives?|yields?|produces?|returns?|outputs?|receives?|has an? \w+ of|"
    r"results? in|leads? to|(?:is|are) (?:set to|reported as|given|assigned|scored as)|comes? out as|makes? the \w+|"
    rf"with an? \w+ of|, (?:then )?(?:the )?\w+ (?:is|becomes|will be)) (?:an? \w+ of |an? )?(?P<value>{VALUE})"
)


@recogniser(
    "nan missing infinit inf finite negative zero 0 unknown unlisted unrecogni unseen undeclared among "
    "listed outside absent above below exceed greater less one class label weight new match belong appear",
    needs="run or banner",
)
def bad_rows(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    if not may_have_bad_values(text):
        return
    if not reading.own_config and (claims := list(_put_right(reading))):
        yield from claims
        return
    fates, gives = list(_FATE.finditer(text, reading.body)), _GIVES.search(text, reading.body)
    if (
        not (fates or gives)
        or says_refused(reading)
        or reading.own_config
        or reading.own_place == reading.names.reset is not None
    ):
        return
    conditions = [each for each in bad_values(reading) if each.place != reading.names.reset]
    if not conditions or reading.is_about_another(conditions[0].span[0]):
        return
    if (
        gives
        and not any(each["out"] for each in fates)
        and (places := reading.places("out") or ([] if reading.own_place else reading.names.results))
    ):
        value = number(gives["value"])
        for each in conditions:
            if not each.span[0] <= gives.start("value") < each.span[1]:
                words = f"`{places[0].name}` is {shown(value)} when {each}"
                yield Claim("left out", each.span, words, partial(_gives, each, places, value))
        return
    if not fates:
        return
    fate = next((each for each in fates if each["out"]), fates[0])
    is_out = bool(fate["out"]) != bool(
        _DENIED.search(text, 0, fate.start()) or text.startswith(" nothing", fate.end())
    )
    for each in conditions if fate["out"] else [each for each in conditions if not each.place.field]:
        words = f"an observation {'is left out' if is_out else 'counts'} when {each}"
        yield Claim(
            "left out", each.span, words, partial(_left_out, each, is_out), ("left out", str(each)), is_out
        )


def _put_right(reading: Reading) -> Iterator[Claim]:
    """ "NaN is treated as 0", "missing values are imputed", "NaN propagates to y"."""
    text = reading.lower
    found = _STANDS_IN.search(text, reading.body)
    if not found or _DENIED.search(text, 0, found.start()) or reading.is_about_another(found.start()):
        return
    for each in bad_values(reading):
        if each.place == reading.names.reset or each.place.field:
            continue
        span = (min(each.span[0], found.start()), max(each.span[1], found.end()))
        if found["spreads"]:
            places = reading.places("out", found.end()) or reading.names.results
            yield Claim("left out", span, f"a NaN comes out when {each}", partial(_spreads, each, places))
        elif value := found["value"] or found["instead"]:
            words = f"{shown(number(value))} stands in when {each}"
            yield Claim("left out", span, words, partial(_stands_in, each, number(value)))
        elif not (_OUT.search(text) or _NO_NUMBER.match(text, found.end())):
            yield Claim("left out", span, f"some number stands in when {each}", partial(_is_used, each))


def _outcomes(trials: Sequence[Trial]) -> Running[list[Outputs] | Judgement]:
    """The outputs of each, or the refutation if one is refused."""
    runs = []
    for (what, _), outcome in zip(trials, (yield [each for _, each in trials]), strict=True):
        if isinstance(outcome, Refused):
            return judged(False, what, f"it {told(outcome)}", outcome.step)
        if not isinstance(outcome, Completed):
            raise Unexercised(f"{what} {told(outcome)}")
        runs.append(outcome.outputs)
    return runs


def _stands_in(bad: BadValue, value: float, bench: Bench) -> Probe:
    for job in bench.jobs(None, bad.place):
        for step in _steps_to_spoil(job):
            trials = list(bad.planted(bench, job, step))
            stand_in = (f"`{bad.place.name}` at {shown(value)}", with_value(job, bad.place, [step], value))
            runs = yield from _outcomes([*trials, stand_in])
            if isinstance(runs, Judgement):
                return runs
            for (what, _), outputs in zip(trials, runs, strict=False):
                if found := difference(series(runs[-1]), series(outputs), range(job.steps)):
                    return judged(False, f"{what}, beside {shown(value)} there", found.seen, found.step)
    return judged(True, f"runs in which {bad}, beside {shown(value)} in its place", "they were the same")


def _steps_to_spoil(job: Job) -> list[int]:
    """Early, where one observation counts for most, and late, where the block is warm."""
    return [min(2, job.steps - 1), job.steps * 2 // 3]


def _is_used(bad: BadValue, bench: Bench) -> Probe:
    """Which number stands in is not tested, so this can refute and never prove."""
    job = bench.jobs(None, bad.place)[0]
    step = _steps_to_spoil(job)[-1]
    what, planted = next(bad.planted(bench, job, step))
    runs = yield from _outcomes([("the recorded run", job), (what, planted)])
    if isinstance(runs, Judgement):
        return runs
    usual, spoilt = map(series, runs)
    for name, values in spoilt.items():
        if np.isnan(values[step]).any() and not np.isnan(usual[name][step]).any():
            return judged(False, what, f"`{name}` is NaN", step)
    with suppress(Unexercised):
        if (counts := (yield from _left_out(bad, False, bench))).outcome == "refuted":
            return counts
    return untested("the observation is used, but what stands in is not tested")


def _spreads(bad: BadValue, places: Sequence[Place], bench: Bench) -> Probe:
    job = bench.jobs(None, bad.place, *places)[0]
    step = _steps_to_spoil(job)[-1]
    trial = next(bad.planted(bench, job, step))
    runs = yield from _outcomes([("the recorded run", job), trial])
    if isinstance(runs, Judgement):
        return runs
    usual, spoilt = (series(each, places) for each in runs)
    spread = any((np.isfinite(usual[name]) & ~np.isfinite(values)).any() for name, values in spoilt.items())
    return judged(spread, trial[0], f"`{places[0].name}` {'showed it' if spread else 'stayed finite'}")


def _left_out(bad: BadValue, claimed: bool, bench: Bench) -> Probe:
    places = [(each, at) for each in bench.jobs(None, bad.place) for at in _steps_to_spoil(each)[::-1]]
    for job, step in places:
        later, shifted = range(step + 1, job.steps), range(step, job.steps - 1)
        whole, without = map(series, (yield from completed(job, of_steps(job, [*range(step), *later]))))
        # Unless a sound row makes a difference, a bad one that makes none shows nothing.
        if not difference(without, whole, later, shifted):
            continue
        trials = list(bad.planted(bench, job, step))
        for (what, _), outcome in zip(trials, (yield [each for _, each in trials]), strict=True):
            probe = f"{what}, beside a run without that step"
            if isinstance(outcome, Refused):
                return judged(False, what, f"it {told(outcome)}", outcome.step)
            if not isinstance(outcome, Completed):
                raise Unexercised(f"{what} {told(outcome)}")
            found = difference(without, series(outcome.outputs), later, shifted)
            if bool(found) == claimed:
                break
        return (
            judged(not claimed, probe, found.seen, found.step)
            if found
            else judged(claimed, probe, "the later steps were the same")
        )
    job = bench.jobs(None, bad.place)[0]
    what, planted = next(bad.planted(bench, job, job.steps - 1))
    [outcome] = yield [planted]
    if isinstance(outcome, Refused):
        return judged(False, what, f"it {told(outcome)}", outcome.step)
    raise Unexercised("leaving out a sound observation changes no later output")


def _gives(bad: BadValue, places: Sequence[Place], value: float, bench: Bench) -> Probe:
    job = bench.jobs(None, bad.place, *places)[0]
    step = job.steps - 1
    trials = list(bad.planted(bench, job, step))
    runs = yield from _outcomes(trials)
    if isinstance(runs, Judgement):
        return runs
    for (what, _), outputs in zip(trials, runs, strict=True):
        for name, values in series(outputs, places).items():
            if len(wrong := values[step][unequal(np.full_like(values[step], value), values[step])]):
                return judged(False, what, f"`{name}` is {shown(wrong[0])}", step)
    return judged(True, trials[0][0], f"`{places[0].name}` is {shown(value)}", step)

"""The probes that put a bad value in one step."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from blockproof.adapter.messages import Completed, Job, Refused
from blockproof.claims.bench import (
    Bench,
    Judgement,
    Outputs,
    Probe,
    Running,
    Unexercised,
    agreement,
    completed,
    difference,
    judged,
    series,
    told,
    untested,
)
from blockproof.claims.conditions import BadValue
from blockproof.claims.trials import Trial
from blockproof.claims.variations import in_pairs, of_steps, with_first_element, with_value
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import shown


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


def stands_in(bad: BadValue, value: float, bench: Bench) -> Probe:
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


def is_used(bad: BadValue, in_part: bool, bench: Bench) -> Probe:
    """Which number stands in is not tested, so this can refute and never prove."""
    job = bench.jobs(None, bad.place)[0]
    step = _steps_to_spoil(job)[-1]
    what, planted = next(bad.planted(bench, job, step))
    planted = with_first_element(job, planted, bad.place.name) if in_part else planted
    runs = yield from _outcomes([("the recorded run", job), (what, planted)])
    if isinstance(runs, Judgement):
        return runs
    usual, spoilt = map(series, runs)
    for name, values in spoilt.items():
        if (np.isnan(values) & ~np.isnan(usual[name]))[step : step + 2].any():
            return judged(False, what, f"`{name}` is NaN", step)
    later, shifted = range(step + 1, job.steps), range(step, job.steps - 1)
    [without] = map(series, (yield from completed(of_steps(job, [*range(step), *later]))))
    if difference(without, usual, later, shifted) and not difference(without, spoilt, later, shifted):
        return judged(False, f"{what}, beside a run without that step", "the later steps were the same")
    return (
        untested("which elements are used is not tested")
        if in_part
        else (yield from has_an_effect(bad, None, bench))
    )


def spreads(bad: BadValue, places: Sequence[Place], bench: Bench) -> Probe:
    job = bench.jobs(None, bad.place, *places)[0]
    step = _steps_to_spoil(job)[-1]
    trial = next(bad.planted(bench, job, step))
    runs = yield from _outcomes([("the recorded run", job), trial])
    if isinstance(runs, Judgement):
        return runs
    usual, spoilt = (series(each, places) for each in runs)
    spread = any((np.isfinite(usual[name]) & ~np.isfinite(values)).any() for name, values in spoilt.items())
    return judged(spread, trial[0], f"`{places[0].name}` {'showed it' if spread else 'stayed finite'}")


def left_out(bad: BadValue, claimed: bool, bench: Bench) -> Probe:
    """It counts if it does so anywhere, be it only towards a warm-up."""
    for job in bench.jobs(None, bad.place):
        judgement = None
        for step in _steps_to_spoil(job)[::-1]:
            later, shifted = range(step + 1, job.steps), range(step, job.steps - 1)
            whole, without = map(series, (yield from completed(job, of_steps(job, [*range(step), *later]))))
            # Unless a sound row makes a difference, a bad one that makes none shows nothing.
            if not difference(without, whole, later, shifted):
                continue
            trials = list(bad.planted(bench, job, step))
            runs = yield from _outcomes(trials)
            if isinstance(runs, Judgement):
                return runs
            for (what, _), outputs in zip(trials, runs, strict=True):
                found = difference(without, series(outputs), later, shifted)
                judgement = agreement(
                    claimed, f"{what}, beside a run without that step", found, "the later steps were the same"
                )
                if found:
                    return judgement
        if judgement:
            return judgement
    job = bench.jobs(None, bad.place)[0]
    what, planted = next(bad.planted(bench, job, job.steps - 1))
    [outcome] = yield [planted]
    if isinstance(outcome, Refused):
        return judged(False, what, f"it {told(outcome)}", outcome.step)
    if not claimed:
        return untested("the block keeps nothing of any observation, so none can be seen to count")
    raise Unexercised("leaving out a sound observation changes no later output")


def spoils_chunk(bad: BadValue, claimed: bool, bench: Bench) -> Probe:
    job = bench.jobs(None, bad.place)[0]
    step = job.steps // 3
    what, planted = next(bad.planted(bench, job, 2 * step))
    chunks = in_pairs(planted)
    later, shifted = range(step + 1, chunks.steps), range(step, chunks.steps - 1)
    runs = yield from completed(chunks, in_pairs(job), of_steps(chunks, [*range(step), *later]))
    spoilt, sound, without = map(series, runs)
    if not difference(without, sound, later, shifted):
        return untested("leaving out a sound chunk changes no later output")
    probe = f"chunks of two with {what}, beside a run without that chunk"
    return agreement(
        claimed, probe, difference(without, spoilt, later, shifted), "the later steps were the same"
    )


def has_an_effect(bad: BadValue, _: None, bench: Bench) -> Probe:
    """Which effect is not tested, so this can refute and never prove."""
    with suppress(Unexercised):
        if (counts := (yield from left_out(bad, False, bench))).outcome == "refuted":
            return counts
    return untested("what the observation does is not tested")

"""What becomes of an observation with a bad value: it is left out, it counts, or it gives a stated output."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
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
    agreement,
    completed,
    difference,
    judged,
    series,
    told,
    untested,
)
from blockproof.claims.conditions import BadValue
from blockproof.claims.events import Occasion
from blockproof.claims.gloss import Words
from blockproof.claims.kinds.behaviour import expectations
from blockproof.claims.naming import outputs_in
from blockproof.claims.predicates import predicate
from blockproof.claims.reading import Claim, Reading, behavioural
from blockproof.claims.statements import Statement, statements
from blockproof.claims.trials import Trial, says_refused
from blockproof.claims.variations import in_pairs, of_steps, with_first_element, with_value
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import shown

_AS = "as|like|by|with|to|at|into|for"
_LINKS = "if|though|BLOCK|THAT|BE|HAVE|weight|DATA|of|just|ONLY|plain|default|unit"


@behavioural("nan missing & skip ignor left drop count")
def bad_rows(reading: Reading) -> Iterator[Claim]:
    said = [each for each in statements(reading) if each.on("bad value")]
    if not said or reading.own_place == reading.names.reset is not None or says_refused(reading):
        return
    for statement in said:
        others = [each for each in statement.occasions if not each.words.find("^ BEFORE .. $")]
        if replace(statement, occasions=tuple(others)).is_only(
            "bad value", "every", "risen"
        ) or statement.main.all("SKIP"):
            bad = tuple(each for occasion in statement.occasions for each in occasion.bad)
            yield from _fate(reading, statement, bad)


def _fate(reading: Reading, statement: Statement, bad: tuple[BadValue, ...]) -> Iterator[Claim]:
    words, span = statement.main, statement.span
    own = [each for each in bad if not each.place.field]

    def each_of(
        values: Sequence[BadValue], told: str, test: Callable[..., Probe], *given: object
    ) -> Iterator[Claim]:
        return (
            Claim("left out", span, f"{told} when {each}", partial(test, each, *given)) for each in values
        )

    spreads, out = words.find("SPREAD"), words.find("SKIP")
    if words.find(
        "whole|entire|EVERY|none|rest|other .. chunk|batch|step|that_step", "SPREAD chunk|batch"
    ) and (out or spreads or words.is_denied):
        is_lost = bool(out or spreads) != words.is_denied
        yield from each_of(
            own, f"the whole chunk {'is' if is_lost else 'is not'} left out", _spoils_chunk, is_lost
        )
    elif words.find(
        "REST IN|ones|DATA|column? ... COUNT|USE", "COUNT|USE .. REST", "ONLY that IN|element|column|entry"
    ):
        if not words.is_denied and not words.all("row|observation|chunk"):
            yield from each_of(own, "the other elements are used", _is_used, True)
    elif spreads:
        if not words.before(spreads).is_denied:
            yield from each_of(own, "a NaN comes out", _spreads, outputs_in(words) or reading.names.results)
    elif (value := _stand_in(statement.words)) is not None:
        yield from each_of(own, f"{shown(value)} stands in", _stands_in, value)
    elif (
        (said := predicate(reading, statement))
        and (
            (
                said.does in ("is", "is the class", "is uniform")
                and not words.find("STAND_IN ... FIRST|LAST|MOST")
            )
            or (said.does == "holds" and words.find("KEEP|GIVE .. PAST RESULT|OUT|value"))
        )
        and (claims := list(expectations(reading, statement, Occasion("bad value", bad=bad), said)))
    ):
        yield from claims
    elif made_up := words.find(
        "MAKE_UP",
        "new|extra|additional|own CLASS",
        f"STAND_IN|add|assign .. {_AS} ... ERROR|CLASS|mean|average|median|PAST|nearest|OUT",
    ):
        if not (words.before(made_up).is_denied or out or words.all("missing|nan")):
            yield from each_of(own, "some number stands in", _is_used, False)
    elif words.find("STAND_IN .. as|like missing|nan|absent|invalid"):
        return
    elif fate := out or words.find("COUNT", "KEEP|UNAFFECTED"):
        if not out and not _has_a_fate(reading, words, fate):
            return
        is_out = bool(out or fate.all("UNAFFECTED|unchanged|untouched|leave")) != (
            (words.before(fate) + words.after(fate).find("^ NOT")).is_denied
        )
        for each in bad if out else own:
            told = f"an observation {'is left out' if is_out else 'counts'} when {each}"
            yield Claim(
                "left out", span, told, partial(_left_out, each, is_out), ("left out", str(each)), is_out
            )


def _has_a_fate(reading: Reading, words: Words, fate: Words) -> bool:
    """ "Cannot be scored" and "is reported" speak of an output, and a block with a model to read learns nothing."""
    is_a_noun = (
        fate.all("MODEL|TRAINED")
        and len(words.all("COUNT")) == 1
        and not words.find("BE|in|for|to|from|NOT .. COUNT")
    )
    return not (is_a_noun or words.find("cannot|can BE|NOT") or words.find("RUN|report|message|warning|COPY"))


def _stand_in(words: Words) -> float | None:
    found = words.find(
        f"STAND_IN ... {_AS} {_LINKS}* VALUE !CLASS|ERROR",
        f"set_to|default_to|become|zero_fill {_LINKS}* VALUE",
        "substitute|use|put|take VALUE for|RATHER|OCCASION",
        "^ VALUE BE substitute|use|put",
        "GIVE|get|HAVE weight|IN of VALUE",
        "zeroed|zero_fill",
    )
    if not found or words.before(found).is_denied or (words.before(found) + found).all("OUT|RESULT"):
        return None
    value = next((each.meaning for each in found.all("VALUE").items[::-1]), 0.0)
    return None if math.isnan(value) else float(value)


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


def _is_used(bad: BadValue, in_part: bool, bench: Bench) -> Probe:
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
        if np.isnan(values[step]).any() and not np.isnan(usual[name][step]).any():
            return judged(False, what, f"`{name}` is NaN", step)
    later, shifted = range(step + 1, job.steps), range(step, job.steps - 1)
    [without] = map(series, (yield from completed(of_steps(job, [*range(step), *later]))))
    if difference(without, usual, later, shifted) and not difference(without, spoilt, later, shifted):
        return judged(False, f"{what}, beside a run without that step", "the later steps were the same")
    with suppress(Unexercised):
        if not in_part and (counts := (yield from _left_out(bad, False, bench))).outcome == "refuted":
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
    raise Unexercised("leaving out a sound observation changes no later output")


def _spoils_chunk(bad: BadValue, claimed: bool, bench: Bench) -> Probe:
    job = bench.jobs(None, bad.place)[0]
    step = job.steps // 3
    what, planted = next(bad.planted(bench, job, 2 * step))
    chunks = in_pairs(planted)
    later, shifted = range(step + 1, chunks.steps), range(step, chunks.steps - 1)
    spoilt, without = map(series, (yield from completed(chunks, of_steps(chunks, [*range(step), *later]))))
    probe = f"chunks of two with {what}, beside a run without that chunk"
    return agreement(
        claimed, probe, difference(without, spoilt, later, shifted), "the later steps were the same"
    )

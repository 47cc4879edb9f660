"""The probe behind every claim on what an output reads at the start."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from blockproof.adapter.messages import Job
from blockproof.claims.bench import (
    Bench,
    Judgement,
    Outputs,
    Probe,
    Unexercised,
    completed,
    judged,
    series,
    unequal,
)
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import shown
from blockproof.manifest import Config, Configs
from blockproof.signals import Array, Bus

Value = float | Config | Literal["uniform"]


@dataclass(frozen=True)
class Start:
    """``places`` read ``value`` while ``flag`` is 0, or else for the first ``steps``."""

    places: tuple[Place, ...]
    value: Value
    setting: Configs
    flag: Place | None = None
    steps: int = 0
    denied: bool = False


def starts(start: Start, bench: Bench) -> Probe:
    jobs = bench.jobs(start.setting, *start.places, *([start.flag] if start.flag else []))
    if isinstance(start.value, Config):
        jobs = [bench.changed(jobs[0], {start.value.name: start.value.default + more}) for more in (2, 5)]
    judgement = _judge(start, bench, jobs, (yield from completed(*jobs)), "a recorded run")
    as_inserted = bench.changed(jobs[0], bench.default_numbers)
    if judgement.outcome == "refuted" and as_inserted is not jobs[0] and not isinstance(start.value, Config):
        # A rig may set another starting value than the one that the block is inserted with.
        second = _judge(
            start, bench, [as_inserted], (yield from completed(as_inserted)), "a run with the default numbers"
        )
        if second.outcome == "proved" and not start.flag and start.steps < 2:
            return second
    return judgement


def _judge(start: Start, bench: Bench, jobs: Sequence[Job], runs: Sequence[Outputs], probe: str) -> Judgement:
    looked = 0
    for job, outputs in zip(jobs, runs, strict=True):
        value = start.value
        wanted: Any = (
            bench.names.block.with_defaults(job.configs)[value.name] if isinstance(value, Config) else value
        )
        for step, name, values in _early(start, job, outputs):
            looked += 1
            wanted = 1 / max(values.shape) if value == "uniform" else wanted
            if len(wrong := values[unequal(np.full_like(values, wanted), values)]):
                before = "before the first step, " if step is None else ""
                return judged(start.denied, probe, f"{before}`{name}` is {shown(wrong[0])}", step)
    if not looked:
        raise Unexercised("no rig has a step of which the claim speaks")
    return judged(not start.denied, probe, f"it was {shown(wanted)} each of {looked} times")


def _early(start: Start, job: Job, outputs: Outputs) -> Iterator[tuple[int | None, str, Array]]:
    """Each value of which the claim speaks. A bus has one before the first step."""
    steps: Sequence[int] = range(min(max(start.steps, 1), job.steps))
    if start.flag:
        [flag] = series(outputs if start.flag.port.direction == "out" else job.inputs, [start.flag]).values()
        steps = np.flatnonzero(np.cumsum(flag[:, 0, 0]) == 0).tolist()
    for place in start.places:
        bus = outputs.get(place.port.name)
        if isinstance(bus, Bus) and place.field in bus.initial and not start.steps:
            yield None, place.name, bus.initial[place.field or ""]
            if not start.flag:
                continue
        elif isinstance(bus, Bus) and not (place.field or start.steps or start.flag):
            yield from ((None, name, value) for name, value in bus.initial.items())
            continue
        for name, values in series(outputs, [place]).items():
            yield from ((step, name, values[step]) for step in steps)

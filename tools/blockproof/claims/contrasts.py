"""The probes that compare runs under different values of a config or an input."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from blockproof.adapter.messages import Completed, Job
from blockproof.claims.bench import Bench, Probe, Unexercised, completed, difference, judged, series, untested
from blockproof.claims.variations import in_pairs, with_value
from blockproof.claims.vocabulary import Place
from blockproof.manifest import Config, Configs


def changes_it(config: Config, place: Place, setting: Configs, bench: Bench) -> Probe:
    """That the rigs show no effect refutes it only if they show one on another output."""
    here = yield from gives_the_same(config, config.choices, [place], setting, bench)
    if here.outcome == "refuted":
        return replace(here, outcome="proved")
    outputs = [Place(port) for port in bench.names.block.ports if port.direction == "out"]
    anywhere = yield from gives_the_same(config, config.choices, outputs, setting, bench)
    if here.outcome == "proved" and anywhere.outcome == "refuted":
        return judged(
            False, here.evidence.probe, f"`{place.name}` was the same, though {anywhere.evidence.seen}"
        )
    return untested(f"`{config.name}` changes nothing in the rigs")


def _others(bench: Bench, config: Config, now: object, step_size: float) -> list[object]:
    """Values to try beside the present one. Those that are refused are passed over."""
    if config == bench.names.sampling_time:
        return [round(3 * step_size, 12)]
    if isinstance(now, int | float):
        return [now + 1, now * 2 + 3, now // 4 if isinstance(now, int) else now * 4]
    if isinstance(now, list) and now and isinstance(now[-1], int | float):
        return [[*now[:-1], now[-1] + 1]]
    if isinstance(now, list) and now and isinstance(now[-1], list):
        return [
            [[cell * (50 if index == heavy else 1) for cell in row] for index, row in enumerate(now)]
            for heavy in range(len(now))
        ]
    if isinstance(now, str) and (listed := re.findall(r"'enum': \[(.*?)\]", repr(config.schema))):
        return [*re.findall(r"'([\w-]+)'", listed[0])[:3], 0.5, 2]
    # For an empty one: a number, or a square matrix that favours one row.
    squares = (
        [[(row != column) * (50 if row else 1) for column in range(size)] for row in range(size)]
        for size in (2, 3)
    )
    return [0.5, 2, 16, *(squares if now == [] else ())]


def _grounds(bench: Bench, setting: Configs, places: Sequence[Place]) -> list[Job]:
    """The rigs, and the first of them again in chunks of four, and with fewer configs."""
    jobs = bench.jobs(setting, *places)
    return [*jobs, in_pairs(in_pairs(jobs[0])), bench.relaxed(jobs[0], setting)]


def gives_the_same(
    config: Config,
    values: Sequence[object],
    places: Sequence[Place],
    setting: Configs,
    bench: Bench,
    *,
    in_shape: bool = False,
) -> Probe:
    compared: list[object] = []
    for job in _grounds(bench, (yield from bench.where_it_applies(config, setting)), places):
        now = bench.names.block.with_defaults(job.configs)[config.name]
        tried = list(values or (now, *_others(bench, config, now, job.step_size)))
        first = None
        # One at a time, since the first difference settles it, and a choice may be slow to set up.
        for value in tried:
            [outcome] = yield [bench.changed(job, {config.name: value})]
            if not isinstance(outcome, Completed):
                continue
            now_seen = series(outcome.outputs, places)
            now_seen = (
                {name: np.zeros_like(each) for name, each in now_seen.items()} if in_shape else now_seen
            )
            first = first or (value, now_seen)
            if not (shared := {name: each for name, each in now_seen.items() if name in first[1]}):
                raise Unexercised("the runs have no output in common")
            if found := difference(first[1], shared, range(job.steps)):
                return judged(False, f"`{config.name}` at {value}, beside {first[0]}", found.seen, found.step)
            compared = tried if value != first[0] else compared
    if not compared:
        return untested(f"fewer than two values of `{config.name}` ran")
    return judged(True, f"`{config.name}` at {', '.join(map(str, compared))}", "the outputs were the same")


def ignores(source: Place, places: Sequence[Place], setting: Configs, bench: Bench) -> Probe:
    compared = 0
    for job in bench.jobs(setting, source, *places):
        [usual] = yield from completed(job)
        for value in (0, 1, 2):
            [outcome] = yield [with_value(job, source, range(1, job.steps, 2), value)]
            if isinstance(outcome, Completed):
                compared += 1
                if found := difference(
                    series(usual, places), series(outcome.outputs, places), range(job.steps)
                ):
                    return judged(
                        False, f"`{source.name}` at {value} in every other step", found.seen, found.step
                    )
    if not compared:
        raise Unexercised(f"no other value of `{source.name}` was accepted")
    return judged(True, f"other values on `{source.name}`", "the outputs were the same")

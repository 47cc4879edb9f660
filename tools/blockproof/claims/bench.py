"""What a probe has to work with, and what it gives back."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from blockproof.adapter.messages import Completed, Job, Outcome, Refused
from blockproof.claims import verdicts
from blockproof.claims.variations import of_steps, reconfigured
from blockproof.claims.verdicts import Evidence
from blockproof.claims.vocabulary import Place, Vocabulary
from blockproof.claims.wording import shown
from blockproof.manifest import Config, Configs, Manifest
from blockproof.rig.sample import Recording
from blockproof.signals import Array, Signal, apart, matrices

T = TypeVar("T")
Outputs = Mapping[str, Signal]
# Yields a batch of jobs, and is sent their outcomes.
Running = Generator[Sequence[Job], Sequence[Outcome], T]
RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE = 1e-9, 1e-9


@dataclass(frozen=True)
class Judgement:
    """``refusals`` are the codes that the probe provoked."""

    outcome: verdicts.Outcome
    evidence: Evidence
    refusals: frozenset[str] = frozenset()


Probe = Running[Judgement]


class Unexercised(Exception):
    """Why a probe could not settle its claim."""


def judged(holds: bool, probe: str, seen: str = "", step: int | None = None) -> Judgement:
    return Judgement("proved" if holds else "refuted", Evidence(probe, seen, step))


def settled(judgement: Judgement) -> Callable[["Bench"], Judgement]:
    """The test of a claim that the manifest has already decided."""
    return lambda _: judgement


def untested(why: str) -> Judgement:
    return Judgement("untested", Evidence(why))


@dataclass(frozen=True)
class Bench:
    """``verification`` gives, for each implementation with a report, its verdicts on this block's cases."""

    manifest: Manifest
    names: Vocabulary
    recordings: Sequence[Recording]
    verification: Mapping[str, Mapping[str, str]]

    @cached_property
    def recorded(self) -> list[Job]:
        """The job that each rig gave the block, the least configured first."""
        jobs = [
            Job(
                self.names.block.type,
                each.rig.chain[-1].configs,
                each.rig.step_size,
                each.rig.steps,
                each.inputs,
            )
            for each in self.recordings
            if not each.refusal
        ]
        return sorted(jobs, key=lambda job: len(job.configs))

    @property
    def default_numbers(self) -> Configs:
        return {
            each.name: each.default for each in self.names.block.configs if type(each.default) in (int, float)
        }

    def jobs(self, setting: Configs | None = None, *places: Place) -> list[Job]:
        """The recorded jobs with a hit at every step, under a setting, and with these signals switched on."""
        rate = self.names.sampling_time
        changes = {rate.name: rate.default} if rate else {}
        for place in places:
            changes |= place.port.enabled_when or {}
        return [self.changed(job, changes | dict(setting or {})) for job in self.recorded]

    def where_it_applies(self, config: Config, setting: Configs) -> "Running[Configs]":
        """The setting, with the choices that a config's bullet says it needs, if the block takes those."""
        fuller = self.names.setting_for(config) | dict(setting)
        if fuller == setting:
            return setting
        [outcome] = yield [of_steps(self.jobs(fuller)[0], [0])]
        return fuller if isinstance(outcome, Completed) else setting

    def relaxed(self, job: Job, setting: Configs) -> Job:
        """The job without the values that its rig gives in place of "auto", since those may rule a setting out."""
        given = [
            each for each in self.names.block.configs if each.default == "auto" and each.name not in setting
        ]
        return self.changed(job, {each.name: each.default for each in given})

    def changed(self, job: Job, configs: Configs) -> Job:
        return reconfigured(self.names, job, configs)


def completed(*jobs: Job) -> Running[list[Outputs]]:
    outputs = []
    for outcome in (yield jobs):
        if not isinstance(outcome, Completed):
            raise Unexercised(f"the probe {told(outcome)}")
        outputs.append(outcome.outputs)
    return outputs


def told(outcome: Outcome) -> str:
    if isinstance(outcome, Completed):
        return "was accepted"
    if isinstance(outcome, Refused):
        return f"was refused as `{outcome.code}`"
    return f"could not be run ({outcome.reason})"


def series(signals: Outputs, places: Sequence[Place] = ()) -> dict[str, Array]:
    """Steps × rows × columns for each of these places, or for every signal. A whole bus gives each field."""
    flat = {path: matrix.values for path, matrix in matrices(signals).items()}
    if not places:
        return flat
    found: dict[str, Array] = {}
    for place in places:
        if place.port.for_each:
            found |= flat
        elif place.path not in flat:
            found |= {path: values for path, values in flat.items() if path.startswith(f"{place.path}.")}
        elif place.element is None:
            found[place.name] = flat[place.path]
        else:
            values = flat[place.path]
            found[place.name] = values.reshape(len(values), 1, -1)[:, :, place.element : place.element + 1]
    if not found:
        raise Unexercised(f"the run has no signal `{places[0].name}`")
    return found


def unequal(expected: Array, actual: Array) -> np.typing.NDArray[np.bool_]:
    return apart(expected, actual, RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE)


@dataclass(frozen=True)
class Difference:
    step: int
    seen: str


def difference(
    expected: Mapping[str, Array],
    actual: Mapping[str, Array],
    steps: Sequence[int],
    sources: Sequence[int] | None = None,
) -> Difference | None:
    """The first of ``steps`` at which ``actual`` is not what ``expected`` is at the matching one of ``sources``."""
    found = []
    for name, values in actual.items():
        if name not in expected or expected[name].shape[1:] != values.shape[1:]:
            return Difference(steps[0], f"`{name}` is not the same signal")
        wanted, got = expected[name][list(steps if sources is None else sources)], values[list(steps)]
        if len(wrong := np.argwhere(unequal(wanted, got))):
            at = tuple(wrong[0])
            found.append(Difference(steps[at[0]], f"`{name}` is {shown(got[at])}, not {shown(wanted[at])}"))
    return min(found, key=lambda each: each.step, default=None)


def changes(signals: Mapping[str, Array]) -> list[int]:
    """The steps at which any of them is not what it was a step before."""
    moved = (unequal(values[:-1], values[1:]).any(axis=(1, 2)) for values in signals.values())
    return sorted({int(step) + 1 for each in moved for step in np.flatnonzero(each)})


def agreement(claimed: bool, probe: str, found: Difference | None, sameness: str) -> Judgement:
    """For a claim that two runs agree, or with ``claimed`` false that they do not."""
    if found:
        return judged(not claimed, probe, found.seen, found.step)
    return judged(claimed, probe, sameness)

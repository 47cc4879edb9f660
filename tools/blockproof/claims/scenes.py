"""Bringing an occasion about: the runs in which it happens, and the steps of which a statement then speaks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from blockproof.adapter.messages import Completed, Job
from blockproof.claims.bench import Bench, Outputs, Running, Unexercised, completed, told
from blockproof.claims.events import Occasion
from blockproof.claims.terms import own_series
from blockproof.claims.variations import of_steps, with_input, with_value
from blockproof.claims.wording import shown
from blockproof.manifest import Config
from blockproof.signals import Matrix

# A count beyond this is not run up to.
MOST_STEPS = 2500


@dataclass(frozen=True)
class Scene:
    """``from_initial`` adds what a bus holds before the first step. ``of_class`` picks one class's part."""

    probe: str
    job: Job
    outputs: Outputs
    steps: Sequence[int]
    from_initial: bool = False
    of_class: int | None = None


Staging = Running[list[Scene]]


class Stopped(Exception):
    """The block refused the run of which a statement speaks."""


def scenes(occasion: Occasion, jobs: Sequence[Job], bench: Bench) -> Staging:
    return _STAGES[occasion.when](occasion, jobs, bench)


def late_step(job: Job) -> int:
    """Where the block is warm, and has something to lose."""
    return job.steps * 3 // 5 + 1


def _recorded(jobs: Sequence[Job]) -> Staging:
    """A rig's other configs may not suit a setting, so it is enough that one rig takes it."""
    outcomes = yield jobs
    runs = [
        (job, each.outputs) for job, each in zip(jobs, outcomes, strict=True) if isinstance(each, Completed)
    ]
    if not runs:
        raise Unexercised(f"the probe {told(outcomes[0])}")
    return [Scene("a recorded run", job, outputs, range(job.steps)) for job, outputs in runs]


def _level(scene: Scene, occasion: Occasion) -> np.typing.NDArray[np.float64]:
    assert occasion.flag
    return own_series(scene.job, scene.outputs, occasion.flag)[:, 0, 0]


def _start(occasion: Occasion, jobs: Sequence[Job], bench: Bench) -> Staging:
    def early(scene: Scene) -> Sequence[int]:
        if occasion.flag:
            return np.flatnonzero(np.cumsum(_level(scene, occasion)) == 0).tolist()
        return scene.steps[: occasion.count if isinstance(occasion.count, int) else 0]

    return [
        replace(each, steps=early(each), from_initial=not occasion.count)
        for each in (yield from _recorded(jobs))
    ]


def _risen(occasion: Occasion, jobs: Sequence[Job], bench: Bench) -> Staging:
    found = yield from _recorded(jobs)
    return [replace(each, steps=np.flatnonzero(_level(each, occasion)).tolist()) for each in found]


def _counted(occasion: Occasion, jobs: Sequence[Job], bench: Bench) -> Staging:
    """A count in figures must hold for the block as it is inserted, and a config's for whatever it is set to."""
    job, count = jobs[0], occasion.count
    if isinstance(count, Config):
        job = next((each for each in jobs if count.name in each.configs), job)
        job, count = bench.changed(job, {count.name: job.steps // 2}), job.steps // 2
    assert count
    rows = max((each.shape[0] for each in job.inputs.values() if isinstance(each, Matrix)), default=1)
    if (step := (count - 1) // rows) >= MOST_STEPS:
        raise Unexercised(f"no probe is run for more than {MOST_STEPS} steps")
    job = of_steps(job, [each % job.steps for each in range(max(job.steps, step + 2))])
    [outputs] = yield from completed(job)
    steps = [step] if occasion.when == "at count" else range(step)
    return [Scene(f"a run of {count} observations", job, outputs, steps)]


def _held(occasion: Occasion, jobs: Sequence[Job], bench: Bench) -> Staging:
    """An input at a level for a stretch of steps: late in the run, and for an enable also from early on."""
    flag, job = occasion.flag, jobs[0]
    if flag is None or flag.port.direction == "out":
        raise Unexercised("no input brings that about")
    stretches = [range(late_step(job), min(late_step(job) + 6, job.steps))]
    if occasion.when == "disabled":
        job = with_value(job, flag, range(job.steps), 1)
        stretches.append(range(2, job.steps * 2 // 3))
    held = [with_value(job, flag, steps, occasion.value) for steps in stretches]
    return [
        Scene(
            f"`{flag.path}` at {shown(occasion.value)} from step {steps[0]} to {steps[-1]}",
            each,
            outputs,
            steps,
        )
        for each, outputs, steps in zip(held, (yield from completed(*held)), stretches, strict=True)
    ]


def _upsets(job: Job, bench: Bench) -> Iterator[Job]:
    """Long runs in which one input sticks at an extreme for a while."""
    long = of_steps(job, [each % job.steps for each in range(job.steps * 12)])
    if (reset := bench.names.reset) and reset.name in long.inputs:
        long = with_value(long, reset, range(long.steps), 0)
    for place in bench.names.inputs:
        signal = long.inputs.get(place.name)
        if isinstance(signal, Matrix) and place not in (bench.names.reset, bench.names.enable):
            for level in (signal.values.max(), signal.values.min()):
                yield with_value(long, place, range(job.steps * 3, job.steps * 4), level)


def _code(occasion: Occasion, jobs: Sequence[Job], bench: Bench) -> Staging:
    assert occasion.flag
    for job in _upsets(jobs[0], bench):
        [outcome] = yield [job]
        if isinstance(outcome, Completed):
            scene = Scene("", job, outcome.outputs, ())
            if len(steps := np.flatnonzero(_level(scene, occasion)[:-1] == occasion.value)):
                probe = f"a run in which `{occasion.flag.name}` turns to {shown(occasion.value)} at step {steps[0]}"
                return [replace(scene, probe=probe, steps=[int(steps[0])])]
    raise Unexercised(f"no probe made `{occasion.flag.name}` {shown(occasion.value)}")


def classes_of(bench: Bench, job: Job) -> np.typing.NDArray[np.float64]:
    """The list that sizes a dimension of the block's signals."""
    block = bench.names.block
    lists = [name for name in block.symbols.values() if "class" in name.lower()]
    if not lists:
        raise Unexercised("the block has no list of classes")
    return np.ravel(block.with_defaults(job.configs)[lists[0]]).astype(float)


def _unseen(occasion: Occasion, jobs: Sequence[Job], bench: Bench) -> Staging:
    """With no labels to hold back, every class is unseen at the start."""
    job, classes = jobs[0], classes_of(bench, jobs[0])
    for name, signal in job.inputs.items():
        if isinstance(signal, Matrix) and np.isin(signal.values, classes).all() and np.ptp(signal.values):
            values = np.where(signal.values == classes[-1], classes[0], signal.values)
            job = with_input(job, name, Matrix(signal.type, values))
            [outputs] = yield from completed(job)
            probe = f"a run with no `{name}` of {shown(classes[-1])}"
            return [Scene(probe, job, outputs, range(job.steps), of_class=len(classes) - 1)]
    return (yield from _start(Occasion("start", count=1), jobs, bench))


def _spoilt(occasion: Occasion, jobs: Sequence[Job], bench: Bench) -> Staging:
    found = []
    for bad, sound in product(occasion.bad, jobs):
        step = sound.steps - 1
        trials = list(bad.planted(bench, sound, step))
        for (what, job), outcome in zip(trials, (yield [each for _, each in trials]), strict=True):
            if not isinstance(outcome, Completed):
                raise Stopped(what, outcome)
            found.append(Scene(what, job, outcome.outputs, [step]))
    return found


_STAGES: dict[str, Callable[[Occasion, Sequence[Job], Bench], Staging]] = {
    "start": _start,
    "before start": _start,
    "until count": _counted,
    "at count": _counted,
    "risen": _risen,
    "fallen": _held,
    "disabled": _held,
    "code": _code,
    "unseen class": _unseen,
    "bad value": _spoilt,
    "setting": lambda _, jobs, __: _recorded(jobs),
}

"""The probe behind every statement that, on some occasion, an output does something."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from blockproof.adapter.messages import Job, Refused
from blockproof.claims.bench import (
    Bench,
    Difference,
    Judgement,
    Probe,
    Running,
    Unexercised,
    changes,
    completed,
    difference,
    judged,
    series,
    told,
    unequal,
    untested,
)
from blockproof.claims.events import Occasion
from blockproof.claims.predicates import Predicate
from blockproof.claims.scenes import Scene, Stopped, classes_of, scenes
from blockproof.claims.terms import own_series, warm_steps
from blockproof.claims.variations import of_steps, on_buses
from blockproof.claims.vocabulary import Place, Vocabulary
from blockproof.claims.wording import shown
from blockproof.manifest import Config, Configs
from blockproof.signals import Array, Bus


@dataclass(frozen=True)
class Expectation:
    """That on an occasion, and under a setting, some outputs do what is said.

    ``whatever`` is a config of which any value will do. ``on_a_bus``: it is said of a bus, on a port that takes any.
    ``lasts``: it is said of the steps after the occasion too. ``turns``: it is said not to be so on the other side.
    """

    occasion: Occasion
    places: tuple[Place, ...]
    said: Predicate
    setting: Configs
    by_default: bool = False
    whatever: Config | None = None
    on_a_bus: bool = False
    lasts: bool = False
    turns: bool = False


def met(expected: Expectation, bench: Bench) -> Probe:
    occasion, what = expected.occasion, expected.said.what
    needed = [each for each in (*expected.places, occasion.flag, what) if isinstance(each, Place)]
    needed += [each.place for each in occasion.bad]
    as_inserted = bench.jobs({**bench.default_numbers, **expected.setting}, *needed)[0]
    try:
        judgement = yield from _judge(expected, _jobs(expected, bench, needed, as_inserted), bench)
    except Stopped as stopped:
        probe, outcome = stopped.args
        if isinstance(outcome, Refused):
            return judged(False, probe, f"it {told(outcome)}", outcome.step)
        raise Unexercised(f"{probe} {told(outcome)}") from None
    is_first = (
        occasion.when in ("start", "before start") and not occasion.flag and occasion.count in (None, 1)
    )
    is_varied = expected.whatever or expected.on_a_bus or isinstance(what, Config | Place)
    if judgement.outcome == "refuted" and (is_first or expected.by_default) and not is_varied:
        # A rig may set another starting value than the one that the block is inserted with.
        second = yield from _judge(expected, [as_inserted], bench)
        return second if second.outcome == "proved" else judgement
    return judgement


def _jobs(expected: Expectation, bench: Bench, needed: Sequence[Place], as_inserted: Job) -> list[Job]:
    occasion, what, jobs = expected.occasion, expected.said.what, bench.jobs(expected.setting, *needed)
    if isinstance(what, Config):
        return [bench.changed(jobs[0], {what.name: what.default + more}) for more in (2, 5)]
    if expected.on_a_bus:
        return [on_buses(as_inserted)]
    if config := expected.whatever:
        values = config.choices or ([config.default + 2] if type(config.default) in (int, float) else [])
        return [*(bench.changed(jobs[0], {config.name: value}) for value in values), jobs[0]]
    if isinstance(what, Place) and what.port.direction == "in" and not occasion.flag:
        # A rig's input may start at the very value that the block does.
        return [*jobs, *(of_steps(job, range(job.steps // 4, job.steps)) for job in jobs)]
    if isinstance(occasion.count, int) and occasion.when != "start":
        return [as_inserted]
    return [*jobs, bench.relaxed(jobs[0], expected.setting)] if expected.setting else jobs


def _judge(expected: Expectation, jobs: Sequence[Job], bench: Bench) -> Probe:
    said, looked = expected.said, 0
    staged = yield from scenes(expected.occasion, jobs, bench)
    for scene in staged:
        if said.does == "is cleared":
            found, count = (yield from _unlike_a_fresh_run(expected, scene)), 1
        else:
            found, count = _first_break(expected, _widened(expected, scene, bench.names), bench)
        if found:
            return judged(said.denied, scene.probe, found.seen, None if found.step < 0 else found.step)
        looked += count
    if not looked:
        raise Unexercised("no rig has a step of which the claim speaks")
    if said.denied and expected.occasion.when == "setting" and not expected.setting:
        return untested("the rigs do not show it, but other configs may")
    if expected.turns and not said.denied and (early := _turn(expected, staged[0], bench)):
        return early
    return judged(
        not said.denied, staged[0].probe, f"it {replace(said, denied=False)} each of {looked} times"
    )


def _widened(expected: Expectation, scene: Scene, names: Vocabulary) -> Scene:
    when = expected.occasion.when
    if when == "code" and expected.lasts:
        return replace(scene, steps=range(scene.steps[0] + 1, scene.job.steps))
    if when == "code" and expected.occasion.flag in expected.places:
        # Of the code itself, only what follows it is news.
        is_repeated = expected.said.what == expected.occasion.value
        return scene if is_repeated else replace(scene, steps=[scene.steps[0] + 1])
    if (
        when == "start"
        and expected.said.does == "copies"
        and not scene.steps
        and "UNTIL" in expected.occasion.words.tags
    ):
        # The event is not known, but it is not over while the output has yet to move.
        return replace(scene, steps=range(min(changes(series(scene.outputs, expected.places)), default=1)))
    if when == "setting" and not any(each.field or each.type in ("bool", "bus") for each in expected.places):
        # A number may have a placeholder until the block is warm.
        return replace(scene, steps=np.flatnonzero(warm_steps(names, scene.job, scene.outputs)).tolist())
    if when == "unseen class" and expected.said.what == 1 and expected.places[0].type == "bool":
        return replace(scene, steps=scene.steps[-1:])
    if expected.said.does == "holds" and (
        when == "risen" or (when == "fallen" and not expected.said.words.all("KEEP|STILL"))
    ):
        return replace(scene, steps=scene.steps[1:])
    return replace(scene, steps=scene.steps[:1]) if when == "risen" and not expected.lasts else scene


def _turn(expected: Expectation, scene: Scene, bench: Bench) -> Judgement | None:
    """A flag must be otherwise on the far side of the step that is named."""
    is_until = expected.occasion.when == "until count"
    if not scene.steps:
        return None
    step = scene.steps[-1] + 1 if is_until else scene.steps[0] - 1
    if step >= 0 and not _first_break(expected, replace(scene, steps=[step]), bench)[0]:
        return judged(False, scene.probe, f"it {expected.said} {'still' if is_until else 'already'}", step)
    return None


def _unlike_a_fresh_run(expected: Expectation, scene: Scene) -> Running[Difference | None]:
    """The step of the occasion may count as the first of the new start, or not."""
    found = None
    for start in (scene.steps[-1] + 1, scene.steps[-1]):
        rest = range(start, scene.job.steps)
        [fresh] = yield from completed(of_steps(scene.job, rest))
        places = expected.places
        if not (
            found := difference(series(fresh, places), series(scene.outputs, places), rest, range(len(rest)))
        ):
            break
    return found


def _observed(expected: Expectation, scene: Scene) -> Iterator[tuple[int, str, Array, Array | None]]:
    """Each value of which it speaks, with its step, its name and the value before. A bus has one at step -1."""
    for place in expected.places:
        bus, steps = scene.outputs.get(place.port.name), scene.steps
        initial = bus.initial if isinstance(bus, Bus) else {}
        first = {
            name: each for name, each in initial.items() if place.field in (None, name) and scene.from_initial
        }
        yield from ((-1, name, each, None) for name, each in first.items())
        if scene.from_initial and not (
            first or expected.occasion.flag or expected.occasion.when == "before start"
        ):
            steps = steps or [0]
        for name, values in series(scene.outputs, [place]).items():
            if scene.of_class is not None and (axis := _class_axis(place)):
                values = np.take(values, [scene.of_class], axis=axis)
            yield from ((step, name, values[step], values[step - 1] if step else None) for step in steps)


def _class_axis(place: Place) -> int | None:
    return next((shape.index("K") + 1 for shape in place.shapes if "K" in shape), None)


def _first_break(expected: Expectation, scene: Scene, bench: Bench) -> tuple[Difference | None, int]:
    """Where what is said, denied or not, first fails, and how many values were looked at."""
    count = 0
    for step, name, values, before in _observed(expected, scene):
        wanted = _wanted(expected.said, scene, bench, step, values, before)
        if wanted is None:
            continue
        count += 1
        if wanted.size > 1 and wanted.shape != values.shape:
            return Difference(step, f"`{name}` has another shape"), count
        wanted = np.broadcast_to(wanted, values.shape)
        if len(wrong := values[unequal(wanted, values)]):
            seen = f"{'before the first step, ' * (step < 0)}`{name}` is {shown(wrong[0])}"
            return Difference(step, seen), count
    return None, count


def _wanted(
    said: Predicate, scene: Scene, bench: Bench, step: int, values: Array, before: Array | None
) -> Array | None:
    what = said.what
    if said.does == "holds":
        return before
    if said.does == "is uniform":
        return np.array(
            1 / max(values.shape) if scene.of_class is None else 1 / len(classes_of(bench, scene.job))
        )
    if isinstance(what, Config):
        return np.array(bench.names.block.with_defaults(scene.job.configs)[what.name], float)
    if isinstance(what, Place):
        return own_series(scene.job, scene.outputs, what)[step] if step >= 0 else None
    if isinstance(what, str):
        classes = classes_of(bench, scene.job)
        if what in ("FIRST", "LAST"):
            return np.array(classes[0 if what == "FIRST" else -1])
        prior = bench.names.place("Prior")
        if prior is None:
            raise Unexercised("no signal gives the priors")
        priors = own_series(scene.job, scene.outputs, prior)[step].ravel()
        return np.array(classes[priors.argmax() if what == "MOST" else priors.argmin()])
    return np.array(what, float)

"""The probes that pulse a reset input."""

from collections.abc import Sequence

import numpy as np

from blockproof.adapter.messages import Completed, Job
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
    untested,
)
from blockproof.claims.predicates import Predicate
from blockproof.claims.scenes import late_step
from blockproof.claims.variations import of_steps, with_value
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import shown
from blockproof.manifest import Config, Configs
from blockproof.signals import Bus, Matrix


def leaves_at(port: Place, place: Place, said: Predicate, bench: Bench) -> Probe:
    """The step's own data may move it on at once, so the value that a run starts from will do too."""
    quiet, step = _quiet(bench, port, [place])
    [outputs] = yield from completed(with_value(quiet, port, [step], 1))
    values, signal = next(iter(series(outputs, [place]).values())), outputs[place.port.name]
    initial = (
        [signal.initial[place.name]] if isinstance(signal, Bus) and place.field in signal.initial else []
    )
    seen = [values[step]] if said.denied else [values[step], values[0], *initial]
    holds = said.denied != any(not unequal(np.full_like(each, said.what), each).any() for each in seen)
    return judged(holds, f"a reset at step {step}", f"`{place.name}` is {shown(values[step].flat[0])}", step)


def _quiet(bench: Bench, port: Place, places: Sequence[Place] = ()) -> tuple[Job, int]:
    """A job with no reset in it, and a step late enough that there is something to clear."""
    job = bench.jobs(None, port, *places)[0]
    return with_value(job, port, range(job.steps), 0), late_step(job)


def _beside_fresh(job: Job, start: int, places: Sequence[Place], quiet: Job) -> Running[Difference | None]:
    """How a run differs, from ``start`` on, from one that begins there."""
    rest = range(start, job.steps)
    runs = yield from completed(job, of_steps(quiet, rest), quiet)
    pulsed, fresh, plain = (series(outputs, places) for outputs in runs)
    if not difference(fresh, plain, rest, range(len(rest))):
        raise Unexercised("the rig leaves nothing to clear")
    return difference(fresh, pulsed, rest, range(len(rest)))


def is_cleared(port: Place, places: Sequence[Place], takes_its_step: bool, bench: Bench) -> Probe:
    quiet, step = _quiet(bench, port, places)
    pulsed = with_value(quiet, port, [step], 1)
    found = yield from _beside_fresh(pulsed, step + (not takes_its_step), places, quiet)
    return agreement(
        True, f"a reset at step {step}, beside a run that starts there", found, "the two went on alike"
    )


def when_disabled(port: Place, gate: Place, level: float, acts: bool, bench: Bench) -> Probe:
    quiet, step = _quiet(bench, port, [gate])
    quiet = with_value(with_value(quiet, gate, range(quiet.steps), 1), gate, [step], level)
    plain, pulsed = map(series, (yield from completed(quiet, with_value(quiet, port, [step], 1))))
    probe = f"a reset at step {step} with `{gate.name}` at {shown(level)}, beside a run with none"
    return agreement(not acts, probe, difference(plain, pulsed, range(quiet.steps)), "it made no difference")


def restores(port: Place, config: Config, bench: Bench) -> Probe:
    """With the config set, a reset must lead on as a new run does."""
    quiet, step = _quiet(bench, port)
    widths = {each.shape[1] for each in quiet.inputs.values() if isinstance(each, Matrix)}
    bases = [
        quiet,
        *(bench.changed(quiet, {name: bench.names.configs[name].default}) for name in quiet.configs),
    ]
    values = (2.0, *([2.0] * each for each in widths))
    jobs = [bench.changed(base, {config.name: value}) for base in bases for value in values]
    for job, outcome in zip(jobs, (yield jobs), strict=True):
        if isinstance(outcome, Completed) and port.name in job.inputs:
            found = yield from _beside_fresh(with_value(job, port, [step], 1), step, [], job)
            probe = f"a reset at step {step} with `{config.name}` set, beside a run that starts there"
            return agreement(True, probe, found, "the two went on alike")
    return untested(f"no value that was tried suits `{config.name}`")


def acts_late(port: Place, bench: Bench) -> Probe:
    quiet, step = _quiet(bench, port)
    plain, pulsed = map(series, (yield from completed(quiet, with_value(quiet, port, [step], 1))))
    return agreement(
        True, f"a reset at step {step}", difference(plain, pulsed, [step]), "that step was as before"
    )


def is_kept(port: Place, places: Sequence[Place], bench: Bench, *, setting: Configs | None = None) -> Probe:
    quiet, step = _quiet(bench, port, places)
    quiet = bench.changed(quiet, setting or {})
    plain, pulsed = yield from completed(quiet, with_value(quiet, port, [step], 1))
    found = difference(series(plain, places), series(pulsed, places), range(quiet.steps))
    return agreement(True, f"a reset at step {step}, beside a run with none", found, "it made no difference")


def triggered(port: Place, levels: Sequence[tuple[Sequence[float], bool]], bench: Bench) -> Probe:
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


def draws_anew(port: Place, bench: Bench) -> Probe:
    quiet, step = _quiet(bench, port)
    found = yield from _beside_fresh(with_value(quiet, port, [step], 1), step, [], quiet)
    return agreement(
        False, f"a reset at step {step}, beside a run that starts there", found, "the two went on alike"
    )

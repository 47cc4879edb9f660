"""What the probes of refusals share: a short job, and ways to wire it wrongly."""

import numpy as np

from blockproof.adapter.messages import Job
from blockproof.claims.bench import Bench, Probe
from blockproof.claims.reading import Reading
from blockproof.claims.trials import Trial, tried
from blockproof.claims.variations import of_steps, tiled, with_input
from blockproof.claims.vocabulary import Place
from blockproof.manifest import Configs, display_shape
from blockproof.signals import Bus, Matrix


def is_of_a_config(reading: Reading) -> bool:
    first = next((each for each in reading.mentions if each.place("in") or not each.loose), None)
    config = first.config if first and not first.loose else None
    return bool(
        reading.own_config
        or (
            first
            and config
            and (first.end - first.start > 5 or (config.name in reading.text and not first.place("in")))
        )
    )


def short(bench: Bench, *places: Place, setting: Configs | None = None) -> Job:
    job = bench.jobs({**bench.default_numbers, **(setting or {})}, *places)[0]
    return of_steps(job, range(max(job.steps - 3, 0), job.steps))


def either(
    bench: Bench, refused: bool, named: list[Trial], others: list[Trial], *, mid_run: bool = False
) -> Probe:
    return tried(bench, named, others, mid_run=mid_run) if refused else tried(bench, [], named)


def as_matrix(signal: Matrix | Bus) -> Matrix:
    return signal if isinstance(signal, Matrix) else Matrix("double", np.ones((signal.steps, 1, 1)))


def swapped(job: Job, name: str) -> Trial:
    signal = job.inputs[name]
    other = Bus({"a": signal}) if isinstance(signal, Matrix) else as_matrix(signal)
    return f"a {'bus' if isinstance(other, Bus) else 'matrix'} on `{name}`", with_input(job, name, other)


def wrong_buses(bench: Bench, job: Job) -> list[Trial]:
    trials = []
    for name, bus in job.inputs.items():
        if isinstance(bus, Bus):
            renamed = Bus({f"other{index}": each for index, each in enumerate(bus.fields.values())})
            trials.append((f"other fields on `{name}`", with_input(job, name, renamed)))
            field, first = next(iter(bus.fields.items()))
            for shape in ((first.shape[0] + 1, first.shape[1]), (first.shape[0], first.shape[1] + 1)):
                if (place := bench.names.place(name, "in")) and place.port.buses:
                    wider = Bus({**bus.fields, field: tiled(first, shape)})
                    trials.append(
                        (f"`{name}.{field}` as {display_shape(shape)}", with_input(job, name, wider))
                    )
    return trials

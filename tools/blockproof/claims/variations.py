"""Making a probe's job from a recorded one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from blockproof.adapter.messages import Job
from blockproof.claims.vocabulary import Place, Vocabulary
from blockproof.manifest import Configs, Port, Shape
from blockproof.signals import Array, Bus, Matrix, Signal


def _each_matrix(signal: Signal, change: Callable[[Array], Array]) -> Signal:
    if isinstance(signal, Matrix):
        return Matrix(signal.type, change(signal.values))
    return Bus(
        {name: Matrix(each.type, change(each.values)) for name, each in signal.fields.items()}, signal.initial
    )


def of_steps(job: Job, steps: Sequence[int]) -> Job:
    """The job whose inputs are these steps of another's."""
    inputs = {
        name: _each_matrix(signal, lambda values: values[list(steps)]) for name, signal in job.inputs.items()
    }
    return replace(job, steps=len(steps), inputs=inputs)


def negated(job: Job) -> Job:
    doubles = {name: each for name, each in job.inputs.items() if each.type == "double"}
    return replace(
        job,
        inputs={**job.inputs, **{name: _each_matrix(each, np.negative) for name, each in doubles.items()}},
    )


def with_input(job: Job, name: str, signal: Signal) -> Job:
    return replace(job, inputs={**job.inputs, name: signal})


def with_value(job: Job, place: Place, steps: Sequence[int], value: float) -> Job:
    """Every element of an input, or of a field of its bus, takes the value at these steps."""

    def written(matrix: Matrix) -> Matrix:
        values = matrix.values.copy()
        values[list(steps)] = value
        return Matrix(matrix.type, values)

    port = next(iter(job.inputs)) if place.port.for_each else place.port.name
    signal = job.inputs[port]
    if isinstance(signal, Matrix):
        return with_input(job, port, written(signal))
    fields = {
        name: written(each) if place.field in (None, name) else each for name, each in signal.fields.items()
    }
    return with_input(job, port, Bus(fields, signal.initial))


def with_first_element(job: Job, other: Job, name: str) -> Job:
    """The job, with the first element of an input taken from another."""
    signal, theirs = job.inputs[name], other.inputs[name]
    if not (isinstance(signal, Matrix) and isinstance(theirs, Matrix)):
        return other
    values = signal.values.copy()
    values[:, 0, 0] = theirs.values[:, 0, 0]
    return with_input(job, name, Matrix(signal.type, values))


def in_pairs(job: Job) -> Job:
    """The job with two steps' rows in each step. A bus and a reset keep the first of the two."""
    steps = job.steps // 2
    halved = of_steps(job, range(0, 2 * steps, 2))
    inputs = {
        name: Matrix(each.type, each.values[: 2 * steps].reshape(steps, -1, each.shape[1]))
        for name, each in job.inputs.items()
        if isinstance(each, Matrix) and name not in ("reset", "enable")
    }
    return replace(halved, inputs={**halved.inputs, **inputs})


def on_buses(job: Job) -> Job:
    """The job with each matrix as the one field of a bus, which holds 7 before the first step."""
    inputs = {
        name: Bus({"a": each}, {"a": np.full(each.shape, 7.0)}) if isinstance(each, Matrix) else each
        for name, each in job.inputs.items()
    }
    return replace(job, inputs=inputs)


def tiled(matrix: Matrix, shape: Sequence[int]) -> Matrix:
    rows, columns = (np.arange(wanted) % size for wanted, size in zip(shape, matrix.shape, strict=True))
    return Matrix(matrix.type, matrix.values[:, rows][:, :, columns])


def reconfigured(
    names: Vocabulary, job: Job, changes: Configs, sizes: Mapping[str, int] | None = None
) -> Job:
    """The job under other configs, or other sizes for its symbols, with inputs to suit."""
    block = names.block
    defaults = block.with_defaults()
    merged = {**job.configs, **changes}
    configs = {
        name: value for name, value in merged.items() if name not in defaults or value != defaults[name]
    }
    if configs == job.configs and not sizes:
        return job
    before = {port.name: port for port in block.ports_for(job.configs, "in")}
    known = {
        symbol: size
        for name, signal in job.inputs.items()
        if isinstance(signal, Matrix) and name in before
        for symbol, size in zip(before[name].shape or (), signal.shape, strict=False)
        if isinstance(symbol, str)
    }
    known |= block.fixed_symbols(configs) | dict(sizes or {})
    inputs = {}
    for port in block.ports_for(configs, "in"):
        signal = job.inputs.get(port.name) or _neutral(names, port, job.steps)
        was = before.get(port.name, port).shape
        if isinstance(signal, Matrix) and was and port.shape and _is_turned(was, port.shape):
            signal = Matrix(signal.type, signal.values.transpose(0, 2, 1))
        inputs[port.name] = _fitted(signal, port, known)
    return replace(job, configs=configs, inputs=inputs)


def _is_turned(before: Shape, after: Shape) -> bool:
    return any(
        isinstance(a, str) and a == b and a != same
        for a, b, same in zip(before, after[::-1], after, strict=True)
    )


def _neutral(names: Vocabulary, port: Port, steps: int) -> Matrix:
    """An input that no rig fed: 0 for a reset, and otherwise 1."""
    level = 0.0 if names.reset and names.reset.name == port.name else 1.0
    return Matrix(port.type if port.shape else "double", np.full((steps, 1, 1), level))


def _fitted(signal: Signal, port: Port, sizes: Mapping[str, int]) -> Signal:
    def fit(matrix: Matrix, shape: Shape | None) -> Matrix:
        pairs = zip(shape or matrix.shape, matrix.shape, strict=True)
        return tiled(matrix, [sizes.get(size, now) if isinstance(size, str) else size for size, now in pairs])

    if isinstance(signal, Matrix):
        return fit(signal, port.shape)
    alike = (bus for bus in port.buses if {each.name for each in bus.fields} == signal.fields.keys())
    declared = {each.name: each.shape for bus in alike for each in bus.fields}
    fields = {name: fit(each, declared.get(name)) for name, each in signal.fields.items()}
    return Bus(
        fields, {name: value for name, value in signal.initial.items() if value.shape == fields[name].shape}
    )

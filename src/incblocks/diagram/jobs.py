"""Runs one block on the adapter protocol's signals, as a diagram of that block alone."""

from pathlib import Path
from typing import Any

import numpy as np

from incblocks import json_numbers
from incblocks.blocks.core.declarations import BAD_INPUT, TOO_LARGE, RefusedError
from incblocks.blocks.core.registry import block_types, unknown_type_message
from incblocks.blocks.core.signals import (
    BusSignal,
    Matrix,
    Signal,
    SignalType,
    can_hold,
    refuse_large_bus,
    size_of,
)
from incblocks.diagram.network import End, Network, Node, blaming
from incblocks.diagram.program import Program
from incblocks.errors import InputError, LimitError
from incblocks.kernels.runtime.records import Floats
from incblocks.learners.options import whole_number, within_limit

# In JSON a number takes many times its 8 bytes, so a job has a lower limit than a diagram.
MAX_JOB_NUMBERS = 2**25


def accept_job(request: dict[str, Any]) -> "Job | dict[str, Any]":
    """A job that is ready to run, or the result that says why it is not. Malformed signals raise InputError."""
    if request["block"] not in block_types():
        return {"status": "unsupported", "reason": unknown_type_message(request["block"])}
    try:
        return Job(request)
    except RefusedError as error:
        return _refused(error)
    except LimitError as error:
        return _refused(RefusedError(TOO_LARGE, str(error)))


def run_job(request: dict[str, Any]) -> dict[str, Any]:
    """The result of a job that is valid against the protocol's schema."""
    job = accept_job(request)
    if not isinstance(job, Job):
        return job
    result = job.result(*job.program.run(job.inputs))
    notices = [notice for _, notice in job.program.notices()]
    return result | {"notices": notices} if notices else result


def _refused(error: RefusedError) -> dict[str, Any]:
    return {"status": "refused", "code": error.refusal.code, "reason": str(error)}


class Job:
    def __init__(self, request: dict[str, Any]) -> None:
        self.request = request
        network, steps = _network(request), whole_number("steps", request["steps"], 1)
        within_limit(
            steps * max(size_of(network.feeds.values()), 1), MAX_JOB_NUMBERS, "numbers in the inputs"
        )
        self.inputs, initial = _read_inputs(network, request["inputs"], steps)
        self.program = program = Program(network, initial)
        within_limit(steps * program.output_width, MAX_JOB_NUMBERS, "numbers in the outputs")
        # Before the run, while each bus still holds its initial value.
        self._signals = {
            end: _signal_header(program.types[end], program.lowered.signals[end]) for end in network.taps
        }

    def result(self, outputs: Floats, refusal: RefusedError | None) -> dict[str, Any]:
        signals = {
            end.port: self._signals[end] | {"values": _write_values(self.program.types[end], recording)}
            for end, recording in self.program.split_outputs(outputs).items()
        }
        outcome = _refused(refusal) | {"step": len(outputs)} if refusal else {"status": "ok"}
        return {**outcome, "outputs": signals}


def _read_inputs(network: Network, signals: dict[str, Any], steps: int) -> tuple[Floats, dict[End, Signal]]:
    """A row for each step, and what the buses hold before the first."""
    columns, initial = [np.empty((steps, 0))], dict[End, Signal]()
    for end, signal_type in network.feeds.items():
        signal = signals[end.port]
        if len(signal["values"]) != steps:
            raise InputError(f"the input {end.port} has {len(signal['values'])} values for {steps} steps")
        if isinstance(signal_type, Matrix):
            columns.append(_read_steps(end.port, signal_type, signal["values"]))
        else:
            fields = _read_bus(end.port, signal_type, [signal.get("initial", {}), *signal["values"]])
            initial[end] = BusSignal(
                {name: values[0].reshape(signal_type[name].shape).copy() for name, values in fields.items()}
            )
            columns += [values[1:] for values in fields.values()]
    return np.hstack(columns), initial


def _network(job: dict[str, Any]) -> Network:
    name = block_types()[job["block"]].title()
    with blaming(name):
        block = block_types()[job["block"]](job.get("configs", {}), Path())
    for port in sorted(block.inputs.keys() ^ job["inputs"].keys()):
        raise RefusedError(
            BAD_INPUT, f"{name}.{port} is not {'wired' if port in block.inputs else 'an input'}"
        )
    sources = {port: End(None, port) for port in block.inputs}
    feeds = {end: _type_of(port, job["inputs"][port]) for port, end in sources.items()}
    return Network(
        job["step_size"],
        {name: Node(name, block, sources)},
        feeds,
        [End(name, port) for port in block.outputs],
    )


def _type_of(port: str, signal: dict[str, Any]) -> SignalType:
    def matrix(entry: dict[str, Any]) -> Matrix:
        rows, columns = (whole_number(f"each size of the input {port}", size, 1) for size in entry["shape"])
        return Matrix(entry["type"], (rows, columns))

    if signal["type"] != "bus":
        return matrix(signal)
    fields = {field["name"]: matrix(field) for field in signal["fields"]}
    refuse_large_bus(len(fields), max(map(len, fields)))
    if len(fields) < len(signal["fields"]) or any("" in name.split(".") for name in fields):
        raise InputError(f"the fields of the input {port} need distinct names, written name or outer.inner")
    return fields


def _read_steps(name: str, matrix: Matrix, values: list[Any]) -> Floats:
    try:
        table = json_numbers.from_json(values)
    except ValueError as error:
        raise InputError(f"in the input {name}, {error}") from None
    if table.shape != (len(values), matrix.size) or not can_hold(matrix.element, table):
        raise InputError(
            f"each value of the input {name} must be a list of {matrix.size} {matrix.element} elements"
        )
    return table


def _read_bus(port: str, fields: dict[str, Matrix], updates: list[Any]) -> dict[str, Floats]:
    if not all(isinstance(update, dict) and update.keys() <= fields.keys() for update in updates):
        raise InputError(f"each value of the input {port} must be an object whose keys are its fields")
    tables = {}
    for name, matrix in fields.items():
        latest = [0] * matrix.size
        tables[name] = _read_steps(
            f"{port}.{name}", matrix, [latest := update.get(name, latest) for update in updates]
        )
    return tables


def _signal_header(signal_type: SignalType, initial: Any) -> dict[str, Any]:
    if isinstance(signal_type, Matrix):
        return {"type": signal_type.element, "shape": signal_type.shape}
    return {
        "type": "bus",
        "fields": [{"name": name, **_signal_header(matrix, None)} for name, matrix in signal_type.items()],
        "initial": {name: _write_values(matrix, initial[name])[0] for name, matrix in signal_type.items()},
    }


def _write_values(signal_type: SignalType, recording: Any) -> Any:
    if isinstance(signal_type, Matrix):
        table = recording.reshape(-1, signal_type.size)
        return json_numbers.to_json(table if signal_type.element == "double" else table.astype(int))
    fields = {name: _write_values(matrix, recording[name]) for name, matrix in signal_type.items()}
    steps = range(len(next(iter(fields.values()))))
    return [
        {name: values[i] for name, values in fields.items() if i == 0 or values[i] != values[i - 1]}
        for i in steps
    ]

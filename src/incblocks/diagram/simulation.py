"""Runs a diagram on arrays, or on a CSV file."""

import contextlib
import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from incblocks.blocks.core.declarations import TOO_LARGE, RefusedError
from incblocks.blocks.core.signals import matrices_of
from incblocks.blocks.sources.inport import Inport
from incblocks.diagram.csv_columns import MAX_COLUMNS, read_columns
from incblocks.diagram.document import Diagram
from incblocks.diagram.program import Program, refuse_long_run
from incblocks.errors import DiagramError, IncblocksError, InputError, LimitError
from incblocks.kernels.runtime.records import Floats
from incblocks.learners.data.inputs import as_floats
from incblocks.learners.options import whole_number, within_limit


@dataclass(frozen=True, eq=False)
class Simulation:
    """What a diagram's Outports recorded."""

    num_steps: int
    step_size: float
    outputs: dict[str, Any]
    notices: list[str]

    @functools.cached_property
    def time(self) -> Floats:
        return np.arange(self.num_steps, dtype=np.float64) * self.step_size


def simulate(
    diagram: str | PathLike[str] | Mapping[str, Any],
    inputs: str | PathLike[str] | Mapping[str, Any] | None = None,
    steps: int | None = None,
) -> Simulation:
    """Run a diagram from a fresh state. `inputs` is a CSV file, or an array for each Inport by name."""
    document = Diagram(diagram)
    return run_program(document, program_of(document), inputs, steps)


def program_of(document: Diagram) -> Program:
    """Make every check that needs no data."""
    with naming(document):
        return Program(document.network())


def run_program(document: Diagram, program: Program, inputs: Any, steps: int | None) -> Simulation:
    steps = None if steps is None else whole_number("steps", steps, 1)
    tables, notices = _input_tables(document, program, inputs, steps)
    with naming(document):
        outputs, refusal = program.run(*tables)
        if refusal:
            raise refusal
    return Simulation(
        num_steps=len(outputs),
        step_size=document.step_size,
        outputs={str(end.block): recording for end, recording in program.split_outputs(outputs).items()},
        notices=notices + [f"{name}: {notice}" for name, notice in program.notices()],
    )


@contextlib.contextmanager
def naming(document: Diagram) -> Iterator[None]:
    try:
        yield
    except IncblocksError as error:
        is_limit = isinstance(error, LimitError) or (
            isinstance(error, RefusedError) and error.refusal == TOO_LARGE
        )
        raise (LimitError if is_limit else DiagramError)(f"{document.name}: {error}") from None


def read_inports(document: Diagram, program: Program, file: Path) -> tuple[Floats, list[str]]:
    """The Inports' columns of a CSV file, a step a row, and the notices from reading it."""
    with naming(document):
        within_limit(program.input_width, MAX_COLUMNS, "CSV columns for the Inports")
    names = [column for name, block in _inports(program).items() for column in block.column_names(name)]
    return read_columns(file, names)


def run_length(document: Diagram, program: Program, steps: int | None) -> int:
    """`steps`, or else the diagram's own, if a run can be that long."""
    with naming(document):
        steps = steps or whole_number("steps", document.steps, 1)
        refuse_long_run(steps, program.output_width)
    return steps


def _inports(program: Program) -> dict[str, Inport]:
    nodes = program.network.nodes
    return {name: node.block for name, node in nodes.items() if isinstance(node.block, Inport)}


def _input_tables(
    document: Diagram, program: Program, inputs: Any, steps: int | None
) -> tuple[list[Floats], list[str]]:
    inports = _inports(program)
    if not inports:
        if not (inputs is None or (isinstance(inputs, Mapping) and not inputs)):
            raise InputError(f"{document.name} has no Inport to take the input")
        return [np.empty((run_length(document, program, steps), 0))], []
    inputs = document.input_file if inputs is None else inputs
    if inputs is None:
        raise InputError(f"{document.name} needs input for its Inports: {', '.join(inports):.300}")
    if isinstance(inputs, str | PathLike):
        table, notices = read_inports(document, program, Path(inputs))
        tables = [table]
    else:
        tables, notices = _from_arrays(program, inputs), []
    if steps and steps > len(tables[0]):
        raise InputError(f"{steps} steps were asked for, but the input has {len(tables[0])}")
    return [table[:steps] for table in tables], notices


def _from_arrays(program: Program, arrays: Any) -> list[Floats]:
    shapes = {
        end.port: matrices_of(signal_type)[0].shape for end, signal_type in program.network.feeds.items()
    }
    if not isinstance(arrays, Mapping) or set(arrays) != set(shapes):
        raise InputError(
            f"inputs must be a CSV file, or map each of these Inports to an array: {', '.join(shapes)}"
        )
    parts = {name: _by_step(name, as_floats(arrays[name], name), *shape) for name, shape in shapes.items()}
    if len({len(part) for part in parts.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(part)}" for name, part in parts.items())
        raise InputError(f"the inputs differ in their number of steps: {lengths}")
    return list(parts.values())


def _by_step(name: str, array: Floats, rows: int, columns: int) -> Floats:
    """Takes steps × rows × columns, or all the steps' rows one under another."""
    stacked = array.shape[1:] == (columns,) or (array.ndim == 1 and columns == 1)
    if array.shape[1:] != (rows, columns) and not (stacked and len(array) % rows == 0):
        raise InputError(
            f"{name} takes [{rows},{columns}] at each step, which an array of shape {array.shape} does not give"
        )
    return array.reshape(-1, rows * columns)

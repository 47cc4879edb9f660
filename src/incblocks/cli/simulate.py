"""Run a diagram, and print what its Outports record as CSV."""

import argparse
import sys

import numpy as np

from incblocks.blocks.core.signals import Matrix, arrays_of, element_names
from incblocks.diagram.csv_columns import MAX_COLUMNS
from incblocks.diagram.document import Diagram
from incblocks.diagram.program import Program
from incblocks.diagram.simulation import naming, program_of, run_program
from incblocks.errors import DiagramError
from incblocks.learners.options import within_limit
from incblocks.spreadsheet import text_cell

_CELLS_AT_A_TIME = 100_000


def run(args: argparse.Namespace) -> None:
    document = Diagram(args.diagram)
    program = program_of(document)
    with naming(document):
        header = _header(program)
    result = run_program(document, program, args.input, args.steps)
    recordings = [
        array.reshape(len(array), -1) for signal in result.outputs.values() for array in arrays_of(signal)
    ]
    print(",".join(header))
    rows_at_a_time = max(_CELLS_AT_A_TIME // len(header), 1)
    for start in range(0, len(result.time), rows_at_a_time):
        rows = slice(start, start + rows_at_a_time)
        table = np.hstack([result.time[rows, None], *(values[rows] for values in recordings)])
        sys.stdout.writelines(
            ",".join([f"{row[0]:.12g}", *map(_number, row[1:])]) + "\n" for row in table.tolist()
        )
    for notice in result.notices:
        print(f"incblocks: {notice}", file=sys.stderr)


def _header(program: Program) -> list[str]:
    within_limit(program.output_width, MAX_COLUMNS, "CSV columns for the Outports")
    writers = {"time": "the clock"}
    for end in program.network.taps:
        carried = program.types[end]
        matrices = {"": carried} if isinstance(carried, Matrix) else {f".{f}": m for f, m in carried.items()}
        for suffix, matrix in matrices.items():
            name = f"{end.block}{suffix}"
            for column in map(text_cell, element_names(name, matrix.size)):
                if column in writers:
                    raise DiagramError(
                        f"{writers[column]} and {name} would both write the column {column}: rename one"
                    )
                writers[column] = name
    return list(writers)


def _number(value: float) -> str:
    return "NaN" if value != value else repr(value).removesuffix(".0")

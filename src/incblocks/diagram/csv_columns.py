"""Reads named columns of numbers from a table, for a diagram's Inports."""

from pathlib import Path

import numpy as np

from incblocks.kernels.runtime.records import Floats

MAX_COLUMNS = 1_000_000


def read_columns(path: Path, names: list[str]) -> tuple[Floats, list[str]]:
    """A row for each row of data and a column for each name, with any notices."""
    # Arrow is loaded only when there is a table to read.
    from incblocks.tables.cells import Numbers
    from incblocks.tables.opening import open_table

    table = open_table(path, names)
    positions = list(map(table.position, names))
    numbers = Numbers(table)
    parts = [np.column_stack(numbers.read(batch, positions)) for batch in table.batches(positions)]
    if not parts:
        raise table.no_data()
    # A gap may be a step whose values are all missing, and then every later time is early.
    notice = f"{path}: empty lines among the data are not steps: {table.gaps.count} passed over, from line "
    notices = [notice + str(table.gaps.first_line)] if table.gaps.count else []
    return np.concatenate(parts), notices + [f"{path}: {note}" for note in table.notes]

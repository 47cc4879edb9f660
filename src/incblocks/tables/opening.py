"""Opens a table of any kind, by what it holds and not by its name."""

import io
import re
import sys
from collections.abc import Collection
from pathlib import Path
from typing import cast

from incblocks.errors import InputError
from incblocks.tables.delimited import DelimitedTable
from incblocks.tables.lines import Lines
from incblocks.tables.table import Table

STANDARD_INPUT = Path("-")


def open_table(path: Path, wanted: Collection[str]) -> Table:
    """`wanted` are names that the header should have, which tell it from a title."""
    if path != STANDARD_INPUT and path.is_file():
        with path.open("rb") as file:
            is_parquet = _is_parquet(file)
        if is_parquet:
            from incblocks.tables.parquet import ParquetTable

            return ParquetTable(path)
        return DelimitedTable(Lines(str(path), path), wanted)
    name = "standard input" if path == STANDARD_INPUT else str(path)
    stream = cast(io.BufferedReader, sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb")
    if _is_parquet(stream):
        raise InputError(f"{name}: Parquet cannot be read from a pipe: give the file's name")
    return DelimitedTable(Lines(name, stream), wanted)


def _is_parquet(file: io.BufferedReader) -> bool:
    # A text file may start with the same letters, but never with a control character after them.
    return re.match(rb"PAR1[^\t\r\n -~]", file.peek(5)) is not None

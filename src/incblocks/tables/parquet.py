"""Parquet files."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from incblocks.tables.table import Batch, Table, refuse_if_too_wide, tidied

_CELLS_A_BATCH = 600_000
# Without a buffer, a column of a whole row group is read at once, however large.
_BUFFER_BYTES = 2**16
_PANDAS_INDEX = re.compile(r"__index_level_\d+__")


class ParquetTable(Table):
    def __init__(self, path: Path) -> None:
        self.name, self._path = str(path), path
        with self._opened() as file:
            refuse_if_too_wide(self.name, file.metadata.num_columns)
            self._fields = file.schema_arrow.names
        self.column_names = ["" if _PANDAS_INDEX.fullmatch(name) else tidied(name) for name in self._fields]

    def batches(self, positions: Sequence[int], is_preview: bool = False) -> Iterator[Batch]:
        fields = {self._fields[position] for position in positions}
        # Fields that share a name come together, so the order is taken from the file.
        read = sorted(
            (p for p, name in enumerate(self._fields) if name in fields), key=self._fields.__getitem__
        )
        size, done = max(_CELLS_A_BATCH // max(len(read), 8), 16), 0
        with self._opened() as file:
            for rows in file.iter_batches(size, columns=sorted(fields), use_threads=False):
                columns = dict(zip(read, map(_plain, rows.columns), strict=True))
                places = np.arange(done + 1, (done := done + len(rows)) + 1)
                if len(rows):
                    yield Batch(columns, places, done / file.metadata.num_rows)

    @contextlib.contextmanager
    def _opened(self) -> Iterator[parquet.ParquetFile]:
        try:
            with parquet.ParquetFile(self._path, buffer_size=_BUFFER_BYTES, pre_buffer=False) as file:
                yield file
        except (pa.ArrowException, OSError) as error:
            raise self.error(f"it cannot be read as Parquet: {' '.join(str(error).split()):.200}") from None


def _plain(cells: pa.Array) -> pa.Array:
    """Text of any layout becomes what a CSV file gives."""
    if pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    is_text = cells.type in (pa.large_string(), pa.string_view(), pa.null())
    return cells.cast(pa.string()) if is_text else cells

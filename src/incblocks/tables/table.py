"""What every kind of table offers: named columns, read a batch of rows at a time."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from incblocks.errors import InputError, LimitError
from incblocks.kernels.runtime.records import Ints
from incblocks.learners.options import MAX_PREDICTORS

SAMPLE_ROWS = 10_000
# A file can be read again, so a wide one need not be held for as many rows.
_SAMPLE_CELLS = 2_000_000


def tidied(text: str) -> str:
    return unicodedata.normalize("NFC", text.replace("\xa0", " ").strip())


def folded(name: str) -> str:
    return tidied(name).casefold()


def refuse_if_too_wide(name: str, num_columns: int) -> None:
    if num_columns > MAX_PREDICTORS + 1:
        raise LimitError(
            f"{name}: {num_columns:,} columns are more than the limit of {MAX_PREDICTORS:,} predictors and a target"
        )


@dataclass(frozen=True)
class Batch:
    # By position in the table.
    columns: dict[int, pa.Array]
    # Each row's line in a text file, or its number in any other.
    places: Ints
    # The share of the table that had been read by its end; 0 for a stream.
    progress: float

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, rows: slice) -> "Batch":
        columns = {position: cells[rows] for position, cells in self.columns.items()}
        return Batch(columns, self.places[rows], self.progress)


def joined(batches: list[Batch]) -> Batch:
    if len(batches) == 1:
        return batches[0]
    columns = {p: pa.concat_arrays([batch.columns[p] for batch in batches]) for p in batches[0].columns}
    return Batch(columns, np.concatenate([batch.places for batch in batches]), batches[-1].progress)


def in_whole_chunks(batches: Iterable[Batch], chunk_size: int, most: Callable[[], int]) -> Iterator[Batch]:
    """The same rows, in batches of about `most()` rows at most, so cut that no chunk lies across two."""
    waiting: list[Batch] = []
    for batch in batches:
        waiting.append(batch)
        if sum(map(len, waiting)) < chunk_size:
            continue
        batch = joined(waiting)
        start, end = 0, len(batch) - len(batch) % chunk_size
        while start < end:
            stop = min(start + max(most() // chunk_size, 1) * chunk_size, end)
            yield batch[start:stop]
            start = stop
        waiting = [batch[end:]] if end < len(batch) else []
    if waiting:
        yield joined(waiting)


@dataclass(frozen=True)
class Gaps:
    """The empty lines between a table's rows."""

    count: int = 0
    first_line: int = 0


class Table(ABC):
    name: str
    # A column with no name has "".
    column_names: list[str]
    # Whether it can be read only once, as standard input can.
    is_stream = False
    # What a batch's places count.
    place_name = "row"
    # The decimal mark to assume where no number shows which it is.
    usual_mark = "."
    # Those met in the latest reading.
    gaps = Gaps()
    # The line of a closing row of totals, which is no data; or 0.
    totals_line = 0

    @abstractmethod
    def batches(self, positions: Sequence[int], is_preview: bool = False) -> Iterator[Batch]:
        """Those columns, from the first row, in batches that are never empty. A preview does not use up a stream."""

    def sample(self) -> Batch:
        """All columns of the first rows."""
        width = len(self.column_names)
        size = SAMPLE_ROWS if self.is_stream else min(SAMPLE_ROWS, max(_SAMPLE_CELLS // width, 100))
        batches, count = [], 0
        for batch in self.batches(range(width), is_preview=True):
            batches.append(batch)
            if (count := count + len(batch)) >= size:
                break
        if not batches:
            raise self.no_data()
        return joined(batches)[:size]

    def has(self, name: str) -> bool:
        return folded(name) in self._positions

    def position(self, name: str) -> int:
        """Outer spaces do not count, and nor does letter case unless it alone tells two columns apart."""
        found = self._positions.get(folded(name), [])
        found = [place for place in found if self.column_names[place] == tidied(name)] or found
        if not found:
            listed = ", ".join(n if n.isprintable() else repr(n) for n in self.column_names[:100] if n)
            raise self.error(f"there is no column {name!r}; the columns are: {listed or 'none':.300}")
        if len(found) > 1:
            raise self.error(f"more than one column is named {name!r}")
        return found[0]

    @property
    def notes(self) -> list[str]:
        return [f"Line {self.totals_line} is left out: it is a row of totals."] if self.totals_line else []

    def error(self, reason: str) -> InputError:
        return InputError(f"{self.name}: {reason}")

    def no_data(self) -> InputError:
        return self.error("there is no data under the header")

    def place(self, batch: Batch, row: int, position: int) -> str:
        return f"{self.place_name} {batch.places[row]}, column {self.column_names[position]!r}"

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, name in enumerate(self.column_names):
            if name:
                positions.setdefault(folded(name), []).append(position)
        return positions

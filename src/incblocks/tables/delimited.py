"""CSV and its kin. Arrow parses whole lines a block at a time, so that every row's line is known."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from incblocks.kernels.runtime.records import Ints
from incblocks.tables.header import LINES_TO_SEARCH, SEPARATORS, Header, find_header
from incblocks.tables.lines import Lines
from incblocks.tables.table import Batch, Gaps, Table, refuse_if_too_wide

_MAX_QUOTED_BYTES = 8 * 2**20
_BYTES_TO_SEARCH = 4 * 2**20
_TOTALS = re.compile(rb'[ "]*(grand )?(totals?|sum):?[ "]*[,;\t|]', re.IGNORECASE)


class _Parsed(NamedTuple):
    columns: dict[int, pa.Array]
    # Counted from 0 at the start of the block.
    lines: Ints
    empty_lines: Ints
    num_lines: int
    # The text from a row whose quote is still open at the end.
    rest: bytes


class DelimitedTable(Table):
    place_name = "line"

    def __init__(self, lines: Lines, wanted: Collection[str]) -> None:
        self.name, self.is_stream, self._lines = lines.name, lines.is_stream, lines
        self._header = self._find_header(wanted)
        self.column_names = self._header.names
        self.usual_mark = "," if self._header.separator == ";" else "."
        lines.suit_width(len(self.column_names))

    def batches(self, positions: Sequence[int], is_preview: bool = False) -> Iterator[Batch]:
        lines_above, rest, opening = self._header.num_lines, b"", b""
        line, gaps = lines_above + 1, _GapCounter()
        for text, progress in self._lines.blocks(is_preview):
            if lines_above:
                *above, text = text.split(b"\n", lines_above)
                lines_above -= len(above)
            if not text:
                continue
            text = rest + text
            parsed = self._without_empty_rows(text, self._parse(text, positions, line))
            columns, lines, empty_lines, num_lines, rest = parsed
            batch = Batch(columns, lines + line, progress)
            self.gaps = gaps.add(batch.places, empty_lines + line)
            opening = opening or text
            if progress >= 1 and _ends_in_totals(opening, text, lines):
                batch, self.totals_line = batch[:-1], int(batch.places[-1])
            if len(batch):
                yield batch
            line += num_lines
            if len(rest) > _MAX_QUOTED_BYTES:
                break
        if rest:
            raise self.error(f"line {line} opens a quote that is never closed")

    def _find_header(self, wanted: Collection[str]) -> Header:
        opening, header = b"", Header([], ",", 0, False)
        for text, _ in self._lines.blocks(is_preview=True):
            opening += text
            lines = opening.split(b"\n", LINES_TO_SEARCH)[:-1]
            refuse_if_too_wide(
                self.name, 1 + max(max(lines, key=len).count(mark) for mark in SEPARATORS.encode())
            )
            header = find_header(self._decoded(b"\n".join(lines), 1).split("\n"), wanted)
            if header.is_certain or len(lines) == LINES_TO_SEARCH or len(opening) > _BYTES_TO_SEARCH:
                break
        return header

    def _decoded(self, text: bytes, first_line: int) -> str:
        try:
            return text.decode()
        except UnicodeDecodeError as error:
            line = first_line + text.count(b"\n", 0, error.start)
            raise self.error(f"line {line} is not UTF-8 text: save the file as CSV in UTF-8") from None

    def _parse(self, text: bytes, positions: Sequence[int], first_line: int) -> _Parsed:
        if not text.isascii():
            self._decoded(text, first_line)
        # A quoted cell in any column may hold line breaks. An empty line is added, which only an open quote swallows.
        is_quoted = b'"' in text
        width = len(self.column_names)
        table, ragged = self._read(
            text + b"\n" * is_quoted, range(width) if is_quoted else sorted(set(positions))
        )
        count = len(table) + len(ragged)
        records = np.delete(np.arange(count), list(ragged)) if ragged else np.arange(count)
        starts, rest = np.arange(count + 1), b""
        if is_quoted:
            if count != text.count(b"\n") + 1:
                starts[1:] += _line_breaks(table, records, ragged).cumsum()
            count -= 1
            if ragged.pop(count, None) or table.column(width - 1)[-1].is_valid:
                rest = text.split(b"\n", starts[count])[-1]
            records = records[records < count]
        for record, row in ragged.items():
            if not self._is_empty(row.text):
                raise self.error(
                    f"line {first_line + starts[record]} has {row.actual_columns} cells, but the header has {width}"
                )
        columns = {p: _one_array(table.column(str(p)))[: len(records)] for p in positions}
        if b" " in text:
            columns = {p: pc.ascii_trim_whitespace(cells) for p, cells in columns.items()}
        return _Parsed(columns, starts[records], starts[list(ragged)], int(starts[count]), rest)

    def _read(self, text: bytes, positions: Sequence[int]) -> tuple[pa.Table, dict[int, csv.InvalidRow]]:
        """Every cell as text, or null if it is empty; and the rows of another length, by their number from 0."""
        ragged = {}

        def set_aside(row: csv.InvalidRow) -> str:
            ragged[row.number - 1] = row
            return "skip"

        names = list(map(str, range(len(self.column_names))))
        included = list(map(str, positions))
        table = csv.read_csv(
            pa.py_buffer(text),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
            csv.ParseOptions(
                delimiter=self._header.separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            csv.ConvertOptions(
                include_columns=included,
                column_types=dict.fromkeys(included, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
        return table, ragged

    def _is_empty(self, line: str) -> bool:
        return not line.strip(self._header.separator + ' \t"\xa0')

    def _without_empty_rows(self, text: bytes, parsed: _Parsed) -> _Parsed:
        first = next(iter(parsed.columns.values()))
        if not first.null_count and pc.min(pc.binary_length(first)).as_py() != 0:
            return parsed
        is_empty = pc.binary_length(first).fill_null(0).to_numpy() == 0
        lines = text.split(b"\n")
        is_empty[is_empty] = [self._is_empty(lines[line].decode()) for line in parsed.lines[is_empty]]
        kept = pa.array(~is_empty)
        columns = {position: cells.filter(kept) for position, cells in parsed.columns.items()}
        empty_lines = np.union1d(parsed.empty_lines, parsed.lines[is_empty])
        return parsed._replace(columns=columns, lines=parsed.lines[~is_empty], empty_lines=empty_lines)


class _GapCounter:
    """Empty lines above the first row, or below the last, are no gaps."""

    def __init__(self) -> None:
        self._first_row = self._first_empty = self._num_empty = self._num_gaps = 0

    def add(self, rows: Ints, empty_lines: Ints) -> Gaps:
        if len(rows) and not self._first_row:
            self._first_row = int(rows[0])
        if self._first_row:
            empty_lines = empty_lines[empty_lines > self._first_row]
            if len(empty_lines) and not self._first_empty:
                self._first_empty = int(empty_lines[0])
            if len(rows):
                self._num_gaps = self._num_empty + int((empty_lines < rows[-1]).sum())
            self._num_empty += len(empty_lines)
        return Gaps(self._num_gaps, self._first_empty)


def _ends_in_totals(opening: bytes, ending: bytes, rows: Ints) -> bool:
    """A last row that starts with "Total" is a spreadsheet's sum, unless the first or last rows have others."""
    if not (len(rows) and _TOTALS.match(ending.split(b"\n")[rows[-1]])):
        return False
    lines = (ending if ending is opening else opening + ending).split(b"\n")
    return sum(map(bool, map(_TOTALS.match, lines))) == 1


def _one_array(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _line_breaks(table: pa.Table, records: Ints, ragged: dict[int, csv.InvalidRow]) -> Ints:
    """How many each record has within its cells."""
    breaks = np.zeros(len(records) + len(ragged), np.int64)
    for column in table.columns:
        breaks[records] += pc.count_substring(column, "\n").fill_null(0).to_numpy()
    breaks[list(ragged)] = [row.text.count("\n") for row in ragged.values()]
    return breaks

"""Cells as numbers, however their maker spelt them, or as text."""

import contextlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from incblocks.kernels.runtime.records import Floats
from incblocks.tables.table import Batch, Table, tidied

_MISSING_WORDS = ("", "na", "n/a", "#n/a", "null", "nan")
BOOLEANS = {"false": "0", "true": "1"}
_OTHER_MARK = {".": ",", ",": "."}
_SPACES_IN_NUMBERS = " '’\xa0\u202f"


def _plain(mark: str) -> str:
    return rf"[+-]?(\d+[{mark}]?\d*|[{mark}]\d+)([eE][+-]?\d+)?"


def _grouped(mark: str) -> str:
    """With thousands marks, in a file whose decimal mark is `mark`."""
    return rf"[+-]?[1-9]\d{{0,2}}([{_OTHER_MARK[mark]}{_SPACES_IN_NUMBERS}]\d{{3}})+([{mark}]\d+)?"


_INFINITY = "[+-]?(inf|infinity|nan)"
ANY_NUMBER = "|".join([_plain(".,"), _grouped("."), _grouped(","), _INFINITY, *BOOLEANS])


def matches(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, f"^({pattern})$")


def is_numeric(cells: pa.Array) -> bool:
    kinds = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean)
    return any(is_kind(cells.type) for is_kind in kinds)


def as_array(values: pa.Array) -> NDArray[Any]:
    """Numbers, with NaN for null. Arrow's own conversion imports pandas, which takes as long as our start-up."""
    array: NDArray[Any] = (
        values.to_numpy(zero_copy_only=False) if values.null_count else np.from_dlpack(values)
    )
    return array


def lowered(cells: pa.Array) -> pa.Array:
    """Trimmed, in lower case and with a plain minus sign; and null for every spelling of a missing number."""
    cells = pc.replace_substring(pc.ascii_lower(pc.utf8_trim(cells, ' \t"\xa0')), "−", "-")
    return pc.if_else(matches(cells, "|".join(_MISSING_WORDS)), pa.nulls(len(cells), pa.string()), cells)


def distinct_texts(table: Table, batch: Batch, position: int) -> tuple[list[str], NDArray[Any]]:
    """A list of texts, with "" for an empty cell, and each row's place in it. Two entries may be alike."""
    cells = batch.columns[position]
    try:
        encoded = pc.dictionary_encode(cells, null_encoding="encode")
        texts = encoded.dictionary.cast(pa.string()).to_pylist()
    except pa.ArrowException:
        raise table.error(f"column {table.column_names[position]!r} holds {cells.type}, not text") from None
    return [_unquoted(tidied(text or "")) for text in texts], as_array(encoded.indices)


def _unquoted(text: str) -> str:
    """A space after the separator hides a cell's quotes from the parser."""
    is_quoted = len(text) > 1 and text[0] == text[-1] == '"' and '"' not in text[1:-1]
    return text[1:-1].strip() if is_quoted else text


def _holds(cells: pa.Array, mark: str) -> bool:
    """Whether a cell of the block that these were cut from has the mark. It is a quick way to rule it out."""
    data = cells.buffers()[2]
    return data is not None and mark.encode() in data.to_pybytes()


class Numbers:
    """Reads a table's numbers. The first that shows which mark is the decimal one settles it for the rest."""

    def __init__(
        self, table: Table, mark: str | None = None, mark_advice: str = "", cell_advice: str = ""
    ) -> None:
        self._table, self._mark = table, mark
        self._mark_advice, self._cell_advice = mark_advice, cell_advice
        self._evidence = ""

    def read(self, batch: Batch, positions: Sequence[int]) -> list[Floats]:
        """Each of the columns, with NaN for a missing value."""
        if not self._mark:
            self._look_for_mark(batch, positions)
        return [as_array(self._column(batch, position)) for position in positions]

    def _look_for_mark(self, batch: Batch, positions: Sequence[int]) -> None:
        unclear: dict[str, str] = {}
        for position in positions:
            cells = batch.columns[position]
            if not (cells.type == pa.string() and (_holds(cells, ".") or _holds(cells, ","))):
                continue
            cells = lowered(cells)
            fits = {m: matches(cells, f"{_plain(m)}|{_grouped(m)}") for m in _OTHER_MARK}
            for mark, other in _OTHER_MARK.items():
                if evidence := self._first(batch, position, pc.and_not(fits[mark], fits[other])):
                    self._mark, self._evidence = mark, evidence
                    return
                # 1,234 and 1.234 are each a thousand in one country and little more than one in another.
                if evidence := self._first(
                    batch, position, pc.and_(fits[mark], pc.match_substring(cells, mark))
                ):
                    unclear[mark] = evidence
        usual = self._table.usual_mark
        if evidence := unclear.get(_OTHER_MARK[usual], ""):
            raise self._table.error(
                f"in {evidence}, {_OTHER_MARK[usual]!r} could mark decimals or thousands: {self._mark_advice}"
                "save the file with commas between cells, decimal points and no thousands marks"
            )
        if unclear:
            self._mark, self._evidence = usual, unclear[usual]

    def _first(self, batch: Batch, position: int, holds: pa.Array) -> str:
        row = _first_row(holds)
        return (
            ""
            if row is None
            else f"{self._cell(batch, row, position)} on {self._table.place_name} {batch.places[row]}"
        )

    def _cell(self, batch: Batch, row: int, position: int) -> str:
        return f"{batch.columns[position][row].as_py()!r:.60}"

    def _column(self, batch: Batch, position: int) -> pa.Array:
        cells, mark = batch.columns[position], self._mark or "."
        if is_numeric(cells):
            return cells.cast(pa.float64(), safe=False)
        if cells.type != pa.string():
            raise self._table.error(
                f"column {self._table.column_names[position]!r} holds {cells.type}, not numbers"
            )
        if mark == "." or not _holds(cells, "."):
            with contextlib.suppress(pa.ArrowInvalid):
                return _cast(cells, mark)
        cells = lowered(cells)
        if mark == "." or not _holds(cells, "."):
            with contextlib.suppress(pa.ArrowInvalid):
                return _cast(cells, mark)
        for word, digit in BOOLEANS.items():
            cells = pc.replace_substring_regex(cells, f"^{word}$", digit)
        row = _first_row(pc.invert(matches(cells, f"{_plain(mark)}|{_grouped(mark)}|{_INFINITY}")))
        if row is not None:
            raise self._table.error(
                f"{self._table.place(batch, row, position)}: {self._fault(batch, row, position)}"
            )
        return _cast(
            pc.replace_substring_regex(cells, f"[{_OTHER_MARK[mark]}{_SPACES_IN_NUMBERS}]", ""), mark
        )

    def _fault(self, batch: Batch, row: int, position: int) -> str:
        cell = self._cell(batch, row, position)
        if not matches(lowered(batch.columns[position][row : row + 1]), ANY_NUMBER)[0].as_py():
            return f"{cell} is not a number{self._cell_advice}"
        if not self._evidence:
            return f"{cell} is not a number with the decimal mark {self._mark!r}"
        return (
            f"the decimals have both commas and points, as in {self._evidence} and {cell}: "
            f"{self._mark_advice}save them with one decimal mark only"
        )


def _cast(cells: pa.Array, mark: str) -> pa.Array:
    return (cells if mark == "." else pc.replace_substring(cells, ",", ".")).cast(pa.float64())


def _first_row(holds: pa.Array) -> int | None:
    rows = pc.indices_nonzero(holds)
    return rows[0].as_py() if len(rows) else None

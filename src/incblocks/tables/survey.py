"""Works out what each column holds, and finds its categories."""

import enum
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from incblocks.tables.cells import ANY_NUMBER, BOOLEANS, Numbers, distinct_texts, is_numeric, lowered, matches
from incblocks.tables.table import Batch, Table

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[.]?"
_TIME = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|gmt|[+-]\d\d:?(\d\d)?)?"
_DAY = "|".join(
    [
        r"\d{4}[-/.]\d\d?[-/.]\d\d?",
        r"\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})",
        r"\d{4}-\d\d",
        rf"\d\d?[-. ]+{_MONTH}[-, ]+\d{{2,4}}",
        rf"{_MONTH} +\d\d?,? +\d{{4}}",
    ]
)
_DATE = rf"([a-z]{{3,9}},? )?({_DAY})(,?[ t]{_TIME})?|{_TIME}"
_AMOUNT = r"[(-]?[$€£¥] ?-?\d[\d.,]*\)?|-?\d[\d.,]*[ \xa0]?[%$€£¥]"


class Kind(enum.Enum):
    NUMBERS = "numbers"
    BOOLEANS = "true and false"
    TEXT = "text"
    DATES = "dates or times"
    AMOUNTS = "numbers with a currency or per cent sign"
    NOTHING = "nothing in its first rows"
    OTHER = "values that are neither numbers nor text"


def kind_of(cells: pa.Array, share: float = 0.5) -> Kind:
    """What at least that share of the cells hold. So a slip among numbers is a bad cell, and no category."""
    if cells.type != pa.string():
        if cells.null_count == len(cells):
            return Kind.NOTHING
        if is_numeric(cells):
            return Kind.BOOLEANS if pa.types.is_boolean(cells.type) else Kind.NUMBERS
        return Kind.DATES if pa.types.is_temporal(cells.type) else Kind.OTHER
    filled = lowered(cells).drop_null()
    if not len(filled):
        return Kind.NOTHING
    if matches(filled, "|".join(BOOLEANS)).true_count == len(filled):
        return Kind.BOOLEANS
    for kind, pattern in ((Kind.NUMBERS, ANY_NUMBER), (Kind.DATES, _DATE), (Kind.AMOUNTS, _AMOUNT)):
        if matches(filled, pattern).true_count >= share * len(filled):
            return kind
    return Kind.TEXT


@dataclass
class Census:
    """The distinct values in a column, until there are more than `most`."""

    position: int
    is_text: bool
    most: int
    values: set[Any] = field(default_factory=set)
    num_filled: int = 0

    @property
    def is_full(self) -> bool:
        return len(self.values) > self.most

    def add(self, table: Table, numbers: Numbers, batch: Batch) -> None:
        if self.is_text:
            texts, indices = distinct_texts(table, batch, self.position)
            self.values.update(filter(None, texts))
            self.num_filled += int(np.array(list(map(bool, texts)))[indices].sum())
        else:
            (column,) = numbers.read(batch, [self.position])
            finite = column[np.isfinite(column)]
            self.values.update(np.unique(finite)[: self.most + 1].tolist())
            self.num_filled += len(finite)


def recount(censuses: list[Census], table: Table, numbers: Numbers, batches: Iterable[Batch]) -> None:
    """Count from the first row again, and stop early if all are full."""
    for census in censuses:
        census.num_filled = 0
    for batch in batches:
        censuses = [census for census in censuses if not census.is_full]
        if not censuses:
            return
        for census in censuses:
            census.add(table, numbers, batch)

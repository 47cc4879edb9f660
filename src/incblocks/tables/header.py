"""Finds the header of a text table, and so its separator, under any title."""

import csv
from collections.abc import Collection, Iterator
from typing import NamedTuple

from incblocks.tables.table import folded, tidied

SEPARATORS = ",;\t|"
LINES_TO_SEARCH = 100


class Header(NamedTuple):
    names: list[str]
    separator: str
    # The lines up to its end.
    num_lines: int
    # Whether more lines could not change the answer.
    is_certain: bool


def find_header(lines: list[str], names: Collection[str]) -> Header:
    """The first line that shows the most of the wanted names. A line of one cell is likelier to be a title."""
    wanted = set(map(folded, names))
    best, best_score, perfect = Header([], ",", 0, False), (-1, False, 0, 0), (len(wanted), True)
    for start, line in enumerate(lines):
        for separator in [mark for mark in SEPARATORS if mark in line] or [","]:
            cells, count = next(_rows(lines[start:], separator), ([], 0))
            filled = [cell for cell in map(folded, cells) if cell]
            score = (len(wanted.intersection(filled)), len(filled) > 1, -start, len(cells))
            if filled and score > best_score:
                best, best_score = Header(list(map(tidied, cells)), separator, start + count, False), score
        if best_score[:2] == perfect:
            break
    rows = (cells for cells, _ in _rows(lines[best.num_lines :], best.separator) if "".join(cells).strip())
    first_row = next(rows, [])
    return best._replace(
        names=_as_wide_as(first_row, best.names), is_certain=best_score[:2] == perfect and bool(first_row)
    )


def _rows(lines: list[str], separator: str) -> Iterator[tuple[list[str], int]]:
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            yield cells, reader.line_num
    except csv.Error:
        return


def _as_wide_as(row: list[str], names: list[str]) -> list[str]:
    """Some programs end only the header, or only the rows, with a separator."""
    if len(row) == len(names) + 1 and not row[-1].strip():
        return [*names, ""]
    return names[:-1] if row and len(row) == len(names) - 1 and not names[-1] else names

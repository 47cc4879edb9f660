"""Turns a table's batches into the arrays that a model takes, and counts what could not be used."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from incblocks.kernels.rows import LARGEST
from incblocks.kernels.runtime.records import Floats, Ints
from incblocks.tables.cells import Numbers, distinct_texts
from incblocks.tables.encoding import INDEX, NO_CATEGORY, NUMBER, Column, width_of
from incblocks.tables.table import Batch, Table

_CELLS_A_BATCH = 1_000_000
_VALUES_NAMED = 10


@dataclass
class Oddities:
    """Rows counted by column: those with no value, and those with a label or category that the model lacks."""

    missing: Counter[str] = field(default_factory=Counter)
    unknown: Counter[str] = field(default_factory=Counter)
    # The first few of the latter.
    examples: dict[str, list[Any]] = field(default_factory=dict)

    def note_unknown(self, name: str, count: int, values: list[Any]) -> None:
        self.unknown[name] += count
        self.examples[name] = list(dict.fromkeys([*self.examples.get(name, []), *values]))[:_VALUES_NAMED]

    def add(self, other: "Oddities") -> None:
        self.missing += other.missing
        for name, count in other.unknown.items():
            self.note_unknown(name, count, other.examples[name])


@dataclass(frozen=True)
class Rows:
    x: Floats
    # Responses, or labels as the kernels code them: a number is itself, and text its place among the classes.
    codes: Floats
    # Each label's place among the classes, or -1. Empty for responses.
    classes: Ints
    # Whether a row has all its predictors, and any target that was asked for.
    is_usable: NDArray[np.bool_]
    oddities: Oddities
    places: Ints
    progress: float

    def __len__(self) -> int:
        return len(self.x)


class Encoder:
    def __init__(
        self,
        table: Table,
        numbers: Numbers,
        columns: list[Column],
        target: str | None,
        class_names: list[Any],
    ) -> None:
        """With no target, only the predictors are read. With no classes, the target is a response."""
        self.table, self._numbers, self._class_names = table, numbers, class_names
        self._columns = [(table.position(column.name), column) for column in columns]
        self._target = None if target is None else table.position(target)
        self._has_text_labels = bool(class_names) and isinstance(class_names[0], str)
        self._codes = {
            p: _places_of(column.categories) for p, column in self._columns if column.encoding != NUMBER
        }
        self.positions = [position for position, _ in self._columns]
        if self._target is not None:
            if self._target in self.positions:
                raise table.error(f"the column {target!r} cannot be both the target and a predictor")
            self.positions.append(self._target)
            if self._has_text_labels:
                self._codes[self._target] = _places_of(class_names)
        self.names = [table.column_names[position] for position in self.positions]
        self.categorical_names = {
            table.column_names[p] for p, column in self._columns if column.encoding != NUMBER
        }
        self._numeric = [position for position in self.positions if position not in self._codes]
        self._width = width_of(columns)
        # Categories can make a row far wider than its text.
        self.most_rows = max(_CELLS_A_BATCH // self._width, 1)

    def encode(self, batch: Batch) -> Rows:
        oddities, is_usable = Oddities(), np.ones(len(batch), np.bool_)
        values = dict(zip(self._numeric, self._numbers.read(batch, self._numeric), strict=True))
        for position, column in values.items():
            # The learners refuse an infinity, and one wild reading must not end a run.
            if not -LARGEST <= column.min() <= column.max() <= LARGEST:
                is_finite = np.abs(column) <= LARGEST
                values[position] = np.where(is_finite, column, np.nan)
                oddities.missing[self.table.column_names[position]] += int((~is_finite).sum())
                is_usable &= is_finite
        x = self._predictors(batch, values, oddities)
        codes, classes = self._targets(batch, values, oddities)
        if len(classes):
            is_usable &= classes >= 0
        return Rows(x, codes, classes, is_usable, oddities, batch.places, batch.progress)

    def _predictors(self, batch: Batch, values: dict[int, Floats], oddities: Oddities) -> Floats:
        # Filled a column at a time, and then turned, which is kinder to the cache than writing across rows.
        turned, start = np.empty((self._width, len(batch))), 0
        for position, column in self._columns:
            if column.encoding == NUMBER:
                turned[start] = values[position]
            elif column.encoding == INDEX:
                turned[start] = self._looked_up(batch, position, oddities)
            else:
                places = np.arange(column.width)[:, None]
                turned[start : start + column.width] = self._looked_up(batch, position, oddities) == places
            start += column.width
        return np.ascontiguousarray(turned.T)

    def _targets(self, batch: Batch, values: dict[int, Floats], oddities: Oddities) -> tuple[Floats, Ints]:
        if self._target is None or not self._class_names:
            return np.empty(0) if self._target is None else values[self._target], np.empty(0, np.int64)
        if self._has_text_labels:
            classes = self._looked_up(batch, self._target, oddities)
            return np.where(classes >= 0, classes, np.nan), classes
        labels, known = values[self._target], np.array(self._class_names, np.float64)
        order = known.argsort()
        classes = order[known[order][:-1].searchsorted(labels)]
        is_known = known[classes] == labels
        if is_known.all():
            return labels, classes
        unknown = labels[~is_known & ~np.isnan(labels)]
        if len(unknown):
            named = [int(v) if v.is_integer() else v for v in np.unique(unknown)[:_VALUES_NAMED].tolist()]
            oddities.note_unknown(self.table.column_names[self._target], len(unknown), named)
        return np.where(is_known, labels, np.nan), np.where(is_known, classes, NO_CATEGORY)

    def _looked_up(self, batch: Batch, position: int, oddities: Oddities) -> Ints:
        texts, indices = distinct_texts(self.table, batch, position)
        codes = np.array([self._codes[position].get(text, NO_CATEGORY) for text in texts])
        if (codes < 0).any():
            name, counts = self.table.column_names[position], np.bincount(indices, minlength=len(texts))
            is_filled = np.array(list(map(bool, texts)))
            oddities.missing[name] += int(counts[~is_filled].sum())
            if len(unknown := np.flatnonzero((codes < 0) & is_filled)):
                oddities.note_unknown(
                    name, int(counts[unknown].sum()), [texts[i] for i in unknown[:_VALUES_NAMED]]
                )
        looked_up: Ints = codes[indices]
        return looked_up


def _places_of(names: Any) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}

"""Decides, from a new model's first table, what its predictors and classes are."""

import argparse
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from incblocks.cli.learning.reading import chosen, listed, named, with_progress
from incblocks.cli.learning.settings import Settings
from incblocks.errors import LimitError, OptionError
from incblocks.learners.options import MAX_CLASSES
from incblocks.tables.cells import BOOLEANS, Numbers
from incblocks.tables.encoding import ONE_HOT, Column
from incblocks.tables.survey import Census, Kind, kind_of, recount
from incblocks.tables.table import Batch, Table

MOST_CATEGORIES = 1000
MOST_ASKED_CATEGORIES = 100_000
# Up to this many whole numbers are taken for classes, and this many texts for categories even if none repeats.
FEW = 20
_NUMERIC = (Kind.NUMBERS, Kind.BOOLEANS)


@dataclass
class Plan:
    target: str
    columns: list[Column]
    # Empty for a response.
    class_names: list[Any]
    notes: list[str]


class Planner:
    def __init__(self, table: Table, numbers: Numbers, args: argparse.Namespace, settings: Settings) -> None:
        self._table, self._numbers, self._args, self._settings = table, numbers, args, settings
        self._target = table.position(args.target)
        self._target_name = table.column_names[self._target]
        self._needs_classes = args.task == "classification" or bool(settings.class_names)
        self._given = {table.position(name): values for name, values in settings.categories.items()}
        self._forced = {*named(table, args.categorical), *self._given}
        self._needs_classes |= self._target in self._forced
        self._positions = chosen(table, args, self._target)
        self.sample: Batch = table.sample()
        cells = self.sample.columns
        self._kinds = {p: Kind.TEXT if p in self._forced else kind_of(cells[p]) for p in self._positions}
        self._kind = self._target_kind()
        # All the numbers together are the best evidence for the decimal mark.
        numeric = [p for p, kind in (*self._kinds.items(), (self._target, self._kind)) if kind in _NUMERIC]
        numbers.read(self.sample, [p for p in numeric if table.column_names[p]])
        self._censuses = self._new_censuses()
        for census in self._censuses.values():
            census.add(table, numbers, self.sample)
        # Those that the rest of the file could add to.
        self._open = [] if table.is_stream else [c for c in self._censuses.values() if not c.is_full]

    def plan(self) -> Plan:
        """From the first rows, or from the whole file once it has been surveyed."""
        notes: list[str] = []
        columns = [column for p, kind in self._kinds.items() if (column := self._column(p, kind, notes))]
        if not columns:
            raise self._table.error(" ".join(["no column can be used as a predictor.", *notes]))
        classes = self._classes()
        for name, values in [*((c.name, c.categories) for c in columns), (self._target_name, classes)]:
            notes += [
                f"In {name!r}, these look alike but are kept apart: {listed(alike)}."
                for alike in _look_alikes(values)
            ]
        return Plan(self._target_name, columns, classes, notes)

    @property
    def open_names(self) -> set[str]:
        """The columns whose classes or categories are known only from the first rows."""
        return {self._table.column_names[census.position] for census in self._open}

    @property
    def can_be_tried(self) -> bool:
        """Whether the plan must stand unless a label or a category is met that it lacks, which a run would notice."""
        # Values that seldom repeat in the first rows are not the last of their kind.
        return all(2 * len(c.values) <= c.num_filled for c in self._open) and all(
            self._classes() if c.position == self._target else not self._obstacle(c) for c in self._open
        )

    def survey(self) -> bool:
        """Look through the whole file, and say whether it has values that its first rows lack."""
        censuses, self._open = self._open, []
        before = [len(census.values) for census in censuses]
        if censuses:
            batches = self._table.batches([census.position for census in censuses])
            recount(
                censuses, self._table, self._numbers, with_progress(batches, self._table, "Finding classes")
            )
        return before != [len(census.values) for census in censuses]

    def _new_censuses(self) -> dict[int, Census]:
        censuses = {
            p: Census(p, is_text=True, most=MOST_ASKED_CATEGORIES if p in self._forced else MOST_CATEGORIES)
            for p, kind in self._kinds.items()
            if kind is Kind.TEXT and p not in self._given and self._table.column_names[p]
        }
        if not (self._settings.class_names or self._args.task == "regression" or self._kind is Kind.BOOLEANS):
            is_text = self._kind is Kind.TEXT
            censuses[self._target] = Census(
                self._target, is_text, MAX_CLASSES if is_text or self._needs_classes else FEW
            )
        return censuses

    def _target_kind(self) -> Kind:
        if self._target in self._forced:
            return Kind.TEXT
        kind = kind_of(self.sample.columns[self._target], share=1.0 if self._needs_classes else 0.5)
        if self._needs_classes and kind not in (*_NUMERIC, Kind.OTHER):
            return Kind.TEXT
        if kind not in _NUMERIC and (kind is not Kind.TEXT or self._args.task == "regression"):
            raise self._table.error(
                f"the target {self._target_name!r} holds {kind.value}, where numbers are needed"
            )
        return kind

    def _column(self, position: int, kind: Kind, notes: list[str]) -> Column | None:
        name = self._table.column_names[position]
        if not name:
            notes += [f"Column {position + 1} is not used: it has no name."] * (kind is not Kind.NOTHING)
            return None
        if kind in _NUMERIC:
            return Column(name)
        if position in self._given:
            return Column(name, ONE_HOT, tuple(self._given[position]))
        census = self._censuses.get(position)
        reason = self._obstacle(census) if census else f"it holds {kind.value}"
        if census and not reason:
            return Column(name, ONE_HOT, tuple(sorted(census.values)))
        if position in self._forced or self._args.columns:
            raise self._table.error(f"the column {name!r} cannot be used: {reason}")
        notes.append(f"{name!r} is not used: {reason}.")
        return None

    def _obstacle(self, census: Census) -> str:
        count = len(census.values)
        if census.is_full:
            return f"it has more than {census.most:,} different values"
        if census.position not in self._forced and count > max(FEW, census.num_filled / 2):
            return f"it is text that seldom repeats, with {count:,} different values"
        return "" if count else f"it holds {Kind.NOTHING.value}"

    def _classes(self) -> list[Any]:
        kind = self._kind
        if self._args.task == "regression":
            if self._needs_classes:
                raise OptionError("--task regression cannot have classes, or a categorical target")
            return []
        if self._settings.class_names:
            return typed_labels(self._settings.class_names, kind is Kind.TEXT)
        if kind is Kind.BOOLEANS:
            return [False, True]
        labels = self._censuses[self._target]
        values = sorted(labels.values)
        if kind is Kind.NUMBERS:
            is_whole = all(value.is_integer() for value in values)
            repeats = 2 * len(values) <= labels.num_filled or self._args.learner in ("naive-bayes", "ecoc")
            if not (self._needs_classes or len(values) <= 2 or (is_whole and repeats and not labels.is_full)):
                return []
            values = list(map(int, values)) if is_whole else values
        if labels.is_full:
            raise LimitError(
                f"{self._table.name}: the target {self._target_name!r} has more classes "
                f"than the limit of {MAX_CLASSES:,}"
            )
        if len(values) < 2:
            rows = " in the first rows" * self._table.is_stream
            raise self._table.error(
                f"the target {self._target_name!r} has only the value {listed(values)}{rows}: "
                "name all its classes with --set class_names=A,B, or give --task regression"
            )
        return values


def _look_alikes(values: Any) -> Iterator[list[str]]:
    """Texts that differ only in case, width, spacing or a full stop. It may be a slip, or may matter."""
    groups = defaultdict(list)
    for text in (value for value in values if isinstance(value, str)):
        letters = unicodedata.normalize("NFKC", text).casefold().rstrip(".\0")
        groups["".join(letters.split())].append(text)
    return (group for group in groups.values() if len(group) > 1)


def typed_labels(texts: list[str], is_text: bool) -> list[Any]:
    """Labels from the command line, as the kind of value that their column holds."""
    if is_text:
        return list(texts)
    if all(text.lower() in BOOLEANS for text in texts):
        return [text.lower() == "true" for text in texts]
    try:
        numbers = list(map(float, texts))
    except ValueError:
        return list(texts)
    return list(map(int, numbers)) if all(map(float.is_integer, numbers)) else numbers

"""From River's dictionaries, whose keys may come and go, to rows of a fixed width."""

import contextlib
import struct
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from incblocks.errors import InputError, OptionError
from incblocks.kernels.runtime.records import Floats
from incblocks.learners.data.frames import headings, kind_of
from incblocks.learners.data.inputs import as_floats, is_missing


class Keys:
    """The keys that are a model's columns.

    If they were `chosen` by the user, any other key is ignored and an absent one is 0, as in River's sparse
    dictionaries. Otherwise another key is refused, since it may be a slip, and an absent one is missing.
    """

    def __init__(self, keys: Sequence[Hashable], is_chosen: bool, what: str = "x") -> None:
        self.keys, self.is_chosen, self.what = list(keys), is_chosen, what
        self._known = frozenset(self.keys)
        if isinstance(keys, str) or not self.keys or len(self._known) < len(self.keys):
            error = OptionError if is_chosen else InputError
            raise error(
                f"{'features' if is_chosen else what} must hold one or more distinct names: {keys!r:.200}"
            )
        self._absent = 0.0 if is_chosen else np.nan
        self._width = len(self.keys)

    @classmethod
    def first_seen(cls, keys: Any, what: str = "x") -> "Keys":
        """Sorted, since a dictionary's order means nothing."""
        return cls(sorted(keys, key=lambda key: (type(key).__name__, str(key))), False, what)

    def row(self, x: Mapping[Hashable, Any]) -> Floats:
        row = np.empty((1, self._width))
        self._refuse_others(x)
        values = [x.get(key, self._absent) for key in self.keys]
        with contextlib.suppress(struct.error):
            struct.pack_into(f"{self._width}d", row.data, 0, *values)
            return row
        for column, key in enumerate(self.keys):
            value = values[column]
            try:
                struct.pack_into("d", row.data, 8 * column, np.nan if is_missing(value) else value)
            except struct.error:
                raise InputError(f"{self.what}[{key!r}] is {value!r:.60}, which is not a number") from None
        return row

    def rows(self, frame: Any) -> Floats:
        given = headings(frame)
        if not kind_of(frame).endswith(".DataFrame"):
            raise InputError(
                f"{self.what.upper()} must be a pandas or Polars frame, not {type(frame).__name__}"
            )
        if given == self.keys:
            return as_floats(frame, self.what.upper())
        self._refuse_others(given)
        present = set(given)
        columns = [column for column, key in enumerate(self.keys) if key in present]
        rows = np.full((len(frame), self._width), self._absent)
        if columns:
            rows[:, columns] = as_floats(frame[[self.keys[column] for column in columns]], self.what.upper())
        return rows

    def _refuse_others(self, keys: Any) -> None:
        if not self.is_chosen and not self._known.issuperset(keys):
            other = next(key for key in keys if key not in self._known)
            advice = ". If features come and go, list them all in features=[...]" if self.what == "x" else ""
            raise InputError(f"{self.what} has {other!r:.60}, but the model has {self.keys!r:.200}{advice}")

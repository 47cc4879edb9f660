"""The learners' short cut for one row, fed from a dictionary."""

import operator
import struct
from typing import Any

from incblocks.learners.one_row import OneRow
from incblocks.river.rows import Keys


class Shortcut(OneRow):
    def __init__(self, model: Any, keys: Keys) -> None:
        super().__init__(model)
        self._width, self._takes_more = len(keys.keys), keys.is_chosen
        self._values = operator.itemgetter(*keys.keys) if self._width > 1 else lambda x: (x[keys.keys[0]],)
        self._pack = struct.Struct(f"{self._width}d").pack_into
        self._names = getattr(self._learner._targets, "names", [])

    def load(self, row: Any) -> None:
        # A subclass such as defaultdict could add the key that is asked for.
        if type(row) is not dict or not (len(row) == self._width or self._takes_more):
            raise TypeError
        self._pack(self._cells, 0, *self._values(row))

    def label(self) -> Any:
        return self._names[self.choices.item()]

"""A model's kernel state, with the compiled kernels that have been bound to it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from incblocks.kernels.runtime.compiler import compiled
from incblocks.kernels.runtime.marks import Kernel
from incblocks.kernels.runtime.records import Floats
from incblocks.learners.inputs import NO_WEIGHTS

# Work space for chunks up to this size is kept between calls; a larger chunk's is freed after it.
_ROWS_KEPT = 1024


class Engine:
    def __init__(
        self, state: Any, width: int, names: list[str] | None, new_chunk: Callable[[int], Any]
    ) -> None:
        self.state = state
        # The state of the learner itself, which in a wrapper's engine is the one that it wraps.
        self.base = getattr(state, "base", state)
        self.width = width
        self.names = names
        self.new_chunk = new_chunk
        self._entries: dict[Kernel, Kernel] = {}
        self._chunk = new_chunk(1)
        self._chunk_rows = 1
        self._row = np.empty((1, width))
        self._row_cells = self._row[0].data

    def call(self, kernel: Kernel, *arguments: Any) -> Any:
        """Call a kernel on the state. Each kernel must always get the same kinds of argument."""
        entry = self._entries.get(kernel)
        if entry is None:
            entry = self._entries[kernel] = compiled(kernel, self.state, *arguments)
        return entry(self.state, *arguments)

    def call_on_row(self, kernel: Kernel, row: NDArray[Any], target: Floats, weight: float | None) -> Any:
        """Call a kernel that learns, on one row. None means that it is not `width` doubles."""
        try:
            self._row_cells[:] = row.data
        except (ValueError, NotImplementedError):
            return None
        w = NO_WEIGHTS if weight is None else np.array(weight, ndmin=2)
        entry = self._entries.get(kernel)
        if entry is None:
            return self.call(kernel, self._chunk, self._row, target, w)
        return entry(self.state, self._chunk, self._row, target, w)

    def chunk(self, num_rows: int) -> Any:
        if num_rows <= self._chunk_rows:
            return self._chunk
        chunk = self.new_chunk(num_rows)
        if num_rows <= _ROWS_KEPT:
            self._chunk, self._chunk_rows = chunk, num_rows
        return chunk

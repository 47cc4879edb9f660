"""A model's kernel state, with the compiled kernels that have been bound to it."""

from collections.abc import Callable
from typing import Any

from incblocks.kernels.runtime.compiler import compiled
from incblocks.kernels.runtime.marks import Kernel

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

    def call(self, kernel: Kernel, *arguments: Any) -> Any:
        """Call a kernel on the state. Each kernel must always get the same kinds of argument."""
        entry = self._entries.get(kernel)
        if entry is None:
            entry = self._entries[kernel] = compiled(kernel, self.state, *arguments)
        return entry(self.state, *arguments)

    def chunk(self, num_rows: int) -> Any:
        if num_rows <= self._chunk_rows:
            return self._chunk
        chunk = self.new_chunk(num_rows)
        if num_rows <= _ROWS_KEPT:
            self._chunk, self._chunk_rows = chunk, num_rows
        return chunk

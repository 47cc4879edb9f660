"""The kernels that a lowered diagram calls beside its blocks' own."""

from incblocks.blocks.core.signals import is_scalar
from incblocks.kernels.runtime.marks import inline_kernel
from incblocks.kernels.runtime.records import Floats


@inline_kernel
def is_hit(tick: int, period: int) -> bool:
    return period == 1 or tick % period == 0


@inline_kernel
def read_signal(table: Floats, row: int, column: int, signal: Floats) -> None:
    if is_scalar(signal):
        signal[0, 0] = table[row, column]
        return
    for i in range(signal.shape[0]):
        for j in range(signal.shape[1]):
            signal[i, j] = table[row, column + i * signal.shape[1] + j]


@inline_kernel
def write_signal(table: Floats, row: int, column: int, signal: Floats) -> int:
    """Put a signal in a table's row, and return the next column."""
    if is_scalar(signal):
        table[row, column] = signal[0, 0]
        return column + 1
    for i in range(signal.shape[0]):
        for j in range(signal.shape[1]):
            table[row, column + i * signal.shape[1] + j] = signal[i, j]
    return int(column + signal.shape[0] * signal.shape[1])

"""A regressor's responses, as users give them and as kernels see them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from incblocks.errors import InputError
from incblocks.kernels.runtime.records import Floats
from incblocks.learners.data.inputs import FLOAT64, as_column, as_floats


class Responses:
    """Kernels have a column for each response, and a user's array for one is flat. A count of 0 is unknown."""

    is_open = False

    def __init__(self, count: int) -> None:
        self.count = count

    @property
    def width(self) -> int:
        return self.count

    def encode(self, y: Any) -> Floats:
        if isinstance(y, float) and self.count == 1:
            return np.array(y, ndmin=2)
        is_ready = type(y) is np.ndarray and y.dtype is FLOAT64 and y.flags.carray
        values: Floats = y if is_ready else as_floats(y, "y")
        if not self.count and values.ndim == 2 and values.shape[1]:
            return values
        if self.count <= 1:
            return as_column(values, "y")
        if values.ndim < 2:
            values = values.reshape(1, -1) if values.size else values.reshape(0, self.count)
        if values.shape[1:] != (self.count,):
            raise InputError(
                f"y must hold {self.count} responses for each row, but its shape is {np.shape(y)}"
            )
        return values

    def decode(self, predictions: Floats) -> NDArray[Any]:
        return predictions.reshape(-1) if self.count == 1 else predictions

    def adopt_from(self, state: Any) -> None:
        pass

    def complaint(self, status: int, row: int, value: float) -> str:
        verb = "is" if self.count <= 1 else "holds"
        return f"a response is infinite, or above 1e100 in size: y[{row}] {verb} {value}"

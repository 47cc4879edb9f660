"""Short ways to write signals."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blockproof.signals import Bus, Matrix, Signal, encode_signal

Configs = Mapping[str, Any]
# Port name to signal. Its block's oracle knows which are buses.
Signals = Mapping[str, Any]
Numbers = float | Sequence[Any] | NDArray[Any]

NAN = float("nan")
INFINITY = float("inf")


def signal(steps: Numbers, element: str = "double") -> Matrix:
    """Each step is a number, a row, or a list of rows."""
    values = np.array(steps, dtype=np.float64)
    return Matrix(element, values.reshape(len(values), *np.atleast_2d(values[0]).shape))


def columns(steps: Numbers) -> Matrix:
    """Each step is a column."""
    return transposed(signal(steps))


def transposed(matrix: Matrix) -> Matrix:
    return Matrix(matrix.type, matrix.values.transpose(0, 2, 1))


def edited(matrix: Matrix, changes: Mapping[Any, Numbers]) -> Matrix:
    """A copy with other values at these indices: a step, or a step, a row and a column."""
    values = matrix.values.copy()
    for index, value in changes.items():
        values[index] = value
    return Matrix(matrix.type, values)


def at_steps(whole: Signal, steps: Sequence[int]) -> Signal:
    if isinstance(whole, Matrix):
        return Matrix(whole.type, whole.values[list(steps)])
    fields = {name: Matrix(field.type, field.values[list(steps)]) for name, field in whole.fields.items()}
    return Bus(fields, whole.initial)


def initial_values(bus: Bus) -> dict[str, Any]:
    return {name: bus.initial.get(name, np.zeros(field.shape)) for name, field in bus.fields.items()}


def encode_input(given: Signal) -> dict[str, Any]:
    """A bus that has initial values does not repeat them in its first step, so that they must be read."""
    document = encode_signal(given)
    if isinstance(given, Bus) and given.initial:
        for name, value in initial_values(given).items():
            if np.array_equal(value, given.fields[name].values[0], equal_nan=True):
                del document["values"][0][name]
    return document


def example_bus() -> Bus:
    """Four steps of a bus with a field of each type, two of which have initial values."""
    return Bus(
        {
            "level": signal([[[1, 2], [3, 4]], [[1, 2], [3, 4]], [[5, NAN], [7, 8]], [[-1, 0], [0, 0.5]]]),
            "ready": signal([0, 1, 1, 0], "bool"),
            "count": signal([7, 7, 300, 65535], "uint16"),
        },
        {"level": np.array([[NAN, 9], [8, 7]]), "count": np.array([[7.0]])},
    )

"""The least time that a row could take on this processor, from the work that its job cannot do without.

P is the number of predictors and K of classes. The counts leave out all bookkeeping, and assume full vectors.
"""

import functools
import math
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np

# Additions and multiplications in our exp, and in our sine.
_EXP = 30
_SINE = 28
_GRADIENTS_A_ROW = 240


class Work(NamedTuple):
    # Additions, multiplications and comparisons.
    operations: float
    # Divisions and square roots.
    divisions: float = 0


def naive_bayes(P: int, K: int) -> Work:
    return Work(4 * K * P + 8 * P + _EXP * K, 2 * P + K)


def multinomial(P: int, K: int) -> Work:
    """The class that learned needs its logarithms again."""
    return Work(2 * K * P + (1 + _EXP) * P + _EXP * K, P + K)


def categorical(P: int, K: int) -> Work:
    return Work(K * P + (1 + _EXP) * P + _EXP * K, P + K)


def descent(P: int, K: int) -> Work:
    return Work(5 * P)


def scale_invariant(P: int, K: int) -> Work:
    """A classifier moves on about one row in five."""
    share = 0.2 if K else 1.0
    return Work(3 * P + 16 * P * share, 2 * P * share)


def kernel(P: int, K: int, features: int) -> Work:
    entries = max(features // 2, 2 ** math.ceil(math.log2(P)))
    solver = scale_invariant(features, K)
    return Work(entries * (2 * math.log2(P) + 3) + _SINE * features + solver.operations, solver.divisions)


def one_against_all(P: int, K: int) -> Work:
    return Work(5 * P * K)


def one_against_one(P: int, K: int) -> Work:
    return Work(P * K * (K - 1) + 3 * P * (K - 1))


def freerex(P: int, K: int, units: int) -> Work:
    parameters = units * (P + 1 + max(K, 1))
    return Work((4 + 22 + _EXP) * parameters, 3 * parameters)


def lbfgs(P: int, K: int, units: int) -> Work:
    return Work(_GRADIENTS_A_ROW * 4 * units * (P + 1 + max(K, 1)))


def least_seconds(work: Work, predictors: int) -> float:
    """The slowest of the arithmetic, the divider, and reading the row from memory."""
    operation, division, byte = _costs()
    return max(work.operations * operation, work.divisions * division, 8 * predictors * byte)


def _multiply_and_add(values: Any, repeats: int) -> None:
    for _ in range(repeats):
        for j in range(len(values)):
            value = values[j]
            for _ in range(8):
                value = value * 0.5 + 0.25
            values[j] = value


def _divide(values: Any, repeats: int) -> None:
    for _ in range(repeats):
        for j in range(len(values)):
            values[j] = 1.0 / math.sqrt(values[j])


def _best(run: Callable[[], Any]) -> float:
    times = []
    for _ in range(6):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


@functools.cache
def _costs() -> tuple[float, float, float]:
    """The seconds for one operation, one division and one byte, each at its fastest."""
    cached, large, repeats = np.ones(2048), np.ones(12_000_000), 2000
    multiply_and_add, divide = (
        numba.njit(error_model="numpy")(loop) for loop in (_multiply_and_add, _divide)
    )
    return (
        _best(lambda: multiply_and_add(cached, repeats)) / (16 * cached.size * repeats),
        _best(lambda: divide(cached, repeats)) / (2 * cached.size * repeats),
        _best(large.max) / large.nbytes,
    )

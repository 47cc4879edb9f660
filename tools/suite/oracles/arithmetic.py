"""Sums and functions that are rounded once, so that the suite's files come out the same on every platform."""

import math
from collections.abc import Callable, Iterable
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from typing import Any

import numpy as np

from blockproof.signals import Array

_WIDE = Context(prec=40, traps=[])


def _rounded_once(function: Callable[[Decimal], Decimal]) -> Callable[[float], float]:
    def of_a_double(x: float) -> float:
        with localcontext(_WIDE):
            return float(function(Decimal(float(x))))

    return of_a_double


def _series(x: Decimal, first_power: int) -> Decimal:
    if abs(x) > 30:
        raise ValueError(f"an angle of {x} would leave too few digits")
    terms = [x if first_power else Decimal(1)]
    while abs(terms[-1]) > Decimal("1e-40") * abs(terms[0]):
        power = first_power + 2 * len(terms)
        terms.append(-terms[-1] * x * x / (power * (power - 1)))
    return sum(terms, Decimal(0))


exp = _rounded_once(Decimal.exp)
log = _rounded_once(Decimal.ln)
cos = _rounded_once(lambda x: _series(x, 0))
sin = _rounded_once(lambda x: _series(x, 1))
tanh = _rounded_once(lambda x: 1 - 2 / ((2 * x).exp() + 1))
logistic = _rounded_once(lambda x: 1 / (1 + (-x).exp()))
softplus = _rounded_once(lambda x: (1 + x.exp()).ln())


def total(values: Iterable[Any]) -> float:
    return math.fsum(values)


def dot(a: Any, b: Any) -> float:
    return total(np.multiply(a, b))


def norm(a: Any) -> float:
    return math.sqrt(dot(a, a))


def product(matrix: Any, vector: Any) -> Array:
    return np.array([dot(row, vector) for row in matrix])


def weighted_mean(rows: Any, weights: Any) -> Array:
    return product(np.transpose(rows), weights) / total(weights)


def moments(rows: Any, weights: Any) -> tuple[Array, Array]:
    """Each column's mean and population deviation, of which one that is only rounding counts as 0."""
    # In fractions, since a solver that ignores scale would magnify a constant column's rounding.
    shares = [Fraction(weight) for weight in weights]
    sums = [sum(share * Fraction(x) for share, x in zip(shares, column, strict=True)) for column in rows.T]
    mean = np.array([float(each / sum(shares)) for each in sums])
    deviation = np.sqrt(weighted_mean(np.square(rows - mean), weights))
    return mean, np.where(deviation > 1e-12 * np.abs(mean), deviation, 0.0)


def standardized(x: Any, mean: Any, deviation: Any) -> Array:
    return np.asarray(np.clip((x - mean) / np.where(np.greater(deviation, 0), deviation, 1.0), -1e100, 1e100))


def exceeds(a: Any, b: Any) -> bool:
    """A case may have a true tie, but none that rounding could decide."""
    if 0 < abs(a - b) * 10**9 < abs(a):
        raise ValueError(f"{a} and {b} are too close to call")
    return bool(a > b)

"""The linear solvers, written plainly from their definitions. Each starts from nothing, and runs over all its rows."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from blockproof.signals import Array
from suite.oracles.arithmetic import dot, exceeds, logistic, product

# Rows, their targets, and their relative weights.
Batch = tuple[Any, Any, Any]


def derivative(loss: str, f: float, y: float, epsilon: float) -> float:
    if loss == "hinge":
        return -y if exceeds(1, y * f) else 0.0
    if loss == "logistic":
        return -y * logistic(-y * f)
    if loss == "leastsquares":
        return f - y
    return math.copysign(1, f - y) if exceeds(abs(f - y), epsilon) else 0.0


def with_ones(Z: Any) -> Array:
    return np.column_stack([Z, np.ones(len(Z))])


def scinol2(
    Z: Any,
    y: Any,
    loss: str,
    t: Any = None,
    start: Any = 0.0,
    epsilon: float = 0.1,
    order: Any = slice(None),
    fits_last: bool = True,
    sizes: Any = 0.0,
) -> Array:
    """The coefficients of Z's columns. `t` has the training weights as they came, and `order` is the shuffle."""
    t = np.ones(len(y)) if t is None else t
    is_regression, d = loss in ("insensitive", "leastsquares"), Z.shape[1]
    G, S, M = np.zeros(d), np.zeros(d), np.append(sizes + np.zeros(d - 1), 0)
    is_free = np.append(np.ones(d - 1), fits_last)
    eta, start, R, Y = is_free * (not is_regression), start + np.zeros(d), 0.0, 0.0

    def bets() -> Any:
        D = np.sqrt(S + M * M)
        D[D == 0] = np.inf
        return eta * np.sign(G) * np.minimum(np.abs(G / D), 1) / (2 * D)

    for z, target, u in zip(Z[order], y[order], _relative(t, np.maximum.accumulate(t))[order], strict=True):
        if is_regression:
            rise = max(abs(target - dot(start, z)) - Y, 0)
            Y, eta = Y + rise, eta + is_free * min(1, 8 / is_free.sum()) * rise
        M = np.maximum(M, np.abs(z))
        a = bets()
        g = derivative(loss, dot(start + a, z), target, epsilon)
        if loss == "leastsquares":
            R = max(R, abs(g))
            g = g / R if R else 0.0
        G, S, eta = G - u * g * z, S + np.square(u * g * z), eta - u * g * z * a
    return np.asarray(start + bets())


def descent(
    batches: Sequence[Batch],
    loss: str,
    rate: float,
    penalty: float,
    solver: str = "sgd",
    decays: bool = True,
    epsilon: float = 0.1,
    start: Any = 0.0,
    fits_bias: bool = True,
) -> Array:
    """The coefficients, and then the bias."""
    beta = mean = start + np.zeros(batches[0][0].shape[1] + 1)
    for step, (rows, y, u) in enumerate(batches, start=1):
        Z, slowing = with_ones(rows), 1 + penalty * rate * step if decays else 1.0
        gamma = rate / (slowing if solver == "sgd" else math.sqrt(slowing * math.sqrt(slowing)))
        g = [derivative(loss, f, target, epsilon) for f, target in zip(product(Z, beta), y, strict=True)]
        slope = product(Z.T, u * g) / len(y)
        beta = beta - gamma * np.append(slope[:-1] + penalty * beta[:-1], slope[-1] * fits_bias)
        mean = mean + (beta - mean) / step
    return np.asarray(beta if solver == "sgd" else mean)


def over_the_mean_so_far(t: Any) -> Array:
    return _relative(t, np.cumsum(t) / np.arange(1, len(t) + 1))


def _relative(t: Any, usual: Any) -> Array:
    return np.asarray(t / np.where(usual > 0, usual, 1.0))

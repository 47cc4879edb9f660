"""MATLAB's random numbers, and the streams that MathWorks' drift detection examples draw from them."""

import functools
import math
from typing import Any

import numpy as np

from blockproof.signals import Array

TAIL = 3.6541528853610088


def density(t: float) -> float:
    return math.exp(-t * t / 2)


def ziggurat_edges() -> list[float]:
    area = TAIL * density(TAIL) + math.sqrt(math.pi / 2) * math.erfc(TAIL / math.sqrt(2))
    edges = [area / density(TAIL), TAIL]
    while len(edges) < 256:
        edges.append(math.sqrt(-2 * math.log(area / edges[-1] + density(edges[-1]))))
    return [0.0, *reversed(edges)]


EDGES = ziggurat_edges()


class MatlabRandom:
    """`rng(seed)`: a Mersenne twister, with a ziggurat of 256 layers for `randn`."""

    def __init__(self, seed: int) -> None:
        self.words = np.random.MT19937()
        state: Any = np.random.RandomState(seed or 5489).get_state(legacy=False)
        self.words.state = state
        self.rand = np.random.Generator(self.words).random

    def randn(self, count: int) -> Array:
        return np.array([self._normal() for _ in range(count)])

    def _normal(self) -> float:
        while True:
            u, v = map(int, self.words.random_raw(2))
            layer = (v >> 24) + 1
            outer, inner = EDGES[layer], EDGES[layer - 1]
            z = (((u >> 3 << 24) + v % 2**24) * 2.0**-52 - 1) * outer
            if abs(z) <= inner:
                return z
            assert layer < 256, "these runs never reach the tail"
            if density(outer) + self.rand() * (density(inner) - density(outer)) < density(z):
                return z


@functools.cache
def error_bits() -> Array:
    return (MatlabRandom(1234).rand(3000) < np.repeat([0.1, 0.6], [1000, 2000])).astype(float)


@functools.cache
def shifted_normals(before: int, after: int) -> Array:
    z = MatlabRandom(1234).randn(before + after)
    return np.concatenate([2 + 0.75 * z[:before], 4 + z[before:]])

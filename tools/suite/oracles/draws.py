"""Our own choices of random numbers, as the rules state them."""

import math
from typing import Any

import numpy as np

from suite.buses import Fields
from suite.oracles.arithmetic import norm

_M1, _M2 = 4294967087, 4294944443


def stream(random_state: int, number: int) -> np.random.RandomState:
    return np.random.RandomState([random_state % 2**32, random_state // 2**32, number])


class Mrg32k3a:
    def __init__(self, random_state: int) -> None:
        words = stream(random_state, 0).randint(1, _M2, 6, np.int64).tolist()
        self.first, self.second = words[:3], words[3:]

    def uniform(self) -> float:
        self.first.append((1403580 * self.first[-2] - 810728 * self.first[-3]) % _M1)
        self.second.append((527612 * self.second[-1] - 1370589 * self.second[-3]) % _M2)
        return float(((self.first[-1] - self.second[-1]) % _M1 or _M1) / (_M1 + 1))

    def shuffled(self, items: list[int]) -> list[int]:
        items = list(items)
        for i in range(1, len(items)):
            j = math.floor(self.uniform() * (i + 1))
            items[i], items[j] = items[j], items[i]
        return items


def fastfood_shape(width: int, num_features: int) -> tuple[int, int]:
    """The entries in a block, and the blocks."""
    padded = 2 ** math.ceil(math.log2(width))
    return padded, math.ceil(math.ceil(num_features / 2) / padded)


def fastfood(random: np.random.RandomState, width: int, num_features: int) -> Fields:
    """One learner's rows of the bus's four feature fields."""
    padded, blocks = shape = fastfood_shape(width, num_features)
    gaussians = random.standard_normal(shape)
    signs = np.where(random.random_sample(shape) < 0.5, -1.0, 1.0)
    places = random.random_sample(shape).argsort(axis=0) * blocks + np.arange(blocks) + 1
    lengths = np.sqrt(random.chisquare(padded, shape) / padded) / [norm(block) for block in gaussians.T]
    parts: dict[str, Any] = {
        "Signs": signs,
        "Permutation": places,
        "Gaussians": gaussians,
        "Lengths": lengths,
    }
    return {name: values.ravel() for name, values in parts.items()}

"""The coding designs, as lists of columns."""

import itertools
import math
from collections.abc import Iterable

import numpy as np

from blockproof.signals import Array
from suite.oracles.draws import stream
from suite.signals import Configs

Column = tuple[int, ...]


def coding_matrix(configs: Configs, count: int) -> Array:
    name, classes = configs.get("Coding", "onevsone"), range(count)
    columns: Iterable[Column]
    if name == "custom":
        columns = zip(*configs["Coding Matrix"], strict=True)
    elif name == "onevsall":
        columns = (tuple(1 if k == j else -1 for k in classes) for j in classes)
    elif name == "ordinal":
        columns = (tuple(-1 if k <= j else 1 for k in classes) for j in classes)
    elif name.endswith("complete"):
        columns = _complete(name == "binarycomplete", count)
    elif name.endswith("random"):
        columns = _best_draw(name == "denserandom", count, configs.get("Random State", 0))
    else:
        columns = (tuple((k == a) - (k == b) for k in classes) for a, b in itertools.combinations(classes, 2))
    return np.array(_useful(columns), dtype=np.float64).T


def _useful(columns: Iterable[Column]) -> list[Column]:
    kept: list[Column] = []
    for column in columns:
        if {-1, 1} <= set(column) and column not in kept and tuple(-entry for entry in column) not in kept:
            kept.append(column)
    return kept


def _complete(is_dense: bool, count: int) -> list[Column]:
    every = itertools.product((-1, 1) if is_dense else (-1, 0, 1), repeat=count)
    return _useful(column for column in every if column > (0,) * count)


def _separation(columns: list[Column], count: int) -> int:
    pairs = itertools.combinations(range(count), 2)
    return min(sum(column[a] * column[b] < 0 for column in columns) for a, b in pairs)


def _best_draw(is_dense: bool, count: int, random_state: int) -> list[Column]:
    entries, size = (
        np.array((-1, 1) if is_dense else (-1, 0, 0, 1)),
        (10 if is_dense else 15) * math.log2(count),
    )
    random, best = stream(random_state, 2**32 - 1), list[Column]()
    for _ in range(10_000):
        draw = entries[(len(entries) * random.random_sample((count, math.ceil(size)))).astype(int)]
        best = max(
            best, _useful(map(tuple, draw.T.tolist())), key=lambda columns: _separation(columns, count)
        )
        # No draw can do better than every column there is.
        if _separation(best, count) == _separation(_complete(is_dense, count), count):
            break
    return best

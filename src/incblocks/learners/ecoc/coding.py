"""Coding matrices: a row for each class, a column for each binary learner, and -1, 0 or 1 in each place."""

import functools
import itertools
import math
from typing import Any

import numpy as np

from incblocks.errors import LimitError, OptionError
from incblocks.kernels.runtime.records import Floats
from incblocks.learners import options
from incblocks.learners.seeds import legacy_random

DESIGNS = (
    "onevsone",
    "allpairs",
    "onevsall",
    "ordinal",
    "binarycomplete",
    "ternarycomplete",
    "denserandom",
    "sparserandom",
)
MAX_ENTRIES = 20_000_000
_DRAWS = 10_000
# Fewer are drawn where comparing them all would take more multiplications than this.
_MOST_WORK = 2e9


def read_coding(coding: Any, num_classes: int, random_state: int) -> Floats:
    if not isinstance(coding, str):
        return _checked(coding, num_classes)
    name = options.one_of("coding", coding, DESIGNS, " or a matrix")
    if num_classes * _num_columns(name, num_classes) > MAX_ENTRIES:
        raise LimitError(
            f"the {name} coding of {num_classes:,} classes has more entries than the limit of {MAX_ENTRIES:,}"
        )
    return _design(name, num_classes, random_state if name.endswith("random") else 0)


def _num_columns(name: str, classes: int) -> int:
    counts = {
        "onevsall": classes,
        "ordinal": classes - 1,
        "binarycomplete": 2 ** (classes - 1) - 1,
        "ternarycomplete": (3**classes - 2 ** (classes + 1) + 1) // 2,
        "denserandom": math.ceil(10 * math.log2(classes)),
        "sparserandom": math.ceil(15 * math.log2(classes)),
    }
    return int(counts.get(name, classes * (classes - 1) // 2))


@functools.lru_cache(maxsize=8)
def _design(name: str, classes: int, random_state: int) -> Floats:
    identity = np.eye(classes)
    if name.endswith("random"):
        return _best_random(name, classes, random_state)
    if name.endswith("complete"):
        entries = (-1.0, 1.0) if name == "binarycomplete" else (-1.0, 0.0, 1.0)
        columns = np.array(list(itertools.product(entries, repeat=classes))).T
        return _useful(columns[:, _leading_signs(columns) > 0])
    if name == "ordinal":
        return np.where(np.arange(classes)[:, None] <= np.arange(classes - 1), -1.0, 1.0)
    if name == "onevsall":
        return _useful(2 * identity - 1)
    first, second = np.triu_indices(classes, 1)
    coding, columns = np.zeros((classes, len(first))), np.arange(len(first))
    coding[first, columns], coding[second, columns] = 1.0, -1.0
    return coding


def _best_random(name: str, classes: int, random_state: int) -> Floats:
    """The draw whose closest two rows are opposed in the most columns."""
    random, shape = legacy_random(random_state, 2**32 - 1), (classes, _num_columns(name, classes))
    entries = np.array([-1.0, 1.0] if name == "denserandom" else [-1.0, 0.0, 0.0, 1.0])
    best, best_separation = np.empty((classes, 0)), -1.0
    for _ in range(int(min(_DRAWS, max(_MOST_WORK / (classes * classes * shape[1]), 10)))):
        draw = entries[(random.random_sample(shape) * len(entries)).astype(int)]
        if _separation(draw) > best_separation:
            useful = _useful(draw)
            if _separation(useful) > best_separation and len(np.unique(useful, axis=0)) == classes:
                best, best_separation = useful, _separation(useful)
    return best


def _separation(matrix: Floats) -> float:
    opposed = (np.abs(matrix) @ np.abs(matrix).T - matrix @ matrix.T) / 2
    np.fill_diagonal(opposed, np.inf)
    return float(opposed.min())


def _leading_signs(matrix: Floats) -> Any:
    return matrix[(matrix != 0).argmax(axis=0), np.arange(matrix.shape[1])]


def _useful(matrix: Floats) -> Floats:
    """The columns that have both signs, and neither repeat nor mirror an earlier one."""
    matrix = matrix[:, (matrix > 0).any(axis=0) & (matrix < 0).any(axis=0)]
    _, firsts = np.unique(matrix * _leading_signs(matrix) + 0.0, axis=1, return_index=True)
    return np.ascontiguousarray(matrix[:, np.sort(firsts)])


def _checked(coding: Any, num_classes: int) -> Floats:
    matrix = options.doubles(coding)
    if (
        matrix.ndim != 2
        or len(matrix) != num_classes
        or not matrix.size
        or not np.isin(matrix, (-1, 0, 1)).all()
    ):
        raise OptionError(
            f"coding must be a design's name, or a matrix of -1, 0 and 1 with {num_classes} rows"
        )
    if _useful(matrix).shape != matrix.shape:
        raise OptionError("each column of coding needs both signs, and none may repeat or mirror another")
    if len(np.unique(matrix + 0.0, axis=0)) < num_classes or not matrix.any(axis=1).all():
        raise OptionError("the rows of coding must be distinct, and none may be all zeros")
    return matrix

"""Seeded inputs in short decimals: labelled streams, and naive Bayes buses that suit them."""

import csv
import math
from collections.abc import Sequence
from importlib import resources
from random import Random
from typing import Any

import numpy as np

from blockproof.signals import Array, Bus, Matrix
from suite.kinds import CLASSES
from suite.signals import Numbers, signal


# Only Random.random is promised to give the same numbers in every version of Python.
def _between(draws: Random, low: float, high: float) -> float:
    return low + (high - low) * draws.random()


def _centre(k: int, j: int) -> float:
    return 0.9 * ((k + j) % 3) + 0.4 * k - 0.5 * j


def labelled(
    seed: int, steps: int, rows: int = 1, predictors: int = 2, names: Sequence[float] = CLASSES
) -> dict[str, Matrix]:
    """x and y from classes that overlap. Each class comes once, and then the later ones more often."""
    draws, count = Random(seed), len(names)
    positions = [i if i < count else int(count * draws.random() ** 0.7) for i in range(steps * rows)]
    x = [
        [
            round(_centre(k, j) + sum(_between(draws, -1, 1) for _ in range(3)), 2) + 0.0
            for j in range(predictors)
        ]
        for k in positions
    ]
    return {
        "x": signal(np.reshape(x, (steps, rows, predictors))),
        "y": signal(np.reshape([names[k] for k in positions], (steps, rows, 1))),
    }


def measured(
    seed: int, steps: int, rows: int = 1, predictors: int = 2, responses: int = 1
) -> dict[str, Matrix]:
    """x, and responses that are nearly linear in it, around a level that is not 0."""
    x = labelled(seed, steps, rows, predictors)["x"]
    slopes = [[(1.5 - q) * (-1) ** j / (j + 1) for j in range(predictors)] for q in range(responses)]
    y = (
        3
        + (x.values[:, :, None] * slopes).sum(axis=3)
        + decimals(Random(-seed), (steps, rows, responses), -0.5, 0.5)
    )
    return {"x": x, "y": signal((y + 1e-6).round(2) + 0.0)}


def decimals(draws: Random, shape: tuple[int, ...], low: float = -1, high: float = 1) -> Array:
    return np.reshape([round(_between(draws, low, high), 2) + 0.0 for _ in range(math.prod(shape))], shape)


def weights(seed: int, steps: int, rows: int = 1) -> Matrix:
    """Quarters, so that their sums are exact and a tie between classes is a true one."""
    draws = Random(seed)
    return signal([[[int(_between(draws, 1, 13)) / 4] for _ in range(rows)] for _ in range(steps)])


def model(
    steps: int,
    means: Numbers,
    deviations: Numbers,
    prior: Numbers,
    *,
    can_predict: Numbers = 1,
    is_warm: Numbers = 1,
    majority: Numbers | None = None,
) -> Bus:
    """Each field is given once, or for every step."""
    shape = (steps, *np.shape(means)[-2:])
    priors = np.broadcast_to(prior, shape[:2])

    def scalars(values: Numbers, element: str) -> Matrix:
        return signal(np.broadcast_to(values, steps), element)

    return Bus(
        {
            "DistrMean": signal(np.broadcast_to(means, shape)),
            "DistrStd": signal(np.broadcast_to(deviations, shape)),
            "Prior": signal(priors[:, :, None]),
            "CanPredict": scalars(can_predict, "bool"),
            "IsWarm": scalars(is_warm, "bool"),
            "MajorityClass": scalars(priors.argmax(axis=1) + 1 if majority is None else majority, "uint16"),
        }
    )


def moving_model(seed: int, steps: int, predictors: int = 2, count: int = 3, is_warm: Numbers = 1) -> Bus:
    """A rough model of a labelled stream, in which every number changes at every step."""
    draws, cells = Random(seed), [(k, j) for k in range(count) for j in range(predictors)]
    means = [
        [round(_centre(k, j) + _between(draws, -0.3, 0.3), 2) + 0.0 for k, j in cells] for _ in range(steps)
    ]
    deviations = [[round(_between(draws, 0.6, 1.7), 2) for _ in cells] for _ in range(steps)]
    hundredths = [[int(_between(draws, 5, 100 / count)) for _ in range(count - 1)] for _ in range(steps)]
    prior = [np.roll([*some, 100 - sum(some)], step) / 100 for step, some in enumerate(hundredths)]
    shape = (steps, count, predictors)
    return model(steps, np.reshape(means, shape), np.reshape(deviations, shape), prior, is_warm=is_warm)


def scored_stream(
    seed: int,
    steps: int,
    rows: int = 1,
    predictors: int = 2,
    names: Sequence[float] = CLASSES,
    is_warm: Numbers = 1,
) -> dict[str, Any]:
    bus = moving_model(seed + 1000, steps, predictors, len(names), is_warm)
    return {"mdl": bus, **labelled(seed, steps, rows, predictors, names)}


def iris() -> tuple[Array, Array]:
    """Fisher's 150 flowers in their usual order, and their species as 1, 2 and 3."""
    lines = resources.files("blockproof.rig").joinpath("iris.csv").read_text(encoding="utf-8").splitlines()
    table = np.array(list(csv.reader(lines[1:])), dtype=np.float64)
    return table[:, :4], table[:, 4]


def iris_model(steps: int) -> Bus:
    """The model of MathWorks' batch examples: equal priors, and deviations that divide by n − 1."""
    x, y = iris()
    species = [x[y == name] for name in CLASSES]
    means = [flowers.mean(axis=0).round(3) for flowers in species]
    deviations = [flowers.std(axis=0, ddof=1).round(10) for flowers in species]
    return model(steps, means, deviations, [1 / 3] * 3)

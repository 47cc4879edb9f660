"""Reads a job's inputs as observations."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from blockproof.signals import Array
from suite.kinds import CLASSES
from suite.signals import Configs, Signals

LARGEST = 1e100
SMALLEST_WEIGHT = 1e-100
# The numbers of predictors and of responses.
Widths = tuple[int, int]


class Observation(NamedTuple):
    x: list[float]
    # The label, or the responses.
    y: list[float]
    # The label's position in Class Names, or None.
    truth: int | None
    weight: float

    def is_usable(self, is_regression: bool = False) -> bool:
        has_target = is_ordinary(self.y) if is_regression else self.truth is not None
        return has_target and self.weight >= SMALLEST_WEIGHT and is_ordinary(self.x)


def is_ordinary(x: Sequence[float]) -> bool:
    return all(abs(value) <= LARGEST for value in x)


def class_names(configs: Configs) -> list[float]:
    return [float(name) for name in np.ravel(configs.get("Class Names", CLASSES))]


def predictors(configs: Configs, inputs: Signals) -> Array:
    """Steps × observations × predictors."""
    x: Array = inputs["x"].values
    return x.transpose(0, 2, 1) if configs.get("Observations In") == "columns" else x


def widths_of(configs: Configs, inputs: Signals) -> Widths:
    return predictors(configs, inputs).shape[2], inputs["y"].shape[1]


def chunks(configs: Configs, inputs: Signals) -> Iterator[list[Observation]]:
    names = class_names(configs)
    for step, rows in enumerate(predictors(configs, inputs).tolist()):
        weights = inputs["w"].values[step, :, 0].tolist() if "w" in inputs else [1.0] * len(rows)
        yield [
            Observation(x, y, names.index(y[0]) if y[0] in names else None, weight)
            for x, y, weight in zip(rows, inputs["y"].values[step].tolist(), weights, strict=True)
        ]


def is_reset(inputs: Signals, step: int) -> bool:
    return "reset" in inputs and bool(inputs["reset"].values[step].item() > 0)

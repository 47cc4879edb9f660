"""The benchmark's data."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

LEVELS = 4


@dataclass(frozen=True)
class Stream:
    X: NDArray[np.float64]
    # A response, or the position of a class.
    y: NDArray[Any]
    # 0 for regression.
    num_classes: int
    weights: NDArray[np.float64] | None = None
    has_text_labels: bool = False
    is_categorical: bool = False

    def __len__(self) -> int:
        return len(self.y)

    @property
    def width(self) -> int:
        return int(self.X.shape[1])

    @property
    def class_names(self) -> list[Any]:
        return [f"class {k}" if self.has_text_labels else k for k in range(self.num_classes)]

    @property
    def targets(self) -> NDArray[Any]:
        return np.array(self.class_names, dtype=object)[self.y] if self.has_text_labels else self.y

    @property
    def trivial_loss(self) -> float:
        """The error rate of a guess, or the squared error of the mean."""
        return 1 - 1 / self.num_classes if self.num_classes else float(self.y.var())

    def first(self, rows: int) -> "Stream":
        weights = None if self.weights is None else self.weights[:rows]
        return replace(self, X=self.X[:rows], y=self.y[:rows], weights=weights)

    def rows(self) -> list[tuple[Any, Any, Any]]:
        weights = [None] * len(self) if self.weights is None else self.weights.tolist()
        return list(zip(self.X, self.targets.tolist(), weights, strict=True))

    def chunks(self, size: int) -> list[tuple[Any, Any, Any]]:
        targets, parts = self.targets, [slice(i, i + size) for i in range(0, len(self), size)]
        return [(self.X[p], targets[p], None if self.weights is None else self.weights[p]) for p in parts]

    def loss(self, predictions: Any) -> float:
        """Of predictions for the last rows."""
        predicted = np.asarray(predictions, dtype=object if self.has_text_labels else float).ravel()
        actual = self.targets[len(self) - len(predicted) :]
        return float(np.mean(predicted != actual if self.num_classes else (predicted - actual) ** 2))


def gaussian_classes(rows: int, predictors: int, classes: int) -> Stream:
    """Unit Gaussians around class means drawn from N(0, 4/P), so that any width is about as hard."""
    random = np.random.default_rng(0)
    means = random.normal(scale=(4 / predictors) ** 0.5, size=(classes, predictors))
    y = random.integers(classes, size=rows)
    return Stream(means[y] + random.normal(size=(rows, predictors)), y, classes)


def weighted_classes(rows: int, predictors: int, classes: int) -> Stream:
    weights = np.random.default_rng(1).uniform(0.5, 1.5, rows)
    return replace(gaussian_classes(rows, predictors, classes), weights=weights)


def named_classes(rows: int, predictors: int, classes: int) -> Stream:
    return replace(gaussian_classes(rows, predictors, classes), has_text_labels=True)


def counts(rows: int, predictors: int, classes: int) -> Stream:
    stream = gaussian_classes(rows, predictors, classes)
    return replace(stream, X=np.floor(np.exp(0.5 * stream.X + 1)))


def categories(rows: int, predictors: int, classes: int) -> Stream:
    stream = gaussian_classes(rows, predictors, classes)
    levels = np.clip(np.floor(stream.X + LEVELS / 2), 0, LEVELS - 1)
    return replace(stream, X=levels, is_categorical=True)


def rotating_classes(rows: int, predictors: int, classes: int) -> Stream:
    """The labels move round every 5,000 rows."""
    stream = gaussian_classes(rows, predictors, classes)
    return replace(stream, y=(stream.y + np.arange(rows) // 5000) % classes)


def linear_responses(rows: int, predictors: int, classes: int) -> Stream:
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, predictors))
    slopes = random.normal(scale=predictors**-0.5, size=predictors)
    return Stream(X, X @ slopes + random.normal(scale=0.1, size=rows), 0)

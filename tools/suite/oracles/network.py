"""A network's outputs, its objective and the gradient, a row at a time."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from blockproof.signals import Array
from suite.oracles.arithmetic import dot, exp, log, logistic, product, tanh, total, weighted_mean

# Each activation, and its derivative in terms of its value.
_ACTIVATIONS: dict[str, tuple[Callable[[float], float], Callable[[Any], Any]]] = {
    "relu": (lambda z: max(z, 0.0), lambda a: a > 0),
    "tanh": (tanh, lambda a: 1 - a * a),
    "sigmoid": (logistic, lambda a: a * (1 - a)),
    "none": (lambda z: z, lambda _: 1.0),
}


class Example(NamedTuple):
    """The predictors, the responses or the class indicator, and the training weight."""

    x: Array
    y: Array
    weight: float


def softmax(z: Any) -> Array:
    odds = [exp(each - max(z)) for each in z]
    return np.asarray(np.array(odds) / total(odds))


@dataclass(frozen=True)
class Shape:
    """`widths` runs from the predictors to the outputs. θ has each layer's weights row by row, and then its biases."""

    widths: Sequence[int]
    activations: Sequence[str]
    is_classifier: bool = False

    @property
    def sizes(self) -> list[tuple[int, int]]:
        return list(zip(self.widths[1:], self.widths, strict=False))

    def layers(self, theta: Array) -> list[tuple[Array, Array]]:
        """Views of θ."""
        parts = np.split(theta, np.cumsum([size for outs, ins in self.sizes for size in (outs * ins, outs)]))
        return [(parts[2 * i].reshape(size), parts[2 * i + 1]) for i, size in enumerate(self.sizes)]

    def weights_alone(self, theta: Array) -> Array:
        return flat([(weights, 0 * biases) for weights, biases in self.layers(theta)])

    def forward(self, theta: Array, x: Array) -> list[Array]:
        """The predictors, and then what each layer gives."""
        values = [x]
        for (weights, biases), name in zip(self.layers(theta), [*self.activations, "none"], strict=True):
            values.append(np.array(list(map(_ACTIVATIONS[name][0], product(weights, values[-1]) + biases))))
        return values

    def shown(self, z: Array) -> Array:
        return softmax(z) if self.is_classifier else z

    def row_objective(self, theta: Array, row: Example, limit: float) -> Array:
        """The loss, and then its gradient. A loss above the limit counts for less."""
        *values, z = self.forward(theta, row.x)
        delta = self.shown(z) - row.y
        if self.is_classifier:
            loss = max(z) + log(total(exp(each - max(z)) for each in z)) - dot(z, row.y)
        else:
            loss, delta = dot(delta, delta) / (2 * len(z)), delta / len(z)
        if loss > limit:
            loss, delta = 2 * math.sqrt(limit * loss) - limit, delta * math.sqrt(limit / loss)
        slopes: list[tuple[Array, Array]] = []
        stages = zip(self.layers(theta), values, ["none", *self.activations], strict=True)
        for (weights, _), inputs, name in reversed(list(stages)):
            slopes.insert(0, (np.outer(delta, inputs), delta))
            delta = product(weights.T, delta) * _ACTIVATIONS[name][1](inputs)
        return np.append(loss, flat(slopes))

    def objective(
        self, theta: Array, rows: Sequence[Example], penalty: Any = 0.0, limit: float = math.inf
    ) -> tuple[float, Array]:
        mean = weighted_mean(
            [self.row_objective(theta, row, limit) for row in rows], [row.weight for row in rows]
        )
        weights = self.weights_alone(theta)
        return mean[0] + dot(penalty * weights, weights) / 2, mean[1:] + penalty * weights


def flat(layers: Any) -> Array:
    return np.concatenate([np.ravel(part) for layer in layers for part in layer], dtype=np.float64)

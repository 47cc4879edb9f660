"""What the oracles of all Fit blocks share."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from blockproof.signals import Array
from suite.buses import TRANSFORMS, Fields, as_bus, column
from suite.oracles.rows import Observation, Widths, chunks, class_names, is_reset, widths_of
from suite.signals import Configs, Signals


def prior_of(configs: Configs, class_weights: Sequence[Any]) -> list[float]:
    shares: Any = {
        "empirical": class_weights,
        "uniform": [1] * len(class_weights),
        "custom": [Fraction(value) for value in configs.get("Prior Values", [])],
    }[configs.get("Prior", "empirical")]
    return [float(share / (sum(shares) or 1)) for share in shares]


def under_prior(classes: Any, weights: Any, prior: Any) -> Array:
    """Each weight, times its class's prior, over that class's share of the weight so far."""
    so_far = np.cumsum(weights[:, None] * (classes[:, None] == np.arange(len(prior))), axis=0)
    shares = so_far[np.arange(len(classes)), classes] / np.cumsum(weights)
    return np.asarray(weights * np.array(prior)[classes] / sum(prior) / shares)


class Learner:
    """`is_reset` says that it stands for one that has been reset, and so has lost any coefficients it was given."""

    is_regression = False

    def __init__(self, configs: Configs, widths: Widths, is_reset: bool) -> None:
        self.configs, self.is_reset = configs, is_reset
        self.width, self.num_responses = widths
        self.seen: list[Observation] = []
        # The observations that count towards the warm-up.
        self.count = 0

    def fit(self, chunk: list[Observation]) -> None:
        if rows := [row for row in chunk if row.is_usable(self.is_regression)]:
            self.seen += rows
            self._learn(rows)

    def fields(self) -> Fields:
        raise NotImplementedError

    def _learn(self, rows: list[Observation]) -> None:
        raise NotImplementedError

    def _training_weights(self, count: int) -> list[float]:
        """Those of the latest `count` observations."""
        weights = np.array([row.weight for row in self.seen])
        if self.configs.get("Prior", "empirical") != "empirical":
            prior = prior_of(self.configs, class_names(self.configs))
            weights = under_prior(np.array([row.truth for row in self.seen]), weights, prior)
        return list(weights[-count:])

    def _by_class(self) -> list[list[Observation]]:
        return [[row for row in self.seen if row.truth == k] for k in range(len(class_names(self.configs)))]

    def _class_weights(self) -> list[Fraction]:
        return [sum((Fraction(row.weight) for row in rows), Fraction(0)) for rows in self._by_class()]

    def _status(self, can_predict: bool, is_ready: bool, usual_transform: str = "none") -> Fields:
        """`is_ready` is whatever warmth needs besides the warm-up."""
        is_warm = can_predict and is_ready and self.count >= self.configs.get("Metrics Warmup Period", 1000)
        status = {"CanPredict": can_predict, "IsWarm": is_warm}
        if self.is_regression:
            return status
        counts, transform = list(map(len, self._by_class())), self.configs.get("Score Transform", "auto")
        return {
            "Prior": column(prior_of(self.configs, self._class_weights())),
            **status,
            "MajorityClass": counts.index(max(counts)) + 1,
            "ScoreTransform": TRANSFORMS.index(usual_transform if transform == "auto" else transform),
        }


NewLearner = Callable[[Configs, Widths, bool], Learner]


def fitted(new: NewLearner, configs: Configs, inputs: Signals) -> Signals:
    widths = widths_of(configs, inputs)
    learner = new(configs, widths, False)
    initial, steps = learner.fields(), []
    for step, chunk in enumerate(chunks(configs, inputs)):
        if is_reset(inputs, step):
            learner = new(configs, widths, True)
        learner.fit(chunk)
        steps.append(learner.fields())
    return {"mdl": as_bus(steps, initial)}

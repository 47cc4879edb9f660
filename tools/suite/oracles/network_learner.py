"""The Fit blocks of the two networks."""

import math
from typing import Any

import numpy as np

from blockproof.signals import Array
from suite.buses import ACTIVATIONS, RESPONSE_TRANSFORMS, Fields, column
from suite.kinds import Kind
from suite.oracles.arithmetic import moments
from suite.oracles.draws import stream
from suite.oracles.freerex import FreeRex
from suite.oracles.lbfgs import MiniBatch
from suite.oracles.learner import Learner
from suite.oracles.network import Example, Shape, flat
from suite.oracles.rows import Observation, Widths, class_names
from suite.signals import Configs


def _drawn(configs: Configs, shape: Shape) -> Array:
    random, layers = stream(configs.get("Random State", 0), 0), []
    for outs, ins in shape.sizes:
        if configs.get("Layer Weights Initializer") == "he":
            weights = random.standard_normal((outs, ins)) * math.sqrt(2 / ins)
        else:
            weights = (2 * random.random_sample((outs, ins)) - 1) * math.sqrt(6 / (ins + outs))
        layers.append((weights, np.full(outs, configs.get("Layer Biases Initializer") == "ones")))
    return flat(layers)


class Network(Learner):
    """Its columns are the predictors, and then the responses or the class indicators."""

    def __init__(self, kind: Kind, configs: Configs, widths: Widths, is_reset: bool) -> None:
        super().__init__(configs, widths, is_reset)
        self.is_regression, get = kind.is_regression, configs.get
        self.outputs = self.num_responses if kind.is_regression else len(class_names(configs))
        hidden = [len(biases) for biases in get("Layer Biases", [])[:-1]] or get("Layer Sizes", [10])
        names = np.broadcast_to(get("Activations", "relu"), len(hidden)).tolist()
        self.shape = Shape([self.width, *hidden, self.outputs], names, not kind.is_regression)
        self.is_given = "Layer Weights" in configs and not is_reset
        given = zip(get("Layer Weights", []), get("Layer Biases", []), strict=True)
        solver_type = FreeRex if get("Network Solver") == "freerex" else MiniBatch
        start = flat(given) if self.is_given else _drawn(configs, self.shape)
        self.solver = solver_type(configs, self.shape, start, self.is_given)
        self.centres = np.array([*get("Mu", [0.0] * self.width), *get("Response Mean", [0.0] * self.outputs)])
        self.deviations = np.array(
            [*get("Sigma", [0.0] * self.width), *get("Response Standard Deviation", [0.0] * self.outputs)]
        )
        sides = [
            get(switch) == "on" and not get(mean)
            for switch, mean in (("Standardize", "Mu"), ("Standardize Responses", "Response Mean"))
        ]
        self.is_estimated = np.repeat(sides, [self.width, self.outputs])
        self.period = get("Estimation Period", 1000) if any(sides) else 0
        self.early: list[Observation] = []
        self.later: list[Observation] = []
        self.classes_met: set[int | None] = set()

    @property
    def scales(self) -> Any:
        return np.where(self.deviations > 0, self.deviations, 1.0)

    def _columns(self, row: Observation) -> Array:
        return np.array([*row.x, *(row.y if self.is_regression else np.arange(self.outputs) == row.truth)])

    def _learn(self, rows: list[Observation]) -> None:
        for row, weight in zip(rows, self._training_weights(len(rows)), strict=True):
            if len(self.early) >= self.period:
                self.classes_met.add(row.truth)
            if not weight:
                continue
            if len(self.early) >= self.period:
                self.later.append(row)
                z = (self._columns(row) - self.centres) / self.scales
                self.solver.take(Example(z[: self.width], z[self.width :], weight))
                continue
            self.early.append(row)
            if len(self.early) == self.period:
                found = moments(
                    np.array(list(map(self._columns, self.early))), [each.weight for each in self.early]
                )
                self.centres, self.deviations = np.where(
                    self.is_estimated, found, (self.centres, self.deviations)
                )
        self.count = max(len(self.later) - self.solver.tuning_period, 0)

    def fields(self) -> Fields:
        solver, has_started = self.solver, self.is_given or bool(self.early or self.later)
        centres = np.where(has_started, self.centres + self.scales * solver.centres, 0)
        scales = np.where(has_started, self.scales * solver.scales, 1)
        fields: Fields = {
            "Parameters": column(np.where(has_started, solver.theta, 0)),
            "LayerSizes": self.shape.widths[1:-1],
            "Activations": list(map(ACTIVATIONS.index, self.shape.activations)),
            "Mu": column(centres[: self.width]),
            "Sigma": column(scales[: self.width]),
            "Trust": solver.trust,
            "Offset": column(solver.offsets),
        }
        can_predict = self.is_given or bool(self.later)
        is_ready = len(self.early) >= self.period and len(self.later) >= solver.tuning_period
        if not self.is_regression:
            return fields | self._status(can_predict, is_ready and len(self.classes_met) == self.outputs)
        return fields | {
            "ResponseMean": column(centres[self.width :]),
            "ResponseStd": column(scales[self.width :]),
            **self._status(can_predict, is_ready),
            "ResponseTransform": RESPONSE_TRANSFORMS.index(self.configs.get("Response Transform", "none")),
        }

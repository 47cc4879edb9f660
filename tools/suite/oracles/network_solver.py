"""What a network's solver keeps."""

import numpy as np

from blockproof.signals import Array
from suite.oracles.network import Example, Shape
from suite.signals import Configs


class Solver:
    """`centres` and `scales` are its own scaling of the predictors, and then of the outputs."""

    tuning_period = 0

    def __init__(self, configs: Configs, shape: Shape, start: Array, is_given: bool) -> None:
        self.get, self.shape, self.is_given = configs.get, shape, is_given
        self.start, self.theta = start.copy(), start.copy()
        self.penalty = configs.get("L2 Regularization", 1e-5)
        columns = shape.widths[0] + shape.widths[-1]
        self.centres, self.scales = np.zeros(columns), np.ones(columns)
        self.trust, self.offsets = 1.0, np.zeros(shape.widths[-1])
        # The names of the branches that have been taken.
        self.branches: set[str] = set()

    def take(self, row: Example) -> None:
        raise NotImplementedError

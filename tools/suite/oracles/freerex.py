"""FreeRex, step by step as its rule is written."""

import math

import numpy as np

from blockproof.signals import Array
from suite.oracles.arithmetic import exp, norm
from suite.oracles.network import Example, Shape
from suite.oracles.network_solver import Solver
from suite.signals import Configs


class FreeRex(Solver):
    def __init__(self, configs: Configs, shape: Shape, start: Array, is_given: bool) -> None:
        super().__init__(configs, shape, start, is_given)
        size, is_one_block = len(start), self.get("Update Method") == "l2-norm"
        self.blocks = [slice(None)] if is_one_block else [slice(i, i + 1) for i in range(size)]
        by_layer = np.concatenate(
            [np.full((ins + 1) * outs, 1 / math.sqrt(ins + 1)) for outs, ins in shape.sizes]
        )
        self.step_sizes = (np.ones(size) if is_one_block else by_layer) * (0.03 if is_given else 1.0)
        self.G, self.C, self.L, self.V, self.Z = np.zeros((5, size))
        self.R = 0.0

    def take(self, row: Example) -> None:
        g = row.weight * self.shape.objective(self.theta, [row], self.penalty)[1]
        if not np.abs(g).max() <= 1e100 or norm(g) > 1e100:
            self.branches.add("skipped")
            return
        if 0 < 2 * self.R < norm(g):
            self.branches.add("clipped")
            g = g * (2 * self.R / norm(g))
        self.R, self.G = max(self.R, norm(g)), self.G + g
        for i, block in enumerate(self.blocks):
            size, reach = norm(g[block]), norm(self.G[block])
            self.L[i], self.Z[i] = max(self.L[i], size), self.Z[i] + size
            self.V[i] = max(self.V[i] + 2 * size * size, self.L[i] * reach)
            if self.Z[i] > 0:
                self.C[block] += size / self.Z[i] * (self.theta - self.start - self.C)[block]
            self.theta[block] = (self.start + self.C)[block]
            if self.V[i] > 0 and reach > 0:
                power = reach / (self.get("Regularizer Factor", math.sqrt(5)) * math.sqrt(self.V[i]))
                self.branches |= {"capped"} if power > 20 else set()
                self.theta[block] -= (self.step_sizes * self.G)[block] / reach * (exp(min(power, 20)) - 1)

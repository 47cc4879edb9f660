"""FreeRex and mini-batch L-BFGS, step by step as their rules are written."""

import math
from collections.abc import Callable

import numpy as np

from blockproof.signals import Array
from suite.cases import Configs
from suite.oracles.arithmetic import dot, exceeds, exp, log, moments, norm, weighted_mean
from suite.oracles.network import Example, Shape, flat


class Solver:
    """`centres` and `scales` are its own scaling of the predictors, and then of the outputs."""

    tuning_period = 0

    def __init__(self, configs: Configs, shape: Shape, start: Array, is_given: bool) -> None:
        self.get, self.shape, self.is_given = configs.get, shape, is_given
        self.start, self.theta = start.copy(), start.copy()
        self.penalty = configs.get("L2 Regularization", 1e-5)
        columns = shape.widths[0] + shape.widths[-1]
        self.centres, self.scales = np.zeros(columns), np.ones(columns)
        self.trust, self.flat_outputs = 1.0, np.zeros(shape.widths[-1])
        # The names of the branches that have been taken.
        self.branches: set[str] = set()

    def take(self, row: Example) -> None:
        raise NotImplementedError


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


class MiniBatch(Solver):
    def __init__(self, configs: Configs, shape: Shape, start: Array, is_given: bool) -> None:
        super().__init__(configs, shape, start, is_given)
        self.tuning_period, self.batch = self.get("Tuning Period", 1000), self.get("Batch Size", 50)
        self.rows: list[Example] = []
        self.pairs: list[tuple[Array, Array]] = []
        self.agreement = self.spread = 0.0
        sides = (
            self.get("Standardize") != "on",
            self.get("Standardize Responses") != "on" and not shape.is_classifier,
        )
        self.is_tuned = np.repeat(sides, [shape.widths[0], shape.widths[-1]]) & (
            self.tuning_period > 0 and not is_given
        )

    def take(self, row: Example) -> None:
        self.rows.append(row)
        count = len(self.rows) - self.tuning_period
        if count > 0 and count % self.batch == 0:
            self._update(count == self.batch)

    def _scaled_memory(self, is_first: bool) -> list[Example]:
        rows, width = self.rows[-self.get("Memory Size", max(1000, self.batch)) :], self.shape.widths[0]
        table = np.array([[*row.x, *row.y] for row in rows])
        mean, deviation = moments(table, [row.weight for row in rows])
        is_far = (deviation > 100 * self.scales) | ((deviation > 0) & (deviation < self.scales / 100))
        changed = self.is_tuned & (is_first | is_far)
        self.centres[changed], self.scales[changed] = (
            mean[changed],
            np.where(deviation > 0, deviation, 1)[changed],
        )
        if is_first:
            for theta in (self.theta, self.start):
                self.shape.layers(theta)[0][0][:, (changed & (deviation == 0))[:width]] = 0
        elif changed.any():
            self.branches.add("rescaled")
            self.pairs = []
        scaled = (table - self.centres) / self.scales
        return [
            Example(each[:width], each[width:], row.weight) for each, row in zip(scaled, rows, strict=True)
        ]

    def _update(self, is_first: bool) -> None:
        rows, shape = self._scaled_memory(is_first), self.shape
        old, new, penalty, limit = rows[: -self.batch], rows[-self.batch :], self.penalty, math.inf
        if old:
            c = weighted_mean([row.y for row in old], [row.weight for row in old])
            if shape.is_classifier:
                c = np.array([log((len(old) * share + 1) / (len(old) + len(c))) for share in c])
            else:
                limit = 9 * shape.objective(self.theta, rows)[0]
            self.flat_outputs = c
            if not is_first:
                self._judge(new)
            *hidden, (last, _) = shape.layers(self.start)
            level, seen = flat([*hidden, (0 * last, c)]), shape.objective(self.theta, old)[0]
            if exceeds(0.999 * shape.objective(level, old)[0], seen):
                size = sum(dot(w, w) for w in map(shape.weights_alone, (self.theta, self.start)))
                gap = max(0.0, shape.objective(self.theta, new)[0] - seen)
                penalty += (4 if shape.is_classifier else 0.75) * gap / size if size else 0.0
                self.branches |= {"penalised"} if gap else set()
            else:
                self.branches.add("restarted")
                self.theta, self.pairs = level, []
        if shape.objective(self.theta, rows, 0, limit)[0] < shape.objective(self.theta, rows)[0]:
            self.branches.add("outlier")
        self._descend(lambda theta: shape.objective(theta, rows, penalty, limit))

    def _judge(self, new: list[Example]) -> None:
        level = self.shape.shown(self.flat_outputs)
        d = np.ravel([self.shape.shown(self.shape.forward(self.theta, row.x)[-1]) - level for row in new])
        e = np.ravel([row.y - level for row in new])
        weight = 1 / (dot(d, d) + dot(e, e) + 1e-300)
        self.agreement = 0.9 * self.agreement + weight * dot(d, e)
        self.spread = 0.9 * self.spread + weight * dot(d, d)
        self.trust = min(max(self.agreement / self.spread, 0.0), 1.0) if self.spread else 1.0
        self.branches |= {"faded"} if 0 < self.trust < 1 else set()

    def _direction(self, g: Array) -> Array:
        d, alphas = -g, list[float]()
        for s, r in reversed(self.pairs):
            alphas.insert(0, dot(s, d) / dot(s, r))
            d = d - alphas[0] * r
        if not self.pairs:
            return np.asarray(d * self.get("Initial Inverse Hessian Factor", 1) / max(1, norm(g)))
        s, r = self.pairs[-1]
        d = d * dot(s, r) / dot(r, r)
        for (s, r), alpha in zip(self.pairs, alphas, strict=True):
            d = d + (alpha - dot(r, d) / dot(s, r)) * s
        return d

    def _descend(self, objective: Callable[[Array], tuple[float, Array]]) -> None:
        f, g = objective(self.theta)
        enough = self.get("Gradient Tolerance", 1e-6) * max(1, f, *np.abs(g))
        for _ in range(self.get("Iterations Per Batch", 10)):
            if not exceeds(np.abs(g).max(), enough):
                self.branches.add("converged")
                return
            d = self._direction(g)
            t = min(1, max(1, norm(self.theta)) / norm(d))
            self.branches |= {"shortened"} if t < 1 else set()
            for _ in range(20 if dot(g, d) < 0 else 0):
                next_f, next_g = objective(self.theta + t * d)
                if not exceeds(next_f, f + 1e-4 * t * dot(g, d)):
                    break
                self.branches.add("halved")
                t /= 2
            else:
                self.pairs = []
                return
            s, r = t * d, next_g - g
            if dot(s, r) > 1e-8 * norm(s) * norm(r):
                self.pairs = [*self.pairs, (s, r)][-self.get("History Size", 10) :]
            else:
                self.branches.add("no pair")
            self.theta, f, g = self.theta + s, next_f, next_g

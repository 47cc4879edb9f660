"""Mini-batch L-BFGS, step by step as its rules are written."""

import math
from collections.abc import Callable

import numpy as np

from blockproof.signals import Array
from suite.oracles.arithmetic import dot, exceeds, exp, log, moments, norm, total, weighted_mean
from suite.oracles.network import Example, Shape, flat
from suite.oracles.network_solver import Solver
from suite.signals import Configs

# The weight of an observation that has been set aside.
_NEGLIGIBLE = 1e-250


def _shares(rows: list[Example]) -> Array:
    return np.asarray(np.array([row.weight for row in rows]) / total(row.weight for row in rows))


class MiniBatch(Solver):
    def __init__(self, configs: Configs, shape: Shape, start: Array, is_given: bool) -> None:
        super().__init__(configs, shape, start, is_given)
        get = self.get
        self.tuning_period, self.batch = get("Tuning Period", 1000), get("Network Batch Size", 50)
        # The memory, oldest first: the predictors and then the targets, and the weights.
        self.table, self.weights = np.empty((0, len(self.scales))), np.empty(0)
        self.pairs: list[tuple[Array, Array]] = []
        self.count, self.agreement, self.spread = 0, 0.0, 0.0
        self.has_scaling = np.repeat(
            [
                get("Standardize") == "on" or bool(get("Mu")),
                get("Standardize Responses") == "on" or bool(get("Response Mean")),
            ],
            [shape.widths[0], shape.widths[-1]],
        )

    def take(self, row: Example) -> None:
        kept = slice(-self.get("Memory Size", max(1000, self.batch)), None)
        self.table = np.vstack([self.table, [*row.x, *row.y]])[kept]
        self.weights, self.count = np.append(self.weights, row.weight)[kept], self.count + 1
        trained = self.count - self.tuning_period
        if trained > 0 and trained % self.batch == 0:
            self._update(trained == self.batch)

    def _rows(self) -> list[Example]:
        width, scaled = self.shape.widths[0], (self.table - self.centres) / self.scales
        return [
            Example(row[:width], row[width:], weight)
            for row, weight in zip(scaled, self.weights, strict=True)
        ]

    def _tune(self, j: int, is_unset: bool) -> None:
        (mean,), (deviation,) = moments(self.table[:, [j]], self.weights)
        is_wide = deviation > 100 * self.scales[j]
        is_wild = np.abs(self.table[:, j] - self.centres[j]) > 100 * self.scales[j]
        if is_wide and not is_unset and (is_wild | (self.weights <= _NEGLIGIBLE)).sum() <= 2:
            self.branches.add("set aside")
            self.table[is_wild, j], self.weights[is_wild] = self.centres[j], _NEGLIGIBLE
        elif is_unset or is_wide or 0 < deviation < self.scales[j] / 100:
            self.branches.add("scaled" if is_unset else "widened" if is_wide else "narrowed")
            self.centres[j], self.scales[j], self.pairs = mean, deviation or 1, []
            for theta in (self.theta, self.start) if not deviation and j < self.shape.widths[0] else ():
                self.shape.layers(theta)[0][0][:, j] = 0

    def _update(self, is_first: bool) -> None:
        shape = self.shape
        if self.tuning_period and not self.is_given:
            for j in range(shape.widths[0] if shape.is_classifier else len(self.scales)):
                self._tune(j, is_first and not self.has_scaling[j])
        if not (old := self._rows()[: -self.batch]):
            self._descend(lambda theta: shape.objective(theta, self._rows(), self.penalty))
            return
        c = weighted_mean([row.y for row in old], [row.weight for row in old])
        if shape.is_classifier:
            c = np.array([log((len(old) * share + 1) / (len(old) + len(c))) for share in c])
        judged, penalties = self.theta, self._review(c)
        known = np.any([row.y for row in old], axis=0)
        if shape.is_classifier and sum(not row.y[known].any() for row in self._rows()[-self.batch :]) > 4:
            self.branches.add("new classes")
            penalties = np.full_like(penalties, self.penalty)
        elif not is_first:
            self._judge(judged, c)
            self._forget(judged)
        rows = self._rows()
        limit = math.inf if shape.is_classifier else 9 * shape.objective(judged, rows)[0]
        if shape.objective(self.theta, rows, 0, limit)[0] < shape.objective(self.theta, rows)[0]:
            self.branches.add("outlier")
        self._descend(lambda theta: shape.objective(theta, rows, penalties, limit))
        self.offsets = (1 - self.trust) * c
        if not shape.is_classifier:
            new = rows[-self.batch :]
            self.offsets += self._levels(
                [row.y for row in new] - self.trust * self._answers(self.theta, new) - self.offsets
            )

    def _review(self, c: Array) -> Array:
        """Each parameter's λ for this update, which may begin with a restart."""
        shape, rows = self.shape, self._rows()
        old, new, factors = rows[: -self.batch], rows[-self.batch :], np.ones(len(self.theta))
        *hidden, (last, _) = shape.layers(self.start)
        level, seen = flat([*hidden, (0 * last, c)]), shape.objective(self.theta, old)[0]
        if not exceeds(0.999 * shape.objective(level, old)[0], seen):
            self.branches.add("restarted")
            self.theta, self.pairs = level, []
            return np.asarray(self.penalty * factors)
        size = sum(dot(w, w) for w in map(shape.weights_alone, (self.theta, self.start)))
        gap = shape.objective(self.theta, new)[0] - seen
        if not shape.is_classifier:
            levels = self._levels(self._answers(self.theta, new) - [row.y for row in new])
            gap -= dot(levels, levels) / (2 * len(levels))
        gap = max(0.0, gap)
        self.branches |= {"penalised"} if gap else set()
        lengths = np.array(list(map(norm, shape.layers(self.theta)[0][0].T)))
        if lengths.any() and not self.is_given:
            shape.layers(factors)[0][0][:] = 1.03 / (lengths * len(lengths) / total(lengths) + 0.03)
        kappa = 4 if shape.is_classifier else 0.75 if self.is_given else 2
        return np.asarray(self.penalty + factors * (kappa * gap / size if size else 0.0))

    def _answers(self, theta: Array, rows: list[Example]) -> Array:
        return np.array([self.shape.shown(self.shape.forward(theta, row.x)[-1]) for row in rows])

    def _judge(self, theta: Array, c: Array) -> None:
        new, level = self._rows()[-self.batch :], self.shape.shown(c)
        d, e = np.ravel(self._answers(theta, new) - level), np.ravel([row.y - level for row in new])
        weight = 1 / (dot(d, d) + dot(e, e) + 1e-300)
        self.agreement = 0.9 * self.agreement + weight * dot(d, e)
        self.spread = 0.9 * self.spread + weight * dot(d, d)
        self.trust = min(max(self.agreement / self.spread, 0.0), 1.0) if self.spread else 1.0
        self.branches |= {"faded"} if 0 < self.trust < 1 else set()

    def _forget(self, theta: Array) -> None:
        rows, size = self._rows(), self.batch
        shares, misses = _shares(rows), self._answers(theta, rows) - [row.y for row in rows]
        usual = weighted_mean(
            [np.outer(miss, row.x).ravel() for miss, row in zip(misses, rows, strict=True)], shares
        )
        pulls = []
        for start in range(len(rows) - size * min(4, len(rows) // size), len(rows), size):
            level = weighted_mean(misses[start : start + size], shares[start : start + size])
            pulls += [
                shares[i] * (np.outer(misses[i] - level, rows[i].x).ravel() - usual)
                for i in range(start, start + size)
            ]
        agreements = [
            total(dot(pulls[i], earlier) for earlier in pulls[:i])
            for i in range(len(pulls) - size, len(pulls))
        ]
        if exceeds(total(agreements), 2 * norm(agreements)):
            self.branches.add("forgot")
            factor = exp(-1.5 * (total(agreements) / norm(agreements) - 2))
            self.weights[:-size] *= factor
            self.agreement, self.spread = factor * self.agreement, factor * self.spread

    def _levels(self, residuals: Array) -> Array:
        """Each column's mean over the batch, less what chance could explain."""
        levels = np.zeros(residuals.shape[1])
        for k, terms in enumerate(residuals.T * _shares(self._rows()[-self.batch :])):
            mean, squares = total(terms), dot(terms, terms)
            if exceeds(mean * mean, 4 * squares):
                self.branches.add("shifted")
                levels[k] = mean - 4 * (squares - mean * mean / self.batch) / mean
        return levels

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

"""The Fit blocks of the linear, kernel and ECOC learners. Each step solves afresh from all the rows so far."""

import itertools
import math
import statistics
from typing import Any

import numpy as np

from blockproof.signals import Array
from suite.buses import BINARY_LOSSES, DECODINGS, Fields
from suite.kinds import Kind
from suite.oracles import solvers
from suite.oracles.arithmetic import dot, moments, norm, standardized, weighted_mean
from suite.oracles.coding import coding_matrix
from suite.oracles.draws import Mrg32k3a, fastfood, stream
from suite.oracles.learner import Learner
from suite.oracles.rows import Observation, Widths, class_names
from suite.oracles.scoring import expanded
from suite.signals import NAN, Configs


class Member:
    """One binary learner, or the regressor."""

    def __init__(self, bank: "Bank", number: int) -> None:
        self.get = get = bank.configs.get
        self.is_regression, self.solver = bank.is_regression, get("Solver", "scale-invariant")
        self.loss = get("Learner", "svm").replace("svm", "insensitive" if bank.is_regression else "hinge")
        size = bank.width
        self.draws: Fields = {}
        if bank.kind.is_kernel(bank.configs):
            size = get("Num Expansion Dimensions", 2 ** math.ceil(min(math.log2(size) + 5, 15)))
            self.draws = fastfood(stream(get("Random State", 0), number + 1), bank.width, size)
        beta, bias = (None, None) if bank.is_reset else (get("Beta"), get("Bias"))
        self.start = np.append(beta or np.zeros(size), bias or 0.0)
        self.has_beta, self.has_level = beta is not None, (beta, bias) != (None, None)
        self.mu, self.sigma = (np.array(get(name, [0.0] * bank.width)) for name in ("Mu", "Sigma"))
        self.scale = 0.0 if get("Kernel Scale") == "auto" else get("Kernel Scale", 1.0)
        self.rate, self.epsilon = get("Learn Rate", 0.7), get("Epsilon", 0.1)
        period, descends = get("Estimation Period", 1000), self.solver != "scale-invariant"
        is_usual = descends and period > 0 and not (get("Beta") or self.draws)
        self.standardizes = not get("Mu") and {"on": True, "off": False}.get(get("Standardize", ""), is_usual)
        self.finds_rate = descends and not get("Learn Rate")
        self.finds_epsilon = self.loss == "insensitive" and get("Epsilon") is None
        self.period = (
            period if self.standardizes or not self.scale or self.finds_rate or self.finds_epsilon else 0
        )
        # Predictors, target and raw weight, for each row of the estimation period.
        self.early: list[tuple[list[float], float, float]] = []
        # Features, target and training weight, for each later row; and for each chunk, its rows as they were taken.
        self.later: list[tuple[Array, float, float]] = []
        self.visits: list[list[int]] = []

    @property
    def is_estimating(self) -> bool:
        return bool(len(self.early) < self.period)

    @property
    def can_score(self) -> bool:
        return self.has_beta or bool(self.later)

    def take(self, rows: list[tuple[Observation, float, float]], generator: Mrg32k3a) -> None:
        """Each row comes with its target and its training weight."""
        before = len(self.later)
        for row, target, weight in rows:
            if not self.is_estimating:
                self.later.append((self._features(row.x), target, weight))
                continue
            self.early.append((row.x, target, row.weight))
            if not self.is_estimating:
                self._estimate()
        if places := list(range(before, len(self.later))):
            self.visits.append(places if self.get("Shuffle") == "off" else generator.shuffled(places))

    def _features(self, x: Any) -> Array:
        z = standardized(x, self.mu, self.sigma)
        return expanded(z, self.draws, self.scale, len(self.start) - 1) if self.draws else z

    def _estimate(self) -> None:
        x, y, w = map(np.array, zip(*self.early, strict=True))
        if self.standardizes:
            self.mu, self.sigma = moments(x, w)
        if not self.scale:
            pairs = itertools.combinations(standardized(x, self.mu, self.sigma)[:200], 2)
            self.scale = statistics.median([norm(a - b) for a, b in pairs if (a != b).any()] or [2.0]) / 2
        if self.finds_rate:
            self.rate = 1 / math.sqrt(1 + max(dot(z, z) for z in map(self._features, x)))
        if self.finds_epsilon:
            low, high = np.quantile(y, [0.25, 0.75], method="hazen")
            self.epsilon = (high - low) / 13.49 or 0.1

    def coefficients(self) -> Array:
        if not self.later:
            return self.start
        Z, y, t = map(np.array, zip(*self.later, strict=True))
        fits_bias = self.get("Fit Bias") != "off"
        if self.solver != "scale-invariant":
            u, size = solvers.over_the_mean_so_far(t), self.get("Batch Size", 10)
            cuts = [rows[i : i + size] for rows in self.visits for i in range(0, len(rows), size)]
            decays = self.get("Learn Rate Schedule") != "constant"
            settings = (
                self.rate,
                self.get("Lambda", 1e-5),
                self.solver,
                decays,
                self.epsilon,
                self.start,
                fits_bias,
            )
            return solvers.descent([(Z[cut], y[cut], u[cut]) for cut in cuts], self.loss, *settings)
        order, start = list(itertools.chain(*self.visits)), self.start.copy()
        if self.is_regression and fits_bias and not self.has_level:
            start[-1] = y[0]
            if self.early:
                start[-1] = weighted_mean(
                    [[y] for _, y, _ in self.early], [w for _, _, w in self.early]
                ).item()
        sizes = math.ceil(Z.shape[1] / 2) ** -0.5 if self.draws else self.sigma > 0
        return solvers.scinol2(
            solvers.with_ones(Z), y, self.loss, t, start, self.epsilon, order, fits_bias, sizes
        )


class Bank(Learner):
    def __init__(self, kind: Kind, configs: Configs, widths: Widths, is_reset: bool) -> None:
        super().__init__(configs, widths, is_reset)
        self.kind, self.is_regression = kind, kind.is_regression
        self.coding = (
            coding_matrix(configs, len(class_names(configs))) if kind.is_ecoc else np.array([[-1.0], [1.0]])
        )
        self.members = [Member(self, number) for number in range(self.coding.shape[1])]
        self.generator = Mrg32k3a(configs.get("Random State", 0))

    def _learn(self, rows: list[Observation]) -> None:
        weights = self._training_weights(len(rows))
        if self.kind.is_ecoc:
            rows = [row._replace(weight=weight) for row, weight in zip(rows, weights, strict=True) if weight]
            weights = [row.weight for row in rows]
        for member, signs in zip(self.members, self.coding.T, strict=True):
            targets = [row.y[0] if self.is_regression else signs[row.truth] for row in rows]
            own = [each for each in zip(rows, targets, weights, strict=True) if self.is_regression or each[1]]
            member.take(own, self.generator)
        self.count = len(self.seen if self.kind.is_ecoc else self.members[0].later)

    def fields(self) -> Fields:
        members, get = self.members, self.configs.get
        coefficients = np.array([member.coefficients() for member in members]).T
        can_score, is_logistic = [member.can_score for member in members], get("Learner") == "logistic"
        fields: Fields = {
            "Beta": coefficients[:-1],
            "Bias": coefficients[-1],
            "Mu": np.transpose([member.mu for member in members]),
            "Sigma": np.transpose([member.sigma for member in members]),
        }
        if self.is_regression:
            fields["Epsilon"] = members[0].epsilon if members[0].loss == "insensitive" else NAN
        is_ready = all(can_score) and not any(member.is_estimating for member in members)
        if self.kind.is_ecoc:
            fields |= self._status(
                any(can_score), is_ready and (members[0].has_beta or all(self._by_class()))
            ) | {
                "CodingMatrix": self.coding,
                "IsLogistic": [is_logistic] * len(members),
                "CanScore": can_score,
                "BinaryLoss": BINARY_LOSSES.index(
                    get("Binary Loss", "quadratic" if is_logistic else "hinge")
                ),
                "Decoding": DECODINGS.index(get("Decoding", "lossweighted")),
            }
        else:
            fields |= self._status(can_score[0], is_ready, "logit" if is_logistic else "none")
        if members[0].draws:
            fields["KernelScale"] = [member.scale for member in members]
        return fields | {name: [member.draws[name] for member in members] for name in members[0].draws}

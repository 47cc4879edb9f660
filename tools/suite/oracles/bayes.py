"""Naive Bayes from its definitions: moments over all the rows so far in fractions, and posteriors in decimals."""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np

from suite.buses import Fields
from suite.oracles.decisions import Verdict, expected_costs, first_best, unscored, untrained
from suite.oracles.learner import Learner, fitted
from suite.oracles.rows import Observation, is_ordinary
from suite.signals import NAN, Configs, Signals


class NaiveBayes(Learner):
    def _learn(self, rows: list[Observation]) -> None:
        self.count += len(rows)

    def fields(self) -> Fields:
        classes, totals = self._by_class(), self._class_weights()
        moments = np.array([[_moments(rows, j) for j in range(self.width)] for rows in classes])
        status = self._status(bool(self.seen), all(classes))
        return {
            "DistrMean": moments[:, :, 0],
            "DistrStd": moments[:, :, 1],
            **{name: status[name] for name in ("Prior", "CanPredict", "IsWarm")},
            "MajorityClass": totals.index(max(totals)) + 1,
        }


def fit(configs: Configs, inputs: Signals) -> Signals:
    return fitted(NaiveBayes, configs, inputs)


def _moments(rows: list[Observation], j: int) -> tuple[float, float]:
    if not rows:
        return NAN, NAN
    pairs = [(Fraction(row.weight), Fraction(row.x[j])) for row in rows]
    total = sum(weight for weight, _ in pairs)
    mean = sum(weight * x for weight, x in pairs) / Fraction(total)
    variance = sum(weight * (x - mean) ** 2 for weight, x in pairs) / Fraction(total)
    return float(mean), math.sqrt(variance)


def posteriors(fields: Fields, x: Sequence[float]) -> list[Decimal] | None:
    """Each class's score, or None if the row has none."""
    means, deviations, priors = (
        [[Decimal(value) for value in row] for row in fields[name].tolist()]
        for name in ("DistrMean", "DistrStd", "Prior")
    )
    live = {k: prior for k, (prior,) in enumerate(priors) if prior > 0 and not means[k][0].is_nan()}
    if not (live and is_ordinary(x) and fields["CanPredict"].item()):
        return None
    if any(mean.is_nan() for k in live for mean in means[k]):
        return None
    joint = {k: prior.ln() for k, prior in live.items()}
    for j, value in enumerate(x):
        floor = Decimal("1e-9") * _mixture_variance([(live[k], means[k][j], deviations[k][j]) for k in live])
        for k in live if floor else ():
            variance = max(deviations[k][j] ** 2, floor)
            joint[k] -= (variance.ln() + (Decimal(value) - means[k][j]) ** 2 / variance) / 2
    odds = {k: (value - max(joint.values())).exp() for k, value in joint.items()}
    return [odds.get(k, Decimal(0)) / sum(odds.values()) for k in range(len(priors))]


def _mixture_variance(classes: list[tuple[Decimal, Decimal, Decimal]]) -> Decimal:
    """The mean variance within a class, and half the mean squared distance between two classes' means."""
    total = sum(prior for prior, _, _ in classes)
    within = sum(prior * deviation**2 for prior, _, deviation in classes)
    between = sum(p * q * (m - n) ** 2 for p, m, _ in classes for q, n, _ in classes)
    return Decimal(within) / total + Decimal(between) / (2 * total**2)


def most_probable(configs: Configs, fields: Fields, x: Sequence[float]) -> Verdict:
    count = len(fields["Prior"])
    if not fields["CanPredict"].item():
        return untrained(fields, count)
    if (scores := posteriors(fields, x)) is None:
        return unscored(fields, [NAN] * count)
    costs = expected_costs(configs, scores)
    choice = first_best([-cost for cost in costs])
    return Verdict(choice, scores.index(max(scores)), list(map(float, scores)), list(map(float, costs)))

"""Naive Bayes from its definitions: moments over all the rows so far in fractions, and posteriors in decimals."""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from blockproof.signals import Array, Bus
from suite.buses import Fields, fields_at
from suite.cases import Configs, Signals
from suite.oracles.learner import Learner, fitted, prior_of
from suite.oracles.rows import Observation, class_names, is_ordinary
from suite.signals import NAN, signal
from suite.streams import model


class NaiveBayes(Learner):
    def _learn(self, rows: list[Observation]) -> None:
        self.count += len(rows)

    def fields(self) -> Fields:
        return fields_at(model(1, **_fitted(self.configs, self.seen, self.width)), 0)


def fit(configs: Configs, inputs: Signals) -> Signals:
    return fitted(NaiveBayes, configs, inputs)


def _fitted(configs: Configs, rows: list[Observation], width: int) -> dict[str, Any]:
    classes = [[row for row in rows if row.truth == k] for k in range(len(class_names(configs)))]
    totals = [sum(Fraction(row.weight) for row in members) for members in classes]
    moments = np.array([[_moments(members, j) for j in range(width)] for members in classes])
    return {
        "means": moments[:, :, 0],
        "deviations": moments[:, :, 1],
        "prior": prior_of(configs, totals),
        "can_predict": bool(rows),
        "is_warm": len(rows) >= configs.get("Metrics Warmup Period", 1000) and all(classes),
        "majority": totals.index(max(totals)) + 1,
    }


def _moments(rows: list[Observation], j: int) -> tuple[float, float]:
    if not rows:
        return NAN, NAN
    pairs = [(Fraction(row.weight), Fraction(row.x[j])) for row in rows]
    total = sum(weight for weight, _ in pairs)
    mean = sum(weight * x for weight, x in pairs) / Fraction(total)
    variance = sum(weight * (x - mean) ** 2 for weight, x in pairs) / Fraction(total)
    return float(mean), math.sqrt(variance)


def field_at(bus: Bus, name: str, step: int) -> Array:
    return np.asarray(bus.fields[name].values[step])


def posteriors(bus: Bus, step: int, x: Sequence[float]) -> list[Decimal] | None:
    """Each class's score, or None if the row has none."""
    means, deviations, priors = (
        [[Decimal(value) for value in row] for row in field_at(bus, name, step).tolist()]
        for name in ("DistrMean", "DistrStd", "Prior")
    )
    live = {k: prior for k, (prior,) in enumerate(priors) if prior > 0 and not means[k][0].is_nan()}
    if not (live and is_ordinary(x) and field_at(bus, "CanPredict", step).item()):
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


def expected_costs(configs: Configs, scores: list[Decimal]) -> list[Decimal]:
    classes = range(len(scores))
    cost = configs.get("Cost") or [[int(i != k) for k in classes] for i in classes]
    return [sum((scores[i] * Decimal(cost[i][k]) for i in classes), Decimal(0)) for k in classes]


def first_best(values: list[Decimal]) -> int:
    """The position of the first largest. A case may have a true tie, but none that rounding could decide."""
    best = max(values)
    if any(0 < best - value < abs(best) * Decimal("1e-6") for value in values):
        raise ValueError(f"the choice among {values} is too close to call")
    return values.index(best)


def predict(configs: Configs, inputs: Signals) -> Signals:
    bus, names = inputs["mdl"], class_names(configs)
    steps = [
        [_prediction(configs, bus, step, row) for row in x.tolist()]
        for step, x in enumerate(inputs["x"].values)
    ]
    optional = {
        "Show Score Output": ("score", signal([[scores for _, scores, _ in rows] for rows in steps])),
        "Show Cost Output": ("cost", signal([[costs for _, _, costs in rows] for rows in steps])),
        "Show CanPredict Output": ("CanPredict", bus.fields["CanPredict"]),
    }
    label = signal([[[names[k]] for k, _, _ in rows] for rows in steps])
    return {"label": label} | dict(port for switch, port in optional.items() if configs.get(switch) == "on")


def _prediction(
    configs: Configs, bus: Bus, step: int, x: list[float]
) -> tuple[int, list[float], list[float]]:
    count = len(class_names(configs))
    if not field_at(bus, "CanPredict", step).item():
        majority = int(field_at(bus, "MajorityClass", step).item())
        return majority - 1 if 1 <= majority <= count else 0, [0.0] * count, [0.0] * count
    scores = posteriors(bus, step, x)
    if scores is None:
        return int(field_at(bus, "Prior", step).argmax()), [NAN] * count, [NAN] * count
    costs = expected_costs(configs, scores)
    return first_best([-cost for cost in costs]), list(map(float, scores)), list(map(float, costs))

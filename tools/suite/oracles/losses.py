"""Losses and their means, summed afresh from every step that counts."""

from collections.abc import Sequence
from decimal import Decimal

from suite.buses import Fields, fields_at
from suite.oracles.bayes import posteriors
from suite.oracles.decisions import expected_costs, first_best
from suite.oracles.rows import Observation, chunks, is_reset
from suite.oracles.scoring import classified, responses
from suite.signals import Configs, Signals, columns, signal

NO_VALUE = -1.0
# Each loss, with its weight.
Weighted = tuple[Decimal, Decimal]


def loss_of(name: str, configs: Configs, fields: Fields, row: Observation) -> Decimal | None:
    is_regression = "Prior" not in fields
    if not (row.is_usable(is_regression) and fields["CanPredict"].item()):
        return None
    loss = _response_loss(name, fields, row) if is_regression else _class_loss(name, configs, fields, row)
    return None if loss is None or loss.is_nan() else loss


def _response_loss(name: str, fields: Fields, row: Observation) -> Decimal | None:
    pairs = zip(responses(fields, row.x), row.y, strict=True)
    errors = [abs(Decimal(fitted) - Decimal(true)) for fitted, true in pairs]
    square = Decimal(sum(error**2 for error in errors)) / len(errors)
    if square.is_nan() or square >= Decimal("1e300"):
        return None
    if name == "epsiloninsensitive":
        return max(Decimal(0), errors[0] - Decimal(fields["Epsilon"].item()))
    return square


def _class_loss(name: str, configs: Configs, fields: Fields, row: Observation) -> Decimal | None:
    if "DistrMean" in fields:
        scores = posteriors(fields, row.x)
        top, untransformed = first_best(scores) if scores else None, scores or []
    else:
        verdict = classified({}, fields, row.x)
        scores, top = list(map(Decimal, verdict.scores)), verdict.top
        untransformed = list(map(Decimal, verdict.untransformed))
    if scores is None or top is None or row.truth is None:
        return None
    if name == "mincost":
        return min(expected_costs(configs, untransformed))
    if name == "classiferror":
        return Decimal(top != row.truth)
    if (score := scores[row.truth]).is_nan():
        return None
    return {
        "binodeviance": (1 + (-2 * score).exp()).ln(),
        "exponential": (-score).exp(),
        "crossentropy": -max(score, Decimal("1e-300")).ln(),
        "hinge": max(Decimal(0), 1 - score),
        "logit": (1 + (-score).exp()).ln(),
        "quadratic": (1 - score) ** 2,
    }[name]


def per_observation_loss(configs: Configs, inputs: Signals) -> Signals:
    bus, name, steps = inputs["mdl"], configs.get("Loss Function", "classiferror"), []
    for step, chunk in enumerate(chunks(configs, inputs)):
        fields = fields_at(bus, step)
        is_warm = fields["IsWarm"].item()
        losses = [loss_of(name, configs, fields, row) if is_warm else None for row in chunk]
        steps.append([NO_VALUE if loss is None else float(loss) for loss in losses])
    return {"IsWarm": bus.fields["IsWarm"], "loss": columns(steps)}


def _mean(entries: Sequence[Weighted]) -> Decimal:
    if not entries:
        return Decimal(NO_VALUE)
    return Decimal(sum(loss * weight for loss, weight in entries)) / sum(weight for _, weight in entries)


def _scored(configs: Configs, fields: Fields, chunk: list[Observation]) -> tuple[list[Weighted], Decimal]:
    """The rows that count, and their total raw weight."""
    prior, name = fields.get("Prior"), configs.get("Metric", "classiferror")
    kept = [
        (loss, row.truth, Decimal(row.weight))
        for row in chunk
        if (loss := loss_of(name, configs, fields, row)) is not None
    ]
    if prior is None or not prior.any():
        return [(loss, weight) for loss, _, weight in kept], Decimal(sum(weight for _, _, weight in kept))
    kept = [(loss, k, weight) for loss, k, weight in kept if prior[k, 0] > 0]
    total = Decimal(sum(weight for _, _, weight in kept))
    class_weights = {truth: sum(weight for _, k, weight in kept if k == truth) for _, truth, _ in kept}
    return [
        (loss, Decimal(prior[k, 0].item()) * weight / class_weights[k] * total) for loss, k, weight in kept
    ], total


def update_metrics(configs: Configs, inputs: Signals) -> Signals:
    bus, size, values = inputs["mdl"], configs.get("Metrics Window Size", 200), []
    step_means: list[Weighted] = []
    waiting: list[Weighted] = []
    window: list[Weighted] = []
    for step, chunk in enumerate(chunks(configs, inputs)):
        fields = fields_at(bus, step)
        is_warm = fields["IsWarm"].item()
        if is_reset(inputs, step) or not is_warm:
            step_means, waiting, window = [], [], []
        rows, total = _scored(configs, fields, chunk if is_warm else [])
        if rows:
            step_means.append((_mean(rows), total))
            waiting += rows
        if len(waiting) >= size:
            window, waiting = waiting[-size:], []
        values.append([float(_mean(step_means)), float(_mean(window))])
    return {"IsWarm": bus.fields["IsWarm"], "metrics": signal(values)}

"""River's GaussianNB, losses, rolling mean and drift detectors as blocks. It has no costs or fixed priors."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import peer
import river
from peer import Array, Block, Configs, Step
from river import metrics, proba, stats, utils
from river.drift import binary
from river.naive_bayes import GaussianNB
from river.optim import losses

# The losses of the true class's score s. River's binary losses take a positive label and a margin.
SCORE_LOSSES = {
    "binodeviance": lambda s: losses.Log()(True, 2 * s),
    "hinge": lambda s: losses.Hinge()(True, s),
    "logit": lambda s: losses.Log()(True, s),
    "quadratic": lambda s: losses.Squared()(1, s),
}
LOSS_NAMES = ("classiferror", *SCORE_LOSSES)
ORIENTATIONS = ("rows", "columns")


def rows_of(x: Array) -> list[dict[int, float]]:
    return [dict(enumerate(row)) for row in x.tolist()]


class Learner:
    def __init__(self, configs: Configs) -> None:
        self.names, self.model, self.width = configs["Class Names"], GaussianNB(), 0

    def learn(self, x: Array, y: Array, w: Array | None) -> None:
        self.width = x.shape[1]
        for row, label in zip(rows_of(x), y.tolist(), strict=True):
            with peer.refusing({"must be finite": "infinite-predictor"}):
                self.model.learn_one(row, label)

    def statistics(self) -> peer.Statistics:
        gaussians = [[self.model.gaussians[name][j] for j in range(self.width)] for name in self.names]
        return peer.Statistics(
            [[each.mu for each in row] for row in gaussians],
            [[each.sigma for each in row] for row in gaussians],
            [self.model.p_class(name) for name in self.names],
            [self.model.class_counts[name] for name in self.names],
        )


def model_on(bus: Step, names: list[float]) -> Any:
    """River holds only the classes that it has seen, and its prior is their counts."""
    model = GaussianNB()
    for name, means, deviations, prior in zip(
        names, bus["DistrMean"], bus["DistrStd"], bus["Prior"], strict=True
    ):
        if prior > 0 and not np.isnan(means).any():
            model.class_counts[name] = prior.item()
            for j, (mean, deviation) in enumerate(zip(means, deviations, strict=True)):
                # River has no public way to give a Gaussian its parameters. GaussianNB itself uses this one.
                model.gaussians[name][j] = proba.Gaussian._from_state(n=1, m=mean, var=deviation**2, ddof=0)
    peer.require(model.class_counts, "has no label for a model without classes to give")
    return model


def predict(configs: Configs, steps: list[Step]) -> Iterator[Step]:
    names = configs["Class Names"]
    for step in steps:
        model, rows = model_on(peer.trained(step["mdl"]), names), rows_of(step["x"])
        yield {
            "label": [[model.predict_one(row)] for row in rows],
            "score": [
                [scores.get(name, 0) for name in names] for scores in map(model.predict_proba_one, rows)
            ],
            "CanPredict": True,
        }


def losses_of(name: str, configs: Configs, step: Step) -> Iterator[float]:
    model = model_on(peer.trained(step["mdl"]), configs["Class Names"])
    for row, label in zip(rows_of(step["x"]), step["y"].ravel().tolist(), strict=True):
        if name in SCORE_LOSSES:
            yield SCORE_LOSSES[name](model.predict_proba_one(row).get(label, 0))
        else:
            accuracy = metrics.Accuracy()
            accuracy.update(label, model.predict_one(row))
            yield 1 - accuracy.get()


def per_observation_loss(configs: Configs, steps: list[Step]) -> Iterator[Step]:
    for step in steps:
        peer.require(
            np.isin(step["y"], configs["Class Names"]).all(), "has no fixed list of classes to check"
        )
        is_warm = step["mdl"]["IsWarm"].item()
        values = (
            losses_of(configs["Loss Function"], configs, step)
            if is_warm
            else [peer.NO_VALUE] * len(step["y"])
        )
        yield {"IsWarm": is_warm, "loss": [[value] for value in values]}


def update_metrics(configs: Configs, steps: list[Step]) -> Iterator[Step]:
    names, size = configs["Class Names"], configs["Metrics Window Size"]
    peer.require(size > 0 and len(steps[0]["x"]) == 1, "does not check windows or wiring")
    for index, step in enumerate(steps):
        is_warm, label = step["mdl"]["IsWarm"].item(), step["y"].item()
        if index == 0 or not is_warm or ("reset" in step and step["reset"].item() > 0):
            cumulative, window = stats.Mean(), utils.Rolling(stats.Mean, window_size=size)
        prior = step["mdl"]["Prior"][names.index(label)].item() if label in names else 0
        if is_warm and prior > 0:
            (loss,) = losses_of(configs["Metric"], configs, step)
            cumulative.update(loss)
            window.update(loss, prior)
        values = [
            cumulative.get() if cumulative.n else peer.NO_VALUE,
            window.get() if len(window.window) == size else peer.NO_VALUE,
        ]
        yield {"IsWarm": is_warm, "metrics": values}


def new_detector(configs: Configs) -> Any:
    method, warmup = configs["Detector"], configs["Detector Warmup Period"]
    names = (
        ("drift_threshold", "warning_threshold")
        if method == "ddm"
        else ("drift_confidence", "warning_confidence")
    )
    levels = (configs["Drift Threshold"], configs["Warning Threshold"])
    given = {name: level for name, level in zip(names, levels, strict=True) if level != []}
    is_two_sided = configs["Alternative"] == "unequal"
    if method == "ddm":
        peer.require(not is_two_sided, "has no two-sided DDM")
        return binary.DDM(warm_start=warmup - 1, **given)
    peer.require(warmup == 0, "has no warm-up for HDDM")
    return (binary.HDDMA if method == "hddma" else binary.HDDMW)(two_sided_test=is_two_sided, **given)


def detect_drift(configs: Configs, steps: list[Step]) -> Iterator[Step]:
    peer.require(all(step["x"].shape == (1, 1) for step in steps), "takes one value at a time")
    peer.require(all(step["x"].item() in (0, 1) for step in steps), "does not check values")
    detector, count = new_detector(configs), 0
    for step in steps:
        if step["reset"].item() > 0:
            detector, count = new_detector(configs), 0
        detector.update(step["x"].item())
        count += 1
        status = 2 if detector.drift_detected else int(detector.warning_detected)
        yield {"IsWarm": count >= configs["Detector Warmup Period"], "status": status}


BLOCKS = {
    f"{peer.FAMILY}/Detect_Drift": Block(
        ("x", "reset"),
        ("IsWarm", "status"),
        {
            "Detector": ("hddma", "hddmw", "ddm"),
            "Alternative": ("greater", "unequal"),
            "Detector Warmup Period": 30,
            "Drift Threshold": [],
            "Warning Threshold": [],
            # River computes in its own way under both, so the cases show where it differs from MATLAB.
            "Convention": ("matlab", "river"),
        },
        detect_drift,
        classes=(),
        fixed_ports=("reset",),
    ),
    f"{peer.FAMILY}/Naive_Bayes_Fit": Block(
        ("x", "y", "reset"),
        ("mdl",),
        {"Prior": ("empirical",), "Metrics Warmup Period": 1000},
        partial(peer.fit, Learner),
    ),
    f"{peer.FAMILY}/Naive_Bayes_Predict": Block(("mdl", "x"), ("label", "score", "CanPredict"), {}, predict),
    f"{peer.FAMILY}/Per_Observation_Loss": Block(
        ("mdl", "x", "y"),
        ("IsWarm", "loss"),
        {"Loss Function": LOSS_NAMES, "Observations In": ORIENTATIONS},
        per_observation_loss,
    ),
    f"{peer.FAMILY}/Update_Metrics": Block(
        ("mdl", "x", "y", "reset"),
        ("IsWarm", "metrics"),
        {"Metric": LOSS_NAMES, "Metrics Window Size": 200, "Observations In": ORIENTATIONS},
        update_metrics,
    ),
}

if __name__ == "__main__":
    peer.serve("River", river.__version__, BLOCKS)

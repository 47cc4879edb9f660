"""scikit-learn's GaussianNB as the naive Bayes blocks, with the linear ones. It has no running metrics and no costs."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import peer
import sklearn
import sklearn_linear
from peer import Array, Block, Configs, Step
from sklearn import metrics
from sklearn.naive_bayes import GaussianNB

CODES = {
    "contains infinity": "infinite-predictor",
    "do not exist in the initial classes": "unknown-label",
    "contains NaN": "missing-value",
}
LOSSES = {
    "classiferror": lambda truth, scores: metrics.zero_one_loss([truth], [scores.argmax()]),
    "quadratic": lambda truth, scores: metrics.mean_squared_error([1], [scores[truth]]),
}


def positions(configs: Configs, y: Array) -> list[int]:
    """GaussianNB sorts its labels, so it is given their positions, and −1 for one that is not a class."""
    names = configs["Class Names"]
    return [names.index(label) if label in names else -1 for label in y.ravel()]


class Learner:
    def __init__(self, configs: Configs) -> None:
        self.configs, self.count = configs, len(configs["Class Names"])
        given = configs["Prior Values"]
        is_usable = len(given) == self.count and min(given) >= 0 and sum(given) > 0
        peer.require(
            is_usable if configs["Prior"] == "custom" else not given, "takes only a prior that sums to 1"
        )
        shares = np.array(given or [1] * self.count)
        # The bus shows the deviations as they are, with no smoothing.
        self.model = GaussianNB(
            priors=None if configs["Prior"] == "empirical" else shares / shares.sum(), var_smoothing=0
        )

    def learn(self, x: Array, y: Array, w: Array | None) -> None:
        with peer.refusing(CODES):
            self.model.partial_fit(x, positions(self.configs, y), classes=range(self.count), sample_weight=w)

    def statistics(self) -> peer.Statistics:
        model = self.model
        with np.errstate(invalid="ignore"):
            deviations = np.sqrt(model.var_)
        return peer.Statistics(model.theta_.copy(), deviations, model.class_prior_.copy(), model.class_count_)


def predictions(bus: Step, x: Array) -> tuple[Any, Array]:
    """Each row's class and its scores, from a GaussianNB that holds the classes that have been fitted."""
    model, scores = GaussianNB(), np.zeros((len(x), len(bus["Prior"])))
    model.classes_ = fitted = np.flatnonzero(~np.isnan(peer.trained(bus)["DistrMean"][:, 0]))
    model.theta_, model.var_ = bus["DistrMean"][fitted], bus["DistrStd"][fitted] ** 2
    model.class_prior_ = bus["Prior"][fitted, 0]
    with peer.refusing(CODES):
        scores[:, fitted] = model.predict_proba(x)
        return model.predict(x), scores


def predict(configs: Configs, steps: list[Step]) -> Iterator[Step]:
    for step in steps:
        choices, scores = predictions(step["mdl"], step["x"])
        yield {"label": [[configs["Class Names"][k]] for k in choices], "score": scores, "CanPredict": True}


def per_observation_loss(configs: Configs, steps: list[Step]) -> Iterator[Step]:
    loss = LOSSES[configs["Loss Function"]]
    for step in steps:
        truths, is_warm = positions(configs, step["y"]), step["mdl"]["IsWarm"].item()
        peer.require(min(truths) >= 0, "does not check a loss's labels against a model's classes")
        _, scores = predictions(step["mdl"], step["x"])
        losses = list(map(loss, truths, scores)) if is_warm else [peer.NO_VALUE] * len(truths)
        yield {"IsWarm": is_warm, "loss": np.reshape(losses, (-1, 1))}


BLOCKS = sklearn_linear.BLOCKS | {
    f"{peer.FAMILY}/Naive_Bayes_Fit": Block(
        ("x", "y", "w", "reset"),
        ("mdl",),
        {"Prior": ("empirical", "uniform", "custom"), "Prior Values": [], "Metrics Warmup Period": 1000},
        partial(peer.fit, Learner),
    ),
    f"{peer.FAMILY}/Naive_Bayes_Predict": Block(("mdl", "x"), ("label", "score", "CanPredict"), {}, predict),
    f"{peer.FAMILY}/Per_Observation_Loss": Block(
        ("mdl", "x", "y"),
        ("IsWarm", "loss"),
        {"Loss Function": tuple(LOSSES), "Observations In": ("rows", "columns")},
        per_observation_loss,
    ),
}

if __name__ == "__main__":
    peer.serve("scikit-learn", sklearn.__version__, BLOCKS)

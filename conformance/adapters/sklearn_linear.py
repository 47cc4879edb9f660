"""scikit-learn's SGD estimators as the linear Fit and Predict blocks. It steps at every row, and never estimates."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import peer
from peer import Block, Configs, Step
from sklearn.linear_model import SGDClassifier, SGDRegressor
from sklearn.preprocessing import StandardScaler

CODES = {"contains infinity": "infinite-predictor", "contains NaN": "missing-value"}
COEFFICIENTS = ("Beta", "Bias", "Mu", "Sigma")
REGRESSION_BUS = (*COEFFICIENTS, "Epsilon", "CanPredict", "IsWarm")
CLASSIFICATION_BUS = (*COEFFICIENTS, "Prior", "CanPredict", "IsWarm", "MajorityClass", "ScoreTransform")
ORIENTATION = {"Observations In": ("rows", "columns")}
SOLVER = {
    "Solver": ("scale-invariant", "sgd", "asgd"),
    "Learn Rate": "auto",
    "Learn Rate Schedule": ("decaying", "constant"),
    "Lambda": 1e-5,
    "Standardize": ("auto", "off"),
    "Metrics Warmup Period": 1000,
}


def new_estimator(configs: Configs) -> Any:
    peer.require(configs["Solver"] != "scale-invariant", "has no scale-invariant solver")
    peer.require(configs["Learn Rate Schedule"] == "constant", "has other decaying schedules")
    estimated = [configs[name] for name in ("Learn Rate", "Standardize")]
    is_svm = configs["Learner"] == "svm"
    peer.require("auto" not in [*estimated, is_svm and configs.get("Epsilon")], "has no estimation period")
    shared = {
        "alpha": configs["Lambda"],
        "learning_rate": "constant",
        "eta0": configs["Learn Rate"],
        "average": configs["Solver"] == "asgd",
    }
    if "Class Names" in configs:
        return SGDClassifier("hinge" if is_svm else "log_loss", **shared)
    return (
        SGDRegressor("epsilon_insensitive", epsilon=configs["Epsilon"], **shared)
        if is_svm
        else SGDRegressor(**shared)
    )


def fit(configs: Configs, steps: list[Step]) -> Iterator[Step]:
    estimator, names, labels = new_estimator(configs), configs.get("Class Names"), []
    peer.require(len(steps[0]["x"]) == 1, "has no mini-batches")
    for count, step in enumerate(steps, start=1):
        labels.append(names.index(step["y"].item()) if names else 0)
        with peer.refusing(CODES):
            if names:
                estimator.partial_fit(step["x"], labels[-1:], classes=[0, 1])
            else:
                estimator.partial_fit(step["x"], step["y"].ravel())
        beta, counts = estimator.coef_.reshape(-1, 1).copy(), np.bincount(labels, minlength=2)
        is_svm = configs["Learner"] == "svm"
        fields = {
            "Beta": beta,
            "Bias": estimator.intercept_.item(),
            "Mu": np.zeros_like(beta),
            "Sigma": np.zeros_like(beta),
            "Epsilon": estimator.epsilon if is_svm else np.nan,
            "Prior": counts[:, None] / count,
            "CanPredict": True,
            "IsWarm": count >= configs["Metrics Warmup Period"],
            "MajorityClass": counts.argmax() + 1,
            "ScoreTransform": int(not is_svm),
        }
        yield {"mdl": {name: fields[name] for name in (CLASSIFICATION_BUS if names else REGRESSION_BUS)}}


def predict(estimator_type: Any, configs: Configs, steps: list[Step]) -> Iterator[Step]:
    for step in steps:
        bus, scaler, estimator = peer.trained(step["mdl"]), StandardScaler(), estimator_type()
        peer.require(not np.any(bus.get("ScoreTransform")), "has no score transforms")
        # A fitted StandardScaler holds 1 for a deviation of 0.
        scaler.mean_, scaler.scale_ = bus["Mu"].ravel(), np.where(bus["Sigma"] > 0, bus["Sigma"], 1).ravel()
        estimator.coef_, estimator.intercept_ = bus["Beta"].T, bus["Bias"].ravel()
        with peer.refusing(CODES):
            z = scaler.transform(step["x"])
            if estimator_type is SGDRegressor:
                yield {"yfit": estimator.predict(z)[:, None], "CanPredict": True}
                continue
            estimator.classes_ = np.array(configs["Class Names"])
            scores = np.outer(estimator.decision_function(z), [-1, 1])
            yield {"label": estimator.predict(z)[:, None], "score": scores, "CanPredict": True}


BLOCKS = {
    f"{peer.FAMILY}/Linear_Classification_Fit": Block(
        ("x", "y"), ("mdl",), {"Learner": ("svm", "logistic"), **SOLVER}, fit, classes=(1, 2)
    ),
    f"{peer.FAMILY}/Linear_Regression_Fit": Block(
        ("x", "y"),
        ("mdl",),
        {"Learner": ("svm", "leastsquares"), "Epsilon": "auto", **SOLVER},
        fit,
        classes=(),
    ),
    f"{peer.FAMILY}/Linear_Classification_Predict": Block(
        ("mdl", "x"),
        ("label", "score", "CanPredict"),
        ORIENTATION,
        partial(predict, SGDClassifier),
        classes=(1, 2),
        bus=CLASSIFICATION_BUS,
    ),
    f"{peer.FAMILY}/Linear_Regression_Predict": Block(
        ("mdl", "x"),
        ("yfit", "CanPredict"),
        ORIENTATION,
        partial(predict, SGDRegressor),
        classes=(),
        bus=REGRESSION_BUS,
    ),
}

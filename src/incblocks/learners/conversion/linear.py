"""Linear models, as starting points for our linear learners or for output codes over them."""

from typing import Any

import numpy as np

from incblocks.kernels.runtime.records import Floats
from incblocks.learners.bank.linear import LinearClassifier, LinearRegressor
from incblocks.learners.bank.state import start_from
from incblocks.learners.conversion.source import Source, read_source
from incblocks.learners.ecoc.classifier import ECOCClassifier
from incblocks.learners.ecoc.coding import read_coding

REGRESSORS = ("LinearRegression", "Ridge", "SGDRegressor", "LinearSVR", "SVR")
CLASSIFIERS = ("LogisticRegression", "SGDClassifier", "LinearSVC", "SVC")
WRAPPERS = ("OneVsRestClassifier", "OneVsOneClassifier")
_SGD_LEARNERS = {
    "SGDRegressor": {"squared_error": "leastsquares", "epsilon_insensitive": "svm"},
    "SGDClassifier": {"hinge": "svm", "log_loss": "logistic"},
}
Options = dict[str, Any]


def regressor(source: Source, options: Options) -> LinearRegressor:
    planes = _planes(source)
    if len(planes) > 1:
        raise source.refusal(f"it has {len(planes)} responses, and a regressor has one")
    if "prior" in options:
        raise source.refusal("a regressor takes no prior")
    member = _member(source, planes[0])
    epsilon = source.estimator.epsilon if member["learner"] == "svm" else None
    return LinearRegressor(**member, epsilon=epsilon, **options)


def classifier(source: Source, options: Options) -> LinearClassifier | ECOCClassifier:
    classes = source.estimator.classes_
    parts = _wrapped(source) if source.kind in WRAPPERS else [source]
    planes = [(part, plane) for part in parts for plane in _planes(part)]
    # These estimators keep no class frequencies, so a prior is known only if the classes were balanced.
    is_balanced = getattr(source.estimator, "class_weight", None) == "balanced"
    options = {"class_names": classes, "prior": "uniform" if is_balanced else "empirical", **options}
    if len(classes) == 2:
        return LinearClassifier(**_member(*planes[0]), **options)
    if source.kind == "LogisticRegression":
        # Between two classes a softmax is the logistic of their difference, and the likeliest wins every pair.
        pairs = read_coding("onevsone", len(classes), 0).T @ _planes(source)
        planes = [(source, plane) for plane in pairs]
    if source.kind == "OneVsOneClassifier":
        # Its positive class is the second of each pair, and ours is the first.
        planes = [(part, -plane) for part, plane in planes]
    members = [_member(part, np.zeros_like(planes[0][1])) for part in parts]
    if source.kind == "OneVsOneClassifier" or getattr(source.estimator, "break_ties", False):
        options |= {"coding": "onevsone", "decoding": "votes"}
    elif source.kind in ("LogisticRegression", "SVC"):
        options |= {"coding": "onevsone", "binary_loss": "hamming"}
    else:
        # Only an SVM's scores are decoded as they are. Large ones would all round to a posterior of 1.
        members = [member | {"learner": "svm"} for member in members]
        options |= {"coding": "onevsall", "binary_loss": "linear"}
    # There can be thousands, and most sources' differ in nothing but their coefficients.
    if all(np.array_equal(value, members[0][name]) for member in members for name, value in member.items()):
        members = members[:1]
    learners = [LinearClassifier(**member, random_state=options["random_state"]) for member in members]
    model = ECOCClassifier(learners=learners, **options)
    start_from(model._engine.state.learner.bank, np.array([plane for _, plane in planes]))
    return model


def _wrapped(source: Source) -> list[Source]:
    wrapper = source.estimator
    if getattr(wrapper, "multilabel_", False):
        raise source.refusal("it gives a row several labels")
    parts = [read_source(estimator, source) for estimator in wrapper.estimators_]
    for part in parts:
        if part.kind not in CLASSIFIERS:
            raise part.refusal(f"inside {source.kind}, only {', '.join(CLASSIFIERS)} can")
    return parts


def _planes(source: Source) -> Floats:
    """A row for each score: its coefficients, and then its bias."""
    estimator = source.estimator
    if getattr(estimator, "kernel", "linear") != "linear":
        raise source.refusal(f"its kernel is {estimator.kernel!r:.40}, not 'linear'")
    if _has_lasso(source):
        raise source.refusal("our solvers have no L1 penalty, so learning would not keep it sparse")
    beta = estimator.coef_
    beta = np.atleast_2d(beta.toarray() if hasattr(beta, "toarray") else beta)
    return np.column_stack([beta, np.broadcast_to(estimator.intercept_, len(beta))]).astype(np.float64)


def _has_lasso(source: Source) -> bool:
    penalty = getattr(source.estimator, "penalty", "deprecated")
    # LogisticRegression is giving up `penalty` for `l1_ratio`.
    if penalty in ("elasticnet", "deprecated"):
        return bool(getattr(source.estimator, "l1_ratio", 0))
    return penalty == "l1"


def _member(source: Source, plane: Floats) -> Options:
    return {
        "learner": _learner(source),
        "beta": plane[:-1],
        "bias": float(plane[-1]),
        "fit_bias": bool(getattr(source.estimator, "fit_intercept", True)),
        "mu": source.mu,
        "sigma": source.sigma,
        **_solving(source),
    }


def _learner(source: Source) -> str:
    if losses := _SGD_LEARNERS.get(source.kind):
        if source.estimator.loss not in losses:
            raise source.refusal(f"its loss is {source.estimator.loss!r}, not {' or '.join(losses)}")
        return losses[source.estimator.loss]
    if source.kind in ("LinearRegression", "Ridge"):
        return "leastsquares"
    return "logistic" if source.kind == "LogisticRegression" else "svm"


def _solving(source: Source) -> Options:
    descent = _descent(source)
    if descent and source.solving:
        raise source.refusal(f"it goes on with its own solver, so it takes no {next(iter(source.solving))}")
    return descent or source.solving


def _descent(source: Source) -> Options:
    """SGD goes on at the rate that it had reached. Without a known rate, the solver is the one that needs none."""
    estimator = source.estimator
    schedule = estimator.learning_rate if source.kind in _SGD_LEARNERS else None
    if schedule == "constant":
        rate = estimator.eta0
    elif schedule == "invscaling":
        rate = estimator.eta0 / estimator.t_**estimator.power_t
    elif schedule == "optimal":
        # The source's rate is 1 / (alpha (t0 + t)), with t0 set by a first rate of alpha^(-1/4).
        rate = 1 / (estimator.alpha**0.25 + estimator.alpha * (estimator.t_ - 1))
    else:
        return {}
    return {
        "solver": "asgd" if estimator.average else "sgd",
        "batch_size": 1,
        "lambda_": estimator.alpha if estimator.penalty else 0.0,
        "learn_rate": float(rate),
        "learn_rate_schedule": "constant" if schedule == "constant" else "decaying",
    }

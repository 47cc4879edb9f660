"""Each learner, beside the peers' learners that do the same job, and the arithmetic that the job needs."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from river import drift, feature_extraction, linear_model, multiclass, optim
from river import naive_bayes as river_bayes
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import SGDClassifier, SGDRegressor
from sklearn.multiclass import OneVsOneClassifier
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB
from sklearn.neural_network import MLPClassifier, MLPRegressor

import incblocks as ib
from bench import limits, streams
from bench.ours import Maker
from bench.streams import Stream

FEATURES = 256
UNITS = 10


@dataclass(frozen=True)
class Job:
    name: str
    new_stream: Callable[[int, int, int], Stream]
    # The usual number. A job with 2 or 0 can have no other.
    num_classes: int
    ours: Maker
    work: Callable[[int, int], limits.Work] | None = None
    river: Maker | None = None
    river_takes_chunks: bool = False
    sklearn: Maker | None = None
    # Whether scikit-learn's chunks would be another job: its network takes one step for each.
    sklearn_by_row_only: bool = False
    num_features: int = 0
    vowpal: str | None = None
    moa: Callable[[Stream], str] | None = None
    # The name that its Fit and Predict blocks share, and the Fit block's configs.
    blocks: Callable[[Stream], tuple[str, Mapping[str, Any]]] | None = None


def _common(stream: Stream) -> dict[str, Any]:
    classes = {"class_names": stream.class_names} if stream.num_classes else {}
    return {"num_predictors": stream.width, "metrics_warmup_period": 0, **classes}


def _rate(stream: Stream) -> float:
    """The peers' usual rate, but for a wide stream, on which least squares would diverge."""
    return min(0.01, 0.6 / stream.width)


def _descent(stream: Stream, solver: str = "sgd") -> dict[str, Any]:
    return {"solver": solver, "learn_rate": _rate(stream), "standardize": False}


def naive_bayes(stream: Stream, **options: Any) -> Any:
    return ib.NaiveBayesClassifier(**_common(stream), **options)


def _linear(stream: Stream, solver: str = "scale-invariant") -> Any:
    options = _common(stream) | ({} if solver == "scale-invariant" else _descent(stream, solver))
    if stream.num_classes:
        return ib.LinearClassifier(random_state=0, **options)
    return ib.LinearRegressor(learner="leastsquares", random_state=0, **options)


def _kernel(stream: Stream) -> Any:
    options = {"num_expansion_dimensions": FEATURES, "kernel_scale": stream.width**0.5, "random_state": 0}
    if stream.num_classes:
        return ib.KernelClassifier(**_common(stream), **options)
    return ib.KernelRegressor(learner="leastsquares", **_common(stream), **options)


def _ecoc(stream: Stream, coding: str) -> Any:
    learner = ib.LinearClassifier(**_descent(stream))
    return ib.ECOCClassifier(coding=coding, learners=learner, random_state=0, **_common(stream))


def _drift_aware(stream: Stream) -> Any:
    options: dict[str, Any] = _common(stream) | {"metrics_warmup_period": 100}
    base = ib.NaiveBayesClassifier(**options)
    return ib.DriftAwareLearner(base, drift_detector="ddm", training_period=math.inf)


def _network(stream: Stream, solver: str) -> Any:
    options = {"layer_sizes": UNITS, "training_options": solver, "random_state": 0, **_common(stream)}
    if stream.num_classes:
        return ib.NeuralNetworkClassifier(**options)
    return ib.NeuralNetworkRegressor(num_responses=1, **options)


def _river_linear(stream: Stream) -> Any:
    kind = linear_model.LogisticRegression if stream.num_classes else linear_model.LinearRegression
    return kind(optim.SGD(_rate(stream)))


def _river_kernel(stream: Stream) -> Any:
    sampler = feature_extraction.RBFSampler(1 / stream.width, max(round(FEATURES / stream.width), 1), seed=0)
    # Its features are not scaled down, so least squares needs a smaller rate.
    return sampler | (
        linear_model.LogisticRegression()
        if stream.num_classes
        else linear_model.LinearRegression(optim.SGD(0.001))
    )


def _sklearn_linear(stream: Stream, **options: Any) -> Any:
    if stream.num_classes:
        return SGDClassifier(random_state=0, **options)
    return SGDRegressor(eta0=_rate(stream), random_state=0, **options)


def sklearn_features(stream: Stream) -> Any:
    return RBFSampler(gamma=0.5 / stream.width, n_components=FEATURES, random_state=0)


def _sklearn_kernel(stream: Stream) -> Any:
    return SGDClassifier(random_state=0) if stream.num_classes else SGDRegressor(eta0=0.5, random_state=0)


def _sklearn_network(stream: Stream) -> Any:
    kind = MLPClassifier if stream.num_classes else MLPRegressor
    return kind(hidden_layer_sizes=(UNITS,), random_state=0)


def _moa_sgd(stream: Stream, rate: float | None = None) -> str:
    return f"functions.SGD -r {rate or _rate(stream)}" + ("" if stream.num_classes else " -o SQUAREDLOSS")


def _linear_blocks(stream: Stream) -> tuple[str, dict[str, Any]]:
    configs = {"Solver": "sgd", "Learn Rate": _rate(stream), "Standardize": "off"}
    if stream.num_classes:
        return "Linear_Classification", configs
    return "Linear_Regression", configs | {"Learner": "leastsquares"}


def _ecoc_blocks(stream: Stream, coding: str) -> tuple[str, dict[str, Any]]:
    return "ECOC_Classification", _linear_blocks(stream)[1] | {"Coding": coding}


_BAYES = Job(
    "Naive Bayes",
    streams.gaussian_classes,
    5,
    naive_bayes,
    limits.naive_bayes,
    river=lambda _: river_bayes.GaussianNB(),
    sklearn=lambda _: GaussianNB(),
    moa=lambda _: "bayes.NaiveBayes",
)
_SGD = Job(
    "Linear classifier, SGD",
    streams.gaussian_classes,
    2,
    partial(_linear, solver="sgd"),
    limits.descent,
    river=_river_linear,
    river_takes_chunks=True,
    sklearn=_sklearn_linear,
    vowpal="",
    moa=_moa_sgd,
)
_SCALE_INVARIANT = replace(
    _SGD, name="Linear classifier, scale-invariant", ours=_linear, work=limits.scale_invariant
)
_KERNEL = Job(
    "Kernel classifier",
    streams.gaussian_classes,
    2,
    _kernel,
    partial(limits.kernel, features=FEATURES),
    river=_river_kernel,
    sklearn=_sklearn_kernel,
    num_features=FEATURES,
    moa=partial(_moa_sgd, rate=0.1),
)
_FREEREX = Job(
    "Network classifier, FreeRex",
    streams.gaussian_classes,
    2,
    partial(_network, solver="freerex"),
    partial(limits.freerex, units=UNITS),
    sklearn=_sklearn_network,
    vowpal=f"--nn {UNITS}",
)
_LBFGS = replace(
    _FREEREX,
    name="Network classifier, L-BFGS",
    ours=partial(_network, solver="minibatch-lbfgs"),
    work=partial(limits.lbfgs, units=UNITS),
    sklearn_by_row_only=True,
    vowpal=None,
)


def _regressor(job: Job, **changes: Any) -> Job:
    name = job.name.replace("classifier", "regressor")
    return replace(job, name=name, new_stream=streams.linear_responses, num_classes=0, **changes)


JOBS = (
    replace(_BAYES, blocks=lambda _: ("Naive_Bayes", {})),
    replace(_BAYES, name="Naive Bayes, text labels", new_stream=streams.named_classes, work=None),
    Job(
        "Naive Bayes, multinomial",
        streams.counts,
        5,
        partial(naive_bayes, distribution_names="mn"),
        limits.multinomial,
        river=lambda _: river_bayes.MultinomialNB(),
        sklearn=lambda _: MultinomialNB(),
        moa=lambda _: "bayes.NaiveBayesMultinomial",
    ),
    Job(
        "Naive Bayes, categorical",
        streams.categories,
        5,
        partial(naive_bayes, distribution_names="mvmn"),
        limits.categorical,
        sklearn=lambda _: CategoricalNB(min_categories=streams.LEVELS),
        moa=lambda _: "bayes.NaiveBayes",
    ),
    Job(
        "Drift-aware naive Bayes",
        streams.rotating_classes,
        5,
        _drift_aware,
        limits.naive_bayes,
        river=lambda _: drift.DriftRetrainingClassifier(river_bayes.GaussianNB(), drift.binary.DDM()),
        moa=lambda _: "drift.DriftDetectionMethodClassifier -l bayes.NaiveBayes -d DDM",
    ),
    replace(_SGD, blocks=_linear_blocks),
    replace(
        _SGD, name="Linear classifier, SGD, weights", new_stream=streams.weighted_classes, work=None, moa=None
    ),
    replace(
        _SGD,
        name="Linear classifier, ASGD",
        ours=partial(_linear, solver="asgd"),
        sklearn=partial(_sklearn_linear, average=True),
        work=None,
        moa=None,
    ),
    replace(_SCALE_INVARIANT, blocks=lambda _: ("Linear_Classification", {})),
    _regressor(_SGD, blocks=_linear_blocks),
    _regressor(_SCALE_INVARIANT),
    replace(
        _KERNEL,
        blocks=lambda s: (
            "Kernel_Classification",
            {"Num Expansion Dimensions": FEATURES, "Kernel Scale": s.width**0.5},
        ),
    ),
    _regressor(_KERNEL),
    Job(
        "ECOC, one against all",
        streams.gaussian_classes,
        5,
        partial(_ecoc, coding="onevsall"),
        limits.one_against_all,
        river=lambda stream: multiclass.OneVsRestClassifier(_river_linear(stream)),
        sklearn=_sklearn_linear,
        vowpal="",
        moa=lambda _: "functions.Perceptron",
        blocks=partial(_ecoc_blocks, coding="onevsall"),
    ),
    Job(
        "ECOC, one against one",
        streams.gaussian_classes,
        5,
        partial(_ecoc, coding="onevsone"),
        limits.one_against_one,
        river=lambda stream: multiclass.OneVsOneClassifier(_river_linear(stream)),
        sklearn=lambda stream: OneVsOneClassifier(_sklearn_linear(stream)),
        blocks=partial(_ecoc_blocks, coding="onevsone"),
    ),
    _FREEREX,
    _regressor(_FREEREX, blocks=lambda _: ("Neural_Network_Regression", {"Network Solver": "freerex"})),
    _LBFGS,
    _regressor(_LBFGS),
)

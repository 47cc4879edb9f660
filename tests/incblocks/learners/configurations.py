"""The learners that the battery runs. A new learner joins by adding its configurations here."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import incblocks as ib
from incblocks.learners.saving import Saveable

ROWS = 200


def brier(C, S, cost):
    return ((C - S) ** 2).sum(axis=1)


def squared(S):
    return S * S


def absolute(Y, YFit):
    return np.abs(Y - YFit)


def halved(YFit):
    return YFit / 2


def distance(M, s):
    return np.abs(M - np.tanh(s)).sum(axis=1)


FUNCTIONS = [brier, squared, absolute, halved, distance]
PERIODS = {"metrics_warmup_period": 20, "metrics_window_size": 15}


def wave():
    i = np.arange(ROWS)
    X = np.column_stack([np.sin(i), np.cos(3 * i)])
    return X, np.where(2 * X[:, 0] - X[:, 1] > 0, 1, -1)


def named_wave():
    X, _ = wave()
    return X, np.array(["low", "mid", "high"])[np.digitize(X.sum(axis=1), [-0.5, 0.5])]


def counts():
    X, y = wave()
    return np.round(3 * X + 3), y > 0


def many_levels():
    """The second predictor has 41 levels, so the model has to grow."""
    X, y = named_wave()
    return np.column_stack([X[:, 0], np.round(20 * X[:, 1])]), y


def with_gaps():
    X, y = wave()
    X[::7, 1] = np.nan
    return X, np.where(np.arange(ROWS) % 11 == 3, np.nan, y)


def responses():
    X, _ = wave()
    return X, 2 * X[:, 0] - X[:, 1]


def drifting(stream):
    """From row 120, each row has the label or the response of the row three before."""

    def changed():
        X, y = stream()
        return X, np.where(np.arange(ROWS) < 120, y, np.roll(y, 3))

    return changed


class Configuration(NamedTuple):
    new: Callable
    stream: Callable
    # Shuffling, mini-batches and a detector all work chunk by chunk.
    ignores_chunk_size: bool = True
    # Each layout of state takes many seconds to compile, so only a few are in every run.
    is_slow: bool = False


def bayes(stream, **options):
    return Configuration(lambda: ib.NaiveBayesClassifier(**PERIODS, **options), stream)


def bank(kind, stream, is_slow=False, **options):
    def new():
        return kind(random_state=3, **PERIODS | options)

    return Configuration(new, stream, options.get("shuffle") is False, is_slow)


def network(kind, stream, is_slow=False, **options):
    return bank(kind, stream, is_slow, layer_sizes=[4, 3], **options)._replace(ignores_chunk_size=True)


def aware(base, is_slow=False, **options):
    limits = {"training_period": 60, "buffer_size": 25, "warning_count_limit": 8, "stable_count_limit": 30}

    def new():
        return ib.DriftAwareLearner(base.new(), **limits | options)

    return Configuration(new, drifting(base.stream), False, is_slow)


SMALL_KERNEL = {"num_expansion_dimensions": 12, "kernel_scale": "auto", "estimation_period": 10}
KERNEL_CODES = bank(
    ib.ECOCClassifier, named_wave, True, max_num_classes=3, learners=ib.KernelClassifier(**SMALL_KERNEL)
)
LEARNER_METRICS = {"metrics": "hinge", "metrics_warmup_period": 8, "metrics_window_size": 6}
MIXED_LEARNERS = [
    ib.LinearClassifier(solver="asgd", batch_size=3, estimation_period=5, **LEARNER_METRICS),
    ib.KernelClassifier(learner="logistic", **SMALL_KERNEL, **LEARNER_METRICS),
    ib.LinearClassifier(**LEARNER_METRICS),
]
SMALL_BATCHES = ib.training_options(
    "minibatch-lbfgs", tuning_period=12, batch_size=8, memory_size=30, history_size=3, iterations_per_batch=3
)
TRANSFORMED = bank(
    ib.LinearRegressor, responses, learner="leastsquares", metrics=absolute, response_transform=halved
)


CONFIGURATIONS = {
    "bayes": bayes(wave, class_names=[-1, 1], metrics=["classiferror", "hinge"]),
    "bayes, missing values": bayes(with_gaps, max_num_classes=2, prior="uniform"),
    "bayes, costs": bayes(
        named_wave,
        class_names=["low", "mid", "high"],
        prior=[1, 2, 3],
        cost=[[0, 1, 4], [2, 0, 1], [5, 1, 0]],
        score_transform="symmetric",
        metrics="quadratic",
    ),
    "bayes, multinomial": bayes(counts, class_names=[False, True], distribution_names="mn"),
    "bayes, categorical": bayes(counts, max_num_classes=2, distribution_names="mvmn"),
    "bayes, mixed": bayes(many_levels, max_num_classes=3, distribution_names=["normal", "mvmn"]),
    "bayes, functions": bayes(
        many_levels,
        max_num_classes=3,
        distribution_names=["normal", "mvmn"],
        metrics=[brier, "logit"],
        score_transform=squared,
    ),
    "regressor": bank(ib.LinearRegressor, responses, standardize=True, estimation_period=40, shuffle=False),
    "regressor, functions": TRANSFORMED,
    "sgd": bank(ib.LinearClassifier, with_gaps, solver="sgd", lambda_=0.01, estimation_period=40),
    "asgd, logistic": bank(
        ib.LinearClassifier,
        wave,
        solver="asgd",
        learner="logistic",
        class_names=[1, -1],
        prior=[1, 3],
        estimation_period=0,
        metrics="hinge",
    ),
    "network": network(
        ib.NeuralNetworkRegressor,
        drifting(responses),
        activations=["tanh", "relu"],
        training_options=SMALL_BATCHES,
        standardize=True,
        estimation_period=9,
    ),
    "network classifier, freerex": network(
        ib.NeuralNetworkClassifier,
        with_gaps,
        class_names=[-1, 1],
        activations="sigmoid",
        training_options="freerex",
        prior="uniform",
        metrics="crossentropy",
    ),
    "network classifier": network(
        ib.NeuralNetworkClassifier,
        named_wave,
        True,
        class_names=["low", "mid", "high"],
        training_options=SMALL_BATCHES,
    ),
    "aware, network": aware(
        network(ib.NeuralNetworkRegressor, responses, training_options=SMALL_BATCHES, metrics=absolute),
        True,
        drift_detector=ib.DDM(),
    ),
    "aware, network by freerex": aware(
        network(
            ib.NeuralNetworkClassifier,
            wave,
            class_names=[-1, 1],
            training_options=ib.training_options("freerex", update_method="l2-norm"),
        ),
        True,
        drift_detector="ddm",
    ),
    "aware, kernel codes": aware(KERNEL_CODES, True),
    "kernel codes": KERNEL_CODES,
    "linear codes": bank(ib.ECOCClassifier, named_wave, True, max_num_classes=3, coding="ternarycomplete"),
    "mixed codes": bank(
        ib.ECOCClassifier,
        named_wave,
        True,
        max_num_classes=3,
        learners=MIXED_LEARNERS,
        decoding="votes",
        update_binary_learner_metrics=True,
    ),
    "aware, codes by a function": aware(
        bank(ib.ECOCClassifier, named_wave, max_num_classes=3, binary_loss=distance), True
    ),
    "classifier": bank(ib.LinearClassifier, wave, True, shuffle=False, class_names=[1, -1], prior=[2, 1]),
    "kernel classifier": bank(ib.KernelClassifier, wave, True, shuffle=False, **SMALL_KERNEL),
    "kernel regressor": bank(ib.KernelRegressor, responses, True, solver="asgd", **SMALL_KERNEL),
    "aware, bayes": aware(bayes(wave, max_num_classes=2), True, drift_detector="ddm"),
    "aware, functions": aware(
        bank(ib.LinearRegressor, responses, epsilon=0, metrics=absolute, metrics_warmup_period=60),
        drift_detector=ib.DDM(),
        training_period=math.inf,
    ),
}


def feed(model, X, y, chunk_size=1, weights=None, method="update_metrics_and_fit"):
    for start in range(0, len(X), chunk_size):
        rows = slice(start, start + chunk_size)
        getattr(model, method)(X[rows], y[rows], None if weights is None else weights[rows])
    return model


def state_of(model):
    """All that a saved file would hold."""
    if isinstance(model, list):
        return list(map(state_of, model))
    if not isinstance(model, Saveable):
        return model
    state = model._snapshot()._asdict()
    return state | {"options": {name: state_of(value) for name, value in state["options"].items()}}


def scores_of(model, X):
    """A regressor's are its responses."""
    return model.predict_scores(X) if hasattr(model._learner, "predict_scores") else model.predict(X)


def behaviour_of(model, X):
    return [state_of(model), model.is_warm, model.predict(X).tolist(), scores_of(model, X)]

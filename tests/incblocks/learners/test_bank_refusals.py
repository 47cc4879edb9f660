"""Options and saved files that the linear, kernel, ECOC and drift-aware learners refuse."""

import contextlib
import functools
import json
import math
import tracemalloc

import numpy as np
import pytest

import incblocks as ib
from tests.incblocks.learners.configurations import CONFIGURATIONS, FUNCTIONS, feed
from tests.incblocks.learners.interpreting import interpret

LINEAR, REGRESSOR, KERNEL = ib.LinearClassifier, ib.LinearRegressor, ib.KernelRegressor
SGD = functools.partial(LINEAR, solver="sgd")
ECOC = functools.partial(ib.ECOCClassifier, max_num_classes=3)
MEASURED = functools.partial(ECOC, update_binary_learner_metrics=True)
AWARE = functools.partial(ib.DriftAwareLearner, base_learner=REGRESSOR())


@pytest.mark.parametrize(
    ("new", "options", "message"),
    [
        (LINEAR, {"learner": "leastsquares"}, "one of svm, logistic"),
        (REGRESSOR, {"learner": "logistic"}, "one of svm, leastsquares"),
        (LINEAR, {"solver": "bfgs"}, "solver must be"),
        (LINEAR, {"class_names": [1, 2, 3]}, "use ECOCClassifier"),
        (LINEAR, {"metrics": "mincost"}, "each of metrics"),
        (LINEAR, {"beta": [1, np.nan]}, "beta must hold"),
        (LINEAR, {"beta": np.eye(2)}, "beta must hold"),
        (LINEAR, {"beta": [1, 2], "num_predictors": 3}, "num_predictors 3, beta 2"),
        (LINEAR, {"beta": [1], "standardize": True}, "needs mu and sigma"),
        (LINEAR, {"bias": math.inf}, "bias must be"),
        (LINEAR, {"fit_bias": "no"}, "fit_bias must be True or False"),
        (LINEAR, {"shuffle": "no"}, "shuffle must be True or False"),
        (LINEAR, {"standardize": "yes"}, "True or False or auto"),
        (LINEAR, {"standardize": True, "estimation_period": 0}, "standardize must be estimated"),
        (LINEAR, {"estimation_period": -1}, "estimation_period must be"),
        (LINEAR, {"mu": [0]}, "both mu and sigma"),
        (LINEAR, {"mu": [0], "sigma": [-1]}, "sigma.*holds -1"),
        (LINEAR, {"mu": [0], "sigma": [1, 1]}, "sigma.*shape"),
        (LINEAR, {"mu": [0], "sigma": [1], "standardize": False}, "cannot be False"),
        (LINEAR, {"random_state": -1}, "random_state must be"),
        (LINEAR, {"batch_size": 5}, "batch_size does not apply"),
        (LINEAR, {"lambda_": 0}, "lambda_ does not apply"),
        (LINEAR, {"learn_rate": "auto"}, "learn_rate does not apply"),
        (LINEAR, {"learn_rate_schedule": "constant"}, "learn_rate_schedule does not apply"),
        (SGD, {"shuffle": False}, "shuffle does not apply to the sgd"),
        (SGD, {"batch_size": 0}, "batch_size must be"),
        (SGD, {"lambda_": -1}, "lambda_ must be"),
        (SGD, {"learn_rate": 0}, "learn_rate must be.* or auto"),
        (SGD, {"learn_rate_schedule": "cosine"}, "decaying, constant"),
        (REGRESSOR, {"epsilon": -1}, "epsilon must be"),
        (REGRESSOR, {"learner": "leastsquares", "epsilon": 0}, "epsilon is for the svm"),
        (REGRESSOR, {"learner": "leastsquares", "metrics": "epsiloninsensitive"}, "each of metrics"),
        (REGRESSOR, {"response_transform": "exp"}, "none or a function"),
        (REGRESSOR, {"response_transform": lambda: 0}, r"f\(YFit\)"),
        (REGRESSOR, {"metrics": lambda Y: 0}, r"f\(Y, YFit\)"),
        (KERNEL, {"kernel_scale": 0}, "kernel_scale must be"),
        (KERNEL, {"kernel_scale": None}, "kernel_scale must be"),
        (KERNEL, {"kernel_scale": "auto", "estimation_period": 0}, "kernel_scale must be estimated"),
        (KERNEL, {"num_expansion_dimensions": 0}, "num_expansion_dimensions must be"),
        (ECOC, {"max_num_classes": None}, "give class_names"),
        (ECOC, {"coding": "best"}, "coding must be one of"),
        (ECOC, {"coding": [[1], [-1]]}, "with 3 rows"),
        (ECOC, {"coding": [[1], [-1], [2]]}, "-1, 0 and 1"),
        (ECOC, {"coding": [[1, 1], [-1, 1], [0, 1]]}, "both signs"),
        (ECOC, {"coding": [[1, -1], [-1, 1], [0, 0]]}, "mirror"),
        (ECOC, {"coding": [[1], [-1], [-1]]}, "distinct"),
        (ECOC, {"coding": [[1], [-1], [0]]}, "all zeros"),
        (ECOC, {"learners": "tree"}, "linear, kernel"),
        (ECOC, {"learners": REGRESSOR()}, "a LinearClassifier"),
        (ECOC, {"learners": LINEAR(prior="uniform")}, "prior of their own"),
        (ECOC, {"learners": []}, "0 entries"),
        (ECOC, {"learners": [LINEAR()] * 2}, "2 entries, but the coding needs 3"),
        (
            ECOC,
            {"learners": [ib.KernelClassifier(num_expansion_dimensions=m) for m in (2, 2, 4)]},
            "same num_exp",
        ),
        (ECOC, {"binary_loss": lambda s: s}, r"f\(M, s\)"),
        (ECOC, {"binary_loss": "hinge", "decoding": "votes"}, "does not apply to the votes"),
        (ECOC, {"coding": [[1, 1], [-1, 0], [0, -1]], "decoding": "votes"}, "as many learners"),
        (MEASURED, {"update_binary_learner_metrics": 1}, "True or False"),
        (MEASURED, {"learners": LINEAR(score_transform=abs)}, "can be a function"),
        (MEASURED, {"learners": [LINEAR(), LINEAR(), LINEAR(metrics="hinge")]}, "same metrics"),
        (ECOC, {"learners": LINEAR(beta=[1]), "num_predictors": 2}, "different numbers"),
        (ECOC, {"learners": LINEAR(num_predictors=3), "num_predictors": 2}, "different numbers"),
        (ECOC, {"binary_loss": "quadratic"}, "logistic learners"),
        (ECOC, {"binary_loss": "hinge", "learners": LINEAR(learner="logistic")}, "svm learners"),
        (ECOC, {"decoding": "vote"}, "lossweighted, lossbased"),
        (ECOC, {"metrics": "hinge"}, "each of metrics"),
        (AWARE, {"base_learner": AWARE()}, "not DriftAwareLearner"),
        (AWARE, {"drift_detector": "adwin"}, "drift_detector must be one of"),
        (AWARE, {"drift_detector": 3}, "a detector or its name"),
        (AWARE, {"drift_detector": ib.HDDMW()}, "continuous"),
        (AWARE, {"training_period": math.nan}, "training_period.*inf"),
        (AWARE, {"buffer_size": 0}, "buffer_size must be"),
        (AWARE, {"warning_count_limit": -1}, "warning_count_limit must be"),
        (AWARE, {"stable_count_limit": 0.5}, "stable_count_limit must be"),
    ],
)
def test_a_bad_option_is_named(new, options, message):
    with pytest.raises(ib.OptionError, match=message):
        new(**options)


def test_a_fitted_learner_is_not_silently_forgotten(monkeypatch):
    interpret(monkeypatch)
    with pytest.raises(ib.OptionError, match="must not have been fitted"):
        ECOC(learners=LINEAR().fit([1], [1]))


@pytest.mark.parametrize(
    ("new", "options"),
    [
        (REGRESSOR, {"estimation_period": 10**12}),
        (SGD, {"num_predictors": 10**6}),
        (KERNEL, {"num_expansion_dimensions": 10**12, "num_predictors": 2}),
        (ECOC, {"max_num_classes": 1000, "coding": "ternarycomplete"}),
        (ECOC, {"max_num_classes": 60, "learners": "kernel", "num_predictors": 1000}),
        (MEASURED, {"max_num_classes": 60, "learners": LINEAR(metrics_window_size=10**5)}),
        (AWARE, {"buffer_size": 10**12}),
    ],
)
def test_a_model_past_a_limit_is_refused_briefly_before_it_is_allocated(new, options):
    tracemalloc.start()
    try:
        with pytest.raises(ib.LimitError, match="limit") as refusal:
            new(**options)
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()
    assert len(str(refusal.value)) < 150


def damaged(values):
    """Each learned field cut short, and filled with numbers that would make bad indices."""
    if np.size(values):
        if np.ndim(values):
            yield values[:-1]
        for number in (0, 2, -1, 0.5, 2**40, 1e308, "NaN", "Infinity"):
            yield np.full(np.shape(values), number).tolist()


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(
    ("name", "rows"), [("regressor", 30), ("kernel regressor", 8), ("kernel codes", 14), ("mixed codes", 40)]
)
def test_a_damaged_file_is_refused_or_leads_to_no_bad_index(name, rows, tmp_path, monkeypatch):
    interpret(monkeypatch)
    new, stream, *_ = CONFIGURATIONS[name]
    (X, y), path = stream(), tmp_path / "model.json"
    feed(new(), X[:rows], y[:rows]).save(path)
    document, refused = json.loads(path.read_text()), set()
    for field, values in document["learned"].items():
        for wrong in damaged(values):
            path.write_text(json.dumps(document | {"learned": document["learned"] | {field: wrong}}))
            try:
                model = ib.load(path, FUNCTIONS)
            except ib.SavedModelError:
                refused.add(field)
            else:
                with np.errstate(all="ignore"), contextlib.suppress(ib.InputError):
                    assert len(model.update_metrics_and_fit(X[:12], y[:12]).predict(X[:2])) == 2
    assert refused == {field for field, values in document["learned"].items() if np.size(values)}

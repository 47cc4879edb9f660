"""Exported linear, kernel, ECOC and drift-aware models go on as the library's do."""

import functools

import numpy as np
import pytest

import incblocks as ib
from incblocks.export.targets import TARGETS
from incblocks.kernels.status import DIVERGED
from tests.incblocks.export.models import Scenario
from tests.incblocks.export.running import assert_agrees, batch, cells_of, each_language
from tests.incblocks.learners.configurations import CONFIGURATIONS, feed, many_levels, responses


def scenario(model, X, y, learned, weighted=False):
    feed(model, X[:learned], y[:learned])
    weights = [[0.5 + i % 4] * weighted for i in range(len(X))]
    rows = [[*x, *w, target] for x, w, target in zip(X.tolist(), weights, y.tolist(), strict=True)][learned:]
    rows[7][0], rows[9][1], rows[11][-1] = np.nan, np.inf, None
    return Scenario(model, rows, weighted)


def configured(name, learned=5, weighted=False):
    new, stream, *_ = CONFIGURATIONS[name]
    return scenario(new(), *stream(), learned, weighted)


def printed_by(scenarios, to):
    exports = {f"run{i}_model": one.files(to, f"run{i}") for i, one in enumerate(scenarios)}
    return batch(exports, to).values()


@functools.cache
def drifting_codes():
    one = configured("aware, kernel codes", 6)
    return one, one.expected()


@each_language
def test_drift_aware_kernel_codes_swap_at_the_same_row(to):
    one, expected = drifting_codes()
    statuses = [line if isinstance(line, int) else line[1][-1].name for line in expected]
    swap = statuses.index("DRIFT")
    assert statuses[swap - 1] == "WARNING"
    (printed,) = printed_by([one], to)
    assert [line[-1] for line in cells_of(printed)].index("2") == swap
    assert_agrees(printed, expected)


def assert_all_agree(scenarios, to):
    for one, printed in zip(scenarios, printed_by(scenarios, to), strict=True):
        assert_agrees(printed, one.expected())


@pytest.mark.parametrize(
    "to", [to if to in ("c", "python") else pytest.param(to, marks=pytest.mark.slow) for to in TARGETS]
)
def test_linear_learners_exported_in_their_estimation_periods(to):
    scenarios = [configured("regressor", weighted=True), configured("sgd"), configured("asgd, logistic")]
    assert_all_agree(scenarios, to)


@pytest.mark.slow
@each_language
def test_other_layouts(to):
    X, y = responses()
    wild = ib.LinearRegressor(learner="leastsquares", solver="sgd", learn_rate=0.1, standardize=False)
    diverging = scenario(wild, X * np.where(np.arange(len(X)) == 50, 1e80, 1)[:, None], y, 5)
    assert DIVERGED in diverging.expected()
    bayes = ib.NaiveBayesClassifier(
        max_num_classes=3, distribution_names=["normal", "mvmn"], metrics_warmup_period=10
    )
    aware = ib.DriftAwareLearner(bayes, drift_detector="ddm", training_period=20, warning_count_limit=3)
    scenarios = [diverging, scenario(aware, *many_levels(), 30)]
    assert_all_agree(
        [
            *scenarios,
            configured("kernel regressor"),
            configured("linear codes", 6),
            configured("mixed codes", 6),
        ],
        to,
    )

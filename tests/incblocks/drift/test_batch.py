import itertools
import math
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import stats

import incblocks as ib
from incblocks.drift.batch import clopper_pearson
from suite.matlab_random import MatlabRandom

STABLE, WARNING, DRIFT = ib.DriftStatus


def anderson_darling(a, b):
    """Equation 6 of Scholz and Stephens (1987)."""
    pooled, total = np.r_[a, b], 0
    for sample, z in itertools.product((a, b), np.unique(pooled)[:-1]):
        size, below = len(pooled), (pooled <= z).sum()
        gap = size * (sample <= z).sum() - len(sample) * below
        total += (pooled == z).mean() * gap**2 / (below * (size - below)) / len(sample)
    return total


def on_shares(formula):
    def distance(a, b):
        counts = [np.array([(s == z).sum() + 0.5 for z in np.unique(np.r_[a, b])]) for s in (a, b)]
        return formula(*(count / count.sum() for count in counts))

    return distance


CONTINUOUS = {
    "wasserstein": stats.wasserstein_distance,
    "energy": stats.energy_distance,
    "ks": lambda a, b: stats.ks_2samp(a, b).statistic,
    "ad": anderson_darling,
}
CATEGORICAL = {
    "hellinger": on_shares(lambda p, q: math.sqrt(1 - np.sqrt(p * q).sum())),
    "bhattacharyya": on_shares(lambda p, q: -math.log(np.sqrt(p * q).sum())),
    "bc": on_shares(lambda p, q: 1 - np.sqrt(p * q).sum()),
    "chi2": on_shares(lambda p, q: stats.chisquare(q, p).statistic),
    "psi": on_shares(lambda p, q: stats.entropy(p, q) + stats.entropy(q, p)),
}


def test_the_intervals_are_those_that_mathworks_publishes():
    lower, upper = clopper_pearson(np.array([285, 3]), 1000)
    assert lower == pytest.approx([0.25719, 0.0006191], rel=1e-4)
    assert upper == pytest.approx([0.31408, 0.008742], rel=1e-4)


def test_mathworks_example_gives_its_statuses_and_p_values_within_its_intervals():
    rng = MatlabRandom(0)
    baseline = np.c_[rng.randn(100), 1.1 * -np.log(rng.rand(100))]
    target = np.c_[rng.randn(100), 1.2 * np.sqrt(-np.log(rng.rand(100)))]
    result = ib.detect_drift(baseline, target, max_num_permutations=20_000)
    assert (result.drift_status, result.multiple_test_drift_status) == ([STABLE, DRIFT], DRIFT)
    assert 0.25719 < result.p_values[0] < 0.31408
    assert 0.0006191 < result.p_values[1] < 0.008742


@pytest.mark.parametrize(("metric", "distance"), (CONTINUOUS | CATEGORICAL).items())
def test_each_distance_and_its_p_value_match_a_count_of_every_split(metric, distance):
    pooled = np.array([0.1, 0.1, 0.3, 0.7, 0.3, 0.7, 0.7, 1.9, 1.9])
    options = {"continuous_metric": metric}
    if metric in CATEGORICAL:
        options = {"categorical_metric": metric, "categorical_variables": "all"}
    result = ib.detect_drift(pooled[:4], pooled[4:], max_num_permutations=100_000, **options)
    every = [distance(pooled[list(i)], np.delete(pooled, i)) for i in itertools.combinations(range(9), 4)]
    assert result.metric_values[0] == pytest.approx(every[0])
    assert result.p_values[0] == pytest.approx(np.mean(np.array(every) > every[0] - 1e-9), abs=0.005)


def test_two_categories_give_fishers_exact_test_and_each_status():
    baseline = np.arange(500)[:, None] < [250, 250, 250]
    target = np.arange(500)[:, None] < [240, 221, 200]
    result = ib.detect_drift(baseline, target, max_num_permutations=20_000)
    exact = [stats.fisher_exact([[250, 250], [k, 500 - k]]).pvalue for k in target.sum(axis=0)]
    assert result.p_values == pytest.approx(exact, abs=0.01)
    assert result.drift_status == [STABLE, WARNING, DRIFT]
    assert ib.detect_drift(baseline[:, :2], target[:, :2]).multiple_test_drift_status is STABLE


def test_frames_are_matched_by_name_and_missing_values_are_dropped():
    baseline = pd.DataFrame({"n": [1, 2, None, 4], "s": ["a", None, "b", "a"], "k": [1, 2, 1, 1], "same": 3})
    target = baseline.iloc[:, ::-1].assign(n=[2, 3, 5, None], s=pd.Categorical(list("abaa")), extra=0)
    with pytest.raises(ib.InputError, match="baseline has no column 'extra'"):
        ib.detect_drift(baseline, target)
    result = ib.detect_drift(baseline, target, variable_names=list(baseline), categorical_variables=[2])
    assert result.categorical_variables == ["s", "k"]
    assert result.metric_values[[0, 2, 3]] == pytest.approx([1, 0, 0])
    assert result.to_frame().loc["same"].tolist()[:2] == ["STABLE", 1]
    untested = ib.detect_drift(baseline, baseline.to_numpy(), estimate_p_values=False)
    assert untested.metric_values.tolist() == [0] * 4
    assert np.isnan(untested.confidence_intervals).all()
    assert (untested.drift_status, untested.multiple_test_drift_status) == ([None] * 4, None)


def test_too_few_permutations_for_an_overall_drift_are_pointed_out():
    baseline = np.random.default_rng(0).normal(size=(30, 6))
    with pytest.warns(UserWarning, match="above 120"):
        assert (
            ib.detect_drift(baseline, baseline + 9, max_num_permutations=100).multiple_test_drift_status == 1
        )
    assert ib.detect_drift(baseline, baseline + 9, max_num_permutations=121).multiple_test_drift_status == 2


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ([[1, 2, 3]], {}, "target has 3 columns, but there are 2"),
        ([], {}, "target must have a row"),
        ([[1, math.nan]], {}, r"target\['x1'\] has no values"),
        ([[1, 2], [math.inf, 2]], {}, r"target\['x0'\]\[1\] is inf"),
        ([[1, "a"]], {}, "'a', which is not a number"),
        ([[1, 2]], {"categorical_variables": ["y"]}, "holds 'y'"),
        ([[1, 2]], {"categorical_variables": [True, False]}, "holds True"),
        ([[1, 2]], {"variable_names": "ab"}, "list of distinct names"),
        ([[1, 2]], {"continuous_metric": "psi"}, "wasserstein, energy, ks, ad"),
        ([[1, 2]], {"drift_threshold": 0.2}, "must not be below"),
        ([[1, 2]], {"max_num_permutations": 0}, "max_num_permutations"),
    ],
)
def test_bad_input_is_refused_by_name(target, options, message):
    with pytest.raises(ib.IncblocksError, match=message):
        ib.detect_drift([[1, 2], [3, 4]], target, **options)


def test_scipy_is_imported_only_when_used():
    subprocess.run(
        [sys.executable, "-c", "import sys, incblocks; assert 'scipy' not in sys.modules"], check=True
    )


@pytest.mark.parametrize(
    "table",
    [pd.DataFrame, lambda columns: pd.DataFrame(columns, dtype="boolean"), pl.DataFrame, pa.table],
    ids=["pandas", "nullable", "polars", "arrow"],
)
def test_a_column_of_booleans_is_categorical_in_any_table(table):
    found = ib.detect_drift(table({"on": [True, True, False]}), table({"on": [False, False, True]}))
    assert found.categorical_variables == ["on"]
    # With half a row added to each count, the shares are 5/8 and 3/8, and then the reverse.
    assert found.metric_values[0] == pytest.approx(math.sqrt(5 / 8) - math.sqrt(3 / 8))

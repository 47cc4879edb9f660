"""Frames, sparse matrices and transposes give what a plain array does."""

import datetime
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from numpy.testing import assert_equal

import incblocks as ib
from incblocks.learners.data import sparse
from tests.incblocks.learners.configurations import CONFIGURATIONS, named_wave, state_of

COLUMNS = {"u": [0.5, 1.5, None, 4.0], "v": [1, None, 3, 7], "w": [True, False, True, True]}
ARRAY = np.array([[0.5, 1, 1], [1.5, np.nan, 0], [np.nan, 3, 1], [4, 7, 1]])
FRAMES = {
    "pandas": pd.DataFrame,
    "in blocks": lambda columns: pd.concat([pd.Series(v, name=k) for k, v in columns.items()], axis=1),
    "nullable": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "arrow-backed": lambda columns: pd.DataFrame(columns).convert_dtypes(dtype_backend="pyarrow"),
    "polars": pl.DataFrame,
    "arrow": pa.table,
}


def bayes(**options):
    return ib.NaiveBayesClassifier(**options or {"max_num_classes": 3}, metrics_warmup_period=0)


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_a_frame_of_mixed_types_with_gaps_is_matched_by_name(frame):
    y = [0, 0, 1, 1]
    reordered = frame({"note": list("abcd"), **dict(reversed(COLUMNS.items()))})
    model, expected = bayes().fit(frame(COLUMNS), y).fit(reordered, y), bayes().fit(ARRAY, y).fit(ARRAY, y)
    assert model.predictor_names == ["u", "v", "w"]
    assert_equal(state_of(model)["learned"], state_of(expected)["learned"])


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
@pytest.mark.parametrize("value", ["4", datetime.date(2020, 1, 1), datetime.timedelta(days=1)])
def test_text_and_times_are_never_read_as_numbers(frame, value):
    with pytest.raises(ib.InputError, match=r"X\[0, 1\] \(column 'v'\)"):
        bayes().fit(frame({"u": [1.5], "v": [value]}), [0])


def test_a_lazy_frame_is_named():
    with pytest.raises(ib.InputError, match=r"collect\(\)"):
        bayes().fit(pl.LazyFrame(COLUMNS), [0, 0, 1, 1])


@pytest.mark.parametrize("is_declared", [True, False])
@pytest.mark.parametrize(
    ("names", "column"),
    [
        (["b", "a"], lambda y: pd.Series(y, dtype="category")),
        (["b", "a"], lambda y: pd.Series(y, dtype=pd.CategoricalDtype(["unused", "a", "b"]))),
        (["b", "a"], lambda y: pd.Series(y, dtype="string[pyarrow]")),
        ([2**53 - 1, 3], lambda y: pd.Series(y, dtype="Int64")),
        ([7, 3], lambda y: pd.Series(y, dtype="Int64").astype("category")),
        ([True, False], lambda y: pd.Series(y, dtype="boolean")),
        (["b", "a"], lambda y: pl.Series(y, dtype=pl.Categorical)),
        (["b", "a"], lambda y: pl.Series(y, dtype=pl.Enum(["a", "b"]))),
        (["b", "a"], lambda y: pl.DataFrame({"y": y})),
        ([7, 3], pl.Series),
        ([True, False], pl.Series),
    ],
)
def test_labels_with_a_gap_keep_their_type(names, column, is_declared):
    first, second = names
    model = bayes(class_names=names) if is_declared else bayes()
    model.fit([0, 5, 10, 1, 11], column([first, None, second, first, second]))
    assert repr(model.predict([0, 10]).tolist()) == repr(model.class_names) == repr(names)
    assert model.num_skipped_observations == 1


@pytest.mark.parametrize("container", [np.array, np.ndarray.tolist, scipy.sparse.csr_array])
@pytest.mark.parametrize("name", ["bayes", "aware, functions"])
def test_observations_in_columns(name, container):
    new, stream, *_ = CONFIGURATIONS[name]
    X, y = stream()
    model, expected = new(), new()
    for method in ("fit", "update_metrics_and_fit", "update_metrics", "loss", "per_observation_loss"):
        result = getattr(model, method)(container(X.T), y, observations_in="columns")
        assert_equal(state_of(result), state_of(getattr(expected, method)(X, y)))
    assert_equal(model.predict(container(X.T), observations_in="columns"), expected.predict(X))
    with pytest.raises(ib.InputError, match=r"with X transposed, .*X\[0, 1\] is inf"):
        model.predict([[0], [np.inf]], observations_in="columns")
    with pytest.raises(ib.OptionError, match="observations_in must be one of rows, columns"):
        model.fit(X, y, observations_in="cols")


@pytest.mark.parametrize("matrix", [scipy.sparse.csr_array, scipy.sparse.csc_matrix, scipy.sparse.coo_matrix])
def test_a_sparse_stream_in_pieces_equals_the_dense_one(matrix, monkeypatch):
    monkeypatch.setattr(sparse, "_CELLS_IN_A_PIECE", 50)
    X, y = named_wave()
    X[X < 0] = 0
    weights, model, expected = np.arange(200.0), bayes(), bayes()
    got, wanted = ib.evaluate(model, matrix(X), y, 7, weights), ib.evaluate(expected, X, y, 7, weights)
    for name in ("predictions", "rows", "num_training_observations", "metrics", "stream_loss"):
        assert_equal(getattr(got, name), getattr(wanted, name))
    assert_equal(model.predict_scores(matrix(X)), expected.predict_scores(X))
    X[190, 1] = np.inf
    with pytest.raises(ib.InputError, match=r"X\[15, 1\] is inf, counting from row 175"):
        ib.evaluate(model, matrix(X), y)
    with pytest.raises(ib.InputError, match="200 rows, but y has 199"):
        ib.evaluate(model, matrix(X), y[1:])
    assert_equal(state_of(model), state_of(expected))


def test_a_sparse_stream_is_never_dense_all_at_once():
    X, y, model = scipy.sparse.eye_array(4000, format="csr"), np.arange(4000) % 2, bayes()
    ib.evaluate(model, X[:2], y[:2])
    model.predict(X[:2])
    tracemalloc.start()
    try:
        assert len(ib.evaluate(model, X, y, 50).predictions) == len(model.predict(X)) == 4000
        assert tracemalloc.get_traced_memory()[1] < 8 * 4000**2 / 4
    finally:
        tracemalloc.stop()
    with pytest.raises(ib.LimitError, match="fewer rows a call"):
        model.fit(scipy.sparse.csr_array((10**5, 4000)), np.zeros(10**5))

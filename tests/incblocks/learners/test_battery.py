"""What must hold for every learner. Equal means bit for bit."""

import copy
import gc
import pickle
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_equal

import incblocks as ib
from tests.incblocks.blocks.twins import assert_blocks_equal, configs_of, with_numbers_only
from tests.incblocks.learners.configurations import (
    CONFIGURATIONS,
    FUNCTIONS,
    ROWS,
    behaviour_of,
    feed,
    scores_of,
    state_of,
)

WEIGHTS = 0.5 + np.arange(ROWS) % 4
UPDATES = ("fit", "update_metrics", "update_metrics_and_fit")


def named(applies=lambda configuration: True):
    return [
        pytest.param(name, marks=[pytest.mark.slow] * configuration.is_slow)
        for name, configuration in CONFIGURATIONS.items()
        if applies(configuration)
    ]


@pytest.fixture(params=named())
def case(request):
    configuration = CONFIGURATIONS[request.param]
    return configuration.new, *configuration.stream()


def test_predicting_changes_nothing(case):
    new, X, y = case
    model = new()
    for i in range(ROWS):
        model.update_metrics_and_fit(X[i], y[i])
        if model.can_predict:
            model.predict([1e6, 1e6])
            model.loss(X[: i + 1], y[: i + 1])
            model.per_observation_loss(X[i], y[i])
    assert_equal(behaviour_of(model, X), behaviour_of(feed(new(), X, y), X))


def test_saving_and_loading_in_mid_stream_changes_nothing(case, tmp_path):
    new, X, y = case
    model = new()
    for rows in np.split(np.arange(ROWS), [1, 37, 137]):
        model.save(tmp_path / "model.json")
        model = feed(ib.load(tmp_path / "model.json", FUNCTIONS), X[rows], y[rows])
    assert_equal(behaviour_of(model, X), behaviour_of(feed(new(), X, y), X))


RESUME = """
import sys
import incblocks as ib
from tests.incblocks.learners.configurations import CONFIGURATIONS, FUNCTIONS, feed
for name in sys.argv[2:]:
    X, y = CONFIGURATIONS[name].stream()
    model = ib.load(f"{sys.argv[1]}/{name}", FUNCTIONS)
    model.predict([1e6, 1e6])
    feed(model, X[37:], y[37:]).save(f"{sys.argv[1]}/{name}")
"""


@pytest.mark.parametrize("is_slow", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_new_process_carries_on_where_this_one_stopped(tmp_path, is_slow):
    models = {name: each.new() for name, each in CONFIGURATIONS.items() if each.is_slow == is_slow}
    for name, model in models.items():
        X, y = CONFIGURATIONS[name].stream()
        feed(model, X[:37], y[:37]).save(tmp_path / name)
        feed(model, X[37:], y[37:])
    subprocess.run(
        [sys.executable, "-c", RESUME, tmp_path, *models], cwd=Path(__file__).parents[3], check=True
    )
    for name, model in models.items():
        assert_equal(state_of(ib.load(tmp_path / name, FUNCTIONS)), state_of(model))


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))])
def test_a_copy_is_equal_and_independent(case, duplicate):
    new, X, y = case
    model = feed(new(), X[:50], y[:50])
    before = state_of(model)
    twin = feed(duplicate(model), X[50:], y[50:])
    assert_equal(state_of(model), before)
    assert_equal(behaviour_of(twin, X), behaviour_of(feed(model, X[50:], y[50:]), X))


def bad_chunks(X, y):
    """Each is good up to its last row."""
    for value in (np.inf, -np.inf, 1e200):
        yield np.vstack([X[:-1], [value, 1]]), y, None
        yield X, [*y[:-1].tolist(), value], None
    for weight in (-1, np.inf):
        yield X, y, [*np.ones(len(y) - 1), weight]
    yield X, y[:-1], None
    yield X, y, np.ones(len(y) - 1)
    yield [*X[:-1].tolist(), ["text", 1]], y, None


@pytest.mark.parametrize("start", [0, 50])
def test_a_refused_call_changes_nothing(case, start):
    new, X, y = case
    model = feed(new(), X[:start], y[:start])
    before = state_of(model)
    calls = [getattr(model, name) for name in UPDATES] + [lambda X, y, w: ib.evaluate(model, X, y, 7, w)]
    for chunk in bad_chunks(X, y):
        for call in calls:
            with pytest.raises(ib.InputError):
                call(*chunk)
            assert_equal(state_of(model), before)
    assert_equal(behaviour_of(feed(model, X[start:], y[start:]), X), behaviour_of(feed(new(), X, y), X))


@pytest.mark.parametrize("width", [1, 3])
def test_another_width_is_refused_with_both_sizes(case, width):
    new, X, y = case
    model = new().fit(X, y)
    before = state_of(model)
    calls = [getattr(model, name) for name in (*UPDATES, "loss", "per_observation_loss")]
    for call in [*calls, lambda X, y: model.predict(X), lambda X, y: scores_of(model, X)]:
        with pytest.raises(ib.InputError, match=f"X has {width} predictors, but the model has 2"):
            call(np.ones((5, width)), y[:5])
    with pytest.raises(ib.InputError, match=r"X has 5 rows, but y has 4 (labels|responses)"):
        model.fit(X[:5], y[:4])
    assert_equal(state_of(model), before)


@pytest.mark.parametrize("fault", ["predictor", "label", "weight", "zero weight", "tiny weight"])
def test_a_row_that_cannot_count_is_skipped_and_counted(case, fault):
    new, X, y = case
    row = {
        "predictor": ([np.nan, 1], y[50], 1),
        "label": (X[50], None, 1),
        "weight": (X[50], y[50], np.nan),
        "zero weight": (X[50], y[50], 0),
        "tiny weight": (X[50], y[50], 1e-101),
    }[fault]
    # A drift-aware learner would lose the count with its first base, so the stream stops before it drifts.
    X, y = X[:60], y[:60]
    model = feed(feed(new(), X[:50], y[:50]).update_metrics_and_fit(*row), X[50:], y[50:])
    expected = behaviour_of(feed(new(), X, y), X)
    model_state = expected[0]["options"].get("base_learner", expected[0])
    model_state["learned"]["num_skipped"] += 1
    assert_equal(behaviour_of(model, X), expected)


def test_an_empty_chunk_changes_nothing(case):
    new, X, y = case
    for model in (new(), new().fit(X, y)):
        before = state_of(model)
        for name in UPDATES:
            getattr(model, name)(X[:0], y[:0])
            getattr(model, name)([], [])
        assert len(ib.evaluate(model, [], []).predictions) == 0
        assert_equal(state_of(model), before)
    assert model.predict(X[:0]).shape == (0,)
    assert np.isnan(model.loss(X[:0], y[:0]))


def test_a_reset_model_equals_a_new_one(case):
    new, X, y = case
    model = feed(new(), X, y).fit(X * 1e6, y).reset()
    assert (model.can_predict, model.is_warm, model.num_training_observations) == (False, False, 0)
    assert np.isnan(list(model.metrics.values())).all()
    assert_equal(behaviour_of(feed(model, X, y), X), behaviour_of(feed(new(), X, y), X))


@pytest.mark.parametrize("case", named(lambda each: each.ignores_chunk_size), indirect=True)
@pytest.mark.parametrize("chunk_size", [1, 7, 50])
def test_the_chunk_size_does_not_change_the_model(case, chunk_size):
    new, X, y = case
    model = feed(new(), X, y, chunk_size, WEIGHTS, "fit")
    assert_equal(behaviour_of(model, X), behaviour_of(new().fit(X, y, WEIGHTS), X))


@pytest.mark.parametrize("chunk_size", [1, 7, 1000])
def test_evaluate_equals_the_plain_loop(case, chunk_size):
    new, X, y = case
    model, looped = new(), new()
    trace = ib.evaluate(model, X, y, chunk_size, WEIGHTS)
    predictions = []
    for index, start in enumerate(range(0, ROWS, chunk_size)):
        rows = slice(start, start + chunk_size)
        try:
            predictions += looped.predict(X[rows]).tolist()
        except ib.NotFittedError:
            predictions += [None] * len(X[rows])
        looped.update_metrics(X[rows], y[rows], WEIGHTS[rows]).fit(X[rows], y[rows], WEIGHTS[rows])
        assert trace.rows[index] == len(predictions)
        assert trace.num_training_observations[index] == looped.num_training_observations
        assert_equal({n: np.array(h)[:, index].tolist() for n, h in trace.metrics.items()}, looped.metrics)
    assert [None if pd.isna(label) else label for label in trace.predictions] == predictions
    assert_equal(behaviour_of(model, X), behaviour_of(looped, X))


def test_memory_does_not_grow_with_the_stream(case):
    new, X, y = case
    model = feed(new(), X, y, 5)
    size = model._engine.state.nbytes
    held = []
    tracemalloc.start()
    try:
        for passes in (2, 10):
            for _ in range(passes):
                feed(model, X, y, 5).fit(np.tile(X, (10, 1)), np.tile(y, 10))
            gc.collect()
            # Python's attribute cache holds a few thousand strings that calls have made.
            (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert model._engine.state.nbytes == size
    # One byte for each row would be 22,000.
    assert held[1] - held[0] < 10_000


def test_threads_can_share_a_model(case):
    new, X, y = case
    model = new().fit(X, y)
    rows = np.tile(X, (20, 1))
    expected, in_turn = scores_of(model, rows), copy.copy(model)
    with ThreadPoolExecutor(4) as pool:
        for scores in pool.map(scores_of, [model] * 8, [rows] * 8):
            assert_equal(scores, expected)
        # Every call is the same, so their order cannot matter.
        list(pool.map(lambda _: model.update_metrics_and_fit(X, y), range(32)))
    for _ in range(32):
        in_turn.update_metrics_and_fit(X, y)
    assert_equal(state_of(model), state_of(in_turn))


def test_blocks_equal_objects(case, tmp_path):
    """From configs, through a reset; and from a model that was saved in mid-stream."""
    new, X, y = case
    model, y = with_numbers_only(new(), y)
    copy.copy(model).fit(X[:8], y[:8]).save(tmp_path / "model.json")
    saved = {"Initial Model": tmp_path / "model.json"}
    kinds = {type(each) for each in getattr(model._learner, "binary_learners", [])}
    if len(kinds) > 1 or getattr(model._learner, "distribution_names", "normal") != "normal":
        with pytest.raises(ib.DiagramError, match="which the bus cannot carry"):
            assert_blocks_equal(model, saved, X, y)
        return
    assert_blocks_equal(model, configs_of(model), X, y, reset_at=12)
    assert_blocks_equal(ib.load(tmp_path / "model.json"), saved, X[8:], y[8:], rows=1)

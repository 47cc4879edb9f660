"""The faster ways through a call give what the general way does."""

import gc
import sys
import threading
import weakref

import numpy as np
import pytest

import incblocks as ib
from incblocks.learners import threads
from incblocks.river import Classifier, Regressor

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(60, 3))
LABELS = np.where(X[:, 0] > 0, "up", "down")


def learned(model):
    return {name: values.tolist() for name, values in model._snapshot().learned.items()}


@pytest.mark.parametrize(
    ("new_model", "y"),
    [
        (lambda: ib.NaiveBayesClassifier(max_num_classes=2, metrics_warmup_period=5), LABELS),
        (lambda: ib.NaiveBayesClassifier(class_names=[7, -3]), np.where(X[:, 0] > 0, 7, -3)),
        (lambda: ib.NaiveBayesClassifier(max_num_classes=2), np.where(X[:, 0] > 0, 0.5, 2.5)),
        (
            lambda: ib.LinearRegressor(learner="leastsquares", metrics_warmup_period=5, random_state=0),
            X[:, 1],
        ),
    ],
)
def test_a_flat_row_in_any_layout_counts_as_a_chunk_of_one(new_model, y):
    flat, chunked = new_model(), new_model()
    layouts = [np.copy, lambda x: np.repeat(x, 2)[::2], lambda x: x.astype(">f8"), np.ndarray.tolist]
    layouts += [lambda x: x[::-1].copy()[::-1], lambda x: np.frombuffer(b"." + x.tobytes(), offset=1)]
    layouts += [lambda x: x.astype(object)]
    for i, (x, target) in enumerate(zip(X, y.tolist(), strict=True)):
        weight = [None, 0.5, 2][i % 3]
        flat.update_metrics_and_fit(layouts[i % 7](x), target, weight)
        chunked.update_metrics_and_fit(x[None], [target], weight and [weight])
        np.testing.assert_array_equal(flat.predict(layouts[i % 7](x)), chunked.predict(x[None]), strict=True)
    np.testing.assert_equal(learned(flat), learned(chunked))
    kept = flat.predict(X[0])
    flat.predict(-X[0])
    assert kept == chunked.predict(X[:1])
    with pytest.raises(ib.InputError, match=r"X\[0, 1\] is inf"):
        flat.fit(np.array([0.0, np.inf, 0.0]), target)
    with pytest.raises(ib.InputError, match="X has 2 predictors"):
        flat.predict(np.zeros(2))


def new_regressor():
    return ib.LinearRegressor(learner="leastsquares", metrics_warmup_period=5, random_state=0)


def test_an_unusual_row_is_left_to_the_general_way():
    model = new_regressor()
    for x in X:
        model.fit(x, x[1]).predict(x)
    before = learned(model)
    assert model.predict(np.array([1, 2, 3])) == model.predict(np.array([1.0, 2.0, 3.0]))
    assert np.isnan(model.predict(np.ma.masked_array(X[0], [0, 1, 0])))
    assert len(model.predict(X[:3])) == 3
    for row, y, weight in [(X[0], np.str_("1"), None), (X[0], 1.0, np.str_("1")), (X[0], 10**400, None)]:
        with pytest.raises(ib.InputError):
            model.fit(row, y, weight)
    with pytest.raises(ib.InputError, match="X has 1 predictors"):
        model.predict(np.array(1.0))
    np.testing.assert_equal(learned(model), before)


def test_a_row_gets_a_score_for_a_class_that_came_in_a_chunk():
    model = ib.NaiveBayesClassifier(max_num_classes=3).fit(X, LABELS)
    model.predict(X[0]), model.predict_scores(X[0])
    model.fit(X + 9, ["far"] * len(X))
    assert model.predict(X[0] + 9).tolist() == ["far"]
    for _ in range(2):
        np.testing.assert_array_equal(model.predict_scores(X[0]), model.predict_scores(X[:1]), strict=True)


def test_rows_leave_no_reference_behind_and_an_interrupt_leaves_no_lock():
    class Interrupting:
        def __float__(self):
            raise KeyboardInterrupt

    wrapper, value, y = Regressor(new_regressor()), 0.25 + len(X), 0.5 + len(X)
    rows = [{"a": value, "b": -1.0}, {"a": value, "b": None}, {"a": value}]

    def feed():
        for row in rows * 20:
            wrapper.learn_one(row, y, value)
            wrapper.predict_one(row)
        return [
            sys.getrefcount(held) for held in (value, y, *rows, wrapper.learner_, wrapper.learner_._engine)
        ]

    feed()
    assert feed() == feed()
    with pytest.raises(KeyboardInterrupt):
        wrapper.predict_one({"a": Interrupting(), "b": 1.0})
    assert not wrapper.learner_._lock._is_owned()


@pytest.mark.parametrize("is_wrapped", [False, True])
def test_a_model_is_freed_without_the_garbage_collector(is_wrapped):
    def use():
        model = ib.NaiveBayesClassifier(max_num_classes=2)
        wrapper = Classifier(model)
        for x, label in zip(X, LABELS, strict=True):
            model.update_metrics_and_fit(x, label).predict(x)
            wrapper.learn_one(dict(enumerate(x)), label)
            wrapper.predict_one(dict(enumerate(x)))
        used = wrapper.learner_ if is_wrapped else model
        return weakref.ref(used), weakref.ref(used._engine.state)

    # Compiling leaves cycles of its own, through the frames that called it.
    use()
    gc.disable()
    try:
        assert [reference() for reference in use()] == [None, None]
    finally:
        gc.enable()


def test_the_number_of_threads_changes_neither_an_answer_nor_an_error(monkeypatch):
    model = ib.NaiveBayesClassifier(max_num_classes=2).fit(X, LABELS)
    rows = RANDOM.normal(size=(threads.CELLS_FOR_A_THREAD, 3))
    answers, started = {}, []
    start = threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda thread: started.append(thread) or start(thread))
    for count in (1, 3):
        assert not started
        monkeypatch.setenv("OMP_NUM_THREADS", str(count))
        answers[count] = model.predict_scores(rows)
    assert started
    np.testing.assert_array_equal(answers[1], answers[3])
    rows[-1, 2] = np.inf
    with pytest.raises(ib.InputError, match=rf"X\[{len(rows) - 1}, 2\]"):
        model.predict(rows)


def test_a_binary_loss_given_for_one_call_stays_on_the_callers_thread(monkeypatch):
    model = ib.ECOCClassifier(max_num_classes=2, random_state=0).fit(X, LABELS)
    rows = RANDOM.normal(size=(model._engine.state.nbytes * 2, 3))
    callers = set()

    def loss(coding, scores):
        callers.add(threading.current_thread())
        return -coding @ scores

    monkeypatch.setattr(threads, "CELLS_FOR_A_THREAD", 10)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    model.predict(rows, binary_loss=loss)
    assert callers == {threading.current_thread()}

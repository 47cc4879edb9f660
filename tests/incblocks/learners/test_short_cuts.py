"""The faster ways through a call give what the general way does."""

import threading

import numpy as np
import pytest

import incblocks as ib
from incblocks.learners import learner, threads

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(60, 3))
LABELS = np.where(X[:, 0] > 0, "up", "down")


def learned(model):
    return {name: values.tolist() for name, values in model._snapshot().learned.items()}


@pytest.mark.parametrize(
    ("new_model", "y"),
    [
        (lambda: ib.NaiveBayesClassifier(max_num_classes=2, metrics_warmup_period=5), LABELS),
        (
            lambda: ib.LinearRegressor(learner="leastsquares", metrics_warmup_period=5, random_state=0),
            X[:, 1],
        ),
    ],
)
def test_a_flat_row_in_any_layout_counts_as_a_chunk_of_one(new_model, y):
    flat, chunked = new_model(), new_model()
    layouts = [np.copy, lambda x: np.repeat(x, 2)[::2], lambda x: x.astype(">f8"), np.ndarray.tolist]
    for i, (x, target) in enumerate(zip(X, y.tolist(), strict=True)):
        weight = [None, 0.5, 2][i % 3]
        flat.update_metrics_and_fit(layouts[i % 4](x), target, weight)
        chunked.update_metrics_and_fit(x[None], [target], weight and [weight])
        np.testing.assert_array_equal(flat.predict(layouts[i % 4](x)), chunked.predict(x[None]), strict=True)
    np.testing.assert_equal(learned(flat), learned(chunked))
    kept = flat.predict(X[0])
    flat.predict(-X[0])
    assert kept == chunked.predict(X[:1])
    with pytest.raises(ib.InputError, match=r"X\[0, 1\] is inf"):
        flat.fit(np.array([0.0, np.inf, 0.0]), target)
    with pytest.raises(ib.InputError, match="X has 2 predictors"):
        flat.predict(np.zeros(2))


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

    for module in (threads, learner):
        monkeypatch.setattr(module, "CELLS_FOR_A_THREAD", 10)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    model.predict(rows, binary_loss=loss)
    assert callers == {threading.current_thread()}

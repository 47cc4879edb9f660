"""Models that are shown, pickled, or shared between threads."""

import pickle
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import incblocks as ib
from incblocks.kernels.runtime import compiler
from incblocks.learners import saving
from tests.incblocks.learners.configurations import CONFIGURATIONS, feed, wave


@pytest.mark.parametrize(
    ("kind", "given", "advice"),
    [
        (ib.NaiveBayesClassifier, "MetricsWindowSize", "did you mean 'metrics_window_size'"),
        (ib.NaiveBayesClassifier, "clas_names", "did you mean 'class_names'"),
        (ib.LinearRegressor, "Lambda", "did you mean 'lambda_'"),
        (ib.KernelClassifier, "RandomStream", "did you mean 'random_state'"),
        (ib.ECOCClassifier, "learner", "did you mean 'learners'"),
        (ib.DriftAwareLearner, "DriftDetector", "did you mean 'drift_detector'"),
        (ib.DDM, "seed", "it has alternative, input_type"),
    ],
)
def test_a_misspelt_option_suggests_the_right_one(kind, given, advice):
    with pytest.raises(ib.OptionError, match=f"{kind.__name__} has no option '{given}'. {advice}") as caught:
        kind(**{given: 1})
    assert isinstance(caught.value, TypeError)


def test_the_repr_says_how_far_learning_has_come():
    model = ib.NaiveBayesClassifier(max_num_classes=2, metrics_warmup_period=0).fit(0, "a")
    assert repr(model) == "<NaiveBayesClassifier: 1 class, 1 predictor, 1 row learned>"
    model.fit([9, np.nan], ["b", "b"]).update_metrics([0, 9], ["a", "a"])
    assert repr(model).endswith("2 classes, 1 predictor, 2 rows learned, 1 skipped, MinimalCost 0.5>")


def test_users_text_stays_text_in_a_notebook():
    label, column, metric = "<script>a</script>", "<img src=x>", "</td><b>"
    model = ib.NaiveBayesClassifier(
        class_names=[label, "&amp;"], metrics={metric: lambda C, S, cost: S[:, 0]}
    )
    model.fit(pd.DataFrame({column: [1]}), [label])
    for shown in (model, ib.DriftAwareLearner(model)):
        page = BeautifulSoup(shown._repr_html_(), "html.parser")
        assert not page.find_all(["script", "img", "b"])
        assert all(
            text in page.get_text() for text in (label, column, metric, "&amp;", "metrics_window_size")
        )
    assert "drift_threshold" in ib.HDDMW()._repr_html_()


@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_every_learner_can_be_shown_before_it_has_learned(name):
    model = CONFIGURATIONS[name].new()
    assert "0 rows learned" in repr(model)
    assert type(model).__name__ in model._repr_html_()


def test_a_pickle_from_a_later_format_is_refused(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(saving, "VERSION", 2)
        pickled = pickle.dumps(ib.DDM())
    with pytest.raises(ib.SavedModelError, match="format version 2"):
        pickle.loads(pickled)


@pytest.fixture
def side_by_side(monkeypatch):
    """Runs jobs in threads, and fails if two are ever in a kernel at once. Each call dawdles, so they would be."""
    compile_kernel, inside, overlaps = compiler._compile, [], []

    def watched(function, kinds):
        entry = compile_kernel(function, kinds)

        def call(*arguments):
            overlaps.extend(inside)
            inside.append(function)
            time.sleep(1e-4)
            result = entry(*arguments)
            inside.pop()
            return result

        return call

    def run(*jobs):
        with ThreadPoolExecutor(len(jobs)) as pool:
            for future in [pool.submit(job) for job in jobs]:
                future.result()
        assert not overlaps

    monkeypatch.setattr(compiler, "_compile", watched)
    return run


@pytest.mark.parametrize("is_drift_aware", [False, True])
def test_threads_that_share_a_model_lose_no_row(side_by_side, is_drift_aware):
    X, y = wave()
    base = ib.NaiveBayesClassifier(class_names=[-1, 1]).fit(X, y)
    model = ib.DriftAwareLearner(base) if is_drift_aware else base

    def look():
        for _ in range(20):
            # Opening a model checks that its counts agree, as they would not in mid-row.
            pickle.loads(pickle.dumps(model))
            assert np.allclose(model.predict_scores(X[:20]).sum(axis=1), 1)

    def row_by_row():
        for row, label in zip(X, y.tolist(), strict=True):
            model.fit(row, label)

    side_by_side(look, row_by_row, row_by_row, *[lambda: feed(model, X, y, 50)] * 2)
    assert model.num_training_observations == 5 * len(X)
    assert np.allclose(model._learner.distribution_parameters[1, :, 0], X[y == 1].mean(axis=0))


def test_threads_that_share_a_detector_lose_no_value(side_by_side):
    detector = ib.DDM(input_type="continuous")
    side_by_side(
        *[lambda: [detector.detect_drift(1) for _ in range(200)]] * 2,
        *[lambda: [detector.detect_drift(np.zeros(10)) for _ in range(20)]] * 2,
    )
    assert (detector.num_training_observations, detector.mean) == (800, pytest.approx(0.5))

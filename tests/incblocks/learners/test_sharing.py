"""Models that are shown, pickled, or shared between threads."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from numpy.testing import assert_equal

import incblocks as ib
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


def side_by_side(*jobs):
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(len(jobs)) as pool:
            for future in [pool.submit(job) for job in jobs]:
                future.result()
    finally:
        sys.setswitchinterval(interval)


def test_threads_that_share_a_model_lose_no_row():
    X, y = (np.concatenate([values] * 100) for values in wave())
    model = ib.NaiveBayesClassifier(class_names=[-1, 1]).fit(X, y)

    def look():
        for _ in range(20):
            # Opening a model checks that its counts agree, as they would not in mid-chunk.
            assert pickle.loads(pickle.dumps(model)).num_training_observations % 1000 == 0
            assert np.allclose(model.predict_scores(X[:2000]).sum(axis=1), 1)

    side_by_side(look, *[lambda: feed(model, X, y, 1000)] * 3)
    assert model.num_training_observations == 4 * len(X)
    assert np.allclose(model.distribution_parameters[1, :, 0], X[y == 1].mean(axis=0))


def test_threads_that_share_a_detector_lose_no_value():
    detector, zeros = ib.HDDMA(), np.zeros(50_000)
    side_by_side(
        *[lambda: [detector.detect_drift(0) for _ in range(3000)]] * 2,
        *[lambda: [ib.monitor(detector, zeros) for _ in range(20)]] * 2,
    )
    assert_equal(detector.num_training_observations, 2 * 3000 + 40 * len(zeros))

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_equal
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

import incblocks as ib
from incblocks.sklearn import Classifier, Regressor, expected_failed_checks
from tests.incblocks.learners.configurations import feed, named_wave, responses, state_of, wave
from tests.incblocks.wrapping.learners import CLASSIFIERS, LEARNERS, NAMES


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", NAMES)
def test_the_estimator_checks_fail_only_where_there_is_a_reason(name, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    estimator = (Classifier if name in CLASSIFIERS else Regressor)(LEARNERS[name])
    results = check_estimator(estimator, on_fail=None)
    failures = {
        result["check_name"]: result["exception"] for result in results if result["status"] != "passed"
    }
    assert len(results) > 50
    assert failures.keys() == expected_failed_checks(estimator).keys(), failures
    check_dataframe_column_names_consistency(name, estimator)


def test_partial_fit_is_the_learners_own_fit_and_leaves_the_template():
    X, y = responses()
    template = ib.LinearRegressor(learner="leastsquares")
    estimator = feed(Regressor(template), X, y, 10, np.arange(1.0, 201), "partial_fit")
    assert template.num_predictors == 0
    assert_equal(state_of(estimator.learner_), state_of(feed(template, X, y, 10, np.arange(1.0, 201), "fit")))
    with pytest.raises(ValueError, match="y contains NaN"):
        estimator.partial_fit(X[:1], np.array([np.nan]))


def test_classes_may_arrive_late_and_stay_sorted():
    X, y = named_wave()
    estimator = Classifier(ib.NaiveBayesClassifier(max_num_classes=3))
    for label in ("mid", "low", "high"):
        estimator.partial_fit(X[y == label], y[y == label].tolist())
    peer = GaussianNB(var_smoothing=0).fit(X, y)
    assert_equal(estimator.classes_, peer.classes_)
    assert_equal(estimator.predict(X), peer.predict(X))
    assert_allclose(estimator.predict_proba(X), peer.predict_proba(X), atol=1e-6)
    assert_allclose(estimator.predict_proba([[np.nan, 0]])[0], peer.class_prior_)
    with pytest.raises(ib.InputError, match="the learner's are"):
        estimator.partial_fit(X, y, classes=["low", "other"])


def test_a_table_shorter_than_the_estimation_period_is_still_learned():
    X, y = responses()
    assert Regressor(ib.LinearRegressor(), num_passes=3).fit(X, y).score(X, y) > 0.9
    with pytest.raises(ib.InputError, match="nothing to learn"):
        Regressor(ib.LinearRegressor()).fit(X * np.nan, y)


def test_a_grid_search_reaches_the_learners_options():
    X, y = wave()
    pipeline = make_pipeline(StandardScaler(), Classifier(ib.LinearClassifier(estimation_period=30)))
    grid = {"classifier__learner__solver": ["sgd"], "classifier__learner__lambda_": [1e-5, 1e-4]}
    best = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(X, y).best_estimator_
    # Neither the first solver's shuffle nor its want of an estimation period has carried over.
    assert (best[-1].learner_.solver, best[-1].learner_.estimation_period) == ("sgd", 30)
    assert best.score(X, y) > 0.95


def test_options_nest_and_a_slip_is_named():
    estimator = clone(Regressor(ib.DriftAwareLearner(ib.LinearRegressor())))
    changes = {"learner__base_learner__learner": "leastsquares", "learner__drift_detector__warmup_period": 5}
    assert changes.items() <= estimator.set_params(**changes).get_params().items()
    network = Regressor(ib.NeuralNetworkRegressor()).set_params(learner__training_options__batch_size=7)
    assert (
        network.learner.training_options.batch_size
        == network.get_params()["learner__training_options__batch_size"]
        == 7
    )
    with pytest.raises(ib.OptionError, match="did you mean 'buffer_size'"):
        estimator.set_params(learner__BufferSize=1)


def test_a_learner_that_has_learned_is_gone_on_from_and_never_dropped():
    X, y = named_wave()
    frame = pd.DataFrame(X, columns=["u", "v"])
    trained = Classifier(ib.NaiveBayesClassifier(max_num_classes=2)).fit(frame, y).learner_
    assert trained.predictor_names == ["u", "v"]
    assert clone(Classifier(trained)).fit(frame, y).learner_.num_training_observations == 400
    with pytest.raises(ib.InputError, match="in order"):
        Classifier(trained).fit(frame[["v", "u"]], y)
    with pytest.raises(ib.OptionError, match="since it has learned"):
        Classifier(trained).set_params(learner__prior="uniform")
    with pytest.raises(ib.OptionError, match="an incblocks regressor"):
        Regressor(trained).fit(X, X[:, 0])

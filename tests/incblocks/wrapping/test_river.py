import collections
import pickle
import random

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_equal
from river import checks, datasets, evaluate, metrics, preprocessing

import incblocks as ib
from incblocks.river import Classifier, DriftDetector, MultiTargetRegressor, Regressor
from tests.incblocks.learners.configurations import CONFIGURATIONS, feed, named_wave, state_of
from tests.incblocks.wrapping.learners import CLASSIFIERS, LEARNERS, NAMES


def failed_checks(model):
    failures = {}
    random.seed(0)
    for check in checks.yield_checks(model):
        try:
            check(model.clone())
        except (AssertionError, ib.IncblocksError) as error:
            failures[check.__name__] = error
    return failures


def bayes():
    return ib.NaiveBayesClassifier(max_num_classes=3)


@pytest.mark.parametrize("name", NAMES)
def test_rivers_checks_fail_only_where_there_is_a_reason(name):
    kind = Classifier if name in CLASSIFIERS else Regressor
    model = kind(LEARNERS[name])
    failures = failed_checks(model)
    assert failures.keys() == model.exempt_checks().keys() == model._unit_test_skips(), failures


@pytest.mark.slow
def test_with_its_features_listed_naive_bayes_needs_no_exemption():
    features = list(next(iter(datasets.Phishing()))[0])
    model = Classifier(ib.NaiveBayesClassifier(max_num_classes=2), features)
    assert failed_checks(model) == model.exempt_checks() == {}


def test_rows_as_dictionaries_teach_what_arrays_do():
    X, y = named_wave()
    model = Classifier(bayes())
    assert (model.predict_one({"u": 1}), model.predict_proba_one({"u": 1})) == (None, {})
    for (u, v), label in zip(X.tolist(), y.tolist(), strict=True):
        model.learn_one({"v": v, "u": u}, label, w=1 + abs(u))
        model = pickle.loads(pickle.dumps(model)) if u > 0.99 else model
    expected = feed(bayes(), pd.DataFrame(X, columns=["u", "v"]), y, 1, 1 + abs(X[:, 0]), "fit")
    assert_equal(state_of(model.learner_), state_of(expected))
    scores = dict(zip(expected.class_names, expected.predict_scores([1, 0])[0], strict=True))
    assert model.predict_proba_one({"u": True, "v": 0}) == scores
    assert model.clone().predict_one({"u": 1, "v": 0}) is None
    for frame in (pd.DataFrame, pl.DataFrame):
        rows = frame({"v": X[:, 1], "u": X[:, 0]})
        assert list(model.predict_many(rows)) == expected.predict(X).tolist()
        assert_equal(model.predict_proba_many(rows).to_numpy(), expected.predict_scores(X))


@pytest.mark.parametrize("name", ["bayes, mixed", "bayes, functions", "sgd", "regressor", "aware, functions"])
def test_each_prediction_is_the_learners_own_as_it_grows(name):
    new, stream, *_ = CONFIGURATIONS[name]
    X, y = stream()
    expected = new()
    model = (Classifier if hasattr(expected._learner, "class_names") else Regressor)(expected, [0, 1])
    for row, target in zip(X, y.tolist(), strict=True):
        x = dict(enumerate(row.tolist()))
        model.learn_one(x, target)
        expected.fit(row, target)
        if expected.can_predict:
            assert_equal(model.predict_one(x), expected.predict(row)[0])
    with pytest.raises(ib.InputError, match="infinite"):
        model.learn_one({0: np.inf, 1: 0}, target)
    assert_equal(state_of(model.learner_), state_of(expected))


def test_keys_that_come_and_go():
    model = Classifier(bayes())
    model.learn_one({"u": 1, "v": 2}, "a")
    for gappy in ({"u": 1}, {"u": 1, "v": None}, collections.defaultdict(float, u=1)):
        model.learn_one(gappy, "a")
    assert model.learner_.num_skipped_observations == 3
    with pytest.raises(ib.InputError, match=r"x has 'V', .*features=\["):
        model.learn_one({"u": 1, "V": 2}, "a")
    with pytest.raises(ib.InputError, match=r"x\['v'\] is '2'"):
        model.learn_one({"u": 1, "v": "2"}, "a")
    chosen = Classifier(bayes(), features=["v", "u"])
    chosen.learn_one({"u": 5, "note": "text"}, "a")
    assert chosen.learner_.distribution_parameters[0, :, 0].tolist() == [0, 5]


@pytest.mark.slow
def test_several_responses_by_name():
    model = MultiTargetRegressor(LEARNERS["network"])
    # One of the checks' streams is one-hot, so its keys emerge.
    features = sorted({key for stream in checks._yield_datasets(model) for x, _ in stream for key in x})
    listed = model.clone({"features": features})
    assert failed_checks(listed) == listed.exempt_checks() == {}
    for u in np.sin(np.arange(400)).tolist():
        model.learn_one({"u": u}, {"twice": 2 * u, "less": u - 5})
    assert model.predict_one({"u": 0.5}) == pytest.approx({"twice": 1, "less": -4.5}, abs=0.1)


def test_the_order_of_unnamed_predictors_is_never_guessed():
    learner = ib.LinearRegressor(beta=[1, 10], bias=0, epsilon=0)
    with pytest.raises(ib.OptionError, match="give features"):
        Regressor(learner)
    assert Regressor(learner, ["z", "a"]).predict_one({"a": 1, "z": 2}) == 12


def test_it_runs_in_a_pipeline_under_rivers_evaluation():
    learner = ib.LinearClassifier(learner="logistic", solver="sgd", estimation_period=20)
    model = preprocessing.StandardScaler() | Classifier(learner)
    # Always answering with the commoner label scores 0.56.
    assert evaluate.progressive_val_score(datasets.Phishing(), model, metrics.Accuracy()).get() > 0.8


def test_a_detector_starts_again_after_each_drift():
    values = np.repeat([0, 1, 0, 1], 200).tolist()
    detector, statuses = DriftDetector(ib.HDDMA(alternative="unequal")).clone(), []
    for value in values:
        detector.update(value)
        statuses.append(2 * detector.drift_detected + detector.warning_detected)
    assert statuses.count(2) == 3
    assert statuses == ib.monitor(ib.HDDMA(alternative="unequal"), values).tolist()

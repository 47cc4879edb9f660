"""The experiments behind the reasons in the known-failures files."""

import importlib
import json
import math

import numpy as np
import pytest
from river import naive_bayes, proba, utils
from sklearn.linear_model import SGDClassifier
from sklearn.naive_bayes import GaussianNB

from blockproof.adapter.messages import parse_outcome
from blockproof.conformance.known_failures import read_known_failures
from blockproof.conformance.verdicts import Verdict, judge
from suite import REPOSITORY
from suite.oracles.detectors import DRIFT, detect_drift

ADAPTERS = REPOSITORY / "conformance" / "adapters"
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


class HeldWindow:
    """In place of River's Rolling: it moves only when a new window is full."""

    def __init__(self, statistic, window_size):
        self.statistic, self.size, self.waiting, self.window = statistic, window_size, [], []

    def update(self, *entry):
        self.waiting.append(entry)
        if len(self.waiting) == self.size:
            self.window, self.waiting = self.waiting, []

    def get(self):
        mean = self.statistic()
        for entry in self.window:
            mean.update(*entry)
        return mean.get()


@pytest.mark.parametrize(("exact_densities", "held_window"), [(True, False), (False, True), (True, True)])
def test_removing_a_cause_from_river_mends_the_cases_that_are_put_down_to_it(
    frozen, monkeypatch, exact_densities, held_window
):
    monkeypatch.syspath_prepend(ADAPTERS)
    adapter = importlib.import_module("river_adapter")
    if exact_densities:
        monkeypatch.setattr(naive_bayes.GaussianNB, "_log_gaussian_pdf", staticmethod(proba.Gaussian.log_pdf))
    if held_window:
        monkeypatch.setattr(utils, "Rolling", HeldWindow)
    cases = {case.id: case for case in frozen.cases}
    for known in read_known_failures([ADAPTERS / "river-known-failures.toml"]):
        causes = {"adds 1e-9": exact_densities, "window slides": held_window}
        removed = [is_removed for words, is_removed in causes.items() if words in known.reason]
        job = cases[known.pattern].job
        reply = json.loads(json.dumps(adapter.peer.run_job(adapter.BLOCKS, job.to_json())))
        verdict = judge(cases[known.pattern], parse_outcome(reply, job, "River")).verdict
        assert verdict is (Verdict.PASSED if removed and all(removed) else Verdict.FAILED), known.pattern


def test_up_to_its_first_drift_river_differs_only_by_its_convention(frozen, monkeypatch):
    monkeypatch.syspath_prepend(ADAPTERS)
    adapter, cases = importlib.import_module("river_adapter"), {case.id: case for case in frozen.cases}
    known = read_known_failures([ADAPTERS / "river-known-failures.toml"])
    jobs = [cases[each.pattern].job for each in known if "MATLAB's convention" in each.reason]
    assert jobs
    for job in jobs:
        found = np.ravel(adapter.peer.run_job(adapter.BLOCKS, job.to_json())["outputs"]["status"]["values"])
        expected = detect_drift({**job.configs, "Convention": "river"}, job.inputs)["status"].values.ravel()
        count = [*found, DRIFT].index(DRIFT) + 1
        assert found[:count].tolist() == expected[:count].tolist()


def river_model(*rows):
    model = naive_bayes.GaussianNB()
    for x, label in rows:
        model.learn_one({0: x}, label)
    return model


def test_river_gives_a_constant_class_no_density_at_its_own_mean():
    assert river_model((5, "a"), (5, "a")).gaussians["a"][0](5) == 0


def test_river_shows_zeros_for_an_unseen_class_and_learns_a_stray_label():
    model = river_model((1, "a"), (2, "stray"))
    assert (model.gaussians["b"][0].mu, model.gaussians["b"][0].sigma) == (0, 0)
    assert model.p_class("a") == 0.5


def test_river_checks_what_it_learns_but_not_what_it_scores():
    model = river_model((1, "a"), (2, "a"), (3, "b"), (5, "b"))
    assert model.predict_proba_one({0: math.inf}) == pytest.approx({"a": 0.5, "b": 0.5})
    assert math.isnan(model.predict_proba_one({0: math.nan})["a"])
    model.learn_one({0: 1e200}, "a")
    with pytest.raises(ValueError, match="finite"):
        model.learn_one({0: math.nan}, "a")


def sklearn_model(x, y, **more):
    return GaussianNB(var_smoothing=0).partial_fit(np.reshape(x, (-1, 1)), y, classes=[0, 1], **more)


def test_scikit_learn_shows_zeros_for_an_unseen_class():
    assert not hasattr(GaussianNB(), "theta_")
    model = sklearn_model([1.0, 2.0], [0, 0])
    assert (model.theta_[1, 0], model.var_[1, 0]) == (0, 0)


@pytest.mark.parametrize(("x", "y", "words"), [(math.nan, 1, "NaN"), (2, 7, "initial classes")])
def test_scikit_learn_refuses_a_chunk_for_one_row(x, y, words):
    with pytest.raises(ValueError, match=words):
        sklearn_model([1.0, x], [0, y])


def test_scikit_learn_takes_huge_predictors_and_negative_weights():
    assert not np.isfinite(sklearn_model([1, 1e200], [0, 0]).var_[0, 0])
    assert sklearn_model([1.0, 2.0], [0, 1], sample_weight=[1, -0.25]).class_count_[1] == -0.25


def test_scikit_learn_has_no_floor_when_it_predicts():
    model = sklearn_model([1.0, 2.0, 3.0, 5.0, 5.0], [0, 0, 0, 1, 1]).set_params(var_smoothing=1e-9)
    assert np.isnan(model.predict_proba([[2.0]])).all()
    # Class 1 has the NaN, and class 0 the larger prior.
    assert model.predict([[2.0]]) == 1


def test_scikit_learns_hinge_has_a_slope_at_its_kink_and_its_sgd_refuses_nan():
    model = SGDClassifier(alpha=0, learning_rate="constant", eta0=1, fit_intercept=False)
    assert [model.partial_fit([[1]], [1], classes=[0, 1]).coef_.item() for _ in range(3)] == [1, 2, 2]
    with pytest.raises(ValueError, match="NaN"):
        model.predict([[math.nan]])


def test_scikit_learns_averaged_classifier_loses_its_intercept_between_calls():
    def intercept(*chunks):
        model = SGDClassifier(learning_rate="constant", eta0=0.25, average=True)
        for rows in chunks:
            model.partial_fit(np.zeros((rows, 1)), [1] * rows, classes=[0, 1])
        return model.intercept_.item()

    assert (intercept(2), intercept(1, 1)) == (0.375, 0.25)

"""The drift-aware learner against a plain loop over a learner's and a detector's public methods."""

import collections
import copy
import functools
import json
import math

import numpy as np
import pytest
from numpy.testing import assert_equal

import incblocks as ib
from tests.incblocks.learners.configurations import absolute, halved, scores_of, state_of
from tests.incblocks.learners.interpreting import either_way  # noqa: F401

STABLE, WARNING, DRIFT = ib.DriftStatus
PERIODS = {"metrics_warmup_period": 12, "metrics_window_size": 9}


class PlainLoop:
    def __init__(self, base, detector, period, size, warning_limit, stable_limit):
        self.base, self.detector, self.temporary = copy.copy(base), copy.copy(detector), None
        self.period, self.limits = max(period, base.metrics_warmup_period), (warning_limit, stable_limit)
        self.losses, self.warned, self.calm = collections.deque(maxlen=size), 0, 0
        self.status = self.previous = STABLE
        self.branches = set()

    @property
    def is_training(self):
        return self.base.num_training_observations < self.period or not self.base.is_warm

    def fit(self, X, y, w):
        if not self.base.is_warm or self.base.num_training_observations < self.period < math.inf:
            self.base.fit(X, y, w)
            self.previous, self.status = self.status, STABLE
            return
        losses = self.base.per_observation_loss(X, y)
        losses = losses[~np.isnan(losses)]
        if not len(losses):
            self.branches.add("no losses")
            return
        self.previous, self.status = self.status, self.judge(losses)
        if self.status == STABLE:
            self.branches |= {"false alarm"} if self.temporary else set()
            self.warned, self.temporary = 0, None
        elif self.status == WARNING:
            self.temporary = (self.temporary or copy.copy(self.base).reset()).fit(X, y, w)
        else:
            self.branches.add("swap" if self.temporary else "restart")
            self.base, self.temporary = self.temporary or self.base.reset(), None
            self.warned = self.calm = 0
            self.detector.reset()
            self.losses = collections.deque(losses, self.losses.maxlen)
        if self.status == DRIFT or self.period == math.inf:
            self.base.fit(X, y, w)

    def judge(self, losses):
        self.losses.extend(losses)
        status = self.detector.detect_drift(losses)
        if status == STABLE:
            self.calm += len(losses)
            if self.calm > self.limits[1]:
                self.calm, status = 0, self.detector.reset().detect_drift(list(self.losses))
                self.branches.add(f"soft reset to {status.name}")
        if status == WARNING:
            self.calm, self.warned = 0, self.warned + len(losses)
            if self.warned > self.limits[0]:
                self.branches.add("warning limit")
                return DRIFT
        return status


def stream(seed, is_regression=False):
    random = np.random.default_rng(seed)
    X = random.normal(size=(480, 2))
    y = X[:, 0] * np.repeat([1, -1, 1, -1], 120) + 0.4 * random.normal(size=480)
    X[random.random(480) < 0.05, 1] = np.nan
    return X, y if is_regression else y > 0, random.uniform(0.5, 2, 480)


def branches_of(base, detector, settings, data, chunk_size, path=None):
    names = ("training_period", "buffer_size", "warning_count_limit", "stable_count_limit")
    model = ib.DriftAwareLearner(base, drift_detector=detector, **dict(zip(names, settings, strict=True)))
    whole, plain, statuses = copy.copy(model), PlainLoop(base, detector, *settings), []
    for start in range(0, len(data[0]), chunk_size):
        chunk = [values[start : start + chunk_size] for values in data]
        plain.base.update_metrics(*chunk)
        plain.fit(*chunk)
        if start % 2:
            model.update_metrics_and_fit(*chunk)
        else:
            model.update_metrics(*chunk).fit(*chunk)
        assert (model.drift_status, model.previous_drift_status) == (plain.status, plain.previous), start
        assert (model.drift_detected, model.warning_detected) == (
            plain.status == DRIFT,
            plain.status == WARNING,
        )
        assert (model.is_training, model.is_warm) == (plain.is_training, plain.base.is_warm)
        assert_equal(model.metrics, plain.base.metrics)
        statuses.append(plain.status)
        if path and model.warning_detected and plain.previous != WARNING:
            model.save(path)
            model = ib.load(path, [absolute, halved])
    assert ib.evaluate(whole, *data[:2], chunk_size, data[2]).drift_status.tolist() == statuses
    for each in (model, whole):
        # Only a regressor's stand-in is not its base's.
        answering = each if each.can_predict else each.base_learner
        assert_equal(scores_of(answering, data[0][:20]), scores_of(plain.base, data[0][:20]))
        assert_equal(state_of(each.drift_detector), state_of(plain.detector))
        assert each.num_training_observations == plain.base.num_training_observations
    return plain.branches


def test_every_branch(tmp_path):
    base, detector = ib.LinearClassifier(random_state=0, **PERIODS), ib.DDM(warmup_period=10)
    runs = [((30, 25, 4, 20), 1), ((0, 7, 1000, 1000), 5), ((math.inf, 40, 6, 15), 3), ((30, 50, 0, 9), 16)]
    runs += [((20, 14, 30, 3), 2)]
    reached = set()
    for seed, (settings, chunk_size) in enumerate(runs):
        reached |= branches_of(base, detector, settings, stream(seed), chunk_size, tmp_path / "model.json")
    soft_resets = {f"soft reset to {status.name}" for status in ib.DriftStatus}
    assert reached == {"no losses", "false alarm", "swap", "restart", "warning limit", *soft_resets}


def test_the_detector_sees_a_regressors_transformed_responses(tmp_path):
    detector = ib.DDM(input_type="continuous")
    options = {"estimation_period": 10, "metrics": absolute, "response_transform": halved, **PERIODS}
    base, data = ib.LinearRegressor(random_state=0, **options), stream(0, True)
    assert "swap" in branches_of(base, detector, (40, 25, 6, 50), data, 3, tmp_path / "model.json")


@pytest.mark.parametrize(
    "make",
    [ib.LinearRegressor, functools.partial(ib.NeuralNetworkRegressor, training_options="freerex")],
    ids=["linear", "network"],
)
def test_a_regressor_answers_with_the_mean_while_it_estimates_after_a_drift(make):
    X = np.random.default_rng(0).normal(size=(140, 2))
    y = X[:, 0] + np.repeat([3, 10_000], [110, 30])
    base = make(standardize=True, estimation_period=20, random_state=0, **PERIODS)
    detector = ib.HDDMA(input_type="continuous", input_bounds=(0, 1000), warmup_period=10)
    model = ib.DriftAwareLearner(base, drift_detector=detector, training_period=0)
    ib.evaluate(model, X[:110], y[:110])
    by_row = copy.copy(model)
    trace = ib.evaluate(model, X[110:125], y[110:125])
    assert (trace.drift_status[0], model.can_predict) == (DRIFT, False)
    means = y[110:125].cumsum() / np.arange(1, 16)
    assert trace.predictions[1:] == pytest.approx(means[:-1])
    for row, response, mean in zip(X[110:], y[110:], means, strict=False):
        assert by_row.fit(row, response).predict(row) == pytest.approx([mean])
    assert copy.copy(model).predict(X[:2]) == pytest.approx([means[-1]] * 2)
    assert model.base_learner.predict(X[:2]).tolist() == [0, 0]


@pytest.mark.parametrize("metrics", [None, lambda C, S, cost: 1 - S[C > 0]], ids=["compiled", "function"])
def test_a_class_that_is_rare_or_gone_does_not_blind_a_learner_that_always_trains(metrics):
    x = np.random.default_rng(0).normal(size=(640, 1))
    y = np.where((x[:, 0] > 0) ^ (np.arange(640) // 300 == 1), "high", "low").astype(object)
    # New classes come in a calm and in a warning, and the fifth never does.
    y[250], y[306] = "rare", "late"
    base = ib.NaiveBayesClassifier(max_num_classes=5, metrics=metrics, **PERIODS)
    detector = ib.HDDMA(warning_threshold=0.1, drift_threshold=1e-9)
    model = ib.DriftAwareLearner(base, drift_detector=detector, training_period=math.inf)
    fitted, tested = copy.copy(model), copy.copy(model)
    statuses = ib.evaluate(model, x, y).drift_status
    first, second = np.flatnonzero(statuses == DRIFT)
    assert (300 < first < 340, 600 < second < 640, statuses[306]) == (True, True, WARNING)
    assert [fitted.fit(*row).drift_status for row in zip(x, y, strict=True)] == statuses.tolist()
    for row in zip(x, y, strict=True):
        tested.update_metrics_and_fit(*row)
    assert_equal(state_of(tested), state_of(model))
    assert model.base_learner.class_names == ["high", "low", "rare", "late"]
    assert not model.is_warm


def levelled(seed):
    X, y, w = stream(seed)
    return np.column_stack([X[:, 0], np.arange(480) // 2]), y, w


def categorical():
    return ib.NaiveBayesClassifier(max_num_classes=2, distribution_names=["normal", "mvmn"], **PERIODS)


def test_categorical_levels_grow_inside_both_learners(tmp_path):
    path = tmp_path / "model.json"
    assert "swap" in branches_of(categorical(), ib.DDM(), (30, 25, 20, 50), levelled(0), 3, path)


@pytest.fixture
def in_a_long_warning():
    """It has swapped once in the same call, and its temporary learner has more levels than its base."""
    detector = ib.DDM(warning_threshold=0, drift_threshold=1e9, warmup_period=0)
    model = ib.DriftAwareLearner(
        categorical(), drift_detector=detector, training_period=20, warning_count_limit=150
    )
    X, y, _ = levelled(1)
    statuses = ib.evaluate(model, X[:380], y[:380]).drift_status
    assert (DRIFT in statuses, statuses[-1]) == (True, WARNING)
    return model


def test_the_base_keeps_room_for_the_temporary_learners_levels(in_a_long_warning):
    state = state_of(in_a_long_warning)
    base_levels = state["options"]["base_learner"]["learned"]["level_values"]
    assert set(state["learned"]["temporary.level_values"]) <= set(base_levels)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("drift_status", lambda _: 3, "do not agree"),
        ("oldest_loss", lambda _: 7000, "do not agree"),
        ("num_losses", lambda _: 7001, "room for 7000"),
        ("has_temporary", lambda _: 0, "do not agree"),
        ("temporary.means", lambda rows: rows[:1], "means has shape"),
        ("temporary.level_values", lambda values: [-5, *values[1:]], "no room for"),
    ],
)
def test_a_damaged_file_is_refused(in_a_long_warning, tmp_path, name, change, message):
    path = tmp_path / "model.json"
    in_a_long_warning.save(path)
    document = json.loads(path.read_text())
    document["learned"][name] = change(document["learned"][name])
    path.write_text(json.dumps(document))
    with pytest.raises(ib.SavedModelError, match=message):
        ib.load(path)


def test_defaults_a_raised_period_and_copies_of_what_it_is_given():
    base, detector = ib.LinearClassifier(metrics_warmup_period=50).fit([1, 2], [0, 1]), ib.DDM()
    model = ib.DriftAwareLearner(base)
    limits = (model.training_period, model.buffer_size, model.warning_count_limit, model.stable_count_limit)
    assert limits == (10000, 7000, 1400, 40000)
    assert (type(model.drift_detector), model.drift_detector.input_type) == (ib.HDDMA, "binary")
    assert ib.DriftAwareLearner(ib.LinearRegressor()).drift_detector.input_type == "continuous"
    model = ib.DriftAwareLearner(base, drift_detector=detector, training_period=3)
    model.fit(np.arange(48), np.arange(48) % 2).fit([1], [1])
    assert (model.training_period, model.num_training_observations, model.is_training) == (50, 50, False)
    assert (model.drift_detector.num_training_observations, detector.num_training_observations) == (1, 0)
    assert base.num_training_observations == 2


def test_a_method_that_the_base_lacks_is_refused_by_name():
    with pytest.raises(ib.InputError, match="LinearRegressor, which has no predict_scores"):
        ib.DriftAwareLearner(ib.LinearRegressor()).predict_scores([[1.0]])

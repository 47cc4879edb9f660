"""Coding designs, and decoding, against their definitions."""

import copy
import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_equal
from scipy.special import expit

import incblocks as ib
from suite.oracles.learner import under_prior
from suite.oracles.solvers import scinol2, with_ones
from tests.incblocks.learners.configurations import (
    LEARNER_METRICS,
    MIXED_LEARNERS,
    distance,
    feed,
    named_wave,
    state_of,
)
from tests.incblocks.learners.interpreting import either_way  # noqa: F401

NAMES = ["low", "mid", "high"]
X, Y = (values[:60] for values in named_wave())
BINARY_LOSSES = {
    "hinge": lambda c, s: np.maximum(0, 1 - c * s) / 2,
    "linear": lambda c, s: (1 - c * s) / 2,
    "exponential": lambda c, s: np.exp(-c * s) / 2,
    "hamming": lambda c, s: (1 - np.sign(c * s)) / 2,
    "binodeviance": lambda c, s: np.log1p(np.exp(-2 * c * s)) / (2 * np.log(2)),
    "logit": lambda c, s: np.log1p(np.exp(-c * s)) / (2 * np.log(2)),
    "quadratic": lambda c, s: (1 - c * (2 * s - 1)) ** 2 / 2,
}


def columns(coding, classes, seed=0):
    model = ib.ECOCClassifier(max_num_classes=classes, coding=coding, random_state=seed)
    return [tuple(column) for column in model.coding_matrix.T.tolist()]


def test_the_fixed_designs():
    assert columns("onevsone", 3) == columns("allpairs", 3) == [(1, -1, 0), (1, 0, -1), (0, 1, -1)]
    assert columns("onevsall", 3) == [(1, -1, -1), (-1, 1, -1), (-1, -1, 1)]
    assert columns("ordinal", 3) == [(-1, 1, 1), (-1, -1, 1)]
    ternary = [c for c in itertools.product((-1, 0, 1), repeat=4) if -1 in c and next(filter(None, c)) == 1]
    assert (columns("ternarycomplete", 4), len(ternary)) == (ternary, 25)
    assert columns("binarycomplete", 4) == [column for column in ternary if 0 not in column]
    for coding in ("onevsone", "onevsall", "ordinal", "binarycomplete", "ternarycomplete", "denserandom"):
        assert columns(coding, 2) in ([(1, -1)], [(-1, 1)])


@pytest.mark.parametrize(("coding", "most", "zeros", "apart"), [("dense", 30, 0, 13), ("sparse", 45, 0.5, 5)])
def test_the_random_designs_are_valid_and_well_separated(coding, most, zeros, apart):
    matrix = np.transpose(columns(f"{coding}random", 8))
    assert most - 10 < matrix.shape[1] <= most
    assert (matrix == 0).mean() == pytest.approx(zeros, abs=zeros / 4)
    # Fewer than one draw in a hundred is this well separated.
    assert min((a * b < 0).sum() for a, b in itertools.combinations(matrix, 2)) >= apart
    assert ib.ECOCClassifier(max_num_classes=8, coding=matrix).coding_name == "custom"


@pytest.mark.parametrize("decoding", ["lossweighted", "lossbased"])
@pytest.mark.parametrize("loss", BINARY_LOSSES)
def test_training_and_decoding(loss, decoding):
    coding, weights = np.array([[1, 1, 0, 1], [-1, 0, 1, -1], [0, -1, -1, -1]]), 1.0 + np.arange(60) % 3
    is_logistic = loss == "quadratic"
    model = ib.ECOCClassifier(
        class_names=NAMES,
        coding=coding,
        prior=[1, 2, 5],
        learners=ib.LinearClassifier(learner="logistic" if is_logistic else "svm", shuffle=False),
        binary_loss=loss,
        decoding=decoding,
    )
    classes = np.array([NAMES.index(label) for label in Y])
    t, Z, scores = under_prior(classes, weights, [1, 2, 5]), with_ones(X), []
    for signs in coding[classes].T:
        own = signs != 0
        scores.append(Z @ scinol2(Z[own], signs[own], "logistic" if is_logistic else "hinge", t[own]))
    scores = expit(np.transpose(scores)) if is_logistic else np.transpose(scores)
    sums = (BINARY_LOSSES[loss](coding, scores[:, None]) * (coding != 0)).sum(axis=2)
    expected = -sums / ((coding != 0).sum(axis=1) if decoding == "lossweighted" else 4)
    feed(model, X, Y, 7, weights)
    assert_allclose(model.predict_binary_scores(X), scores, atol=1e-12)
    assert_allclose(model.predict_scores(X), expected, atol=1e-12)
    assert model.predict(X).tolist() == [NAMES[k] for k in expected.argmax(axis=1)]


def test_the_usual_binary_loss_and_mixed_learners():
    svm, logistic = (ib.LinearClassifier(learner=name, beta=[1.0]) for name in ("svm", "logistic"))
    models = [
        ib.ECOCClassifier(class_names=NAMES, learners=each) for each in (svm, logistic, [svm, logistic, svm])
    ]
    assert [model.binary_loss for model in models] == ["hinge", "quadratic", "hamming"]
    assert models[2].predict_scores([-0.1, 0, 3]).tolist() == [[-1, -0.5, 0], [-0.5] * 3, [0, -0.5, -1]]


def test_absent_classes_neutral_learners_and_a_misspelt_label():
    options = {"learners": ib.LinearClassifier(learner="logistic"), "metrics_warmup_period": 0}
    model = ib.ECOCClassifier(class_names=NAMES, **options).fit([0, 1], ["low", "low"])
    assert (model.can_predict, model.predict_binary_scores([1])[0, 2]) == (True, 0.5)
    assert not model.fit([10, 11], ["high", "high"]).is_warm
    with pytest.raises(ib.InputError, match="hgih"):
        model.fit([2, 5], ["low", "hgih"])
    assert (model.num_training_observations, model.fit([5], ["mid"]).is_warm) == (4, True)
    found = ib.ECOCClassifier(max_num_classes=4).fit([0, 9], [7, 3])
    assert (found.class_names, found.predict_scores([1]).shape) == ([7, 3], (1, 2))


def test_each_learner_has_its_own_estimation_period():
    learner = ib.LinearClassifier(standardize=True, estimation_period=3)
    model = ib.ECOCClassifier(class_names=[1, 2, 3], learners=learner, metrics_warmup_period=0)
    model.fit([1, 2, 3], [2, 1, 1])
    assert (model.can_predict, model.predict([0]).tolist(), model.num_training_observations) == (
        False,
        [1],
        3,
    )
    assert (model.fit([4, 5], [1, 3]).can_predict, model.is_warm) == (True, False)
    assert model.fit([6, 7], [3, 3]).is_warm


@pytest.mark.parametrize(("own", "learners"), [(5, None), (None, 5)])
def test_one_random_state_makes_the_whole_model_repeatable(own, learners):
    def scores():
        learner = ib.KernelClassifier(num_expansion_dimensions=4, random_state=learners)
        model = ib.ECOCClassifier(class_names=NAMES, learners=learner, random_state=own)
        return model.fit(X, Y).predict_scores(X)

    assert_equal(scores(), scores())


def weighted_hinge(M, s):
    return (BINARY_LOSSES["hinge"](M, s) * np.abs(M)).sum(axis=1) / np.abs(M).sum(axis=1)


def codes(**options):
    usual = {"class_names": NAMES, "metrics_warmup_period": 5, "metrics_window_size": 10, "random_state": 0}
    return ib.ECOCClassifier(**usual | options)


@pytest.mark.parametrize(
    "options", [{}, {"class_names": None, "max_num_classes": 4, "score_transform": "logit"}]
)
def test_a_function_that_is_the_hinge_loss_does_all_that_the_named_one_does(options):
    x = np.where(np.arange(60)[:, None] == 33, np.nan, X)
    named, given = codes(**options), codes(binary_loss=weighted_hinge, **options)
    assert_equal(*(ib.evaluate(model, x, Y, chunk_size=7).predictions for model in (named, given)))
    assert_allclose(given.predict_scores(x), named.predict_scores(x), atol=1e-12)
    assert_equal(given.metrics, named.metrics)
    assert given.loss(x, Y) == named.loss(x, Y) > 0


def test_a_function_decides_labels_and_metrics_and_cannot_be_exported(tmp_path):
    model = codes(binary_loss=lambda M, s: [2, 1, 3], prior="uniform").fit(X, Y).update_metrics(X, Y)
    assert set(model.predict(X)) == {"mid"}
    assert model.metrics["ClassificationError"].cumulative == pytest.approx(2 / 3)
    with pytest.raises(ib.ExportError, match="binary_loss"):
        model.export("c", tmp_path)


@pytest.mark.parametrize(("result", "message"), [([1, 2], r"shape \(3,\)"), ([0, np.nan, 1], "NaN")])
def test_a_functions_bad_result_is_refused_and_changes_nothing(result, message):
    model = codes(binary_loss=lambda M, s: result).fit(X, Y)
    before = state_of(model)
    with pytest.raises(ib.InputError, match=f"binary_loss .*{message}"):
        model.update_metrics_and_fit(X, Y)
    assert_equal(state_of(model), before)


@pytest.mark.parametrize("own", [{}, {"binary_loss": distance}, {"decoding": "votes"}])
@pytest.mark.parametrize(
    "asked",
    [
        {"binary_loss": "hamming"},
        {"binary_loss": distance},
        {"binary_loss": "exponential", "decoding": "lossbased"},
        {"decoding": "votes"},
    ],
)
def test_one_calls_decoding_is_that_of_a_model_made_with_it(own, asked):
    model, other = (codes(**options).fit(X[:12], Y[:12]) for options in (own, asked))
    before = model.predict_scores(X)
    assert_equal(model.predict_scores(X, **asked), other.predict_scores(X))
    assert_equal(model.predict(X, **asked), other.predict(X))
    assert model.loss(X, Y, **asked) == other.loss(X, Y)
    assert_equal(model.predict_scores(X), before)
    with pytest.raises(ib.OptionError, match="logistic learners"):
        model.predict(X, binary_loss="quadratic")


def test_a_learner_that_cannot_predict_splits_its_vote():
    model = codes(decoding="votes").fit([1], ["low"])
    # Two learners score 1/2 for their first class, and the third has seen no row.
    assert_allclose(model.predict_scores([1]), [[2 + 1 / 6, 0.5 - 1 / 9, 0.5 - 1 / 9]])


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2, 0)])
def test_mixed_learners_and_their_metrics_are_those_of_each_learner_alone(order):
    model = codes(
        learners=[MIXED_LEARNERS[n] for n in order], update_binary_learner_metrics=True, num_predictors=2
    )
    alone, weights = model.binary_learners, 1.0 + np.arange(60) % 4
    signs = model.coding_matrix[[NAMES.index(label) for label in Y]]
    # Metrics go by chunks, and training by rows, so that no shuffle can part the two.
    for rows in np.split(np.arange(60), [25, 26, 29, 45, 48]):
        is_warm = model.is_warm
        feed(model.update_metrics(X[rows], Y[rows], weights[rows]), X[rows], Y[rows], 1, weights[rows], "fit")
        for n, learner in enumerate(alone):
            own = rows[signs[rows, n] != 0]
            if is_warm:
                learner.update_metrics(X[own], signs[own, n], weights[own])
            feed(learner, X[own], signs[own, n], 1, weights[own], "fit")
    for n, (ours, learner) in enumerate(zip(model.binary_learners, alone, strict=True)):
        assert (type(ours), ours.solver) == (type(MIXED_LEARNERS[order[n]]), MIXED_LEARNERS[order[n]].solver)
        assert ours.num_training_observations == learner.num_training_observations
        assert_allclose(ours.prior, learner.prior)
        for scores in (model.predict_binary_scores(X)[:, n], copy.copy(ours).predict_scores(X)[:, 1]):
            assert_allclose(scores, learner.predict_scores(X)[:, 1], atol=1e-12)
        for each in (ours, learner):
            each.update_metrics(X[:3], [1, -1, 1])
        assert_allclose(list(ours.metrics.values()), list(learner.metrics.values()), equal_nan=False)


@pytest.mark.parametrize("size", [2, 9])
def test_a_linear_learner_is_the_same_beside_a_narrower_or_a_wider_kernel_one(size):
    x, small = np.column_stack([X, X**2]), ib.KernelClassifier(num_expansion_dimensions=size)
    linear = ib.LinearClassifier(shuffle=False, beta=[1, -1, 2, 0], bias=0.5)
    models = [codes(learners=each).fit(x, Y) for each in ([linear, small, linear], linear)]
    mixed, plain = (model.predict_binary_scores(x) for model in models)
    assert_allclose(mixed[:, ::2], plain[:, ::2], atol=1e-12)
    assert_allclose(mixed[:, 1], models[0].binary_learners[1].predict_scores(x)[:, 1], atol=1e-12)


@pytest.mark.parametrize("is_on", [False, True])
def test_learners_keep_metrics_only_on_request_and_until_a_reset(is_on):
    model = codes(learners=ib.LinearClassifier(**LEARNER_METRICS), update_binary_learner_metrics=is_on)
    assert [learner.can_predict for learner in model.binary_learners] == [False] * 3
    ib.evaluate(model, X, Y, chunk_size=5)
    assert np.isfinite(model.binary_learners[2].metrics["HingeLoss"]).tolist() == [is_on] * 2
    assert np.isnan(model.reset().binary_learners[2].metrics["HingeLoss"]).all()

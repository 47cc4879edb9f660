import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_equal
from scipy import special, stats
from sklearn.datasets import load_iris
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB

import incblocks as ib
from tests.incblocks.learners.configurations import feed

RANDOM = np.random.default_rng(1)
Y = RANDOM.integers(0, 3, 300)
NORMAL = RANDOM.normal(size=(300, 7)) * (1 + Y[:, None]) + Y[:, None]
COUNTS = RANDOM.poisson(1 + Y[:, None] * np.arange(5) / 2)
WEIGHTS = RANDOM.uniform(0.1, 3, 300)
# scikit-learn smooths summed weights, and we smooth row counts: the same when a class's weights average 1.
BALANCED = WEIGHTS * (np.bincount(Y) / np.bincount(Y, WEIGHTS))[Y]
PRIORS = [("empirical", None), ("uniform", [1 / 3] * 3), ([2, 5, 3], [0.2, 0.5, 0.3])]
IRIS, SPECIES = load_iris(return_X_y=True)


def bayes(class_names=(0, 1, 2), **options):
    return ib.NaiveBayesClassifier(class_names=class_names, **options)


def assert_same_posteriors(model, peer, X):
    assert_allclose(model.predict_scores(X), peer.predict_proba(X), rtol=1e-10)
    assert_equal(model.predict(X), peer.predict(X))


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize(("prior", "vector"), PRIORS)
def test_normal_predictors_agree_with_scikit_learn(prior, vector, weights):
    model = feed(bayes(prior=prior), NORMAL, Y, 32, weights)
    peer = GaussianNB(priors=vector, var_smoothing=0).fit(NORMAL, Y, weights)
    assert_same_posteriors(model, peer, NORMAL)
    assert_allclose(model.prior, peer.class_prior_)
    assert_allclose(model.distribution_parameters, np.dstack([peer.theta_, np.sqrt(peer.var_)]), rtol=1e-12)
    assert_allclose(model.logp(NORMAL), special.logsumexp(peer.predict_joint_log_proba(NORMAL), axis=1))


@pytest.mark.parametrize(("ours", "theirs"), [(None, None), (10 * BALANCED, BALANCED)])
@pytest.mark.parametrize(("prior", "vector"), PRIORS)
def test_multinomial_predictors_agree_with_scikit_learn(prior, vector, ours, theirs):
    model = feed(bayes(prior=prior, distribution_names="mn"), COUNTS, Y, 32, ours)
    peer = MultinomialNB(class_prior=vector).fit(COUNTS, Y, theirs)
    assert_same_posteriors(model, peer, COUNTS)
    tokens = np.exp(peer.feature_log_prob_)
    assert_allclose(model.distribution_parameters, tokens, rtol=1e-12)
    joint = [stats.multinomial.logpmf(COUNTS, COUNTS.sum(axis=1), row) for row in tokens]
    expected = special.logsumexp(np.transpose(joint) + peer.class_log_prior_, axis=1)
    assert_allclose(model.logp(COUNTS), expected, atol=1e-12, rtol=0)


@pytest.mark.parametrize(("ours", "theirs"), [(None, None), (10 * BALANCED, BALANCED)])
@pytest.mark.parametrize(("prior", "vector"), PRIORS)
def test_categorical_predictors_agree_with_scikit_learn(prior, vector, ours, theirs):
    codes = np.column_stack([np.unique(column, return_inverse=True)[1] for column in COUNTS.T])
    model = feed(bayes(prior=prior, distribution_names="mvmn"), codes, Y, 32, ours)
    peer = CategoricalNB(class_prior=vector).fit(codes, Y, theirs)
    assert_same_posteriors(model, peer, codes)
    for j, table in enumerate(peer.feature_log_prob_):
        assert_allclose(np.stack(model.distribution_parameters[:, j]), np.exp(table), rtol=1e-12)


def test_mixed_predictors_multiply_and_an_unknown_level_says_nothing():
    codes = np.minimum(COUNTS[:, 4:], 3)
    X = np.column_stack([NORMAL[:, 0], codes * -0.5, NORMAL[:, 1]])
    model = bayes(distribution_names=["normal", "mvmn", "normal"]).fit(X, Y)
    normal, levels = GaussianNB(var_smoothing=0).fit(NORMAL[:, :2], Y), CategoricalNB().fit(codes, Y)
    joint = normal.predict_joint_log_proba(NORMAL[:, :2]) + levels.feature_log_prob_[0].T[codes[:, 0]]
    assert_allclose(model.predict_scores(X), special.softmax(joint, axis=1), rtol=1e-10)
    assert_allclose(model.distribution_parameters[2, 2], [normal.theta_[2, 1], normal.var_[2, 1] ** 0.5])
    assert model.categorical_predictors == [1]
    assert_equal(model.categorical_levels, {1: [-1.5, -1, -0.5, 0]})
    X[:, 1] = 99
    assert_allclose(model.predict_scores(X), normal.predict_proba(NORMAL[:, :2]), rtol=1e-10)


def test_levels_grow_without_losing_any():
    levels = np.concatenate([np.arange(-2000, 2000) / 8, [5e-324, -1e-310, 1e100, 1 + 2**-52]])
    model = feed(bayes([0, 1], distribution_names="mvmn"), levels, (levels > 0).astype(int), 500)
    assert_equal(model.categorical_levels[0], np.sort(levels))
    assert_equal(model.predict(levels), levels > 0)
    assert len(model.fit(-0.0, 0).categorical_levels[0]) == len(levels)


@pytest.mark.parametrize("value", [-1, 0.5])
def test_multinomial_predictors_must_be_counts(value):
    model = bayes(distribution_names="mn").fit(COUNTS, Y)
    for call in (model.predict, model.logp, lambda x: model.fit(x, 0), lambda x: model.loss(x, 0)):
        with pytest.raises(ib.InputError, match=r"whole number.*X\[0, 4\]"):
            call([1, 1, 1, 1, value])


def iris_figures(model):
    logp, scores = model.logp(IRIS), model.predict_scores(IRIS)
    reach = 3 * 1.482602 * stats.median_abs_deviation(logp)
    is_true = SPECIES[:, None] == np.arange(3)
    edge = np.mean(scores[is_true] - np.where(is_true, 0, scores).max(axis=1))
    assert (np.flatnonzero(abs(logp - np.median(logp)) > reach) + 1).tolist() == [61, 118, 119, 132]
    assert (np.flatnonzero(model.predict(IRIS) != SPECIES) + 1).tolist() == [53, 71, 78, 107, 120, 134]
    bounds = np.median(logp) - reach, np.median(logp) + reach
    return [*model.distribution_parameters[0, 2], *logp[[60, 117, 118, 131]], *bounds, edge]


def test_the_posterior_arithmetic_gives_mathworks_published_iris_figures(tmp_path):
    # MathWorks' pages fitcnb, logp and resubEdge. Their batch model has unbiased deviations.
    published = [1.4620, 0.1737, -7.8995, -8.4765, -6.9854, -7.8969, -6.9222, 3.0323, 0.8944]
    path = tmp_path / "iris.json"
    bayes().fit(IRIS, SPECIES).save(path)
    document = json.loads(path.read_text())
    variances = np.array([IRIS[k == SPECIES].var(axis=0, ddof=1) for k in range(3)])
    document["learned"] |= {"variances": variances.tolist(), "deviations": np.sqrt(variances).tolist()}
    path.write_text(json.dumps(document))
    assert_allclose(iris_figures(ib.load(path)), published, atol=5e-5, rtol=0)


def test_fitting_iris_gives_the_figures_of_biased_deviations():
    expected = [1.4620, 0.1719, -8.0085, -8.5825, -7.0609, -7.9910, -6.9810, 3.1231, 0.8951]
    model = bayes().fit(IRIS, SPECIES)
    assert_allclose(iris_figures(model), expected, atol=5e-5, rtol=0)
    assert model.loss(IRIS, SPECIES) == pytest.approx(0.04)
    assert bayes().fit(IRIS[:, :2], SPECIES).loss(IRIS[:, :2], SPECIES) == pytest.approx(0.22)


def floored_logp(X, y, w, prior, points):
    """log P(x), with each variance at least 1e-9 of the predictor's variance in the mixture."""
    fitted = np.unique(y)
    prior = np.bincount(y, w) if prior == "empirical" else np.array(prior, float)
    prior = (prior / prior.sum())[fitted]
    means = np.array([np.average(X[y == k], 0, w[y == k]) for k in fitted])
    variances = np.array(
        [np.average((X[y == k] - m) ** 2, 0, w[y == k]) for k, m in zip(fitted, means, strict=True)]
    )
    mixture = np.average(variances + (means - np.average(means, 0, prior)) ** 2, 0, prior)
    varies = np.ptp(X, axis=0) > 0
    deviations = np.sqrt(np.maximum(variances, 1e-9 * mixture))
    densities = stats.norm.logpdf(points[:, None, varies], means[:, varies], deviations[:, varies])
    return special.logsumexp(densities.sum(axis=2) + np.log(prior), axis=1)


# Scales far apart make the floor start and stop binding as the rows arrive.
VALUES = st.sampled_from([0.0, 1.0, 1.001, 2.0, -3.0, 300.0, 3e4, -1e6])
ROW = st.tuples(VALUES, VALUES, st.integers(0, 2), st.sampled_from([1.0, 0.25, 64.0]), st.booleans())


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(ROW, min_size=1, max_size=25), st.sampled_from(["empirical", [1, 1, 1], [1000, 1, 5]]))
def test_the_variance_floor_follows_its_definition_whenever_predictions_are_made(rows, prior):
    table = np.array(rows)
    X, y, w = table[:, :2], table[:, 2].astype(int), table[:, 3]
    model = bayes(prior=prior)
    for n, should_predict in enumerate([*table[:-1, 4], True], start=1):
        model.fit(X[n - 1], y[n - 1], w[n - 1])
        if should_predict:
            assert_equal(model.logp(X), bayes(prior=prior).fit(X[:n], y[:n], w[:n]).logp(X))
            assert_allclose(model.logp(X), floored_logp(X[:n], y[:n], w[:n], prior, X), rtol=1e-8, atol=1e-8)


@pytest.mark.parametrize("chunk_size", [6, 1])
def test_a_predictor_may_be_constant_within_a_class(chunk_size):
    model = feed(bayes(["a", "b"], metrics_warmup_period=0), [5, 5, 5, 1, 2, 3], list("aaabbb"), chunk_size)
    scores = model.predict_scores([5, 2])
    assert model.predict([5, 2]).tolist() == ["a", "b"]
    assert scores[0, 0] > 0.9
    assert_allclose(scores.sum(axis=1), 1)
    assert model.distribution_parameters[0, 0].tolist() == [5, 0]


def test_a_predictor_that_never_varies_is_skipped():
    model = bayes().fit(np.column_stack([NORMAL, np.full(300, 0.1)]), Y, WEIGHTS)
    expected = bayes().fit(NORMAL, Y, WEIGHTS).logp(NORMAL)
    assert_allclose(model.logp(np.column_stack([NORMAL, np.full(300, 7.0)])), expected, rtol=1e-13)


@pytest.mark.parametrize("chunk_size", [6, 4, 2, 1])
def test_a_wide_predictor_does_not_smooth_a_narrow_one(chunk_size):
    X = [(1, -1e5), (2, 1e5), (4, -1e5), (5, 1e5), (3, 0), (6, 0)]
    model = feed(bayes(["a", "b"]), X, list("aabbab"), chunk_size)
    assert_allclose(model.distribution_parameters[:, 0], [[2, (2 / 3) ** 0.5], [5, (2 / 3) ** 0.5]], 1e-12)
    # The log odds at 3 are (2² − 1²) / (2 × 2/3).
    assert model.predict_scores([3, 0])[0, 0] == pytest.approx(special.expit(2.25), rel=1e-12)


def test_posteriors_do_not_collapse_far_from_the_data():
    model = bayes(["a", "b"]).fit([-1, 0, 1, 9, 10, 11], list("aaabbb"))
    assert model.predict([20, 1000, -1000]).tolist() == ["b", "b", "a"]
    assert_allclose(model.predict_scores([20, 1000, -1000]), [[0, 1], [0, 1], [1, 0]], atol=np.exp(-150))


@pytest.mark.parametrize(("scale", "shift"), [(1e-8, 0), (1e-120, 0), (1e98, 0), (1, 1.7e9)])
def test_units_do_not_matter(scale, shift):
    X = NORMAL * scale + shift
    assert_allclose(
        bayes().fit(X, Y).predict_scores(X), bayes().fit(NORMAL, Y).predict_scores(NORMAL), atol=1e-5
    )


def test_the_label_has_the_least_expected_cost():
    cost = np.array([[0, 1, 9], [4, 0, 1], [1, 6, 0]])
    expected = GaussianNB(var_smoothing=0).fit(NORMAL, Y).predict_proba(NORMAL) @ cost
    plain, costly = bayes().fit(NORMAL, Y), bayes(cost=cost).fit(NORMAL, Y)
    assert_allclose(costly.predict_costs(NORMAL), expected, rtol=1e-10)
    assert_equal(costly.predict(NORMAL), expected.argmin(axis=1))
    assert_equal(plain.predict(NORMAL, cost), expected.argmin(axis=1))
    assert_equal(costly.predict(NORMAL, plain.cost), plain.predict(NORMAL))
    assert_allclose(plain.predict_costs(NORMAL), 1 - plain.predict_scores(NORMAL))


def test_a_tie_goes_to_the_earliest_class():
    model = bayes(["z", "a"]).fit([1, 2, 1, 2], list("aazz"))
    assert model.predict(1.5).tolist() == model.predict(1.5, [[0, 2], [2, 0]]).tolist() == ["z"]


def test_a_row_with_a_missing_value_gets_the_class_of_largest_prior():
    model = bayes(prior=[1, 5, 2]).fit(NORMAL, Y)
    x = [np.nan, *NORMAL[0, 1:]]
    assert model.predict(x).tolist() == [1]
    assert np.isnan([*model.predict_scores(x)[0], *model.predict_costs(x)[0], *model.logp(x)]).all()


def is_top(S):
    return S.max(axis=1, keepdims=True) == S


TRANSFORMS = {
    "none": lambda S: S,
    "identity": lambda S: S,
    "logit": special.expit,
    "doublelogit": lambda S: special.expit(2 * S),
    "invlogit": special.logit,
    "sign": np.sign,
    "symmetric": lambda S: 2 * S - 1,
    "symmetriclogit": lambda S: np.tanh(S / 2),
    "ismax": lambda S: is_top(S) * 1.0,
    "symmetricismax": lambda S: is_top(S) * 2.0 - 1,
}


@pytest.mark.parametrize(("transform", "formula"), [*TRANSFORMS.items(), (np.negative, np.negative)])
def test_a_transform_changes_scores_and_margins_but_no_label(transform, formula):
    plain, model = bayes().fit(NORMAL, Y), bayes(score_transform=transform).fit(NORMAL, Y)
    expected = formula(plain.predict_scores(NORMAL))
    assert_allclose(model.predict_scores(NORMAL), expected, rtol=1e-12, atol=1e-15)
    assert_equal(model.predict(NORMAL), plain.predict(NORMAL))
    hinge = np.maximum(0, 1 - expected[np.arange(300), Y])
    assert model.loss(NORMAL, Y, loss_fun="hinge") == pytest.approx(hinge.mean())


def test_an_unfitted_model_has_no_parameters_and_cannot_predict():
    model = bayes()
    assert model.distribution_parameters.size == 0
    for call in (
        model.predict,
        model.predict_scores,
        model.predict_costs,
        model.logp,
        lambda x: model.loss(x, 0),
    ):
        with pytest.raises(ib.NotFittedError):
            call([1, 2])


@pytest.mark.parametrize("step", [1, 20.5], ids=["coded", "hashed"])
def test_many_categorical_predictors_and_classes_count_each_row_once_whatever_was_scored_last(step):
    random = np.random.default_rng(0)
    codes, y = random.integers(3, size=(120, 35)), np.arange(120) % 6
    codes[1::4] = codes[::4]
    model = ib.NaiveBayesClassifier(class_names=range(6), distribution_names="mvmn", metrics_warmup_period=0)
    for i, x in enumerate(codes * step):
        model.update_metrics_and_fit(x, y[i])
        model.predict(x + i % 2)
    expected = CategoricalNB().fit(codes, y).predict_proba(codes)
    np.testing.assert_allclose(model.predict_scores(codes * step), expected, rtol=1e-10)


@pytest.mark.parametrize("far", [0, 1e5, 1e9, 1e50])
def test_levels_decide_between_classes_that_are_equally_far_from_a_normal_predictor(far):
    y = np.repeat([0, 1], 4)
    model = ib.NaiveBayesClassifier(class_names=[0, 1], distribution_names=["normal", "mvmn", "mvmn"])
    model.fit(np.c_[[1, 3] * 4, y, y], y)
    assert_allclose(model.predict_scores([far, 1, 1]), [[1 / 26, 25 / 26]], rtol=1e-12)

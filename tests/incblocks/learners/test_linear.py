"""The linear and kernel learners against their definitions."""

import copy

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_equal
from scipy.spatial.distance import cdist, pdist
from scipy.special import expit

import incblocks as ib
from suite.oracles.learner import under_prior
from suite.oracles.solvers import descent, over_the_mean_so_far, scinol2, with_ones
from tests.incblocks.learners.configurations import feed
from tests.incblocks.learners.interpreting import either_way  # noqa: F401

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(90, 10)) * np.geomspace(0.2, 3, 10) + 0.5
Y = 40 + X @ RANDOM.normal(size=10) + RANDOM.normal(size=90)
SIGNS = np.where(np.quantile(Y, 0.4) < Y, 1, -1)
W = RANDOM.uniform(0.2, 3, 90)
LEARNERS = {
    "hinge": (ib.LinearClassifier, SIGNS, {"class_names": [-1, 1]}),
    "logistic": (ib.LinearClassifier, SIGNS, {"class_names": [-1, 1], "learner": "logistic"}),
    "insensitive": (ib.LinearRegressor, Y, {"epsilon": 0.1}),
    "leastsquares": (ib.LinearRegressor, Y, {"learner": "leastsquares"}),
}
each_loss = pytest.mark.parametrize("loss", LEARNERS)


def batches_of(Z, y, t, size):
    u = over_the_mean_so_far(t)
    return [(Z[i : i + size], y[i : i + size], u[i : i + size]) for i in range(0, len(y), size)]


def new(loss, **options):
    learner, y, usual = LEARNERS[loss]
    return learner(**usual | options), y


def assert_coefficients(model, expected, tolerance=1e-10):
    assert_allclose([*model.beta, model.bias], expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize(
    ("solver", "rows", "expected"),
    [
        ("scale-invariant", 1, (0.25, 0.125, 0.25)),
        ("scale-invariant", 2, (0.2, 0.048611, 0)),
        ("scale-invariant", 3, (0.165322, 0, 0.09375)),
        ("sgd", 3, (1.304348, 0.434783, 0.021645)),
        ("asgd", 3, (1.066880, 0.617004, 0.171697)),
    ],
)
def test_three_rows_worked_by_hand(solver, rows, expected):
    options = {} if solver == "scale-invariant" else {"learn_rate": 0.5, "lambda_": 0.1}
    model, _ = new("hinge", solver=solver, standardize=False, **options)
    feed(model, np.array([[1, 2], [-2, 1], [3, -1]])[:rows], np.array([1, -1, 1])[:rows])
    assert_coefficients(model, expected, 1e-6)


@each_loss
def test_the_scale_invariant_solver_with_weights(loss):
    model, y = new(loss, shuffle=False)
    level = y[0] if y is Y else 0
    expected = scinol2(with_ones(X), y, loss, W, np.append(np.zeros(10), level))
    assert_coefficients(feed(model, X, y, 7, W), expected)


@each_loss
def test_a_starting_point_is_an_offset_and_a_frozen_bias_stays(loss):
    start = np.linspace(-1, 1, 11)
    model, y = new(loss, shuffle=False, beta=start[:-1], bias=1.0)
    assert_coefficients(model.fit(X, y), scinol2(with_ones(X), y, loss, start=start))
    model, y = new(loss, shuffle=False, fit_bias=False)
    assert_coefficients(model.fit(X, y), [*scinol2(X, y, loss), 0])
    model, y = new(loss, solver="sgd", learn_rate=0.01, standardize=False, bias=2.0, fit_bias=False)
    assert (model.fit(X, y).bias, model.beta.any()) == (2, True)


@pytest.mark.parametrize("learner", ["svm", "leastsquares"])
def test_units_and_the_level_of_the_response_do_not_matter(learner):
    def predictions(X, y):
        model = ib.LinearRegressor(learner=learner, estimation_period=20, random_state=1)
        return feed(model, X, y, 7).predict(X)

    units = np.geomspace(1e-30, 1e30, 10) * (-1) ** np.arange(10)
    assert_allclose(predictions(X * units, 1e6 * Y - 3e7), 1e6 * predictions(X, Y) - 3e7, atol=1e-3)


@each_loss
@pytest.mark.parametrize("solver", ["sgd", "asgd"])
@pytest.mark.parametrize("schedule", ["decaying", "constant"])
def test_descent_with_weights(loss, solver, schedule):
    options = {"learn_rate": 0.02, "lambda_": 0.3, "learn_rate_schedule": schedule, "standardize": False}
    model, y = new(loss, solver=solver, **options)
    # Each chunk is one short mini-batch, so that the shuffle cannot matter.
    expected = descent(batches_of(X, y, W, 7), loss, 0.02, 0.3, solver, schedule == "decaying")
    assert_coefficients(feed(model, X, y, 7, W), expected)


def test_a_chunk_is_cut_into_mini_batches():
    rows, y = np.tile(X[0], (11, 1)), np.full(11, 3.0)
    model, _ = new("leastsquares", solver="sgd", learn_rate=0.01, batch_size=4, standardize=False)
    expected = descent(batches_of(rows, y, np.ones(11), 4), "leastsquares", 0.01, 1e-5)
    assert_coefficients(model.fit(rows, y), expected)


def test_a_shuffle_follows_the_random_state():
    first, same, other = (
        new("hinge", random_state=seed)[0].fit(X, SIGNS).beta.tolist() for seed in (1, 1, 2)
    )
    assert first == same != other


def test_divergence_is_named_and_the_refused_rows_leave_no_trace():
    model, _ = new("leastsquares", solver="sgd", learn_rate=0.01, standardize=False)
    twin = copy.copy(feed(model, X[:20], Y[:20]))
    with pytest.raises(ib.InputError, match="diverged: lower learn_rate"):
        model.fit(X[20] * 1e90, Y[20], 50)
    assert_equal(feed(model, X[20:], Y[20:]).beta, feed(twin, X[20:], Y[20:]).beta)
    assert model.num_training_observations == 90


def test_divergence_within_a_chunk_keeps_the_steps_before_it():
    model, _ = new("leastsquares", solver="sgd", learn_rate=1e6, batch_size=1, standardize=False)
    with pytest.raises(ib.InputError, match="learn_rate"):
        model.fit(X, Y)
    assert 0 < model.num_training_observations < 90
    assert np.isfinite(copy.copy(model).predict(X)).all()


@pytest.mark.parametrize("solver", ["scale-invariant", "sgd"])
def test_a_fixed_prior_reweights_the_classes(solver):
    t = under_prior((SIGNS > 0).astype(int), W, [4, 1])
    if solver == "sgd":
        model, _ = new("logistic", prior=[4, 1], solver="sgd", estimation_period=0)
        expected = descent(batches_of(X, SIGNS, t, 7), "logistic", 0.7, 1e-5)
    else:
        model, _ = new("logistic", prior=[4, 1], shuffle=False)
        expected = scinol2(with_ones(X), SIGNS, "logistic", t)
    assert_coefficients(feed(model, X, SIGNS, 7, W), expected, 1e-8)


def standardised(rows, period):
    mu = np.average(rows[:period], 0, W[:period])
    sigma = np.sqrt(np.average((rows[:period] - mu) ** 2, 0, W[:period]))
    return mu, sigma, (rows - mu) / sigma


def test_the_estimates_and_a_chunk_that_crosses_the_end_of_their_period():
    mu, sigma, Z = standardised(X, 30)
    rate = 1 / np.sqrt(1 + (Z[:30] ** 2).sum(axis=1).max())
    epsilon = np.ptp(np.quantile(Y[:30], [0.25, 0.75], method="hazen")) / 13.49
    model = ib.LinearRegressor(solver="sgd", estimation_period=30).fit(X[:25], Y[:25], W[:25])
    assert (model.epsilon, model.solver_options["learn_rate"], model.mu.size) == (0.1, 0.7, 0)
    model.fit(X[25:36], Y[25:36], W[25:36])
    assert_allclose([model.mu, model.sigma], [mu, sigma])
    assert_allclose([model.epsilon, model.solver_options["learn_rate"]], [epsilon, rate])
    expected = descent(batches_of(Z[30:36], Y[30:36], W[30:36], 6), "insensitive", rate, 1e-5)
    assert_coefficients(model, expected)
    assert_allclose(model.predict(X), with_ones(Z) @ expected)
    assert model.num_training_observations == 6

    model = ib.LinearRegressor(standardize=True, estimation_period=30, shuffle=False).fit(X, Y, W)
    start = np.append(np.zeros(10), np.average(Y[:30], weights=W[:30]))
    sizes = X[:30].std(axis=0) > 1e-12
    assert_coefficients(
        model, scinol2(with_ones(Z[30:]), Y[30:], "insensitive", W[30:], start, epsilon, sizes=sizes)
    )


def test_estimates_from_constant_rows():
    model = ib.KernelRegressor(standardize=True, kernel_scale="auto", estimation_period=9)
    model.fit(np.full((9, 1), 0.1), np.full(9, 5.0), W[:9])
    assert (model.sigma.tolist(), model.kernel_scale, model.epsilon) == ([0], 1, 0.1)


@pytest.mark.parametrize(
    ("options", "period", "standardizes"),
    [
        ({}, 0, False),
        ({"estimation_period": 50}, 0, False),
        ({"standardize": True}, 1000, True),
        ({"solver": "sgd"}, 1000, True),
        ({"solver": "sgd", "standardize": False}, 1000, False),
        ({"solver": "sgd", "estimation_period": 0}, 0, False),
        ({"mu": [0], "sigma": [2]}, 0, True),
    ],
)
def test_what_needs_an_estimation_period(options, period, standardizes):
    model = ib.LinearClassifier(**options).fit(np.arange(period + 1), np.ones(period + 1))
    assert (model.estimation_period, model.mu.size > 0) == (period, standardizes)
    assert model.num_training_observations == 1


def test_stand_in_answers():
    classifier = ib.LinearClassifier(solver="sgd", num_predictors=1, metrics_warmup_period=0)
    regressor = ib.LinearRegressor(num_predictors=1, metrics_warmup_period=0)
    for model in (classifier, regressor):
        for call in (model.predict, lambda x, model=model: model.loss(x, 1)):
            with pytest.raises(ib.NotFittedError):
                call([1])
        model.fit([1, 2, 3], [7, 8, 8])
        assert (model.can_predict, model.is_warm, model.num_training_observations) == (False, False, 0)
        assert np.isnan([model.loss([1], [7]), *model.per_observation_loss([1], [7])]).all()
    assert (classifier.predict([1]).tolist(), classifier.predict_scores([1]).tolist()) == ([8], [[0, 0]])
    assert regressor.predict([1]).tolist() == [0]
    one_label = ib.LinearClassifier().fit([1, 2], ["a", "a"])
    assert (one_label.can_predict, one_label.predict([-9]).tolist()) == (False, ["a"])


def test_given_coefficients_predict_and_are_measured_before_any_fit():
    options = {"beta": [2.0], "bias": -1.0, "metrics_warmup_period": 0}
    x, y, w, f = [0, 0.5, 1, 3], list("abbb"), [1, 2, 3, 4], np.array([-1, 0, 1, 5])
    model = ib.LinearClassifier(class_names=["a", "b"], **options)
    assert (model.predict(x).tolist(), model.predict_scores(x).tolist()) == (
        list("aabb"),
        np.c_[-f, f].tolist(),
    )
    assert model.loss(x, y, w) == pytest.approx(0.2)
    assert model.update_metrics(x, y, w).metrics["ClassificationError"].cumulative == pytest.approx(0.2)
    assert model.per_observation_loss(x, y, "hinge").tolist() == [0, 1, 0, 0]
    assert not model.reset().can_predict
    logistic = ib.LinearClassifier(learner="logistic", class_names=["a", "b"], **options)
    assert_allclose(logistic.predict_scores([*x, 500, -500])[:, 1], expit([*f, 999, -1001]))
    regressor = ib.LinearRegressor(**options).fit(x, f)
    assert (regressor.predict(x).tolist(), regressor.is_warm) == (f.tolist(), False)
    regressor = ib.LinearRegressor(epsilon=1, metrics="mse", **options).update_metrics(x, [0, 0, 4, 3], w)
    assert_allclose([value.cumulative for value in regressor.metrics.values()], [1.0, 4.4])


@pytest.mark.parametrize(("width", "size"), [(1, 32), (2, 64), (5, 256), (8, 256), (2000, 32768)])
def test_the_automatic_number_of_features(width, size):
    assert ib.KernelClassifier().num_expansion_dimensions == 0
    assert ib.KernelClassifier(num_predictors=width).num_expansion_dimensions == size


@pytest.mark.parametrize("width", [1, 5])
def test_random_features_approximate_the_gaussian_kernel(width):
    rows = np.random.default_rng(1).normal(size=(12, width))
    options = {"num_expansion_dimensions": 4096, "kernel_scale": 2, "random_state": 0}
    T = ib.KernelClassifier(num_predictors=width, **options).expand(rows)
    assert_allclose(np.linalg.norm(T, axis=1), 1, 1e-13)
    assert_allclose(T @ T.T, np.exp(-cdist(rows, rows, "sqeuclidean") / 8), 0, 0.07)


def test_a_kernel_learner_is_a_linear_one_on_its_features():
    options = {"standardize": True, "kernel_scale": "auto", "estimation_period": 30, "shuffle": False}
    model = ib.KernelRegressor(learner="leastsquares", num_expansion_dimensions=21, **options)
    with pytest.raises(ib.NotFittedError, match="estimation period"):
        model.fit(X[:5], Y[:5], W[:5]).expand(X)
    T = with_ones(feed(model, X[5:], Y[5:], 1, W[5:]).expand(X))
    assert model.kernel_scale == pytest.approx(np.median(pdist(standardised(X, 30)[2][:30])) / 2)
    start = np.append(np.zeros(21), np.average(Y[:30], weights=W[:30]))
    assert_allclose(
        model.predict(X), T @ scinol2(T[30:], Y[30:], "leastsquares", W[30:], start, sizes=11**-0.5)
    )


def test_the_automatic_scale_looks_at_200_rows_and_no_zero_distance():
    x = np.append(np.arange(200) // 50, np.arange(100) * 1e3)
    model = ib.KernelRegressor(kernel_scale="auto", estimation_period=300).fit(x, x)
    assert model.kernel_scale == 0.75


def test_given_scaling_needs_no_estimate_to_expand():
    options = {"num_predictors": 1, "random_state": 0}
    scaled = ib.KernelRegressor(standardize=True, mu=[1], sigma=[2], **options)
    assert_equal(scaled.expand([5]), ib.KernelRegressor(**options).expand([2]))


def test_a_linear_learner_shows_its_solvers_options():
    def shown(model):
        return model.shuffle, model.batch_size, model.lambda_, model.learn_rate, model.learn_rate_schedule

    assert shown(ib.LinearClassifier(shuffle=False)) == (False, None, None, None, None)
    assert shown(ib.LinearRegressor(solver="sgd", batch_size=3)) == (True, 3, 1e-5, 0.7, "decaying")


@pytest.mark.parametrize("generator", [np.random.default_rng, np.random.RandomState])
def test_a_numpy_generator_serves_as_a_random_state(generator):
    shared = generator(1)
    first, second, again = (ib.KernelRegressor(random_state=each) for each in (shared, shared, generator(1)))
    assert first.random_state == again.random_state != second.random_state


@pytest.mark.parametrize("kind", [ib.LinearRegressor, ib.KernelRegressor])
def test_a_first_row_at_the_means_does_not_make_the_next_prediction_wild(kind):
    model = kind(learner="leastsquares", standardize=True, estimation_period=2, random_state=0)
    model.fit([[-1.0], [1.0], [1e-9]], [0.0, 0.0, 1.0])
    assert abs(model.predict([[1.0], [-1.0]])).max() < 2


def test_a_row_whose_transformed_score_is_nan_is_left_out_of_the_losses():
    model = ib.LinearClassifier(class_names=[0, 1], beta=[1.0], prior="uniform", score_transform="invlogit")
    # The scores of class 1 are log(0.5 / 0.5), and NaN.
    assert model.loss([[0.5], [3.0]], [1, 1], loss_fun="quadratic") == 1
    assert model.loss([[0.5], [-3.0]], [1, 1], loss_fun="classiferror") == 0.5

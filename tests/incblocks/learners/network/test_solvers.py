"""The solvers' arithmetic. The vectors were worked from the rules by another program."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import incblocks as ib
from tests.incblocks.learners.interpreting import either_way  # noqa: F401

X = np.array([[1, 2], [-2, 1], [3, -1], [0, 1], [-1, -1], [2, 2.0]])
Y = np.array([-1, -2, 2, 0.5, 1, -0.5])
GIVEN = {
    "layer_weights": [[[0.5, -0.25], [0.25, 0.75]], [[0.5, -0.5]]],
    "layer_biases": [[0.1, -0.1], [0]],
    "activations": "tanh",
}
LBFGS = {"solver": "minibatch-lbfgs", "tuning_period": 0, "batch_size": 2, "memory_size": 4}
LBFGS |= {"iterations_per_batch": 2, "history_size": 2}
FREEREX = {"solver": "freerex"}
# The options, the rows, the last objective, and the parameters.
VECTORS = [
    (LBFGS, 2, 0.0314269922, "0.6281728952 -0.3410744392 -0.1762278977 0.9687245617 0.0170296703 "
     "0.1207101812 0.7745864131 -0.6002480789 -0.4900465411"),
    (LBFGS, 4, 0.5279618427, "0.5224421901 -0.1233557092 -0.2313443036 0.7171199408 0.2400394699 "
     "0.0007088465 0.8845630137 -0.6269730275 -0.0278161197"),
    (LBFGS, 6, 0.0896848603, "0.1337401195 -0.2752463850 -0.0625952057 0.7438053737 0.4729171555 "
     "-0.1226079534 0.8346773310 -0.8866655442 0.3221076752"),
    (FREEREX, 1, None, "0.4935577634 -0.2564422366 0.2564422366 0.7564422366 0.0935577634 "
     "-0.0935577634 0.4935577634 -0.5064422366 -0.0064422366"),
    (FREEREX, 3, None, "0.4999789692 -0.2616700347 0.2431223701 0.7699393911 0.0885460379 "
     "-0.0909269027 0.5066307426 -0.5131616456 -0.0092660366"),
    (FREEREX | {"update_method": "l2-norm"}, 3, None, "0.4990075400 -0.2582149123 0.2380384809 0.7559821452 "
     "0.0956620966 -0.0985742268 0.5082384362 -0.5079211632 -0.0090676234"),
]  # fmt: skip


def given_network(solver, **options):
    return ib.NeuralNetworkRegressor(
        training_options={"l2_regularization": 0.01, **solver, **options}, **GIVEN
    )


def parameters_of(model):
    layers = zip(model.layer_weights, model.layer_biases, strict=True)
    return np.concatenate([part.ravel() for layer in layers for part in layer])


@pytest.mark.parametrize(("solver", "rows", "objective", "parameters"), VECTORS)
def test_the_worked_vectors(solver, rows, objective, parameters):
    model = given_network(solver).fit(X[:rows], Y[:rows])
    assert_allclose(parameters_of(model), np.array(parameters.split(), float), 0, 1e-9)
    if objective:
        info = model.convergence_info
        assert (info.objective, info.iterations, info.restarts) == (pytest.approx(objective, abs=1e-9), 2, 0)


def test_a_gradient_within_the_tolerance_takes_no_step():
    model = given_network(LBFGS, gradient_tolerance=1).fit(X[:2], Y[:2])
    assert model.convergence_info == pytest.approx((0.6679422006, 1.0510428154, 0, 0), abs=1e-9)
    assert_array_equal(parameters_of(model), parameters_of(given_network(LBFGS)))


@pytest.mark.parametrize("factor", [1e-3, 1, 1e6])
def test_no_step_raises_the_objective_however_long_the_first_is(factor):
    ends = [
        given_network(
            LBFGS,
            batch_size=6,
            memory_size=6,
            iterations_per_batch=count,
            initial_inverse_hessian_factor=factor,
        )
        .fit(X, Y)
        .convergence_info.objective
        for count in range(1, 12)
    ]
    assert (np.diff(ends) < 0).all()


def test_a_network_worse_than_a_constant_starts_again_from_one():
    model = given_network(LBFGS, tuning_period=2, gradient_tolerance=1).fit(X[:4], Y[:4] + 100)
    assert model.convergence_info.restarts == 1
    assert_allclose(model.predict(X), 98.5)


@pytest.mark.parametrize("solver", [LBFGS, FREEREX])
def test_only_the_ratios_of_the_weights_matter(solver):
    weights = np.array([1, 3, 2, 1, 5, 1.0])
    plain, light, heavy = (
        parameters_of(given_network(solver).fit(X, Y, w)) for w in (None, weights, weights * 1e9)
    )
    assert_allclose(light, heavy, 1e-10)
    assert np.abs(light - plain).max() > 1e-3


def test_a_predictor_that_is_constant_in_tuning_has_no_say_until_it_varies():
    options = LBFGS | {"tuning_period": 4, "memory_size": 6}
    model = ib.NeuralNetworkRegressor(training_options=options, random_state=0).fit(
        np.c_[X, np.full(6, 0.1)], Y
    )
    assert_array_equal(model.layer_weights[0][:, 2], 0)
    assert np.abs(model.layer_weights[0][:, :2]).min() > 0

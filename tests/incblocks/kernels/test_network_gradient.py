"""Both solvers' gradients, against central differences of an objective written here with NumPy."""

import itertools

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import incblocks as ib
from incblocks.kernels.network.freerex import row_objective
from incblocks.kernels.network.memory import MOST_ROWS_AT_ONCE, memory_objective
from incblocks.kernels.runtime.compiler import call

ACTIVATIONS = {
    "relu": lambda z: np.maximum(z, 0),
    "tanh": np.tanh,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "none": lambda z: z,
}
PENALTY = 0.01
STEP = 1e-6


def objective_of(theta, widths, activations, is_classifier, X, Y, shares, knee):
    """And how near any row comes to the kink of a relu."""
    values, start, squares, nearest = X, 0, 0.0, np.inf
    for (ins, outs), name in zip(itertools.pairwise(widths), [*activations, "none"], strict=True):
        weights, biases = np.split(theta[start : start + (ins + 1) * outs], [ins * outs])
        start, squares = start + (ins + 1) * outs, squares + weights @ weights
        z = values @ weights.reshape(outs, ins).T + biases
        nearest = min(nearest, np.abs(z).min()) if name == "relu" else nearest
        values = ACTIVATIONS[name](z)
    if is_classifier:
        losses = np.logaddexp.reduce(values, axis=1) - (values * Y).sum(axis=1)
    else:
        losses = ((values - Y) ** 2).mean(axis=1) / 2
    losses = np.where(losses > knee, 2 * np.sqrt(np.minimum(knee, losses) * losses) - knee, losses)
    return shares @ losses + PENALTY / 2 * squares, nearest


def trainer_for(widths, activations, is_classifier, solver):
    options = {"layer_sizes": widths[1:-1], "activations": activations, "num_predictors": widths[0]}
    options["training_options"] = {**solver, "l2_regularization": PENALTY}
    if is_classifier:
        return ib.NeuralNetworkClassifier(max_num_classes=widths[-1], **options)._trainer
    return ib.NeuralNetworkRegressor(num_responses=widths[-1], **options)._trainer


def by_kernels(shape, theta, rows, shares, knee):
    if len(rows) == 1 and knee == np.inf:
        trainer = trainer_for(*shape, {"solver": "freerex"})
        trainer.network.parameters[:] = theta
        return call(row_objective, trainer.network, trainer.objective, rows), trainer.objective.gradient
    trainer = trainer_for(*shape, {"solver": "minibatch-lbfgs", "batch_size": 1, "memory_size": len(rows)})
    memory = trainer.solver.memory
    memory.stored_columns[:], memory.shares[:], memory.num_stored = rows.T, shares, len(rows)
    memory.penalties[:], memory.knee = PENALTY * trainer.objective.is_weight, knee
    return call(
        memory_objective, memory, trainer.network, theta, trainer.objective
    ), trainer.objective.gradient


@pytest.mark.parametrize("is_classifier", [False, True])
@pytest.mark.parametrize("activation", ACTIVATIONS)
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(
    widths=st.lists(st.integers(1, 9), min_size=3, max_size=5),
    others=st.lists(st.sampled_from(list(ACTIVATIONS)), min_size=2, max_size=2),
    num_rows=st.sampled_from([1, 2, 11, MOST_ROWS_AT_ONCE + 13]),
    knee=st.sampled_from([np.inf, 0.5]),
    seed=st.integers(0, 1000),
)
def test_the_gradient_is_that_of_the_objective(
    activation, is_classifier, widths, others, num_rows, knee, seed
):
    random = np.random.default_rng(seed)
    widths = [*widths[:-1], widths[-1] + is_classifier]
    shape = (widths, [activation, *others][: len(widths) - 2], is_classifier)
    theta = random.normal(size=sum((ins + 1) * outs for ins, outs in itertools.pairwise(widths))) / 2
    X, Y = random.normal(size=(num_rows, widths[0])), random.normal(size=(num_rows, widths[-1]))
    Y = np.eye(widths[-1])[Y.argmax(axis=1)] if is_classifier else Y
    data = (X, Y, random.dirichlet(np.ones(num_rows)), knee)
    expected, nearest = objective_of(theta, *shape, *data)
    assume(nearest > 30 * STEP)
    differences = [
        (objective_of(theta + step, *shape, *data)[0] - objective_of(theta - step, *shape, *data)[0])
        / (2 * STEP)
        for step in STEP * np.eye(len(theta))
    ]
    value, gradient = by_kernels(shape, theta, np.hstack([X, Y]), *data[2:])
    assert value == pytest.approx(expected, rel=1e-12)
    np.testing.assert_allclose(gradient, differences, 1e-6, 1e-7)

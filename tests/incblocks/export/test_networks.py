"""Exported networks go on learning as the library's do. Training magnifies any difference in the last bit."""

import copy

import numpy as np
import pytest

import incblocks as ib
from incblocks.export.exporting import model_files
from incblocks.export.targets import TARGETS
from tests.incblocks.export.running import as_csv, batch, numbers_of
from tests.incblocks.export.test_banks import assert_all_agree, configured

SLOW = [pytest.mark.slow]


def assert_predictions_agree(runs, to):
    exports = {
        f"run{i}_model": model_files(model, to, f"run{i}", False, None)
        | {"rows.csv": as_csv(np.c_[X, y].tolist())}
        for i, (model, X, y) in enumerate(runs)
    }
    for (model, X, y), printed in zip(runs, batch(exports, to).values(), strict=True):
        expected = ib.evaluate(copy.copy(model), X, y).predictions.reshape(len(X), -1)
        assert np.isfinite(expected[1:]).all()
        np.testing.assert_allclose(numbers_of(printed)[:, : expected.shape[1]], expected, 0, 1e-9)


@pytest.mark.parametrize("to", [pytest.param(to, marks=SLOW * (to != "c")) for to in TARGETS])
def test_both_solvers_and_both_tasks(to):
    assert_all_agree([configured("network", weighted=True), configured("network classifier, freerex")], to)


@pytest.mark.parametrize("to", [pytest.param(to, marks=SLOW * (to != "python")) for to in TARGETS])
def test_two_responses_and_wild_rows(to):
    X, Y = ib.streams.RobotArm(2, random_state=0).take(90)
    X[40, 1], Y[50, 1], Y[60, 0] = 1e100, -1e100, np.nan
    X, Y[:25] = X[:, 1:3], 3.0
    options = {"solver": "minibatch-lbfgs", "tuning_period": 10, "batch_size": 6, "memory_size": 24}
    sizes = {"layer_sizes": 2, "num_predictors": 2, "num_responses": 2, "random_state": 0}
    solvers = (options | {"iterations_per_batch": 2}, "freerex")
    assert_predictions_agree(
        [(ib.NeuralNetworkRegressor(training_options=s, **sizes), X, Y) for s in solvers], to
    )


@pytest.mark.slow
@pytest.mark.parametrize("to", ["c", "python"])
def test_other_layouts(to):
    names = ("network classifier", "aware, network by freerex")
    assert_all_agree(list(map(configured, names)), to)


@pytest.mark.slow
@pytest.mark.parametrize("to", ["c", "cpp", "rust", "java"])
def test_five_thousand_rows(to):
    X, y = ib.streams.RobotArm(random_state=0).take(5000)
    y[3000:] = 2 - y[3000:]
    solvers = ("minibatch-lbfgs", "freerex", ib.training_options("freerex", update_method="l2-norm"))
    sizes = {"num_predictors": 6, "num_responses": 1, "random_state": 0}
    models = [ib.NeuralNetworkRegressor(training_options=solver, **sizes) for solver in solvers]
    models.append(ib.NeuralNetworkRegressor(layer_sizes=[9, 5], activations=["tanh", "sigmoid"], **sizes))
    assert_predictions_agree([(model, X, y) for model in models], to)

"""A long X is predicted by tiles, and every row gets the bits that it gets alone."""

import numpy as np
import pytest

import incblocks as ib
from incblocks.learners import threads, tiles
from tests.incblocks.learners.interpreting import either_way  # noqa: F401

LENGTH = 4 * 64 + 5
SCALED = {"standardize": True, "estimation_period": 10}
NETWORK = {"layer_sizes": [9, 3], "training_options": "freerex"}


def codes(coding="onevsone", **options):
    return {"coding": coding, "learners": ib.LinearClassifier(**options), "max_num_classes": 4}


def both_ways(monkeypatch, call):
    alone = call()
    done, predict_tiles = [], tiles._predict_tiles
    with monkeypatch.context() as patch:
        patch.setattr(tiles, "ROWS_FOR_TILES", 64)
        patch.setattr(tiles, "_ROWS_FOR_A_CALL", 1)
        patch.setattr(tiles, "_predict_tiles", lambda *given: done.append(predict_tiles(*given)) or done[-1])
        tiled = call()
    assert (tiled.dtype, tiled.shape, repr(tiled.tolist())) == (
        alone.dtype,
        alone.shape,
        repr(alone.tolist()),
    )
    return done[0].tolist()


@pytest.mark.parametrize(
    ("kind", "width", "num_classes", "options"),
    [
        *((ib.LinearRegressor, width, 0, {"epsilon": 0}) for width in (3, 8, 13, 27)),
        *((ib.LinearRegressor, width, 0, SCALED) for width in (16, 27, 33, 47)),
        (ib.LinearRegressor, 2, 0, {"epsilon": 0, "mu": [1, 2], "sigma": [3, 0]}),
        (ib.LinearClassifier, 9, 2, {}),
        (ib.LinearClassifier, 2, 2, {"learner": "logistic"}),
        (ib.ECOCClassifier, 9, 4, codes("onevsall")),
        (ib.ECOCClassifier, 3, 3, codes(learner="logistic", **SCALED)),
        (ib.ECOCClassifier, 2, 4, codes() | {"binary_loss": "hamming", "decoding": "lossbased"}),
        (ib.NeuralNetworkRegressor, 17, 0, NETWORK | SCALED | {"response_transform": "exp"}),
        (ib.NeuralNetworkRegressor, 2, -2, NETWORK | {"activations": "tanh"}),
        (
            ib.NeuralNetworkClassifier,
            3,
            3,
            NETWORK | {"class_names": [5, 6, 7], "cost": [[0, 1, 4], [2, 0, 1], [5, 1, 0]]},
        ),
        (ib.NeuralNetworkClassifier, 3, 2, NETWORK | {"max_num_classes": 3}),
    ],
)
def test_tiles_change_no_bit(monkeypatch, kind, width, num_classes, options):
    X = np.random.default_rng(0).normal(size=(LENGTH, width))
    y = (
        X[:, 0].argsort().argsort() * num_classes // LENGTH + 5
        if num_classes > 0
        else X[:, : -num_classes or 1]
    )
    model = kind(random_state=0, **options).fit(X[:40], y[:40])
    X[70, -1], X[3] = np.nan, 0
    for method in ("predict", "predict_scores", "predict_costs"):
        if answer := getattr(model, method, None):
            assert both_ways(monkeypatch, lambda: answer(X)) == [1, 0, 1, 1]


# Run as Python, a kernel warns of its overflow in any thread but the test's own.
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("cores", [1, 3])
def test_a_stand_in_an_overflow_and_an_error_are_as_without_tiles(monkeypatch, cores):
    monkeypatch.setenv("OMP_NUM_THREADS", str(cores))
    monkeypatch.setattr(threads, "CELLS_FOR_A_THREAD", 10)
    X = np.random.default_rng(0).normal(size=(LENGTH, 2))
    estimating = ib.LinearClassifier(**SCALED).fit(X[:3], [1, 2, 2])
    assert both_ways(monkeypatch, lambda: estimating.predict(X)) == [0, 0, 0, 0]
    model = ib.LinearClassifier(beta=[1, -1], class_names=["a", "b"])
    model._bank.coefficients[:] *= 1e299
    X[130] = 1e99
    assert both_ways(monkeypatch, lambda: model.predict_scores(X)) == [1, 1, 0, 1]
    monkeypatch.setattr(tiles, "ROWS_FOR_TILES", 64)
    for row in (LENGTH - 1, 200, 1):
        X[row, 1] = -2e100
        with pytest.raises(ib.InputError, match=rf"X\[{row}, 1\] is -2e\+100"):
            model.predict(X)

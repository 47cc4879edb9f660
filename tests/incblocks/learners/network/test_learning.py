"""The default regressor on hard streams. The limits come from each stream's own noise, or from its running mean."""

import numpy as np
import pytest
from sklearn.neural_network import MLPRegressor

import incblocks as ib

ROWS = 5000
RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(ROWS, 6))
WIDE = RANDOM.normal(size=(ROWS, 40))
NOISE = RANDOM.normal(size=ROWS)
TIME = np.arange(ROWS)
PLANE = X[:, :5] @ [0.6, -0.5, 0.4, 0.4, -0.3]
CURVE = np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2] + 0.3 * NOISE


def changed(values, place, value):
    values = values.copy()
    values[place] = value
    return values


def with_last(column):
    return np.column_stack([X[:, :5], column])


STREAMS = {
    "short": (X[:1300], CURVE[:1300]),
    "pure noise": (X, NOISE),
    "wide noise": (WIDE, NOISE),
    "heavy tails": (X, PLANE + RANDOM.standard_t(1.5, ROWS)),
    "weak signal": (X, 0.25 * PLANE + NOISE),
    "wide and noisy": (WIDE, WIDE.sum(axis=1) / 7 + NOISE),
    "flip": (X, np.where(TIME < 3000, PLANE, -PLANE) + 0.3 * NOISE),
    "turn": (X, np.cos(TIME / 1000) * X[:, 0] + np.sin(TIME / 1000) * X[:, 1] + 0.3 * NOISE),
    "jump": (X, PLANE + 3 * (TIME > 3000) + 0.3 * NOISE),
    "wandering level": (X, PLANE + 0.03 * RANDOM.normal(size=ROWS).cumsum() + 0.3 * NOISE),
    "timestamp": (with_last(1.7e9 + 60 * TIME), CURVE),
    "constant at first": (with_last(5 + 1000 * X[:, 5] * (TIME > 2500)), CURVE + X[:, 5] * (TIME > 2500)),
}


def errors(X, y, random_state=0, **options):
    model = ib.NeuralNetworkRegressor(random_state=random_state, **options)
    squares = (ib.evaluate(model, X, y).predictions - y) ** 2
    assert all(np.isfinite(weights).all() for weights in model.layer_weights + model.layer_biases)
    return squares


def from_first_update(squares):
    return squares[1050:].mean()


@pytest.mark.parametrize("name", STREAMS)
def test_it_is_never_much_worse_than_the_running_mean(name):
    X, y = STREAMS[name]
    means = np.append(0, y.cumsum()[:-1] / TIME[1 : len(y)])
    assert from_first_update(errors(X, y)) < 1.05 * from_first_update((means - y) ** 2)


@pytest.mark.slow
@pytest.mark.parametrize("name", STREAMS)
def test_it_is_never_much_worse_than_scikit_learn(name):
    X, y = STREAMS[name]
    peer, predictions = MLPRegressor(hidden_layer_sizes=[10], random_state=0), np.zeros(len(y))
    # It gets each row standardised by the rows before it.
    rows = np.c_[X, y] - np.append(X[0], 0)
    counts = TIME[: len(y), None] + 1
    means = rows.cumsum(axis=0) / counts
    deviations = np.sqrt(np.maximum((rows**2).cumsum(axis=0) / counts - means**2, 0))
    deviations[deviations == 0] = 1
    for i in range(2, len(y)):
        row = (rows[i : i + 1] - means[i - 1]) / deviations[i - 1]
        if i >= 1050:
            predictions[i] = peer.predict(row[:, :-1])[0] * deviations[i - 1, -1] + means[i - 1, -1]
        peer.partial_fit(row[:, :-1].clip(-10, 10), row[:, -1].clip(-10, 10))
    assert from_first_update(errors(X, y)) < 1.05 * from_first_update((predictions - y) ** 2)


@pytest.mark.parametrize("name", ["flip", "turn", "jump", "wandering level"])
def test_it_follows_a_drift_long_before_its_memory_has_turned_over(name):
    assert errors(*STREAMS[name])[3300:3800].mean() < 3 * 0.3**2


def test_it_finds_two_predictors_among_forty():
    y = WIDE[:, 3] * WIDE[:, 17] + 0.3 * NOISE
    assert errors(WIDE, y)[-1000:].mean() < 2 * 0.3**2


UPSETS = {
    "large": (X, CURVE * 1e6),
    "small": (X, CURVE * 1e-6),
    "constant": (X, changed(CURVE, slice(2000), 7)),
    **{
        f"x of {size} at {row}": (changed(X, (row, 1), size), CURVE)
        for row in (500, 1500)
        for size in (1e6, 1e100)
    },
    **{
        f"y of {size} at {row}": (X, changed(CURVE, row, size))
        for row in (500, 1500)
        for size in (1e6, 1e100)
    },
}


@pytest.mark.parametrize("options", [{}, {"standardize": True, "standardize_responses": True}])
@pytest.mark.parametrize("name", UPSETS)
def test_nothing_stops_it_learning(name, options):
    X, y = UPSETS[name]
    assert errors(X, y, **options)[-1000:].mean() < 0.25 * y[-1000:].var()


@pytest.mark.parametrize("name", UPSETS)
@pytest.mark.parametrize("method", ["coordinate-wise", "l2-norm"])
def test_nothing_stops_freerex_learning(name, method):
    X, y = UPSETS[name]
    solver = ib.training_options("freerex", update_method=method)
    # It has no scaling of its own.
    squares = errors(X, y, training_options=solver, standardize_responses=name in ("large", "small"))
    assert squares[-1000:].mean() < 0.9 * y[-1000:].var()


def test_an_outlier_after_tuning_spoils_no_other_prediction():
    assert errors(X, changed(CURVE, 3000, 1e6))[3001:3500].mean() < 0.25 * CURVE.var()


def test_a_rare_large_value_is_learned_and_not_taken_for_an_outlier():
    is_on = (TIME > 1500) & (TIME % 60 == 0)
    squares = errors(with_last(1e6 * is_on), PLANE + 10 * is_on + 0.1 * NOISE)
    assert squares[is_on][-20:].mean() < 1


def test_two_responses_in_different_units_are_both_learned():
    X, Y = ib.streams.RobotArm(2, random_state=0).take(ROWS)
    Y *= [1e4, 1e-4]
    assert (errors(X, Y)[-1000:].mean(axis=0) < 0.1 * Y.var(axis=0)).all()

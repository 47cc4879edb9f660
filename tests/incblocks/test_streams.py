import math

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

import incblocks as ib
from incblocks.streams import Activity, Mixture, Regression, RobotArm, Sine

MAKERS = [
    lambda seed: Sine(2, True, seed),
    lambda seed: Regression(7, [0, 6], [2, -3], 1.1, seed),
    Activity,
    lambda seed: RobotArm(random_state=seed),
    lambda seed: Mixture(Mixture(Sine(1), Sine(2), 50, 40), Regression(2, [0], [1]), 150, 80, seed),
]


@pytest.mark.parametrize("make", MAKERS)
def test_a_stream_depends_on_its_random_state_and_not_on_its_chunks(make):
    stream, whole = make(1), make(1).take_frame(300)
    chunks = [np.column_stack(stream.take(size)) for size in (1, 0, 7, 1, 191, 100)]
    assert np.array_equal(np.concatenate(chunks), whole.to_numpy())
    assert list(whole) == [*(f"x{j}" for j in range(stream.num_predictors)), "y"]
    assert not whole.equals(make(2).take_frame(300))
    assert not make(None).take_frame(3).equals(make(None).take_frame(3))


def test_the_sine_functions_cover_their_areas_and_pair_up():
    (X, first), *others = (Sine(function, random_state=0).take(100_000) for function in (1, 2, 3, 4))
    second, third, fourth = (y for _, y in others)
    assert first.mean() == pytest.approx(1 - math.cos(1), abs=0.005)
    assert second.mean() == pytest.approx(0.5 + 0.2 / math.pi, abs=0.005)
    assert first[X[:, 0] > X[:, 1]].sum() == 0
    assert set(first + third) == set(second + fourth) == {1}


def test_least_squares_recovers_the_regression():
    X, y = Regression(6, [0, 4], [4, -2], 1.1, random_state=0).take(20_000)
    coefficients = np.linalg.lstsq(X, y)[0]
    assert coefficients == pytest.approx([4, 0, 0, 0, -2, 0], abs=0.03)
    assert (y - X @ coefficients).std() == pytest.approx(1.1, abs=0.02)


def test_a_mixture_follows_its_sigmoid_and_advances_only_the_chosen_stream():
    silent, noisy = Regression(1, [], [], 0), Regression(1, [], [], 1, random_state=5)
    _, y = Mixture(silent, noisy, 50_000, 40_000, random_state=0).take(100_000)
    chance = 1 / (1 + np.exp(-4 * (np.arange(1, 100_001) - 50_000) / 40_000))
    assert (y != 0).reshape(10, -1).mean(axis=1) == pytest.approx(
        chance.reshape(10, -1).mean(axis=1), abs=0.015
    )
    assert np.array_equal(y[y != 0], noisy.take(np.count_nonzero(y))[1])
    for position, width in ((3, 0), (3.5, 1e-9)):
        assert np.flatnonzero(Mixture(silent, noisy, position, width).take(5)[1]).tolist() == [3, 4]


def test_activities_overlap_a_little_and_moving_is_linearly_separable():
    stream = Activity(random_state=0)
    (X, y), (X_new, y_new) = stream.take(3000), stream.take(3000)
    assert (X.shape[1], set(y)) == (60, {1, 2, 3, 4, 5})
    assert 0.9 < GaussianNB().fit(X, y).score(X_new, y_new) < 0.98
    assert LogisticRegression().fit(X / X.std(0), y > 2).score(X_new / X.std(0), y_new > 2) > 0.99


def test_the_arm_gains_energy_and_momentum_as_its_torques_supply_them():
    stream = Mixture(RobotArm(2, 0), RobotArm(2, 0), 100, 10, random_state=0)
    frame = stream.take_frame(200)
    angles, speeds, torques, accelerations = np.split(frame.to_numpy(), 4, axis=1)

    def energy_and_momentum(time):
        directions = np.exp(1j * (angles + time * speeds).cumsum(axis=1))
        velocities = (1j * directions * (speeds + time * accelerations).cumsum(axis=1)).cumsum(axis=1)
        momenta = (directions.cumsum(axis=1).conj() * velocities).imag
        return np.array([(np.abs(velocities) ** 2 / 2).sum(axis=1), momenta.sum(axis=1)])

    rates = (energy_and_momentum(1e-6) - energy_and_momentum(-1e-6)) / 2e-6
    assert rates == pytest.approx(np.array([(torques * speeds).sum(axis=1), torques[:, 0]]), abs=1e-7)
    assert list(frame)[-2:] == ["y0", "y1"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Sine(5), "1, 2, 3 or 4"),
        (lambda: Sine(1, 7), "True or False"),
        (lambda: Sine().take(-1), "num_rows"),
        (lambda: Activity("a"), "random_state"),
        (lambda: Regression(3, [3], [1]), "columns are 0 to 2"),
        (lambda: Regression(3, [0, 1], [1]), "one length"),
        (lambda: Regression(3, [0], [1], -1), "noise_std"),
        (lambda: Mixture(Sine(), Activity(), 1, 1), "2 predictors, and the second 60"),
        (lambda: RobotArm(3), "1 or 2"),
        (lambda: Mixture(RobotArm(1), RobotArm(2), 1, 1), "same number of responses"),
        (lambda: Mixture(Sine, Sine(), 1, 1), "must be streams"),
        (lambda: Mixture(Sine(), Sine(), 1, -1), "width"),
    ],
)
def test_a_bad_option_is_refused_by_name(make, message):
    with pytest.raises(ib.OptionError, match=message):
        make()

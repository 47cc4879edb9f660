import math

import numpy as np
import pytest

from incblocks.kernels import elementary
from incblocks.kernels.runtime.compiler import call, compiled

RANDOM = np.random.default_rng(0)
TINIEST = 5e-324
LARGEST = np.finfo(float).max


def spread(*ranges):
    return np.concatenate([RANDOM.uniform(low, high, 2000) for low, high in ranges]).tolist()


def softplus(x):
    return max(x, 0.0) + math.log1p(math.exp(-abs(x)))


POWERS = [math.ldexp(1.0, e) for e in range(-1074, 1024)]
# The reference, the points, and the units in the last place allowed.
CASES = {
    "exp": (math.exp, [*spread((-1, 1), (-40, 40), (-708, 709.78), (-746, -708)), 0.0, TINIEST, 1e-17], 1),
    "log": (
        math.log,
        [*spread((0.5, 2), (1 - 1e-9, 1 + 1e-9)), *map(math.exp, spread((-744, 709))), *POWERS, LARGEST],
        1,
    ),
    "softplus": (softplus, [*spread((-3, 3), (-40, 40), (-746, 800)), 0.0, 1e300, -1e300], 2),
    "log_factorial": (
        lambda n: math.log(math.factorial(int(n))) if n < 171 else math.lgamma(n + 1),
        [*map(float, range(171)), 1e3, 1e6, 1e15, 1e100],
        2,
    ),
    "expm1_of_ordinary": (math.expm1, [*spread((-1e-9, 1e-9), (-1, 1), (-700, 700)), 0.0], 2),
    "tanh": (math.tanh, [*spread((-1e-9, 1e-9), (-1, 1), (-25, 25)), 0.0, TINIEST, 1e300, -math.inf], 3),
}


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_the_c_library(name):
    reference, points, allowed = CASES[name]
    function = compiled(getattr(elementary, name), 0.0)
    error, point = max((abs(function(x) - reference(x)) / math.ulp(reference(x)), x) for x in points)
    assert error <= allowed, point


@pytest.mark.parametrize("name", CASES)
def test_compiled_and_plain_python_give_the_same_bits(name):
    function = getattr(elementary, name)
    native = compiled(function, 0.0)
    points = [float(x) for x in CASES[name][1]]
    assert [native(x).hex() for x in points] == [function(x).hex() for x in points]


@pytest.mark.parametrize(
    ("name", "x", "expected"),
    [
        *[(name, math.nan, math.nan) for name in ("exp", "log", "softplus", "logistic")],
        *[(name, math.inf, math.inf) for name in ("exp", "log", "softplus")],
        *[(name, -math.inf, 0.0) for name in ("exp", "softplus", "logistic")],
        ("exp", -0.0, 1.0),
        ("exp", 709.79, math.inf),
        ("exp", -745.0, TINIEST),
        ("exp", -745.2, 0.0),
        ("log", 1.0, 0.0),
        ("log", 0.0, -math.inf),
        ("log", -0.0, -math.inf),
        ("log", -TINIEST, math.nan),
        ("log", -math.inf, math.nan),
        ("logistic", 1000.0, 1.0),
        ("logistic", -1000.0, 0.0),
    ],
)
def test_special_values(name, x, expected):
    function = getattr(elementary, name)
    assert function(x).hex() == call(function, x).hex() == expected.hex()


def test_a_sum_in_lanes_takes_every_term_once():
    for size in range(11):
        assert call(elementary.sum_in_lanes, 2.0 ** np.arange(size)) == 2**size - 1


def test_the_first_of_equal_values_is_the_largest():
    assert call(elementary.first_largest, np.array([1.0, 3.0, 3.0, 9.0]), 3) == 1

"""The oracles give the figures that were worked out apart from them."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from suite.blocks.network_fit.variants import variants
from suite.kinds import NETWORKS
from suite.oracles import arithmetic
from suite.oracles.learner import fitted
from suite.oracles.network_learner import Network


def expected_fields(frozen, name):
    (case,) = (case for case in frozen.cases if case.id == name)
    return case.expected.outcome.outputs["mdl"].fields


@pytest.mark.parametrize("name", ["exp", "log", "cos", "sin", "tanh"])
@pytest.mark.parametrize("x", [1e-9, 0.3, 2.5, 19.0])
def test_a_function_is_the_c_librarys_to_the_last_place_or_two(name, x):
    assert getattr(arithmetic, name)(x) == pytest.approx(getattr(math, name)(x), rel=5e-16, abs=0)


@pytest.mark.parametrize(
    ("solver", "step", "expected"),
    [
        (
            "lbfgs",
            5,
            "0.1337401195 -0.2752463850 -0.0625952057 0.7438053737 0.4729171555 -0.1226079534 0.8346773310 "
            "-0.8866655442 0.3221076752",
        ),
        (
            "coordinate-wise",
            2,
            "0.4999789692 -0.2616700347 0.2431223701 0.7699393911 0.0885460379 -0.0909269027 0.5066307426 "
            "-0.5131616456 -0.0092660366",
        ),
        (
            "l2-norm",
            2,
            "0.4990075400 -0.2582149123 0.2380384809 0.7559821452 0.0956620966 -0.0985742268 0.5082384362 "
            "-0.5079211632 -0.0090676234",
        ),
    ],
)
def test_the_network_solvers_worked_vectors_are_cases(frozen, solver, step, expected):
    theta = expected_fields(frozen, f"neural-network-regression-fit/worked-{solver}")["Parameters"].values[
        step
    ]
    assert_allclose(theta.ravel(), np.array(expected.split(), float), atol=1e-9, rtol=0)


def test_the_network_cases_take_every_branch_of_the_solvers():
    networks = []
    for kind in NETWORKS:

        def new(*arguments, kind=kind):
            networks.append(Network(kind, *arguments))
            return networks[-1]

        for variant in variants(kind):
            fitted(new, kind.with_classes(variant.configs), variant.inputs)
    assert set().union(*(network.solver.branches for network in networks)) == {
        *("skipped", "clipped", "capped"),
        *("scaled", "widened", "narrowed", "set aside"),
        *("restarted", "penalised", "faded", "outlier", "forgot", "shifted", "new classes"),
        *("converged", "shortened", "halved", "no pair"),
    }


@pytest.mark.parametrize(
    ("solver", "expected"),
    [
        ("scale-invariant", [0.165322, 0, 0.09375]),
        ("sgd", [1.304348, 0.434783, 0.021645]),
        ("asgd", [1.066880, 0.617004, 0.171697]),
    ],
)
def test_the_linear_solvers_worked_vectors_are_cases(frozen, solver, expected):
    fields = expected_fields(frozen, f"linear-classification-fit/worked-{solver}")
    assert_allclose(np.append(fields["Beta"].values[-1], fields["Bias"].values[-1]), expected, atol=5e-7)

"""Runs at the limits of the linear solvers and their estimates. One kind of learner shows each for all."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from suite.blocks._banks import stream_for
from suite.blocks._names import ESTIMATION, RESET_ON, SIZE, WARMUP, WEIGHTS_ON
from suite.blocks._variants import BARELY_VARYING, Variant, in_small_units, weighted_stream
from suite.cases import Block, Case
from suite.kinds import Kind
from suite.signals import INFINITY, columns, edited, signal

# A step is then the residual times the predictors, with no rounding.
_UNIT_STEPS = {
    "Learner": "leastsquares",
    "Solver": "sgd",
    "Learn Rate": 1,
    "Learn Rate Schedule": "constant",
    "Lambda": 0,
    "Standardize": "off",
    # It leaves two rows in their order.
    "Random State": 0,
}


def edges(kind: Kind) -> Iterator[Variant]:
    if kind.family == "Linear":
        yield from _small_units(kind)
    if kind.name == "linear-regression":
        yield from _estimates(kind)
        yield from _largest_steps()
    if kind.name == "linear-classification":
        yield Variant(
            "given-while-estimating",
            "Given coefficients predict at once, but are not warm until the estimation period ends",
            stream_for(kind, 115, 4),
            {"Beta": [1, -1], "Solver": "sgd", ESTIMATION: 3, WARMUP: 0},
        )
    if kind.name == "kernel-regression":
        inputs = stream_for(kind, 116, 4) | {"x": signal([0.5, 2, 2, 0])}
        configs = {SIZE: 3, "Learner": "leastsquares"}
        yield Variant(
            "one-distance",
            "Two observations give the scale, and the second comes again",
            inputs,
            configs | {"Kernel Scale": "auto", ESTIMATION: 2},
        )
        yield Variant("narrow", "A given scale below 1", inputs, configs | {"Kernel Scale": 0.5})
    if kind.is_ecoc:
        yield Variant(
            "last-learner",
            "Every class has come, but the last learner is still estimating",
            stream_for(kind, 117, 7) | {"y": signal([1, 1, 1, 2, 3, 2, 3])},
            {"Standardize": "on", ESTIMATION: 2, WARMUP: 0},
        )
    if kind.family != "Kernel" and not kind.is_regression:
        for solver in ("scale-invariant", "sgd"):
            prior = {"Prior": "custom", "Prior Values": [0, 1, 3][: 2 + kind.is_ecoc]}
            yield Variant(
                f"zero-prior-{solver}",
                "The first class has a prior of 0",
                weighted_stream(kind, 118, 5, 3),
                WEIGHTS_ON
                | prior
                | ({"Solver": solver, ESTIMATION: 4} if solver == "sgd" else {})
                | {WARMUP: 6, "Standardize": "on" if solver == "sgd" else "off"},
            )


def _small_units(kind: Kind) -> Iterator[Variant]:
    inputs = in_small_units(kind, weighted_stream(kind, 111, 6, 3))
    title = "Predictors, responses and total weights are all below 1"
    configs = WEIGHTS_ON | {ESTIMATION: 4}
    yield Variant("small-units", title, inputs, configs | {"Standardize": "on"})
    given = {"Mu": [0, 0], "Sigma": [0.5, 0.25]}
    yield Variant("small-sigma", f"{title}, and so is each given Sigma", inputs, configs | given)
    yield Variant(
        "small-units-sgd",
        f"{title}, and the estimation period's last observation is its longest",
        inputs | {"x": edited(inputs["x"], {(1, 0): [0.05, -0.4]})},
        configs | {"Solver": "sgd", "Standardize": "off"},
    )


def _estimates(kind: Kind) -> Iterator[Variant]:
    yield Variant("one-response", "One response has no spread", stream_for(kind, 112, 4), {ESTIMATION: 1})
    for count in (4, 7):
        yield Variant(
            f"quartiles-of-{count}",
            f"Each step resets, and estimates Epsilon from {count} responses in a new order",
            stream_for(kind, 112, 10, count, 1) | {"reset": signal([1] * 10)},
            {ESTIMATION: count, **RESET_ON},
        )
    yield Variant(
        "barely-varying",
        "Deviations of 5e-13 and 2e-12 of a negative mean",
        stream_for(kind, 113, 4) | {"x": signal(np.tile(BARELY_VARYING, (2, 1)))},
        {"Standardize": "on", ESTIMATION: 2, "Learner": "leastsquares"},
    )
    yield Variant(
        "first-comes-last",
        "The bias starts at the first response to arrive, though the shuffle puts it last",
        stream_for(kind, 114, 2, 2),
        {"Learner": "leastsquares", "Random State": 3},
    )


def _chunk(*rows: tuple[float, float]) -> dict[str, Any]:
    """One step. Each row is its second predictor and its response, and the first predictor is 0."""
    return {"x": signal([[[0, x] for x, _ in rows]]), "y": columns([[y for _, y in rows]])}


def _largest_steps() -> Iterator[Variant]:
    for name, title, inputs in [
        ("largest-step", "The coefficient and the bias may reach 1e100", _chunk((1, 1e100))),
        ("largest-batch", "So may a coefficient, by a batch's second row", _chunk((0, 0), (2, 1e100))),
        ("unit-step", "A batch's second row moves a coefficient by exactly 1", _chunk((0, 0), (1, -2))),
    ]:
        yield Variant(name, title, inputs, _UNIT_STEPS)


def edge_refusals(block: Block) -> Iterator[Case]:
    """For the linear regressor."""
    for name, title, inputs, rate in [
        ("coefficient", "A coefficient of −1.5e100", _chunk((1.5, -1e100)), 1),
        ("batch", "The same, by a batch's second row", _chunk((0, 0), (3, -1e100)), 1),
        ("bias", "A bias of −1.5e100", _chunk((0, -1e100)), 1.5),
    ]:
        configs = _UNIT_STEPS | {"Learn Rate": rate}
        yield block.refuses(f"diverged-{name}", title, "train.descent", "diverged", inputs, configs, step=0)
    yield block.refuses(
        "lone-infinite-predictor",
        "A step's only observation is infinite",
        "bank.shared",
        "infinite-predictor",
        _chunk((INFINITY, 1)),
        step=0,
    )

"""Runs on either side of the thresholds in the networks' solvers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from suite.blocks._banks import stream_for
from suite.blocks._names import ESTIMATION, WARMUP, WEIGHTS_ON
from suite.blocks._variants import BARELY_VARYING, Variant, in_small_units, weighted_stream
from suite.blocks.network_fit.variants import BATCH, FREEREX, MEMORY, SMALL_STEPS, TUNING, given_layers
from suite.kinds import Kind
from suite.signals import Configs, edited, signal

_SMALL = {"Layer Sizes": [2], "Activations": "tanh"}
_ONE_VECTOR = FREEREX | {"Update Method": "l2-norm"}
# Its hidden unit is never active, so the objective is a parabola in the output's bias alone.
_PARABOLA = {"Layer Weights": [[[0]], [[0.5]]], "Layer Biases": [[-0.5], [0]], "L2 Regularization": 0}


def edges(kind: Kind) -> Iterator[Variant]:
    inputs = in_small_units(kind, weighted_stream(kind, 121, 5, 2))
    solvers: dict[str, Configs] = {
        "lbfgs": SMALL_STEPS | {TUNING: 0, "Standardize": "on", ESTIMATION: 2},
        "l2-norm": _ONE_VECTOR,
    }
    for name, solver in solvers.items():
        title = "Predictors, responses, weights and gradients are all below 1"
        yield Variant(f"small-units-{name}", title, inputs, {**_SMALL, **WEIGHTS_ON, **solver})
    if kind.is_regression:
        yield from _line_searches()
        yield from _gradient_limits()
        yield from _scalings(kind)
    else:
        yield from _classes(kind)


def _responses(*y: float) -> dict[str, Any]:
    return {"x": signal([1] * len(y)), "y": signal(y)}


def _line_searches() -> Iterator[Variant]:
    one_step = _PARABOLA | {TUNING: 0, BATCH: 1, MEMORY: 1, "Iterations Per Batch": 1}
    for name, title, y, factor, tolerance in [
        ("barely-lower", "The halved step gains 1.5e-4 of what its slope promises", [0.2], 3.9994, 0),
        ("not-low-enough", "The first step gains only 0.5e-4 of it", [0.2], 1.9999, 0),
        ("last-trial", "The twentieth trial is the first that is lower", [1.4e-6], 1e9, 0),
        ("failed-search", "Twenty trials fail, and the next update starts afresh", [0.7e-6, 0.3], 1e9, 0),
        (
            "least-tolerance",
            "A gradient of 0.25 is within that tolerance, and 0.3 is not",
            [0.25, 0.3],
            0.5,
            0.25,
        ),
    ]:
        configs = {"Initial Inverse Hessian Factor": factor, "Gradient Tolerance": tolerance or 1e-9}
        yield Variant(name, title, _responses(*y), one_step | configs)


def _gradient_limits() -> Iterator[Variant]:
    for name, solver in (("coordinate-wise", FREEREX), ("l2-norm", _ONE_VECTOR)):
        yield Variant(
            f"gradient-limits-{name}",
            "A gradient of 0 moves nothing, one of 1.5e100 is skipped, and one of 1e100 is taken",
            _responses(0, 1.5, 1) | {"w": signal([1, 1e100, 1e100])},
            _PARABOLA | solver | WEIGHTS_ON,
        )


def _scalings(kind: Kind) -> Iterator[Variant]:
    tuned = _SMALL | SMALL_STEPS | {TUNING: 2}
    swings = np.outer([1, 1, -1, -1], [150, 100, 1 / 128, 1 / 64])
    yield Variant(
        "mismatched-scales",
        "Two values of 150 scales are set aside; deviations of 150 and 1/128 are rescaled, and 100 and 1/64 not",
        stream_for(kind, 122, 4) | {"x": signal(0.25 * np.column_stack([[-150, 90, 150, -100], swings]))},
        tuned | {"Mu": [0] * 5, "Sigma": [0.25] * 5},
    )
    inputs = stream_for(kind, 123, 4) | {"x": signal(np.tile(BARELY_VARYING, (2, 1)))}
    title = "Deviations of 5e-13 and 2e-12 of a negative mean"
    yield Variant("barely-varying", title, inputs, tuned)
    estimated = _SMALL | FREEREX | {"Standardize": "on", ESTIMATION: 2}
    yield Variant("barely-varying-estimate", title, inputs, estimated)
    inputs = stream_for(kind, 124, 5, 2)
    yield Variant(
        "constant-response",
        "While the response is constant, the network is flat and Trust stays 1",
        inputs | {"y": edited(inputs["y"], dict.fromkeys(range(4), 2))},
        tuned | {"L2 Regularization": 0},
    )


def _classes(kind: Kind) -> Iterator[Variant]:
    for number, biases in enumerate([[900, 0, -1], [0, 900, -1], [0, -1, 900], [-900, -901, -902]], start=1):
        layers = given_layers(125, 2, 1, 3)
        layers["Layer Biases"][-1] = biases
        yield Variant(
            f"vast-outputs-{number}",
            f"Outputs near {biases} do not overflow the softmax",
            stream_for(kind, 125, 1, 3),
            layers | _ONE_VECTOR | {"Activations": "tanh"},
        )
    yield Variant(
        "zero-prior",
        "A class with a prior of 0 is not trained on",
        stream_for(kind, 126, 5, 3),
        _SMALL | SMALL_STEPS | {TUNING: 0, WARMUP: 2, "Prior": "custom", "Prior Values": [1, 0, 3]},
    )

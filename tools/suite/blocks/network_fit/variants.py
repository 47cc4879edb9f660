"""Short runs that between them use every config of a network, for any block that fits one."""

from collections.abc import Iterator
from itertools import cycle
from random import Random
from typing import Any

import numpy as np

from suite.blocks._banks import stream_for
from suite.blocks._names import ESTIMATION, RESET_ON, WARMUP, WEIGHTS_ON
from suite.blocks._variants import Variant, rules_that_apply, weighted_stream
from suite.buses import TRANSFORMS
from suite.cases import SAMPLING_TIME
from suite.kinds import Kind
from suite.signals import NAN, Configs, columns, edited, signal, transposed
from suite.streams import decimals, measured, weights

TUNING, BATCH, MEMORY = "Tuning Period", "Network Batch Size", "Memory Size"
FREEREX = {"Network Solver": "freerex"}
SMALL_STEPS = {BATCH: 2, MEMORY: 4, "Iterations Per Batch": 2, "History Size": 2}


def rules_of(variant: Variant) -> str:
    configs = variant.configs
    is_freerex, is_given = "Network Solver" in configs, "Layer Weights" in configs
    applies = {
        "network.bus network.status network.objective bank.shared": True,
        "network.freerex" if is_freerex else "network.lbfgs network.safeguards": True,
        "network.recency": not is_freerex and configs.get(BATCH, 50) > 4,
        "network.tuning": not (is_freerex or is_given) and configs.get(TUNING) != 0,
        "network.draws": not is_given or "reset" in variant.inputs,
        "common.bus-initial": "reset" in variant.inputs,
        "common.hold": SAMPLING_TIME in configs,
    }
    return rules_that_apply(applies)


def given_layers(seed: int, *widths: int) -> dict[str, Any]:
    draws, sizes = Random(seed), list(zip(widths[1:], widths, strict=False))
    return {
        "Layer Weights": [decimals(draws, size).tolist() for size in sizes],
        "Layer Biases": [decimals(draws, (outs,), 0, 0.5).tolist() for outs, _ in sizes],
    }


def variants(kind: Kind) -> Iterator[Variant]:
    for variant, transform in zip(_variants(kind), cycle(TRANSFORMS)):
        sizes = {} if "Layer Weights" in variant.configs else {"Layer Sizes": [3]}
        shown = {} if kind.is_regression else {"Score Transform": transform}
        yield variant._replace(configs={WARMUP: 3, **sizes, **variant.configs, **shown})


def _variants(kind: Kind) -> Iterator[Variant]:
    def by_task(regression: Configs, classification: Configs) -> dict[str, Any]:
        return dict(regression if kind.is_regression else classification)

    outputs = 1 if kind.is_regression else 3
    inputs = weighted_stream(kind, 81, 8, 3)
    gaps: dict[str, Any] = {"x": {(1, 0, 1): NAN}, "y": {(2, 1): NAN}, "w": {(4, 0): 0, (5, 1): NAN}}
    yield Variant(
        "tuned",
        "Tuning scales the data; the observations are weighted, and some are left out",
        {port: edited(inputs[port], changes) for port, changes in gaps.items()},
        WEIGHTS_ON | {TUNING: 4, BATCH: 3, MEMORY: 10, "Iterations Per Batch": 3, "History Size": 2},
    )
    inputs = measured(82, 13, 3, 3, 2) if kind.is_regression else stream_for(kind, 82, 13, 3, 3)
    yield Variant(
        "standardised",
        "Three layers on an estimated scaling, at every other step",
        inputs | {"x": transposed(inputs["x"])},
        SMALL_STEPS
        | {"Layer Sizes": [2, 5, 2], "Activations": ["sigmoid", "none", "tanh"], "Observations In": "columns"}
        | {"Layer Weights Initializer": "he", "Layer Biases Initializer": "ones", "Random State": 5}
        | {"Standardize": "on", ESTIMATION: 5, TUNING: 3, MEMORY: 7, SAMPLING_TIME: 0.2}
        | by_task({"Standardize Responses": "on"}, {}),
    )
    inputs = stream_for(kind, 83, 13, 2, 3)
    spoilt = {(step, row, 2): 0.5 for step in range(3) for row in (0, 1)} | {
        (3, 1, 0): 900,
        (5, 0, 1): 800,
        (5, 1, 1): -700,
        (6, 0, 1): 600,
    }
    yield Variant(
        "rescaled",
        "One predictor is constant at first, one has an outlier, and one has three that come and go",
        inputs | {"x": edited(inputs["x"], spoilt)},
        SMALL_STEPS
        | {TUNING: 3, "Activations": "tanh", "Standardize": "off"}
        | by_task({"Standardize Responses": "off"}, {}),
    )
    inputs = stream_for(kind, 84, 6, 5)
    yield Variant(
        "long-steps",
        "Steps that are too long are cut back; given weights are not tuned",
        inputs | by_task({"y": edited(inputs["y"], {(3, 4): 40})}, {}),
        given_layers(84, 2, 2, outputs)
        | {"Activations": "tanh", TUNING: 2, BATCH: 6, "Iterations Per Batch": 4}
        | {"Initial Inverse Hessian Factor": 50, "L2 Regularization": 0.02},
    )
    inputs = stream_for(kind, 90, 6, 14)
    x, y, is_late = inputs["x"].values, inputs["y"].values, np.arange(6)[:, None, None] >= 4
    yield Variant(
        "drifting",
        "After a drift the old observations count for less",
        inputs
        | by_task(
            {"y": signal(np.where(is_late, 9 - y, y).round(2))},
            {"x": signal(np.where(is_late, 2 - x, x).round(2))},
        ),
        {TUNING: 0, BATCH: 14, MEMORY: 75, "Iterations Per Batch": 2, "Activations": "tanh"},
    )
    inputs = measured(79, 2, 131, 5, 5) if kind.is_regression else stream_for(kind, 79, 2, 9, 9)
    yield Variant(
        "wide",
        "Layers of more than four units, and for a regressor a memory of 262",
        inputs,
        {
            "Layer Sizes": [9, 5],
            "Activations": "tanh",
            TUNING: 0,
            BATCH: inputs["x"].shape[0],
            "Iterations Per Batch": 1,
            MEMORY: 262,
        },
    )
    if not kind.is_regression:
        labels = [[1] * 6, [1, 1, 2, 2, 2, 2], [1, 2, 1, 2, 1, 2], [3, 3, 3, 1, 3, 3]]
        yield Variant(
            "new-classes",
            "Four observations of a new class are a fair test, and five are not",
            stream_for(kind, 80, 4, 6) | {"y": columns(labels)},
            {TUNING: 0, BATCH: 6, "Iterations Per Batch": 2, "Activations": "tanh"},
        )
    else:
        yield Variant(
            "noise",
            "On noise far from 0, the network is no better than the mean",
            stream_for(kind, 80, 8, 2) | {"y": signal((5 + decimals(Random(80), (8, 2, 1))).round(2))},
            SMALL_STEPS | {TUNING: 0, MEMORY: 12, "Activations": "tanh"},
        )
        inputs = measured(97, 6, 8, responses=2)
        yield Variant(
            "level-shift",
            "The second response jumps, and the offset follows at once",
            inputs | {"y": edited(inputs["y"], {3: (inputs["y"].values[3] + [0, 6]).round(2)})},
            {TUNING: 0, BATCH: 8, "Iterations Per Batch": 2, "Activations": "tanh"},
        )
    yield Variant(
        "tolerance",
        "A loose tolerance ends each update early; the memory is one batch",
        stream_for(kind, 85, 4, 3),
        {TUNING: 0, BATCH: 4, MEMORY: 4, "Gradient Tolerance": 0.2, "Activations": "sigmoid"}
        | by_task({}, {"Prior": "uniform"}),
    )
    yield Variant(
        "freerex",
        "FreeRex on weighted observations, with a given scaling",
        weighted_stream(kind, 86, 6, 2) | by_task({"y": measured(86, 6, 2, responses=2)["y"]}, {}),
        FREEREX
        | WEIGHTS_ON
        | {"Mu": [0.5, -1], "Sigma": [2, 0], "L2 Regularization": 0.1}
        | by_task(
            {
                "Response Mean": [3, 2.5],
                "Response Standard Deviation": [1.5, 0.5],
                "Response Transform": "exp",
            },
            {"Prior": "custom", "Prior Values": [5, 1, 2]},
        ),
    )
    inputs = stream_for(kind, 87, 6, 2)
    yield Variant(
        "l2-norm",
        "FreeRex on one vector, through a large predictor and a vast gradient",
        inputs
        | {"x": edited(inputs["x"], {(2, 0, 0): 300}), "w": edited(weights(87, 6, 2), {(3, 1): 1e100})},
        FREEREX
        | WEIGHTS_ON
        | {"Update Method": "l2-norm", "Regularizer Factor": 3, "L2 Regularization": 2}
        | by_task({"Response Transform": "log"}, {}),
    )
    yield Variant(
        "reset",
        "A reset replaces given weights with drawn ones, and estimates again",
        stream_for(kind, 88, 7, 2) | {"reset": signal([0, -1, NAN, 0.5, 0, 0, 0])},
        FREEREX
        | RESET_ON
        | given_layers(88, 2, 2, outputs)
        | by_task({"Standardize Responses": "on"}, {"Standardize": "on"})
        | {ESTIMATION: 3},
    )
    yield Variant(
        "capped",
        "FreeRex limits its exponent to 20",
        stream_for(kind, 89, 1),
        FREEREX | given_layers(89, 2, 1, outputs) | {"Regularizer Factor": 0.01, "Activations": "none"},
    )

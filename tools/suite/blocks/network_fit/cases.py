"""The cases of the networks' Fit blocks."""

from collections.abc import Iterator
from functools import partial

from suite.blocks._banks import block_of, stream_for
from suite.blocks._names import ESTIMATION, WARMUP
from suite.blocks._refusals import fit_refusals, infinite_response
from suite.blocks._variants import Variant
from suite.blocks.network_fit.edges import edges
from suite.blocks.network_fit.variants import (
    BATCH,
    FREEREX,
    MEMORY,
    SMALL_STEPS,
    TUNING,
    given_layers,
    rules_of,
    variants,
)
from suite.cases import Case, only_fields
from suite.kinds import NETWORKS, Kind
from suite.oracles.learner import fitted
from suite.oracles.network_learner import Network
from suite.signals import Configs, columns, edited, signal

WORKED_ROWS = {
    "x": signal([[1, 2], [-2, 1], [3, -1], [0, 1], [-1, -1], [2, 2]]),
    "y": signal([-1, -2, 2, 0.5, 1, -0.5]),
}
WORKED_NETWORK = {
    "Layer Weights": [[[0.5, -0.25], [0.25, 0.75]], [[0.5, -0.5]]],
    "Layer Biases": [[0.1, -0.1], [0]],
    "Activations": "tanh",
    "L2 Regularization": 0.01,
}
WORKED_SOLVERS: dict[str, Configs] = {
    "lbfgs": SMALL_STEPS | {TUNING: 0},
    "coordinate-wise": FREEREX,
    "l2-norm": FREEREX | {"Update Method": "l2-norm"},
}


def cases() -> Iterator[Case]:
    for kind in NETWORKS:
        block = block_of(kind, "Fit", partial(fitted, partial(Network, kind)))
        for variant in (*variants(kind), *_own_variants(kind), *edges(kind)):
            yield block.runs(variant.name, variant.title, rules_of(variant), variant.inputs, variant.configs)
        if kind.is_regression:
            yield block.runs(
                "phases",
                "Two observations estimate, three tune, and four warm the model up",
                "network.phases",
                stream_for(kind, 91, 10),
                {"Standardize": "on", ESTIMATION: 2, TUNING: 3, WARMUP: 4},
                judged=only_fields("IsWarm"),
            )
        inputs = stream_for(kind, 92, 3, 2)
        yield from fit_refusals(block, inputs, {}, has_classes=not kind.is_regression)
        if kind.is_regression:
            yield infinite_response(block, inputs, {})
        unsuited: list[tuple[str, str, Configs]] = [
            ("foreign-config", "FreeRex has no batches", {**FREEREX, BATCH: 5}),
            ("small-memory", "A memory smaller than the batch", {MEMORY: 49}),
            (
                "layer-width",
                "Weights for three predictors, not two",
                given_layers(1, 3, 2, 1 if kind.is_regression else 3),
            ),
        ]
        for name, title, configs in unsuited:
            yield block.refuses(name, title, "network.status", "learner-options", inputs, configs)


def _own_variants(kind: Kind) -> Iterator[Variant]:
    yield Variant("defaults", "Every config at its default", stream_for(kind, 93, 2, 2), {})
    if not kind.is_regression:
        inputs = stream_for(kind, 94, 6) | {"y": signal([3, -1, 7, -1, 3, 7])}
        configs = {
            "Class Names": [7, -1, 3],
            "Layer Sizes": [1],
            "Standardize": "on",
            ESTIMATION: 1,
            TUNING: 1,
            WARMUP: 0,
        }
        yield Variant(
            "late-class", "A class that only the estimation period has seen is not fitted", inputs, configs
        )
        return
    small = {"Layer Sizes": [2], "Activations": "tanh"}
    yield Variant(
        "default-tuning",
        "Tuning takes 1,000 observations",
        stream_for(kind, 95, 4, 250, 1),
        small | {WARMUP: 0},
    )
    yield Variant(
        "default-batch",
        "Ten steps after 50 observations",
        stream_for(kind, 96, 2, 25, 1),
        small | {TUNING: 0},
    )
    inputs = stream_for(kind, 98, 3, 2)
    yield Variant(
        "constant-predictor",
        "A constant predictor's weights start at 0",
        inputs | {"x": edited(inputs["x"], {(step, row, 1): 7 for step in (0, 1) for row in (0, 1)})},
        small | SMALL_STEPS | {TUNING: 2, MEMORY: 2},
    )
    yield Variant(
        "steady-pull",
        "Many small gradients follow a large one, all the same way",
        {"x": signal([[[1]] * 10] * 3), "y": edited(columns([[1.5] * 10] * 3), {(0, 0): 20})},
        FREEREX | given_layers(99, 1, 1, 1) | {"Activations": "none"},
    )
    light = {"Layer Weights": [[[0.3, -0.2]], [[0.25]]], "Layer Biases": [[0.1], [0]], "Activations": "tanh"}
    inputs = stream_for(kind, 99, 6, 2)
    yield Variant(
        "small-weights",
        "The penalty rises though the squared weights sum to less than 1",
        inputs | {"y": signal((inputs["y"].values / 10 - 0.3).round(3))},
        light | SMALL_STEPS | {TUNING: 0},
    )
    for name, solver in WORKED_SOLVERS.items():
        yield Variant(
            f"worked-{name}",
            "Six observations, from given weights",
            WORKED_ROWS,
            {**WORKED_NETWORK, **solver},
        )

"""Odd values and sizes on the linear, kernel and ECOC buses, for the blocks that read them."""

from collections.abc import Iterator
from typing import Any

from suite.blocks._banks import block_of, moving_bus, stream_for
from suite.blocks._names import WEIGHTS_ON
from suite.blocks._scorers import both_blocks
from suite.blocks.update_metrics import BLOCK as METRICS
from suite.buses import TRANSFORMS, column
from suite.cases import Case
from suite.kinds import ECOC, KERNEL_REGRESSOR, LINEAR, LINEAR_REGRESSOR
from suite.oracles.scoring import predict
from suite.signals import NAN, columns, signal

_SCORES = {"Show Score Output": "on"}
# The margin is then the predictor itself.
_IDENTITY: dict[str, Any] = {"Beta": 1, "Bias": 0, "Mu": 0, "Sigma": 0}


def cases() -> Iterator[Case]:
    yield from _predictions()
    yield from _features()
    yield from _losses()


def _predictions() -> Iterator[Case]:
    rules = "bank.bus bank.margin answer.outputs"
    sparse: list[Any] = [
        ([0, 0], [0, 0]),
        ([0, 0.5], [0, 0]),
        ([1, 1], [0, 0]),
        ([0, 0], [0, 2]),
        ([0.5, 0], [-2, NAN]),
    ]
    for name, title, scalings in [
        (
            "odd-scalings",
            "Scalings that are mostly zeros, and a Mu of 1e100",
            [*sparse, ([0, 1e100], [1, 1e100])],
        ),
        (
            "unusable-mean",
            "A Mu of NaN, and one of −1.5e100",
            [([NAN, 0], [0, 0]), ([0, -1.5e100], [1, 1e100])],
        ),
    ]:
        mu, sigma = (tuple(map(column, side)) for side in zip(*scalings, strict=True))
        bus = moving_bus(LINEAR_REGRESSOR, 131, len(scalings), Mu=mu, Sigma=sigma)
        inputs = {"mdl": bus, "x": stream_for(LINEAR_REGRESSOR, 131, len(scalings))["x"]}
        yield block_of(LINEAR_REGRESSOR, "Predict", predict).runs(name, title, rules, inputs)
    bus = moving_bus(LINEAR, 132, 1, 1, ScoreTransform=TRANSFORMS.index("sign"), **_IDENTITY)
    yield block_of(LINEAR, "Predict", predict).runs(
        "signs",
        "The sign of a margin at and near 0",
        f"{rules} bank.transforms",
        {"mdl": bus, "x": columns([[0, 0.25, -0.25, 1, -1]])},
        _SCORES,
    )
    bus = moving_bus(ECOC, 133, 2, CodingMatrix=[[1, 0], [-1, 1], [0, -1]])
    yield block_of(ECOC, "Predict", predict).runs(
        "lone-learners",
        "Two classes have one learner each",
        f"{rules} answer.decoding",
        {"mdl": bus, "x": stream_for(ECOC, 133, 2, 2)["x"]},
        _SCORES,
    )


def _features() -> Iterator[Case]:
    block, rules = block_of(KERNEL_REGRESSOR, "Predict", predict), "bank.bus bank.features answer.outputs"
    rows = [[0, 0], [1, 2], [1, 2], [1, 0], [0.5, 0], [0, 0]]
    yield block.runs(
        "repeated-rows",
        "Rows come again, whole or in part, and under a new model with a scale below 1",
        rules,
        {"mdl": moving_bus(KERNEL_REGRESSOR, 134, 2, KernelScale=(2, 0.75)), "x": signal([rows] * 2)},
    )
    for predictors, features in [(3, 7), (3, 16), (3, 24), (2, 20), (2, 36), (2, 68), (33, 6)]:
        bus = moving_bus(KERNEL_REGRESSOR, 135, 1, predictors, features, KernelScale=predictors**2)
        yield block.runs(
            f"{features}-features-of-{predictors}",
            f"{features} features of {predictors} predictors",
            rules,
            {"mdl": bus, "x": stream_for(KERNEL_REGRESSOR, 135, 1, 2, predictors)["x"]},
        )


def _losses() -> Iterator[Case]:
    rules = "bank.bus scoring.classifiers"
    margins = {"x": columns([[0.25, 1.5], [1, -40], [0, 800], [0.75, -800]]), "y": columns([[2, 2]] * 4)}
    codes = (TRANSFORMS.index("invlogit"), 0, 0, 0)
    for loss in ("binodeviance", "hinge"):
        for name, title, transforms in [
            ("wide-margins", "Margins from −800 to 800", 0),
            ("undefined-score", "The transform makes NaN of one score", codes),
        ]:
            bus = moving_bus(LINEAR, 136, 4, 1, ScoreTransform=transforms, **_IDENTITY)
            yield from both_blocks(f"{loss}-of-{name}", title, rules, loss, {"mdl": bus, **margins})
    bus = moving_bus(LINEAR, 137, 3, Prior=tuple(map(column, ([0, 1], [0.5, 0], [0, 0.5]))))
    yield METRICS.runs(
        "only-ruled-out-classes",
        "A chunk whose classes all have a prior of 0 is left out",
        f"{rules} metrics.chunks metrics.left-out",
        {"mdl": bus, "x": stream_for(LINEAR, 137, 3, 2)["x"], "y": columns([[1, 1], [2, 2], [1, 2]])},
        {"Class Names": [1, 2], "Chunks": "on", "Metric": "hinge", "Metrics Window Size": 1},
    )
    rules, stream = "bank.bus scoring.regressors", stream_for(LINEAR_REGRESSOR, 138, 4, 2)
    inputs = {"mdl": moving_bus(LINEAR_REGRESSOR, 138, 4, Epsilon=0), **stream}
    yield from both_blocks("no-insensitivity", "An Epsilon of 0", rules, "epsiloninsensitive", inputs)
    yield METRICS.runs(
        "light-chunks",
        "Chunks that weigh less than 1, in one window",
        f"{rules} metrics.chunks",
        inputs | {"w": columns([[0.25, 0.125], [0.5, 0.25], [2, 1], [0.125, 0]])},
        {"Chunks": "on", "Metric": "mse", "Metrics Window Size": 4} | WEIGHTS_ON,
    )
    inputs |= {"mdl": moving_bus(LINEAR_REGRESSOR, 138, 4, Bias=(3, 1.2e150, 3, 0.9e150))}
    yield from both_blocks("vast-errors", "Squared errors either side of 1e300", rules, "mse", inputs)

"""Runs in which one loss decides whether there is a drift."""

from collections.abc import Iterator
from random import Random

from suite.blocks._names import DETECTOR_WARMUP, WARMUP, WEIGHTS_ON
from suite.blocks.drift_aware_fit.block import BLOCK, PERIOD, TWO_CLASSES, scripted, taking
from suite.blocks.drift_aware_fit.branches import DDM
from suite.cases import Case
from suite.signals import signal


def edge_cases() -> Iterator[Case]:
    yield from _restless()
    yield from _floors()
    responses = [1, 2, 1.5, 1, 1e50, 2, 1.5, 1, 2, 1.5, 1, *[1.2e50] * 8]
    yield taking(
        "vast-losses",
        "A loss of 1.44e100 counts as 1e100, and one with no weight not at all",
        "no losses, swap",
        {
            "x": signal([1] * len(responses)),
            "y": signal(responses),
            "w": signal([y != 1e50 for y in responses]),
        },
        {"Base Learner": "linear-regression", "Learner": "leastsquares", WARMUP: 2, PERIOD: 2}
        | {DETECTOR_WARMUP: 2, "Input Bounds": [0, 1e100], "Warning Threshold": 0.1, "Drift Threshold": 0.01}
        | WEIGHTS_ON,
        "detect.hddm",
    )


def _restless() -> Iterator[Case]:
    """With limits this low, a count that is out by one soon moves an alarm."""
    for seed, stable_limit, buffer_size in [(14, 4, 5), (15, 5, 9), (1, 7, 4)]:
        draws = Random(seed)
        script = "......" + "".join("x" if draws.random() < 0.3 else "." for _ in range(80))
        limits = {"Stable Count Limit": stable_limit, "Buffer Size": buffer_size, "Warning Count Limit": 3}
        yield taking(
            f"restless-{stable_limit}-{buffer_size}",
            f"Random errors, with a stable limit of {stable_limit} and a buffer of {buffer_size}",
            "soft reset gives 0, false alarm",
            scripted(script),
            TWO_CLASSES | DDM | limits | {WARMUP: 2, PERIOD: 4},
            "detect.ddm",
        )


def _floors() -> Iterator[Case]:
    """After no errors, any is a drift. Only with the floor is the last observation given its own class."""
    history = [(0, 1), (4, 2), (0.5, 1), (6, 2), (-0.5, 1), (5, 2)]
    for name, title, (x, y, weight), probe in [
        ("outlier", "An outlier in one class raises the floor under the other", (1e7, 2, 1), 50),
        ("far-class", "A heavy observation takes its class far away", (1e7, 2, 1e14), 4e6),
        (
            "narrow-class",
            "A heavy observation takes its class's variance below the floor",
            (0, 1, 1e30),
            1e-4,
        ),
    ]:
        rows = [*history, (x, y), (probe, 1)]
        # The floor is not the first predictor's. A heavy observation would make it bind on any other too.
        others = [[step % 3] if weight == 1 else [] for step in range(len(rows))]
        yield BLOCK.runs(
            f"floor-of-{name}",
            title,
            "aware.ports aware.training aware.watching detect.ddm bayes.variance-floor",
            {
                "x": signal([[*other, value] for other, (value, _) in zip(others, rows, strict=True)]),
                "y": signal([label for _, label in rows]),
                "w": signal([1] * len(history) + [weight, 1]),
            },
            TWO_CLASSES
            | WEIGHTS_ON
            | {"Prior": "uniform", WARMUP: 6, PERIOD: "inf", "Detector": "ddm", DETECTOR_WARMUP: 1},
            judged=lambda outputs: {port: outputs[port] for port in ("status", "NumTrainingObservations")},
        )

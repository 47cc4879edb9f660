"""Scripted errors that lead a naive Bayes base through each branch of the watching."""

from collections.abc import Iterator

import numpy as np

from suite.blocks._names import DETECTOR_WARMUP, RESET_ON, WARMUP, WEIGHTS_ON
from suite.blocks.drift_aware_fit.block import PERIOD, TWO_CLASSES, scripted, taking
from suite.cases import Case
from suite.signals import Configs, signal
from suite.streams import weights

# Early errors keep the optimum's deviation above 0, so that there is room for a warning.
DDM = {"Detector": "ddm", DETECTOR_WARMUP: 4, "Warning Threshold": 1.35, "Drift Threshold": 2.65}


def branch_cases() -> Iterator[Case]:
    usual = TWO_CLASSES | DDM | {WARMUP: 2, PERIOD: 6}
    lenient, soft = {"Drift Threshold": 50}, {"Stable Count Limit": 11, "Buffer Size": 7}
    scripts: list[tuple[str, str, str, str, Configs]] = [
        (
            "drift-after-warnings",
            "The temporary learner takes over",
            "swap",
            "...... x....... xxxxxxxxxxxxxxxxxxxx",
            {},
        ),
        (
            "sudden-drift",
            "With no warning, the base is reset",
            "restart",
            "...... ...... xxxxxxxxxxxxxxx .x",
            {},
        ),
        (
            "false-alarm",
            "A warning passes, and the next starts a new temporary learner and a new count",
            "false alarm, warning limit, swap",
            "...... .x.........x......x....x.x.x ..",
            {"Warning Count Limit": 4},
        ),
        (
            "warning-limit",
            "The fourth warning in a row is a drift",
            "warning limit, swap",
            "...... x....... xxxxxxxx",
            lenient | {"Warning Count Limit": 3},
        ),
        (
            "no-warnings-allowed",
            "With a limit of 0, the first warning is a drift",
            "warning limit, restart",
            "...... x....... xxxx",
            lenient | {"Warning Count Limit": 0},
        ),
        (
            "soft-reset",
            "Once the early errors are forgotten, one more is a drift",
            "soft reset gives 0, restart",
            "...... x.x......... x...",
            soft,
        ),
        (
            "soft-reset-warns",
            "The buffer alone gives a warning",
            "soft reset gives 1",
            "...... .xxxx.x...x..x.xx.",
            soft,
        ),
        (
            "soft-reset-forgets",
            "The detector goes on from the latest seven losses",
            "soft reset gives 0",
            "...... x.x.xx..x.x...xx..",
            soft,
        ),
        (
            "small-buffer",
            "The buffer has been overwritten twice when it is replayed",
            "soft reset gives 0",
            "...... xxx.xx.xx..x.x.xxx.",
            {"Stable Count Limit": 12, "Buffer Size": 5},
        ),
        (
            "soft-resets",
            "The stable count starts again after a soft reset and after a warning",
            "soft reset gives 0, false alarm, swap",
            "...... .x.xxx....x..x.........xx",
            {"Stable Count Limit": 6, "Buffer Size": 9},
        ),
        (
            "soft-reset-drifts",
            "The buffer alone gives a drift",
            "soft reset gives 2",
            "...... xxxx. .....x. ....",
            soft,
        ),
        (
            "raised-period",
            "A training period below the warm-up is raised to it",
            "trains on until warm, restart",
            "...... ..... xxxxxxxx",
            {PERIOD: 2, WARMUP: 6},
        ),
        (
            "infinite-period",
            "The base trains while it is watched",
            "swap",
            "...... .x........ xxxxxxxxxxxx",
            {PERIOD: "inf", WARMUP: 6},
        ),
        (
            "no-losses",
            "A chunk with no loss keeps the status",
            "no losses, swap",
            "...... x..?..... x?xx?xxx",
            {},
        ),
    ]
    for name, title, branches, script, changes in scripts:
        yield taking(name, title, branches, scripted(script), usual | dict(changes), "detect.ddm")
    yield taking(
        "absent-class",
        "A class never comes: the errors just before row 210 pass unseen, and those after it are a drift",
        "watched though cold, restart",
        scripted("." * 205 + "xxxxx" + "." * 10 + "x" * 10, 10),
        usual | {"Class Names": [1, 2, 3], PERIOD: "inf", WARMUP: 10},
        "detect.ddm",
    )
    inputs = scripted("......... x.. ... ... ... xx? x.x .xx xxx xxx xxx", 3)
    yield taking(
        "chunks",
        "A chunk that crosses the period is not split, and each of its losses counts once, whatever it weighs",
        "warning limit",
        inputs | {"w": weights(72, inputs["x"].steps, 3)},
        usual | lenient | WEIGHTS_ON | {PERIOD: 7, "Warning Count Limit": 5},
        "detect.ddm",
    )
    yield taking(
        "soft-reset-in-chunks",
        "The stable count is of observations, and the buffer wraps inside a chunk",
        "soft reset gives 0",
        scripted("...... xx.xxx.xx..x.xx.xx..", 2),
        usual | soft,
        "detect.ddm",
    )
    inputs = scripted("...... x..... ...... .xxxx.x...x..x")
    yield taking(
        "reset-in-a-calm",
        "A reset clears the stable count and the buffer",
        "soft reset gives 1",
        inputs | {"reset": signal(np.arange(inputs["x"].steps) == 12)},
        usual | soft | RESET_ON,
        "detect.ddm",
    )
    inputs = scripted("...... x....... xx ...... x....... xxxxxxx")
    yield taking(
        "reset-in-a-warning",
        "A reset discards the temporary learner and the detector's statistics",
        "swap",
        inputs | {"reset": signal(np.arange(inputs["x"].steps) == 16)},
        usual | RESET_ON,
        "detect.ddm",
    )
    for name, title, script, changes in [
        ("hddma", "The default detector", "." * 36 + "x" * 12, {}),
        (
            "hddmw",
            "Weighted averages, on both sides",
            "." * 36 + "x" * 30,
            {"Detector": "hddmw", "Forgetting Factor": 0.15, "Alternative": "unequal", "Convention": "river"},
        ),
        (
            "errors-fall",
            "A fall in the errors",
            "...... x.xxxxx" + "." * 14,
            DDM | {"Alternative": "less", "Convention": "moa"},
        ),
    ]:
        yield taking(
            name,
            title,
            "swap",
            scripted(script),
            TWO_CLASSES | {WARMUP: 2, PERIOD: 6} | changes,
            "detect.configs",
        )

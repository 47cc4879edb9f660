"""The cases of Drift-Aware Fit. Each names the branches that it is for, and is not written unless it takes them."""

from collections.abc import Iterator
from itertools import cycle
from random import Random
from typing import Any

import numpy as np

from suite.blocks._banks import SOURCE, TOLERANCES, stream_for
from suite.blocks._bayes import FAMILY, RESET_ON, WEIGHTS_ON
from suite.blocks._learners import fit_refusals, infinite_response
from suite.blocks.bank_fit.cases import diverges
from suite.blocks.bank_fit.variants import ESTIMATION, SIZE, WARMUP, rules_of, variants
from suite.blocks.network_fit import variants as network
from suite.cases import NEAR_ZERO, Block, Case, Configs
from suite.kinds import BANKS, NETWORKS, Kind
from suite.oracles.drift_aware import drift_aware_fit, watched
from suite.signals import NAN, signal
from suite.streams import decimals, labelled, weights

BLOCK = Block(
    f"{FAMILY}/Drift_Aware_Fit",
    drift_aware_fit,
    SOURCE,
    TOLERANCES | {"mdl.DistrMean": NEAR_ZERO, "mdl.DistrStd": NEAR_ZERO},
)
PERIOD, DETECTOR_WARMUP = "Training Period", "Detector Warmup Period"
TWO_CLASSES = {"Class Names": [1, 2]}
# Early errors keep the optimum's deviation above 0, so that there is room for a warning.
DDM = {"Detector": "ddm", DETECTOR_WARMUP: 4, "Warning Threshold": 1.35, "Drift Threshold": 2.65}
RULES_OF_BRANCHES = {
    "swap": "aware.warning aware.drift",
    "restart": "aware.drift",
    "false alarm": "aware.warning",
    "warning limit": "aware.warning aware.drift",
    "no losses": "",
    "trains on until warm": "",
    "watched though cold": "",
} | {f"soft reset gives {status}": "aware.soft-reset" for status in range(3)}


def _scripted(script: str, rows: int = 1) -> dict[str, Any]:
    """Two classes in turn, far apart. A full stop is an ordinary row, x has the wrong label, and ? has a NaN."""
    marks = np.array(list(script.replace(" ", "")))
    places = np.arange(len(marks)) % 2
    x = np.where(marks == "?", NAN, (4 * places + decimals(Random(3), places.shape, -0.5, 0.5)).round(2))
    y = 1 + (places ^ (marks == "x"))
    return {"x": signal(x.reshape(-1, rows, 1)), "y": signal(y.reshape(-1, rows, 1))}


def _takes(
    name: str, title: str, branches: str, inputs: dict[str, Any], configs: Configs, rules: str = ""
) -> Case:
    wanted, taken = branches.split(", "), watched(configs, inputs)[1]
    if not taken >= set(wanted):
        raise ValueError(f"the case {name} is for {wanted}, but takes {sorted(taken)}")
    named = " ".join(
        ["aware.ports aware.training aware.watching", *map(RULES_OF_BRANCHES.__getitem__, wanted), rules]
    )
    return BLOCK.runs(name, title, " ".join(dict.fromkeys(named.split())), inputs, configs)


def cases() -> Iterator[Case]:
    yield BLOCK.runs(
        "defaults",
        "The base only trains",
        "aware.ports aware.training common.bus-initial",
        labelled(71, 3, 2),
    )
    yield from _branches()
    yield from _other_bases()
    yield from _networks()
    yield from _always_training()
    yield from _refusals()


def _branches() -> Iterator[Case]:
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
        yield _takes(name, title, branches, _scripted(script), usual | dict(changes), "detect.ddm")
    yield _takes(
        "absent-class",
        "A class never comes: the errors just before row 210 pass unseen, and those after it are a drift",
        "watched though cold, restart",
        _scripted("." * 205 + "xxxxx" + "." * 10 + "x" * 10, 10),
        usual | {"Class Names": [1, 2, 3], PERIOD: "inf", WARMUP: 10},
        "detect.ddm",
    )
    inputs = _scripted("......... x.. ... ... ... xx? x.x .xx xxx xxx xxx", 3)
    yield _takes(
        "chunks",
        "A chunk that crosses the period is not split, and each of its losses counts once, whatever it weighs",
        "warning limit",
        inputs | {"w": weights(72, inputs["x"].steps, 3)},
        usual | lenient | WEIGHTS_ON | {PERIOD: 7, "Warning Count Limit": 5},
        "detect.ddm",
    )
    yield _takes(
        "soft-reset-in-chunks",
        "The stable count is of observations, and the buffer wraps inside a chunk",
        "soft reset gives 0",
        _scripted("...... xx.xxx.xx..x.xx.xx..", 2),
        usual | soft,
        "detect.ddm",
    )
    inputs = _scripted("...... x..... ...... .xxxx.x...x..x")
    yield _takes(
        "reset-in-a-calm",
        "A reset clears the stable count and the buffer",
        "soft reset gives 1",
        inputs | {"reset": signal(np.arange(inputs["x"].steps) == 12)},
        usual | soft | RESET_ON,
        "detect.ddm",
    )
    inputs = _scripted("...... x....... xx ...... x....... xxxxxxx")
    yield _takes(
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
        yield _takes(
            name,
            title,
            "swap",
            _scripted(script),
            TWO_CLASSES | {WARMUP: 2, PERIOD: 6} | changes,
            "detect.configs",
        )


def _base(kind: Kind) -> dict[str, Any]:
    return {"Base Learner": kind.name} | (
        TWO_CLASSES if kind.task == "Classification" and not kind.is_ecoc else {}
    )


def _other_bases() -> Iterator[Case]:
    bounds: Iterator[Any] = cycle([{"Input Bounds": [0, 4]}, {"Bounds Estimation Period": 4}])
    for kind in BANKS:
        inputs = stream_for(kind, 73, 30, 2, 1)
        x, y = inputs["x"].values, inputs["y"].values
        is_late = np.arange(30)[:, None, None] >= 16
        if kind.is_regression:
            inputs |= {"y": signal((y + 2.5 * is_late).round(2))}
            own = {"Learner": "leastsquares", "Warning Threshold": 0.3, DETECTOR_WARMUP: 4, **next(bounds)}
        else:
            inputs |= {"x": signal((x / 2 + 1.5 * np.where(is_late, 1.5 - y, y - 1.5)).round(2))}
            own = {DETECTOR_WARMUP: 4, "Drift Threshold": 0.01, "Warning Threshold": 0.3}
        kernels = {"Binary Learners": "kernel"} if kind.is_ecoc else {}
        sizes = {SIZE: 4, "Kernel Scale": 2} if kind.is_kernel(kernels) else {}
        configs = _base(kind) | own | kernels | sizes | {WARMUP: 4, PERIOD: 14}
        yield _takes(
            f"{kind.name}-drift",
            f"A {kind.name} learner is replaced",
            "restart" if kind.name == "kernel-regression" else "swap",
            inputs,
            configs,
            "train.reset train.shuffle",
        )
        # ECOC has the configs of all the classifiers.
        for variant in variants(kind):
            if kind.is_ecoc or (kind.name, variant.name) in (("linear-regression", "fixed"),):
                configs = _base(kind) | dict(variant.configs) | {PERIOD: "inf"}
                rules = f"aware.ports aware.training {rules_of(kind, variant)}"
                yield BLOCK.runs(f"{kind.name}-{variant.name}", variant.title, rules, variant.inputs, configs)


def _always_training() -> Iterator[Case]:
    """A base that scores each observation just before it fits it could keep something stale between the two."""
    configs = TWO_CLASSES | {
        PERIOD: "inf",
        WARMUP: 2,
        DETECTOR_WARMUP: 3,
        "Drift Threshold": 0,
        "Warning Threshold": 0.6,
    }
    inputs = labelled(75, 40, names=(1, 2))
    x = inputs["x"].values.copy()
    x[:16, :, 1] = np.where(inputs["y"].values[:16, :, 0] == 1, 0.5, x[:16, :, 1])
    bases: list[Configs] = [
        {"Base Learner": "naive-bayes"},
        {"Base Learner": "linear-classification", "Solver": "asgd", "Learner": "logistic", ESTIMATION: 0},
        {"Base Learner": "kernel-classification", SIZE: 3, "Learner": "logistic"},
    ]
    for base in bases:
        title = (
            "One observation a step is scored and then fitted; a predictor is at first constant in one class"
        )
        name = f"{base['Base Learner']}-row-by-row"
        yield _takes(
            name, title, "false alarm", inputs | {"x": signal(x)}, {**configs, **base}, "detect.hddm"
        )


def _networks() -> Iterator[Case]:
    classifier, regressor = NETWORKS
    for variant in network.variants(regressor):
        if variant.name not in ("drifting", "level-shift", "wide", "noise", "capped", "tuned"):
            several = {"Multiple Responses": "on"} if variant.inputs["y"].shape[1] > 1 else {}
            configs = {"Base Learner": regressor.name, PERIOD: "inf", **variant.configs, **several}
            rules = f"aware.ports aware.training {network.rules_of(variant)}"
            yield BLOCK.runs(f"network-{variant.name}", variant.title, rules, variant.inputs, configs)
    configs = {
        "Base Learner": classifier.name,
        "Layer Sizes": [2],
        "Activations": "tanh",
        WARMUP: 4,
        PERIOD: 6,
    }
    yield _takes(
        "network-drift",
        "A network is replaced, with its memory and its pairs",
        "swap",
        _scripted("." * 24 + "x" * 20, 2),
        configs
        | TWO_CLASSES
        | network.SMALL_STEPS
        | {network.TUNING: 2, DETECTOR_WARMUP: 4, "Warning Threshold": 0.3},
        "network.status network.draws network.lbfgs",
    )


def _refusals() -> Iterator[Case]:
    inputs, regressor = labelled(74, 3, 2), {"Base Learner": "linear-regression"}
    yield from fit_refusals(BLOCK, inputs, {}, has_classes=True)
    yield infinite_response(BLOCK, inputs, regressor)
    yield diverges(BLOCK, inputs, regressor)
    unsuited: list[tuple[str, str, str, str, Configs]] = [
        ("negative-period", "A training period of −1", "aware.options", "drift-options", {PERIOD: -1}),
        ("fractional-limit", "A limit of 2.5", "aware.options", "drift-options", {"Stable Count Limit": 2.5}),
        (
            "detector",
            "ddm has no bounds",
            "detect.configs",
            "detector",
            {"Detector": "ddm", "Input Bounds": [0, 1]},
        ),
        ("detector-warm-up", "A warm-up of −1", "detect.configs", "detector-warmup", {DETECTOR_WARMUP: -1}),
        (
            "foreign-config",
            "Naive Bayes estimates nothing",
            "train.options",
            "learner-options",
            {ESTIMATION: 5},
        ),
    ]
    for name, title, rules, code, configs in unsuited:
        yield BLOCK.refuses(name, title, rules, code, inputs, configs)

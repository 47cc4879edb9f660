"""The cases of Drift-Aware Fit: its branches, each base learner, and its refusals."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np

from suite.blocks._banks import stream_for
from suite.blocks._names import DETECTOR_WARMUP, ESTIMATION, SIZE, WARMUP
from suite.blocks._refusals import diverges, fit_refusals, infinite_response
from suite.blocks.bank_fit.variants import rules_of, variants
from suite.blocks.drift_aware_fit.block import BLOCK, PERIOD, TWO_CLASSES, scripted, taking
from suite.blocks.drift_aware_fit.branches import branch_cases
from suite.blocks.drift_aware_fit.edges import edge_cases
from suite.blocks.network_fit import variants as network
from suite.cases import Case
from suite.kinds import BANKS, NETWORKS, Kind
from suite.signals import Configs, signal
from suite.streams import labelled


def cases() -> Iterator[Case]:
    yield BLOCK.runs(
        "defaults",
        "The base only trains",
        "aware.ports aware.training common.bus-initial",
        labelled(71, 3, 2),
    )
    yield from branch_cases()
    yield from edge_cases()
    yield from _other_bases()
    yield from _networks()
    yield from _always_training()
    yield from _refusals()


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
        yield taking(
            f"{kind.name}-drift",
            f"A {kind.name} learner is replaced",
            "restart" if kind.name == "kernel-regression" else "swap",
            inputs,
            configs,
            "train.reset train.shuffle",
        )
        # ECOC has the configs of all the classifiers.
        for variant in variants(kind):
            if kind.is_ecoc or (kind.name, variant.name) == ("linear-regression", "fixed"):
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
        yield taking(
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
    yield taking(
        "network-drift",
        "A network is replaced, with its memory and its pairs",
        "swap",
        scripted("." * 24 + "x" * 20, 2),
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

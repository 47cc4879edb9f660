"""The cases of the linear, kernel and ECOC Fit blocks."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from suite.blocks._banks import block_of, stream_for
from suite.blocks._names import ESTIMATION, SIZE, WARMUP
from suite.blocks._refusals import diverges, fit_refusals, infinite_response
from suite.blocks._variants import Variant
from suite.blocks.bank_fit.edges import edge_refusals, edges
from suite.blocks.bank_fit.variants import rules_of, variants
from suite.cases import Block, Case, only_fields
from suite.kinds import BANKS, Kind
from suite.oracles.banks import Bank
from suite.oracles.learner import fitted
from suite.signals import Configs, edited, signal

WORKED_ROWS = {"x": signal([[1, 2], [-2, 1], [3, -1]]), "y": signal([1, -1, 1])}
WORKED_CONFIGS: dict[str, Configs] = {
    solver: {"Class Names": [-1, 1]}
    | ({"Solver": solver, "Learn Rate": 0.5, "Lambda": 0.1, "Standardize": "off"} if "sgd" in solver else {})
    for solver in ("scale-invariant", "sgd", "asgd")
}


# What most libraries mean by SGD, when it is given one observation a step.
PLAIN_SGD = {"Solver": "sgd", "Learn Rate": 0.25, "Learn Rate Schedule": "constant", "Standardize": "off"}


def cases() -> Iterator[Case]:
    for kind in BANKS:
        block = block_of(kind, "Fit", partial(fitted, partial(Bank, kind)))
        for variant in (*variants(kind), *_own_variants(kind), *edges(kind)):
            yield block.runs(
                variant.name, variant.title, rules_of(kind, variant), variant.inputs, variant.configs
            )
        if not kind.is_ecoc:
            yield _phases(kind, block)
        yield from _refusals(kind, block)
        if kind.name == "linear-regression":
            yield from edge_refusals(block)


def _small(kind: Kind) -> Configs:
    return {SIZE: 2} if kind.family == "Kernel" else {}


def _phases(kind: Kind, block: Block) -> Case:
    return block.runs(
        "phases",
        "Three observations estimate, and four more warm the model up",
        "train.phases",
        stream_for(kind, 31, 4, 2),
        {"Standardize": "on", ESTIMATION: 3, WARMUP: 4, **_small(kind)},
        judged=only_fields("CanPredict", "IsWarm"),
    )


def _own_variants(kind: Kind) -> Iterator[Variant]:
    """Those that one kind of learner can show for all."""
    if kind.name == "linear-regression":
        yield Variant("defaults", "Both periods are 1,000 observations", stream_for(kind, 32, 7, 333, 1), {})
        inputs = stream_for(kind, 33, 8)
        level = inputs | {"y": edited(inputs["y"], dict.fromkeys(range(5), 2))}
        yield Variant("two-responses", "The quartiles of two responses are the two", inputs, {ESTIMATION: 2})
        yield Variant("no-spread", "Equal responses leave Epsilon at 0.1", level, {ESTIMATION: 4})
        yield Variant(
            "at-the-kink",
            "A residual of exactly Epsilon has no slope",
            {"x": signal([1, 1, 1, 2]), "y": signal([0.5, -0.5, 0.75, -3])},
            {"Epsilon": 0.5, "Lambda": 0} | PLAIN_SGD,
        )
    else:
        yield Variant("defaults", "Every config at its default", stream_for(kind, 32, 3, 2, 1), {})
    if kind.name == "linear-classification":
        for solver, configs in WORKED_CONFIGS.items():
            yield Variant(
                f"worked-{solver}", "Three observations that can be worked by hand", WORKED_ROWS, configs
            )
        yield Variant(
            "at-the-kink",
            "A margin of exactly 1 has no slope, and a predictor of 0 no coefficient",
            {"x": signal([[1, 0], [0.5, 0], [3, 0]]), "y": signal([2, 2, 1])},
            {"Beta": [1, 0]},
        )
        yield Variant(
            "sgd-at-the-kink",
            "The first step leaves a margin of exactly 1, which has no slope",
            {"x": signal([1, 3, -2]), "y": signal([2, 2, 1])},
            PLAIN_SGD | {"Lambda": 0},
        )
    if kind.family == "Linear":
        svm = {"Epsilon": 0.3} if kind.is_regression else {}
        other = {"Learner": "leastsquares" if kind.is_regression else "logistic", "Solver": "asgd"}
        for name, changes in (("sgd", svm), ("asgd", other)):
            yield Variant(
                f"plain-{name}",
                "One observation a step, at a constant rate",
                stream_for(kind, 38, 12),
                PLAIN_SGD | {"Lambda": 0.05, WARMUP: 5} | changes,
            )
    if kind.name == "kernel-regression":
        configs = {SIZE: 3, "Kernel Scale": "auto", "Learner": "leastsquares"}
        inputs = stream_for(kind, 34, 3, 103, 1)
        yield Variant(
            "long-estimation", "Only 200 observations give the scale", inputs, configs | {ESTIMATION: 300}
        )
        for name, title, x in [
            ("one-point", "With no distances, the scale is 1", [2, 2, 2, 2, 1]),
            ("repeated-points", "Distances of 0 do not count towards the scale", [2, 2, 2, 7, 1]),
        ]:
            yield Variant(name, title, stream_for(kind, 35, 5) | {"x": signal(x)}, configs | {ESTIMATION: 4})
    if kind.is_ecoc:
        for name, title, given in [
            ("missing-class", "Every learner can score, but one class has not come", {}),
            ("given-planes", "Given coefficients are warm before any class has come", {"Beta": [1, -1]}),
        ]:
            inputs = stream_for(kind, 36, 4) | {"y": signal([1, 2, 2, 3])}
            yield Variant(name, title, inputs, {WARMUP: 0, "Coding": "onevsall", **given})
        inputs = stream_for(kind, 36, 7) | {"y": signal([1, 1, 1, 2, 2, 4, 3])}
        yield Variant(
            "late-class",
            "Four classes, whose logistic learners end their periods in turn",
            inputs,
            {
                "Class Names": [1, 2, 3, 4],
                "Learner": "logistic",
                "Standardize": "on",
                ESTIMATION: 1,
                WARMUP: 0,
            },
        )


def _refusals(kind: Kind, block: Block) -> Iterator[Case]:
    inputs, configs = stream_for(kind, 37, 3, 2), _small(kind)
    yield from fit_refusals(block, inputs, configs, has_classes=not kind.is_regression)
    yield diverges(block, inputs, configs)
    if kind.is_regression:
        yield infinite_response(block, inputs, configs)
    unsuited: list[tuple[str, str, Configs]] = [
        ("foreign-config", "The default solver has no batches", {"Batch Size": 5}),
        ("no-period", "Nothing to standardise from", {"Standardize": "on", ESTIMATION: 0}),
        ("scaling-width", "A scaling of three predictors, for two", {"Mu": [0, 0, 0], "Sigma": [1, 1, 1]}),
    ]
    if kind.is_ecoc:
        mirrored = np.outer([1, -1, 0], [1, -1]).tolist()
        unsuited += [
            ("mirrored-coding", "A column mirrors another", {"Coding": "custom", "Coding Matrix": mirrored})
        ]
    for name, title, changes in unsuited:
        yield block.refuses(name, title, "train.options", "learner-options", inputs, changes)

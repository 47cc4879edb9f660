"""The refusals that the blocks of several learners have in common."""

from collections.abc import Iterator

import numpy as np

from blockproof.signals import Bus
from suite.blocks._names import ESTIMATION, RESET_ON, WEIGHTS_ON
from suite.cases import Block, Case
from suite.signals import INFINITY, Configs, Signals, at_steps, edited, example_bus, signal
from suite.streams import moving_model

RULE = "bank.shared"


def _input_refusals(block: Block, inputs: Signals, configs: Configs) -> Iterator[Case]:
    yield from block.common_refusals(inputs, configs)
    yield block.refuses(
        "x-bus", "x is a bus", RULE, "x-shape", {**inputs, "x": at_steps(example_bus(), range(3))}, configs
    )
    spoilt = {**inputs, "x": edited(inputs["x"], {(1, -1, -1): -INFINITY})}
    yield block.refuses(
        "infinite-predictor", "An infinite predictor", RULE, "infinite-predictor", spoilt, configs, step=1
    )


def fit_refusals(block: Block, inputs: Signals, configs: Configs, *, has_classes: bool) -> Iterator[Case]:
    """`inputs` would run, for three steps of two rows."""
    yield from _input_refusals(block, inputs, configs)
    yield from optional_input_refusals(block, inputs, configs)
    yield block.refuses(
        "y-short", "One y for two rows", RULE, "y-shape", {**inputs, "y": signal([1, 2, 1])}, configs
    )
    settings: list[tuple[str, str, str, Configs]] = [
        ("A warm-up period of −1", "fit.every-class", "warmup-period", {"Metrics Warmup Period": -1}),
        ("An Initial Model that is not text", "fit.initial-model", "initial-model", {"Initial Model": 7}),
    ]
    if has_classes:
        yield from class_name_refusals(block, inputs, RULE)
        settings += [
            ("One prior value", "fit.fixed-prior", "prior", {"Prior": "custom", "Prior Values": [1]})
        ]
    for title, rule, code, changes in settings:
        yield block.refuses(code, title, rule, code, inputs, {**configs, **changes})


def infinite_response(block: Block, inputs: Signals, configs: Configs) -> Case:
    spoilt = {**inputs, "y": edited(inputs["y"], {(2, -1, -1): 1.5e100})}
    return block.refuses(
        "huge-response", "A response above 1e100", RULE, "infinite-response", spoilt, configs, step=2
    )


def predict_refusals(block: Block, inputs: Signals, other_width: Bus, rule: str) -> Iterator[Case]:
    """`inputs` would run, for three steps."""
    yield from _input_refusals(block, inputs, {})
    if "Prior" in other_width.fields:
        yield from class_name_refusals(block, inputs, RULE)
    for name, title, bus in [
        ("other-bus", "A naive Bayes bus", moving_model(1, 3)),
        ("bus-of-other-width", "A model of another number of predictors", other_width),
    ]:
        yield block.refuses(name, title, rule, "wrong-bus", {**inputs, "mdl": bus})


def class_name_refusals(block: Block, inputs: Signals, rules: str) -> Iterator[Case]:
    for name, title, names in [
        ("repeated-class", "A label is listed twice", [1, 2, 1]),
        ("text-class", "A label is not a number", [1, 2, "three"]),
    ]:
        yield block.refuses(name, title, rules, "class-names", inputs, {"Class Names": names})


def cost_refusals(block: Block, inputs: Signals) -> Iterator[Case]:
    for name, title, cost in [
        ("cost-size", "Costs for two classes, not three", [[0, 1], [1, 0]]),
        ("negative-cost", "A cost below 0", [[0, 1, 1], [1, 0, -1], [1, 1, 0]]),
    ]:
        yield block.refuses(name, title, "bayes.cost", "cost", inputs, {"Cost": cost})


def optional_input_refusals(block: Block, inputs: Signals, configs: Configs | None = None) -> Iterator[Case]:
    """`inputs` would run, for three steps."""
    rules, pair = "bayes.optional-inputs", signal([[1, 1]] * 3)
    with_w, with_reset = ({**(configs or {}), **switch} for switch in (WEIGHTS_ON, RESET_ON))
    yield block.refuses(
        "w-shape", "The weights are a row of two", rules, "w-shape", {**inputs, "w": pair}, with_w
    )
    yield block.refuses(
        "reset-shape", "A reset of two elements", rules, "reset-shape", {**inputs, "reset": pair}, with_reset
    )
    for name, title, weight in [
        ("negative-weight", "A weight below 0", -0.25),
        ("huge-weight", "A weight above 1e100", 1.5e100),
    ]:
        weighted = {
            **inputs,
            "w": edited(signal(np.ones_like(inputs["y"].values[:, :, :1])), {(2, -1): weight}),
        }
        yield block.refuses(name, title, f"{rules} common.refusal", "bad-weight", weighted, with_w, step=2)


def diverges(block: Block, inputs: Signals, configs: Configs) -> Case:
    """`inputs` would run, for three steps."""
    wild = {
        "Solver": "sgd",
        "Learn Rate": 1e60,
        "Lambda": 1,
        "Learn Rate Schedule": "constant",
        ESTIMATION: 0,
    }
    return block.refuses(
        "diverged",
        "A rate of 1e60 with a penalty of 1",
        "train.descent",
        "diverged",
        inputs,
        {**configs, **wild},
        step=1,
    )

"""The refusals that every Fit block has, and those of every Predict block, besides naive Bayes's."""

from collections.abc import Iterator

from blockproof.signals import Bus
from suite.blocks._bayes import class_name_refusals, optional_input_refusals
from suite.cases import Block, Case, Configs, Signals
from suite.signals import INFINITY, at_steps, edited, example_bus, signal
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

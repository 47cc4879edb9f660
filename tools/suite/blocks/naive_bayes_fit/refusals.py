"""The runs that Naive Bayes Fit refuses."""

from collections.abc import Iterator
from functools import partial

from suite.blocks._names import WARMUP, WEIGHTS_ON
from suite.blocks._refusals import class_name_refusals, optional_input_refusals
from suite.blocks.naive_bayes_fit.block import BLOCK
from suite.cases import Case
from suite.signals import INFINITY, edited, example_bus, signal
from suite.streams import labelled


def refusals() -> Iterator[Case]:
    stream, refuses = labelled(13, 3, rows=3), BLOCK.refuses
    yield from BLOCK.common_refusals(stream)
    yield from class_name_refusals(BLOCK, stream, "bayes.own-configs")
    yield from optional_input_refusals(BLOCK, stream)
    yield refuses(
        "one-class", "Only one class", "bayes.own-configs", "class-names", stream, {"Class Names": [1]}
    )
    yield refuses(
        "x-bus", "x is a bus", "bayes.own-configs", "x-shape", labelled(13, 4) | {"x": example_bus()}
    )
    pairs = labelled(13, 2, rows=2)
    yield refuses(
        "y-row", "The labels are in a row", "fit.shapes", "y-shape", pairs | {"y": signal([[1, 2]] * 2)}
    )
    yield refuses("y-short", "One label for two rows", "fit.shapes", "y-shape", pairs | {"y": signal([1, 2])})
    yield refuses(
        "unknown-prior",
        "A Prior that is not a choice",
        "common.configs",
        "bad-config",
        stream,
        {"Prior": "flat"},
    )

    config = partial(refuses, inputs=stream)
    for name, title, prior, values in [
        ("prior-length", "Two prior values for three classes", "custom", [1, 2]),
        ("prior-of-zeros", "Prior values that are all 0", "custom", [0, 0, 0]),
        ("negative-prior", "A prior value below 0", "custom", [1, -1, 2]),
        ("unused-prior-values", "Prior values with a uniform prior", "uniform", [1, 1, 2]),
    ]:
        yield config(
            name, title, "fit.fixed-prior", "prior", configs={"Prior": prior, "Prior Values": values}
        )
    for name, period in [("negative", -1), ("fractional", 2.5)]:
        yield config(
            f"{name}-warm-up",
            f"A warm-up period of {period}",
            "fit.every-class",
            "warmup-period",
            configs={WARMUP: period},
        )
    yield config(
        "initial-model-number",
        "An Initial Model that is not text",
        "fit.initial-model",
        "initial-model",
        configs={"Initial Model": 7},
    )

    lone = {"x": signal([INFINITY]), "y": signal([1])}
    yield refuses(
        "lone-infinite-predictor",
        "A step's only observation is infinite",
        "bayes.infinite-predictor",
        "infinite-predictor",
        lone,
        step=0,
    )
    yield refuses(
        "lone-huge-weight",
        "A step's only observation weighs more than 1e100",
        "bayes.optional-inputs",
        "bad-weight",
        {"x": signal([1]), "y": signal([1]), "w": signal([1.5e100])},
        WEIGHTS_ON,
        step=0,
    )
    for name, value, step in [("infinite", -INFINITY, 1), ("huge", 1e200, 1), ("first-step", 1.5e100, 0)]:
        spoilt = stream | {"x": edited(stream["x"], {(step, 1, 1): value})}
        rules = "bayes.infinite-predictor common.refusal"
        yield refuses(
            f"{name}-predictor",
            f"A predictor of {value:g} at step {step}",
            rules,
            "infinite-predictor",
            spoilt,
            step=step,
        )

"""The rules of the naive Bayes bus, and the buses and refusals that its readers' cases share."""

from collections.abc import Iterator

from blockproof.signals import Bus
from suite.cases import Block, Case
from suite.rules import ICORE, Rule, mathworks
from suite.signals import NAN, Signals, signal
from suite.streams import model, moving_model

SCORES_SOURCE = "Bayes' rule with normal densities, in 28-digit decimals"

SECTION = "The naive Bayes bus"
RULES = [
    Rule(
        "bayes.bus",
        "For K classes and P predictors the bus has, in this order, `DistrMean` and `DistrStd` (`double`, K "
        "by P), `Prior` (`double`, K by 1), `CanPredict` and `IsWarm` (`bool`), and `MajorityClass` "
        "(`uint16`). A block that reads any other bus, or no bus, refuses it as `wrong-bus`. K is the "
        "length of its `Class Names`, and P the width of its `x`.",
        ICORE,
    ),
    Rule(
        "bayes.class-names",
        "`Class Names` lists the labels, in the order of the bus's rows. It is a row or a column of at "
        "least two distinct finite numbers, `[1, 2, 3]` by default. Anything else is refused as "
        "`class-names`.",
        ICORE,
    ),
    Rule(
        "bayes.own-configs",
        "Every block on the bus takes `Class Names` and checks the bus as Update Metrics does, with at most "
        "1,000 classes. An `x` that is a bus is refused as `x-shape`.",
        "The bus carries no labels, and Simulink's blocks take them from a MATLAB object, which ours do not "
        "have.",
    ),
    Rule(
        "bayes.posterior",
        "A class's score is its posterior probability: its `Prior` times the product, over the predictors, "
        "of the normal density with its `DistrMean` and `DistrStd`, divided by the sum of the same over the "
        "classes. The scores come from the bus as it is at that hit.\n\nThis holds at any scale and "
        "however far `x` is from the means, so add the logarithms, and subtract the largest sum before "
        "raising e to each.",
        mathworks("ClassificationNaiveBayes", "classificationnaivebayes-class"),
    ),
    Rule(
        "bayes.precision",
        "The arithmetic is in double precision throughout, exp and log included, and a small score is not "
        "rounded to 0 while a double can hold it.",
        "An error in one density is multiplied by the number of predictors, and a small score may meet a "
        "large cost.",
    ),
    Rule(
        "bayes.live-classes",
        "A class is live when the bus's `CanPredict` is 1, its prior is above 0 and its first mean is not "
        "NaN. Any other class scores 0, and has no part in the others' scores.",
        "A class that has not been fitted has no density yet.",
    ),
    Rule(
        "bayes.variance-floor",
        "For each predictor, let V be its variance in the mixture of the live classes: the sum of q (σ² + "
        "(μ − m)²), where q is the prior scaled to sum to 1 over them, and m is the sum of q μ. A density "
        "uses the variance max(σ², 1e-9 V). A predictor whose V is 0 is skipped. No case needs the floor "
        "where V is between 0 and 1e-310, since a double holds too few of its digits.",
        "Every class has a deviation of 0 after its first row. This floor does not depend on units, and "
        "follows from the bus alone.",
    ),
    Rule(
        "bayes.no-scores",
        "An observation has no scores when a predictor is NaN, when no class is live, or when a live class "
        "has a NaN among its means. Each block says what it does with one.",
        "Guessing a missing value would hide it.",
    ),
    Rule(
        "bayes.infinite-predictor",
        "Fit, Predict and Per Observation Loss refuse a predictor that is infinite, or above 1e100 in size, "
        "as `infinite-predictor` in mid-run, whatever the state of the model.",
        "Its square would ruin the model for good.",
    ),
    Rule(
        "bayes.cost",
        "`Cost` is empty, as by default, or a K by K matrix of numbers, 0 or more; anything else is refused "
        "as `cost`. Entry (i, k) is the cost of giving class k to an observation of class i. When it is "
        "empty, every error costs 1. The expected cost of class k is the sum over i of score i times entry "
        "(i, k).",
        "The bus carries no costs, so the blocks that need them take a config.",
    ),
    Rule(
        "bayes.optional-inputs",
        "On Fit and Update Metrics, `Show Weights Input` adds the input `w`, and `Show Reset Input` the "
        "input `reset`. Both are `off` by default. `w` has the shape of `y`, or is refused as `w-shape`. "
        "`reset` is a scalar, or is refused as `reset-shape`.\n\nA weight that is negative or above 1e100 "
        "is refused as `bad-weight` in mid-run. An observation whose weight is NaN, or below 1e-100, is "
        "left out. Without `w`, every weight is 1.",
        "MathWorks asks for positive weights, and does not say what becomes of others. These bounds keep "
        "the ratio of two weights finite.",
    ),
]


def half_fitted(steps: int) -> Bus:
    """Class 2 has a prior but no rows yet."""
    return model(steps, [[0.5], [NAN], [2]], [[0.8], [NAN], [1.1]], [0.2, 0.5, 0.3])


def twins(steps: int) -> Bus:
    """Classes 2 and 3 have the same numbers, so they tie in any arithmetic."""
    return model(steps, [[-4], [1], [1]], [[1], [2], [2]], [0.5, 0.25, 0.25])


def bus_refusals(block: Block, inputs: Signals, rules: str) -> Iterator[Case]:
    """`inputs` would run, with three classes and two predictors."""
    steps, fields = inputs["x"].steps, inputs["mdl"].fields
    for name, title, bus in [
        ("other-bus", "A bus of two scalars", Bus({"a": signal([0] * steps), "b": signal([0] * steps)})),
        ("no-bus", "A matrix in place of the bus", signal([0] * steps)),
        ("bus-of-two-classes", "A model of two classes, for three", moving_model(1, steps, count=2)),
        ("bus-of-other-width", "A model of three predictors, for two", moving_model(1, steps, predictors=3)),
        ("bus-field-type", "IsWarm is a double", Bus({**fields, "IsWarm": signal([1] * steps)})),
    ]:
        yield block.refuses(name, title, rules, "wrong-bus", {**inputs, "mdl": bus})

"""Per Observation Loss. No source has it read a naive Bayes bus, so every case on that bus is a reference one."""

from collections.abc import Iterator

from suite.blocks import _bayes as shared
from suite.blocks._names import FAMILY, MARGIN_LOSSES, ODD_NAMES
from suite.blocks._refusals import class_name_refusals
from suite.cases import NEAR_ZERO, SAMPLING_TIME, TIGHT, Block, Case
from suite.oracles.losses import per_observation_loss
from suite.rules import Rule, mathworks
from suite.signals import INFINITY, NAN, edited, example_bus, signal, transposed
from suite.streams import model, scored_stream

BLOCK = Block(
    f"{FAMILY}/Per_Observation_Loss", per_observation_loss, shared.SCORES_SOURCE, {"loss": NEAR_ZERO}
)
PAGE = mathworks("Per Observation Loss", "perobservationloss")
HINGE = {"Loss Function": "hinge"}

SECTION = "Per Observation Loss"
RULES = [
    Rule("loss.warm-up", "The output `IsWarm` is the model's, and while it is 0 every loss reads −1.", PAGE),
    Rule(
        "loss.choices",
        "`Loss Function` is `classiferror` (the default), `binodeviance`, `exponential`, `hinge`, `logit` "
        "or `quadratic`. With `Observations In` set to `columns` in place of `rows`, each column of `x` is "
        "an observation.",
        PAGE,
    ),
    Rule(
        "loss.unknown-label", "A label that is not one of `Class Names` is refused as `unknown-label`.", PAGE
    ),
    Rule(
        "loss.naive-bayes",
        "The block reads a naive Bayes bus on `mdl`. For the n observations of `x`, the output `loss`, n by "
        "1, has each one's loss as Update Metrics defines it, with no weight, even where the class has a "
        "prior of 0. A `y` that is not n by 1 is refused as `y-shape`. The block keeps nothing between "
        "hits.",
        "MathWorks does not list naive Bayes for this block, but every learner can then feed a drift "
        "detector.",
    ),
    Rule(
        "loss.missing",
        "An observation with a NaN label or no scores reads −1. Labels are checked at every hit, warm or "
        "not, except in a row with a NaN predictor.",
        "−1 is the blocks' stand-in for NaN, and a wrong label should stop the run where it first appears.",
    ),
]


def cases() -> Iterator[Case]:
    case, rule = BLOCK.runs, "loss.naive-bayes"
    warming = scored_stream(81, 6, rows=3, is_warm=[0, 1, 1, 0, 1, 1])
    yield case(
        "defaults",
        "Errors, and −1 whenever the bus is not warm",
        f"{rule} loss.warm-up loss.choices",
        warming,
    )
    for name in MARGIN_LOSSES:
        yield case(
            name,
            f"The loss {name} of each row",
            f"{rule} loss.choices",
            scored_stream(82, 4, rows=4),
            {"Loss Function": name},
        )
    stream = scored_stream(83, 4, rows=3, names=ODD_NAMES)
    configs = HINGE | {"Class Names": ODD_NAMES, "Observations In": "columns"}
    yield case(
        "columns",
        "x is P by n",
        f"{rule} loss.choices bayes.own-configs",
        stream | {"x": transposed(stream["x"])},
        configs,
    )
    stream = scored_stream(84, 4, rows=2)
    gaps = stream | {
        "x": edited(stream["x"], {(0, 1, 0): NAN, (3, 0, 1): NAN}),
        "y": edited(stream["y"], {(1, 0): NAN, (3, 0): 9}),
    }
    yield case(
        "missing-values",
        "A NaN gives −1 for its own row alone",
        f"{rule} loss.missing bayes.no-scores",
        gaps,
        HINGE,
    )
    unfitted = {"mdl": shared.half_fitted(3), "x": signal([0, 1, 2]), "y": signal([1, 2, 3])}
    yield case(
        "unfitted-class",
        "A class with no rows has a score of 0",
        f"{rule} bayes.live-classes",
        unfitted,
        HINGE,
    )
    extremes = model(4, [[0], [10], [20]], 1, [0.5, 0.5, 0])
    inputs = {"mdl": extremes, "x": signal([-1000, 1000, 20, 4.5]), "y": signal([1, 1, 3, 2])}
    for name in ("hinge", "logit"):
        yield case(
            f"{name}-of-sure-scores",
            "Scores of exactly 1 and 0, and a prior of 0",
            f"{rule} bayes.live-classes",
            inputs,
            {"Loss Function": name},
        )
    # 1 + exp(−s) lies either side of √2, where a logarithm that splits off powers of two is at its worst.
    yield case(
        "eleven-digits",
        "The logit loss is right to eleven digits",
        f"{rule} bayes.precision",
        {"mdl": model(2, [[0], [1]], 1, [0.5, 0.5]), "x": signal([2.5, 2.51]), "y": signal([2, 2])},
        {"Loss Function": "logit", "Class Names": [1, 2]},
        tolerances={"loss": TIGHT},
    )
    yield case(
        "slow",
        "Losses hold for two steps",
        f"{rule} common.hold",
        scored_stream(85, 5),
        HINGE | {SAMPLING_TIME: 0.2},
    )
    yield from _refusals()


def _refusals() -> Iterator[Case]:
    stream, refuses, rule = scored_stream(86, 4, rows=2), BLOCK.refuses, "loss.naive-bayes"
    yield from BLOCK.common_refusals(stream)
    yield from class_name_refusals(BLOCK, stream, "bayes.own-configs")
    yield from shared.bus_refusals(BLOCK, stream, "bayes.own-configs")
    yield refuses("x-bus", "x is a bus", "bayes.own-configs", "x-shape", stream | {"x": example_bus()})
    yield refuses(
        "y-row", "The labels are in a row", rule, "y-shape", stream | {"y": transposed(stream["y"])}
    )
    yield refuses(
        "mincost",
        "mincost is not a choice here",
        "loss.choices common.configs",
        "bad-config",
        stream,
        {"Loss Function": "mincost"},
    )
    cold = scored_stream(86, 4, rows=2, is_warm=0)
    for name, title, inputs, label in [
        ("unknown-label", "A label that is not a class", stream, 4),
        ("infinite-label", "An infinite label", stream, INFINITY),
        ("unknown-label-while-cold", "A wrong label before the bus is warm", cold, 0),
    ]:
        spoilt = inputs | {"y": edited(inputs["y"], {(2, 1): label})}
        yield refuses(
            name, title, f"{rule} loss.unknown-label loss.missing", "unknown-label", spoilt, HINGE, step=2
        )
    spoilt = cold | {"x": edited(cold["x"], {(1, 0, 1): -INFINITY})}
    yield refuses(
        "infinite-predictor",
        "An infinite predictor, warm or not",
        "bayes.infinite-predictor",
        "infinite-predictor",
        spoilt,
        step=1,
    )

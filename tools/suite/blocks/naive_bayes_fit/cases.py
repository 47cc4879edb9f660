"""The cases of Naive Bayes Fit."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from blockproof.signals import Bus
from suite.blocks._names import ODD_NAMES, RESET_ON, WARMUP, WEIGHTS_ON
from suite.blocks.naive_bayes_fit.block import BLOCK
from suite.blocks.naive_bayes_fit.refusals import refusals
from suite.cases import RELATIVE, SAMPLING_TIME, Case, only_fields
from suite.signals import INFINITY, NAN, Signals, columns, edited, signal
from suite.streams import iris, labelled, weights

# No source says how MajorityClass counts, or gives the formula of an empirical Prior.
_DOCUMENTED = only_fields("DistrMean", "DistrStd", "CanPredict", "IsWarm")


def cases() -> Iterator[Case]:
    yield from _required()
    yield from _published()
    yield from _chosen()
    yield from refusals()


def _required() -> Iterator[Case]:
    """Each starts with a chunk that has every class, since no source says what an unfitted class shows."""

    def case(name: str, title: str, rules: str, inputs: Signals, configs: Any = (), **more: Any) -> Case:
        configs = {WARMUP: 6, **dict(configs)}
        rules = f"fit.moments {rules}"
        return BLOCK.runs(name, title, rules, inputs, configs, judged=_DOCUMENTED, **more)

    stream = labelled(1, 12, rows=3)
    yield case(
        "moments",
        "Means and deviations follow the stream",
        "fit.chunk bayes.bus common.fresh-state",
        stream,
    )
    yield case("one-predictor", "One predictor gives a column", "bayes.bus", labelled(2, 5, 4, 1))
    wide = labelled(3, 3, 8, 6, [1, 2, 3, 4, 5])
    yield case(
        "five-classes", "Five classes and six predictors", "fit.chunk", wide, {"Class Names": [1, 2, 3, 4, 5]}
    )
    yield case(
        "class-order",
        "Rows follow Class Names, not the sorted labels",
        "bayes.class-names",
        labelled(4, 4, 4, names=[0.5, 10, -3]),
        {"Class Names": ODD_NAMES},
    )
    for period, title in [
        (9, "Warm at the chunk that ends the warm-up"),
        (10, "Not warm one row short of it"),
        (0, "Warm at once with no warm-up"),
    ]:
        yield case(f"warm-up-{period}", title, "fit.warm-up", labelled(5, 5, 3, 1), {WARMUP: period})
    short = labelled(6, 4, 3)
    yield case(
        "unit-weights",
        "Weights of 1 change nothing",
        "fit.optional-inputs",
        short | {"w": columns([[1] * 3] * 4)},
        WEIGHTS_ON,
    )
    yield case(
        "reset-not-positive",
        "A reset of 0 or less does nothing",
        "fit.optional-inputs",
        short | {"reset": signal([0, -1, 0, -0.5])},
        RESET_ON,
    )
    yield case(
        "period-of-one-step", "A sampling time of one step", "common.every-step", short, {SAMPLING_TIME: 0.1}
    )

    two = {"Class Names": [10, -3]}
    x, y = np.array([[1, 7], [2, 8], [3, 9]]), columns([[10, -3]] * 3)
    tiny = {"mdl.DistrMean": RELATIVE, "mdl.DistrStd": {"relative": 1e-9, "absolute": 1e-20}}
    yield case(
        "tiny-scale",
        "Predictors near 1e-8 keep their digits",
        "",
        {"x": columns(x / 1e8), "y": y},
        two,
        tolerances=tiny,
    )
    offset = {
        "mdl.DistrMean": {"relative": 1e-14},
        "mdl.DistrStd": {"absolute": 1e-6, "reason": "Doubles near 1.7e9 are 2.4e-7 apart."},
    }
    yield case(
        "timestamps",
        "A spread of 1 about 1.7e9 is not lost",
        "",
        {"x": columns(x + 1.7e9), "y": y},
        two,
        tolerances=offset,
    )
    constant = {"x": columns([[5, 1], [5, 2], [5, 3]]), "y": y}
    yield case("constant-in-class", "A constant predictor has a deviation of 0", "", constant, two)
    absent = {
        "x": columns([[0, 5, 10], [1, 2, 0.5], [11, 12, 9]]),
        "y": columns([[1, 2, 3], [1, 1, 1], [3, 3, 3]]),
    }
    yield case(
        "class-absent-from-chunk",
        "A class that a chunk lacks keeps its numbers",
        "fit.chunk",
        absent,
    )
    flowers, species = iris()
    mixed = np.arange(150).reshape(3, 50).T.reshape(5, 30)
    yield case(
        "iris",
        "Fisher's iris, in five chunks",
        "fit.chunk",
        {"x": signal(flowers[mixed]), "y": columns(species[mixed])},
    )


def _published() -> Iterator[Case]:
    # A bus has two classes at least, and only this one's figures are published.
    lengths = iris()[0][:50, 2]
    inputs = {"x": columns([[*lengths, *lengths]]), "y": columns([[1] * 50 + [2] * 50])}
    figures = {"DistrMean": columns([[1.4620] * 2]), "DistrStd": columns([[0.1737 * (49 / 50) ** 0.5] * 2])}
    rounded = {"relative": 0, "absolute": 5e-5, "reason": "The figure is published to four decimals."}
    yield BLOCK.runs(
        "setosa-petal-length",
        "The petal lengths of the 50 setosa flowers, given to each of two classes",
        "fit.moments",
        inputs,
        {"Class Names": [1, 2]},
        judged=lambda _: {"mdl": Bus(figures)},
        tolerances={"mdl.DistrMean": rounded, "mdl.DistrStd": rounded},
        published="The MathWorks page for fitcnb gives the mean 1.4620 and the deviation 0.1737. That deviation "
        "divides by n − 1, so here it is multiplied by √(49/50)",
    )


def _chosen() -> Iterator[Case]:
    """Where it can, a case starts with every class, so that it turns on its own rule alone."""
    case, quick, single = BLOCK.runs, {WARMUP: 5}, labelled(10, 9)
    custom = quick | {"Prior": "custom", "Prior Values": [0.3, 0, 0.1]}
    yield case(
        "initial", "The bus before the first step", "fit.unfitted common.bus-initial", labelled(7, 1, 3)
    )
    yield case(
        "initial-custom-prior",
        "A custom prior holds before the first step",
        "fit.unfitted fit.fixed-prior common.bus-initial",
        labelled(7, 1, 3),
        custom,
    )
    yield case(
        "empirical-prior",
        "The prior is each class's share of the rows so far",
        "fit.empirical-prior fit.majority",
        labelled(1, 12, rows=3),
        quick,
    )
    yield case("row-by-row", "One row a step", "fit.unfitted fit.majority bayes.bus", labelled(7, 30), quick)
    late = {"x": signal([0, 1, 10, 11, 2, 5, 6]), "y": signal([1, 1, 3, 3, 1, 2, 2])}
    yield case(
        "late-class", "Not warm until the last class comes", "fit.every-class fit.unfitted", late, {WARMUP: 0}
    )
    ties = {
        "x": labelled(7, 4, 3, 1)["x"],
        "y": columns([[0.5, -3, 10], [0.5, -3, -3], [0.5, 10, 10], [0.5, -3, 0.5]]),
    }
    yield case(
        "majority-ties",
        "The majority is a position, and a tie goes to the earliest",
        "fit.majority bayes.own-configs",
        ties,
        {"Class Names": [[name] for name in ODD_NAMES]},
    )
    # 999 rows that count, and then the thousandth.
    long = labelled(8, 4, 333, 1)
    yield case(
        "default-warm-up",
        "Warm at row 1000, and not at row 999",
        "fit.every-class fit.left-out",
        long | {"y": edited(long["y"], {(3, range(1, 333)): 0})},
    )

    stream = labelled(9, 7, 3)
    weighted = stream | {"w": weights(9, 7, 3)}
    yield case(
        "weights",
        "Weighted moments, priors and majority",
        "fit.weights fit.majority fit.every-class",
        weighted,
        {WARMUP: 10} | WEIGHTS_ON,
    )
    whole = {port: signal(each.values.reshape(1, 21, -1)) for port, each in weighted.items()}
    yield case(
        "weights-in-one-chunk",
        "The same rows in one chunk give the same model",
        "fit.weights",
        whole,
        quick | WEIGHTS_ON,
    )
    dropped = single | {"w": signal([1, 1e-100, 2, 0, NAN, 0.9e-100, 0.5, 1, 1])}
    yield case(
        "weights-left-out",
        "Weights of 0, NaN and under 1e-100 are left out",
        "bayes.optional-inputs fit.unfitted",
        dropped,
        quick | WEIGHTS_ON,
    )
    largest = {
        "x": columns([[1e100, 3], [-1e100, 4]]),
        "y": columns([[1, 2]] * 2),
        "w": columns([[1, 1e100], [3, 1e100]]),
    }
    yield case(
        "largest-values",
        "Predictors and weights of 1e100 are learned",
        "bayes.infinite-predictor bayes.optional-inputs",
        largest,
        {"Class Names": [1, 2]} | WEIGHTS_ON,
    )
    extreme = {"x": columns([[1, 2, 3, 5]]), "y": columns([[1e100, -1e100, 1e100, 0]])}
    yield case(
        "largest-labels",
        "Labels of 0 and ±1e100",
        "bayes.own-configs",
        extreme,
        {"Class Names": [0, 1e100, -1e100]},
    )
    yield case(
        "uniform-prior",
        "A uniform prior does not move",
        "fit.fixed-prior fit.majority",
        stream,
        quick | {"Prior": "uniform"},
    )

    gaps = edited(stream["x"], {(1, 1, 0): NAN, (2, 0, 1): NAN, 3: NAN})
    yield case(
        "missing-predictors",
        "Rows with a NaN are left out",
        "fit.left-out",
        stream | {"x": gaps},
        {WARMUP: 8},
    )
    strays = edited(stream["y"], {(1, 0): 4, (1, 2): NAN, (2, 1): 1.5, (4, 1): INFINITY})
    yield case(
        "unknown-labels",
        "Labels that are not classes are left out",
        "fit.left-out",
        stream | {"y": strays},
        {WARMUP: 7},
    )

    pulses = stream | {"y": columns([[3, 1, 2]] * 7), "reset": signal([1, 0, 0.001, NAN, 2, 2, 0])}
    yield case(
        "reset", "A reset is a level, and comes before the step's data", "fit.reset", pulses, quick | RESET_ON
    )
    yield case(
        "custom-prior",
        "A custom prior is scaled to sum to 1, and outlasts a reset",
        "fit.fixed-prior fit.reset",
        pulses,
        custom | RESET_ON,
    )
    empty = single | {"y": edited(single["y"], {4: NAN}), "reset": signal(np.arange(9) == 4, "bool")}
    yield case(
        "reset-to-untrained",
        "A reset with nothing to fit shows the untrained bus",
        "fit.reset fit.unfitted fit.left-out common.inputs",
        empty,
        {WARMUP: 3} | RESET_ON,
    )
    slow = stream | {"x": edited(stream["x"], {1: INFINITY}), "reset": signal(np.arange(7) == 3)}
    yield case(
        "slow",
        "Between hits, data, bad values and resets all pass unseen",
        "common.hold",
        slow,
        quick | RESET_ON | {SAMPLING_TIME: 0.2},
    )

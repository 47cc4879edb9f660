"""The cases of Update Metrics."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from suite.blocks import _bayes as shared
from suite.blocks._names import FAMILY, MARGIN_LOSSES, ODD_NAMES, RESET_ON, UNEQUAL_COSTS, WEIGHTS_ON
from suite.blocks._refusals import class_name_refusals, cost_refusals, optional_input_refusals
from suite.cases import NEAR_ZERO, SAMPLING_TIME, Block, Case
from suite.oracles.losses import update_metrics
from suite.signals import INFINITY, NAN, columns, edited, signal, transposed
from suite.streams import iris, iris_model, labelled, model, scored_stream, weights

BLOCK = Block(
    f"{FAMILY}/Update_Metrics",
    update_metrics,
    f"{shared.SCORES_SOURCE}, and each mean summed afresh from its losses",
    {"metrics": NEAR_ZERO},
)
WINDOW = "Metrics Window Size"
CHUNKS = {"Chunks": "on"}
IN_COLUMNS = {"Observations In": "columns"}


def _metric(name: str, window: int) -> dict[str, Any]:
    return {"Metric": name, WINDOW: window}


def cases() -> Iterator[Case]:
    yield from _required()
    yield from _chosen()
    yield from _chunks()
    yield from _refusals()


def _required() -> Iterator[Case]:
    case, means = BLOCK.runs, "metrics.cumulative metrics.window"
    for name in ("classiferror", "mincost", *MARGIN_LOSSES):
        stream = scored_stream(41, 18, is_warm=np.arange(18) >= 2)
        yield case(
            name,
            f"The loss {name}, over windows of five, under a moving prior",
            f"metrics.losses metrics.warm-up {means} bayes.posterior",
            stream,
            _metric(name, 5),
        )
    steady = model(
        202, [[0], [1.3], [2.6]], [[1], [0.9], [1.2]], [0.2, 0.3, 0.5], is_warm=np.arange(202) >= 1
    )
    yield case(
        "defaults",
        "As inserted: the error rate, and a first window at the 200th loss",
        f"metrics.ports metrics.losses {means} bayes.bus",
        {"mdl": steady, **labelled(42, 202, predictors=1)},
    )
    hinge = _metric("hinge", 3)
    yield case(
        "never-warm",
        "Both figures stay at −1",
        "metrics.warm-up metrics.ports",
        scored_stream(43, 5, is_warm=0),
        hinge,
    )
    yield case(
        "warm-from-the-start",
        "The first loss of a run sets Cumulative",
        "common.fresh-state metrics.cumulative",
        scored_stream(44, 5),
        hinge,
    )
    yield case(
        "window-of-one",
        "A window of one is the latest loss",
        means,
        scored_stream(45, 5),
        _metric("hinge", 1),
    )
    yield case(
        "window-of-two",
        "A window of two holds on every other step",
        means,
        scored_stream(46, 7),
        _metric("quadratic", 2),
    )
    yield case(
        "window-never-full",
        "One loss short of a window",
        "metrics.warm-up metrics.window",
        scored_stream(47, 5),
        _metric("logit", 6),
    )
    even = {"mdl": model(7, [[0, 0.4], [1.3, 1.7]], 1, [0.5, 0.5]), **labelled(48, 7, names=[1, 2])}
    yield case(
        "equal-priors",
        "Under equal priors, Window is a plain mean",
        means,
        even,
        {**hinge, "Class Names": [1, 2]},
    )
    right = {
        "mdl": model(4, [[0], [10], [20]], 1, [0.2, 0.3, 0.5]),
        "x": signal([0, 10, 20, 1]),
        "y": signal([1, 2, 3, 1]),
    }
    yield case("no-errors", "A true 0 is not shown as −1", f"metrics.warm-up {means}", right, {WINDOW: 2})
    far = right | {"x": signal([1000, -1000, 60, 14]), "y": signal([3, 1, 2, 2])}
    yield case(
        "far-from-the-data",
        "Losses where every density underflows",
        "metrics.losses bayes.posterior",
        far,
        _metric("hinge", 2),
    )
    tied = {"mdl": shared.twins(4), "x": signal([1, 1, 2, -4]), "y": signal([2, 3, 3, 1])}
    yield case(
        "tie", "Of two identical classes, only the earlier is right", "metrics.losses", tied, {WINDOW: 1}
    )
    yield case(
        "class-order",
        "Class Names as a column, out of order",
        "bayes.class-names",
        scored_stream(49, 7, names=ODD_NAMES),
        {**hinge, "Class Names": [[name] for name in ODD_NAMES]},
    )

    stream = scored_stream(50, 10)
    strays = stream | {"y": edited(stream["y"], {0: 4, 3: 0, 4: 2.5, 7: NAN})}
    yield case(
        "unknown-labels",
        "A label that is not a class takes no place in the window",
        "metrics.left-out",
        strays,
        hinge,
    )
    ruled_out = model(7, [[0], [1], [2]], 1, [[0, 0.4, 0.6]] * 4 + [[0.3, 0, 0.7]] * 3)
    inputs = {
        "mdl": ruled_out,
        "x": signal([0, 1.2, 0.4, 2, 0.1, 1, 2.5]),
        "y": signal([1, 2, 1, 3, 1, 2, 3]),
    }
    yield case(
        "zero-prior",
        "A class is left out while its prior is 0",
        "metrics.left-out",
        inputs,
        _metric("hinge", 2),
    )
    short = scored_stream(51, 4, predictors=3)
    yield case(
        "columns",
        "The observation is a column",
        "metrics.columns",
        short | {"x": transposed(short["x"])},
        {**hinge, **IN_COLUMNS},
    )
    yield case(
        "negative-period",
        "Any negative sampling time is a hit at every step",
        "common.every-step",
        short,
        {**hinge, SAMPLING_TIME: -2.5},
    )


def _chosen() -> Iterator[Case]:
    case, hinge, stream = BLOCK.runs, _metric("hinge", 3), scored_stream(52, 12)
    gaps = stream | {
        "x": edited(stream["x"], {(0, 0, 1): NAN, (3, 0, 0): INFINITY, (4, 0, 1): -1e200, 8: NAN})
    }
    yield case(
        "unscorable",
        "Missing and infinite predictors are left out",
        "metrics.no-scores bayes.no-scores",
        gaps,
        hinge,
    )
    hollow = {
        "mdl": model(4, [[0], [1], [2]], 1, [0.2, 0.3, 0.5], can_predict=[0, 1, 0, 1]),
        **labelled(53, 4, predictors=1),
    }
    yield case(
        "warm-but-untrained",
        "A bus that cannot predict gives no losses",
        "metrics.no-scores bayes.live-classes",
        hollow,
        _metric("hinge", 2),
    )
    unfitted = {"mdl": shared.half_fitted(4), **labelled(54, 4, predictors=1)}
    yield case(
        "unfitted-class",
        "A class with a prior but no rows counts, with a score of 0",
        "bayes.live-classes",
        unfitted,
        hinge,
    )
    costs = {"Cost": UNEQUAL_COSTS}
    yield case(
        "mincost-with-costs",
        "The least expected cost",
        "metrics.cost bayes.cost",
        stream,
        {**_metric("mincost", 3), **costs},
    )
    yield case(
        "classiferror-ignores-costs",
        "The largest score decides, whatever the costs",
        "metrics.cost",
        stream,
        {WINDOW: 3, **costs},
    )
    spike = {
        "mdl": model(8, [[0], [10]], 1, [0.4, 0.6]),
        "x": signal([5, *[1.1, 9] * 3, 1]),
        "y": signal([1, 1, 2, 1, 2, 1, 2, 1]),
    }
    steep = {**_metric("mincost", 4), "Class Names": [1, 2], "Cost": [[0, 1e17], [1e17, 0]]}
    yield case(
        "large-loss-leaves",
        "A loss of 4e16 leaves no trace in the next window",
        "metrics.window metrics.cost",
        spike,
        steep,
    )

    yield case(
        "weights",
        "A weight counts in both figures",
        "metrics.chunks bayes.optional-inputs",
        stream | {"w": weights(55, 12)},
        hinge | WEIGHTS_ON,
    )
    dropped = stream | {"w": signal([0, 1e-100, 1e-100, NAN, 0.9e-100, 3e-100, 1e100, 1, 0, 1, 2, 1])}
    yield case(
        "extreme-weights",
        "Weights at and past both limits",
        "metrics.chunks bayes.optional-inputs",
        dropped,
        _metric("hinge", 1) | WEIGHTS_ON,
    )
    pulses = stream | {"reset": signal([0, 0, 0, -1, 0.001, 0, NAN, 0, 1, 1, 0, 0])}
    yield case(
        "reset",
        "A reset clears a half-filled window, and then scores",
        "metrics.clearing",
        pulses,
        hinge | RESET_ON,
    )
    nothing = stream | {"y": edited(stream["y"], {4: NAN}), "reset": signal(np.arange(12) == 4, "bool")}
    yield case(
        "reset-with-nothing-to-score",
        "Both figures return to −1",
        "metrics.clearing common.inputs",
        nothing,
        hinge | RESET_ON,
    )
    cooling = scored_stream(56, 11, is_warm=[1, 1, 1, 1, 0, 0, 1, 1, 1, 0, 1])
    yield case("bus-cools", "The block starts again when the bus does", "metrics.clearing", cooling, hinge)
    slow = stream | {"reset": signal(np.arange(12) == 5)}
    yield case(
        "slow",
        "The window counts hits, not steps",
        "common.hold",
        slow,
        hinge | RESET_ON | {SAMPLING_TIME: 0.2},
    )


def _chunks() -> Iterator[Case]:
    case, stream = BLOCK.runs, scored_stream(61, 6, rows=4, is_warm=[0, 1, 1, 1, 1, 1])
    for name, title, size in [
        ("chunks-fill-window", "Two chunks make a window exactly", 8),
        ("chunks-overfill-window", "The oldest losses are dropped, and none is carried over", 5),
        ("chunk-larger-than-window", "Only a chunk's last losses make the window", 3),
    ]:
        yield case(name, title, "metrics.chunks", stream, {**_metric("hinge", size), **CHUNKS})
    configs = {**_metric("quadratic", 5), **CHUNKS}
    ragged = stream | {
        "x": edited(stream["x"], {(1, 0, 0): NAN, 3: NAN}),
        "y": edited(stream["y"], {(2, 3): 7}),
        "w": edited(weights(62, 6, 4), {(4, 1): 0}),
    }
    yield case(
        "weighted-chunks",
        "Weights share out a class's prior, among the rows that count",
        "metrics.chunks",
        ragged,
        configs | WEIGHTS_ON,
    )
    ruled_out = {"mdl": model(3, [[0], [1], [2]], 1, [0.4, 0, 0.6]), **labelled(63, 3, 4, 1)}
    yield case(
        "chunks-with-zero-prior",
        "Rows that are left out add nothing to a chunk's weight",
        "metrics.chunks metrics.left-out",
        ruled_out,
        configs,
    )
    yield case(
        "chunks-in-columns",
        "x is P by n, and y is still a column",
        "metrics.chunks metrics.columns",
        stream | {"x": transposed(stream["x"])},
        configs | IN_COLUMNS,
    )

    flowers, species = iris()
    yield case(
        "iris-edge",
        "The mean hinge loss on Fisher's iris, from MathWorks' published edge",
        "metrics.chunks metrics.losses bayes.posterior",
        {"mdl": iris_model(1), "x": signal([flowers]), "y": columns([species])},
        {**_metric("hinge", 150), **CHUNKS},
        judged=lambda _: {"metrics": signal([[0.0528, 0.0528]])},
        tolerances={
            "metrics": {
                "relative": 0,
                "absolute": 2.5e-5,
                "reason": "The edge is published to four decimals.",
            }
        },
        published="The MathWorks page for resubEdge of ClassificationNaiveBayes gives the edge 0.8944: the mean of the "
        "true class's score less the best other. No flower has three classes in play, so the mean hinge "
        "loss is (1 − edge)/2",
    )


def _refusals() -> Iterator[Case]:
    stream, refuses = scored_stream(71, 3), BLOCK.refuses
    yield from BLOCK.common_refusals(stream)
    yield from class_name_refusals(BLOCK, stream, "bayes.class-names")
    yield from shared.bus_refusals(BLOCK, stream, "bayes.bus")
    yield from cost_refusals(BLOCK, stream)
    yield from optional_input_refusals(BLOCK, stream)
    pairs = scored_stream(71, 3, rows=2)
    yield refuses("x-matrix", "x has two rows", "metrics.ports", "x-shape", stream | {"x": pairs["x"]})
    yield refuses("y-column", "y has two labels", "metrics.ports", "y-shape", stream | {"y": pairs["y"]})
    yield refuses(
        "x-row-for-columns",
        "x is a row where a column is due",
        "metrics.columns metrics.chunks",
        "x-shape",
        stream,
        IN_COLUMNS,
    )
    yield refuses(
        "y-short",
        "One label for a chunk of two",
        "metrics.chunks",
        "y-shape",
        pairs | {"y": stream["y"]},
        CHUNKS,
    )
    for name, size in [("empty", 0), ("negative", -5), ("fractional", 2.5)]:
        yield refuses(
            f"{name}-window",
            f"A window size of {size}",
            "metrics.window",
            "window-size",
            stream,
            {WINDOW: size},
        )
    # No machine has this much, so an implementation that tries to allocate it fails at once.
    yield refuses(
        "vast-window", "A window of 2^52 losses", "common.too-large", "too-large", stream, {WINDOW: 2**52}
    )
    yield refuses(
        "unknown-metric",
        "A Metric that is not a choice",
        "common.configs",
        "bad-config",
        stream,
        {"Metric": "accuracy"},
    )

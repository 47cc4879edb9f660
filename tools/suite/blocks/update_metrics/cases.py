"""The cases of Update Metrics."""

from collections.abc import Iterator

import numpy as np

from suite.blocks import _bayes as shared
from suite.blocks._names import MARGIN_LOSSES, ODD_NAMES, RESET_ON, UNEQUAL_COSTS, WEIGHTS_ON
from suite.blocks.update_metrics.block import BLOCK, IN_COLUMNS, WINDOW, metric_over
from suite.blocks.update_metrics.chunks import chunk_cases
from suite.blocks.update_metrics.refusals import refusals
from suite.cases import SAMPLING_TIME, Case
from suite.signals import INFINITY, NAN, edited, signal, transposed
from suite.streams import labelled, model, scored_stream, weights


def cases() -> Iterator[Case]:
    yield from _required()
    yield from _chosen()
    yield from chunk_cases()
    yield from refusals()


def _required() -> Iterator[Case]:
    case, means = BLOCK.runs, "metrics.cumulative metrics.window"
    for name in ("classiferror", "mincost", *MARGIN_LOSSES):
        stream = scored_stream(41, 18, is_warm=np.arange(18) >= 2)
        yield case(
            name,
            f"The loss {name}, over windows of five, under a moving prior",
            f"metrics.losses metrics.warm-up {means} bayes.posterior",
            stream,
            metric_over(name, 5),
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
    hinge = metric_over("hinge", 3)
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
        metric_over("hinge", 1),
    )
    yield case(
        "window-of-two",
        "A window of two holds on every other step",
        means,
        scored_stream(46, 7),
        metric_over("quadratic", 2),
    )
    yield case(
        "window-never-full",
        "One loss short of a window",
        "metrics.warm-up metrics.window",
        scored_stream(47, 5),
        metric_over("logit", 6),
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
        metric_over("hinge", 2),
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
        metric_over("hinge", 2),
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
    case, hinge, stream = BLOCK.runs, metric_over("hinge", 3), scored_stream(52, 12)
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
        metric_over("hinge", 2),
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
        {**metric_over("mincost", 3), **costs},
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
    steep = {**metric_over("mincost", 4), "Class Names": [1, 2], "Cost": [[0, 1e17], [1e17, 0]]}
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
        metric_over("hinge", 1) | WEIGHTS_ON,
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

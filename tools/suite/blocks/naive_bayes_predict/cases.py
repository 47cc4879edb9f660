"""The cases of Naive Bayes Predict."""

from collections.abc import Iterator

import numpy as np

from suite.blocks import _bayes as shared
from suite.blocks._names import CAN_PREDICT_ON, ODD_NAMES, UNEQUAL_COSTS
from suite.blocks.naive_bayes_predict.block import BLOCK, COST, SCORE, stream_to_predict
from suite.blocks.naive_bayes_predict.refusals import refusals
from suite.cases import RELATIVE, SAMPLING_TIME, TIGHT, Case
from suite.signals import NAN, columns, edited, signal
from suite.streams import iris, iris_model, model

EVERY_OUTPUT = SCORE | COST | CAN_PREDICT_ON
TWO_CLASSES = {"Class Names": [10, -3]} | SCORE


def cases() -> Iterator[Case]:
    yield from _required()
    yield from _chosen()
    yield from refusals()


def _required() -> Iterator[Case]:
    case, scores = BLOCK.runs, "bayes.posterior predict.label predict.optional-outputs"
    yield case(
        "labels",
        "As inserted, the block gives labels alone",
        "predict.label bayes.posterior",
        stream_to_predict(21, 20),
    )
    yield case(
        "scores",
        "Posteriors from a model that changes at every step",
        scores,
        stream_to_predict(22, 12),
        SCORE,
    )
    yield case("costs", "Expected costs without the scores", scores, stream_to_predict(23, 6), COST)
    yield case(
        "chunk", "Four rows a step, with every output", scores, stream_to_predict(24, 4, 4), EVERY_OUTPUT
    )
    yield case(
        "not-warm",
        "A model predicts before it is warm",
        scores,
        stream_to_predict(25, 4, is_warm=0),
        CAN_PREDICT_ON,
    )
    yield case(
        "class-order",
        "Labels are Class Names, not positions",
        f"{scores} bayes.class-names",
        stream_to_predict(26, 3, 5),
        SCORE | {"Class Names": ODD_NAMES},
    )
    wide = stream_to_predict(27, 3, 3, predictors=11, count=5)
    yield case(
        "eleven-predictors",
        "Five classes and eleven predictors",
        scores,
        wide,
        SCORE | {"Class Names": [1, 2, 3, 4, 5]},
    )
    yield case(
        "nine-classes",
        "Nine classes",
        scores,
        stream_to_predict(29, 2, 3, 1, count=9),
        SCORE | {"Class Names": [*range(9)]},
    )
    yield case(
        "period-of-zero",
        "A sampling time of 0 is a hit at every step",
        "common.every-step predict.label",
        stream_to_predict(28, 5),
        {SAMPLING_TIME: 0},
    )
    flowers = iris()[0].reshape(3, 50, 4)
    yield case(
        "iris",
        "Fisher's iris, under the model of MathWorks' batch examples",
        scores,
        {"mdl": iris_model(3), "x": signal(flowers)},
        SCORE,
    )
    untrained = model(3, [[0], [1], [2]], 1, [0.5, 0.25, 0.25], can_predict=[0, 1, 0], is_warm=0)
    yield case(
        "can-predict",
        "CanPredict follows the model",
        "predict.optional-outputs",
        {"mdl": untrained, "x": signal([0, 2, 1])},
        CAN_PREDICT_ON,
        judged=lambda outputs: {"CanPredict": outputs["CanPredict"]},
    )

    far = {"mdl": model(4, [[0], [10]], 0.8, [0.5, 0.5]), "x": signal([20, 1000, -1000, 4])}
    yield case(
        "far-from-the-data", "Posteriors survive where every density underflows", scores, far, TWO_CLASSES
    )
    means, deviations, x = np.array([[2], [8]]), np.array([[0.8], [1.25]]), np.array([2, 8, 4.5, 4])
    tiny = {"mdl": model(4, means / 1e8, deviations / 1e8, [0.5, 0.5]), "x": signal(x / 1e8)}
    yield case("tiny-scale", "Predictors near 1e-8", scores, tiny, TWO_CLASSES)
    late = {"mdl": model(4, means + 1.7e9, deviations, [0.5, 0.5]), "x": signal(x + 1.7e9)}
    yield case("timestamps", "Predictors that differ by a few units near 1.7e9", scores, late, TWO_CLASSES)
    units = model(3, [[1e-6, 2e6], [3e-6, 1e6]], [[1e-6, 2e6], [2e-6, 5e5]], [0.3, 0.7])
    mixed = {"mdl": units, "x": signal([[1e-6, 1.5e6], [4e-6, 1.5e6], [2e-6, 3e6]])}
    yield case("mixed-units", "A large predictor does not drown a small one", scores, mixed, TWO_CLASSES)


def _chosen() -> Iterator[Case]:
    case, floor = BLOCK.runs, "bayes.variance-floor"
    yield case(
        "cost-matrix",
        "Unequal costs move the label off the largest score",
        "bayes.cost",
        stream_to_predict(31, 6, 4),
        EVERY_OUTPUT | {"Cost": UNEQUAL_COSTS},
    )
    tied = {"mdl": shared.twins(3), "x": signal([1, -4, 3])}
    yield case("tie", "Two identical classes: the earlier wins", "predict.ties", tied, SCORE)
    same_columns = {"Cost": [[0, 1, 1], [2, 0.5, 0.5], [3, 0.25, 0.25]]}
    yield case(
        "tie-in-cost",
        "Two classes that cost the same: the earlier wins",
        "predict.ties bayes.cost",
        stream_to_predict(32, 2, 4),
        COST | same_columns,
    )

    untrained = model(6, [[NAN]] * 3, NAN, 0, can_predict=0, is_warm=0, majority=[1, 2, 3, 0, 4, 2])
    inputs = {"mdl": untrained, "x": columns([[1, NAN]] * 6)}
    yield case(
        "untrained",
        "The majority class and zeros",
        "predict.untrained",
        inputs,
        EVERY_OUTPUT | {"Class Names": ODD_NAMES},
    )
    yield case(
        "unfitted-class",
        "A class with no rows scores 0",
        "bayes.live-classes",
        {"mdl": shared.half_fitted(3), "x": signal([0, 1.2, 11])},
        EVERY_OUTPUT,
    )
    first_unfitted = {
        "mdl": model(2, [[NAN], [0.5], [2]], [[NAN], [0.8], [1.1]], [0, 0.4, 0.6]),
        "x": signal([0, 3]),
    }
    yield case(
        "first-class-unfitted",
        "The first class has no rows and no prior",
        "bayes.live-classes",
        first_unfitted,
        SCORE,
    )
    ruled_out = model(3, [[0], [1], [500]], [[1], [0.5], [1]], [[0.4, 0.6, 0], [0, 0.5, 0.5], [0, 1, 0]])
    yield case(
        "zero-prior",
        "A class with a prior of 0 scores 0, even at its own mean",
        "bayes.live-classes",
        {"mdl": ruled_out, "x": signal([500, 0, 0])},
        SCORE,
    )
    none_live = model(
        3, [[1], [NAN], [NAN]], [[1], [NAN], [NAN]], [[1, 0, 0], [0, 0.25, 0.75], [0, 0.5, 0.5]], majority=1
    )
    yield case(
        "no-live-class",
        "The only fitted class has a prior of 0",
        "bayes.no-scores predict.no-scores",
        {"mdl": none_live, "x": signal([1, 1, 1])},
        EVERY_OUTPUT,
    )
    spoilt = model(2, [[[0, 1], [1, NAN], [2, 0]], [[0, 1], [1, 2], [2, 0]]], 1, [0.2, 0.3, 0.5])
    yield case(
        "spoilt-model",
        "A NaN in a fitted class spoils that step alone",
        "bayes.no-scores predict.no-scores",
        {"mdl": spoilt, "x": signal([[0, 1]] * 2)},
        SCORE,
    )
    gaps = stream_to_predict(33, 4, 2)
    gaps = {**gaps, "x": edited(gaps["x"], {(0, 0, 0): NAN, (1, 1): [1e100, NAN], 2: NAN})}
    yield case(
        "missing-predictors",
        "A NaN spoils its own row alone",
        "bayes.no-scores predict.no-scores",
        gaps,
        EVERY_OUTPUT,
    )

    constant = {"mdl": model(4, [[5], [2]], [[0], [0.8]], [0.5, 0.5]), "x": signal([5, 2, 5.0002, 5.0003])}
    yield case(
        "constant-in-class",
        "A class that has shown one value claims it, and no other",
        floor,
        constant,
        TWO_CLASSES,
    )
    # Each x is a few floors from class 1's mean, so the scores turn on the floor's exact size.
    means = [[[1, -2], [2, 0.5], [4, 3]], [[1, -2], [0.5, -1], [NAN, NAN]], [[9, 9], [1, -2], [1.5, -3]]]
    deviations = [
        [[0, 1e-5], [1.5, 2], [0.5, 1]],
        [[0, 0], [2, 1], [NAN, NAN]],
        [[50, 50], [1e-5, 0], [1, 3]],
    ]
    near = model(3, means, deviations, [[0.2, 0.3, 0.5], [0.1, 0.3, 0.6], [0, 0.7, 0.3]])
    inputs = {"mdl": near, "x": signal([[1.0002, -2.0004], [1.0003, -2.0001], [1.0001, -2.0002]])}
    yield case(
        "variance-floor",
        "The floor follows the mixture of the live classes",
        f"{floor} bayes.live-classes",
        inputs,
        SCORE,
    )
    small = model(2, np.array([[5], [2]]) / 1e155, np.array([[0], [0.8]]) / 1e155, [0.5, 0.5])
    yield case(
        "floor-at-tiny-scale",
        "The floor keeps its digits where 1e-9 V would underflow",
        floor,
        {"mdl": small, "x": signal(np.array([5.0002, 5.0003]) / 1e155)},
        TWO_CLASSES,
    )
    ones = model(3, [[1, 4], [2, 3], [5, 0]], 0, [0.25, 0.25, 0.5])
    yield case(
        "one-row-a-class",
        "With every deviation 0, the nearest class wins",
        floor,
        {"mdl": ones, "x": signal([[1.2, 4], [2.4, 2], [9, -1]])},
        SCORE,
    )
    flat = model(3, [[0.1, 1], [0.1, 2], [0.1, 4]], [[0, 1], [0, 0.5], [0, 2]], [0.1, 0.2, 0.7])
    yield case(
        "constant-everywhere",
        "A predictor that never varied is skipped",
        floor,
        {"mdl": flat, "x": signal([[0.1, 1], [7, 1], [-1e12, 2]])},
        SCORE,
    )
    tails = {"mdl": model(5, [[0], [10]], [[1], [1.1]], [0.5, 0.5]), "x": signal([10, -8, 25, -30, 50])}
    yield case(
        "small-posteriors",
        "Posteriors down to 1e-260 keep their digits",
        "bayes.precision",
        tails,
        TWO_CLASSES,
        tolerances={"score": RELATIVE},
    )
    # The deviations lie either side of √2, where a logarithm that splits off powers of two is at its worst.
    many = {"mdl": model(1, np.zeros((2, 200)), [[1.414], [1.415]], [0.5, 0.5]), "x": signal([[0] * 200])}
    tight = {"score": TIGHT}
    yield case(
        "two-hundred-predictors",
        "Small errors in the densities do not pile up",
        "bayes.precision",
        many,
        TWO_CLASSES,
        tolerances=tight,
    )
    # σ√(2π) lies either side of 2. Both products overflow, and without their powers of two only the first does.
    spreads = np.repeat([[0.7975], [0.7982]], 1803, axis=1)
    yield case(
        "product-of-deviations",
        "A product of 1,803 deviations does not overflow",
        "bayes.precision",
        {"mdl": model(1, np.zeros_like(spreads), spreads, [0.5, 0.5]), "x": signal([[0] * 1803])},
        TWO_CLASSES,
    )
    # The log odds lie either side of log(2)/2, where an exponential that splits off powers of two is at its worst.
    odds = {"mdl": model(2, [[0], [1]], 1, [0.5, 0.5]), "x": signal([0.846, 0.847])}
    yield case(
        "eleven-digits",
        "Scores near a half are right to eleven digits",
        "bayes.precision",
        odds,
        TWO_CLASSES,
        tolerances=tight,
    )
    edge = {"mdl": model(2, [[0], [1]], [[1], [2]], [0.5, 0.5]), "x": signal([1e100, -1e100])}
    yield case(
        "largest-values", "A predictor of 1e100 is scored", "bayes.infinite-predictor", edge, TWO_CLASSES
    )
    yield case(
        "slow",
        "Outputs hold for three steps",
        "common.hold",
        stream_to_predict(34, 8),
        SCORE | {SAMPLING_TIME: 0.3},
    )

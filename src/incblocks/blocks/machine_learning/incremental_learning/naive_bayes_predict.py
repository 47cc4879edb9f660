"""Naive Bayes Predict: labels, posteriors and expected costs, from the bus alone.

For class k, L(k) is the sum over the predictors of the log of the normal density with the bus's mean and
deviation. With M the largest L among the classes that can occur,

    score(k) = Prior(k) e^(L(k) - M) / (the sum of those over k)

Taking M out first keeps the sum from underflowing when x is far from the data.

A class with one observation has a deviation of 0, and every stream passes through that state. So a variance is
raised to at least 1e-9 of the predictor's variance in the prior-weighted mixture of the fitted classes. That floor
does not depend on units, and follows from the bus. A predictor with no variance in the mixture is skipped.

Unless it shares a Fit block's learner, the block works out its densities again at each step. It keeps nothing.

In a diagram it shares a Fit block's learner, if the bus comes straight from that block or through a Unit Delay whose
copy the diagram does without.

An export prints these kernels, with the classes and costs baked in.
"""

from incblocks.blocks.core.declarations import Link, Rig
from incblocks.blocks.learning import rigs, shared
from incblocks.blocks.learning.buses.bayes import NAIVE_BAYES
from incblocks.blocks.learning.passages.common import (
    CLASS_NAMES_BULLET,
    CLASS_NAMES_REFUSAL,
    COST_BULLET,
    COST_REFUSAL,
    WORKSPACE_BRIDGE,
    X_BULLET,
)
from incblocks.blocks.learning.passages.predict import (
    COST_OUTPUT_BULLET,
    LABEL_BULLETS,
    LAST_BULLETS_AND_FIRST_REFUSALS,
    LAST_PORT,
    LAST_REFUSALS_AND_EXPORT,
    MODEL_BULLET,
    SHOW_COST_BULLET,
    SHOW_SCORE_BULLET,
)
from incblocks.blocks.learning.predict import (
    CAN_PREDICT_OUTPUT,
    COST_OUTPUT,
    LABEL_OUTPUT,
    SCORE_OUTPUT,
    SHOW_CAN_PREDICT,
    SHOW_COST,
    SHOW_SCORE,
    PredictBlock,
)
from incblocks.blocks.learning.reader import model_input

DESCRIPTION_HTML = [
    """
<h3>Naive Bayes Predict</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Classifies observations with the naive Bayes model on a bus. Each class's score is its posterior probability. The
label is the class of least expected cost, which without a Cost is the class with the largest score.</p>
""",
    MODEL_BULLET,
    X_BULLET,
    LABEL_BULLETS,
    COST_OUTPUT_BULLET,
    LAST_PORT,
    CLASS_NAMES_BULLET,
    COST_BULLET,
    SHOW_SCORE_BULLET,
    SHOW_COST_BULLET,
    *LAST_BULLETS_AND_FIRST_REFUSALS,
    CLASS_NAMES_REFUSAL,
    COST_REFUSAL,
    *LAST_REFUSALS_AND_EXPORT,
    WORKSPACE_BRIDGE,
    """
<h4>Notes</h4>
<ul>
<li>Stateless: the outputs depend only on the bus and x at the same sample hit.</li>
<li>Until the model can predict, the label is the bus's majority class, and every score and cost is 0. The model need
not be warm.</li>
<li>A class that has not been fitted has a score of 0.</li>
<li>An observation with a NaN predictor gets NaN scores and costs, and the class with the largest prior. So does
every observation while only classes with a prior of 0 have been fitted, and one so far from every class that the
squares of its distances overflow.</li>
</ul>
""",
]

_EVERY_OUTPUT = {SHOW_SCORE.name: "on", SHOW_COST.name: "on", SHOW_CAN_PREDICT.name: "on"}


class NaiveBayesPredict(PredictBlock):
    TYPE = shared.PREDICT_TYPE
    ADAPTERS = (NAIVE_BAYES,)
    PORTS = (
        model_input(*ADAPTERS),
        shared.X_INPUT,
        LABEL_OUTPUT,
        SCORE_OUTPUT,
        COST_OUTPUT,
        CAN_PREDICT_OUTPUT,
    )
    CONFIGS = (shared.CLASS_NAMES, shared.COST, SHOW_SCORE, SHOW_COST, SHOW_CAN_PREDICT)
    SYMBOLS = shared.SYMBOLS
    BRIDGE = shared.workspace_bridge(
        "statsIncremental/Classification/NaiveBayes/IncrementalClassificationNaiveBayes Predict"
    )
    RIGS = (
        Rig(
            "test-then-train",
            "Each observation is classified before it is learned, and missing class 3 costs five times as much",
            {"data": {"kind": "labelled"}},
            (
                rigs.QUICK_FIT,
                rigs.DELAY,
                Link(
                    "Predict",
                    TYPE,
                    {"mdl": "Delay.y", "x": "data.x"},
                    {**_EVERY_OUTPUT, "Cost": [[0, 1, 1], [1, 0, 1], [5, 5, 0]]},
                ),
            ),
        ),
        Rig(
            "iris",
            "Fisher's iris, each flower classified before it is learned",
            rigs.IRIS,
            (
                rigs.QUICK_FIT,
                rigs.DELAY,
                Link("Predict", TYPE, {"mdl": "Delay.y", "x": "data.x"}, {"Show Score Output": "on"}),
            ),
        ),
    )

"""Linear Classification Predict: labels and scores, from the bus alone.

The block scores with LinearClassifier's kernels, so the two agree to the last bit. Unless it shares a Fit block's
learner, it first copies the bus's coefficients and scaling into a model of its own. It keeps nothing between steps.

In a diagram it shares a Fit block's learner, if the bus comes straight from that block or through a Unit Delay whose
copy the diagram does without.

An export prints these kernels, with the classes baked in.
"""

from incblocks.blocks.learning import rigs, shared
from incblocks.blocks.learning.buses.banks import LINEAR_CLASSIFICATION
from incblocks.blocks.learning.passages.common import (
    OBSERVATIONS_IN_BULLET,
    TURNABLE_X_BULLET,
    TWO_CLASS_NAMES_BULLET,
    TWO_CLASS_NAMES_REFUSAL,
    WORKSPACE_BRIDGE,
)
from incblocks.blocks.learning.passages.predict import (
    CLASSIFIER_NOTES,
    LABEL_BULLETS,
    LAST_BULLETS_AND_FIRST_REFUSALS,
    LAST_PORT,
    LAST_REFUSALS_AND_EXPORT,
    MODEL_BULLET,
    SHOW_SCORE_BULLET,
)
from incblocks.blocks.learning.predict import (
    CAN_PREDICT_OUTPUT,
    LABEL_OUTPUT,
    SCORE_OUTPUT,
    SHOW_CAN_PREDICT,
    SHOW_SCORE,
    PredictBlock,
)
from incblocks.blocks.learning.reader import model_input

DESCRIPTION_HTML = [
    """
<h3>Linear Classification Predict</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Classifies observations with the linear model on a bus. The second class's score is Bias plus the sum of Beta times
the standardized predictors, and the first class's is its negative. The label is the class with the larger score,
chosen before the bus's ScoreTransform is applied.</p>
""",
    MODEL_BULLET,
    TURNABLE_X_BULLET,
    LABEL_BULLETS,
    LAST_PORT,
    TWO_CLASS_NAMES_BULLET,
    OBSERVATIONS_IN_BULLET,
    SHOW_SCORE_BULLET,
    *LAST_BULLETS_AND_FIRST_REFUSALS,
    TWO_CLASS_NAMES_REFUSAL,
    *LAST_REFUSALS_AND_EXPORT,
    WORKSPACE_BRIDGE,
    *CLASSIFIER_NOTES,
    "</ul>",
]


class LinearClassificationPredict(PredictBlock):
    TYPE = f"{shared.FAMILY}/Linear_Classification_Predict"
    ADAPTERS = (LINEAR_CLASSIFICATION,)
    PORTS = (model_input(*ADAPTERS), shared.TURNABLE_X_INPUT, LABEL_OUTPUT, SCORE_OUTPUT, CAN_PREDICT_OUTPUT)
    CONFIGS = (shared.TWO_CLASS_NAMES, shared.OBSERVATIONS_IN, SHOW_SCORE, SHOW_CAN_PREDICT)
    SYMBOLS = shared.SYMBOLS
    BRIDGE = shared.workspace_bridge(
        "statsIncremental/Classification/Linear/IncrementalClassificationLinear Predict"
    )
    RIGS = (
        rigs.LINEAR_CLASSES.predicted(TYPE, {SHOW_SCORE.name: "on", SHOW_CAN_PREDICT.name: "on"}),
        rigs.LINEAR_IRIS.predicted(TYPE, {**rigs.LAST_TWO_SPECIES, SHOW_SCORE.name: "on"}),
    )

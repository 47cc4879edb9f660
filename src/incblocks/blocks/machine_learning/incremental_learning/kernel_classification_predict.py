"""Kernel Classification Predict: labels and scores, from the bus alone.

The block scores with KernelClassifier's kernels, so the two agree to the last bit. Unless it shares a Fit block's
learner, it first copies the bus's coefficients and scaling into a model of its own. It keeps nothing between steps.

The random draws are read where they lie, all but Permutation. That holds indices, so it is copied, and an entry that is
no position is taken as the first.

In a diagram it shares a Fit block's learner, if the bus comes straight from that block or through a Unit Delay whose
copy the diagram does without.

An export prints these kernels, with the classes baked in.
"""

from incblocks.blocks.learning import rigs, shared
from incblocks.blocks.learning.buses.banks import KERNEL_CLASSIFICATION
from incblocks.blocks.learning.passages.common import (
    TWO_CLASS_NAMES_BULLET,
    TWO_CLASS_NAMES_REFUSAL,
    WORKSPACE_BRIDGE,
    X_BULLET,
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
<h3>Kernel Classification Predict</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Classifies observations with the kernel model on a bus. The second class's score is Bias plus the sum of Beta times
the random features, and the first class's is its negative. The label is the class with the larger score,
chosen before the bus's ScoreTransform is applied.</p>
""",
    MODEL_BULLET,
    X_BULLET,
    LABEL_BULLETS,
    LAST_PORT,
    TWO_CLASS_NAMES_BULLET,
    SHOW_SCORE_BULLET,
    *LAST_BULLETS_AND_FIRST_REFUSALS,
    TWO_CLASS_NAMES_REFUSAL,
    *LAST_REFUSALS_AND_EXPORT,
    WORKSPACE_BRIDGE,
    *CLASSIFIER_NOTES,
    "</ul>",
]


class KernelClassificationPredict(PredictBlock):
    TYPE = f"{shared.FAMILY}/Kernel_Classification_Predict"
    ADAPTERS = (KERNEL_CLASSIFICATION,)
    PORTS = (model_input(*ADAPTERS), shared.X_INPUT, LABEL_OUTPUT, SCORE_OUTPUT, CAN_PREDICT_OUTPUT)
    CONFIGS = (shared.TWO_CLASS_NAMES, SHOW_SCORE, SHOW_CAN_PREDICT)
    SYMBOLS = shared.SYMBOLS
    BRIDGE = shared.workspace_bridge(
        "statsIncremental/Classification/Kernel/IncrementalClassificationKernel Predict"
    )
    RIGS = (
        rigs.KERNEL_CLASSES.predicted(TYPE, {SHOW_SCORE.name: "on", SHOW_CAN_PREDICT.name: "on"}),
        rigs.KERNEL_IRIS.predicted(TYPE, {**rigs.LAST_TWO_SPECIES, SHOW_SCORE.name: "on"}),
    )

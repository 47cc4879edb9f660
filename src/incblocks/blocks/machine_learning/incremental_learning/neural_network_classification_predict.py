"""Neural Network Classification Predict: a network's forward pass, from the bus alone.

The block runs the kernels of the Python object, so the two agree to the last bit. Unless it shares a Fit block's
learner, it first copies the bus's weights and scaling into a network of its own. It keeps nothing between steps. Its
work space is sized by the number of parameters, and the layers are checked against that before any of them is used as
an index.

In a diagram it shares a Fit block's learner, if the bus comes straight from that block or through a Unit Delay whose
copy the diagram does without.

An export prints these kernels, with the classes and costs baked in.
"""

from incblocks.blocks.learning import rigs, shared
from incblocks.blocks.learning.buses.model_bus import WRONG_BUS
from incblocks.blocks.learning.buses.networks import NETWORK_CLASSIFICATION
from incblocks.blocks.learning.passages.common import (
    BROKEN_NETWORK_REFUSAL,
    CLASS_NAMES_BULLET,
    CLASS_NAMES_REFUSAL,
    COST_BULLET,
    COST_REFUSAL,
    NO_COUNTERPART_BRIDGE,
    OBSERVATIONS_IN_BULLET,
    TURNABLE_X_BULLET,
)
from incblocks.blocks.learning.passages.predict import (
    CLASSIFIER_NOTES,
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
from incblocks.kernels.status import BROKEN_BUS

DESCRIPTION_HTML = [
    """
<h3>Neural Network Classification Predict</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Classifies observations with the network on a bus. The scores are the softmax of its outputs, and the label is the
class of least expected cost, chosen before the bus's ScoreTransform is applied.</p>
""",
    MODEL_BULLET,
    TURNABLE_X_BULLET,
    LABEL_BULLETS,
    COST_OUTPUT_BULLET,
    LAST_PORT,
    CLASS_NAMES_BULLET,
    COST_BULLET,
    OBSERVATIONS_IN_BULLET,
    SHOW_SCORE_BULLET,
    SHOW_COST_BULLET,
    *LAST_BULLETS_AND_FIRST_REFUSALS,
    CLASS_NAMES_REFUSAL,
    COST_REFUSAL,
    BROKEN_NETWORK_REFUSAL,
    *LAST_REFUSALS_AND_EXPORT,
    NO_COUNTERPART_BRIDGE,
    *CLASSIFIER_NOTES,
    "</ul>",
]


class NeuralNetworkClassificationPredict(PredictBlock):
    TYPE = f"{shared.FAMILY}/Neural_Network_Classification_Predict"
    ADAPTERS = (NETWORK_CLASSIFICATION,)
    PORTS = (
        model_input(*ADAPTERS),
        shared.TURNABLE_X_INPUT,
        LABEL_OUTPUT,
        SCORE_OUTPUT,
        COST_OUTPUT,
        CAN_PREDICT_OUTPUT,
    )
    CONFIGS = (
        shared.CLASS_NAMES,
        shared.COST,
        shared.OBSERVATIONS_IN,
        SHOW_SCORE,
        SHOW_COST,
        SHOW_CAN_PREDICT,
    )
    SYMBOLS = shared.SYMBOLS
    STATUS_REFUSALS = {**PredictBlock.STATUS_REFUSALS, BROKEN_BUS: WRONG_BUS}
    BRIDGE = shared.NO_COUNTERPART
    RIGS = (
        rigs.NETWORK_CLASSES.predicted(TYPE, {SHOW_SCORE.name: "on", SHOW_CAN_PREDICT.name: "on"}),
        rigs.NETWORK_IRIS.predicted(TYPE, {SHOW_SCORE.name: "on", SHOW_COST.name: "on"}),
    )

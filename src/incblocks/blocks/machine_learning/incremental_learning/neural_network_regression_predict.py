"""Neural Network Regression Predict: a network's forward pass, from the bus alone.

The block runs the kernels of the Python object, so the two agree to the last bit. Unless it shares a Fit block's
learner, it first copies the bus's weights and scaling into a network of its own. It keeps nothing between steps. Its
work space is sized by the number of parameters, and the layers are checked against that before any of them is used as
an index.

In a diagram it shares a Fit block's learner, if the bus comes straight from that block or through a Unit Delay whose
copy the diagram does without.

An export prints these kernels.
"""

from dataclasses import replace

from incblocks.blocks.learning import rigs, shared
from incblocks.blocks.learning.buses.model_bus import WRONG_BUS
from incblocks.blocks.learning.buses.networks import NETWORK_REGRESSION
from incblocks.blocks.learning.passages.common import (
    BROKEN_NETWORK_REFUSAL,
    NO_COUNTERPART_BRIDGE,
    OBSERVATIONS_IN_BULLET,
    TURNABLE_X_BULLET,
)
from incblocks.blocks.learning.passages.predict import (
    LAST_BULLETS_AND_FIRST_REFUSALS,
    LAST_PORT,
    LAST_REFUSALS_AND_EXPORT,
    MODEL_BULLET,
    REGRESSOR_NOTES,
)
from incblocks.blocks.learning.predict import (
    CAN_PREDICT_OUTPUT,
    RESPONSE_OUTPUT,
    SHOW_CAN_PREDICT,
    PredictBlock,
)
from incblocks.blocks.learning.reader import model_input
from incblocks.kernels.status import BROKEN_BUS

DESCRIPTION_HTML = [
    """
<h3>Neural Network Regression Predict</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Predicts the Q responses of each observation with the network on a bus.</p>
""",
    MODEL_BULLET,
    TURNABLE_X_BULLET,
    """
<li><b>yfit</b> (output, <code>double</code>) – the predicted responses, a row for each observation, [n,Q].</li>
""",
    LAST_PORT,
    OBSERVATIONS_IN_BULLET,
    *LAST_BULLETS_AND_FIRST_REFUSALS,
    BROKEN_NETWORK_REFUSAL,
    *LAST_REFUSALS_AND_EXPORT,
    NO_COUNTERPART_BRIDGE,
    *REGRESSOR_NOTES,
    "</ul>",
]


class NeuralNetworkRegressionPredict(PredictBlock):
    TYPE = f"{shared.FAMILY}/Neural_Network_Regression_Predict"
    ADAPTERS = (NETWORK_REGRESSION,)
    PORTS = (
        model_input(*ADAPTERS),
        shared.TURNABLE_X_INPUT,
        replace(RESPONSE_OUTPUT, shape=("n", "Q")),
        CAN_PREDICT_OUTPUT,
    )
    CONFIGS = (shared.OBSERVATIONS_IN, SHOW_CAN_PREDICT)
    STATUS_REFUSALS = {**PredictBlock.STATUS_REFUSALS, BROKEN_BUS: WRONG_BUS}
    BRIDGE = shared.NO_COUNTERPART
    RIGS = (rigs.NETWORK_RESPONSES.predicted(TYPE, {SHOW_CAN_PREDICT.name: "on"}),)

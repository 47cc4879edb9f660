"""Kernel Regression Predict: responses, from the bus alone.

The block scores with KernelRegressor's kernels, so the two agree to the last bit. Unless it shares a Fit block's
learner, it first copies the bus's coefficients and scaling into a model of its own. It keeps nothing between steps.

The random draws are read where they lie, all but Permutation. That holds indices, so it is copied, and an entry that is
no position is taken as the first.

In a diagram it shares a Fit block's learner, if the bus comes straight from that block or through a Unit Delay whose
copy the diagram does without.

An export prints these kernels.
"""

from incblocks.blocks.learning import rigs, shared
from incblocks.blocks.learning.buses.banks import KERNEL_REGRESSION
from incblocks.blocks.learning.passages.common import WORKSPACE_BRIDGE, X_BULLET
from incblocks.blocks.learning.passages.predict import (
    LAST_BULLETS_AND_FIRST_REFUSALS,
    LAST_PORT,
    LAST_REFUSALS_AND_EXPORT,
    MODEL_BULLET,
    REGRESSOR_NOTES,
    RESPONSE_BULLET,
)
from incblocks.blocks.learning.predict import (
    CAN_PREDICT_OUTPUT,
    RESPONSE_OUTPUT,
    SHOW_CAN_PREDICT,
    PredictBlock,
)
from incblocks.blocks.learning.reader import model_input

DESCRIPTION_HTML = [
    """
<h3>Kernel Regression Predict</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Predicts responses with the kernel model on a bus: Bias plus the sum of Beta times the random features.</p>
""",
    MODEL_BULLET,
    X_BULLET,
    RESPONSE_BULLET,
    LAST_PORT,
    *LAST_BULLETS_AND_FIRST_REFUSALS,
    *LAST_REFUSALS_AND_EXPORT,
    WORKSPACE_BRIDGE,
    *REGRESSOR_NOTES,
    "</ul>",
]


class KernelRegressionPredict(PredictBlock):
    TYPE = f"{shared.FAMILY}/Kernel_Regression_Predict"
    ADAPTERS = (KERNEL_REGRESSION,)
    PORTS = (model_input(*ADAPTERS), shared.X_INPUT, RESPONSE_OUTPUT, CAN_PREDICT_OUTPUT)
    CONFIGS = (SHOW_CAN_PREDICT,)
    BRIDGE = shared.workspace_bridge("statsIncremental/Regression/Kernel/IncrementalRegressionKernel Predict")
    RIGS = (rigs.KERNEL_RESPONSES.predicted(TYPE, {SHOW_CAN_PREDICT.name: "on"}),)

"""Linear Regression Predict: responses, from the bus alone.

The block scores with LinearRegressor's kernels, so the two agree to the last bit. Unless it shares a Fit block's
learner, it first copies the bus's coefficients and scaling into a model of its own. It keeps nothing between steps.

In a diagram it shares a Fit block's learner, if the bus comes straight from that block or through a Unit Delay whose
copy the diagram does without.

An export prints these kernels.
"""

from incblocks.blocks.learning import rigs, shared
from incblocks.blocks.learning.buses.banks import LINEAR_REGRESSION
from incblocks.blocks.learning.passages.common import (
    OBSERVATIONS_IN_BULLET,
    TURNABLE_X_BULLET,
    WORKSPACE_BRIDGE,
)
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
<h3>Linear Regression Predict</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Predicts responses with the linear model on a bus: Bias plus the sum of Beta times the standardized predictors.</p>
""",
    MODEL_BULLET,
    TURNABLE_X_BULLET,
    RESPONSE_BULLET,
    LAST_PORT,
    OBSERVATIONS_IN_BULLET,
    *LAST_BULLETS_AND_FIRST_REFUSALS,
    *LAST_REFUSALS_AND_EXPORT,
    WORKSPACE_BRIDGE,
    *REGRESSOR_NOTES,
    "</ul>",
]


class LinearRegressionPredict(PredictBlock):
    TYPE = f"{shared.FAMILY}/Linear_Regression_Predict"
    ADAPTERS = (LINEAR_REGRESSION,)
    PORTS = (model_input(*ADAPTERS), shared.TURNABLE_X_INPUT, RESPONSE_OUTPUT, CAN_PREDICT_OUTPUT)
    CONFIGS = (shared.OBSERVATIONS_IN, SHOW_CAN_PREDICT)
    BRIDGE = shared.workspace_bridge("statsIncremental/Regression/Linear/IncrementalRegressionLinear Predict")
    RIGS = (rigs.LINEAR_RESPONSES.predicted(TYPE, {SHOW_CAN_PREDICT.name: "on"}),)

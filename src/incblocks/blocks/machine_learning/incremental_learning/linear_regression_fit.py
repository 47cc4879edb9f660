"""Linear Regression Fit: a plane through the responses, learned from a stream and shown on a bus.

The solver's sums, and the responses that Epsilon is estimated from, stay in the block. The bus has copies of the
coefficients and the scaling, a column of each.

A step checks its data, then applies reset, then fits, then writes the bus. The arithmetic is LinearRegressor's own
kernels, so the block and the object agree to the last bit.

An export prints these kernels, with the model as its state and the configs baked in, and goes on learning.
"""

from incblocks.blocks.learning import learner_configs as options
from incblocks.blocks.learning import rigs, shared
from incblocks.blocks.learning.buses.banks import LINEAR_REGRESSION
from incblocks.blocks.learning.fit import (
    BAD_DATA,
    BAD_RESPONSE,
    DIVERGENCE,
    LAST_CONFIGS,
    FitBlock,
    fit_ports,
)
from incblocks.blocks.learning.passages.common import (
    INFINITE_Y_REFUSAL,
    OBSERVATIONS_IN_BULLET,
    TURNABLE_X_BULLET,
    WORKSPACE_BRIDGE,
)
from incblocks.blocks.learning.passages.fit import (
    LAST_BULLETS,
    LAST_REFUSALS_AND_EXPORT,
    LINEAR_FIELDS,
    REGRESSION_FIELDS,
    REGRESSOR_NOTES,
    RESPONSE_INPUTS,
    SHAPE_REFUSALS,
)
from incblocks.blocks.learning.passages.options import (
    DIVERGED_REFUSAL,
    LINEAR_BULLETS,
    OPTION_REFUSALS,
    REGRESSION_LEARNER_BULLETS,
    SCALING_BULLETS,
    SOLVER_BULLETS,
)
from incblocks.learners.bank.linear import LinearRegressor

DESCRIPTION_HTML = [
    """
<h3>Linear Regression Fit</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Learns a linear SVM or least-squares regressor from a stream, one chunk of n observations a step.</p>
<h4>Ports</h4>
<ul>
""",
    TURNABLE_X_BULLET,
    *RESPONSE_INPUTS,
    """
<li><b>mdl</b> (output, <code>bus</code>) – the model after the step's chunk has been fitted:
<ul>
""",
    *LINEAR_FIELDS,
    *REGRESSION_FIELDS,
    """
</ul></li>
</ul>
<h4>Parameters</h4>
<ul>
""",
    *REGRESSION_LEARNER_BULLETS,
    LINEAR_BULLETS,
    SOLVER_BULLETS,
    *SCALING_BULLETS,
    OBSERVATIONS_IN_BULLET,
    *LAST_BULLETS,
    *SHAPE_REFUSALS,
    INFINITE_Y_REFUSAL,
    OPTION_REFUSALS,
    DIVERGED_REFUSAL,
    *LAST_REFUSALS_AND_EXPORT,
    WORKSPACE_BRIDGE,
    *REGRESSOR_NOTES,
    "</ul>",
]


class LinearRegressionFit(FitBlock):
    TYPE = f"{shared.FAMILY}/Linear_Regression_Fit"
    LEARNER = LinearRegressor
    ADAPTERS = (LINEAR_REGRESSION,)
    PORTS = fit_ports(shared.TURNABLE_X_INPUT, *ADAPTERS)
    OPTIONS = (
        options.REGRESSION_LEARNER,
        options.EPSILON,
        *options.LINEAR_CONFIGS,
        *options.SOLVER_CONFIGS,
        *options.SCALING_CONFIGS,
        options.WARMUP,
    )
    CONFIGS = (*OPTIONS, shared.OBSERVATIONS_IN, *LAST_CONFIGS)
    STATUS_REFUSALS = BAD_DATA | BAD_RESPONSE | DIVERGENCE
    BRIDGE = shared.workspace_bridge("statsIncremental/Regression/Linear/IncrementalRegressionLinear Fit")
    RIGS = (rigs.LINEAR_RESPONSES.fitted(),)

"""Neural Network Regression Fit: a network trained on a stream, and shown on a bus.

The observations are taken one at a time and in order, so chunks of any size lead to the same weights at the same row.
The solver's memory stays in the block. The bus has the weights as they are trained, with the scaling and Trust beside
them and not folded in, so that a reader repeats the network's own sums.

A step checks its data, then applies reset, then fits, then writes the bus. The arithmetic is the network's own
kernels, so the block and the object agree to the last bit.

An export prints these kernels, with the model as its state and the configs baked in, and goes on learning.
"""

from dataclasses import replace

from incblocks.blocks.learning import learner_configs as options
from incblocks.blocks.learning import rigs, shared
from incblocks.blocks.learning.buses.networks import NETWORK_REGRESSION
from incblocks.blocks.learning.fit import BAD_DATA, BAD_RESPONSE, LAST_CONFIGS, FitBlock, fit_ports
from incblocks.blocks.learning.network_configs import NETWORK_CONFIGS, RESPONSE_CONFIGS
from incblocks.blocks.learning.passages.common import (
    INFINITE_Y_REFUSAL,
    NO_COUNTERPART_BRIDGE,
    OBSERVATIONS_IN_BULLET,
    TURNABLE_X_BULLET,
)
from incblocks.blocks.learning.passages.fit import (
    LAST_BULLETS,
    LAST_REFUSALS_AND_EXPORT,
    REGRESSOR_NOTES,
    WEIGHT_AND_RESET,
    X_REFUSAL,
)
from incblocks.blocks.learning.passages.network import (
    NETWORK_BULLETS,
    NETWORK_FIELDS,
    NETWORK_REFUSALS,
    NETWORK_STANDARDIZE_BULLET,
    RESPONSE_BULLETS,
)
from incblocks.blocks.learning.passages.options import GIVEN_SCALING_BULLETS, OPTION_REFUSALS
from incblocks.learners.network.regressor import NeuralNetworkRegressor

DESCRIPTION_HTML = [
    """
<h3>Neural Network Regression Fit</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Trains a fully connected neural network to predict Q responses from a stream, one chunk of n observations a
step. The observations pass through the estimation, tuning and warm-up periods, in that order.</p>
<h4>Ports</h4>
<ul>
""",
    TURNABLE_X_BULLET,
    """
<li><b>y</b> (input, <code>double</code>) – each observation's responses, [n,Q].</li>
""",
    WEIGHT_AND_RESET,
    """
<li><b>mdl</b> (output, <code>bus</code>) – the model after the step's chunk has been fitted:
<ul>
""",
    NETWORK_FIELDS,
    """
<li><b>Offset</b> (<code>double</code>) – what is then added to each output, [Q,1].</li>
<li><b>ResponseMean</b> (<code>double</code>) – the centres that are added to the outputs at the end, [Q,1].</li>
<li><b>ResponseStd</b> (<code>double</code>) – the scales that multiply them before that, [Q,1].</li>
<li><b>CanPredict</b> (<code>bool</code>) – whether weights were given, or an observation has reached the solver after
any estimation period, [1,1].</li>
<li><b>IsWarm</b> (<code>bool</code>) – whether, besides, the tuning and warm-up periods are over, [1,1].</li>
<li><b>ResponseTransform</b> (<code>uint16</code>) – 0 for none, 1 for exp and 2 for log, [1,1].</li>
""",
    """
</ul></li>
</ul>
<h4>Parameters</h4>
<ul>
""",
    NETWORK_BULLETS,
    NETWORK_STANDARDIZE_BULLET,
    GIVEN_SCALING_BULLETS,
    RESPONSE_BULLETS,
    OBSERVATIONS_IN_BULLET,
    *LAST_BULLETS,
    X_REFUSAL,
    """
<li>The rows of y are fewer or more than the observations, each of which needs its responses.</li>
""",
    INFINITE_Y_REFUSAL,
    NETWORK_REFUSALS,
    OPTION_REFUSALS,
    *LAST_REFUSALS_AND_EXPORT,
    NO_COUNTERPART_BRIDGE,
    *REGRESSOR_NOTES,
    "</ul>",
]


class NeuralNetworkRegressionFit(FitBlock):
    TYPE = f"{shared.FAMILY}/Neural_Network_Regression_Fit"
    LEARNER = NeuralNetworkRegressor
    ADAPTERS = (NETWORK_REGRESSION,)
    PORTS = fit_ports(shared.TURNABLE_X_INPUT, *ADAPTERS, y=replace(shared.Y_INPUT, shape=("n", "Q")))
    OPTIONS = (*NETWORK_CONFIGS, *options.SCALING_CONFIGS, *RESPONSE_CONFIGS, options.WARMUP)
    CONFIGS = (*OPTIONS, shared.OBSERVATIONS_IN, *LAST_CONFIGS)
    STATUS_REFUSALS = BAD_DATA | BAD_RESPONSE
    BRIDGE = shared.NO_COUNTERPART
    RIGS = (rigs.NETWORK_RESPONSES.fitted(),)

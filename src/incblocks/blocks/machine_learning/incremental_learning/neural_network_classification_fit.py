"""Neural Network Classification Fit: a network trained on a stream, and shown on a bus.

The observations are taken one at a time and in order, so chunks of any size lead to the same weights at the same row.
The solver's memory stays in the block. The bus has the weights as they are trained, with the scaling and Trust beside
them and not folded in, so that a reader repeats the network's own sums.

A step checks its data, then applies reset, then fits, then writes the bus. The arithmetic is the network's own
kernels, so the block and the object agree to the last bit.

An export prints these kernels, with the model as its state and the configs baked in, and goes on learning.
"""

from incblocks.blocks.learning import learner_configs as options
from incblocks.blocks.learning import rigs, shared
from incblocks.blocks.learning.buses.networks import NETWORK_CLASSIFICATION
from incblocks.blocks.learning.fit import BAD_DATA, LAST_CONFIGS, FitBlock, fit_ports
from incblocks.blocks.learning.network_configs import NETWORK_CONFIGS
from incblocks.blocks.learning.passages.common import (
    CLASS_NAMES_BULLET,
    CLASS_NAMES_REFUSAL,
    NO_COUNTERPART_BRIDGE,
    OBSERVATIONS_IN_BULLET,
    TURNABLE_X_BULLET,
)
from incblocks.blocks.learning.passages.fit import (
    CHOICE_FIELDS,
    CLASSIFIER_NOTES,
    LABEL_INPUTS,
    LAST_BULLETS,
    LAST_REFUSALS_AND_EXPORT,
    PRIOR_FIELD,
    SHAPE_REFUSALS,
)
from incblocks.blocks.learning.passages.network import (
    NETWORK_BULLETS,
    NETWORK_FIELDS,
    NETWORK_REFUSALS,
    NETWORK_STANDARDIZE_BULLET,
)
from incblocks.blocks.learning.passages.options import (
    CLASS_BULLETS,
    GIVEN_SCALING_BULLETS,
    OPTION_REFUSALS,
    PRIOR_REFUSAL,
)
from incblocks.learners.network.classifier import NeuralNetworkClassifier

DESCRIPTION_HTML = [
    """
<h3>Neural Network Classification Fit</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Trains a fully connected neural network to classify from a stream, one chunk of n observations a
step. The observations pass through the estimation, tuning and warm-up periods, in that order.</p>
<h4>Ports</h4>
<ul>
""",
    TURNABLE_X_BULLET,
    *LABEL_INPUTS,
    """
<li><b>mdl</b> (output, <code>bus</code>) – the model after the step's chunk has been fitted:
<ul>
""",
    NETWORK_FIELDS,
    """
<li><b>Offset</b> (<code>double</code>) – what is then added to each output, [K,1].</li>
""",
    PRIOR_FIELD,
    """
<li><b>CanPredict</b> (<code>bool</code>) – whether weights were given, or an observation has reached the solver after
any estimation period, [1,1].</li>
<li><b>IsWarm</b> (<code>bool</code>) – whether, besides, the tuning and warm-up periods are over, and either weights
were given or every class has been seen since the estimation period, [1,1].</li>
""",
    CHOICE_FIELDS,
    """
</ul></li>
</ul>
<h4>Parameters</h4>
<ul>
""",
    CLASS_NAMES_BULLET,
    NETWORK_BULLETS,
    NETWORK_STANDARDIZE_BULLET,
    GIVEN_SCALING_BULLETS,
    *CLASS_BULLETS,
    OBSERVATIONS_IN_BULLET,
    *LAST_BULLETS,
    *SHAPE_REFUSALS,
    CLASS_NAMES_REFUSAL,
    PRIOR_REFUSAL,
    NETWORK_REFUSALS,
    OPTION_REFUSALS,
    *LAST_REFUSALS_AND_EXPORT,
    NO_COUNTERPART_BRIDGE,
    *CLASSIFIER_NOTES,
    "</ul>",
]


class NeuralNetworkClassificationFit(FitBlock):
    TYPE = f"{shared.FAMILY}/Neural_Network_Classification_Fit"
    LEARNER = NeuralNetworkClassifier
    ADAPTERS = (NETWORK_CLASSIFICATION,)
    PORTS = fit_ports(shared.TURNABLE_X_INPUT, *ADAPTERS)
    OPTIONS = (*NETWORK_CONFIGS, *options.SCALING_CONFIGS, *options.CLASS_CONFIGS, options.WARMUP)
    CONFIGS = (shared.CLASS_NAMES, *OPTIONS, shared.OBSERVATIONS_IN, *LAST_CONFIGS)
    SYMBOLS = shared.SYMBOLS
    STATUS_REFUSALS = BAD_DATA
    BRIDGE = shared.NO_COUNTERPART
    RIGS = (rigs.NETWORK_CLASSES.fitted(), rigs.NETWORK_IRIS.fitted())

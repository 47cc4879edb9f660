"""Linear Classification Fit: a plane between two classes, learned from a stream and shown on a bus.

The first class is coded -1 and the second 1. The solver's sums stay in the block, and the bus has copies of the
coefficients and the scaling, a column of each.

A step checks its data, then applies reset, then fits, then writes the bus. The arithmetic is LinearClassifier's own
kernels, so the block and the object agree to the last bit.

An export prints these kernels, with the model as its state and the configs baked in, and goes on learning.
"""

from incblocks.blocks.learning import learner_configs as options
from incblocks.blocks.learning import rigs, shared
from incblocks.blocks.learning.buses.banks import LINEAR_CLASSIFICATION
from incblocks.blocks.learning.fit import BAD_DATA, DIVERGENCE, LAST_CONFIGS, FitBlock, fit_ports
from incblocks.blocks.learning.passages.common import (
    OBSERVATIONS_IN_BULLET,
    TURNABLE_X_BULLET,
    TWO_CLASS_NAMES_BULLET,
    TWO_CLASS_NAMES_REFUSAL,
    WORKSPACE_BRIDGE,
)
from incblocks.blocks.learning.passages.fit import (
    CLASS_FIELDS,
    CLASSIFIER_NOTES,
    LABEL_INPUTS,
    LAST_BULLETS,
    LAST_REFUSALS_AND_EXPORT,
    LINEAR_FIELDS,
    SHAPE_REFUSALS,
)
from incblocks.blocks.learning.passages.options import (
    CLASS_BULLETS,
    CLASSIFICATION_LEARNER_BULLET,
    DIVERGED_REFUSAL,
    LINEAR_BULLETS,
    OPTION_REFUSALS,
    PRIOR_REFUSAL,
    SCALING_BULLETS,
    SOLVER_BULLETS,
)
from incblocks.learners.bank.linear import LinearClassifier

DESCRIPTION_HTML = [
    """
<h3>Linear Classification Fit</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Learns a linear SVM or logistic classifier of two classes from a stream, one chunk of n observations a step.</p>
<h4>Ports</h4>
<ul>
""",
    TURNABLE_X_BULLET,
    *LABEL_INPUTS,
    """
<li><b>mdl</b> (output, <code>bus</code>) – the model after the step's chunk has been fitted:
<ul>
""",
    *LINEAR_FIELDS,
    *CLASS_FIELDS,
    """
</ul></li>
</ul>
<h4>Parameters</h4>
<ul>
""",
    TWO_CLASS_NAMES_BULLET,
    CLASSIFICATION_LEARNER_BULLET,
    LINEAR_BULLETS,
    SOLVER_BULLETS,
    *SCALING_BULLETS,
    *CLASS_BULLETS,
    OBSERVATIONS_IN_BULLET,
    *LAST_BULLETS,
    *SHAPE_REFUSALS,
    TWO_CLASS_NAMES_REFUSAL,
    PRIOR_REFUSAL,
    OPTION_REFUSALS,
    DIVERGED_REFUSAL,
    *LAST_REFUSALS_AND_EXPORT,
    WORKSPACE_BRIDGE,
    *CLASSIFIER_NOTES,
    "</ul>",
]


class LinearClassificationFit(FitBlock):
    TYPE = f"{shared.FAMILY}/Linear_Classification_Fit"
    LEARNER = LinearClassifier
    ADAPTERS = (LINEAR_CLASSIFICATION,)
    PORTS = fit_ports(shared.TURNABLE_X_INPUT, *ADAPTERS)
    OPTIONS = (
        options.CLASSIFICATION_LEARNER,
        *options.LINEAR_CONFIGS,
        *options.SOLVER_CONFIGS,
        *options.SCALING_CONFIGS,
        *options.CLASS_CONFIGS,
        options.WARMUP,
    )
    CONFIGS = (shared.TWO_CLASS_NAMES, *OPTIONS, shared.OBSERVATIONS_IN, *LAST_CONFIGS)
    SYMBOLS = shared.SYMBOLS
    STATUS_REFUSALS = BAD_DATA | DIVERGENCE
    BRIDGE = shared.workspace_bridge(
        "statsIncremental/Classification/Linear/IncrementalClassificationLinear Fit"
    )
    RIGS = (rigs.LINEAR_CLASSES.fitted(), rigs.LINEAR_IRIS.fitted())

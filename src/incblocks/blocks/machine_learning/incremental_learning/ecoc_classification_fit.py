"""ECOC Classification Fit: many classes from binary learners, by error-correcting output codes.

Each binary learner gets the observations whose class has a sign in its column of the coding matrix, with that sign as
the label. It has its own scaling, estimation period and random features, and its own column on the bus.

A step checks its data, then applies reset, then fits, then writes the bus. The arithmetic is ECOCClassifier's own
kernels, so the block and the object agree to the last bit.

An export prints these kernels, with the model as its state and the configs baked in, and goes on learning.
"""

from incblocks.blocks.learning import learner_configs as options
from incblocks.blocks.learning import rigs, shared
from incblocks.blocks.learning.buses.banks import KERNEL_ECOC, LINEAR_ECOC
from incblocks.blocks.learning.fit import BAD_DATA, DIVERGENCE, LAST_CONFIGS, FitBlock, fit_ports
from incblocks.blocks.learning.passages.common import (
    CLASS_NAMES_BULLET,
    CLASS_NAMES_REFUSAL,
    OBSERVATIONS_IN_BULLET,
    TURNABLE_X_BULLET,
    WORKSPACE_BRIDGE,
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
from incblocks.blocks.learning.passages.options import (
    CLASS_BULLETS,
    CLASSIFICATION_LEARNER_BULLET,
    DIVERGED_REFUSAL,
    ECOC_BULLETS,
    KERNEL_BULLETS,
    LINEAR_BULLETS,
    OPTION_REFUSALS,
    PRIOR_REFUSAL,
    SCALING_BULLETS,
    SOLVER_BULLETS,
)
from incblocks.learners.ecoc.classifier import ECOCClassifier

DESCRIPTION_HTML = [
    """
<h3>ECOC Classification Fit</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Learns a classifier of K classes from a stream, one chunk of n observations a step. It is made of L binary learners,
linear or kernel, each of which tells two groups of the classes apart.</p>
<h4>Ports</h4>
<ul>
""",
    TURNABLE_X_BULLET,
    *LABEL_INPUTS,
    """
<li><b>mdl</b> (output, <code>bus</code>) – the model after the step's chunk has been fitted:
<ul>
""",
    """
<li><b>Beta</b> (<code>double</code>) – the coefficients, a column for each learner, [P,L].</li>
<li><b>Bias</b> (<code>double</code>) – the intercepts, [1,L].</li>
<li><b>Mu</b> (<code>double</code>) – the means that each takes from the predictors, or zeros, [P,L].</li>
<li><b>Sigma</b> (<code>double</code>) – the deviations that it then divides them by, where a zero stands for no
division, [P,L].</li>
""",
    PRIOR_FIELD,
    """
<li><b>CanPredict</b> (<code>bool</code>) – whether any learner has coefficients, [1,1].</li>
<li><b>IsWarm</b> (<code>bool</code>) – whether all have, every class has been seen or all were given theirs, and the
estimation and warm-up periods are over, [1,1].</li>
""",
    CHOICE_FIELDS,
    """
<li><b>CodingMatrix</b> (<code>double</code>) – each class's side in each learner, [K,L].</li>
<li><b>IsLogistic</b> (<code>bool</code>) – which learners are logistic, the others being SVMs, [1,L].</li>
<li><b>CanScore</b> (<code>bool</code>) – which have coefficients, [1,L].</li>
<li><b>BinaryLoss</b> (<code>uint16</code>) – the loss's place in the list of them, where hinge is 0 and quadratic 6,
[1,1].</li>
<li><b>Decoding</b> (<code>uint16</code>) – the decoding's place in its list, from 0, [1,1].</li>
""",
    """
</ul></li>
</ul>
<h4>Parameters</h4>
<ul>
""",
    CLASS_NAMES_BULLET,
    ECOC_BULLETS,
    CLASSIFICATION_LEARNER_BULLET,
    LINEAR_BULLETS,
    KERNEL_BULLETS,
    SOLVER_BULLETS,
    *SCALING_BULLETS,
    *CLASS_BULLETS,
    OBSERVATIONS_IN_BULLET,
    *LAST_BULLETS,
    *SHAPE_REFUSALS,
    CLASS_NAMES_REFUSAL,
    PRIOR_REFUSAL,
    OPTION_REFUSALS,
    DIVERGED_REFUSAL,
    *LAST_REFUSALS_AND_EXPORT,
    WORKSPACE_BRIDGE,
    *CLASSIFIER_NOTES,
    """
<li>With kernel learners, Beta has a row for each random feature, and the bus ends with the last five fields of Kernel
Classification Fit's: each learner has a column in the first of them, and a row in the others.</li>
</ul>
""",
]


class ECOCClassificationFit(FitBlock):
    TYPE = f"{shared.FAMILY}/ECOC_Classification_Fit"
    LEARNER = ECOCClassifier
    ADAPTERS = (LINEAR_ECOC, KERNEL_ECOC)
    PORTS = fit_ports(shared.TURNABLE_X_INPUT, *ADAPTERS)
    OPTIONS = (
        *options.ECOC_CONFIGS,
        options.CLASSIFICATION_LEARNER,
        *options.LINEAR_CONFIGS,
        *options.KERNEL_CONFIGS,
        *options.SOLVER_CONFIGS,
        *options.SCALING_CONFIGS,
        *options.CLASS_CONFIGS,
        options.WARMUP,
    )
    CONFIGS = (shared.CLASS_NAMES, *OPTIONS, shared.OBSERVATIONS_IN, *LAST_CONFIGS)
    SYMBOLS = shared.SYMBOLS
    STATUS_REFUSALS = BAD_DATA | DIVERGENCE
    BRIDGE = shared.workspace_bridge("statsIncremental/Classification/ECOC/IncrementalClassificationECOC Fit")
    RIGS = (rigs.ECOC_CLASSES.fitted(), rigs.ECOC_IRIS.fitted())

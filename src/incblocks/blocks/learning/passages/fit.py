"""Passages of description that the Fit blocks share: their ports, their buses' fields, their refusals and notes."""

from incblocks.blocks.core.passages import CODE_EXPORT, COMMON_REFUSALS, NO_HARDWARE_BUS, SAMPLING_TIME_BULLET
from incblocks.blocks.learning.passages.common import (
    INFINITE_X_REFUSAL,
    OPTIONAL_INPUT_BULLETS,
    OPTIONAL_INPUT_REFUSALS,
)
from incblocks.blocks.learning.passages.options import WARMUP_BULLET

WEIGHT_AND_RESET = """
<li><b>w</b> (optional input, <code>double</code>) – each observation's weight, [n,1]. Present when
<b>Show Weights Input</b> is on.</li>
<li><b>reset</b> (optional input, <code>double</code>) – [1,1]. At every step where it is above 0, the model forgets
all that it has learned, and then fits that step's chunk. Present when <b>Show Reset Input</b> is on.</li>
"""
LABEL_INPUTS = [
    """
<li><b>y</b> (input, <code>double</code>) – each observation's label, [n,1].</li>
""",
    WEIGHT_AND_RESET,
]
RESPONSE_INPUTS = [
    """
<li><b>y</b> (input, <code>double</code>) – each observation's response, [n,1].</li>
""",
    WEIGHT_AND_RESET,
]

_BIAS_AND_SCALING = """
<li><b>Bias</b> (<code>double</code>) – the intercept, [1,1].</li>
<li><b>Mu</b> (<code>double</code>) – the means that are taken from the predictors, or zeros while none is in use,
[P,1].</li>
<li><b>Sigma</b> (<code>double</code>) – the deviations that they are then divided by, where a zero stands for no
division, [P,1].</li>
"""
LINEAR_FIELDS = [
    """
<li><b>Beta</b> (<code>double</code>) – a coefficient for each standardized predictor, [P,1].</li>
""",
    _BIAS_AND_SCALING,
]
KERNEL_FIELDS = [
    """
<li><b>Beta</b> (<code>double</code>) – a coefficient for each of the M random features, [M,1].</li>
""",
    _BIAS_AND_SCALING,
]
_STATUS_FIELDS = """
<li><b>CanPredict</b> (<code>bool</code>) – whether there are coefficients, given or learned, [1,1].</li>
<li><b>IsWarm</b> (<code>bool</code>) – whether, besides, the estimation and warm-up periods are over, [1,1].</li>
"""
PRIOR_FIELD = """
<li><b>Prior</b> (<code>double</code>) – each class's prior probability, [K,1]. An empirical prior is 0 until the
first observation.</li>
"""
CHOICE_FIELDS = """
<li><b>MajorityClass</b> (<code>uint16</code>) – the position in Class Names, from 1, of the earliest class with the
most observations, [1,1].</li>
<li><b>ScoreTransform</b> (<code>uint16</code>) – the transform's place in the list of them, where none is 0 and
symmetricismax 8, [1,1].</li>
"""
CLASS_FIELDS = [PRIOR_FIELD, _STATUS_FIELDS, CHOICE_FIELDS]
REGRESSION_FIELDS = [
    """
<li><b>Epsilon</b> (<code>double</code>) – the one in use, or NaN under least squares, [1,1].</li>
""",
    _STATUS_FIELDS,
]
FEATURE_FIELDS = """
<li><b>KernelScale</b> (<code>double</code>) – the kernel's width, or zero while it is being estimated, [1,1].</li>
<li><b>Signs</b> (<code>double</code>) – the random signs that the padded predictors take before the first Hadamard
transform, [1,E].</li>
<li><b>Permutation</b> (<code>double</code>) – for each entry, the position, from 1, that it is then taken from,
[1,E].</li>
<li><b>Gaussians</b> (<code>double</code>) – the normal draws that multiply the entries before the second transform,
[1,E].</li>
<li><b>Lengths</b> (<code>double</code>) – the factors that, over KernelScale, turn the entries into angles, [1,E].</li>
"""

LAST_BULLETS = [
    WARMUP_BULLET,
    """
<li><b>Initial Model</b> – the file of a saved model of the block's own kind to go on from, relative to the diagram,
which brings all of the learner's options. The default is <code>""</code>, for a model that has learned nothing.</li>
""",
    OPTIONAL_INPUT_BULLETS,
    SAMPLING_TIME_BULLET,
]

X_REFUSAL = """
</ul>
<h4>When a run is refused</h4>
<ul>
<li>x is not a matrix.</li>
"""

SHAPE_REFUSALS = [
    X_REFUSAL,
    """
<li>y does not have one value for each observation, in a column.</li>
""",
]

LAST_REFUSALS_AND_EXPORT = [
    """
<li>Metrics Warmup Period is not a whole number, 0 or more.</li>
<li>The Initial Model cannot be opened, is another kind of model, has other classes or another number of predictors,
holds what the bus cannot carry (predictors that are not normal, or linear and kernel learners together), or comes with
a config of the learner that has been changed.</li>
""",
    OPTIONAL_INPUT_REFUSALS,
    INFINITE_X_REFUSAL,
    COMMON_REFUSALS,
    "</ul>",
    CODE_EXPORT,
    """
<p>The state is the model and all that its training keeps. It starts from the Initial Model, whose file the exported
code does not need.</p>
""",
    NO_HARDWARE_BUS,
]

_NOTES = """
<h4>Notes</h4>
<ul>
<li>Stateful: the model advances once per sample hit, and starts afresh with each run. A reset also forgets what
the Initial Model had learned.</li>
<li>A block wired straight to mdl scores data that the model has already seen. Put a Unit Delay between them to test
first and train afterwards.</li>
"""
CLASSIFIER_NOTES = [
    _NOTES,
    """
<li>An observation is left out when its label is not one of Class Names, when a predictor, its label or its weight
is NaN, or when its weight is 0 or below 1e-100. The run reports how many were.</li>
""",
]
REGRESSOR_NOTES = [
    _NOTES,
    """
<li>An observation is left out when a predictor, y or its weight is NaN, or when its weight is 0 or below 1e-100. The
run reports how many were.</li>
""",
]

"""Kernel Classification Fit: a linear classifier on random features, learned from a stream and shown on a bus.

The features are Fastfood's (Le, Sarlos and Smola, 2013). The standardized predictors are padded with zeros to a power
of two, D, and repeated in enough blocks of D entries to give half as many angles as there are features: E entries in
all, with the blocks interleaved. Each block goes through Signs, a Hadamard transform, Permutation, Gaussians, another
transform, and Lengths. The features are the angles' cosines and then their sines, scaled to unit length, less the last
sine if their number is odd. The draws are made once, from Random State.

A step checks its data, then applies reset, then fits, then writes the bus. The arithmetic is KernelClassifier's own
kernels, so the block and the object agree to the last bit.

An export prints these kernels, with the model as its state and the configs baked in, and goes on learning.
"""

from incblocks.blocks.learning import learner_configs as options
from incblocks.blocks.learning import rigs, shared
from incblocks.blocks.learning.buses.banks import KERNEL_CLASSIFICATION
from incblocks.blocks.learning.fit import BAD_DATA, DIVERGENCE, LAST_CONFIGS, FitBlock, fit_ports
from incblocks.blocks.learning.passages.common import (
    TWO_CLASS_NAMES_BULLET,
    TWO_CLASS_NAMES_REFUSAL,
    WORKSPACE_BRIDGE,
    X_BULLET,
)
from incblocks.blocks.learning.passages.fit import (
    CLASS_FIELDS,
    CLASSIFIER_NOTES,
    FEATURE_FIELDS,
    KERNEL_FIELDS,
    LABEL_INPUTS,
    LAST_BULLETS,
    LAST_REFUSALS_AND_EXPORT,
    SHAPE_REFUSALS,
)
from incblocks.blocks.learning.passages.options import (
    CLASS_BULLETS,
    CLASSIFICATION_LEARNER_BULLET,
    DIVERGED_REFUSAL,
    KERNEL_BULLETS,
    OPTION_REFUSALS,
    PRIOR_REFUSAL,
    SCALING_BULLETS,
    SOLVER_BULLETS,
)
from incblocks.learners.bank.kernel import KernelClassifier

DESCRIPTION_HTML = [
    """
<h3>Kernel Classification Fit</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Learns an SVM or logistic classifier of two classes with a Gaussian kernel, one chunk of n observations a step. It
is a linear learner on M random features, so its size does not grow with the stream.</p>
<h4>Ports</h4>
<ul>
""",
    X_BULLET,
    *LABEL_INPUTS,
    """
<li><b>mdl</b> (output, <code>bus</code>) – the model after the step's chunk has been fitted:
<ul>
""",
    *KERNEL_FIELDS,
    *CLASS_FIELDS,
    FEATURE_FIELDS,
    """
</ul></li>
</ul>
<h4>Parameters</h4>
<ul>
""",
    TWO_CLASS_NAMES_BULLET,
    CLASSIFICATION_LEARNER_BULLET,
    KERNEL_BULLETS,
    SOLVER_BULLETS,
    *SCALING_BULLETS,
    *CLASS_BULLETS,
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


class KernelClassificationFit(FitBlock):
    TYPE = f"{shared.FAMILY}/Kernel_Classification_Fit"
    LEARNER = KernelClassifier
    ADAPTERS = (KERNEL_CLASSIFICATION,)
    PORTS = fit_ports(shared.X_INPUT, *ADAPTERS)
    OPTIONS = (
        options.CLASSIFICATION_LEARNER,
        *options.KERNEL_CONFIGS,
        *options.SOLVER_CONFIGS,
        *options.SCALING_CONFIGS,
        *options.CLASS_CONFIGS,
        options.WARMUP,
    )
    CONFIGS = (shared.TWO_CLASS_NAMES, *OPTIONS, *LAST_CONFIGS)
    SYMBOLS = shared.SYMBOLS
    STATUS_REFUSALS = BAD_DATA | DIVERGENCE
    BRIDGE = shared.workspace_bridge(
        "statsIncremental/Classification/Kernel/IncrementalClassificationKernel Fit"
    )
    RIGS = (rigs.KERNEL_CLASSES.fitted(), rigs.KERNEL_IRIS.fitted())

"""Kernel Regression Fit: a linear regressor on random features, learned from a stream and shown on a bus.

The features are those of Kernel Classification Fit, whose banner says how they are made.

A step checks its data, then applies reset, then fits, then writes the bus. The arithmetic is KernelRegressor's own
kernels, so the block and the object agree to the last bit.

An export prints these kernels, with the model as its state and the configs baked in, and goes on learning.
"""

from incblocks.blocks.learning import learner_configs as options
from incblocks.blocks.learning import rigs, shared
from incblocks.blocks.learning.buses.banks import KERNEL_REGRESSION
from incblocks.blocks.learning.fit import (
    BAD_DATA,
    BAD_RESPONSE,
    DIVERGENCE,
    LAST_CONFIGS,
    FitBlock,
    fit_ports,
)
from incblocks.blocks.learning.passages.common import INFINITE_Y_REFUSAL, WORKSPACE_BRIDGE, X_BULLET
from incblocks.blocks.learning.passages.fit import (
    FEATURE_FIELDS,
    KERNEL_FIELDS,
    LAST_BULLETS,
    LAST_REFUSALS_AND_EXPORT,
    REGRESSION_FIELDS,
    REGRESSOR_NOTES,
    RESPONSE_INPUTS,
    SHAPE_REFUSALS,
)
from incblocks.blocks.learning.passages.options import (
    DIVERGED_REFUSAL,
    KERNEL_BULLETS,
    OPTION_REFUSALS,
    REGRESSION_LEARNER_BULLETS,
    SCALING_BULLETS,
    SOLVER_BULLETS,
)
from incblocks.learners.bank.kernel import KernelRegressor

DESCRIPTION_HTML = [
    """
<h3>Kernel Regression Fit</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Learns an SVM or least-squares regressor with a Gaussian kernel, one chunk of n observations a step. It is a linear
learner on M random features, so its size does not grow with the stream.</p>
<h4>Ports</h4>
<ul>
""",
    X_BULLET,
    *RESPONSE_INPUTS,
    """
<li><b>mdl</b> (output, <code>bus</code>) – the model after the step's chunk has been fitted:
<ul>
""",
    *KERNEL_FIELDS,
    *REGRESSION_FIELDS,
    FEATURE_FIELDS,
    """
</ul></li>
</ul>
<h4>Parameters</h4>
<ul>
""",
    *REGRESSION_LEARNER_BULLETS,
    KERNEL_BULLETS,
    SOLVER_BULLETS,
    *SCALING_BULLETS,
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


class KernelRegressionFit(FitBlock):
    TYPE = f"{shared.FAMILY}/Kernel_Regression_Fit"
    LEARNER = KernelRegressor
    ADAPTERS = (KERNEL_REGRESSION,)
    PORTS = fit_ports(shared.X_INPUT, *ADAPTERS)
    OPTIONS = (
        options.REGRESSION_LEARNER,
        options.EPSILON,
        *options.KERNEL_CONFIGS,
        *options.SOLVER_CONFIGS,
        *options.SCALING_CONFIGS,
        options.WARMUP,
    )
    CONFIGS = (*OPTIONS, *LAST_CONFIGS)
    STATUS_REFUSALS = BAD_DATA | BAD_RESPONSE | DIVERGENCE
    BRIDGE = shared.workspace_bridge("statsIncremental/Regression/Kernel/IncrementalRegressionKernel Fit")
    RIGS = (rigs.KERNEL_RESPONSES.fitted(),)

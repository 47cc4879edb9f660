"""The configs that stand for a neural network's options."""

from incblocks.blocks.core.configs import OFF_ON, ROW
from incblocks.blocks.core.declarations import Config
from incblocks.blocks.learning.learner_configs import (
    AUTO,
    BAD_OPTIONS,
    count_config,
    number_config,
    row_config,
)
from incblocks.blocks.learning.shared import NON_NEGATIVE_ROW
from incblocks.kernels.network.forward import ACTIVATION_CODES, RESPONSE_TRANSFORM_CODES
from incblocks.learners.network.solvers import FreeRexOptions, MiniBatchLBFGSOptions

_ACTIVATION = {"enum": list(ACTIVATION_CODES)}

LAYER_SIZES = Config(
    "Layer Sizes",
    [10],
    schema={"type": "array", "items": dict(count_config("", 1, 1).schema), "minItems": 1},
    accepts="a row of whole numbers, 1 or more",
    refusal=BAD_OPTIONS,
)
ACTIVATIONS = Config(
    "Activations",
    "relu",
    schema={"anyOf": [_ACTIVATION, {"type": "array", "items": _ACTIVATION}]},
    accepts=f"one of {', '.join(ACTIVATION_CODES)}, or a list of those",
    refusal=BAD_OPTIONS,
)
LAYER_WEIGHTS = row_config(
    "Layer Weights", {"type": "array", "items": {"type": "array", "items": ROW}}, "a list of matrices"
)
NETWORK_SOLVER = Config(
    "Network Solver",
    MiniBatchLBFGSOptions.solver,
    choices=(MiniBatchLBFGSOptions.solver, FreeRexOptions.solver),
)

# These go to `training_options`.
TRAINING_CONFIGS = (
    NETWORK_SOLVER,
    number_config("L2 Regularization", 1e-5, 0),
    count_config("Tuning Period", 1000, 0),
    count_config("Network Batch Size", 50, 1),
    count_config("Memory Size", AUTO, 1, word=AUTO),
    count_config("History Size", 10, 1),
    count_config("Iterations Per Batch", 10, 1),
    number_config("Initial Inverse Hessian Factor", 1, 1e-100),
    number_config("Gradient Tolerance", 1e-6, 0),
    Config("Update Method", "coordinate-wise", choices=("coordinate-wise", "l2-norm")),
    number_config("Regularizer Factor", FreeRexOptions.regularizer_factor, 1e-100),
)
NETWORK_CONFIGS = (
    LAYER_SIZES,
    ACTIVATIONS,
    LAYER_WEIGHTS,
    row_config("Layer Biases", {"type": "array", "items": ROW}, "a list of rows"),
    Config("Layer Weights Initializer", "glorot", choices=("glorot", "he")),
    Config("Layer Biases Initializer", "zeros", choices=("zeros", "ones")),
    *TRAINING_CONFIGS,
)
RESPONSE_CONFIGS = (
    Config("Standardize Responses", AUTO, choices=(AUTO, *OFF_ON)),
    row_config("Response Mean"),
    row_config("Response Standard Deviation", NON_NEGATIVE_ROW, "a row of numbers, 0 or more"),
    Config("Response Transform", "none", choices=tuple(RESPONSE_TRANSFORM_CODES)),
)

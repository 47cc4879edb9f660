"""How hard an update shrinks each weight. New rows that fare worse than old ones mean that the memory is overfitted."""

from incblocks.kernels.network.forward import Network
from incblocks.kernels.network.gradient import Objective
from incblocks.kernels.network.vectors import dot
from incblocks.kernels.runtime.marks import kernel
from incblocks.kernels.runtime.primitives import sqrt
from incblocks.kernels.runtime.records import Floats

CLASSIFICATION_SHRINKAGE = 4.0
REGRESSION_SHRINKAGE = 2.0
# For a regressor's given weights, which know more than the memory does.
GENTLE_SHRINKAGE = 0.75
# A predictor that the network does not use is penalised as if it had this share of the usual weights.
LEAST_USE = 0.03


@kernel
def squared_weights(objective: Objective, parameters: Floats) -> float:
    for k in range(objective.num_parameters):
        objective.spare[k] = objective.is_weight[k] * parameters[k]
    return dot(objective.spare, 0, parameters, 0, objective.num_parameters)


@kernel
def penalty_for_gap(network: Network, objective: Objective, gap: float) -> float:
    """`gap` is the new rows' mean loss, less the old rows'."""
    size = squared_weights(objective, network.parameters)
    size += squared_weights(objective, objective.start_parameters)
    shrinkage = GENTLE_SHRINKAGE if objective.is_start_given else REGRESSION_SHRINKAGE
    shrinkage = CLASSIFICATION_SHRINKAGE if network.is_classifier else shrinkage
    return shrinkage * gap / size if gap > 0.0 and size > 0.0 else 0.0


@kernel
def favour_used_predictors(network: Network, objective: Objective, extra: float, penalties: Floats) -> None:
    """Penalise a predictor's weights in inverse proportion to their length, as the group lasso does."""
    width = network.num_predictors
    total = 0.0
    for j in range(width):
        squares = 0.0
        for unit in range(network.fan_outs[0]):
            squares += network.parameters[unit * width + j] * network.parameters[unit * width + j]
        objective.spare[j] = sqrt(squares)
        total += objective.spare[j]
    if total > 0.0:
        for j in range(width):
            factor = (1.0 + LEAST_USE) / (objective.spare[j] * float(width) / total + LEAST_USE)
            for unit in range(network.fan_outs[0]):
                penalties[unit * width + j] = objective.penalty + extra * factor


@kernel
def set_penalties(network: Network, objective: Objective, extra: float, penalties: Floats) -> None:
    for k in range(network.num_parameters):
        penalties[k] = objective.is_weight[k] * (objective.penalty + extra)
    if not objective.is_start_given:
        favour_used_predictors(network, objective, extra, penalties)

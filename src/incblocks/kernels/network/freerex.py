"""FreeRex with momentum (Cutkosky and Boahen, 2017): one step for each row, and no learning rate.

The method starts from zero, where all hidden units would stay alike, so it learns an offset from the first
parameters. A block is one parameter, or all of them.
"""

from incblocks.kernels.elementary import expm1_of_ordinary
from incblocks.kernels.network.forward import Network, first_output, propagate
from incblocks.kernels.network.gradient import (
    Objective,
    back_propagate,
    measure,
    slope_per_miss,
    start_from_penalty,
)
from incblocks.kernels.network.training import take_row
from incblocks.kernels.network.vectors import largest_size, length_of
from incblocks.kernels.rows import LARGEST
from incblocks.kernels.runtime.marks import implements, inline_kernel, kernel
from incblocks.kernels.runtime.primitives import sqrt
from incblocks.kernels.runtime.records import Floats, Record, learned, option

# First steps of the full size would wreck a trained network.
GIVEN_WEIGHTS_STEP = 0.03
LARGEST_EXPONENT = 20.0


class FreeRex(Record):
    is_coordinate_wise: bool = option()
    regularizer_factor: float = option()
    num_parameters: int = option()
    num_blocks: int = option()
    step_sizes: Floats = option("num_blocks")
    longest_gradient: float = learned()
    gradient_sums: Floats = learned("num_parameters", signed=True)
    moving_centres: Floats = learned("num_parameters", signed=True)
    largest_sizes: Floats = learned("num_blocks")
    variations: Floats = learned("num_blocks")
    total_sizes: Floats = learned("num_blocks")


@inline_kernel
def centre_share(solver: FreeRex, block: int, size: float) -> float:
    """How far the centre moves towards the parameters, for a gradient of this size."""
    total = solver.total_sizes[block] + size
    solver.total_sizes[block] = total
    return float(size / total) if total > 0.0 else 0.0


@inline_kernel
def boldness(solver: FreeRex, block: int, size: float, sum_size: float) -> float:
    """Take in a gradient of this size, and give the exponent of the distance from the centre."""
    largest = max(solver.largest_sizes[block], size)
    variation = max(solver.variations[block] + 2.0 * size * size, largest * sum_size)
    solver.largest_sizes[block] = largest
    solver.variations[block] = variation
    exponent = sum_size / (solver.regularizer_factor * sqrt(variation)) if variation > 0.0 else 0.0
    return float(min(exponent, LARGEST_EXPONENT))


@inline_kernel
def reach(solver: FreeRex, block: int, exponent: float) -> float:
    """How far from the centre to go, against the sum of the gradients."""
    return float(solver.step_sizes[block] * expm1_of_ordinary(exponent))


@inline_kernel
def move(
    solver: FreeRex, network: Network, objective: Objective, k: int, share: float, offset: float
) -> None:
    start = objective.start_parameters[k]
    centre = solver.moving_centres[k] + share * (network.parameters[k] - start - solver.moving_centres[k])
    solver.moving_centres[k] = centre
    network.parameters[k] = start + centre - offset


@kernel
def step_each(solver: FreeRex, network: Network, objective: Objective, factor: float, caution: float) -> None:
    # In one loop the chain of operations is so long that the processor cannot overlap its turns.
    for k in range(solver.num_parameters):
        slope = factor * objective.gradient[k]
        total = solver.gradient_sums[k] + slope
        solver.gradient_sums[k] = total
        objective.spare[k] = boldness(solver, k, abs(slope), abs(total))
    for k in range(solver.num_parameters):
        objective.spare[k] = caution * reach(solver, k, objective.spare[k])
    for k in range(solver.num_parameters):
        share = centre_share(solver, k, abs(factor * objective.gradient[k]))
        distance = objective.spare[k]
        move(solver, network, objective, k, share, distance if solver.gradient_sums[k] > 0.0 else -distance)


@kernel
def step_all(
    solver: FreeRex, network: Network, objective: Objective, factor: float, caution: float, size: float
) -> None:
    for k in range(solver.num_parameters):
        solver.gradient_sums[k] += factor * objective.gradient[k]
    sum_size = length_of(solver.gradient_sums, objective.spare)
    distance = caution * reach(solver, 0, boldness(solver, 0, size, sum_size))
    per_sum = distance / sum_size if sum_size > 0.0 else 0.0
    share = centre_share(solver, 0, size)
    for k in range(solver.num_parameters):
        move(solver, network, objective, k, share, per_sum * solver.gradient_sums[k])


@kernel
def row_objective(network: Network, objective: Objective, row: Floats) -> float:
    """One row's loss with the penalty, and its gradient."""
    for j in range(network.num_predictors):
        objective.values[j] = (row[0, j] - network.centres[j]) / network.scales[j]
    for k in range(network.num_outputs):
        column = network.num_predictors + k
        objective.targets[k] = (row[0, column] - network.centres[column]) / network.scales[column]
    propagate(network, network.parameters, objective.values, 1, 1)
    measure(network, objective, 1)
    for k in range(network.num_outputs):
        objective.deltas[first_output(network) + k] *= slope_per_miss(network)
    penalty = start_from_penalty(objective, network.parameters, objective.penalty, objective.is_weight)
    back_propagate(network, network.parameters, objective, 1)
    return float(objective.row_losses[0] + penalty)


@implements(take_row, FreeRex)
def step_by_freerex(
    solver: FreeRex, network: Network, objective: Objective, row: Floats, weight: float, is_tuning: bool
) -> None:
    value = row_objective(network, objective, row)
    size = weight * length_of(objective.gradient, objective.spare)
    if not size <= LARGEST:
        return
    objective.last_objective = value
    objective.last_gradient = largest_size(objective.gradient)
    objective.last_iterations = 1
    # The sizes that are kept never fall, so an outlier's whole gradient would halt learning.
    factor = weight
    if solver.longest_gradient > 0.0 and size > 2.0 * solver.longest_gradient:
        factor *= 2.0 * solver.longest_gradient / size
        size = 2.0 * solver.longest_gradient
    solver.longest_gradient = max(solver.longest_gradient, size)
    caution = GIVEN_WEIGHTS_STEP if objective.is_start_given else 1.0
    if solver.is_coordinate_wise:
        step_each(solver, network, objective, factor, caution)
    else:
        step_all(solver, network, objective, factor, caution, size)

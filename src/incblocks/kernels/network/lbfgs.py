"""Line-searched steps of limited-memory BFGS on the rows in memory.

Each curvature pair comes from two gradients of the same rows and penalty, so pairs can be kept between updates.
"""

from incblocks.kernels.network.forward import Network
from incblocks.kernels.network.gradient import Objective
from incblocks.kernels.network.memory import Memory, memory_objective
from incblocks.kernels.network.vectors import add_multiple, dot, largest_size, length_of
from incblocks.kernels.runtime.marks import inline_kernel, kernel
from incblocks.kernels.runtime.primitives import INFINITY
from incblocks.kernels.runtime.records import Floats, Record, learned, option, scratch

MOST_TRIALS = 20
SUFFICIENT_DECREASE = 1.0e-4
LEAST_CURVATURE = 1.0e-8


class Curvature(Record):
    history_size: int = option()
    most_iterations: int = option()
    first_factor: float = option()
    tolerance: float = option()
    num_parameters: int = option()
    num_pair_cells: int = option()
    num_pairs: int = learned()
    next_pair: int = learned()
    # A ring of steps, the changes that they made in the gradient, and each pair's product.
    pair_steps: Floats = learned("num_pair_cells", signed=True)
    pair_changes: Floats = learned("num_pair_cells", signed=True)
    curvatures: Floats = learned("history_size")
    # The inverse Hessian's scale, by the newest pair.
    newest_factor: float = learned()
    projections: Floats = scratch("history_size")
    slopes: Floats = scratch("num_parameters")
    direction: Floats = scratch("num_parameters")
    trial: Floats = scratch("num_parameters")


@inline_kernel
def pair_of(state: Curvature, age: int) -> int:
    return (state.next_pair + state.history_size - 1 - age) % state.history_size


@kernel
def find_direction(state: Curvature, objective: Objective) -> None:
    """The two-loop recursion."""
    size = state.num_parameters
    for k in range(size):
        state.direction[k] = -state.slopes[k]
    for age in range(state.num_pairs):
        pair = pair_of(state, age)
        projection = dot(state.pair_steps, pair * size, state.direction, 0, size) / state.curvatures[pair]
        state.projections[pair] = projection
        add_multiple(state.direction, -projection, state.pair_changes, pair * size)
    factor = state.newest_factor
    if state.num_pairs == 0:
        factor = state.first_factor / max(1.0, length_of(state.slopes, objective.spare))
    for k in range(size):
        state.direction[k] *= factor
    for rank in range(state.num_pairs):
        pair = pair_of(state, state.num_pairs - 1 - rank)
        back = dot(state.pair_changes, pair * size, state.direction, 0, size) / state.curvatures[pair]
        add_multiple(state.direction, state.projections[pair] - back, state.pair_steps, pair * size)


@kernel
def take_step(state: Curvature, network: Network, objective: Objective, length: float) -> None:
    """Move to the trial, whose gradient the objective holds, and keep the pair if it curves upwards."""
    size = state.num_parameters
    for k in range(size):
        network.parameters[k] = state.trial[k]
        state.direction[k] *= length
        state.trial[k] = objective.gradient[k] - state.slopes[k]
        state.slopes[k] = objective.gradient[k]
    curvature = dot(state.direction, 0, state.trial, 0, size)
    change = length_of(state.trial, objective.spare)
    least = LEAST_CURVATURE * length_of(state.direction, objective.spare) * change
    if curvature > least and least > 0.0:
        pair = state.next_pair
        for k in range(size):
            state.pair_steps[pair * size + k] = state.direction[k]
            state.pair_changes[pair * size + k] = state.trial[k]
        state.curvatures[pair] = curvature
        state.newest_factor = curvature / change / change
        state.next_pair = (pair + 1) % state.history_size
        state.num_pairs = min(state.num_pairs + 1, state.history_size)


@kernel
def iterate(state: Curvature, memory: Memory, network: Network, objective: Objective) -> bool:
    """One step, halved until it lowers the objective enough. It says whether there was one."""
    find_direction(state, objective)
    slope = dot(state.slopes, 0, state.direction, 0, state.num_parameters)
    distance = length_of(state.direction, objective.spare)
    if not (slope < 0.0 and distance < INFINITY):
        return False
    furthest = max(1.0, length_of(network.parameters, objective.spare))
    length = furthest / distance if distance > furthest else 1.0
    for _trial in range(MOST_TRIALS):
        for k in range(state.num_parameters):
            state.trial[k] = network.parameters[k] + length * state.direction[k]
        value = memory_objective(memory, network, state.trial, objective)
        is_lower = value <= objective.last_objective + SUFFICIENT_DECREASE * length * slope
        if is_lower and length_of(objective.gradient, objective.spare) < INFINITY:
            objective.last_objective = value
            take_step(state, network, objective, length)
            return True
        length *= 0.5
    return False


@kernel
def descend(state: Curvature, memory: Memory, network: Network, objective: Objective) -> None:
    objective.last_iterations = 0
    value = memory_objective(memory, network, network.parameters, objective)
    if not (value < INFINITY and length_of(objective.gradient, objective.spare) < INFINITY):
        objective.last_objective = INFINITY
        objective.last_gradient = INFINITY
        return
    for k in range(state.num_parameters):
        state.slopes[k] = objective.gradient[k]
    objective.last_objective = value
    objective.last_gradient = largest_size(state.slopes)
    enough = state.tolerance * max(1.0, max(value, objective.last_gradient))
    while objective.last_iterations < state.most_iterations and objective.last_gradient > enough:
        if not iterate(state, memory, network, objective):
            state.num_pairs = 0
            return
        objective.last_iterations += 1
        objective.last_gradient = largest_size(state.slopes)

"""The mini-batch L-BFGS solver. After every batch of new rows it refits the network to all the rows in memory.

Before it learns from the new rows, it uses them as a test: of how far to trust the network, of how much to penalise
its weights, and of whether to start again.
"""

from incblocks.kernels.elementary import log
from incblocks.kernels.network.forward import Network
from incblocks.kernels.network.gradient import Objective, squared_weights
from incblocks.kernels.network.lbfgs import Curvature, descend
from incblocks.kernels.network.memory import Memory, scaled, share_out_weights, slot_of, store, survey
from incblocks.kernels.network.training import take_row
from incblocks.kernels.network.tuning import Tuning, tune
from incblocks.kernels.runtime.marks import implements, kernel
from incblocks.kernels.runtime.primitives import INFINITY
from incblocks.kernels.runtime.records import Floats, Record, learned, option, part, scratch

# A row with this many times the mean loss is an outlier.
KNEE = 9.0
FORGETTING = 0.9
# The network must fit the old rows this much better than a constant does.
WORTH_KEEPING = 0.999
# How strongly the weights are shrunk as new rows fare worse than old ones.
REGRESSION_SHRINKAGE = 0.75
CLASSIFICATION_SHRINKAGE = 4.0


class MiniBatch(Record):
    batch_size: int = option()
    num_outputs: int = option()
    memory: Memory = part()
    curvature: Curvature = part()
    tuning: Tuning = part()
    num_pending: int = learned()
    has_updated: bool = learned()
    # Fading sums over new rows: the network's departure from a constant times the target's, and times itself.
    agreement: float = learned(signed=True)
    departure: float = learned()
    # The response or the posterior of the best constant.
    flat_answers: Floats = scratch("num_outputs")


@kernel
def mean_loss_between(memory: Memory, youngest: int, stop: int) -> float:
    total = 0.0
    weight = 0.0
    for age in range(youngest, stop):
        slot = slot_of(memory, age)
        total += memory.shares[slot] * memory.stored_losses[slot]
        weight += memory.shares[slot]
    return total / weight


@kernel
def fit_constant(solver: MiniBatch, network: Network) -> float:
    """Set the flat outputs from the old rows, and return their mean loss on those rows."""
    memory = solver.memory
    count = float(memory.num_stored - solver.batch_size)
    loss = 0.0
    for k in range(network.num_outputs):
        column = network.num_predictors + k
        total = 0.0
        weight = 0.0
        for age in range(solver.batch_size, memory.num_stored):
            slot = slot_of(memory, age)
            total += memory.shares[slot] * scaled(memory, network, column, slot)
            weight += memory.shares[slot]
        mean = total / weight
        if network.is_classifier:
            solver.flat_answers[k] = (count * mean + 1.0) / (count + float(network.num_outputs))
            network.flat_outputs[k] = log(solver.flat_answers[k])
            loss -= mean * network.flat_outputs[k]
        else:
            solver.flat_answers[k] = mean
            network.flat_outputs[k] = mean
            for age in range(solver.batch_size, memory.num_stored):
                slot = slot_of(memory, age)
                miss = scaled(memory, network, column, slot) - mean
                loss += memory.shares[slot] * miss * miss * (0.5 / (weight * float(network.num_outputs)))
    return loss


@kernel
def update_trust(solver: MiniBatch, network: Network) -> None:
    """The slope of the new rows' targets on the network's answers. On pure noise it is near 0."""
    memory = solver.memory
    agreement = 0.0
    departure = 0.0
    spread = 0.0
    for k in range(network.num_outputs):
        for age in range(solver.batch_size):
            slot = slot_of(memory, age)
            actual = scaled(memory, network, network.num_predictors + k, slot) - solver.flat_answers[k]
            answer = actual + memory.misses[k, slot]
            agreement += answer * actual
            departure += answer * answer
            spread += actual * actual
    total = departure + spread + 1.0e-300
    if total < INFINITY:
        solver.agreement = FORGETTING * solver.agreement + agreement / total
        solver.departure = FORGETTING * solver.departure + departure / total
        network.trust = (
            min(max(solver.agreement / solver.departure, 0.0), 1.0) if solver.departure > 0.0 else 1.0
        )


@kernel
def restart(solver: MiniBatch, network: Network, objective: Objective) -> None:
    """The first hidden layers again, under an output layer that gives the constant."""
    last = network.first_weights[network.num_layers - 1]
    for k in range(network.num_parameters):
        network.parameters[k] = objective.start_parameters[k] if k < last else 0.0
    for k in range(network.num_outputs):
        network.parameters[network.num_parameters - network.num_outputs + k] = network.flat_outputs[k]
    solver.curvature.num_pairs = 0
    objective.num_restarts += 1


@kernel
def penalty_for_gap(network: Network, objective: Objective, gap: float) -> float:
    """`gap` is how much worse the new rows fare than the old."""
    size = squared_weights(objective, network.parameters) + squared_weights(
        objective, objective.start_parameters
    )
    shrinkage = CLASSIFICATION_SHRINKAGE if network.is_classifier else REGRESSION_SHRINKAGE
    return shrinkage * gap / size if gap > 0.0 and size > 0.0 else 0.0


@kernel
def update(solver: MiniBatch, network: Network, objective: Objective) -> None:
    memory = solver.memory
    share_out_weights(memory)
    if tune(solver.tuning, memory, network, objective, not solver.has_updated):
        solver.curvature.num_pairs = 0
    strength = objective.penalty
    knee = INFINITY
    if memory.num_stored > solver.batch_size:
        flat_loss = fit_constant(solver, network)
        survey(memory, network, objective)
        if not network.is_classifier:
            knee = KNEE * mean_loss_between(memory, 0, memory.num_stored)
        if solver.has_updated:
            update_trust(solver, network)
        old_loss = mean_loss_between(memory, solver.batch_size, memory.num_stored)
        if old_loss < WORTH_KEEPING * flat_loss:
            strength += penalty_for_gap(
                network, objective, mean_loss_between(memory, 0, solver.batch_size) - old_loss
            )
        else:
            restart(solver, network, objective)
    solver.has_updated = True
    descend(solver.curvature, memory, network, objective, strength, knee)


@implements(take_row, MiniBatch)
def take_into_batch(
    solver: MiniBatch, network: Network, objective: Objective, row: Floats, weight: float, is_tuning: bool
) -> None:
    store(solver.memory, row, weight)
    if not is_tuning:
        solver.num_pending += 1
        if solver.num_pending == solver.batch_size:
            solver.num_pending = 0
            update(solver, network, objective)

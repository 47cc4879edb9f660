"""The mini-batch L-BFGS solver. After every batch of new rows it refits the network to all the rows in memory.

Before it learns from the new rows, it uses them as a test: of how far to trust the network, of how much to penalise
its weights, of whether the stream is drifting, and of whether to start again.
"""

from incblocks.kernels.elementary import log
from incblocks.kernels.network.forward import Network
from incblocks.kernels.network.gradient import Objective
from incblocks.kernels.network.lbfgs import Curvature, descend
from incblocks.kernels.network.memory import (
    Memory,
    mean_between,
    scaled,
    share_out_weights,
    slot_of,
    store,
    survey,
)
from incblocks.kernels.network.penalties import penalty_for_gap, set_penalties
from incblocks.kernels.network.recency import (
    Recency,
    forget_if_drifting,
    has_new_classes,
    level_shift,
    loss_from_level,
)
from incblocks.kernels.network.training import take_row
from incblocks.kernels.network.tuning import Tuning, tune
from incblocks.kernels.runtime.marks import implements, inline_kernel, kernel
from incblocks.kernels.runtime.primitives import INFINITY
from incblocks.kernels.runtime.records import Floats, Record, learned, option, part, scratch

# A row with this many times the mean loss is an outlier.
KNEE = 9.0
FORGETTING = 0.9
# The network must fit the old rows this much better than a constant does.
WORTH_KEEPING = 0.999


class MiniBatch(Record):
    batch_size: int = option()
    num_outputs: int = option()
    memory: Memory = part()
    curvature: Curvature = part()
    tuning: Tuning = part()
    recency: Recency = part()
    num_pending: int = learned()
    has_updated: bool = learned()
    # Fading sums over new rows: the network's departure from a constant times the target's, and times itself.
    agreement: float = learned(signed=True)
    departure: float = learned()
    # The best constant outputs, and the responses or posteriors that they give.
    flat_outputs: Floats = scratch("num_outputs")
    flat_answers: Floats = scratch("num_outputs")


@inline_kernel
def mean_loss_between(memory: Memory, youngest: int, stop: int) -> float:
    return mean_between(memory, memory.stored_losses, 0, youngest, stop)


@kernel
def fit_constant(solver: MiniBatch, network: Network) -> float:
    """Set the flat outputs from the old rows, and return their mean loss on those rows."""
    memory = solver.memory
    count = float(memory.num_stored - solver.batch_size)
    loss = 0.0
    for k in range(network.num_outputs):
        column = network.num_predictors + k
        for slot in range(memory.num_stored):
            memory.terms[slot] = scaled(memory, network, column, slot)
        mean = mean_between(memory, memory.terms, 0, solver.batch_size, memory.num_stored)
        if network.is_classifier:
            solver.flat_answers[k] = (count * mean + 1.0) / (count + float(network.num_outputs))
            solver.flat_outputs[k] = log(solver.flat_answers[k])
            loss -= mean * solver.flat_outputs[k]
        else:
            solver.flat_answers[k] = mean
            solver.flat_outputs[k] = mean
            for slot in range(memory.num_stored):
                memory.terms[slot] = (memory.terms[slot] - mean) * (memory.terms[slot] - mean)
            variance = mean_between(memory, memory.terms, 0, solver.batch_size, memory.num_stored)
            loss += 0.5 * variance / float(network.num_outputs)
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
            answer = actual + memory.misses[k * memory.memory_size + slot]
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
        network.parameters[network.num_parameters - network.num_outputs + k] = solver.flat_outputs[k]
    solver.curvature.num_pairs = 0
    objective.num_restarts += 1


@kernel
def review(solver: MiniBatch, network: Network, objective: Objective) -> float:
    """Test the network on the new rows, act on the result, and return the extra penalty that it calls for."""
    memory = solver.memory
    flat_loss = fit_constant(solver, network)
    survey(memory, network, objective)
    old_loss = mean_loss_between(memory, solver.batch_size, memory.num_stored)
    extra = 0.0
    if old_loss < WORTH_KEEPING * flat_loss:
        gap = mean_loss_between(memory, 0, solver.batch_size) - old_loss
        if not network.is_classifier:
            gap -= loss_from_level(solver.recency, memory, network)
        extra = penalty_for_gap(network, objective, gap)
    else:
        restart(solver, network, objective)
    if network.is_classifier and has_new_classes(solver.recency, memory, network):
        return 0.0
    if solver.has_updated:
        update_trust(solver, network)
        factor = forget_if_drifting(solver.recency, memory, network)
        solver.agreement *= factor
        solver.departure *= factor
        share_out_weights(memory)
    if not network.is_classifier:
        memory.knee = KNEE * mean_loss_between(memory, 0, memory.num_stored)
    return extra


@kernel
def set_offsets(solver: MiniBatch, network: Network, objective: Objective) -> None:
    for k in range(network.num_outputs):
        network.offsets[k] = (1.0 - network.trust) * solver.flat_outputs[k]
    if not network.is_classifier:
        survey(solver.memory, network, objective)
        for k in range(network.num_outputs):
            network.offsets[k] += level_shift(solver.recency, solver.memory, network, k)


@kernel
def update(solver: MiniBatch, network: Network, objective: Objective) -> None:
    memory = solver.memory
    share_out_weights(memory)
    if tune(solver.tuning, memory, network, objective, not solver.has_updated):
        solver.curvature.num_pairs = 0
    memory.knee = INFINITY
    has_old_rows = memory.num_stored > solver.batch_size
    set_penalties(
        network, objective, review(solver, network, objective) if has_old_rows else 0.0, memory.penalties
    )
    descend(solver.curvature, memory, network, objective)
    solver.has_updated = True
    if has_old_rows:
        set_offsets(solver, network, objective)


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

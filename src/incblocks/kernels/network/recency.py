"""What the latest rows say about a drift. A fit to a thousand rows would otherwise take a thousand to follow one.

Both tests are a sum over a batch, divided by the root of the sum of its squares. On a steady stream that is near a
standard normal whatever the noise, and an outlier cannot take it past 1.
"""

from incblocks.kernels.elementary import exp
from incblocks.kernels.network.forward import Network
from incblocks.kernels.network.memory import (
    LEAST_WEIGHT,
    Memory,
    mean_between,
    mean_of_terms,
    scaled,
    slot_of,
)
from incblocks.kernels.runtime.marks import kernel
from incblocks.kernels.runtime.primitives import INFINITY, sqrt
from incblocks.kernels.runtime.records import Floats, Record, option, scratch

BATCHES_COMPARED = 4
# What a test must pass. It cannot, with a batch of 4 rows or fewer.
SURPRISE = 2.0
FORGETTING_RATE = 1.5
MOST_STRANGERS = 4.0


class Recency(Record):
    batch_size: int = option()
    num_predictors: int = option()
    usual_pulls: Floats = scratch("num_predictors")
    recent_pulls: Floats = scratch("num_predictors")
    agreements: Floats = scratch("batch_size")


@kernel
def has_new_classes(recency: Recency, memory: Memory, network: Network) -> bool:
    """Whether several new rows are of a class that no old row has. They are no fair test of a classifier."""
    strangers = 0.0
    for column in range(network.num_predictors, network.num_columns):
        among_new = 0.0
        in_all = 0.0
        for slot in range(memory.num_stored):
            in_all += memory.stored_columns[column, slot]
        for age in range(recency.batch_size):
            among_new += memory.stored_columns[column, slot_of(memory, age)]
        strangers += among_new if among_new == in_all else 0.0
    return strangers > MOST_STRANGERS


@kernel
def add_agreements(recency: Recency, memory: Memory, network: Network, k: int) -> None:
    """A row pulls on a linear correction by its miss times its predictors. Does it pull as the rows before it did?"""
    for j in range(recency.num_predictors):
        for slot in range(memory.num_stored):
            memory.terms[slot] = memory.misses[k * memory.memory_size + slot] * scaled(
                memory, network, j, slot
            )
        recency.usual_pulls[j] = mean_of_terms(memory)
        recency.recent_pulls[j] = 0.0
    size = recency.batch_size
    count = min(BATCHES_COMPARED, memory.num_stored // size) * size
    # Each batch's mean miss is left to `level_shift`.
    level = 0.0
    for rank in range(count):
        age = count - 1 - rank
        if rank % size == 0:
            level = mean_between(memory, memory.misses, k * memory.memory_size, age + 1 - size, age + 1)
        slot = slot_of(memory, age)
        agreement = 0.0
        for j in range(recency.num_predictors):
            pull = (memory.misses[k * memory.memory_size + slot] - level) * scaled(
                memory, network, j, slot
            ) - recency.usual_pulls[j]
            agreement += memory.shares[slot] * pull * recency.recent_pulls[j]
            recency.recent_pulls[j] += memory.shares[slot] * pull
        if age < size:
            recency.agreements[age] += agreement


@kernel
def forget_if_drifting(recency: Recency, memory: Memory, network: Network) -> float:
    """Lower the weights of the old rows, by the factor that is returned."""
    for age in range(recency.batch_size):
        recency.agreements[age] = 0.0
    for k in range(network.num_outputs):
        add_agreements(recency, memory, network, k)
    total = 0.0
    squares = 0.0
    for age in range(recency.batch_size):
        total += recency.agreements[age]
        squares += recency.agreements[age] * recency.agreements[age]
    if not (squares > 1.0e-250 and total > SURPRISE * sqrt(squares)):
        return 1.0
    factor = exp(-FORGETTING_RATE * (total / sqrt(squares) - SURPRISE))
    for age in range(recency.batch_size, memory.num_stored):
        slot = slot_of(memory, age)
        memory.stored_weights[slot] = max(factor * memory.stored_weights[slot], LEAST_WEIGHT)
    return factor


@kernel
def significant_mean(recency: Recency, memory: Memory, values: Floats, start: int) -> float:
    """The new rows' mean of the values that begin at `start`, less what chance could explain."""
    total = 0.0
    squares = 0.0
    weight = 0.0
    for age in range(recency.batch_size):
        slot = slot_of(memory, age)
        term = memory.shares[slot] * values[start + slot]
        total += term
        squares += term * term
        weight += memory.shares[slot]
    if not (total * total > SURPRISE * SURPRISE * squares and total * total < INFINITY):
        return 0.0
    chance = max(squares - total * total / float(recency.batch_size), 0.0)
    return total / weight * (1.0 - SURPRISE * SURPRISE * chance / (total * total))


@kernel
def loss_from_level(recency: Recency, memory: Memory, network: Network) -> float:
    """The part of a regressor's loss on the new rows that a change of level explains, and overfitting does not."""
    loss = 0.0
    for k in range(network.num_outputs):
        level = significant_mean(recency, memory, memory.misses, k * memory.memory_size)
        loss += 0.5 * level * level / float(network.num_outputs)
    return loss


@kernel
def level_shift(recency: Recency, memory: Memory, network: Network, k: int) -> float:
    """How far the new rows' response k lies from its prediction."""
    for age in range(recency.batch_size):
        slot = slot_of(memory, age)
        target = scaled(memory, network, network.num_predictors + k, slot)
        fitted = target + memory.misses[k * memory.memory_size + slot]
        memory.terms[slot] = target - (network.trust * fitted + network.offsets[k])
    return significant_mean(recency, memory, memory.terms, 0)

"""The latest rows, kept a column at a time, and a network's objective on them."""

from incblocks.kernels.network.forward import Network, first_output, propagate
from incblocks.kernels.network.gradient import (
    Objective,
    back_propagate,
    measure,
    slope_per_miss,
    start_from_penalty,
)
from incblocks.kernels.network.vectors import dot
from incblocks.kernels.runtime.marks import inline_kernel, kernel
from incblocks.kernels.runtime.primitives import sqrt
from incblocks.kernels.runtime.records import Floats, Record, learned, option, scratch

# The rows that go through the network together: few enough to stay in the processor's first cache.
MOST_ROWS_AT_ONCE = 256
# The weight of a row that no longer counts. It is not 0, so that any rows have a mean.
LEAST_WEIGHT = 1.0e-200


class Memory(Record):
    memory_size: int = option()
    num_columns: int = option()
    num_misses: int = option()
    num_parameters: int = option()
    num_stored: int = learned()
    next_slot: int = learned()
    stored_columns: Floats = learned("num_columns", "memory_size", signed=True)
    stored_weights: Floats = learned("memory_size")
    # The weights over their sum.
    shares: Floats = scratch("memory_size")
    terms: Floats = scratch("memory_size")
    # The objective of the update that is under way. Past the knee, a loss grows only as its square root.
    penalties: Floats = scratch("num_parameters")
    knee: float = scratch()
    # What `survey` finds: each row's loss, and its responses or posteriors less its targets.
    stored_losses: Floats = scratch("memory_size")
    misses: Floats = scratch("num_misses")


@inline_kernel
def store(memory: Memory, row: Floats, weight: float) -> None:
    slot = memory.next_slot
    for column in range(memory.num_columns):
        memory.stored_columns[column, slot] = row[0, column]
    memory.stored_weights[slot] = weight
    memory.next_slot = slot + 1 if slot + 1 < memory.memory_size else 0
    memory.num_stored = min(memory.num_stored + 1, memory.memory_size)


@inline_kernel
def slot_of(memory: Memory, age: int) -> int:
    """The newest row's age is 0."""
    slot = memory.next_slot - 1 - age
    return slot if slot >= 0 else slot + memory.memory_size


@kernel
def share_out_weights(memory: Memory) -> None:
    total = 0.0
    for slot in range(memory.num_stored):
        total += memory.stored_weights[slot]
    for slot in range(memory.num_stored):
        memory.shares[slot] = memory.stored_weights[slot] / total


@kernel
def mean_between(memory: Memory, values: Floats, start: int, youngest: int, stop: int) -> float:
    """The weighted mean of the values that begin at `start`, over a range of ages."""
    total = 0.0
    weight = 0.0
    for age in range(youngest, stop):
        slot = slot_of(memory, age)
        total += memory.shares[slot] * values[start + slot]
        weight += memory.shares[slot]
    return total / weight


@inline_kernel
def mean_of_terms(memory: Memory) -> float:
    return dot(memory.terms, 0, memory.shares, 0, memory.num_stored)


@inline_kernel
def scaled(memory: Memory, network: Network, column: int, slot: int) -> float:
    return float((memory.stored_columns[column, slot] - network.centres[column]) / network.scales[column])


@inline_kernel
def load_column(
    memory: Memory, network: Network, column: int, first: int, count: int, cells: Floats, start: int
) -> None:
    centre = network.centres[column]
    factor = 1.0 / network.scales[column]
    for row in range(count):
        cells[start + row] = (memory.stored_columns[column, first + row] - centre) * factor


@kernel
def pass_rows(memory: Memory, network: Network, parameters: Floats, objective: Objective, first: int) -> int:
    """Measure as many rows from the first as there is room for, and count them."""
    stride = objective.stride
    count = min(stride, memory.num_stored - first)
    for j in range(network.num_predictors):
        load_column(memory, network, j, first, count, objective.values, j * stride)
    for k in range(network.num_outputs):
        load_column(memory, network, network.num_predictors + k, first, count, objective.targets, k * stride)
    propagate(network, parameters, objective.values, stride, count)
    measure(network, objective, count)
    return count


@kernel
def survey(memory: Memory, network: Network, objective: Objective) -> None:
    first = 0
    while first < memory.num_stored:
        count = pass_rows(memory, network, network.parameters, objective, first)
        for row in range(count):
            memory.stored_losses[first + row] = objective.row_losses[row]
        for k in range(network.num_outputs):
            for row in range(count):
                memory.misses[k * memory.memory_size + first + row] = objective.deltas[
                    (first_output(network) + k) * objective.stride + row
                ]
        first += count


@kernel
def memory_objective(memory: Memory, network: Network, parameters: Floats, objective: Objective) -> float:
    """The mean loss with the penalty, and its gradient."""
    value = start_from_penalty(objective, parameters, 1.0, memory.penalties)
    knee = memory.knee
    first = 0
    while first < memory.num_stored:
        count = pass_rows(memory, network, parameters, objective, first)
        for row in range(count):
            loss = objective.row_losses[row]
            damping = sqrt(knee / loss) if loss > knee else 1.0
            objective.row_losses[row] = 2.0 * damping * loss - knee if loss > knee else loss
            objective.totals[row] = slope_per_miss(network) * damping * memory.shares[first + row]
        value += dot(objective.row_losses, 0, memory.shares, first, count)
        for k in range(network.num_outputs):
            for row in range(count):
                objective.deltas[(first_output(network) + k) * objective.stride + row] *= objective.totals[
                    row
                ]
        back_propagate(network, parameters, objective, count)
        first += count
    return value

"""What the tuning period yields: a centre and a scale for each column that has none, from the rows in memory."""

from incblocks.kernels.network.forward import Network
from incblocks.kernels.network.gradient import Objective
from incblocks.kernels.network.memory import LEAST_WEIGHT, Memory, mean_of_terms, scaled, share_out_weights
from incblocks.kernels.runtime.marks import inline_kernel, kernel
from incblocks.kernels.runtime.primitives import sqrt
from incblocks.kernels.runtime.records import Ints, Record, option

# A scale that is wrong by more than this factor is set again, or one outlier would spoil it for good.
MOST_MISMATCH = 100.0
MOST_OUTLIERS = 2


class Tuning(Record):
    num_columns: int = option()
    # The columns that are watched: none without a tuning period, and never a classifier's indicators.
    num_watched: int = option()
    is_standardised: Ints = option("num_columns")


@kernel
def column_mean(memory: Memory, column: int) -> float:
    # Measured from one of the values, so that a constant's mean is exact.
    origin = memory.stored_columns[column, 0]
    for slot in range(memory.num_stored):
        memory.terms[slot] = memory.stored_columns[column, slot] - origin
    return float(origin + mean_of_terms(memory))


@kernel
def column_deviation(memory: Memory, column: int, mean: float) -> float:
    """0 for a column that is constant but for rounding."""
    for slot in range(memory.num_stored):
        offset = memory.stored_columns[column, slot] - mean
        memory.terms[slot] = offset * offset
    deviation = sqrt(mean_of_terms(memory))
    return deviation if deviation > 1.0e-12 * abs(mean) else 0.0


@kernel
def disconnect(network: Network, objective: Objective, j: int) -> None:
    """Nothing would train these weights, and they would act at random once the predictor varied."""
    for unit in range(network.fan_outs[0]):
        network.parameters[unit * network.num_predictors + j] = 0.0
        objective.start_parameters[unit * network.num_predictors + j] = 0.0


@inline_kernel
def is_wild(memory: Memory, network: Network, column: int, slot: int) -> bool:
    return abs(scaled(memory, network, column, slot)) > MOST_MISMATCH


@kernel
def set_outliers_aside(memory: Memory, network: Network, column: int) -> bool:
    """It says whether it did. With more than a few in the memory, they are the stream's new scale."""
    count = 0
    for slot in range(memory.num_stored):
        if is_wild(memory, network, column, slot) or memory.stored_weights[slot] <= LEAST_WEIGHT:
            count += 1
    if count > MOST_OUTLIERS:
        return False
    for slot in range(memory.num_stored):
        if is_wild(memory, network, column, slot):
            memory.stored_columns[column, slot] = network.centres[column]
            memory.stored_weights[slot] = LEAST_WEIGHT
    share_out_weights(memory)
    return True


@kernel
def tune_column(memory: Memory, network: Network, objective: Objective, column: int, is_unset: bool) -> bool:
    mean = column_mean(memory, column)
    deviation = column_deviation(memory, column, mean)
    scale = network.scales[column]
    is_narrower = deviation > 0.0 and deviation < scale / MOST_MISMATCH
    is_wider = deviation > MOST_MISMATCH * scale
    if not (is_unset or is_narrower or (is_wider and not set_outliers_aside(memory, network, column))):
        return False
    network.centres[column] = mean
    network.scales[column] = deviation if deviation > 0.0 else 1.0
    if deviation == 0.0 and column < network.num_predictors:
        disconnect(network, objective, column)
    return True


@kernel
def tune(tuning: Tuning, memory: Memory, network: Network, objective: Objective, is_first: bool) -> bool:
    """It says whether any column's scaling changed. Given weights were made for the columns as they are."""
    has_changed = False
    if not objective.is_start_given:
        for column in range(tuning.num_watched):
            if tune_column(
                memory, network, objective, column, is_first and tuning.is_standardised[column] == 0
            ):
                has_changed = True
    return has_changed

"""Categorical predictors, alone or beside normal ones.

The levels of all predictors share one list, in order of arrival, so that one predictor with many levels
costs the others nothing. A hash table finds them. A level may be listed before any row has been fitted
with it; until then it counts as unknown.
"""

from incblocks.kernels.bayes.normal import Normals
from incblocks.kernels.bayes.posterior import density_factor, log_densities
from incblocks.kernels.classes import Classes
from incblocks.kernels.classifier import learn_row, make_room
from incblocks.kernels.elementary import log
from incblocks.kernels.rows import weight_of
from incblocks.kernels.runtime.marks import implements, inline_kernel, kernel
from incblocks.kernels.runtime.primitives import binary_exponent, floor, power_of_two
from incblocks.kernels.runtime.records import Floats, Ints, Record, derived, learned, option, part, scratch
from incblocks.kernels.status import NO_ROOM_FOR_LEVEL, OK, Fault, refuse

NO_LEVEL = -1
TWO_TO_26 = 67108864.0
HASH_MODULUS = 2147483647
# Levels are mostly coded as small whole numbers, which need no hashing.
SMALL_CODES = 16
# This many factors, each from 2^-53 to 2^53, cannot overflow or underflow.
FACTORS_AT_ONCE = 16


class Categories(Record):
    num_classes: int = option()
    num_categorical: int = option()
    num_normal: int = option()
    level_capacity: int = option()
    # More than the capacity, so that a search always ends at an empty slot.
    num_slots: int = option()
    categorical_columns: Ints = option("num_categorical")
    normal_columns: Ints = option("num_normal")
    normals: Normals = part()
    num_levels: int = learned()
    level_columns: Ints = learned("level_capacity", used="num_levels")
    level_values: Floats = learned("level_capacity", used="num_levels", signed=True)
    level_rows: Ints = learned("level_capacity", used="num_levels")
    level_weights: Floats = learned("level_capacity", "num_classes", used="num_levels")
    levels_seen: Ints = learned("num_categorical")
    num_indexed: int = derived()
    # A level's place in the list plus one, or 0 for an empty slot.
    slots: Ints = derived("num_slots")
    coded_levels: Ints = derived("num_categorical", SMALL_CODES)
    normal_row: Floats = scratch(1, "num_normal")
    rows: Floats = scratch("num_classes")
    rows_per_weight: Floats = scratch("num_classes")
    numerators: Floats = scratch("num_classes")
    denominators: Floats = scratch("num_classes")


@inline_kernel
def hash_of(column: int, value: float) -> int:
    """Mixes all the bits of a value, with products that stay exact in a double."""
    size = abs(value) if abs(value) > 1.0e-300 else 1.0
    exponent = binary_exponent(size)
    mantissa = size * power_of_two(-exponent) * TWO_TO_26
    high = floor(mantissa)
    low = floor((mantissa - high) * TWO_TO_26)
    mixed = (int(high) * 40503 + int(low) * 9973 + (exponent + 1024) * 7919 + column * 104729) % HASH_MODULUS
    return mixed * 48271 % HASH_MODULUS


@kernel
def find_slot(categories: Categories, column: int, value: float) -> int:
    """The slot that holds this level, or the empty one where it belongs."""
    slot = hash_of(column, value) % categories.num_slots
    while categories.slots[slot] > 0:
        level = categories.slots[slot] - 1
        if categories.level_columns[level] == column and categories.level_values[level] == value:
            return slot
        slot = (slot + 1) % categories.num_slots
    return slot


@kernel
def search_for_level(categories: Categories, column: int, value: float) -> int:
    for level in range(categories.num_indexed, categories.num_levels):
        slot = find_slot(categories, categories.level_columns[level], categories.level_values[level])
        categories.slots[slot] = level + 1
    categories.num_indexed = categories.num_levels
    return int(categories.slots[find_slot(categories, column, value)]) - 1


@inline_kernel
def find_level(categories: Categories, c: int, value: float) -> int:
    """Of the c-th categorical predictor."""
    code = int(value) if value >= 0.0 and value < float(SMALL_CODES) else 0
    is_small = float(code) == value
    if is_small and categories.coded_levels[c, code] > 0:
        return int(categories.coded_levels[c, code]) - 1
    level = search_for_level(categories, categories.categorical_columns[c], value)
    if is_small:
        categories.coded_levels[c, code] = level + 1
    return level


@inline_kernel
def admit_level(categories: Categories, c: int, value: float) -> int:
    level = find_level(categories, c, value)
    if level == NO_LEVEL and categories.num_levels < categories.level_capacity:
        level = categories.num_levels
        categories.level_columns[level] = categories.categorical_columns[c]
        categories.level_values[level] = value
        categories.level_rows[level] = 0
        for k in range(categories.num_classes):
            categories.level_weights[level, k] = 0.0
        categories.num_levels += 1
    return level


@implements(make_room, Categories)
def reserve_levels(categories: Categories, x: Floats, y: Floats, w: Floats, fault: Fault) -> int:
    for i in range(x.shape[0]):
        if weight_of(x, y, w, i) > 0.0:
            for c in range(categories.num_categorical):
                column = categories.categorical_columns[c]
                if admit_level(categories, c, x[i, column]) == NO_LEVEL:
                    return refuse(fault, NO_ROOM_FOR_LEVEL, i, column)
    return OK


@inline_kernel
def gather_normal_row(categories: Categories, x: Floats, i: int) -> None:
    for j in range(categories.num_normal):
        categories.normal_row[0, j] = x[i, categories.normal_columns[j]]


@implements(learn_row, Categories)
def learn_levels(categories: Categories, classes: Classes, x: Floats, i: int, k: int, weight: float) -> None:
    gather_normal_row(categories, x, i)
    learn_row(categories.normals, classes, categories.normal_row, 0, k, weight)
    for c in range(categories.num_categorical):
        column = categories.categorical_columns[c]
        level = admit_level(categories, c, x[i, column])
        if categories.level_rows[level] == 0:
            categories.levels_seen[c] += 1
        categories.level_rows[level] += 1
        categories.level_weights[level, k] += weight


@inline_kernel
def rows_per_weight(classes: Classes, k: int) -> float:
    return float(classes.class_rows[k]) / classes.class_weights[k] if classes.class_rows[k] > 0 else 0.0


@inline_kernel
def smoothed_rows(categories: Categories, level: int, k: int, per_weight: float) -> float:
    """Class k's rows with a level, by its share of the weight, and one more."""
    return float(1.0 + categories.level_weights[level, k] * per_weight)


@inline_kernel
def level_probability(categories: Categories, classes: Classes, c: int, level: int, k: int) -> float:
    """Class k's probability of a level of the c-th categorical predictor."""
    rows = smoothed_rows(categories, level, k, rows_per_weight(classes, k))
    return rows / float(categories.levels_seen[c] + classes.class_rows[k])


@inline_kernel
def fold_factors(categories: Categories, count: int, densities: Floats) -> None:
    for k in range(count):
        densities[k] += log(categories.numerators[k] / categories.denominators[k])
        categories.numerators[k] = 1.0
        categories.denominators[k] = 1.0


@implements(log_densities, Categories)
def mixed_log_densities(
    categories: Categories, classes: Classes, x: Floats, i: int, densities: Floats
) -> None:
    """The levels' probabilities are multiplied, which is far cheaper than adding their logarithms."""
    if categories.num_normal > 0:
        gather_normal_row(categories, x, i)
        log_densities(categories.normals, classes, categories.normal_row, 0, densities)
    for k in range(classes.count):
        densities[k] = densities[k] if categories.num_normal > 0 else 0.0
        categories.rows[k] = float(classes.class_rows[k])
        categories.rows_per_weight[k] = rows_per_weight(classes, k)
        categories.numerators[k] = 1.0
        categories.denominators[k] = 1.0
    for c in range(categories.num_categorical):
        level = find_level(categories, c, x[i, categories.categorical_columns[c]])
        if level != NO_LEVEL and categories.level_rows[level] > 0:
            for k in range(classes.count):
                categories.numerators[k] *= smoothed_rows(categories, level, k, categories.rows_per_weight[k])
                categories.denominators[k] *= float(categories.levels_seen[c]) + categories.rows[k]
        if (c + 1) % FACTORS_AT_ONCE == 0 or c + 1 == categories.num_categorical:
            fold_factors(categories, classes.count, densities)


@implements(density_factor, Categories)
def mixed_density_factor(categories: Categories, k: int) -> float:
    return density_factor(categories.normals, k) if categories.num_normal > 0 else 1.0

"""The state of categorical predictors, and how their levels are found and admitted.

The levels of all predictors share one list, in order of arrival, so that one predictor with many levels
costs the others nothing. A hash table finds them. A level may be listed before any row has been fitted
with it; until then it counts as unknown.
"""

from incblocks.kernels.bayes.normal import Normals
from incblocks.kernels.classifier import make_room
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
    # Of the last row that was scored or learned, as in `slots`, so that test-then-train looks it up once.
    row_values: Floats = derived("num_categorical")
    row_levels: Ints = derived("num_categorical")
    normal_row: Floats = scratch(1, "num_normal")
    # The largest of the classes' log densities of that row.
    normal_peak: float = scratch()
    rows: Floats = scratch("num_classes")
    rows_per_weight: Floats = scratch("num_classes")
    # Each class's probability of the levels of one run of predictors; and of all so far, as factor × 2^twos.
    ratios: Floats = scratch("num_classes")
    factors: Floats = scratch("num_classes")
    twos: Ints = scratch("num_classes")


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
def code_of(value: float) -> int:
    """The value itself, if it is a small whole number."""
    return int(value if value >= 0.0 and value < float(SMALL_CODES) else 0.0)


@inline_kernel
def find_level(categories: Categories, c: int, value: float) -> int:
    """Of the c-th categorical predictor."""
    code = code_of(value)
    is_small = float(code) == value
    if is_small and categories.coded_levels[c, code] > 0:
        return int(categories.coded_levels[c, code]) - 1
    level = search_for_level(categories, categories.categorical_columns[c], value)
    if is_small:
        categories.coded_levels[c, code] = level + 1
    return level


@kernel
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


@inline_kernel
def take_row(categories: Categories, x: Floats, i: int) -> bool:
    """Copy row i into `row_values`, and say whether it was there already."""
    same = 1
    # With no normal predictors between them, the loop is vectorised.
    for c in range(categories.num_categorical):
        value = x[i, categories.categorical_columns[c] if categories.num_normal > 0 else c]
        same = same if categories.row_values[c] == value else 0
        categories.row_values[c] = value
    return same == 1


@inline_kernel
def find_coded_levels(categories: Categories) -> bool:
    """Fill in `row_levels` as far as that needs no search, and say whether that found them all."""
    found = 1
    for c in range(categories.num_categorical):
        value = categories.row_values[c]
        code = code_of(value)
        entry = categories.coded_levels[c, code]
        entry = entry if float(code) == value else 0
        categories.row_levels[c] = entry
        found = found if entry > 0 else 0
    return found == 1


@inline_kernel
def row_level(categories: Categories, c: int) -> int:
    """The row's level of the c-th categorical predictor, which is admitted if it is new and there is room."""
    if categories.row_levels[c] == 0:
        categories.row_levels[c] = admit_level(categories, c, categories.row_values[c]) + 1
    return int(categories.row_levels[c]) - 1


@implements(make_room, Categories)
def reserve_levels(categories: Categories, x: Floats, y: Floats, w: Floats, fault: Fault) -> int:
    for i in range(x.shape[0]):
        take_row(categories, x, i)
        if not find_coded_levels(categories) and weight_of(x, y, w, i) > 0.0:
            for c in range(categories.num_categorical):
                if row_level(categories, c) == NO_LEVEL:
                    return refuse(fault, NO_ROOM_FOR_LEVEL, i, categories.categorical_columns[c])
    return OK

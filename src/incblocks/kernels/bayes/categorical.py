"""Learning and scoring categorical predictors, alone or beside normal ones."""

from incblocks.kernels.bayes.levels import (
    FACTORS_AT_ONCE,
    NO_LEVEL,
    Categories,
    find_coded_levels,
    find_level,
    row_level,
    take_row,
)
from incblocks.kernels.bayes.posterior import density_factor, log_densities, shared_log_density
from incblocks.kernels.classes import Classes, live_prior
from incblocks.kernels.classifier import learn_row
from incblocks.kernels.elementary import LOG_2
from incblocks.kernels.runtime.marks import implements, inline_kernel
from incblocks.kernels.runtime.primitives import INFINITY, binary_exponent, power_of_two
from incblocks.kernels.runtime.records import Floats


@inline_kernel
def gather_normal_row(categories: Categories, x: Floats, i: int) -> None:
    for j in range(categories.num_normal):
        categories.normal_row[0, j] = x[i, categories.normal_columns[j]]


@implements(learn_row, Categories)
def learn_levels(categories: Categories, classes: Classes, x: Floats, i: int, k: int, weight: float) -> None:
    gather_normal_row(categories, x, i)
    learn_row(categories.normals, classes, categories.normal_row, 0, k, weight)
    if not take_row(categories, x, i):
        find_coded_levels(categories)
    for c in range(categories.num_categorical):
        level = row_level(categories, c)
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
def is_fitted(categories: Categories, level: int) -> bool:
    return bool(level != NO_LEVEL and categories.level_rows[level] > 0)


@inline_kernel
def multiply_for_one(categories: Categories, k: int, start: int, stop: int) -> None:
    """Class k's probability of the row's levels of these predictors."""
    numerator = 1.0
    denominator = 1.0
    for c in range(start, stop):
        level = categories.row_levels[c] - 1
        if is_fitted(categories, level):
            numerator *= smoothed_rows(categories, level, k, categories.rows_per_weight[k])
            denominator *= float(categories.levels_seen[c]) + categories.rows[k]
    categories.ratios[k] = numerator / denominator


@inline_kernel
def multiply_for_four(categories: Categories, k: int, start: int, stop: int) -> None:
    """The same for four classes from k on, which share a vector."""
    numerator0 = 1.0
    numerator1 = 1.0
    numerator2 = 1.0
    numerator3 = 1.0
    denominator0 = 1.0
    denominator1 = 1.0
    denominator2 = 1.0
    denominator3 = 1.0
    for c in range(start, stop):
        level = categories.row_levels[c] - 1
        if is_fitted(categories, level):
            seen = float(categories.levels_seen[c])
            numerator0 *= smoothed_rows(categories, level, k, categories.rows_per_weight[k])
            numerator1 *= smoothed_rows(categories, level, k + 1, categories.rows_per_weight[k + 1])
            numerator2 *= smoothed_rows(categories, level, k + 2, categories.rows_per_weight[k + 2])
            numerator3 *= smoothed_rows(categories, level, k + 3, categories.rows_per_weight[k + 3])
            denominator0 *= seen + categories.rows[k]
            denominator1 *= seen + categories.rows[k + 1]
            denominator2 *= seen + categories.rows[k + 2]
            denominator3 *= seen + categories.rows[k + 3]
    categories.ratios[k] = numerator0 / denominator0
    categories.ratios[k + 1] = numerator1 / denominator1
    categories.ratios[k + 2] = numerator2 / denominator2
    categories.ratios[k + 3] = numerator3 / denominator3


@inline_kernel
def fold_ratios(categories: Categories, count: int) -> None:
    for k in range(count):
        product = categories.factors[k] * categories.ratios[k]
        exponent = binary_exponent(product) + 1
        categories.factors[k] = product * power_of_two(-exponent)
        categories.twos[k] += exponent


@inline_kernel
def measure_from_peak(categories: Categories, classes: Classes, densities: Floats) -> None:
    """Far from the data, the normal predictors' log densities are so large that adding the levels' would lose them."""
    peak = -INFINITY
    for k in range(classes.count):
        peak = densities[k] if live_prior(classes, k) > 0.0 and densities[k] > peak else peak
    categories.normal_peak = peak if peak > -INFINITY else 0.0
    for k in range(classes.count):
        densities[k] -= categories.normal_peak


@implements(log_densities, Categories)
def mixed_log_densities(
    categories: Categories, classes: Classes, x: Floats, i: int, densities: Floats
) -> None:
    """The levels' probabilities are multiplied, and kept as a factor and a power of two, which needs no logarithm."""
    count = classes.count
    if categories.num_normal > 0:
        gather_normal_row(categories, x, i)
        log_densities(categories.normals, classes, categories.normal_row, 0, densities)
        measure_from_peak(categories, classes, densities)
    for k in range(count):
        categories.rows[k] = float(classes.class_rows[k])
        categories.rows_per_weight[k] = rows_per_weight(classes, k)
        categories.factors[k] = 1.0
        categories.twos[k] = 0
    take_row(categories, x, i)
    if not find_coded_levels(categories):
        for c in range(categories.num_categorical):
            categories.row_levels[c] = find_level(categories, c, categories.row_values[c]) + 1
    runs = (categories.num_categorical + FACTORS_AT_ONCE - 1) // FACTORS_AT_ONCE
    for run in range(runs):
        start = run * FACTORS_AT_ONCE
        stop = min(start + FACTORS_AT_ONCE, categories.num_categorical)
        for group in range(count // 4):
            multiply_for_four(categories, 4 * group, start, stop)
        for k in range(count // 4 * 4, count):
            multiply_for_one(categories, k, start, stop)
        fold_ratios(categories, count)
    for k in range(count):
        of_normals = densities[k] if categories.num_normal > 0 else 0.0
        densities[k] = of_normals + float(categories.twos[k]) * LOG_2


@implements(shared_log_density, Categories)
def mixed_shared_log_density(categories: Categories, x: Floats, i: int) -> float:
    """Row i must be the one that was scored last."""
    return categories.normal_peak if categories.num_normal > 0 else 0.0


@implements(density_factor, Categories)
def mixed_density_factor(categories: Categories, k: int) -> float:
    of_normals = density_factor(categories.normals, k) if categories.num_normal > 0 else 1.0
    return float(of_normals * categories.factors[k])

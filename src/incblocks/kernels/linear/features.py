"""What a learner's solver sees: its standardised predictors, or random features of them.

The random features are Fastfood's (Le, Sarlos and Smola, 2013): blocks of S H G P H B, whose rows act as Gaussian
vectors. Entry r of block b is stored at r × blocks + b, so each butterfly of H runs along all the blocks at once.
"""

from typing import Any

from incblocks.kernels.elementary import TWO_PI, sine_of_turns
from incblocks.kernels.order_statistics import quantile, sort
from incblocks.kernels.runtime.marks import generic, implements, inline_kernel, kernel
from incblocks.kernels.runtime.primitives import sqrt
from incblocks.kernels.runtime.records import Floats, Ints, Record, derived, drawn, learned, option, scratch
from incblocks.kernels.scaling import Scaling, standard_size, standardise

# The automatic scale looks at the distances between this many rows.
ROWS_FOR_SCALE = 200


class Predictors(Record):
    num_predictors: int = option()


class RandomFeatures(Record):
    num_learners: int = option()
    num_predictors: int = option()
    num_features: int = option()
    num_blocks: int = option()
    # The blocks, times the predictors padded to a power of two.
    num_entries: int = option()
    num_pairs: int = option()
    # 0 where the scale is automatic.
    given_scales: Floats = option("num_learners")
    signs: Floats = drawn("num_learners", "num_entries")
    permutations: Ints = drawn("num_learners", "num_entries")
    gaussians: Floats = drawn("num_learners", "num_entries")
    lengths: Floats = drawn("num_learners", "num_entries")
    kernel_scales: Floats = learned("num_learners")
    # Test-then-train expands each row twice running, so the last expansion is kept.
    has_expansion: Ints = derived("num_learners")
    expanded_rows: Floats = derived("num_learners", "num_predictors")
    standardised: Floats = scratch("num_learners", "num_predictors")
    first_pass: Floats = scratch("num_entries")
    second_pass: Floats = scratch("num_entries")
    distances: Floats = scratch("num_pairs")


@generic
def fill_features(features: Any, scaling: Scaling, n: int, x: Floats, i: int, z: Floats) -> None:
    """Learner n's features of row i, into z's row n. Nothing else may write there."""
    standardise(scaling, n, x, i, z)


@generic
def known_size(features: Any, scaling: Scaling, n: int, j: int) -> float:
    """A size that feature j is sure to reach, or 0 if none is known."""
    return standard_size(scaling, n, j)


@generic
def finish_features(features: Any, scaling: Scaling, n: int, rows: Floats, first: int, count: int) -> None:
    """Estimate what the features need from the estimation period's rows, once its scaling is known."""
    return


@inline_kernel
def butterflies(values: Floats, run: int) -> None:
    for pair in range(values.shape[0] // (2 * run)):
        for step in range(run):
            place = 2 * run * pair + step
            first = values[place]
            second = values[place + run]
            values[place] = first + second
            values[place + run] = first - second


@kernel
def hadamard(values: Floats, num_blocks: int) -> None:
    run = num_blocks
    while run < values.shape[0]:
        # A short run is vectorised only if the compiler knows its length.
        if run == 1:
            butterflies(values, 1)
        elif run == 2:
            butterflies(values, 2)
        elif run == 4:
            butterflies(values, 4)
        elif run == 8:
            butterflies(values, 8)
        elif run == 16:
            butterflies(values, 16)
        else:
            butterflies(values, run)
        run *= 2


@inline_kernel
def spread_over_blocks(features: RandomFeatures, n: int, blocks: int) -> None:
    for j in range(features.num_predictors):
        value = features.standardised[n, j]
        for block in range(blocks):
            features.first_pass[j * blocks + block] = features.signs[n, j * blocks + block] * value


@inline_kernel
def is_expanded(features: RandomFeatures, n: int, x: Floats, i: int) -> bool:
    same = features.has_expansion[n]
    for j in range(features.num_predictors):
        same = same if features.expanded_rows[n, j] == x[i, j] else 0
    return bool(same == 1)


@implements(known_size, RandomFeatures, inline=True)
def amplitude(features: RandomFeatures, scaling: Scaling, n: int, j: int) -> float:
    return 1.0 / sqrt(float((features.num_features + 1) // 2))


@implements(fill_features, RandomFeatures)
def expand(features: RandomFeatures, scaling: Scaling, n: int, x: Floats, i: int, z: Floats) -> None:
    if is_expanded(features, n, x, i):
        return
    standardise(scaling, n, x, i, features.standardised)
    blocks = features.num_blocks
    for j in range(features.num_predictors):
        features.expanded_rows[n, j] = x[i, j]
    if blocks == 1:
        spread_over_blocks(features, n, 1)
    elif blocks == 2:
        spread_over_blocks(features, n, 2)
    else:
        spread_over_blocks(features, n, blocks)
    for place in range(features.num_predictors * blocks, features.num_entries):
        features.first_pass[place] = 0.0
    hadamard(features.first_pass, blocks)
    for place in range(features.num_entries):
        features.second_pass[place] = (
            features.gaussians[n, place] * features.first_pass[features.permutations[n, place]]
        )
    hadamard(features.second_pass, blocks)

    scale = features.given_scales[n] if features.given_scales[n] > 0.0 else features.kernel_scales[n]
    to_turns = 1.0 / (TWO_PI * max(scale, 1.0e-100))
    pairs = (features.num_features + 1) // 2
    size = amplitude(features, scaling, n, 0)
    for place in range(pairs):
        features.second_pass[place] *= features.lengths[n, place] * to_turns
    for place in range(pairs):
        z[n, place] = size * sine_of_turns(features.second_pass[place] + 0.25)
    for place in range(features.num_features - pairs):
        z[n, pairs + place] = size * sine_of_turns(features.second_pass[place])
    features.has_expansion[n] = 1


@kernel
def standardised_distance(
    features: RandomFeatures, scaling: Scaling, n: int, rows: Floats, other: int
) -> float:
    """From the row in `expanded_rows`."""
    standardise(scaling, n, rows, other, features.standardised)
    total = 0.0
    for j in range(features.num_predictors):
        gap = features.standardised[n, j] - features.expanded_rows[n, j]
        total += gap * gap
    return sqrt(total)


@implements(finish_features, RandomFeatures)
def estimate_scale(
    features: RandomFeatures, scaling: Scaling, n: int, rows: Floats, first: int, count: int
) -> None:
    """Half the median of the distances that are not 0."""
    features.has_expansion[n] = 0
    if features.num_pairs == 0 or features.given_scales[n] > 0.0:
        return
    found = 0
    for one in range(first, first + min(count, ROWS_FOR_SCALE)):
        standardise(scaling, n, rows, one, features.expanded_rows)
        for other in range(first, one):
            distance = standardised_distance(features, scaling, n, rows, other)
            if distance > 0.0:
                features.distances[found] = distance
                found += 1
    sort(features.distances, found)
    features.kernel_scales[n] = 0.5 * quantile(features.distances, found, 0.5) if found > 0 else 1.0

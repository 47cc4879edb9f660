"""Products of flat arrays. Each sums in a fixed order, so that every language rounds alike."""

from incblocks.kernels.runtime.marks import inline_kernel, kernel, long_sum
from incblocks.kernels.runtime.primitives import sqrt
from incblocks.kernels.runtime.records import Floats


@long_sum
def dot(left: Floats, left_start: int, right: Floats, right_start: int, count: int) -> float:
    """In eight lanes, which fill a vector."""
    lane0 = 0.0
    lane1 = 0.0
    lane2 = 0.0
    lane3 = 0.0
    lane4 = 0.0
    lane5 = 0.0
    lane6 = 0.0
    lane7 = 0.0
    groups = count // 8
    for group in range(groups):
        a = left_start + 8 * group
        b = right_start + 8 * group
        lane0 += left[a] * right[b]
        lane1 += left[a + 1] * right[b + 1]
        lane2 += left[a + 2] * right[b + 2]
        lane3 += left[a + 3] * right[b + 3]
        lane4 += left[a + 4] * right[b + 4]
        lane5 += left[a + 5] * right[b + 5]
        lane6 += left[a + 6] * right[b + 6]
        lane7 += left[a + 7] * right[b + 7]
    total = ((lane0 + lane4) + (lane2 + lane6)) + ((lane1 + lane5) + (lane3 + lane7))
    for k in range(8 * groups, count):
        total += left[left_start + k] * right[right_start + k]
    return total


@kernel
def length_of(values: Floats, spare: Floats) -> float:
    for k in range(values.shape[0]):
        spare[k] = values[k]
    return sqrt(dot(values, 0, spare, 0, values.shape[0]))


@inline_kernel
def larger_size(largest: float, value: float) -> float:
    return abs(value) if abs(value) > largest else largest


@kernel
def largest_size(values: Floats) -> float:
    """NaN is passed over."""
    lane0 = 0.0
    lane1 = 0.0
    lane2 = 0.0
    lane3 = 0.0
    groups = values.shape[0] // 4
    for group in range(groups):
        lane0 = larger_size(lane0, values[4 * group])
        lane1 = larger_size(lane1, values[4 * group + 1])
        lane2 = larger_size(lane2, values[4 * group + 2])
        lane3 = larger_size(lane3, values[4 * group + 3])
    for k in range(4 * groups, values.shape[0]):
        lane0 = larger_size(lane0, values[k])
    return max(max(lane0, lane1), max(lane2, lane3))


@inline_kernel
def add_multiple(target: Floats, factor: float, source: Floats, start: int) -> None:
    for k in range(target.shape[0]):
        target[k] += factor * source[start + k]


@kernel
def add_products(
    cells: Floats,
    stride: int,
    count: int,
    first_source: int,
    num_sources: int,
    first_target: int,
    num_targets: int,
    weights: Floats,
    first_weight: int,
    is_transposed: bool,
) -> None:
    """Add to each target unit the source units times their weights, in `count` rows at once.

    Four sources go into each run along the rows, which quarters the loads and stores of the target.
    """
    target_step = 1 if is_transposed else num_sources
    source_step = num_targets if is_transposed else 1
    groups = num_sources // 4
    for group in range(groups):
        source = (first_source + 4 * group) * stride
        for unit in range(num_targets):
            target = (first_target + unit) * stride
            place = first_weight + unit * target_step + 4 * group * source_step
            weight0 = weights[place]
            weight1 = weights[place + source_step]
            weight2 = weights[place + 2 * source_step]
            weight3 = weights[place + 3 * source_step]
            for row in range(count):
                cells[target + row] += (
                    weight0 * cells[source + row] + weight1 * cells[source + stride + row]
                ) + (weight2 * cells[source + 2 * stride + row] + weight3 * cells[source + 3 * stride + row])
    for rest in range(4 * groups, num_sources):
        source = (first_source + rest) * stride
        for unit in range(num_targets):
            target = (first_target + unit) * stride
            weight = weights[first_weight + unit * target_step + rest * source_step]
            for row in range(count):
                cells[target + row] += weight * cells[source + row]

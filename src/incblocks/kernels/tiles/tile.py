"""A tile of rows, turned so that each predictor's values lie together, and the dot products of all its rows.

In `cells`, vector v's value for row r is at v × STRIDE + r. The first vectors are the predictors.
`tiles` is x again, with a whole tile in each of its rows.
"""

from typing import Any

from incblocks.kernels.rows import is_complete
from incblocks.kernels.runtime.marks import generic, inline_kernel, kernel
from incblocks.kernels.runtime.records import Floats, Ints, Record, option, part, scratch

ROWS = 64
# With a power of two, the vectors would compete for a few lines of the cache.
STRIDE = ROWS + 8


class Tile(Record):
    # It is ROWS. The compiler would unroll a loop of a known length, and then fail to vectorise it.
    num_rows: int = option()
    num_cells: int = option()
    num_outputs: int = option()
    num_tiles: int = option()
    # What this kind of learner needs besides.
    work: Any = part()
    cells: Floats = scratch("num_cells")
    lanes: Floats = scratch(8, STRIDE)
    sums: Floats = scratch(ROWS)
    # The scores, or the responses.
    outputs: Floats = scratch("num_outputs", STRIDE)
    is_done: Ints = scratch("num_tiles")


@generic
def fill_outputs(learner: Any, tile: Tile, x: Floats, tiles: Floats, t: int) -> bool:
    """For tile t. It says whether all its rows are complete, and have outputs."""
    return False


@kernel
def load_tile(tile: Tile, x: Floats, tiles: Floats, t: int) -> bool:
    """It says whether the rows are complete. That look also fetches them, in the order in which memory is fastest."""
    if not is_complete(tiles, t):
        return False
    for j in range(x.shape[1]):
        for r in range(tile.num_rows):
            tile.cells[j * STRIDE + r] = x[t * ROWS + r, j]
    return True


@inline_kernel
def lane_sum(
    tile: Tile,
    lane: int,
    r: int,
    source: int,
    weights: Floats,
    n: int,
    first: int,
    groups: int,
    is_first: bool,
) -> float:
    total = 0.0 if is_first else tile.lanes[lane, r]
    for group in range(groups):
        total += weights[n, first + 8 * group + lane] * tile.cells[(source + 8 * group + lane) * STRIDE + r]
    return float(total)


@inline_kernel
def add_groups(
    tile: Tile, source: int, weights: Floats, n: int, first: int, groups: int, is_first: bool, is_last: bool
) -> None:
    """The last three arguments must be constants, for the loop to be vectorised."""
    for r in range(tile.num_rows):
        lane0 = lane_sum(tile, 0, r, source, weights, n, first, groups, is_first)
        lane1 = lane_sum(tile, 1, r, source, weights, n, first, groups, is_first)
        lane2 = lane_sum(tile, 2, r, source, weights, n, first, groups, is_first)
        lane3 = lane_sum(tile, 3, r, source, weights, n, first, groups, is_first)
        lane4 = lane_sum(tile, 4, r, source, weights, n, first, groups, is_first)
        lane5 = lane_sum(tile, 5, r, source, weights, n, first, groups, is_first)
        lane6 = lane_sum(tile, 6, r, source, weights, n, first, groups, is_first)
        lane7 = lane_sum(tile, 7, r, source, weights, n, first, groups, is_first)
        if is_last:
            tile.sums[r] = ((lane0 + lane4) + (lane2 + lane6)) + ((lane1 + lane5) + (lane3 + lane7))
        else:
            tile.lanes[0, r] = lane0
            tile.lanes[1, r] = lane1
            tile.lanes[2, r] = lane2
            tile.lanes[3, r] = lane3
            tile.lanes[4, r] = lane4
            tile.lanes[5, r] = lane5
            tile.lanes[6, r] = lane6
            tile.lanes[7, r] = lane7


@kernel
def sum_groups(tile: Tile, source: int, weights: Floats, n: int, first: int, groups: int) -> None:
    """Into `sums`, each row's dot product in eight lanes: vectors from `source`, weights from (n, first).

    Two groups go into a run along the rows where they can, which halves the loads and stores of the lanes.
    """
    if groups == 0:
        fill(tile, tile.sums, 0.0)
    elif groups == 1:
        add_groups(tile, source, weights, n, first, 1, True, True)
    else:
        add_groups(tile, source, weights, n, first, 1, True, False)
        done = 1
        while done + 2 < groups:
            add_groups(tile, source + 8 * done, weights, n, first + 8 * done, 2, False, False)
            done += 2
        if done + 2 == groups:
            add_groups(tile, source + 8 * done, weights, n, first + 8 * done, 2, False, True)
        else:
            add_groups(tile, source + 8 * done, weights, n, first + 8 * done, 1, False, True)


@inline_kernel
def add_vector(tile: Tile, sums: Floats, source: int, weight: float) -> None:
    for r in range(tile.num_rows):
        sums[r] += weight * tile.cells[source * STRIDE + r]


@inline_kernel
def fill(tile: Tile, values: Floats, value: float) -> None:
    for r in range(tile.num_rows):
        values[r] = value

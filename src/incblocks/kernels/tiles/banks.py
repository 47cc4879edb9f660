"""The outputs of a bank of linear learners. A tile has room for its predictors twice: as given, and standardised."""

from incblocks.kernels.elementary import is_nan
from incblocks.kernels.linear.bank import LOGISTIC, Bank, combine_row, has_coefficients
from incblocks.kernels.linear.classifiers import (
    BINARY_HINGE,
    BINARY_QUADRATIC,
    Binary,
    OutputCodes,
    binary_loss,
    margin_of,
)
from incblocks.kernels.linear.regressors import OneResponse
from incblocks.kernels.rows import is_complete
from incblocks.kernels.runtime.marks import implements, inline_kernel, kernel
from incblocks.kernels.runtime.records import Floats, Record, scratch
from incblocks.kernels.scaling import GIVEN, UNSCALED, Scaling, standard_score
from incblocks.kernels.tiles.tile import (
    ROWS,
    STRIDE,
    Tile,
    add_vector,
    fill,
    fill_outputs,
    load_tile,
    sum_groups,
)

# The learners whose losses are charged to a class in one run along the rows.
AT_ONCE = 4
NO_LOSS = 2 * AT_ONCE


class BankWork(Record):
    # One learner's score of each row.
    scores: Floats = scratch(ROWS)
    # For each of those learners, what its score costs a positive class and a negative one. Then zeros.
    losses: Floats = scratch(NO_LOSS + 1, STRIDE)


@kernel
def standardise_tile(scaling: Scaling, n: int, tile: Tile) -> None:
    for j in range(scaling.num_predictors):
        mu = scaling.given_mu[n, j] if scaling.sources[n] == GIVEN else scaling.mu[n, j]
        sigma = scaling.given_sigma[n, j] if scaling.sources[n] == GIVEN else scaling.sigma[n, j]
        target = (scaling.num_predictors + j) * STRIDE
        for r in range(tile.num_rows):
            tile.cells[target + r] = standard_score(tile.cells[j * STRIDE + r], mu, sigma)


@kernel
def score_tile(bank: Bank, n: int, tile: Tile) -> None:
    """Learner n's scores, summed as `combine` sums them."""
    work = tile.work
    width = bank.num_features
    source = 0
    if bank.scaling.sources[n] != UNSCALED:
        standardise_tile(bank.scaling, n, tile)
        source = width
    sum_groups(tile, source, bank.coefficients, n, 0, width // 8)
    fill(tile, work.scores, bank.coefficients[n, width])
    for j in range(width // 8 * 8, width):
        add_vector(tile, work.scores, source + j, bank.coefficients[n, j])
    for r in range(tile.num_rows):
        work.scores[r] += tile.sums[r]


@inline_kernel
def are_scored(tile: Tile) -> bool:
    found = 0
    for r in range(tile.num_rows):
        found = 1 if is_nan(tile.work.scores[r]) else found
    return found == 0


@kernel
def score_alone(bank: Bank, tile: Tile, x: Floats, tiles: Floats, t: int) -> bool:
    """For a bank of one, which can score a row where it lies in less time than it would take to turn the tile."""
    if bank.scaling.sources[0] != UNSCALED or x.shape[1] < 8:
        if not load_tile(tile, x, tiles, t):
            return False
        score_tile(bank, 0, tile)
        return True
    # The sums come first, to run while the rows arrive from memory.
    for r in range(tile.num_rows):
        tile.work.scores[r] = combine_row(bank.coefficients, 0, x, t * ROWS + r)
    return is_complete(tiles, t)


@implements(fill_outputs, OneResponse, inline=True)
def response_outputs(learner: OneResponse, tile: Tile, x: Floats, tiles: Floats, t: int) -> bool:
    is_scored = score_alone(learner.bank, tile, x, tiles, t)
    for r in range(tile.num_rows):
        tile.outputs[0, r] = tile.work.scores[r]
    return is_scored


@implements(fill_outputs, Binary, inline=True)
def binary_outputs(binary: Binary, tile: Tile, x: Floats, tiles: Floats, t: int) -> bool:
    is_scored = score_alone(binary.bank, tile, x, tiles, t) and are_scored(tile)
    for r in range(tile.num_rows):
        score = tile.work.scores[r]
        tile.outputs[0, r] = -score
        tile.outputs[1, r] = score
    return is_scored


@inline_kernel
def write_losses(code: int, tile: Tile, place: int) -> None:
    for r in range(tile.num_rows):
        margin = tile.work.scores[r]
        tile.work.losses[place, r] = binary_loss(code, margin)
        tile.work.losses[place + 1, r] = binary_loss(code, -margin)


@inline_kernel
def find_losses(codes: OutputCodes, n: int, tile: Tile) -> bool:
    """Learner n's, and whether it could score every row."""
    work = tile.work
    if has_coefficients(codes.bank, n):
        score_tile(codes.bank, n, tile)
    else:
        fill(tile, work.scores, 0.0)
    if not are_scored(tile):
        return False
    if codes.bank.objectives[n] == LOGISTIC:
        for r in range(tile.num_rows):
            work.scores[r] = margin_of(LOGISTIC, work.scores[r])
    # The loop is vectorised only if the compiler knows the loss. These are the defaults.
    if codes.binary_loss == BINARY_HINGE:
        write_losses(BINARY_HINGE, tile, 2 * (n % AT_ONCE))
    elif codes.binary_loss == BINARY_QUADRATIC:
        write_losses(BINARY_QUADRATIC, tile, 2 * (n % AT_ONCE))
    else:
        write_losses(codes.binary_loss, tile, 2 * (n % AT_ONCE))
    return True


@inline_kernel
def loss_place(codes: OutputCodes, k: int, first: int, offset: int) -> int:
    sign = codes.coding[k, first + offset] if first + offset < codes.num_learners else 0.0
    return 2 * offset if sign > 0.0 else (2 * offset + 1 if sign < 0.0 else NO_LOSS)


@inline_kernel
def charge(codes: OutputCodes, tile: Tile, k: int, first: int) -> None:
    """Class k, with the losses of the learners from `first`, in their order."""
    work = tile.work
    a = loss_place(codes, k, first, 0)
    b = loss_place(codes, k, first, 1)
    c = loss_place(codes, k, first, 2)
    d = loss_place(codes, k, first, 3)
    if min(min(a, b), min(c, d)) < NO_LOSS:
        for r in range(tile.num_rows):
            after_two = tile.outputs[k, r] - work.losses[a, r] - work.losses[b, r]
            tile.outputs[k, r] = after_two - work.losses[c, r] - work.losses[d, r]


@implements(fill_outputs, OutputCodes)
def decoded_outputs(codes: OutputCodes, tile: Tile, x: Floats, tiles: Floats, t: int) -> bool:
    """By a binary loss, and not by votes."""
    if not load_tile(tile, x, tiles, t):
        return False
    for r in range(tile.num_rows):
        tile.work.losses[NO_LOSS, r] = 0.0
    for k in range(tile.num_outputs):
        for r in range(tile.num_rows):
            tile.outputs[k, r] = 0.0
    for n in range(codes.num_learners):
        if not find_losses(codes, n, tile):
            return False
        if (n + 1) % AT_ONCE == 0 or n + 1 == codes.num_learners:
            for k in range(tile.num_outputs):
                charge(codes, tile, k, n - n % AT_ONCE)
    for k in range(tile.num_outputs):
        divisor = codes.divisors[k]
        for r in range(tile.num_rows):
            tile.outputs[k, r] /= divisor
    return True

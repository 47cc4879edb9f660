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


class BankWork(Record):
    # One learner's score of each row, and what that costs a class on either side.
    scores: Floats = scratch(ROWS)
    if_positive: Floats = scratch(ROWS)
    if_negative: Floats = scratch(ROWS)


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
def find_losses(code: int, work: BankWork, count: int) -> None:
    for r in range(count):
        margin = work.scores[r]
        work.if_positive[r] = binary_loss(code, margin)
        work.if_negative[r] = binary_loss(code, -margin)


@inline_kernel
def charge(tile: Tile, k: int, losses: Floats) -> None:
    for r in range(tile.num_rows):
        tile.outputs[k, r] -= losses[r]


@implements(fill_outputs, OutputCodes)
def decoded_outputs(codes: OutputCodes, tile: Tile, x: Floats, tiles: Floats, t: int) -> bool:
    """By a binary loss, and not by votes."""
    if not load_tile(tile, x, tiles, t):
        return False
    work = tile.work
    for k in range(tile.num_outputs):
        for r in range(tile.num_rows):
            tile.outputs[k, r] = 0.0
    for n in range(codes.num_learners):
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
            find_losses(BINARY_HINGE, work, tile.num_rows)
        elif codes.binary_loss == BINARY_QUADRATIC:
            find_losses(BINARY_QUADRATIC, work, tile.num_rows)
        else:
            find_losses(codes.binary_loss, work, tile.num_rows)
        for place in range(codes.num_involved):
            k = codes.involved[n, place]
            sign = codes.coding[k, n] if k < tile.num_outputs else 0.0
            if sign > 0.0:
                charge(tile, k, work.if_positive)
            elif sign < 0.0:
                charge(tile, k, work.if_negative)
    for k in range(tile.num_outputs):
        divisor = codes.divisors[k]
        for r in range(tile.num_rows):
            tile.outputs[k, r] /= divisor
    return True

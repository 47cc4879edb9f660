"""ScInOL2 (Kempka, Kotlowski and Warmuth, 2019): a solver with no learning rate, unmoved by the predictors' units.

Each coordinate bets a part of its wealth, in the direction of its summed negative gradients.
"""

from incblocks.kernels.linear.bank import LEAST_SQUARES, Bank, combine, is_regression, load_row, slope
from incblocks.kernels.linear.features import known_size
from incblocks.kernels.linear.training import solve, target_of, usual_importance
from incblocks.kernels.model import Queue
from incblocks.kernels.runtime.marks import implements, inline_kernel, kernel
from incblocks.kernels.runtime.primitives import sqrt
from incblocks.kernels.runtime.records import Floats, Ints, Record, derived, learned, option
from incblocks.kernels.status import OK


class ScaleInvariant(Record):
    num_learners: int = option()
    num_coefficients: int = option()
    # The method always starts from zero, so a starting point is added to its bets.
    offsets: Floats = learned("num_learners", "num_coefficients", signed=True)
    gradient_sums: Floats = learned("num_learners", "num_coefficients", signed=True)
    gradient_squares: Floats = learned("num_learners", "num_coefficients")
    largest_features: Floats = learned("num_learners", "num_coefficients")
    # A coordinate's wealth is its learner's endowment and its own winnings.
    winnings: Floats = learned("num_learners", "num_coefficients", signed=True)
    largest_residuals: Floats = learned("num_learners")
    largest_responses: Floats = learned("num_learners")
    bets: Floats = derived("num_learners", "num_coefficients")
    has_bets: Ints = derived("num_learners")


@implements(usual_importance, ScaleInvariant)
def largest_importance(solver: ScaleInvariant, bank: Bank, n: int) -> float:
    """The method needs derivatives within 1."""
    return float(bank.largest_importances[n])


@kernel
def place_bets(solver: ScaleInvariant, bank: Bank, n: int) -> None:
    # A regressor's endowment follows the size of its responses, and is spread thin over many coordinates.
    share = min(1.0, 8.0 / float(bank.num_free[n]))
    endowment = share * solver.largest_responses[n] if is_regression(bank, n) else 1.0
    for j in range(bank.num_coefficients):
        square = solver.gradient_squares[n, j] + solver.largest_features[n, j] * solver.largest_features[n, j]
        inverse = 1.0 / sqrt(square) if square > 0.0 else 0.0
        solver.bets[n, j] = min(max(solver.gradient_sums[n, j] * inverse, -1.0), 1.0) * 0.5 * inverse
    for j in range(bank.num_coefficients):
        solver.bets[n, j] *= endowment + solver.winnings[n, j]
        bank.coefficients[n, j] = solver.offsets[n, j] + solver.bets[n, j]
    solver.has_bets[n] = 1


@inline_kernel
def widen_to_row(solver: ScaleInvariant, bank: Bank, n: int, target: float) -> None:
    """The bets stand unless the row in z is the largest yet in some way, which soon becomes rare."""
    stands = solver.has_bets[n]
    for j in range(bank.num_features):
        stands = stands if abs(bank.z[n, j]) <= solver.largest_features[n, j] else 0
    if stands == 0:
        for j in range(bank.num_features):
            solver.largest_features[n, j] = max(solver.largest_features[n, j], abs(bank.z[n, j]))
        solver.largest_features[n, bank.num_features] = 1.0
    if is_regression(bank, n):
        size = abs(target - combine(solver.offsets, bank.z, n))
        if size > solver.largest_responses[n]:
            solver.largest_responses[n] = size
            stands = 0
    solver.has_bets[n] = stands


@inline_kernel
def settle_bet(solver: ScaleInvariant, n: int, j: int, gradient: float) -> None:
    solver.gradient_sums[n, j] -= gradient
    solver.gradient_squares[n, j] += gradient * gradient
    solver.winnings[n, j] -= gradient * solver.bets[n, j]


@kernel
def start_at_mean(solver: ScaleInvariant, bank: Bank, n: int, queue: Queue, count: int) -> None:
    """From zero, a regressor would spread its responses' level over all its coordinates."""
    first = queue.order[0]
    for place in range(count):
        first = min(first, queue.order[place])
    has_period = bank.estimation.periods[n] > 0
    solver.offsets[n, bank.num_features] = (
        bank.estimation.mean_responses[n] if has_period else queue.targets[first]
    )


@implements(solve, ScaleInvariant, inline=True)
def bet_on_rows(
    solver: ScaleInvariant, bank: Bank, n: int, queue: Queue, count: int, coding: Floats, x: Floats
) -> int:
    bias = bank.num_features
    fits_bias = bank.num_free[n] > bias
    if is_regression(bank, n) and fits_bias and bank.rows_trained[n] == count and bank.has_level[n] == 0:
        start_at_mean(solver, bank, n, queue, count)
    if bank.rows_trained[n] == count:
        # Else a feature that is near 0 in the first row gets a huge bet, and the next prediction is wild.
        for j in range(bank.num_features):
            solver.largest_features[n, j] = known_size(bank.features, bank.scaling, n, j)
    for place in range(count):
        entry = queue.order[place]
        target = target_of(queue, entry, coding, n)
        is_scored = load_row(bank, n, queue, entry, x)
        widen_to_row(solver, bank, n, target)
        if solver.has_bets[n] == 0:
            place_bets(solver, bank, n)
            is_scored = False
        derivative = slope(
            bank, n, bank.scores[n] if is_scored else combine(bank.coefficients, bank.z, n), target
        )
        if bank.objectives[n] == LEAST_SQUARES:
            solver.largest_residuals[n] = max(solver.largest_residuals[n], abs(derivative))
            derivative = derivative / solver.largest_residuals[n] if derivative != 0.0 else 0.0
        derivative *= queue.scales[entry]
        if derivative != 0.0:
            for j in range(bank.num_features):
                settle_bet(solver, n, j, derivative * bank.z[n, j])
            if fits_bias:
                settle_bet(solver, n, bias, derivative)
            place_bets(solver, bank, n)
    return OK

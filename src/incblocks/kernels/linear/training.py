"""Gives a chunk to each learner of a bank: first to its estimation period, and what is left to its solver."""

from typing import Any

from incblocks.kernels.elementary import is_nan
from incblocks.kernels.linear.bank import EPSILON_AT_FIRST, EPSILON_INSENSITIVE, Bank, is_estimating
from incblocks.kernels.linear.features import finish_features
from incblocks.kernels.model import Queue
from incblocks.kernels.order_statistics import quantile, sort
from incblocks.kernels.random import shuffle
from incblocks.kernels.runtime.marks import generic, inline_kernel, kernel
from incblocks.kernels.runtime.records import Floats
from incblocks.kernels.scaling import ESTIMATED, add_to_scaling, finish_scaling
from incblocks.kernels.status import OK


@generic
def solve(solver: Any, bank: Bank, n: int, queue: Queue, count: int, coding: Floats, x: Floats) -> int:
    """Train learner n on the first `count` entries of the queue's order, and publish its coefficients."""
    return OK


@generic
def usual_importance(solver: Any, bank: Bank, n: int) -> float:
    """What a row's importance is measured against, so that equal ones give 1."""
    return float(bank.total_importances[n] / float(bank.rows_trained[n]))


@generic
def finish_solver(solver: Any, bank: Bank, n: int, rows: Floats, first: int, count: int) -> None:
    """Estimate what the solver needs from the estimation period's rows, once its features are known."""
    return


@inline_kernel
def target_of(queue: Queue, entry: int, coding: Floats, n: int) -> float:
    """The response; or, by a coding matrix, -1, 1, or 0 for a class that is not this learner's."""
    return float(coding[int(queue.targets[entry]), n] if coding.shape[0] > 0 else queue.targets[entry])


@kernel
def finish_estimation(bank: Bank, n: int) -> None:
    estimation = bank.estimation
    period = estimation.periods[n]
    kept = min(period, estimation.rows_each)
    if bank.scaling.sources[n] == ESTIMATED:
        finish_scaling(bank.scaling, n)
    finish_features(
        bank.features, bank.scaling, n, estimation.estimation_rows, n * estimation.rows_each, kept
    )
    finish_solver(bank.solver, bank, n, estimation.estimation_rows, n * estimation.rows_each, kept)
    if bank.objectives[n] == EPSILON_INSENSITIVE and is_nan(bank.given_epsilons[n]):
        for place in range(period):
            estimation.ordered[place] = estimation.estimation_responses[n, place]
        sort(estimation.ordered, period)
        spread = quantile(estimation.ordered, period, 0.75) - quantile(estimation.ordered, period, 0.25)
        bank.epsilons[n] = spread / 13.49 if spread > 0.0 else EPSILON_AT_FIRST
    # The rows have served, and a saved or exported model should not carry its owner's data.
    for place in range(kept):
        for j in range(estimation.num_predictors):
            estimation.estimation_rows[n * estimation.rows_each + place, j] = 0.0
    for place in range(estimation.responses_each):
        estimation.estimation_responses[n, place] = 0.0


@kernel
def estimate_from(bank: Bank, n: int, x: Floats, i: int, target: float, weight: float) -> None:
    estimation = bank.estimation
    place = estimation.num_estimated[n]
    estimation.estimated_weights[n] += weight
    new_share = weight / estimation.estimated_weights[n]
    estimation.mean_responses[n] += new_share * (target - estimation.mean_responses[n])
    if bank.scaling.sources[n] == ESTIMATED:
        add_to_scaling(bank.scaling, n, x, i, new_share)
    if place < estimation.rows_each:
        for j in range(estimation.num_predictors):
            estimation.estimation_rows[n * estimation.rows_each + place, j] = x[i, j]
    if place < estimation.responses_each:
        estimation.estimation_responses[n, place] = target
    estimation.num_estimated[n] += 1
    if not is_estimating(bank, n):
        finish_estimation(bank, n)


@inline_kernel
def train_bank(bank: Bank, queue: Queue, coding: Floats, x: Floats) -> int:
    """`coding` has a row for each class and a column for each learner, or no rows for regression."""
    for n in range(coding.shape[1]):
        count = 0
        for entry in range(queue.count):
            target = target_of(queue, entry, coding, n)
            importance = queue.importances[entry]
            if (coding.shape[0] == 0 or target != 0.0) and queue.weights[entry] > 0.0:
                if is_estimating(bank, n):
                    estimate_from(bank, n, x, queue.rows[entry], target, queue.weights[entry])
                else:
                    bank.rows_trained[n] += 1
                    bank.total_importances[n] += importance
                    bank.largest_importances[n] = max(bank.largest_importances[n], importance)
                    usual = usual_importance(bank.solver, bank, n)
                    queue.scales[entry] = importance / usual if usual > 0.0 else 0.0
                    queue.order[count] = entry
                    count += 1
        if count > 0:
            if count > 1 and bank.shuffles[n] > 0:
                shuffle(bank.generator, queue.order, count)
            status = solve(bank.solver, bank, n, queue, count, coding, x)
            if status != OK:
                return status
    return OK

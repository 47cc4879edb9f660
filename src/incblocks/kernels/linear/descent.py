"""Stochastic gradient descent on mini-batches, plain or averaged, with a ridge penalty that spares the bias."""

from incblocks.kernels.linear.bank import Bank, combine, load_row, slope
from incblocks.kernels.linear.features import fill_features
from incblocks.kernels.linear.training import finish_solver, solve, target_of
from incblocks.kernels.model import Queue
from incblocks.kernels.rows import LARGEST
from incblocks.kernels.runtime.marks import implements, inline_kernel, kernel
from incblocks.kernels.runtime.primitives import sqrt
from incblocks.kernels.runtime.records import Floats, Ints, Record, learned, option, scratch
from incblocks.kernels.status import DIVERGED, OK

RATE_AT_FIRST = 0.7


class Descent(Record):
    num_learners: int = option()
    num_coefficients: int = option()
    averages: Ints = option("num_learners")
    decays: Ints = option("num_learners")
    batch_sizes: Ints = option("num_learners")
    penalties: Floats = option("num_learners")
    # 0 where the rate is automatic.
    given_rates: Floats = option("num_learners")
    learn_rates: Floats = learned("num_learners")
    num_batches: Ints = learned("num_learners")
    iterates: Floats = learned("num_learners", "num_coefficients", signed=True)
    proposal: Floats = scratch("num_coefficients")


@implements(finish_solver, Descent)
def estimate_rate(solver: Descent, bank: Bank, n: int, rows: Floats, first: int, count: int) -> None:
    if solver.given_rates[n] > 0.0:
        return
    largest = 0.0
    for i in range(first, first + count):
        fill_features(bank.features, bank.scaling, n, rows, i, bank.z)
        square = 0.0
        for j in range(bank.num_features):
            square += bank.z[n, j] * bank.z[n, j]
        largest = max(largest, square)
    solver.learn_rates[n] = 1.0 / sqrt(1.0 + largest)


@inline_kernel
def first_rate(solver: Descent, n: int) -> float:
    estimate = solver.learn_rates[n] if solver.learn_rates[n] > 0.0 else RATE_AT_FIRST
    return float(solver.given_rates[n] if solver.given_rates[n] > 0.0 else estimate)


@inline_kernel
def next_rate(solver: Descent, n: int) -> float:
    rate = first_rate(solver, n)
    if solver.decays[n] == 0:
        return rate
    decay = 1.0 + solver.penalties[n] * rate * float(solver.num_batches[n] + 1)
    if solver.averages[n] == 0:
        return float(rate / decay)
    return float(rate / sqrt(decay * sqrt(decay)))


@inline_kernel
def start_step(solver: Descent, bank: Bank, n: int, shrinkage: float, move: float) -> bool:
    """Propose the step for a batch's first row, and say whether it is finite."""
    is_finite = 1
    for j in range(bank.num_features):
        value = shrinkage * solver.iterates[n, j] - move * bank.z[n, j]
        solver.proposal[j] = value
        is_finite = is_finite if abs(value) <= LARGEST else 0
    return is_finite == 1


@inline_kernel
def add_to_step(solver: Descent, bank: Bank, n: int, move: float) -> bool:
    is_finite = 1
    for j in range(bank.num_features):
        value = solver.proposal[j] - move * bank.z[n, j]
        solver.proposal[j] = value
        is_finite = is_finite if abs(value) <= LARGEST else 0
    return is_finite == 1


@inline_kernel
def take_step(solver: Descent, bank: Bank, n: int, bias: float) -> None:
    solver.num_batches[n] += 1
    last = bank.num_features
    solver.iterates[n, last] = bias
    if solver.averages[n] > 0:
        share = 1.0 / float(solver.num_batches[n])
        for j in range(last):
            value = solver.proposal[j]
            solver.iterates[n, j] = value
            bank.coefficients[n, j] += share * (value - bank.coefficients[n, j])
        bank.coefficients[n, last] += share * (bias - bank.coefficients[n, last])
    else:
        for j in range(last):
            value = solver.proposal[j]
            solver.iterates[n, j] = value
            bank.coefficients[n, j] = value
        bank.coefficients[n, last] = bias


@kernel
def forget_rows(bank: Bank, n: int, queue: Queue, start: int, stop: int) -> None:
    """Rows that were counted but not learned must not weigh on later ones."""
    bank.rows_trained[n] -= stop - start
    for place in range(start, stop):
        remainder = bank.total_importances[n] - queue.importances[queue.order[place]]
        bank.total_importances[n] = max(remainder, 0.0)


@implements(solve, Descent, inline=True)
def descend(solver: Descent, bank: Bank, n: int, queue: Queue, count: int, coding: Floats, x: Floats) -> int:
    start = 0
    while start < count:
        stop = start + max(min(solver.batch_sizes[n], count - start), 1)
        rate = next_rate(solver, n)
        bias = solver.iterates[n, bank.num_features]
        is_finite = True
        for place in range(start, stop):
            entry = queue.order[place]
            is_scored = load_row(bank, n, queue, entry, x) and solver.averages[n] == 0
            score = bank.scores[n] if is_scored else combine(solver.iterates, bank.z, n)
            derivative = slope(bank, n, score, target_of(queue, entry, coding, n))
            move = derivative * (rate * queue.scales[entry] / float(stop - start))
            if place == start:
                is_finite = start_step(solver, bank, n, 1.0 - rate * solver.penalties[n], move)
            elif move != 0.0:
                is_finite = add_to_step(solver, bank, n, move)
            if bank.num_free[n] > bank.num_features:
                bias -= move
        if not (is_finite and abs(bias) <= LARGEST):
            forget_rows(bank, n, queue, start, count)
            return DIVERGED
        take_step(solver, bank, n, bias)
        start = stop
    return OK

"""A regressor made of a bank of one."""

from incblocks.kernels.linear.bank import Bank, epsilon_of, has_coefficients, is_estimating, raw_score
from incblocks.kernels.linear.training import train_bank
from incblocks.kernels.model import Queue
from incblocks.kernels.regressor import (
    Regressor,
    estimated_response,
    has_responses,
    has_stand_in,
    insensitivity,
    is_prepared,
    learn_responses,
    respond,
)
from incblocks.kernels.rows import weight_of
from incblocks.kernels.runtime.marks import implements
from incblocks.kernels.runtime.records import Floats, Record, option, part


class OneResponse(Record):
    no_coding: Floats = option(0, 1)
    bank: Bank = part()


@implements(has_responses, OneResponse, inline=True)
def bank_has_responses(learner: OneResponse) -> bool:
    return has_coefficients(learner.bank, 0)


@implements(has_stand_in, OneResponse, inline=True)
def bank_has_stand_in(learner: OneResponse) -> bool:
    return bool(learner.bank.estimation.num_estimated[0] > 0)


@implements(estimated_response, OneResponse, inline=True)
def bank_mean_response(learner: OneResponse, q: int) -> float:
    return float(learner.bank.estimation.mean_responses[0])


@implements(is_prepared, OneResponse, inline=True)
def bank_is_prepared(learner: OneResponse) -> bool:
    return not is_estimating(learner.bank, 0)


@implements(insensitivity, OneResponse, inline=True)
def bank_insensitivity(learner: OneResponse) -> float:
    return epsilon_of(learner.bank, 0)


@implements(respond, OneResponse, inline=True)
def bank_response(learner: OneResponse, x: Floats, i: int, responses: Floats, row: int) -> None:
    responses[row, 0] = raw_score(learner.bank, 0, x, i)


@implements(learn_responses, OneResponse, inline=True)
def learn_one_response(
    learner: OneResponse,
    model: Regressor,
    queue: Queue,
    x: Floats,
    y: Floats,
    w: Floats,
    start: int,
    stop: int,
) -> int:
    count = 0
    for i in range(start, stop):
        weight = weight_of(x, y, w, i)
        if weight > 0.0:
            queue.rows[count] = i
            queue.targets[count] = y[i, 0]
            queue.weights[count] = weight
            queue.importances[count] = weight
            count += 1
    queue.count = count
    model.num_skipped += stop - start - count
    status = train_bank(learner.bank, queue, learner.no_coding, x)
    model.num_trained = learner.bank.rows_trained[0]
    return status

"""Classifiers made of a bank: a binary one, and error-correcting output codes."""

from typing import Any

from incblocks.kernels.class_queue import queue_rows
from incblocks.kernels.classes import Classes, has_fitted_every_class
from incblocks.kernels.classifier import (
    Classifier,
    check_predictors,
    has_scores,
    has_settled,
    learn_chunk,
    score_row,
)
from incblocks.kernels.elementary import LOG_2, exp, logistic, softplus
from incblocks.kernels.linear.bank import LOGISTIC, Bank, has_coefficients, is_estimating, raw_score
from incblocks.kernels.linear.training import train_bank
from incblocks.kernels.model import Queue
from incblocks.kernels.rows import is_complete
from incblocks.kernels.runtime.marks import implements, inline_kernel, kernel
from incblocks.kernels.runtime.primitives import NAN
from incblocks.kernels.runtime.records import Floats, Ints, Record, option, part, scratch
from incblocks.kernels.status import OK

BINARY_HINGE = 0
BINARY_LINEAR = 1
BINARY_EXPONENTIAL = 2
BINARY_HAMMING = 3
BINARY_DEVIANCE = 4
BINARY_LOGIT = 5
BINARY_QUADRATIC = 6
# In place of a binary loss.
VOTING = 7

BINARY_LOSS_CODES = {
    "hinge": BINARY_HINGE,
    "linear": BINARY_LINEAR,
    "exponential": BINARY_EXPONENTIAL,
    "hamming": BINARY_HAMMING,
    "binodeviance": BINARY_DEVIANCE,
    "logit": BINARY_LOGIT,
    "quadratic": BINARY_QUADRATIC,
}


class Binary(Record):
    coding: Floats = option(2, 1)
    bank: Bank = part()


class OutputCodes(Record):
    num_classes: int = option()
    num_learners: int = option()
    binary_loss: int = option()
    coding: Floats = option("num_classes", "num_learners")
    # For each learner, classes among which are all that it has a sign for. One against one has two.
    num_involved: int = option()
    involved: Ints = option("num_learners", "num_involved")
    # What each class's summed loss is divided by, which is all that the two decodings differ in.
    divisors: Floats = option("num_classes")
    bank: Bank = part()
    learner_metrics: Any = part()
    confidences: Floats = scratch("num_classes")


class GivenScores(Record):
    """Stands in for a learner whose scores Python has worked out: they are given as its predictors."""

    num_classes: int = option()


@implements(learn_chunk, Binary, inline=True)
def learn_binary(
    binary: Binary, model: Classifier, queue: Queue, x: Floats, y: Floats, w: Floats, start: int, stop: int
) -> int:
    queue_rows(model, queue, x, y, w, start, stop)
    status = train_bank(binary.bank, queue, binary.coding, x)
    model.num_trained = binary.bank.rows_trained[0]
    return status


@implements(has_scores, Binary)
def binary_has_scores(binary: Binary, model: Classifier) -> bool:
    return has_coefficients(binary.bank, 0) and model.classes.count == 2


@implements(has_settled, Binary)
def binary_has_settled(binary: Binary, model: Classifier) -> bool:
    return binary_has_scores(binary, model) and not is_estimating(binary.bank, 0)


@implements(score_row, Binary, inline=True)
def binary_scores(binary: Binary, classes: Classes, x: Floats, i: int, scores: Floats) -> bool:
    score = raw_score(binary.bank, 0, x, i)
    scores[0] = -score
    scores[1] = score
    return score == score


@implements(learn_chunk, OutputCodes, inline=True)
def learn_codes(
    codes: OutputCodes,
    model: Classifier,
    queue: Queue,
    x: Floats,
    y: Floats,
    w: Floats,
    start: int,
    stop: int,
) -> int:
    queue_rows(model, queue, x, y, w, start, stop)
    model.num_trained += queue.count
    # The learners know nothing of the prior, and take the adjusted weights for the rows' own.
    for entry in range(queue.count):
        queue.weights[entry] = queue.importances[entry]
    return train_bank(codes.bank, queue, codes.coding, x)


@implements(has_scores, OutputCodes)
def any_learner_scores(codes: OutputCodes, model: Classifier) -> bool:
    for n in range(codes.num_learners):
        if has_coefficients(codes.bank, n):
            return model.classes.count > 0
    return False


@implements(has_settled, OutputCodes)
def every_learner_scores(codes: OutputCodes, model: Classifier) -> bool:
    were_all_given = model.classes.count == codes.num_classes
    for n in range(codes.num_learners):
        if is_estimating(codes.bank, n) or not has_coefficients(codes.bank, n):
            return False
        were_all_given = were_all_given and codes.bank.has_start[n] > 0
    return were_all_given or has_fitted_every_class(model.classes)


@inline_kernel
def binary_loss(code: int, agreement: float) -> float:
    if code == BINARY_HINGE:
        return 0.5 * (1.0 - agreement) if agreement < 1.0 else 0.0
    if code == BINARY_LINEAR:
        return 0.5 * (1.0 - agreement)
    if code == BINARY_EXPONENTIAL:
        return 0.5 * exp(-agreement)
    if code == BINARY_HAMMING:
        return 0.0 if agreement > 0.0 else (1.0 if agreement < 0.0 else 0.5)
    if code == BINARY_QUADRATIC:
        return 0.5 * (1.0 - agreement) * (1.0 - agreement)
    return softplus(-2.0 * agreement if code == BINARY_DEVIANCE else -agreement) / (2.0 * LOG_2)


@inline_kernel
def charge_losses(codes: OutputCodes, n: int, score: float, count: int, scores: Floats) -> None:
    margin = 2.0 * logistic(score) - 1.0 if codes.bank.objectives[n] == LOGISTIC else score
    if_positive = binary_loss(codes.binary_loss, margin)
    if_negative = binary_loss(codes.binary_loss, -margin)
    for place in range(codes.num_involved):
        k = codes.involved[n, place]
        sign = codes.coding[k, n] if k < count else 0.0
        scores[k] -= if_positive if sign > 0.0 else (if_negative if sign < 0.0 else 0.0)


@kernel
def cast_vote(codes: OutputCodes, n: int, score: float, count: int, scores: Floats) -> None:
    """A learner that cannot predict yet gives half its vote to each side."""
    if_positive = (1.0 if score >= 0.0 else 0.0) if has_coefficients(codes.bank, n) else 0.5
    for place in range(codes.num_involved):
        k = codes.involved[n, place]
        sign = codes.coding[k, n] if k < count else 0.0
        if sign != 0.0:
            scores[k] += if_positive if sign > 0.0 else 1.0 - if_positive
            codes.confidences[k] += sign * score


@implements(score_row, OutputCodes)
def decode(codes: OutputCodes, classes: Classes, x: Floats, i: int, scores: Floats) -> bool:
    for k in range(classes.count):
        scores[k] = 0.0
        codes.confidences[k] = 0.0
    for n in range(codes.num_learners):
        score = raw_score(codes.bank, n, x, i) if has_coefficients(codes.bank, n) else 0.0
        if score != score:
            return False
        if codes.binary_loss == VOTING:
            cast_vote(codes, n, score, classes.count, scores)
        else:
            charge_losses(codes, n, score, classes.count, scores)
    for k in range(classes.count):
        if codes.binary_loss == VOTING:
            # Within a third of a vote, so it can only settle a tie.
            scores[k] += codes.confidences[k] / (3.0 * (abs(codes.confidences[k]) + 1.0))
        else:
            scores[k] /= codes.divisors[k]
    return True


@implements(has_scores, GivenScores)
def has_given_scores(given: GivenScores, model: Classifier) -> bool:
    return True


@implements(score_row, GivenScores)
def take_scores(given: GivenScores, classes: Classes, x: Floats, i: int, scores: Floats) -> bool:
    for k in range(classes.count):
        scores[k] = x[i, k]
    return True


@kernel
def learner_scores(model: Classifier, x: Floats, scores: Floats) -> int:
    """Each learner's score for its positive class: for a logistic one, a posterior."""
    status = check_predictors(model, x)
    if status != OK:
        return status
    bank = model.learner.bank
    for i in range(x.shape[0]):
        for n in range(bank.num_learners):
            score = raw_score(bank, n, x, i) if has_coefficients(bank, n) and is_complete(x, i) else 0.0
            score = logistic(score) if bank.objectives[n] == LOGISTIC else score
            scores[i, n] = score if is_complete(x, i) else NAN
    return OK

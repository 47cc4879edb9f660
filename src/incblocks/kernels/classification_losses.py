"""A classifier's loss on each row of a chunk, and each row's share in the chunk's mean."""

from typing import Any

from incblocks.kernels import model as any_model
from incblocks.kernels.classes import NO_CLASS, Classes, check_labels, find_class
from incblocks.kernels.classifier import (
    Classifier,
    Decision,
    can_predict,
    check_chunk,
    decide,
    stand_in_class,
)
from incblocks.kernels.elementary import exp, is_nan, log, softplus
from incblocks.kernels.metrics import Losses, track
from incblocks.kernels.model import Queue
from incblocks.kernels.rows import labelled_weight
from incblocks.kernels.runtime.marks import generic, implements, inline_kernel, kernel
from incblocks.kernels.runtime.primitives import NAN
from incblocks.kernels.runtime.records import Floats, Ints, Record, option, part, scratch
from incblocks.kernels.status import OK

CLASSIFICATION_ERROR = 0
INCURRED_COST = 1
EXPECTED_COST = 2
BINOMIAL_DEVIANCE = 3
EXPONENTIAL_LOSS = 4
HINGE_LOSS = 5
LOGIT_LOSS = 6
QUADRATIC_LOSS = 7
CROSS_ENTROPY = 8
# Filled in from Python.
CUSTOM_LOSS = 9

LOSS_CODES = {
    "classiferror": CLASSIFICATION_ERROR,
    "mincost": INCURRED_COST,
    "binodeviance": BINOMIAL_DEVIANCE,
    "exponential": EXPONENTIAL_LOSS,
    "hinge": HINGE_LOSS,
    "logit": LOGIT_LOSS,
    "quadratic": QUADRATIC_LOSS,
    "crossentropy": CROSS_ENTROPY,
}


class ScoredChunk(Record):
    capacity: int = option()
    num_classes: int = option()
    num_metrics: int = option()
    loss_codes: Ints = option("num_metrics")
    losses: Losses = part()
    queue: Queue = part()
    choices: Ints = scratch("capacity")
    # Each row's class, or NO_CLASS for a row that is left out.
    truths: Ints = scratch("capacity")
    weights: Floats = scratch("capacity")
    chunk_class_weights: Floats = scratch("num_classes")


def new_scored_chunk(capacity: int, num_classes: int, loss_codes: list[int]) -> ScoredChunk:
    sizes = {"capacity": capacity, "num_metrics": len(loss_codes)}
    return ScoredChunk(
        num_classes=num_classes,
        loss_codes=loss_codes,
        losses=Losses(**sizes),
        queue=Queue(capacity=capacity),
        **sizes,
    )


@kernel
def margin_loss(code: int, margin: float) -> float:
    """A loss that depends only on the true class's score."""
    if code == BINOMIAL_DEVIANCE:
        return softplus(-2.0 * margin)
    if code == EXPONENTIAL_LOSS:
        return exp(-margin)
    if code == HINGE_LOSS:
        return 1.0 - margin if margin < 1.0 else 0.0
    if code == LOGIT_LOSS:
        return softplus(-margin)
    if code == QUADRATIC_LOSS:
        return (1.0 - margin) * (1.0 - margin)
    if code == CROSS_ENTROPY:
        return -log(margin if margin > 1.0e-300 else 1.0e-300)
    return NAN


@inline_kernel
def loss_of(code: int, decision: Decision, truth: int) -> float:
    if code == INCURRED_COST and decision.cost_size > 0:
        return float(decision.cost[truth, decision.choice])
    if code == INCURRED_COST or code == CLASSIFICATION_ERROR:
        return 0.0 if decision.top == truth else 1.0
    if code == EXPECTED_COST:
        return float(decision.expected_costs[decision.choice])
    return margin_loss(code, decision.scores[truth])


@kernel
def needs_scores(chunk: ScoredChunk) -> bool:
    for m in range(chunk.num_metrics):
        if chunk.loss_codes[m] >= BINOMIAL_DEVIANCE:
            return True
    return False


@implements(any_model.score_rows, Classifier, inline=True)
def score_rows(
    model: Classifier, chunk: ScoredChunk, x: Floats, y: Floats, w: Floats, start: int, stop: int
) -> None:
    judge_rows(model, chunk, x, y, w, start, stop, False)


@inline_kernel
def judge_rows(
    model: Classifier,
    chunk: ScoredChunk,
    x: Floats,
    y: Floats,
    w: Floats,
    start: int,
    stop: int,
    is_decided: bool,
) -> None:
    """Predict each row, and work out its losses and its share. A single row may be decided already."""
    decision = model.decision
    for i in range(start, stop):
        row = i - start
        if not is_decided:
            decide(model, decision, x, i)
        weight = labelled_weight(y, w, i)
        truth = find_class(model.classes, y[i, 0]) if weight > 0.0 and decision.top != NO_CLASS else NO_CLASS
        chunk.losses.errors[row] = (
            NAN if truth == NO_CLASS else loss_of(CLASSIFICATION_ERROR, decision, truth)
        )
        # A transform can make NaN of a score, which would spoil the cumulative mean for good.
        if truth != NO_CLASS and is_nan(decision.scores[truth]) and needs_scores(chunk):
            truth = NO_CLASS
        chunk.choices[row] = decision.choice
        chunk.truths[row] = truth
        chunk.weights[row] = weight
        for m in range(chunk.num_metrics):
            chunk.losses.values[row, m] = (
                NAN if truth == NO_CLASS else loss_of(chunk.loss_codes[m], decision, truth)
            )
    chunk.losses.num_rows = stop - start
    share_out(chunk, model.classes)


@generic
def measure_parts(learner: Any, classes: Classes, chunk: ScoredChunk, x: Floats, start: int) -> None:
    """For a learner made of others, which keep metrics of their own."""
    return


@implements(any_model.measure, Classifier, inline=True)
def measure_classifier(model: Classifier, chunk: ScoredChunk, x: Floats, start: int) -> None:
    track(model.metrics, chunk.losses)
    measure_parts(model.learner, model.classes, chunk, x, start)


@implements(any_model.prediction, Classifier, inline=True)
def predicted_label(model: Classifier, chunk: ScoredChunk, row: int, q: int) -> float:
    position = chunk.choices[row] if can_predict(model) else stand_in_class(model)
    return NAN if position == NO_CLASS else float(model.classes.labels[position])


@inline_kernel
def share_out(chunk: ScoredChunk, classes: Classes) -> None:
    """The rows of each class share its prior, in proportion to their weights."""
    losses = chunk.losses
    for row in range(losses.num_rows):
        if chunk.truths[row] != NO_CLASS:
            chunk.chunk_class_weights[chunk.truths[row]] = 0.0
    for row in range(losses.num_rows):
        if chunk.truths[row] != NO_CLASS:
            chunk.chunk_class_weights[chunk.truths[row]] += chunk.weights[row]
    total = 0.0
    for row in range(losses.num_rows):
        truth = chunk.truths[row]
        share = 0.0
        if truth != NO_CLASS:
            share = classes.prior[truth] * (chunk.weights[row] / chunk.chunk_class_weights[truth])
        if share > 0.0:
            total += chunk.weights[row]
        losses.shares[row] = share
    losses.weight = total
    if total == 0.0 and classes.is_prior_empirical:
        share_without_prior(chunk, classes)


@kernel
def share_without_prior(chunk: ScoredChunk, classes: Classes) -> None:
    """A model that was given its coefficients scores rows before it has an empirical prior."""
    for k in range(classes.count):
        if classes.prior[k] > 0.0:
            return
    losses = chunk.losses
    for row in range(losses.num_rows):
        if chunk.truths[row] != NO_CLASS:
            losses.weight += chunk.weights[row]
    for row in range(losses.num_rows):
        if chunk.truths[row] != NO_CLASS:
            losses.shares[row] = chunk.weights[row] / losses.weight


@implements(any_model.check_for_loss, Classifier)
def check_for_loss(model: Classifier, x: Floats, y: Floats, w: Floats) -> int:
    """As for any chunk, and an unknown label is refused once the list of classes is complete."""
    status = check_chunk(model, x, y, w)
    if status == OK and model.classes.count == model.classes.capacity:
        status = check_labels(model.classes, x, y, w, model.fault)
    return status


@kernel
def rescore_margins(chunk: ScoredChunk, scores: Floats) -> None:
    """Work out again the losses that depend on scores, after Python has transformed them."""
    for row in range(chunk.losses.num_rows):
        truth = chunk.truths[row]
        for m in range(chunk.num_metrics):
            if truth != NO_CLASS and chunk.loss_codes[m] >= BINOMIAL_DEVIANCE:
                chunk.losses.values[row, m] = margin_loss(chunk.loss_codes[m], scores[row, truth])

"""What all classifiers share: checking a chunk, fitting it, and turning scores into a decision."""

from typing import Any

import numpy as np

from incblocks.kernels import model as any_model
from incblocks.kernels.classes import (
    NO_CLASS,
    Classes,
    admit_class,
    check_labels,
    has_fitted_every_class,
    update_prior,
)
from incblocks.kernels.elementary import VECTOR, first_largest
from incblocks.kernels.metrics import Metrics
from incblocks.kernels.model import Queue
from incblocks.kernels.rows import check_finite, check_numbers, is_complete, weight_of
from incblocks.kernels.runtime.clearing import clear
from incblocks.kernels.runtime.marks import generic, implements, inline_kernel, kernel
from incblocks.kernels.runtime.primitives import NAN
from incblocks.kernels.runtime.records import Floats, Ints, Record, learned, option, part, scratch
from incblocks.kernels.score_transforms import NO_TRANSFORM, transform_scores
from incblocks.kernels.status import INFINITE_PREDICTOR, NOT_FITTED, OK, Fault


class Decision(Record):
    """One row's scores, and the class that they lead to."""

    num_classes: int = option()
    transform: int = option()
    # The number of classes, or 0 when every error costs 1.
    cost_size: int = option()
    cost: Floats = option("cost_size", "cost_size")
    num_places: int = option()
    scores: Floats = scratch("num_places")
    expected_costs: Floats = scratch("num_classes")
    # The class of the largest score, or NO_CLASS if the row has no scores.
    top: int = scratch()
    choice: int = scratch()


def new_decision(num_classes: int, transform: int, cost: Floats | None) -> Decision:
    """The scores get spare places, to fill whole vectors. A pair of them is faster without."""
    places = num_classes if num_classes == 2 else -(-num_classes // VECTOR) * VECTOR
    cost = np.empty((0, 0)) if cost is None else cost
    return Decision(
        num_classes=num_classes, num_places=places, transform=transform, cost_size=len(cost), cost=cost
    )


class Classifier(Record):
    warmup_period: int = option()
    classes: Classes = part()
    learner: Any = part()
    decision: Decision = part()
    metrics: Metrics = part()
    fault: Fault = part()
    num_trained: int = learned()
    num_skipped: int = learned()


@generic
def check_values(learner: Any, x: Floats, fault: Fault) -> int:
    """Refuse finite predictors that this kind of learner cannot take."""
    return OK


@generic
def make_room(learner: Any, x: Floats, y: Floats, w: Floats, fault: Fault) -> int:
    """Reserve what fitting the chunk will need, so that fitting cannot fail half way."""
    return OK


@generic
def learn_row(learner: Any, classes: Classes, x: Floats, i: int, k: int, weight: float) -> None:
    """Learn row i, of class k, which `classes` has not counted yet."""
    return


@generic
def score_row(learner: Any, classes: Classes, x: Floats, i: int, scores: Floats) -> bool:
    """Write a score for each class, and say whether the row could be scored."""
    return False


@generic
def has_scores(learner: Any, model: Classifier) -> bool:
    return model.num_trained > 0


@generic
def has_settled(learner: Any, model: Classifier) -> bool:
    """Whether only the warm-up period stands between the learner and its metrics."""
    return has_fitted_every_class(model.classes)


@implements(any_model.can_predict, Classifier, inline=True)
def can_predict(model: Classifier) -> bool:
    return has_scores(model.learner, model)


@implements(any_model.is_warm, Classifier, inline=True)
def is_warm(model: Classifier) -> bool:
    return model.num_trained >= model.warmup_period and has_settled(model.learner, model)


@kernel
def stand_in_class(model: Classifier) -> int:
    """The most frequent class so far, which is the answer until there are scores."""
    best = NO_CLASS
    most = 0
    for k in range(model.classes.count):
        if model.classes.class_rows[k] > most:
            best = k
            most = model.classes.class_rows[k]
    return best


@implements(any_model.reset, Classifier)
def reset(model: Classifier) -> None:
    clear(model)
    update_prior(model.classes)


@kernel
def check_predictors(model: Classifier, x: Floats) -> int:
    status = check_finite(x, INFINITE_PREDICTOR, model.fault)
    return check_values(model.learner, x, model.fault) if status == OK else status


@implements(any_model.check_chunk, Classifier)
def check_chunk(model: Classifier, x: Floats, y: Floats, w: Floats) -> int:
    status = check_numbers(x, y, w, model.fault)
    return check_values(model.learner, x, model.fault) if status == OK else status


@implements(any_model.prepare_to_fit, Classifier)
def prepare_to_fit(model: Classifier, x: Floats, y: Floats, w: Floats) -> int:
    status = check_chunk(model, x, y, w)
    if status == OK:
        status = check_labels(model.classes, x, y, w, model.fault)
    if status == OK:
        status = make_room(model.learner, x, y, w, model.fault)
    return status


@inline_kernel
def fit_rows(model: Classifier, x: Floats, y: Floats, w: Floats, start: int, stop: int) -> None:
    classes = model.classes
    for i in range(start, stop):
        weight = weight_of(x, y, w, i)
        k = admit_class(classes, y[i, 0]) if weight > 0.0 else NO_CLASS
        if k == NO_CLASS:
            model.num_skipped += 1
        else:
            learn_row(model.learner, classes, x, i, k, weight)
            classes.class_rows[k] += 1
            classes.class_weights[k] += weight
            model.num_trained += 1
    update_prior(classes)


@generic
def learn_chunk(
    learner: Any, model: Classifier, queue: Queue, x: Floats, y: Floats, w: Floats, start: int, stop: int
) -> int:
    """A row at a time, unless the learner needs the whole chunk."""
    fit_rows(model, x, y, w, start, stop)
    return OK


@implements(any_model.train, Classifier, inline=True)
def train_classifier(
    model: Classifier, chunk: Any, x: Floats, y: Floats, w: Floats, start: int, stop: int
) -> int:
    return learn_chunk(model.learner, model, chunk.queue, x, y, w, start, stop)


@kernel
def least_costly(decision: Decision, count: int) -> int:
    for k in range(count):
        decision.expected_costs[k] = 0.0
    for truth in range(count):
        for k in range(count):
            decision.expected_costs[k] += decision.scores[truth] * decision.cost[truth, k]
    best = 0
    for k in range(1, count):
        if decision.expected_costs[k] < decision.expected_costs[best]:
            best = k
    return best


@kernel
def decide(model: Classifier, decision: Decision, x: Floats, i: int) -> None:
    """Score row i and choose its class. A row with no scores gets the class of largest prior."""
    count = model.classes.count
    if not (is_complete(x, i) and score_row(model.learner, model.classes, x, i, decision.scores)):
        for k in range(count):
            decision.scores[k] = NAN
            decision.expected_costs[k] = NAN
        decision.top = NO_CLASS
        decision.choice = first_largest(model.classes.prior, count)
        return
    decision.top = first_largest(decision.scores, count)
    if decision.cost_size > 0:
        decision.choice = least_costly(decision, count)
    else:
        decision.choice = decision.top
        for k in range(count):
            decision.expected_costs[k] = 1.0 - decision.scores[k]
    if decision.transform != NO_TRANSFORM:
        transform_scores(decision.transform, decision.scores, count)


@inline_kernel
def check_for_prediction(model: Classifier, x: Floats) -> int:
    has_answer = can_predict(model) or stand_in_class(model) != NO_CLASS
    return check_predictors(model, x) if has_answer else NOT_FITTED


@inline_kernel
def decide_or_stand_in(model: Classifier, decision: Decision, x: Floats, i: int) -> None:
    if can_predict(model):
        decide(model, decision, x, i)
    else:
        decision.choice = stand_in_class(model)
        for k in range(model.classes.count):
            decision.scores[k] = 0.0


@kernel
def predict(
    model: Classifier, decision: Decision, x: Floats, choices: Ints, scores: Floats, costs: Floats
) -> int:
    """Fill in each row's class position, and its scores and costs unless those arrays have no columns."""
    if not (can_predict(model) and check_values(model.learner, x, model.fault) == OK):
        status = check_for_prediction(model, x)
        if status != OK:
            return status
    # An infinite predictor leaves no scores, so x need not be read twice when every row has them.
    has_all = True
    for i in range(x.shape[0]):
        decide_or_stand_in(model, decision, x, i)
        has_all = has_all and decision.top != NO_CLASS
        choices[i] = decision.choice
        for k in range(scores.shape[1]):
            scores[i, k] = decision.scores[k]
        for k in range(costs.shape[1]):
            costs[i, k] = decision.expected_costs[k]
    return OK if has_all else check_predictors(model, x)

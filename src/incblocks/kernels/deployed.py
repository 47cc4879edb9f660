"""What an exported model's public functions do: the library's own steps on one row, and their outputs."""

from typing import Any

from incblocks.kernels.classes import NO_CLASS, find_class
from incblocks.kernels.classifier import (
    Classifier,
    can_predict,
    check_for_prediction,
    decide_or_stand_in,
)
from incblocks.kernels.elementary import is_nan
from incblocks.kernels.model import check_chunk, is_warm, prediction, prepare_to_fit, reset
from incblocks.kernels.prequential import look_before_training, test_rows, train_after_test
from incblocks.kernels.regressor import Regressor, predict_responses
from incblocks.kernels.rows import weight_of
from incblocks.kernels.runtime.marks import generic, implements, kernel
from incblocks.kernels.runtime.primitives import NAN
from incblocks.kernels.runtime.records import Floats, Record, learned, option, part, signal
from incblocks.kernels.status import OK, UNKNOWN_LABEL


class Deployed(Record):
    # Text cannot be stored without a heap, so an export learns no new text label, even with room for one.
    must_refuse_new_labels: bool = option()
    num_classes: int = option()
    num_outputs: int = option()
    model: Any = part()
    # The model itself, or the learner that it wraps.
    base: Any = part()
    chunk: Any = part()
    x: Floats = signal()
    y: Floats = signal()
    w: Floats = signal()
    predicted: Floats = learned("num_outputs", start=NAN)
    scores: Floats = learned("num_classes", start=NAN)
    warm: float = learned()


@generic
def is_unlisted(base: Any, label: float) -> bool:
    return False


@generic
def show_scores(base: Any, deployed: Deployed) -> None:
    return


@generic
def answer(base: Any, deployed: Deployed) -> int:
    """Set the outputs from x alone."""
    return OK


@implements(is_unlisted, Classifier)
def is_new_label(base: Classifier, label: float) -> bool:
    return find_class(base.classes, label) == NO_CLASS


@implements(show_scores, Classifier)
def show_class_scores(base: Classifier, deployed: Deployed) -> None:
    count = 0 if is_nan(deployed.predicted[0]) else base.classes.count
    for k in range(deployed.num_classes):
        deployed.scores[k] = (base.decision.scores[k] if can_predict(base) else 0.0) if k < count else NAN


@implements(answer, Classifier)
def answer_label(base: Classifier, deployed: Deployed) -> int:
    status = check_for_prediction(base, deployed.x)
    if status == OK:
        decide_or_stand_in(base, base.decision, deployed.x, 0)
        deployed.predicted[0] = base.classes.labels[base.decision.choice]
        show_scores(base, deployed)
    return status


@implements(answer, Regressor)
def answer_response(base: Regressor, deployed: Deployed) -> int:
    status = predict_responses(base, deployed.x, deployed.chunk.responses)
    if status == OK:
        for q in range(deployed.num_outputs):
            deployed.predicted[q] = deployed.chunk.responses[0, q]
    return status


@kernel
def check_row(deployed: Deployed) -> int:
    is_refused = deployed.must_refuse_new_labels and is_unlisted(deployed.base, deployed.y[0, 0])
    if is_refused and weight_of(deployed.x, deployed.y, deployed.w, 0) > 0.0:
        status = check_chunk(deployed.base, deployed.x, deployed.y, deployed.w)
        return UNKNOWN_LABEL if status == OK else status
    return prepare_to_fit(deployed.model, deployed.x, deployed.y, deployed.w)


@kernel
def learn(deployed: Deployed, was_scored: bool) -> int:
    status = train_after_test(
        deployed.model, deployed.chunk, deployed.x, deployed.y, deployed.w, 0, 1, was_scored
    )
    deployed.warm = 1.0 if is_warm(deployed.base) else 0.0
    return status


@kernel
def step_model(deployed: Deployed) -> int:
    status = check_row(deployed)
    if status != OK:
        return status
    was_scored = test_rows(deployed.base, deployed.chunk, deployed.x, deployed.y, deployed.w, 0, 1)
    for q in range(deployed.num_outputs):
        deployed.predicted[q] = prediction(deployed.base, deployed.chunk, 0, q)
    show_scores(deployed.base, deployed)
    return learn(deployed, was_scored)


@kernel
def fit_model(deployed: Deployed) -> int:
    status = check_row(deployed)
    if status != OK:
        return status
    look_before_training(deployed.model, deployed.chunk, deployed.x, deployed.y, deployed.w, 0, 1)
    return learn(deployed, False)


@kernel
def predict_model(deployed: Deployed) -> int:
    return answer(deployed.base, deployed)


@kernel
def reset_model(deployed: Deployed) -> int:
    reset(deployed.model)
    for q in range(deployed.num_outputs):
        deployed.predicted[q] = NAN
    show_scores(deployed.base, deployed)
    deployed.warm = 0.0
    return OK

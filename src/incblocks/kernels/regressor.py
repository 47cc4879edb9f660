"""What all regressors share: checking a chunk, predicting its responses, and their losses."""

from typing import Any

from incblocks.kernels import model as any_model
from incblocks.kernels.elementary import is_nan
from incblocks.kernels.metrics import Losses, Metrics
from incblocks.kernels.model import Queue
from incblocks.kernels.rows import check_finite, check_numbers, is_complete, labelled_weight
from incblocks.kernels.runtime.clearing import clear
from incblocks.kernels.runtime.marks import generic, implements, inline_kernel, kernel
from incblocks.kernels.runtime.primitives import NAN
from incblocks.kernels.runtime.records import Floats, Ints, Record, learned, option, part, scratch
from incblocks.kernels.status import INFINITE_PREDICTOR, NOT_FITTED, OK, Fault

SQUARED_ERROR = 0
INSENSITIVE_ERROR = 1
# Filled in from Python.
CUSTOM_ERROR = 2

ERROR_CODES = {"mse": SQUARED_ERROR, "squarederror": SQUARED_ERROR, "epsiloninsensitive": INSENSITIVE_ERROR}


class Regressor(Record):
    warmup_period: int = option()
    # Whether the stand-in is the mean response so far, and not 0.
    stands_in_with_mean: bool = option()
    learner: Any = part()
    metrics: Metrics = part()
    fault: Fault = part()
    num_trained: int = learned()
    num_skipped: int = learned()


class PredictedChunk(Record):
    capacity: int = option()
    num_responses: int = option()
    num_metrics: int = option()
    loss_codes: Ints = option("num_metrics")
    losses: Losses = part()
    queue: Queue = part()
    responses: Floats = scratch("capacity", "num_responses")


def new_predicted_chunk(capacity: int, num_responses: int, loss_codes: list[int]) -> PredictedChunk:
    sizes = {"capacity": capacity, "num_metrics": len(loss_codes)}
    return PredictedChunk(
        num_responses=num_responses,
        loss_codes=loss_codes,
        losses=Losses(**sizes),
        queue=Queue(capacity=capacity),
        **sizes,
    )


@generic
def count_responses(learner: Any) -> int:
    return 1


@generic
def has_responses(learner: Any) -> bool:
    return False


@generic
def has_stand_in(learner: Any) -> bool:
    """Whether there is an answer before there are responses, as there is once an estimation period has begun."""
    return False


@generic
def estimated_response(learner: Any, q: int) -> float:
    """The mean of response q over the estimation period so far."""
    return 0.0


@generic
def is_prepared(learner: Any) -> bool:
    """Whether the periods that come before the warm-up are over."""
    return True


@generic
def insensitivity(learner: Any) -> float:
    """The epsilon of the epsilon-insensitive loss."""
    return 0.0


@generic
def respond(learner: Any, x: Floats, i: int, responses: Floats, row: int) -> None:
    """Write the responses to row i, which is complete, into a row of `responses`."""
    return


@generic
def learn_responses(
    learner: Any, model: Regressor, queue: Queue, x: Floats, y: Floats, w: Floats, start: int, stop: int
) -> int:
    """Learn from the rows, and count in the model those that are trained on or skipped."""
    return OK


@implements(any_model.can_predict, Regressor, inline=True)
def can_regress(model: Regressor) -> bool:
    return has_responses(model.learner)


@implements(any_model.is_warm, Regressor, inline=True)
def is_regressor_warm(model: Regressor) -> bool:
    return can_regress(model) and is_prepared(model.learner) and model.num_trained >= model.warmup_period


@implements(any_model.reset, Regressor)
def reset_regressor(model: Regressor) -> None:
    clear(model)


@implements(any_model.check_chunk, Regressor)
def check_responses(model: Regressor, x: Floats, y: Floats, w: Floats) -> int:
    return check_numbers(x, y, w, model.fault)


@implements(any_model.train, Regressor, inline=True)
def train_regressor(
    model: Regressor, chunk: Any, x: Floats, y: Floats, w: Floats, start: int, stop: int
) -> int:
    return learn_responses(model.learner, model, chunk.queue, x, y, w, start, stop)


@inline_kernel
def stand_in_response(model: Regressor, q: int) -> float:
    if not has_stand_in(model.learner):
        return NAN
    return estimated_response(model.learner, q) if model.stands_in_with_mean else 0.0


@inline_kernel
def respond_if_complete(model: Regressor, x: Floats, i: int, responses: Floats, row: int) -> None:
    if is_complete(x, i):
        respond(model.learner, x, i, responses, row)
    else:
        for q in range(count_responses(model.learner)):
            responses[row, q] = NAN


@kernel
def predict_responses(model: Regressor, x: Floats, responses: Floats) -> int:
    if not (can_regress(model) or has_stand_in(model.learner)):
        return NOT_FITTED
    # An infinite predictor leaves no response, so x need not be read twice when every row has one.
    has_all = can_regress(model)
    for i in range(x.shape[0]):
        if can_regress(model):
            respond_if_complete(model, x, i, responses, i)
            has_all = has_all and not is_nan(responses[i, 0])
        else:
            for q in range(count_responses(model.learner)):
                responses[i, q] = stand_in_response(model, q)
    return OK if has_all else check_finite(x, INFINITE_PREDICTOR, model.fault)


@inline_kernel
def squared_error(model: Regressor, y: Floats, i: int, responses: Floats, row: int) -> float:
    """The mean over the responses."""
    count = count_responses(model.learner)
    total = 0.0
    for q in range(count):
        residual = y[i, q] - responses[row, q]
        total += residual * residual
    return total / float(count)


@inline_kernel
def error_of(code: int, model: Regressor, square: float, residual: float) -> float:
    """`residual` is the first response's: no learner with several has an epsilon."""
    if code == SQUARED_ERROR:
        return square
    return max(abs(residual) - insensitivity(model.learner), 0.0) if code == INSENSITIVE_ERROR else NAN


@inline_kernel
def score_responses(
    model: Regressor, chunk: PredictedChunk, y: Floats, w: Floats, start: int, stop: int
) -> None:
    """The losses of the responses that the chunk already holds."""
    losses = chunk.losses
    total = 0.0
    for i in range(start, stop):
        row = i - start
        square = squared_error(model, y, i, chunk.responses, row)
        residual = y[i, 0] - chunk.responses[row, 0]
        # It must be finite, or one wild row would spoil the cumulative mean for good.
        weight = labelled_weight(y, w, i) if square < 1.0e300 else 0.0
        losses.errors[row] = square if weight > 0.0 else NAN
        for m in range(chunk.num_metrics):
            losses.values[row, m] = (
                error_of(chunk.loss_codes[m], model, square, residual) if weight > 0.0 else NAN
            )
        losses.shares[row] = weight
        total += weight
    if total > 0.0:
        for row in range(stop - start):
            losses.shares[row] /= total
    losses.num_rows = stop - start
    losses.weight = total


@implements(any_model.score_rows, Regressor, inline=True)
def regress_rows(
    model: Regressor, chunk: PredictedChunk, x: Floats, y: Floats, w: Floats, start: int, stop: int
) -> None:
    for i in range(start, stop):
        respond_if_complete(model, x, i, chunk.responses, i - start)
    score_responses(model, chunk, y, w, start, stop)


@implements(any_model.count_outputs, Regressor, inline=True)
def count_regressor_outputs(model: Regressor) -> int:
    return count_responses(model.learner)


@implements(any_model.prediction, Regressor, inline=True)
def predicted_response(model: Regressor, chunk: PredictedChunk, row: int, q: int) -> float:
    return float(chunk.responses[row, q]) if can_regress(model) else stand_in_response(model, q)

"""Test, then train, for any model: on one chunk, and over a whole stream."""

from typing import Any

from incblocks.kernels.model import (
    can_predict,
    check_chunk,
    count_outputs,
    is_warm,
    measure,
    prediction,
    prepare_to_fit,
    score_rows,
    train,
)
from incblocks.kernels.runtime.marks import generic, inline_kernel, kernel
from incblocks.kernels.runtime.records import Floats, Ints, Record, option, scratch
from incblocks.kernels.status import OK


class History(Record):
    """What a run over a stream leaves: a prediction for each row, and the figures after each chunk."""

    num_rows: int = option()
    num_outputs: int = option()
    num_chunks: int = option()
    num_metrics: int = option()
    # The chunks again for a drift-aware model, and 0 for any other.
    num_watched: int = option()
    chunk_size: int = option()
    predictions: Floats = scratch("num_rows", "num_outputs")
    cumulative: Floats = scratch("num_metrics", "num_chunks")
    window: Floats = scratch("num_metrics", "num_chunks")
    num_trained: Ints = scratch("num_chunks")
    statuses: Ints = scratch("num_watched")
    training: Ints = scratch("num_watched")


def new_history(
    num_rows: int, num_outputs: int, chunk_size: int, num_metrics: int, is_watched: bool
) -> History:
    num_chunks = -(-num_rows // chunk_size)
    return History(
        num_rows=num_rows,
        num_outputs=num_outputs,
        num_chunks=num_chunks,
        num_metrics=num_metrics,
        num_watched=num_chunks * is_watched,
        chunk_size=chunk_size,
    )


@generic
def test_rows(model: Any, chunk: Any, x: Floats, y: Floats, w: Floats, start: int, stop: int) -> bool:
    """Predict the rows if the model can, and say whether it could. Measure them once it is warm."""
    if not can_predict(model):
        return False
    score_rows(model, chunk, x, y, w, start, stop)
    if is_warm(model):
        measure(model, chunk, x, start)
    return True


@inline_kernel
def train_after_test(
    model: Any, chunk: Any, x: Floats, y: Floats, w: Floats, start: int, stop: int, was_scored: bool
) -> int:
    chunk.queue.is_tested = was_scored and stop - start == 1
    status = train(model, chunk, x, y, w, start, stop)
    chunk.queue.is_tested = False
    return status


@generic
def look_before_training(
    model: Any, chunk: Any, x: Floats, y: Floats, w: Floats, start: int, stop: int
) -> None:
    """What a model that watches its own losses must do in place of `test_rows`."""
    return


@generic
def note_chunk(model: Any, history: History, index: int) -> None:
    history.num_trained[index] = model.num_trained
    for m in range(history.num_metrics):
        history.cumulative[m, index] = model.metrics.cumulative[m]
        history.window[m, index] = model.metrics.window[m]


@generic
def finish_stream(model: Any, x: Floats, y: Floats, w: Floats) -> None:
    return


@kernel
def fit(model: Any, chunk: Any, x: Floats, y: Floats, w: Floats) -> int:
    status = prepare_to_fit(model, x, y, w)
    if status != OK:
        return status
    look_before_training(model, chunk, x, y, w, 0, x.shape[0])
    return train(model, chunk, x, y, w, 0, x.shape[0])


@kernel
def update_metrics(model: Any, chunk: Any, x: Floats, y: Floats, w: Floats) -> int:
    status = check_chunk(model, x, y, w)
    if status == OK and is_warm(model):
        test_rows(model, chunk, x, y, w, 0, x.shape[0])
    return status


@kernel
def update_metrics_and_fit(model: Any, chunk: Any, x: Floats, y: Floats, w: Floats) -> int:
    status = prepare_to_fit(model, x, y, w)
    if status != OK:
        return status
    was_scored = is_warm(model) and test_rows(model, chunk, x, y, w, 0, x.shape[0])
    return train_after_test(model, chunk, x, y, w, 0, x.shape[0], was_scored)


@inline_kernel
def note_predictions(model: Any, chunk: Any, history: History, start: int, stop: int) -> None:
    for i in range(start, stop):
        for q in range(count_outputs(model)):
            history.predictions[i, q] = prediction(model, chunk, i - start, q)


@inline_kernel
def evaluate_chunk(
    model: Any, chunk: Any, history: History, x: Floats, y: Floats, w: Floats, index: int, size: int
) -> int:
    start = index * history.chunk_size
    was_scored = test_rows(model, chunk, x, y, w, start, start + size)
    note_predictions(model, chunk, history, start, start + size)
    status = train_after_test(model, chunk, x, y, w, start, start + size, was_scored)
    note_chunk(model, history, index)
    return status


@inline_kernel
def evaluate_stream(
    model: Any, chunk: Any, history: History, x: Floats, y: Floats, w: Floats, is_by_row: bool
) -> int:
    # The whole stream is checked first, so that a bad row near its end changes nothing.
    status = prepare_to_fit(model, x, y, w)
    index = 0
    while status == OK and index < history.num_chunks:
        size = 1 if is_by_row else min(history.chunk_size, history.num_rows - index * history.chunk_size)
        status = evaluate_chunk(model, chunk, history, x, y, w, index, size)
        index += 1
    if index > 0:
        finish_stream(model, x, y, w)
    return status


@kernel
def evaluate(model: Any, chunk: Any, history: History, x: Floats, y: Floats, w: Floats) -> int:
    return evaluate_stream(model, chunk, history, x, y, w, False)


@kernel
def evaluate_by_row(model: Any, chunk: Any, history: History, x: Floats, y: Floats, w: Floats) -> int:
    """For a chunk size of 1. Knowing it, the compiler drops every loop over a chunk's rows."""
    return evaluate_stream(model, chunk, history, x, y, w, True)

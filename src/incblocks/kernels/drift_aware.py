"""A model that watches its own losses, and replaces itself when they drift.

It trains for its training period, and is then only watched. While the detector warns, a temporary model learns
beside it, to take its place if the warning becomes a drift.
"""

from typing import Any

from incblocks.kernels.detectors.detector import DRIFT, STABLE, WARNING, Detector, watch
from incblocks.kernels.elementary import is_nan
from incblocks.kernels.metrics import Losses
from incblocks.kernels.model import (
    can_predict,
    count_outputs,
    is_warm,
    prediction,
    prepare_to_fit,
    reset,
    score_rows,
    train,
)
from incblocks.kernels.prequential import History, finish_stream, look_before_training, note_chunk, test_rows
from incblocks.kernels.runtime.clearing import clear, copy_state
from incblocks.kernels.runtime.marks import implements, inline_kernel, kernel
from incblocks.kernels.runtime.records import Floats, Record, learned, option, part, scratch
from incblocks.kernels.status import OK

# A classifier is not warm while a class is rare or gone, which may be for ever. One that always trains is
# watched all the same, this many rows after its warm-up period.
PATIENCE = 200


class Watch(Record):
    buffer_size: int = option()
    warning_limit: int = option()
    stable_limit: int = option()
    # Rows to train on before watching starts, and whether training goes on after them.
    training_period: int = option()
    always_trains: bool = option()
    drift_status: int = learned()
    previous_drift_status: int = learned()
    warning_count: int = learned()
    stable_count: int = learned()
    has_temporary: bool = learned()
    num_losses: int = learned()
    # Once the buffer is full, where its oldest loss is.
    oldest_loss: int = learned()
    recent_losses: Floats = learned("buffer_size", used="num_losses")
    in_order: Floats = scratch("buffer_size")


class DriftAware(Record):
    base: Any = part()
    temporary: Any = part()
    detector: Detector = part()
    watch: Watch = part()


@kernel
def is_watching(model: DriftAware) -> bool:
    rows_past = model.base.num_trained - model.watch.training_period
    if model.watch.always_trains and rows_past >= PATIENCE:
        return can_predict(model.base)
    return is_warm(model.base) and bool(rows_past >= 0)


@kernel
def is_training(model: DriftAware) -> bool:
    return model.watch.always_trains or not is_watching(model)


@implements(is_warm, DriftAware)
def is_base_warm(model: DriftAware) -> bool:
    """Or watched, since either way its rows must be scored."""
    return is_warm(model.base) or is_watching(model)


@implements(reset, DriftAware)
def reset_everything(model: DriftAware) -> None:
    reset(model.base)
    reset(model.temporary)
    clear(model.detector)
    clear(model.watch)


@implements(prepare_to_fit, DriftAware)
def prepare_base(model: DriftAware, x: Floats, y: Floats, w: Floats) -> int:
    """The temporary model needs no more room: it has seen only rows that the base has made room for."""
    return prepare_to_fit(model.base, x, y, w)


@implements(finish_stream, DriftAware)
def prepare_base_again(model: DriftAware, x: Floats, y: Floats, w: Floats) -> None:
    """A swap in mid-stream gave up the base's room for the later rows, which a temporary model may have seen."""
    if model.watch.has_temporary:
        prepare_to_fit(model.base, x, y, w)


@implements(test_rows, DriftAware, inline=True)
def test_base(model: DriftAware, chunk: Any, x: Floats, y: Floats, w: Floats, start: int, stop: int) -> bool:
    return test_rows(model.base, chunk, x, y, w, start, stop)


@implements(look_before_training, DriftAware)
def score_base(model: DriftAware, chunk: Any, x: Floats, y: Floats, w: Floats, start: int, stop: int) -> None:
    if is_watching(model):
        score_rows(model.base, chunk, x, y, w, start, stop)


@implements(count_outputs, DriftAware, inline=True)
def count_base_outputs(model: DriftAware) -> int:
    return count_outputs(model.base)


@implements(prediction, DriftAware, inline=True)
def base_prediction(model: DriftAware, chunk: Any, row: int, q: int) -> float:
    return prediction(model.base, chunk, row, q)


@implements(note_chunk, DriftAware, inline=True)
def note_watched_chunk(model: DriftAware, history: History, index: int) -> None:
    note_chunk(model.base, history, index)
    history.statuses[index] = model.watch.drift_status
    history.training[index] = 1 if is_training(model) else 0


@inline_kernel
def remember(state: Watch, losses: Losses) -> int:
    """Add a chunk's losses to the buffer, which keeps the newest, and count them."""
    count = 0
    for row in range(losses.num_rows):
        if not is_nan(losses.errors[row]):
            count += 1
            if state.num_losses < state.buffer_size:
                state.recent_losses[state.num_losses] = losses.errors[row]
                state.num_losses += 1
            else:
                state.recent_losses[state.oldest_loss] = losses.errors[row]
                state.oldest_loss = state.oldest_loss + 1 if state.oldest_loss + 1 < state.buffer_size else 0
    return count


@kernel
def soft_reset(state: Watch, detector: Detector) -> int:
    """After a long calm a detector is slow to stir, so it starts again from the recent losses alone."""
    state.stable_count = 0
    clear(detector)
    for place in range(state.num_losses):
        state.in_order[place] = state.recent_losses[(state.oldest_loss + place) % state.buffer_size]
    return watch(detector, state.in_order, state.num_losses)


@inline_kernel
def judge(state: Watch, detector: Detector, losses: Losses, count: int) -> int:
    verdict = watch(detector, losses.errors, losses.num_rows)
    if verdict == STABLE:
        state.stable_count += count
        if state.stable_count > state.stable_limit:
            verdict = soft_reset(state, detector)
    if verdict == WARNING:
        state.stable_count = 0
        state.warning_count += count
        if state.warning_count > state.warning_limit:
            verdict = DRIFT
    return verdict


@kernel
def start_temporary(model: DriftAware) -> None:
    copy_state(model.temporary, model.base)
    reset(model.temporary)
    model.watch.has_temporary = True


@kernel
def replace_base(model: DriftAware, losses: Losses) -> None:
    state = model.watch
    if state.has_temporary:
        copy_state(model.base, model.temporary)
    else:
        reset(model.base)
    clear(model.detector)
    clear(state)
    remember(state, losses)


@kernel
def train_one(model: Any, chunk: Any, x: Floats, y: Floats, w: Floats, start: int, stop: int) -> int:
    """One copy of the machine code serves both models."""
    return train(model, chunk, x, y, w, start, stop)


@kernel
def train_unjudged(
    model: DriftAware, chunk: Any, x: Floats, y: Floats, w: Floats, start: int, stop: int
) -> int:
    """A chunk with no losses may bring a class that is still awaited, which both models must then know."""
    status = OK
    if model.watch.has_temporary:
        status = train_one(model.temporary, chunk, x, y, w, start, stop)
    return train_one(model.base, chunk, x, y, w, start, stop) if status == OK else status


@implements(train, DriftAware, inline=True)
def watch_and_train(
    model: DriftAware, chunk: Any, x: Floats, y: Floats, w: Floats, start: int, stop: int
) -> int:
    """If the base is being watched, it must have just scored the chunk."""
    state = model.watch
    previous = state.drift_status
    was_watching = is_watching(model)
    verdict = STABLE
    if was_watching:
        count = remember(state, chunk.losses)
        if count == 0:
            return OK if is_warm(model.base) else train_unjudged(model, chunk, x, y, w, start, stop)
        verdict = judge(state, model.detector, chunk.losses, count)
    status = OK
    if verdict == STABLE:
        state.warning_count = 0
        state.has_temporary = False
    elif verdict == WARNING:
        if not state.has_temporary:
            start_temporary(model)
        status = train_one(model.temporary, chunk, x, y, w, start, stop)
    else:
        replace_base(model, chunk.losses)
    state.previous_drift_status = previous
    state.drift_status = verdict
    if status == OK and (state.always_trains or verdict == DRIFT or not was_watching):
        status = train_one(model.base, chunk, x, y, w, start, stop)
    return status

"""What every model does, whatever it predicts. Each kind of model implements these.

All have the fields `metrics`, `fault` and `num_trained`, and a chunk of work space with `losses` and `queue`.
"""

from typing import Any

from incblocks.kernels.metrics import track
from incblocks.kernels.runtime.marks import generic
from incblocks.kernels.runtime.primitives import NAN
from incblocks.kernels.runtime.records import Floats, Ints, Record, option, scratch
from incblocks.kernels.status import OK


class Queue(Record):
    """The rows of a chunk that are to be learned, for a learner that needs them all at once."""

    capacity: int = option()
    count: int = scratch()
    # True only while learning a single row that the model has just scored.
    is_tested: bool = scratch()
    rows: Ints = scratch("capacity")
    # A response, or the position of a class.
    targets: Floats = scratch("capacity")
    weights: Floats = scratch("capacity")
    # The weights, adjusted to a fixed prior.
    importances: Floats = scratch("capacity")
    # One learner's entries, in the order in which it trains on them, and its weight for each entry.
    order: Ints = scratch("capacity")
    scales: Floats = scratch("capacity")


@generic
def can_predict(model: Any) -> bool:
    return False


@generic
def is_warm(model: Any) -> bool:
    return False


@generic
def reset(model: Any) -> None:
    return


@generic
def check_chunk(model: Any, x: Floats, y: Floats, w: Floats) -> int:
    return OK


@generic
def check_for_loss(model: Any, x: Floats, y: Floats, w: Floats) -> int:
    return check_chunk(model, x, y, w)


@generic
def prepare_to_fit(model: Any, x: Floats, y: Floats, w: Floats) -> int:
    """Refuse whatever would stop the chunk being learned whole."""
    return check_chunk(model, x, y, w)


@generic
def train(model: Any, chunk: Any, x: Floats, y: Floats, w: Floats, start: int, stop: int) -> int:
    """Learn from rows that have been prepared for. Only a solver that diverges can refuse."""
    return OK


@generic
def score_rows(model: Any, chunk: Any, x: Floats, y: Floats, w: Floats, start: int, stop: int) -> None:
    """Predict each row, and work out its losses and its share."""
    return


@generic
def measure(model: Any, chunk: Any, x: Floats, start: int) -> None:
    """Add a scored chunk, whose rows begin at `start`, to the metrics."""
    track(model.metrics, chunk.losses)


@generic
def count_outputs(model: Any) -> int:
    """The numbers in one prediction."""
    return 1


@generic
def prediction(model: Any, chunk: Any, row: int, q: int) -> float:
    """A scored row's label, or response q. Until the model can predict, its stand-in, or NaN if it has none."""
    return NAN

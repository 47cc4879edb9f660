"""What `evaluate` saw."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from incblocks.kernels.rows import SMALLEST_WEIGHT
from incblocks.kernels.runtime.records import Floats, Ints

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class MetricHistory(NamedTuple):
    """One metric's values after each chunk."""

    cumulative: Floats
    window: Floats


class Answers(NamedTuple):
    """A stream as the kernels saw it: a column for each response, or one of the labels' codes."""

    predicted: Floats
    actual: Floats
    # Empty if there were none.
    weights: Floats
    is_regression: bool

    def weighted_losses(self) -> Floats:
        """Each row's loss times its weight, and its weight. Both are 0 for a row that is left out."""
        residuals = self.actual - self.predicted
        weights = self.weights if len(self.weights) else 1.0
        losses = (residuals**2 if self.is_regression else residuals != 0).mean(axis=1)
        counts = ~np.isnan(residuals).any(axis=1) & (weights >= SMALLEST_WEIGHT)
        return np.stack([np.where(counts, losses * weights, 0.0), np.where(counts, weights, 0.0)])


@dataclass(frozen=True, eq=False)
class Trace:
    """What `evaluate` saw: a prediction for each row, and the model's figures after each chunk."""

    predictions: NDArray[Any]
    rows: Ints
    num_training_observations: Ints
    metrics: dict[str, MetricHistory]
    drift_status: Ints | None
    is_training: NDArray[np.bool_] | None
    _answers: Answers = field(repr=False)
    _window_size: int = field(repr=False)
    _estimates: bool = field(repr=False)
    _tuning_period: int = field(repr=False)

    @cached_property
    def stream_loss(self) -> MetricHistory:
        """The error rate or mean squared error of the predictions. A drift does not restart it."""
        size = self._window_size
        with np.errstate(invalid="ignore", over="ignore"):
            terms = self._answers.weighted_losses()
            totals = terms.cumsum(axis=1)[:, self.rows - 1]
            count = terms.shape[1] // size
            blocks = terms[:, : count * size].reshape(2, count, size).sum(axis=2)
            windows = np.append(np.nan, blocks[0] / blocks[1])
            return MetricHistory(totals[0] / totals[1], windows[self.rows // size])

    @property
    def period_ends(self) -> dict[str, Ints]:
        """The rows at which each kind of period was seen to end. They run again after a drift."""
        counts, never = self.num_training_observations, np.zeros(0, np.bool_)
        # The chunk that ends the wait for training is split, and the rest of it is learned.
        first = _last_chunks(counts == 0) + 1
        waits_end = np.maximum(self.rows[first] - counts[first], self.rows[first - 1])
        estimated = waits_end - self._tuning_period
        unmeasured = np.isnan(next(iter(self.metrics.values())).cumulative)
        return {
            "estimation": estimated[(estimated > 0) & self._estimates],
            **({"tuning": waits_end} if self._tuning_period else {}),
            "warm-up": self.rows[_last_chunks(unmeasured)],
            "training": self.rows[_last_chunks(never if self.is_training is None else self.is_training) + 1],
        }

    def plot(self, marks: Any = None) -> "Figure":
        """A matplotlib figure of the run. `marks` are rows to draw a line at, or a mapping of names to them."""
        from incblocks.learners.evaluation.plotting import plot

        return plot(self, marks)

    def to_frame(self) -> Any:
        """A pandas frame with a row for each chunk."""
        import pandas as pd

        columns: dict[str, NDArray[Any]] = {"num_training_observations": self.num_training_observations}
        for name, history in self.metrics.items():
            columns |= {f"{name}.{kind}": values for kind, values in history._asdict().items()}
        if self.drift_status is not None and self.is_training is not None:
            columns |= {"drift_status": self.drift_status, "is_training": self.is_training}
        return pd.DataFrame(columns, index=pd.Index(self.rows, name="rows"))


def _last_chunks(holds: NDArray[np.bool_]) -> Ints:
    """The chunks at which something holds, and no longer does at the next."""
    return np.flatnonzero(holds[:-1] & ~holds[1:])

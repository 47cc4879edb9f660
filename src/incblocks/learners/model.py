"""What learners and their wrappers share: the calls that learn, and export."""

import threading
from abc import abstractmethod
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from numpy import ndarray

from incblocks.kernels import model as kernels
from incblocks.kernels import prequential
from incblocks.kernels.runtime.compiler import call
from incblocks.kernels.runtime.records import Floats
from incblocks.learners.data.inputs import transposing
from incblocks.learners.engine import Engine
from incblocks.learners.one_row import OneRow, Use
from incblocks.learners.saving import Saveable

if TYPE_CHECKING:
    from incblocks.learners.learner import Learner

# It returns a kernel's status.
Step = Callable[[Engine, Floats, Floats, Floats], Any]


class Model(Saveable):
    # Kernels release the GIL, and share scratch space even when they only predict.
    _lock: "threading.RLock"
    _has_callables: bool
    _one_row: OneRow

    @property
    @abstractmethod
    def _learner(self) -> "Learner":
        """The learner that predicts and is measured: this one, or the one that it wraps."""

    @abstractmethod
    def _learn(self, step: Step, X: Any, y: Any, weights: Any) -> None:
        """Read a chunk, and run a step on it that fits."""

    @abstractmethod
    def _live_engine(self) -> Engine: ...

    @abstractmethod
    def _become(self, other: Self) -> None:
        """Take on the state of a copy, which is not used again."""

    def fit(self, X: Any, y: Any, weights: Any = None, observations_in: str = "rows") -> Self:
        """Learn from a chunk."""
        if observations_in != "rows":
            return transposing(self.fit, X, observations_in, y, weights)
        if not self._one_row.fit(X, y, weights):
            self._learn_any("fit", self._fit_in_python if self._has_callables else _fit, X, y, weights)
        return self

    def update_metrics_and_fit(
        self, X: Any, y: Any, weights: Any = None, observations_in: str = "rows"
    ) -> Self:
        """Score a chunk into the metrics, then learn from it."""
        if observations_in != "rows":
            return transposing(self.update_metrics_and_fit, X, observations_in, y, weights)
        if not self._one_row.update_metrics_and_fit(X, y, weights):
            step = self._test_then_train_in_python if self._has_callables else _test_then_train
            self._learn_any("update_metrics_and_fit", step, X, y, weights)
        return self

    def reset(self) -> Self:
        """Forget what was learned and measured. The options, predictors and classes stay."""
        with self._lock:
            self._live_engine().call(kernels.reset)
        return self

    def export(
        self,
        to: str,
        out: str | PathLike[str],
        name: str = "model",
        weights: bool = False,
        max_levels: int | None = None,
    ) -> list[Path]:
        """Write the model to a folder in another language, where it goes on learning."""
        from incblocks.export.exporting import model_files
        from incblocks.export.folder import write_folder

        with self._lock:
            files = model_files(self, to, name, weights, max_levels)
        return write_folder(Path(out), files)

    def _learn_any(self, use: Use, step: Step, X: Any, y: Any, weights: Any) -> None:
        with self._lock:
            self._learn(step, X, y, weights)
            self._expect_more_like(X, use)

    def _expect_more_like(self, X: Any, use: Use) -> None:
        if type(X) is ndarray and X.ndim == 1:
            self._one_row.expect(self, use)

    def _fit_in_python(self, engine: Engine, x: Floats, y: Floats, w: Floats) -> Any:
        return _fit(engine, x, y, w)

    def _test_then_train_in_python(self, engine: Engine, x: Floats, y: Floats, w: Floats) -> Any:
        return self._score_then_train(engine, x, y, w, self._learner._settings.metrics)

    def _score_then_train(
        self, engine: Engine, x: Floats, y: Floats, w: Floats, losses: dict[str, Any]
    ) -> Any:
        # A Python function may raise, so all of them run before anything changes.
        scored = self._learner._score_if_warm(losses, x, y, w)
        chunk = scored or self._cold_chunk(engine, x, y, w)
        status = engine.call(kernels.prepare_to_fit, x, y, w)
        if status:
            return status
        if scored and losses:
            call(kernels.measure, engine.base, scored, x, 0)
        return engine.call(kernels.train, chunk, x, y, w, 0, len(x))

    def _cold_chunk(self, engine: Engine, x: Floats, y: Floats, w: Floats) -> Any:
        """The work space for training a learner that is not warm."""
        return engine.chunk(len(x))


def _fit(engine: Engine, x: Floats, y: Floats, w: Floats) -> Any:
    return engine.call(prequential.fit, engine.chunk(len(x)), x, y, w)


def _test_then_train(engine: Engine, x: Floats, y: Floats, w: Floats) -> Any:
    return engine.call(prequential.update_metrics_and_fit, engine.chunk(len(x)), x, y, w)

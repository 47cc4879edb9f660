"""What classifiers and regressors share: reading a chunk, the metrics, and keeping the state whole."""

import copy
import functools
import threading
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from incblocks.errors import IncblocksError, InputError, LimitError, SavedModelError
from incblocks.kernels import model as kernels
from incblocks.kernels import prequential
from incblocks.kernels import status as codes
from incblocks.kernels.metrics import Metrics, mean_loss
from incblocks.kernels.runtime.compiler import call
from incblocks.kernels.runtime.learned_values import learned_values, restore
from incblocks.kernels.runtime.marks import Kernel
from incblocks.kernels.runtime.records import MAX_STATE_BYTES, Floats, Record
from incblocks.learners import display, options
from incblocks.learners.answering import answer_rows
from incblocks.learners.data.frames import column_names
from incblocks.learners.data.inputs import NO_WEIGHTS, read_predictors, read_weights, transposing
from incblocks.learners.data.targets import Targets
from incblocks.learners.engine import Engine
from incblocks.learners.metric_options import Loss, MetricOptions, MetricValue
from incblocks.learners.model import Model, Step
from incblocks.learners.one_row import OneRow
from incblocks.learners.refusals import error_for
from incblocks.learners.saving import Snapshot, argument_names

Learned = Mapping[str, NDArray[Any]]


class Learner(Model):
    _targets: Targets
    # Whether a drift-aware learner keeps a second state of the same size.
    _has_twin = False

    def __init__(self, settings: MetricOptions, width: int) -> None:
        self._settings: Any = settings
        self._has_callables = settings.has_callables
        self._lock = threading.RLock()
        self._one_row = OneRow()
        self._engine = self._new_engine(width)

    @abstractmethod
    def _new_state(self, width: int, learned: Learned) -> Any:
        """An empty state with room for `learned` and more."""

    @abstractmethod
    def _new_learner(self, width: int, learned: Learned, bytes_taken: int) -> Record:
        """The state's own learner. Its size, with what is taken, is checked before it is allocated."""

    @abstractmethod
    def _chunk_maker(self, losses: Mapping[str, Loss]) -> Callable[[int], Any]:
        """It makes work space for a number of rows. The engine keeps it, so it must not hold the model."""

    @abstractmethod
    def _score(self, losses: Mapping[str, Loss], x: Floats, y: Floats, w: Floats) -> Any:
        """A chunk of checked rows, scored under any losses, Python's included."""

    @abstractmethod
    def _custom_loss(self, function: Any, x: Floats, y: Floats, w: Floats) -> float: ...

    @abstractmethod
    def _predict_codes(self, x: Floats) -> Floats:
        """The predictions, with each label as its code."""

    def _room_of(self, state: Any) -> Learned:
        """What to pass `_new_state` as learned, for a state with at least this one's room."""
        return {}

    def _restored(self, state: Any) -> None:
        """Work out what follows from the learned values."""

    def _own_options(self) -> dict[str, Any]:
        """The constructor's arguments that the settings do not hold."""
        return {}

    def update_metrics(self, X: Any, y: Any, weights: Any = None, observations_in: str = "rows") -> Self:
        """Score a chunk into the metrics, if the model is warm, without learning from it."""
        if observations_in != "rows":
            return transposing(self.update_metrics, X, observations_in, y, weights)
        with self._lock:
            engine = self._engine
            data = self._read(X, y, weights)
            if engine.width and not self._has_callables:
                self._check(prequential.update_metrics, *data, chunk=engine.chunk(len(data[0])))
            elif scored := self._score_if_warm(self._settings.metrics, *data):
                call(kernels.measure, engine.state, scored, data[0], 0)
        return self

    def loss(
        self, X: Any, y: Any, weights: Any = None, loss_fun: Loss | None = None, observations_in: str = "rows"
    ) -> float:
        """The weighted mean loss on this chunk. Nothing is stored."""
        if observations_in != "rows":
            return transposing(self.loss, X, observations_in, y, weights, loss_fun)
        loss = self._settings.read_loss(loss_fun, self._settings.family.default_loss)
        with self._lock:
            data = self._read(X, y, weights)
            if not self.can_predict:
                # This raises, unless there is a stand-in answer, which measures nothing.
                self._predict_codes(data[0][:0])
            self._check(kernels.check_for_loss, *data)
            if not self.can_predict:
                return np.nan
            if callable(loss):
                return self._custom_loss(loss, *data)
            return float(call(mean_loss, self._score({"loss_fun": loss}, *data).losses, 0))

    def per_observation_loss(
        self, X: Any, y: Any, loss_fun: Loss | None = None, observations_in: str = "rows"
    ) -> Floats:
        """Each row's own loss: NaN for a row that is left out, and for all until the model is warm."""
        if observations_in != "rows":
            return transposing(self.per_observation_loss, X, observations_in, y, loss_fun)
        loss = self._settings.read_loss(loss_fun, self._settings.family.default_row_loss)
        with self._lock:
            data = self._read(X, y, None)
            self._check(kernels.check_for_loss, *data)
            if not self.is_warm:
                return np.full(len(data[0]), np.nan)
            losses: Floats = self._score({"loss_fun": loss}, *data).losses.values[:, 0]
            return losses

    def __repr__(self) -> str:
        with self._lock:
            return display.learner_line(self)

    def _repr_html_(self) -> str:
        with self._lock:
            return display.card(type(self).__name__, self._facts(), self.metrics, self._arguments())

    @property
    def num_predictors(self) -> int:
        return self._engine.width

    @property
    def predictor_names(self) -> list[str] | None:
        return copy.copy(self._engine.names)

    @property
    def metrics(self) -> dict[str, MetricValue]:
        with self._lock:
            state = self._engine.state.metrics
            values = map(MetricValue, state.cumulative.tolist(), state.window.tolist())
            return dict(zip(self._settings.metrics, values, strict=True))

    @property
    def metrics_warmup_period(self) -> int:
        return int(self._settings.metrics_warmup_period)

    @property
    def metrics_window_size(self) -> int:
        return int(self._settings.metrics_window_size)

    @property
    def can_predict(self) -> bool:
        with self._lock:
            return bool(self._engine.width and self._engine.call(kernels.can_predict))

    @property
    def is_warm(self) -> bool:
        with self._lock:
            return bool(self._engine.width and self._engine.call(kernels.is_warm))

    @property
    def num_training_observations(self) -> int:
        return int(self._engine.state.num_trained)

    @property
    def num_skipped_observations(self) -> int:
        return int(self._engine.state.num_skipped)

    @property
    def _learner(self) -> "Learner":
        return self

    def _live_engine(self) -> Engine:
        return self._engine

    def _become(self, other: Self) -> None:
        self._engine, self._targets = other._engine, other._targets

    def _new_engine(
        self, width: int, names: list[str] | None = None, learned: Learned | None = None
    ) -> Engine:
        options.within_limit(width, options.MAX_PREDICTORS, "predictors")
        state = self._new_state(width, learned or {})
        if learned is not None:
            restore(state, learned)
        self._restored(state)
        return Engine(state, width, names, self._chunk_maker(self._settings.metrics))

    def _learner_within_limit(self, width: int, learned: Learned) -> Record:
        bytes_taken = Metrics.bytes_needed(self._settings.metrics_sizes)
        if not self._has_twin:
            return self._new_learner(width, learned, bytes_taken)
        try:
            return self._new_learner(width, learned, bytes_taken + MAX_STATE_BYTES // 2)
        except LimitError:
            raise LimitError(
                "the base and temporary learners together would pass the limit of 2 GiB"
            ) from None

    def _take_sizes(self, num_predictors: int, num_responses: int) -> None:
        """Allocate now, if the model would otherwise wait for its first chunk to tell it these."""
        if not self.num_predictors:
            self._engine = self._new_engine(num_predictors)

    def _name_predictors(self, names: Sequence[Any]) -> None:
        """For a model that is given arrays, and should still be saved and exported with their names."""
        with self._lock:
            engine = self._engine
            is_wanted = engine.names is None and all(isinstance(name, str) for name in names)
            if is_wanted and 0 < engine.width == len(names) == len(set(names)):
                engine.names = list(map(str, names))

    def _read(self, X: Any, y: Any, weights: Any) -> tuple[Floats, Floats, Floats]:
        engine = self._engine
        targets = self._targets.encode(y)
        x = read_predictors(X, engine.width, engine.names, len(targets))
        if len(x) != len(targets):
            raise InputError(f"X has {len(x)} rows, but y has {len(targets)} {self._settings.family.targets}")
        return x, targets, NO_WEIGHTS if weights is None else read_weights(weights, len(x))

    def _predictors(self, X: Any) -> Floats:
        engine = self._engine
        if not engine.width:
            raise self._error(engine, codes.NOT_FITTED, NO_WEIGHTS)
        return read_predictors(X, engine.width, engine.names)

    def _answer(self, answer: Callable[[Floats], NDArray[Any]], X: Any, observations_in: str) -> NDArray[Any]:
        if observations_in != "rows":
            return transposing(functools.partial(self._answer, answer), X, observations_in, "rows")
        with self._lock:
            return answer_rows(self, answer, X)

    def _learn(self, step: Step, X: Any, y: Any, weights: Any) -> None:
        """A new or larger state takes the old one's place only if the step succeeds."""
        engine = self._engine
        x, targets, w = self._read(X, y, weights)
        if not len(x):
            return
        is_first = engine.names is None and type(X) is not np.ndarray and not engine.state.num_trained
        names = column_names(X) if is_first else None
        if not engine.width:
            engine = self._new_engine(x.shape[1])
        while (status := step(engine, x, targets, w)) == codes.NO_ROOM_FOR_LEVEL:
            engine = self._new_engine(engine.width, engine.names, learned_values(engine.state))
        # A solver that diverges keeps its steps up to then.
        if not status or status == codes.DIVERGED:
            if names and len(names) == engine.width:
                engine.names = names
            self._engine = engine
            if self._targets.is_open:
                self._targets.adopt_from(engine.state)
        if status:
            raise self._error(engine, status, x, targets, w)

    def _check(self, kernel: Kernel, x: Floats, y: Floats, w: Floats, chunk: Any = None) -> None:
        engine = self._engine
        status = engine.call(kernel, chunk, x, y, w) if chunk else engine.call(kernel, x, y, w)
        if status:
            raise self._error(engine, status, x, y, w)

    def _score_if_warm(self, losses: Mapping[str, Loss], x: Floats, y: Floats, w: Floats) -> Any:
        self._check(kernels.check_chunk, x, y, w)
        return self._score(losses, x, y, w) if self.is_warm else None

    def _error(
        self, engine: Engine, status: int, x: Floats, y: Floats = NO_WEIGHTS, w: Floats = NO_WEIGHTS
    ) -> IncblocksError:
        return error_for(status, engine, self._targets, x, y, w)

    def _arguments(self) -> dict[str, Any]:
        given = {**self._settings.arguments(), **self._own_options(), "num_predictors": self._engine.width}
        return {name: given[name] for name in argument_names(self._learner_name)}

    def _facts(self) -> dict[str, str]:
        """What a notebook shows, beside the metrics and the options."""
        return display.learner_facts(self)

    def _snapshot(self) -> Snapshot:
        with self._lock:
            engine = self._engine
            learned = {name: values.copy() for name, values in learned_values(engine.state).items()}
            return Snapshot(
                self._arguments(), self.predictor_names, getattr(self, "class_names", []), learned
            )

    def _resume(self, snapshot: Snapshot) -> None:
        names, width = snapshot.predictor_names, self._engine.width
        if names is not None and len(names) != width:
            raise SavedModelError(f"it has {width} predictors, but {len(names)} predictor_names")
        self._engine = self._new_engine(width, names, snapshot.learned)

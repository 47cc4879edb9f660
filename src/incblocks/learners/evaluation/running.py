"""Test-then-train over a whole stream."""

import copy
from dataclasses import replace
from typing import Any

import numpy as np

from incblocks.errors import InputError, NotFittedError
from incblocks.kernels import model as kernels
from incblocks.kernels import prequential
from incblocks.kernels.runtime.records import Floats
from incblocks.learners import options
from incblocks.learners.data.inputs import as_array, read_weights
from incblocks.learners.data.sparse import counting_from, densified, pieces_of
from incblocks.learners.engine import Engine
from incblocks.learners.evaluation.trace import Answers, MetricHistory, Trace
from incblocks.learners.model import Model
from incblocks.learners.regressor import IncrementalRegressor


def evaluate(model: Model, X: Any, y: Any, chunk_size: int = 1, weights: Any = None) -> Trace:
    """Predict each chunk, update the metrics, then fit it. The model is left as the stream leaves it."""
    if not isinstance(model, Model):
        raise InputError(f"evaluate needs an incblocks learner, not {type(model).__name__}")
    run = _Run(model, options.whole_number("chunk_size", chunk_size, 1))
    with model._lock:
        if len(pieces := pieces_of(X, run.chunk_size)) > 1:
            return _evaluate_in_pieces(model, X.tocsr(), y, run.chunk_size, weights, pieces)
        if model._has_callables:
            # A Python function can fail at any chunk, so a copy learns until the stream has ended well.
            run.model = copy.copy(model)
            run.in_python(X, y, weights)
            model._become(run.model)
        else:
            model._learn(run.compiled, X, y, weights)
        return run.trace()


def _evaluate_in_pieces(
    model: Model, X: Any, y: Any, chunk_size: int, weights: Any, pieces: list[slice]
) -> Trace:
    """A later piece may be refused, so a copy learns until the stream has ended well."""
    twin, traces = copy.copy(model), []
    y = as_array(y, "y")
    y = y.ravel() if y.shape in ((), (1, X.shape[0])) else y
    if len(y) != X.shape[0]:
        raise InputError(f"X has {X.shape[0]} rows, but y has {len(y)}")
    w = None if weights is None else read_weights(weights, len(y))
    for rows in pieces:
        with counting_from(rows):
            trace = evaluate(twin, densified(X[rows]), y[rows], chunk_size, w if w is None else w[rows])
        traces.append(replace(trace, rows=trace.rows + rows.start))
    model._become(twin)
    return Trace(**_joined([vars(trace) for trace in traces]))


def _joined(parts: list[Any]) -> Any:
    """Arrays end to end, wherever they are in the parts. Anything else is the same in all."""
    last = parts[-1]
    if isinstance(last, dict):
        return {key: _joined([part[key] for part in parts]) for key in last}
    if isinstance(last, tuple):
        return type(last)(*map(_joined, map(list, zip(*parts, strict=True))))
    return np.concatenate(parts) if isinstance(last, np.ndarray) else last


class _Run:
    def __init__(self, model: Model, chunk_size: int) -> None:
        self.model = model
        self.chunk_size = chunk_size
        self.is_watched = model._learner is not model
        self._start(np.empty((0, 1)), np.empty((0, 1)))

    def _start(self, y: Floats, w: Floats) -> None:
        # Copies, since these may be the caller's own arrays.
        self.actual, self.weights = y.copy(), w.flatten()
        num_metrics = len(self.model._learner._settings.metrics)
        self.history = prequential.new_history(
            len(y), y.shape[1], self.chunk_size, num_metrics, self.is_watched
        )

    def compiled(self, engine: Engine, x: Floats, y: Floats, w: Floats) -> Any:
        self._start(y, w)
        chunk = engine.chunk(min(self.chunk_size, len(x)))
        kernel = prequential.evaluate_by_row if self.chunk_size == 1 else prequential.evaluate
        return engine.call(kernel, chunk, self.history, x, y, w)

    def in_python(self, X: Any, y: Any, weights: Any) -> None:
        model, learner = self.model, self.model._learner
        # This checks the whole stream, and gives the model its width and all the room that it will need.
        model._learn(lambda engine, *data: engine.call(kernels.prepare_to_fit, *data), X, y, weights)
        x, targets, w = learner._read(X, y, weights)
        self._start(targets, w)
        engine = model._live_engine()
        for index, start in enumerate(range(0, len(x), self.chunk_size)):
            rows = slice(start, start + self.chunk_size)
            try:
                self.history.predictions[rows] = learner._predict_codes(x[rows]).reshape(targets[rows].shape)
            except NotFittedError:
                self.history.predictions[rows] = np.nan
            if status := model._test_then_train_in_python(engine, x[rows], targets[rows], w[rows]):
                raise learner._error(learner._engine, status, x[rows], targets[rows], w[rows])
            learner._targets.adopt_from(engine.base)
            engine.call(prequential.note_chunk, self.history, index)

    def trace(self) -> Trace:
        history, learner = self.history, self.model._learner
        ends = np.arange(self.chunk_size, history.num_rows + self.chunk_size, self.chunk_size)
        ends[-1:] = history.num_rows
        predicted = history.predictions[:, 0] if history.num_outputs == 1 else history.predictions
        histories = map(MetricHistory, history.cumulative, history.window)
        return Trace(
            predictions=learner._targets.decode(predicted),
            rows=ends,
            num_training_observations=history.num_trained,
            metrics=dict(zip(learner._settings.metrics, histories, strict=True)),
            drift_status=history.statuses if self.is_watched else None,
            is_training=history.training > 0 if self.is_watched else None,
            _answers=Answers(
                history.predictions, self.actual, self.weights, isinstance(learner, IncrementalRegressor)
            ),
            _window_size=learner.metrics_window_size,
            _estimates=getattr(learner, "estimation_period", 0) > 0,
            _tuning_period=getattr(getattr(learner, "training_options", None), "tuning_period", 0),
        )

"""From a dictionary straight into a compiled kernel, which takes a third of the time of a learner's own call.

It serves only the usual row, and changes nothing otherwise: the learner's own call then gives the answer or
the error.
"""

import operator
import struct
from typing import Any

import numpy as np

from incblocks.kernels import classifier, prequential, regressor
from incblocks.kernels.runtime.compiler import compiled
from incblocks.kernels.status import NO_ROOM_FOR_LEVEL
from incblocks.learners.classifier import IncrementalClassifier
from incblocks.learners.inputs import NO_WEIGHTS
from incblocks.river.rows import Keys

_UNUSUAL = (KeyError, TypeError, struct.error)


class Shortcut:
    def __init__(self, model: Any, keys: Keys) -> None:
        self._learner = learner = model._learner
        self._lock, self._engine = model._lock, learner._engine
        # No dictionary has -1 keys, so this turns the shortcut off.
        self._width = -1 if model._has_callables else len(keys.keys)
        self._takes_more = keys.is_chosen and not model._has_callables
        self._values = operator.itemgetter(*keys.keys) if len(keys.keys) > 1 else lambda x: (x[keys.keys[0]],)
        cells = np.zeros(1 + len(keys.keys))
        self._cells, self._pack = cells.data, struct.Struct(f"{len(cells)}d").pack_into
        self._x, self._y = cells[None, 1:], cells[None, :1]
        engine = model._live_engine()
        self._state, self._chunk = engine.state, engine.chunk(1)
        self._fit = compiled(prequential.fit, self._state, self._chunk, self._x, self._y, NO_WEIGHTS)
        self._codes = self._labels = None
        base = self._engine.state
        if isinstance(learner, IncrementalClassifier):
            self._codes, self._labels = learner._targets._codes, learner._targets.names
            outputs, choices = np.zeros((1, len(self._labels))), np.zeros(1, np.int64)
            kernel, self._arguments = (
                classifier.predict,
                (base, base.decision, self._x, choices, outputs, np.empty((0, 0))),
            )
            self._choice = choices.data
        else:
            outputs = np.zeros((1, learner._targets.count))
            kernel, self._arguments = regressor.predict_responses, (base, self._x, outputs)
        self._outputs = outputs[0].data
        self._predict = compiled(kernel, *self._arguments)

    def __reduce__(self) -> Any:
        """A copy has its own state, so it gets no shortcut."""
        return type(None), ()

    @property
    def is_stale(self) -> bool:
        """Whether the learner has grown since."""
        has_new_class = self._labels is not None and len(self._labels) != len(self._outputs)
        return self._learner._engine is not self._engine or has_new_class

    def learn(self, x: Any, y: Any) -> bool:
        """Whether the row was taken."""
        # A subclass such as defaultdict could add the key that is asked for.
        if type(x) is not dict or not (len(x) == self._width or self._takes_more):
            return False
        lock = self._lock
        lock.acquire()
        try:
            if self._learner._engine is not self._engine:
                return False
            self._pack(self._cells, 0, y if self._codes is None else self._codes[y], *self._values(x))
            status = self._fit(self._state, self._chunk, self._x, self._y, NO_WEIGHTS)
            if status and status != NO_ROOM_FOR_LEVEL:
                raise self._learner._error(self._engine, status, self._x, self._y)
            return not status
        except _UNUSUAL:
            return False
        finally:
            lock.release()

    def predict(self, x: Any, wants_scores: bool = False) -> Any:
        """The label or the response, or a list of scores. None if the row was not taken."""
        if type(x) is not dict or not (len(x) == self._width or self._takes_more):
            return None
        lock = self._lock
        lock.acquire()
        try:
            self._pack(self._cells, 0, 0.0, *self._values(x))
            if self._learner._engine is not self._engine or self._predict(*self._arguments):
                return None
            if wants_scores:
                return self._outputs.tolist()
            return self._outputs[0] if self._labels is None else self._labels[self._choice[0]]
        except _UNUSUAL:
            return None
        finally:
            lock.release()

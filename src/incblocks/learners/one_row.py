"""From one row straight into a compiled kernel, in half the time of the way that serves any input.

It takes only the usual row, and otherwise changes nothing: the other way then gives the answer or the error.
"""

import functools
import struct
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy import ndarray

from incblocks.kernels import classifier, regressor
from incblocks.kernels.runtime.compiler import compiled
from incblocks.kernels.runtime.marks import Kernel
from incblocks.kernels.status import DIVERGED
from incblocks.learners.data.inputs import NO_WEIGHTS
from incblocks.learners.data.labels import Labels

if TYPE_CHECKING:
    from incblocks.learners.model import Model

_UNUSUAL = (KeyError, TypeError, ValueError, NotImplementedError, struct.error)
_TARGETS = frozenset({float, int, bool, str, np.float64, np.int64, np.bool_, np.str_})


class OneRow:
    """It serves a model that holds no Python function, for as long as the model keeps its engine and classes."""

    def __init__(self, model: "Model") -> None:
        self._learner = learner = model._learner
        self._acquire, self._release = model._lock.acquire, model._lock.release
        self._engine, self._whole = learner._engine, model._live_engine()
        targets = learner._targets
        self._codes = targets.codes if isinstance(targets, Labels) else None
        self._has_one_target = targets.width == 1
        self._x, self._y, self._w = np.zeros((1, self._engine.width)), np.zeros((1, 1)), np.zeros((1, 1))
        self._cells: Any = self._x[0].data
        self._target: Any = self._y[0].data
        self._weight: Any = self._w[0].data
        self._learners: dict[Kernel, Callable[[Any], Any]] = {}
        self._predictor: Callable[[], Any] | None = None
        self.choices = np.zeros(1, np.int64)
        self.outputs = np.zeros(targets.width if self._codes is None else len(self._codes))

    def __reduce__(self) -> Any:
        """A copy of its owner has a state of its own, and so gets none."""
        return type(None), ()

    @property
    def is_stale(self) -> bool:
        has_new_class = self._codes is not None and len(self._codes) != len(self.outputs)
        return self._learner._engine is not self._engine or has_new_class

    def load(self, row: Any) -> None:
        """Copy a row in, or raise one of the unusual errors."""
        if type(row) is not ndarray:
            raise TypeError
        self._cells[:] = row.data

    def learn(self, kernel: Kernel, row: Any, y: Any, weight: Any) -> bool:
        """Whether the row was taken."""
        if type(y) not in _TARGETS:
            return False
        self._acquire()
        try:
            if self._learner._engine is not self._engine or not self._has_one_target:
                return False
            try:
                self.load(row)
                self._target[0] = y if self._codes is None else self._codes[y]
                if weight is not None:
                    self._weight[0] = float.__float__(weight)
            except _UNUSUAL:
                return False
            learner = self._learners.get(kernel) or self._bind_learner(kernel)
            status = learner(NO_WEIGHTS if weight is None else self._w)
            # Only this refusal comes after a change.
            if status == DIVERGED:
                raise self._learner._error(self._engine, status, self._x)
            return not status
        finally:
            self._release()

    def predict(self, row: Any, read: Callable[[], Any]) -> Any:
        """What `read` makes of `choices` and `outputs`, or None if the row was not taken."""
        self._acquire()
        try:
            try:
                self.load(row)
            except _UNUSUAL:
                return None
            if self._learner._engine is not self._engine or (self._predictor or self._bind_predictor())():
                return None
            return read()
        finally:
            self._release()

    def _bind_learner(self, kernel: Kernel) -> Callable[[Any], Any]:
        arguments = (self._whole.state, self._whole.chunk(1), self._x, self._y)
        self._learners[kernel] = functools.partial(compiled(kernel, *arguments, self._w), *arguments)
        return self._learners[kernel]

    def _bind_predictor(self) -> Callable[[], Any]:
        state, outputs = self._engine.state, self.outputs[None]
        kernel: Kernel = regressor.predict_responses
        arguments: tuple[Any, ...] = (state, self._x, outputs)
        if self._codes is not None:
            kernel = classifier.predict
            arguments = (state, state.decision, self._x, self.choices, outputs, np.empty((0, 0)))
        self._predictor = functools.partial(compiled(kernel, *arguments), *arguments)
        return self._predictor

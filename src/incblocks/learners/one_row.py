"""From one row straight into a compiled kernel, in a fraction of the time of the way that serves any input.

It takes only the usual row. Otherwise it changes nothing and gives None, and the other way answers or raises.
"""

import functools
import weakref
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from incblocks.kernels import classifier, prequential, regressor
from incblocks.kernels.runtime.compiler import compiled
from incblocks.kernels.runtime.marks import Kernel
from incblocks.kernels.runtime.records import Floats, Ints
from incblocks.kernels.status import DIVERGED
from incblocks.learners.data.labels import Labels
from incblocks.learners.data.targets import Targets
from incblocks.learners.engine import Engine
from incblocks.learners.refusals import error_for

if TYPE_CHECKING:
    from incblocks.learners.model import Model

Use = Literal["fit", "update_metrics_and_fit", "predict", "predict_scores"]
_LEARNING = {"fit": prequential.fit, "update_metrics_and_fit": prequential.update_metrics_and_fit}
_NUMBERS = frozenset({float, int, bool, np.float64, np.int64, np.bool_})
_LABELS = _NUMBERS | {str, np.str_}


def _not_taken(*arguments: Any) -> Any:
    return None


class OneRow:
    """A function for each use, which takes no row until it is told to expect one.

    It holds the model only weakly, so that the model, which holds it, is freed as soon as its last user lets go.
    """

    def __init__(self) -> None:
        self._start_again(None)

    def __reduce__(self) -> Any:
        """A copy of its owner has a state of its own."""
        return type(self), ()

    def _start_again(self, served: Any) -> None:
        self._served = served
        # Of a row, y and a weight or None. They give True.
        self.fit: Callable[[Any, Any, Any], Any] = _not_taken
        self.update_metrics_and_fit: Callable[[Any, Any, Any], Any] = _not_taken
        self.predict: Callable[[Any], Any] = _not_taken
        self.predict_scores: Callable[[Any], Any] = _not_taken

    def expect(
        self, model: "Model", use: Use, keys: Sequence[Hashable] = (), may_have_more: bool = False
    ) -> None:
        """Be ready for more rows, as flat arrays or, given keys, as dictionaries."""
        with model._lock:
            engine, targets = model._learner._engine, model._learner._targets
            if model._has_callables or not engine.width or (use in _LEARNING and targets.width > 1):
                return
            num_outputs = len(targets.names) if isinstance(targets, Labels) else targets.width
            if self._served != (engine, num_outputs):
                self._start_again((engine, num_outputs))
            if getattr(self, use) is _not_taken:
                setattr(self, use, self._bind(model, use, num_outputs, keys, may_have_more))

    def _bind(
        self, model: "Model", use: Use, num_outputs: int, keys: Sequence[Hashable], may_have_more: bool
    ) -> Callable[..., Any]:
        # It brings in Numba, which making or opening a model does not need.
        from incblocks.kernels.runtime import row_call

        engine, targets = model._learner._engine, model._learner._targets
        codes = targets.codes if isinstance(targets, Labels) else None
        x, y, w = np.zeros((1, engine.width)), np.zeros((1, 1)), np.zeros((1, 1))
        choices, outputs = np.zeros(1, np.int64), np.zeros((1, num_outputs))
        kernel: Kernel
        arguments: tuple[Any, ...]
        if use in _LEARNING:
            whole = model._live_engine()
            kernel, arguments = _LEARNING[use], (whole.state, whole.chunk(1), x, y, w)
        elif codes is None:
            kernel, arguments = regressor.predict_responses, (engine.state, x, outputs)
        else:
            kernel = classifier.predict
            arguments = (engine.state, engine.state.decision, x, choices, outputs, np.empty((0, 0)))
        return row_call.bound(
            use in _LEARNING,
            {"x": x, "y": y, "w": w},
            keys,
            may_have_more,
            acquire=model._lock.acquire,
            release=model._lock.release,
            owner=weakref.ref(model._learner),
            attribute="_engine",
            expected=engine,
            weight_types=_NUMBERS,
            target_types=_NUMBERS if codes is None else _LABELS,
            codes=codes,
            kernel=compiled(kernel, *arguments),
            arguments=arguments,
            answer=True.__bool__ if use in _LEARNING else self._reader(use, targets, choices, outputs),
            refused=functools.partial(_refused, engine, targets, x, y, w),
        )

    def _reader(self, use: Use, targets: Targets, choices: Ints, outputs: Floats) -> Any:
        """What gives the caller the prediction that a kernel has just written."""
        from incblocks.kernels.runtime.row_call import Piece

        if not isinstance(targets, Labels):
            return Piece(targets.decode(outputs), outputs, np.zeros(1, np.int64))
        if use == "predict_scores":
            # After a new class there is no room for its score.
            return lambda: outputs.copy() if len(targets.names) == outputs.size else None
        if targets.is_open or targets.array.dtype not in (np.int64, np.float64):
            return lambda: targets.array[choices]
        return Piece(targets.array[:1], targets.array, choices)


def _refused(engine: Engine, targets: Targets, x: Floats, y: Floats, w: Floats, status: int) -> None:
    # Only this refusal comes after a change.
    if status == DIVERGED:
        raise error_for(status, engine, targets, x, y, w)

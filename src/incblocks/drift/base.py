"""What every drift detector offers, and running one over a whole stream."""

import copy
import enum
import time
from abc import abstractmethod
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np

from incblocks.errors import InputError, OptionError, SavedModelError
from incblocks.kernels.detectors import detector as kernels
from incblocks.kernels.rows import LARGEST
from incblocks.kernels.runtime.clearing import clear
from incblocks.kernels.runtime.compiler import compiled
from incblocks.kernels.runtime.learned_values import learned_values, restore
from incblocks.kernels.runtime.marks import Kernel
from incblocks.kernels.runtime.records import Floats, Ints, Record
from incblocks.learners import display
from incblocks.learners.data.inputs import as_column, as_floats
from incblocks.learners.options import number_between, one_of, whole_number
from incblocks.learners.saving import Saveable, Snapshot


class DriftStatus(enum.IntEnum):
    """A detector's verdict."""

    STABLE = kernels.STABLE
    WARNING = kernels.WARNING
    DRIFT = kernels.DRIFT


_STATUSES = tuple(DriftStatus)
_SCALARS = frozenset({float, int, bool, np.float64, np.float32, np.int64, np.bool_})
_SECONDS_BETWEEN_TRIES = 1e-4
_UNIT_WEIGHTS: Floats = np.empty(0)


def shared_options(input_type: str, warmup_period: int, convention: str) -> dict[str, Any]:
    return {
        "input_type": one_of("input_type", input_type, ("binary", "continuous")),
        "warmup_period": whole_number("warmup_period", warmup_period, 0),
        "convention": one_of("convention", convention, ("matlab", "moa", "river")),
    }


def read_thresholds(drift: Any, warning: Any, most: float, higher_is_stricter: bool) -> dict[str, float]:
    drift = number_between("drift_threshold", drift, 0, most)
    warning = number_between("warning_threshold", warning, 0, most)
    if warning > drift if higher_is_stricter else warning < drift:
        raise OptionError(
            f"warning_threshold, {warning:g}, must not be {'above' if higher_is_stricter else 'below'} "
            f"drift_threshold, {drift:g}: a warning comes before a drift"
        )
    return {"drift_threshold": drift, "warning_threshold": warning}


class DriftDetector(Saveable):
    """Watches a stream of values, such as a model's losses, for a change in their mean."""

    _takes_weights = True

    def __init__(self, options: dict[str, Any], method: Record) -> None:
        self._options = options
        self._method: Any = method
        self._state = kernels.Detector(is_binary=options["input_type"] == "binary", method=method)
        self._entries: dict[Kernel, Kernel] = {}
        # Kernels release the GIL, so threads take turns, by deleting this. A lock would add half to a call's time.
        self._is_idle = True
        self._watch_value: Kernel = self._watch_first_value

    def detect_drift(self, values: Any, weights: Any = None) -> DriftStatus:
        """Take one value, or a chunk of them in order. A drift anywhere in a chunk is the chunk's status."""
        if weights is None and type(values) in _SCALARS:
            try:
                del self._is_idle
            except AttributeError:
                # Another thread has its turn, and the way below waits for it.
                pass
            else:
                try:
                    status: int = self._watch_value(self._state, float(values))
                except OverflowError:
                    status = kernels.REFUSED
                finally:
                    self._is_idle = True
                if status >= 0:
                    return _STATUSES[status]
        return DriftStatus(self._call(kernels.watch_weighted, *self._read(values, weights)))

    def reset(self) -> Self:
        """Forget every value. The options stay."""
        self._in_turn(clear)
        return self

    def export(self, to: str, out: str | PathLike[str], name: str = "detector") -> list[Path]:
        """Write the detector to a folder in another language, where it goes on watching."""
        from incblocks.export.exporting import detector_files
        from incblocks.export.folder import write_folder

        return write_folder(Path(out), detector_files(copy.copy(self), to, name))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.drift_status.name.lower()}, {self.num_training_observations} values>"

    def _repr_html_(self) -> str:
        facts = {
            "Status": self.drift_status.name.lower(),
            "Values": f"{self.num_training_observations:,}",
            "Mean": display.figure(self.mean if self.num_training_observations else np.nan),
        }
        return display.card(type(self).__name__, facts, {}, self._options)

    @property
    def alternative(self) -> str:
        return str(self._options["alternative"])

    @property
    def input_type(self) -> str:
        return str(self._options["input_type"])

    @property
    def warmup_period(self) -> int:
        return int(self._options["warmup_period"])

    @property
    def drift_threshold(self) -> float:
        return float(self._options["drift_threshold"])

    @property
    def warning_threshold(self) -> float:
        return float(self._options["warning_threshold"])

    @property
    def convention(self) -> str:
        return str(self._options["convention"])

    @property
    def drift_status(self) -> DriftStatus:
        return _STATUSES[self._state.status]

    @property
    def previous_drift_status(self) -> DriftStatus:
        return _STATUSES[self._state.previous_status]

    @property
    def drift_detected(self) -> bool:
        return self._state.status == kernels.DRIFT

    @property
    def warning_detected(self) -> bool:
        return self._state.status == kernels.WARNING

    @property
    def num_training_observations(self) -> int:
        return int(self._method.num_values)

    @property
    def is_warm(self) -> bool:
        return self.num_training_observations >= self.warmup_period

    @property
    @abstractmethod
    def mean(self) -> float: ...

    def _watch_first_value(self, state: Record, value: float) -> Any:
        self._watch_value = compiled(kernels.watch_value, state, value)
        return self._watch_value(state, value)

    def _call(self, kernel: Kernel, *arguments: Any) -> Any:
        if kernel not in self._entries:
            self._entries[kernel] = compiled(kernel, self._state, *arguments)
        return self._in_turn(self._entries[kernel], *arguments)

    def _in_turn(self, function: Kernel, *arguments: Any) -> Any:
        while True:
            try:
                del self._is_idle
            except AttributeError:
                time.sleep(_SECONDS_BETWEEN_TRIES)
                continue
            try:
                return function(self._state, *arguments)
            finally:
                self._is_idle = True

    def _read(self, values: Any, weights: Any) -> tuple[Floats, Floats]:
        """Values and weights that the kernels can trust."""
        x = _vector(values, "values")
        place = self._call(kernels.first_refused, x)
        if place >= 0:
            rule = (
                'must be 0 or 1, unless input_type is "continuous"'
                if self._state.is_binary
                else "must be finite, and at most 1e100 in size"
            )
            raise InputError(f"a value {rule}: values[{place}] is {x[place]}")
        if weights is None:
            return x, _UNIT_WEIGHTS
        if not self._takes_weights:
            raise InputError(f"{self._learner_name} takes no weights: its forgetting_factor sets them")
        w = _vector(weights, "weights")
        if len(w) != len(x):
            raise InputError(f"there are {len(x)} values, but {len(w)} weights")
        for place in np.flatnonzero((w < 0) | (w > LARGEST)):
            raise InputError(f"a weight is negative, infinite or above 1e100: weights[{place}] is {w[place]}")
        return x, w

    @abstractmethod
    def _is_consistent(self) -> bool:
        """Whether the statistics that were loaded agree with each other."""

    def _snapshot(self) -> Snapshot:
        learned = self._in_turn(lambda state: copy.deepcopy(learned_values(state)))
        return Snapshot(dict(self._options), None, [], learned)

    def _resume(self, snapshot: Snapshot) -> None:
        restore(self._state, snapshot.learned)
        if max(self._state.status, self._state.previous_status) > kernels.DRIFT:
            raise SavedModelError("a status must be 0, 1 or 2")
        for name, values in snapshot.learned.items():
            if np.isinf(values).any():
                raise SavedModelError(f"{name} cannot be infinite")
        if not self._is_consistent():
            raise SavedModelError("its count of values and its statistics do not agree")


def monitor(detector: DriftDetector, values: Any, weights: Any = None) -> Ints:
    """The status after each value of a stream. The detector is changed in place, and reset after each drift."""
    if not isinstance(detector, DriftDetector):
        raise InputError(f"detector must be a drift detector, such as HDDMA(), not {detector!r:.60}")
    x, w = detector._read(values, weights)
    statuses = np.empty(len(x), np.int64)
    detector._call(kernels.watch_each, x, w, statuses)
    return statuses


def _vector(values: Any, what: str) -> Floats:
    return np.ascontiguousarray(as_column(as_floats(values, what), what)[:, 0])


def detector_state(detector: DriftDetector) -> kernels.Detector:
    """The record that kernels work on, for the blocks and the exporter."""
    return detector._state

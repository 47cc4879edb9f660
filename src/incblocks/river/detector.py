"""A drift detector for River's ensembles and wrappers."""

import copy
from collections.abc import Iterator
from typing import Any

from river import base

from incblocks.drift import detectors
from incblocks.errors import OptionError

_DRIFT, _WARNING = detectors.DriftStatus.DRIFT, detectors.DriftStatus.WARNING


class DriftDetector(base.DriftAndWarningDetector):  # type: ignore[misc]
    """An incblocks drift detector that starts again after each drift, as River's do."""

    def __init__(self, detector: detectors.DriftDetector) -> None:
        if not isinstance(detector, detectors.DriftDetector):
            raise OptionError(f"detector must be an incblocks drift detector, not {detector!r:.100}")
        super().__init__()
        self.detector = detector
        self.detector_ = copy.copy(detector)

    def update(self, x: float) -> None:
        """Take one value."""
        if self._drift_detected:
            self.detector_.reset()
        status = self.detector_.detect_drift(x)
        self._drift_detected: bool = status is _DRIFT
        self._warning_detected = status is _WARNING

    @classmethod
    def _unit_test_params(cls) -> Iterator[dict[str, Any]]:
        yield {"detector": detectors.HDDMA()}

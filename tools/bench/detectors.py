"""The three detectors. A pass's loss is the share of the stream's rises for which it has no drift to show."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from river.drift import binary

import incblocks as ib
from bench.ours import WHOLE
from bench.programs import java_with_moa, program
from bench.streams import Stream
from bench.timing import Contestant, Race, Run, in_process

_HALF_PERIOD = 2000
_DETECTORS = {
    "DDM": (ib.DDM, binary.DDM, "DDM"),
    "HDDM-A": (ib.HDDMA, binary.HDDMA, "HDDM_A_Test -t One-sided"),
    "HDDM-W": (ib.HDDMW, binary.HDDMW, "HDDM_W_Test"),
}


def races(rows: int) -> Iterator[Race]:
    def errors() -> Stream:
        rates = np.where(np.arange(rows) // _HALF_PERIOD % 2, 0.3, 0.1)
        return Stream(np.empty((rows, 0)), 1.0 * (np.random.default_rng(0).random(rows) < rates), 2)

    for name, (ours, rivers, moas) in _DETECTORS.items():
        yield Race(name, "one value a call", "", errors, _by_call(ours), {"River": _river(rivers)})
        yield Race(name, "`ib.monitor`", "", errors, _monitor(ours), {"MOA": _moa(moas)})


def _missed(drifts: float, rows: int) -> float:
    return max(1 - drifts / max(rows // (2 * _HALF_PERIOD), 1), 0.0)


def _by_call(new_detector: Callable[[], Any]) -> Contestant:
    def prepare(stream: Stream) -> Callable[[], float]:
        values, drift = stream.y.tolist(), ib.DriftStatus.DRIFT

        def run() -> float:
            detector, drifts = new_detector(), 0
            for value in values:
                if detector.detect_drift(value) is drift:
                    drifts += 1
                    detector.reset()
            return _missed(drifts, len(values))

        return run

    return in_process(prepare)


def _river(new_detector: Callable[[], Any]) -> Contestant:
    def prepare(stream: Stream) -> Callable[[], float]:
        values = stream.y.astype(bool).tolist()

        def run() -> float:
            detector, drifts = new_detector(), 0
            for value in values:
                detector.update(value)
                if detector.drift_detected:
                    drifts += 1
            return _missed(drifts, len(values))

        return run

    return in_process(prepare)


def _monitor(new_detector: Callable[[], Any]) -> Contestant:
    def prepare(stream: Stream) -> Callable[[], float]:
        drift = int(ib.DriftStatus.DRIFT)
        return lambda: _missed(
            int(np.count_nonzero(ib.monitor(new_detector(), stream.y) == drift)), len(stream)
        )

    return in_process(prepare, WHOLE)


def _moa(detector: str) -> Contestant:
    @contextlib.contextmanager
    def contestant(stream: Stream) -> Iterator[Run]:
        with program(stream, lambda _: [*java_with_moa("DetectorPass"), detector]) as run:
            yield lambda: (one := run())._replace(loss=_missed(one.loss * one.rows, one.rows))

    return contestant

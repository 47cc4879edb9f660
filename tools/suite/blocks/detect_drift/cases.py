"""The cases of Detect Drift."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import numpy as np

from blockproof.signals import Array
from suite.blocks._names import DETECTOR_WARMUP, WEIGHTS_ON
from suite.blocks.detect_drift import rules
from suite.blocks.detect_drift.block import BLOCK, CONTINUOUS, ENABLE_ON, never_reset
from suite.blocks.detect_drift.refusals import refusals
from suite.cases import SAMPLING_TIME, Case
from suite.matlab_random import error_bits, shifted_normals
from suite.oracles.detectors import DRIFT, detect_drift, new_detector
from suite.signals import NAN, Configs, Signals, edited, signal
from suite.streams import weights

METHODS = {"ddm": "detect.ddm", "hddma": "detect.hddm", "hddmw": "detect.hddm"}


def _errors(seed: int, rates: Sequence[float], each: int) -> list[float]:
    draws = Random(seed)
    return [float(draws.random() < rate) for rate in rates for _ in range(each)]


def _levels(seed: int, means: Sequence[float], each: int) -> list[float]:
    draws = Random(seed)
    return [round(mean + draws.random() - draws.random(), 2) + 0.0 for mean in means for _ in range(each)]


def _in_a_loop(values: Sequence[float] | Array, configs: Configs) -> dict[str, Any]:
    """With the reset that a diagram would give, one step after each drift."""
    detector, resets = new_detector(configs), [False]
    for value in values[:-1]:
        resets.append(detector.take([float(value)]) == DRIFT)
        detector = new_detector(configs) if resets[-1] else detector
    return {"x": signal(values), "reset": signal(resets)}


def _watches(name: str, title: str, extra_rules: str, values: Sequence[float], configs: Configs) -> Case:
    method = METHODS[configs.get("Detector", "hddma")]
    inputs = _in_a_loop(values, configs)
    if not detect_drift(configs, inputs)["status"].values.any():
        raise ValueError(f"the case {name} raises no alarm")
    return BLOCK.runs(name, title, f"{method} detect.configs {extra_rules}", inputs, configs)


def cases() -> Iterator[Case]:
    yield from _published()
    yield from _methods()
    yield from _edges()
    yield from _ports()
    yield from refusals()


def _published() -> Iterator[Case]:
    periods = CONTINUOUS | {DETECTOR_WARMUP: 50, "Bounds Estimation Period": 50}
    for method, values, configs, level, drift, page in [
        ("ddm", error_bits(), {}, 3, 1078, rules.DDM_PAGE),
        ("hddma", shifted_normals(500, 500)[:517].round(6), periods, 0.001, 517, rules.HDDMA_PAGE),
        ("hddmw", shifted_normals(1000, 2000).round(6), periods, 0.001, 1023, rules.HDDMW_PAGE),
    ]:
        places = np.arange(1, len(values) + 1)

        def as_published(outputs: Signals, statuses: Array = 2.0 * (places == drift)) -> Signals:
            if not np.array_equal(outputs["status"].values.ravel(), statuses):
                raise ValueError("the oracle does not give the published result")
            return {"status": signal(statuses, "uint16")}

        chosen = {"Detector": method, **configs}
        yield BLOCK.runs(
            f"published-{method}",
            f"MathWorks' example for {method}: a drift at value {drift}, and none elsewhere",
            f"detect.ports detect.published-{method}",
            {"x": signal(values), "reset": signal(places == drift + 1)},
            chosen | {"Warning Threshold": level},
            judged=as_published,
            published=f"{page.name}. The warning threshold is set to the drift threshold, so that drifts alone are "
            "judged. The values are MATLAB's draws, to six decimals.",
        )
        yield BLOCK.runs(
            f"warnings-{method}",
            f"The warnings before that drift, at the default thresholds of {method}",
            f"{METHODS[method]} detect.configs detect.warm-up detect.bounds",
            never_reset(values[:drift]),
            chosen,
        )


def _methods() -> Iterator[Case]:
    bits = _errors(5, [0.15, 0.9, 0.2, 0.85], 70)
    yield _watches("defaults", "The error rate rises twice", "detect.warm-up", bits, {})
    falls = _levels(6, [5, 2, 2, -1], 40)
    for method in METHODS:
        chosen, is_ddm = {"Detector": method}, method == "ddm"
        short = CONTINUOUS | {DETECTOR_WARMUP: 12} | ({} if is_ddm else {"Bounds Estimation Period": 8})
        yield _watches(
            f"{method}-less",
            "Continuous values fall twice",
            "detect.bounds detect.warm-up",
            falls,
            chosen | short | {"Alternative": "less"},
        )
        levels = (4.5, 1.25) if is_ddm else (0.02, 0.3)
        yield _watches(
            f"{method}-thresholds",
            "Other thresholds",
            "",
            bits,
            chosen | dict(zip(("Drift Threshold", "Warning Threshold"), levels, strict=True)),
        )
        for convention in ("moa", "river"):
            warmup = 30 + (convention == "river") if is_ddm else 0
            yield _watches(
                f"{method}-{convention}",
                f"The arithmetic of {convention}",
                "detect.convention",
                _errors(9, [0.1, 0.6, 0.2, 0.5, 0.95], 90),
                chosen | {"Convention": convention, DETECTOR_WARMUP: warmup},
            )
        for convention in () if is_ddm else ("matlab", "river"):
            yield _watches(
                f"{method}-unequal-{convention}",
                "Rises and falls",
                "detect.unequal detect.convention",
                _errors(7, [0.1, 0.85, 0.1, 0.8], 90),
                chosen | {"Alternative": "unequal", "Convention": convention, DETECTOR_WARMUP: 0},
            )
    yield _watches(
        "forgetting-factor",
        "A short memory, with given bounds that the values leave",
        "detect.bounds",
        _levels(8, [0, 1.5, 3, 4.5], 30),
        CONTINUOUS
        | {"Detector": "hddmw", "Forgetting Factor": 0.2, "Input Bounds": [-0.5, 0.75], DETECTOR_WARMUP: 5},
    )


def _edges() -> Iterator[Case]:
    yield _watches(
        "constant-then-one", "After 40 zeros, a one is a drift", "", [0] * 40 + [1, 0], {"Detector": "ddm"}
    )
    yield _watches(
        "moa-warns-early",
        "The optimum is taken one value before the warm-up ends",
        "detect.convention",
        [0, 0, 0, 0, 1, 0, 0, 0, 1, 1],
        {"Detector": "ddm", "Convention": "moa", DETECTOR_WARMUP: 5},
    )
    yield _watches(
        "no-warm-up",
        "The first value is tested, and its deviation is 0",
        "detect.warm-up",
        [3, 4, 2, 1, 1.5, 0, 2, 3, 5, 9],
        CONTINUOUS | {"Detector": "ddm", DETECTOR_WARMUP: 0},
    )
    yield _watches(
        "largest-values",
        "Values of 1e100 are taken",
        "detect.inputs",
        [-1e100, -1e100, -1e100, 1e100],
        CONTINUOUS | {"Detector": "ddm", DETECTOR_WARMUP: 2},
    )
    yield _watches(
        "no-range-yet",
        "Estimation goes on until two values differ",
        "detect.bounds",
        [2, 2, 2, 2, 2, 2.5, *_levels(9, [2, 4], 10)],
        CONTINUOUS | {"Bounds Estimation Period": 3, DETECTOR_WARMUP: 0},
    )
    yield _watches(
        "default-estimation",
        "A hundred values give the bounds",
        "detect.bounds",
        _levels(10, [-3, -3, -3, -3, -1], 35),
        dict(CONTINUOUS),
    )
    yield _watches(
        "warnings-alone", "A drift level of 0", "", _errors(11, [0.1, 0.9], 50), {"Drift Threshold": 0}
    )
    yield _watches(
        "levels-of-one",
        "With a bound of 0, a rise is a drift and no change is not",
        "",
        [0, 0, 0, 1, 1, 1, 0, 0, 1],
        {"Drift Threshold": 1, "Warning Threshold": 1, DETECTOR_WARMUP: 0},
    )


def _ports() -> Iterator[Case]:
    bits, quick = _errors(12, [0.1, 0.95, 0.05], 40), {DETECTOR_WARMUP: 10}
    for method in ("ddm", "hddma"):
        stream = never_reset(bits, 2) | {"w": weights(13, 60, 2)}
        yield BLOCK.runs(
            f"{method}-weights",
            "Weighted values, and no reset after the drift",
            f"{METHODS[method]} detect.inputs detect.chunks",
            stream,
            quick | WEIGHTS_ON | {"Detector": method},
        )
    yield BLOCK.runs(
        "drift-inside-a-chunk",
        "A drift stands though the chunk ends stable; a warning does not",
        "detect.ddm detect.chunks",
        never_reset(
            [0, 1] * 4 + [1.5, 2, 2, -9, 0, 0, 0, 0] + [0] * 8 + [30, 30, 30, 30, -60, -60, -60, -60], 8
        ),
        CONTINUOUS | {"Detector": "ddm", DETECTOR_WARMUP: 4},
    )
    stream = never_reset(bits[:70]) | {"w": signal([1] * 70)}
    yield BLOCK.runs(
        "missing-values",
        "NaN and a weight of 0 leave a value out, and the status holds",
        "detect.hddm detect.inputs",
        stream
        | {
            "x": edited(stream["x"], {0: NAN, 5: NAN, 47: NAN, 60: NAN}),
            "w": edited(stream["w"], {3: 0, 8: NAN, 45: 0, 62: NAN}),
        },
        quick | WEIGHTS_ON,
    )
    stream = never_reset(bits[:70])
    yield BLOCK.runs(
        "reset",
        "Only a reset above 0 acts, and its step's value counts",
        "detect.ports detect.hddm detect.inputs",
        stream | {"reset": edited(stream["reset"], {4: 0.5, 20: -1, 21: NAN, 56: 1, 57: 3})},
        quick,
    )
    off = dict.fromkeys([0, 1, 2, 30, 58, 59, 60, 61], 0) | {31: -1, 32: NAN}
    yield BLOCK.runs(
        "enable",
        "Placeholders of −1 are ignored, and a reset acts meanwhile",
        "detect.hddm detect.enable",
        {
            "x": edited(stream["x"], dict.fromkeys(off, -1)),
            "reset": edited(stream["reset"], {60: 1}),
            "enable": edited(signal([1] * 70), off | {33: 0.25}),
        },
        quick | ENABLE_ON,
    )
    yield BLOCK.runs(
        "slow",
        "Every other value is seen",
        "detect.hddm common.hold",
        never_reset(bits[:80]),
        quick | {SAMPLING_TIME: 0.2},
    )

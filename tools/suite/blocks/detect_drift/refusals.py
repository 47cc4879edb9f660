"""The runs that Detect Drift refuses."""

from collections.abc import Iterator

from suite.blocks._names import DETECTOR_WARMUP, WEIGHTS_ON
from suite.blocks.detect_drift.block import BLOCK, CONTINUOUS, ENABLE_ON, never_reset
from suite.cases import Case
from suite.signals import INFINITY, Configs, columns, edited, signal


def refusals() -> Iterator[Case]:
    stream, refuses, pair = never_reset([0, 1, 1, 0, 1, 0], 2), BLOCK.refuses, signal([[1, 1]] * 3)
    yield from BLOCK.common_refusals(stream)
    for port, configs in {"x": {}, "reset": {}, "w": WEIGHTS_ON, "enable": ENABLE_ON}.items():
        yield refuses(
            f"{port}-shape",
            f"{port} is a row of two",
            "detect.inputs",
            f"{port}-shape",
            stream | {port: pair},
            configs,
        )
    yield refuses(
        "warm-up", "A warm-up of 2.5", "detect.configs", "detector-warmup", stream, {DETECTOR_WARMUP: 2.5}
    )
    yield refuses(
        "estimation-of-one",
        "One value has no range",
        "detect.bounds common.configs",
        "bad-config",
        stream,
        CONTINUOUS | {"Bounds Estimation Period": 1},
    )
    unsuited: list[tuple[str, str, Configs]] = [
        ("ddm-unequal", "ddm watches one side only", {"Detector": "ddm", "Alternative": "unequal"}),
        ("foreign-config", "hddma has no forgetting factor", {"Forgetting Factor": 0.5}),
        ("strict-warning", "A warning level below the drift level", {"Warning Threshold": 0.0005}),
        (
            "ddm-strict-warning",
            "A warning at more deviations than a drift",
            {"Detector": "ddm", "Warning Threshold": 4},
        ),
        ("level-above-one", "A significance level of 2", {"Warning Threshold": 2}),
        ("falling-bounds", "The bounds fall", CONTINUOUS | {"Input Bounds": [1, 0]}),
        ("binary-bounds", "Other bounds for binary input", {"Input Bounds": [0, 2]}),
    ]
    for name, title, unsuitable in unsuited:
        yield refuses(name, title, "detect.configs", "detector", stream, unsuitable)
    weighted = stream | {"w": columns([[1, 1]] * 3)}
    yield refuses(
        "hddmw-weights",
        "hddmw takes no weights",
        "detect.configs",
        "detector",
        weighted,
        WEIGHTS_ON | {"Detector": "hddmw"},
    )
    for name, title, port, value, code, configs in [
        ("placeholder", "−1 for binary input", "x", -1, "bad-value", {}),
        ("fraction", "0.5 for binary input", "x", 0.5, "bad-value", {}),
        ("infinite-value", "An infinite value", "x", -INFINITY, "bad-value", CONTINUOUS),
        ("huge-value", "A value above 1e100", "x", 1.5e100, "bad-value", CONTINUOUS),
        ("negative-weight", "A weight below 0", "w", -0.25, "bad-weight", {}),
    ]:
        spoilt = weighted | {port: edited(weighted[port], {(2, 1): value})}
        yield refuses(name, title, "detect.inputs common.refusal", code, spoilt, WEIGHTS_ON | configs, step=2)

import numpy as np
import pytest

import incblocks as ib
from incblocks.diagram.jobs import run_job
from tests.incblocks.blocks.signals import job, matrix
from tests.incblocks.diagram.sketch import COMPARE, DELAY, Sketch

DETECT = "Detect_Drift"
CONTINUOUS = {"Input Type": "continuous", "Detector Warmup Period": 8}


@pytest.mark.parametrize(
    ("method", "configs", "options"),
    [
        ("ddm", {"Drift Threshold": 2.5, "Convention": "moa"}, {"drift_threshold": 2.5, "convention": "moa"}),
        (
            "hddma",
            {"Alternative": "unequal", "Bounds Estimation Period": 7},
            {"alternative": "unequal", "estimation_period": 7},
        ),
        (
            "hddmw",
            {"Forgetting Factor": 0.1, "Input Bounds": [-1, 2], "Warning Threshold": 0.2},
            {"forgetting_factor": 0.1, "input_bounds": [-1, 2], "warning_threshold": 0.2},
        ),
    ],
)
def test_a_closed_loop_equals_the_object(method, configs, options):
    random = np.random.default_rng(3)
    x = random.normal(np.repeat([0, 3, 0, 4], 150), 0.5)
    x[::17] = np.nan
    w = None if method == "hddmw" else random.integers(0, 4, len(x))
    detector = ib.drift_detector(method, input_type="continuous", warmup_period=8, **options)
    expected = []
    for chunk in np.split(np.arange(len(x)), 200):
        if detector.drift_detected:
            detector.reset()
        status = detector.detect_drift(x[chunk], None if w is None else w[chunk])
        expected.append((detector.is_warm, status))

    sketch, ports = Sketch().feed(3, x=x), {"x": "x.y", "reset": "late.y"}
    if w is not None:
        sketch.feed(3, w=w)
        ports, configs = ports | {"w": "w.y"}, configs | {"Show Weights Input": "on"}
    sketch.add("detect", DETECT, CONTINUOUS | configs | {"Detector": method}, **ports)
    sketch.add("is drift", COMPARE, {"Operator": "==", "Constant Value": 2}, u="detect.status")
    outputs = (
        sketch.add("late", DELAY, u="is drift.y")
        .record(warm="detect.IsWarm", status="detect.status")
        .run()
        .outputs
    )
    assert list(zip(outputs["warm"].ravel(), outputs["status"].ravel(), strict=True)) == expected
    assert {status for _, status in expected} == {0, 1, 2}


@pytest.mark.parametrize(
    ("configs", "words"),
    [
        ({"Forgetting Factor": 0.2}, "HDDMA has no option 'Forgetting Factor'"),
        ({"Detector": "ddm", "Alternative": "unequal"}, "Alternative must be one of greater, less"),
        ({"Warning Threshold": 1e-4}, "Warning Threshold, 0.0001, must not be below Drift Threshold, 0.001"),
        ({"Input Bounds": [0, 2]}, "Input Bounds other than (0, 1) need continuous values"),
    ],
)
def test_a_refusal_names_the_configs(configs, words):
    result = run_job(job(DETECT, configs, x=matrix(0), reset=matrix(0)))
    assert (result["code"], words in result["reason"]) == ("detector", True), result

"""The two shipped diagrams that meet a drift, each against the objects' own loop."""

import numpy as np
from numpy.testing import assert_array_equal

import incblocks as ib
from tests.incblocks.diagram.sketch import SHIPPED

DATA = np.loadtxt(SHIPPED / "drifting.csv", delimiter=",", skiprows=1)
PERIODS = {"class_names": [1, 2, 3], "metrics_warmup_period": 30, "metrics_window_size": 50}


def assert_diagram_gives(name, statuses, errors):
    outputs = ib.simulate(SHIPPED / f"{name}.json").outputs
    assert_array_equal(outputs["status"].ravel(), statuses)
    assert_array_equal(outputs["error"][:, 0], np.nan_to_num(errors, nan=-1))
    # The classes change places at row 400.
    (drift,) = np.flatnonzero(np.equal(statuses, ib.DriftStatus.DRIFT))
    assert 400 < drift < 420
    assert errors[-1].cumulative < 0.1


def test_detect_drift_resets_a_fit_block_as_the_objects_loop_does():
    model, detector = ib.NaiveBayesClassifier(metrics="classiferror", **PERIODS), ib.HDDMA()
    statuses, errors = [], []
    for *x, y in DATA:
        errors.append(model.update_metrics(x, y).metrics["ClassificationError"])
        statuses.append(detector.detect_drift(model.per_observation_loss(x, y)))
        if detector.drift_detected:
            model.reset()
            detector.reset()
        model.fit(x, y)
    assert_diagram_gives("reset_on_drift", statuses, errors)


def test_drift_aware_fit_swaps_as_the_object_does():
    model = ib.DriftAwareLearner(ib.ECOCClassifier(random_state=0, **PERIODS), training_period=150)
    statuses, errors = [], []
    for *x, y in DATA:
        errors.append(model.update_metrics(x, y).metrics["ClassificationError"])
        statuses.append(model.fit(x, y).drift_status)
    assert_diagram_gives("drift_aware", statuses, errors)

import copy
import inspect
import json
import math
import pickle

import numpy as np
import pandas as pd
import pytest

import incblocks as ib
from incblocks.kernels.detectors.detector import watch
from incblocks.kernels.runtime.compiler import call
from suite.matlab_random import error_bits
from tests.incblocks.drift.published_runs import places, published_run

STABLE, WARNING, DRIFT = ib.DriftStatus
NAMES = ["ddm", "hddma", "hddmw"]


def shown(detector):
    """Every property, as text, so that NaN equals NaN."""
    names = [name for name in dir(detector) if isinstance(getattr(type(detector), name, None), property)]
    return {name: repr(getattr(detector, name)) for name in names}


@pytest.mark.parametrize("name", NAMES)
def test_monitor_equals_the_plain_loop(name):
    detector, values = published_run(name)
    values = np.where(np.arange(len(values)) % 17, values, np.nan)
    weights = None if name == "hddmw" else np.arange(len(values)) % 5
    looped, expected = copy.copy(detector), []
    for i, value in enumerate(values):
        expected.append(looped.detect_drift(value, None if weights is None else weights[i]))
        if looped.drift_detected:
            looped.reset()
    assert ib.monitor(detector, values, weights).tolist() == expected
    assert DRIFT in expected
    assert shown(detector) == shown(looped)


@pytest.mark.parametrize("name", NAMES)
def test_a_chunk_keeps_any_drift_and_otherwise_its_last_status(name):
    single, values = published_run(name)
    # A return to the first level, so that a drift can pass within a chunk.
    values = np.concatenate([values[: 1100 if name != "hddma" else 530], np.tile(values[:500], 20)])
    chunked, watched = copy.copy(single), copy.copy(single)
    for chunk in np.split(values, [7, 50, 516]):
        before, statuses = chunked.drift_status, [single.detect_drift(value) for value in chunk]
        expected = DRIFT if DRIFT in statuses else statuses[-1]
        assert chunked.detect_drift(chunk) is expected
        assert call(watch, watched._state, np.r_[chunk, np.nan, 1e6], len(chunk) + 1) == expected
        assert chunked.previous_drift_status is before
        assert chunked.mean == single.mean
        assert shown(watched) == shown(chunked)
    assert (expected, statuses[-1]) == (DRIFT, STABLE)


def test_an_overflowed_loss_is_a_drift_and_leaves_the_statistics_finite():
    detector = ib.DDM()
    assert call(watch, detector._state, np.r_[np.tile([0.5, 2.0], 20), np.inf], 41) == DRIFT
    assert math.isfinite(copy.copy(detector).variance)


def test_warm_up_follows_estimation_which_waits_for_a_second_value():
    detector = ib.HDDMA(input_type="continuous", estimation_period=3, warmup_period=2)
    new = shown(detector)
    detector.detect_drift([5, 5, 5, 5])
    assert shown(detector) == new
    assert detector.input_bounds == (-math.inf, math.inf)
    detector.detect_drift([7, 100])
    assert (detector.input_bounds, detector.mean, detector.is_warm) == ((5, 7), 100, False)
    assert math.isnan(detector.cut_mean)
    detector.detect_drift(0)
    assert (detector.num_training_observations, detector.cut_mean, detector.is_warm) == (2, 50, True)
    assert shown(detector.reset()) == new
    given = ib.HDDMW(input_type="continuous", input_bounds=np.array([-1, 1]), warmup_period=0)
    assert (given.estimation_period, given.reset().input_bounds, given.is_warm) == (0, (-1, 1), True)


@pytest.mark.parametrize("name", NAMES)
def test_every_option_is_a_read_only_property(name):
    detector = ib.drift_detector(name, input_type="continuous")
    expected = {option: p.default for option, p in inspect.signature(type(detector)).parameters.items()}
    expected |= {"input_type": "continuous"} | (
        {} if name == "ddm" else {"input_bounds": (-math.inf, math.inf)}
    )
    for option, value in expected.items():
        assert getattr(detector, option) == value
        with pytest.raises(AttributeError):
            setattr(detector, option, value)


def test_a_level_of_zero_silences_only_its_own_status():
    assert set(ib.monitor(ib.HDDMA(drift_threshold=0), error_bits())) == {STABLE, WARNING}
    assert not ib.monitor(ib.HDDMA(drift_threshold=0, warning_threshold=0), error_bits()).any()


def test_every_container_gives_the_same_statuses():
    bits = error_bits()
    for values in (
        bits.astype(bool).tolist(),
        bits.astype(np.uint8)[:, None],
        np.repeat(bits, 2)[::2],
        pd.Series(bits, dtype="Int64"),
        pd.DataFrame({"loss": bits}),
    ):
        assert places(ib.monitor(ib.DDM(), values), DRIFT) == [1078]
    assert ib.monitor(ib.DDM(), []).shape == (0,)


def test_dropped_values_change_nothing():
    detector = ib.DDM()
    detector.detect_drift(error_bits()[:50])
    before = shown(detector)
    for arguments in ([math.nan], [None], [[]], [[pd.NA, None]], [[1, 1], [0, math.nan]]):
        assert detector.detect_drift(*arguments) is WARNING
    assert shown(detector) == before


@pytest.mark.parametrize(
    ("name", "values", "weights", "message"),
    [
        ("ddm", 0.5, None, r'0 or 1, unless input_type is "continuous": values\[0\] is 0.5'),
        ("ddm", [0, 1, 2], None, r"values\[2\] is 2"),
        ("hddma", [1, -math.inf], None, r"finite.*values\[1\] is -inf"),
        ("hddma", 10**400, None, "must be finite"),
        ("hddma", "1", None, "not a number"),
        ("hddma", 1j, None, "complex"),
        ("hddma", np.ones((2, 2)), None, r"shape is \(2, 2\)"),
        ("hddma", [1, 1], [1, -1], r"weights\[1\] is -1"),
        ("hddma", [1, 1], [1], "2 values, but 1 weights"),
        ("hddmw", 1, 1, "HDDMW takes no weights"),
    ],
)
def test_a_refused_call_names_its_cause_and_changes_nothing(name, values, weights, message):
    detector, stream = published_run(name)
    detector.detect_drift(stream[:200])
    before = shown(detector)
    for run in (type(detector).detect_drift, ib.monitor):
        with pytest.raises(ib.InputError, match=message):
            run(detector, values, weights)
    assert shown(detector) == before


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("adwin", {}, "one of ddm, hddma, hddmw"),
        ("DDM", {"forgetting_factor": 0.1}, "DDM has no option 'forgetting_factor'"),
        ("ddm", {"alternative": "unequal"}, "one of greater, less, not"),
        ("ddm", {"warning_threshold": 4}, "must not be above drift_threshold"),
        ("ddm", {"drift_threshold": math.nan}, "drift_threshold must be a number"),
        ("ddm", {"warmup_period": -1}, "warmup_period"),
        ("hddma", {"warning_threshold": 0.0001}, "must not be below drift_threshold"),
        ("hddma", {"drift_threshold": 3}, "from 0 to 1"),
        ("hddma", {"input_bounds": (0, 2)}, "need input_type"),
        ("hddma", {"input_type": "continuous", "input_bounds": (2, 2)}, "below the second"),
        ("hddma", {"input_type": "continuous", "input_bounds": (0, math.inf)}, "each of input_bounds"),
        ("hddma", {"input_bounds": 1}, "two numbers"),
        ("hddma", {"input_type": "continuous", "estimation_period": 1}, "from 2"),
        ("hddmw", {"forgetting_factor": 0}, "above 0"),
        ("hddmw", {"convention": "sklearn"}, "matlab, moa, river"),
    ],
)
def test_a_bad_option_is_refused_by_name(name, options, message):
    with pytest.raises(ib.OptionError, match=message):
        ib.drift_detector(name, **options)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("cut", [0, 20, 70, 516, 1021])
def test_saving_and_copying_mid_stream_change_nothing(name, cut, tmp_path):
    detector, values = published_run(name)
    ib.monitor(detector, values[:cut])
    detector.save(tmp_path / "detector.json")
    twins = [
        ib.load(tmp_path / "detector.json"),
        copy.deepcopy(detector),
        pickle.loads(pickle.dumps(detector)),
    ]
    before, expected = shown(detector), ib.monitor(detector, values[cut:]).tolist()
    for twin in twins:
        assert shown(twin) == before
        assert ib.monitor(twin, values[cut:]).tolist() == expected
        assert shown(twin) == shown(detector)


@pytest.mark.parametrize(
    ("name", "section", "key", "value", "message"),
    [
        ("ddm", "learned", "status", 3, "0, 1 or 2"),
        ("ddm", "learned", "previous_status", -1, "cannot hold -1"),
        ("ddm", "learned", "value_mean", "Infinity", "cannot be infinite"),
        ("ddm", "learned", "value_weight", 0, "do not agree"),
        ("ddm", "learned", "optimal_mean", "NaN", "do not agree"),
        ("ddm", "options", "forgetting_factor", 0.1, "forgetting_factor"),
        ("hddma", "learned", "summary_means", [1, 2], "shape"),
        ("hddma", "learned", "summary_squares", [0] * 5, "do not agree"),
        ("hddma", "learned", "lowest_value", 99, "do not agree"),
        ("hddma", "learned", "num_estimation_values", 3, "do not agree"),
        ("hddmw", "options", "input_bounds", [1], "two numbers"),
        ("hddmw", "options", "alternative", {"function": "f"}, "alternative"),
    ],
)
def test_a_damaged_file_is_refused(name, section, key, value, message, tmp_path):
    detector, values = published_run(name)
    detector.detect_drift(values[:200])
    path = tmp_path / "detector.json"
    detector.save(path)
    document = json.loads(path.read_text())
    document[section][key] = value
    path.write_text(json.dumps(document))
    with pytest.raises(ib.SavedModelError, match=message):
        ib.load(path)

"""The detectors against MATLAB's published runs, River, and their definitions."""

import math

import numpy as np
import pytest
from river.drift import binary

import incblocks as ib
from suite.matlab_random import MatlabRandom, error_bits
from tests.incblocks.drift.published_runs import places, published_run

STABLE, WARNING, DRIFT = ib.DriftStatus
METHODS = [ib.DDM, ib.HDDMA, ib.HDDMW]


def spans(text):
    ends = ([int(end) for end in span.split("-")] for span in text.split())
    return [place for span in ends for place in range(span[0], span[-1] + 1)]


def until_drift(name):
    detector, values = published_run(name)
    assert any(detector.detect_drift(value) is DRIFT for value in values)
    return detector


def summaries(detector):
    parts = ("", "cut_", "post_cut_")
    return [getattr(detector, part + name) for part in parts for name in ("mean", "hoeffding_bound")]


def test_the_random_numbers_are_those_in_matlabs_manual():
    assert MatlabRandom(0).randn(5) == pytest.approx([0.5377, 1.8339, -2.2588, 0.8622, 0.3188], abs=5e-5)


def test_ddm_drifts_where_matlab_does():
    statuses = ib.monitor(*published_run("ddm"))
    assert places(statuses, DRIFT) == [1078]
    # The rest is from an independent trial of the formulas: MathWorks does not print it.
    assert places(statuses, WARNING) == spans(
        "43-89 99 107-108 145-146 562 570 576-579 587-588 590-597 605-606 610-623 632 638-817 823-852 1009-1077"
    )
    d = until_drift("ddm")
    assert [d.mean, d.variance, d.standard_deviation, d.optimal_mean, d.optimal_standard_deviation] == (
        pytest.approx([0.14471243, 0.12388566, 0.01072016, 0.05, 0.03489912], abs=5e-9)
    )


def test_hddma_drifts_where_matlab_does():
    d = until_drift("hddma")
    assert (d.num_training_observations, d.previous_drift_status, d.is_warm) == (467, WARNING, True)
    assert (d.drift_detected, d.warning_detected) == (True, False)
    # From the independent trial.
    assert ib.monitor(*published_run("hddma"))[:517].tolist() == [STABLE] * 514 + [WARNING] * 2 + [DRIFT]
    assert d.input_bounds == pytest.approx((-0.41278662, 3.40221964), abs=5e-9)
    assert summaries(d) == pytest.approx(
        [2.114312, 0.328088, 2.050513, 0.334228, 3.803114, 1.719587], abs=5e-7
    )


def test_hddmw_drifts_where_matlab_does_and_warns_one_value_later():
    statuses = ib.monitor(*published_run("hddmw"))
    assert places(statuses, DRIFT) == [1023]
    # A known difference: MATLAB warns at 1019 too.
    assert places(statuses, WARNING) == [1020, 1021, 1022]
    d = until_drift("hddmw")
    assert d.num_training_observations == 973
    assert summaries(d) == pytest.approx(
        [3.231462, 1.135315, 1.606920, 1.135315, 3.231474, 1.135315], abs=5e-7
    )


@pytest.mark.parametrize(
    ("method", "drifts"), [(ib.DDM, [1078]), (ib.HDDMA, [1015]), (ib.HDDMW, [1016, 2475])]
)
def test_a_fall_mirrors_a_rise(method, drifts):
    assert places(ib.monitor(method(), error_bits()), DRIFT) == drifts
    assert places(ib.monitor(method(alternative="less"), 1 - error_bits()), DRIFT) == drifts


def four_rates(seed):
    rng = np.random.RandomState(seed)
    rates = rng.uniform(0.02, 0.7, 4)
    return rng.random_sample(2000) < np.repeat(rates, 500)


@pytest.mark.parametrize(
    ("method", "ours", "theirs", "num_streams"),
    [
        (ib.DDM, {"warmup_period": 31}, {}, 300),
        (ib.HDDMA, {"warmup_period": 0}, {}, 300),
        (ib.HDDMW, {"warmup_period": 0}, {}, 300),
        (ib.HDDMA, {"warmup_period": 0, "alternative": "unequal"}, {"two_sided_test": True}, 30),
        (ib.HDDMW, {"warmup_period": 0, "alternative": "unequal"}, {"two_sided_test": True}, 30),
    ],
)
def test_rivers_convention_agrees_with_river_at_every_value(method, ours, theirs, num_streams):
    seen = set()
    for seed in range(1, num_streams + 1):
        values, peer, expected = four_rates(seed), getattr(binary, method.__name__)(**theirs), []
        for value in values.tolist():
            peer.update(value)
            expected.append(2 if peer.drift_detected else int(peer.warning_detected))
        assert ib.monitor(method(convention="river", **ours), values).tolist() == expected, seed
        seen.update(expected)
    assert seen == {0, 1, 2}


def test_moas_ddm_warns_one_value_before_it_can_drift():
    assert places(ib.monitor(ib.DDM(convention="moa"), error_bits()), DRIFT) == [54, 1040]
    # The optimum is taken at value 29, where its deviation is still 0.
    assert places(ib.monitor(ib.DDM(convention="moa"), [0] * 29 + [1]), DRIFT) == [30]
    assert not ib.monitor(ib.DDM(), [0] * 29 + [1]).any()


def test_weighted_statistics_follow_their_definitions_at_any_scale():
    rng = np.random.default_rng(0)
    x, w = rng.normal(5, 1, 200), rng.uniform(0.1, 3, 200)
    mean = np.average(x, weights=w)
    for scale in (1e-200, 1, 1e90):
        ddm, hddma = ib.DDM(input_type="continuous"), ib.HDDMA(input_type="continuous", input_bounds=(1, 9))
        ddm.detect_drift(x, w * scale)
        hddma.detect_drift(x, w * scale)
        assert (ddm.mean, hddma.mean) == pytest.approx((mean, mean))
        assert ddm.variance == pytest.approx(np.average((x - mean) ** 2, weights=w) * 200 / 199)
        assert hddma.hoeffding_bound == pytest.approx(8 * math.sqrt(w @ w * math.log(1000) / 2) / w.sum())


@pytest.mark.parametrize("method", [ib.HDDMA, ib.HDDMW])
def test_two_sides_drift_when_a_shift_passes_its_bound_at_half_the_level(method):
    for values, side in ((error_bits(), "greater"), (1 - error_bits(), "less")):
        both, one = method(alternative="unequal"), method(alternative=side)
        for value in values:
            one.detect_drift(value)
            status = both.detect_drift(value)
            shift = abs(one.post_cut_mean - one.cut_mean)
            bound = math.hypot(one.cut_hoeffding_bound, one.post_cut_hoeffding_bound)
            assert (status is DRIFT) == (shift > bound * math.sqrt(math.log(2000) / math.log(1000)))
            if status is DRIFT:
                break
        assert both.drift_detected
        assert summaries(both) == summaries(one)


@pytest.mark.parametrize("method", METHODS)
def test_a_constant_stream_never_alarms_and_an_alarm_does_not_stick(method):
    assert not ib.monitor(method(), [0] * 200).any()
    assert not ib.monitor(method(), [1] * 200).any()
    assert not ib.monitor(method(input_type="continuous"), [0.1] * 5000).any()
    statuses = ib.monitor(method(), ([0] * 9 + [1]) * 20 + [1] * 200)
    (drift,) = places(statuses, DRIFT)
    assert 201 <= drift <= 220
    assert not statuses[drift:].any()

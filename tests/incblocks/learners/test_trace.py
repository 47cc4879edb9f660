"""What a trace works out after the run, and its plot."""

import dataclasses
import io
import subprocess
import sys

import numpy as np
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose

import incblocks as ib
from incblocks.learners.evaluation.trace import MetricHistory

NAN = np.nan


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    pyplot.close("all")


@pytest.fixture(scope="module")
def swapped():
    """A regressor whose response changes sign at row 2,000."""
    X, y = ib.streams.Regression(2, [0], [5], random_state=0).take(4000)
    y[2000:] *= -1
    base = ib.LinearRegressor(
        learner="leastsquares", solver="sgd", estimation_period=125, metrics_warmup_period=300, random_state=0
    )
    return ib.evaluate(ib.DriftAwareLearner(base, training_period=600), X, y, chunk_size=50), y


def labelled(y, weights=None):
    model = ib.NaiveBayesClassifier(class_names=["a", "b"], metrics_warmup_period=4, metrics_window_size=4)
    X = np.array([1, 9, 2, 8, 3, 7, 4, 2, 9, 1.0])[: len(y), None]
    return ib.evaluate(model, X, y, chunk_size=2, weights=weights)


def test_the_stream_loss_counts_each_answered_row_by_its_weight():
    weights = np.array([1, 1, 1, 1, NAN, 1, 0, 3, 1, 1])
    trace = labelled([*"abababab", None, "a"], weights)
    assert trace.predictions.tolist() == [None, None, *"ababbaba"]
    weights[:] = 7
    assert_allclose(trace.stream_loss.cumulative, [NAN, 0, 0, 3 / 6, 3 / 7])
    assert_allclose(trace.stream_loss.window, [NAN, 0, 0, 3 / 4, 3 / 4])


def test_a_swap_restarts_the_metrics_and_not_the_stream_loss(swapped):
    trace, y = swapped
    assert trace.rows[trace.drift_status == ib.DriftStatus.DRIFT].tolist() == [2050]
    assert np.isnan(trace.metrics["MeanSquaredError"].cumulative[40])
    squares = (trace.predictions - y) ** 2
    assert_allclose(trace.stream_loss.cumulative[1:], [squares[50:end].mean() for end in trace.rows[1:]])
    assert_allclose(trace.stream_loss.window[-2:], [squares[-400:-200].mean(), squares[-200:].mean()])


def test_the_periods_end_again_after_a_swap(swapped):
    ends = {name: rows.tolist() for name, rows in swapped[0].period_ends.items()}
    assert ends == {"estimation": [125, 2125], "warm-up": [450, 2450], "training": [750, 2750]}


def lines_of(panel):
    return {lines.get_label(): [line[0, 0] for line in lines.get_segments()] for lines in panel.collections}


def test_the_plot_shows_the_trace(swapped):
    trace = swapped[0]
    figure = trace.plot(marks={"_costs $\\oops$": [2000, 3000]})
    metric, whole, counts, statuses = figure.axes
    assert metric.get_ylabel() == "MeanSquaredError"
    for panel, history in ((metric, trace.metrics["MeanSquaredError"]), (whole, trace.stream_loss)):
        for line in panel.lines:
            assert_allclose(line.get_xydata().T, [trace.rows, getattr(history, line.get_label())])
    assert_allclose(counts.lines[0].get_ydata(), trace.num_training_observations)
    assert statuses.lines[2].get_xydata().tolist() == [[2050, 2]]
    assert list(lines_of(counts).values()) == [[125, 2125], [450, 2450], [750, 2750], [2000, 3000]]
    assert figure.legends[0].get_texts()[-1].get_text() == "_costs $\\oops$"
    figure.savefig(io.BytesIO())


def test_a_plain_model_has_no_drift_panels():
    figure = labelled(list("abababab")).plot(marks=5)
    assert [panel.get_ylabel() for panel in figure.axes] == ["MinimalCost", "Rows learned"]
    assert lines_of(figure.axes[0]) == {"warm-up ends": [4], "mark": [5]}


def test_a_long_trace_is_thinned_and_keeps_its_spikes():
    rows, values = np.arange(1, 1_000_001), np.zeros(1_000_000)
    values[[123_457, 765_431]] = 9, -4
    trace = dataclasses.replace(
        labelled(list("ab")),
        rows=rows,
        num_training_observations=rows,
        metrics={"spiky": MetricHistory(values, values)},
    )
    panel = trace.plot(marks=rows[::10]).axes[0]
    drawn = panel.lines[0].get_ydata()
    assert (len(drawn), drawn.max(), drawn.min()) == (4000, 9, -4)
    assert len(lines_of(panel)["mark"]) == 2000


def test_bad_marks_and_an_empty_trace_are_refused():
    for marks in ("drift", {"drift": None}, [NAN], [[1]]):
        with pytest.raises(ib.OptionError, match="marks must be row numbers"):
            labelled(list("ab")).plot(marks)
    empty = labelled([])
    assert empty.stream_loss.cumulative.size == 0
    with pytest.raises(ib.InputError, match="no rows"):
        empty.plot()
    assert not pyplot.get_fignums()


def test_importing_the_package_loads_neither_matplotlib_nor_scikit_learn():
    check = "import sys, incblocks; assert not {'matplotlib', 'sklearn'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", check], check=True)

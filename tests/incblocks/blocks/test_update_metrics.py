import functools
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import incblocks as ib
from incblocks.blocks.core.manifest import manifest
from tests.incblocks.blocks import plain_rules
from tests.incblocks.blocks.signals import matrix, model_bus, values
from tests.incblocks.diagram.sketch import CREATOR, DELAY, FIT, METRICS, TYPES, XY, Sketch, stream

LABELS = [7, -2, 0.5]
QUICK = {"Metrics Warmup Period": 10}
WINDOW = "Metrics Window Size"


def dirty_stream():
    x, y = stream(labels=LABELS)
    y[[3, 40, 41]] = 9
    y[[5, 70]] = np.nan
    x[[8, 55], 0] = x[90] = np.nan
    return x, y


@functools.cache
def plainly_scored(prior, warmup, fit_first):
    x, y = dirty_stream()
    model = plain_rules.PlainBayes(LABELS, warmup, prior)
    return list(plain_rules.scored_stream(model, x.tolist(), y.tolist(), fit_first))


@pytest.mark.parametrize("metric", plain_rules.LOSSES)
@pytest.mark.parametrize("fit_first", [True, False])
@pytest.mark.parametrize(
    ("prior", "warmup", "window"),
    [(None, 10, 5), (None, 0, 1), (None, 30, 200), ((3, 0, 1), 10, 7), ((1, 1, 1), 15, 32)],
)
def test_agrees_with_the_rules_written_out(metric, fit_first, prior, warmup, window):
    x, y = dirty_stream()
    names = {"Class Names": LABELS}
    priors = {"Prior": "custom", "Prior Values": prior} if prior else {}
    sketch = (
        Sketch().feed(x=x, y=y).add("Fit", FIT, {**names, **priors, "Metrics Warmup Period": warmup}, **XY)
    )
    sketch.add("Delay", DELAY, u="Fit.mdl")
    bus = "Fit.mdl" if fit_first else "Delay.y"
    sketch.add("M", METRICS, {**names, "Metric": metric, WINDOW: window}, mdl=bus, **XY)
    outputs = sketch.record(warm="M.IsWarm", metrics="M.metrics").run().outputs

    expected = np.array(
        list(plain_rules.update_metrics(plainly_scored(prior, warmup, fit_first), metric, window))
    )
    assert expected[-1, 1] > 0
    assert_array_equal(outputs["warm"].ravel(), expected[:, 0])
    assert_allclose(outputs["metrics"][:, 0], expected[:, 1:], rtol=0, atol=1e-12)


def test_ports_and_defaults_as_inserted():
    (block,) = (block for block in manifest()["blocks"] if block["type"] == TYPES[METRICS])
    assert block["type"] == "Machine_Learning/Incremental_Learning/Update_Metrics"
    assert tuple(block["canvas"]) == (150, 90)
    assert [(p["direction"], p["type"], p["name"]) for p in block["ports"] if "enabled_when" not in p] == [
        ("in", "bus", "mdl"),
        ("in", "double", "x"),
        ("in", "double", "y"),
        ("out", "bool", "IsWarm"),
        ("out", "double", "metrics"),
    ]
    configs = {config["name"]: config for config in block["configs"]}
    assert set(configs["Metric"]["choices"]) == {
        *plain_rules.LOSSES,
        "crossentropy",
        "mse",
        "epsiloninsensitive",
    }
    assert {name: config["default"] for name, config in configs.items()} == {
        "Class Names": [1, 2, 3],
        "Metric": "classiferror",
        WINDOW: 200,
        "Sampling Time (s)": -1,
        "Cost": [],
        "Chunks": "off",
        "Multiple Responses": "off",
        "Observations In": "rows",
        "Show Weights Input": "off",
        "Show Reset Input": "off",
    }


def measure(labels, configs, bus=None, **inputs):
    """x is always at the first class's mean, so any other label is an error."""
    x = matrix(*[0] * len(labels))
    return values(METRICS, configs, mdl=bus or model_bus(len(labels)), x=x, y=matrix(*labels), **inputs)


def test_the_window_is_weighted_by_the_prior_and_held_between_refreshes():
    cumulative, window = np.transpose(measure([1, 2, 1, 1, 3, 1], {WINDOW: 2})["metrics"])
    assert_allclose(cumulative, [0, 1 / 2, 1 / 3, 1 / 4, 2 / 5, 2 / 6])
    assert_allclose(window, [-1, 0.3 / 0.8, 0.3 / 0.8, 0, 0, 0.2 / 0.7])


def test_a_tie_goes_to_the_earliest_class():
    bus = model_bus(2, means=(-1, 1, 50), prior=(0.4, 0.4, 0.2))
    assert measure([1, 2], {WINDOW: 1}, bus)["metrics"] == [[0, 0], [0.5, 1]]


def test_it_clears_itself_while_the_bus_is_cold():
    bus = model_bus(6)
    bus["values"] = [{"IsWarm": [warm]} for warm in (1, 1, 1, 0, 1, 1)]
    outputs = measure([2, 2, 2, 2, 1, 1], {WINDOW: 2}, bus)
    assert outputs["IsWarm"] == [[1], [1], [1], [0], [1], [1]]
    assert outputs["metrics"] == [[1, -1], [1, 1], [1, 1], [-1, -1], [0, -1], [0, 0]]


def test_reset_is_a_level_and_comes_before_the_steps_data():
    configs = {WINDOW: 2, "Show Reset Input": "on"}
    outputs = measure([2, 2, 2, 1, 2, 2, 9], configs, reset=matrix(0, -1, np.nan, 0.5, 1, 0, 1))
    assert outputs["metrics"] == [[1, -1], [1, 1], [1, 1], [0, -1], [1, -1], [1, 1], [-1, -1]]


def test_a_weight_counts_in_both_figures_and_zero_or_nan_leaves_the_row_out():
    configs = {WINDOW: 2, "Show Weights Input": "on"}
    outputs = measure([1, 2, 2, 2], configs, w=matrix(1, 0, np.nan, 3))
    assert_allclose(outputs["metrics"], [[0, -1]] * 3 + [[3 / 4, 0.9 / 1.4]])


def test_an_infinite_value_leaves_the_row_out():
    x, y = matrix(0, np.inf, 1e200, 0), matrix(1, 2, 2, np.inf)
    assert values(METRICS, {WINDOW: 1}, mdl=model_bus(4), x=x, y=y)["metrics"] == [[0, 0]] * 4


def test_mincost_is_the_least_expected_cost_and_classiferror_ignores_the_cost():
    # Both densities are the same at 0, so the posterior is the prior.
    bus = model_bus(means=(-1, 1), prior=(0.75, 0.25))
    configs = {"Class Names": [1, 2], "Cost": [[0, 1], [10, 0]], WINDOW: 1}
    assert_allclose(measure([1], {**configs, "Metric": "mincost"}, bus)["metrics"], [[0.75, 0.75]])
    assert measure([1], configs, bus)["metrics"] == [[0, 0]]


def test_in_a_chunk_each_class_shares_its_prior():
    x, y = matrix([[0], [10], [0], [0]]), matrix([[1], [1], [2], [9]])
    outputs = values(METRICS, {"Chunks": "on", WINDOW: 2}, mdl=model_bus(), x=x, y=y)
    assert_allclose(outputs["metrics"], [[(0.25 + 0.3) / 0.8, 1]])


@pytest.mark.parametrize("layout", ["rows", "columns"])
@pytest.mark.parametrize("rows", [1, 8])
def test_weighted_chunks_equal_the_object(layout, rows):
    x, y = stream()
    w = np.random.default_rng(1).uniform(0.1, 3, len(y))
    weighted = {"Show Weights Input": "on"}
    sketch = Sketch().feed(rows, x=x, y=y, w=w).add("Fit", FIT, QUICK | weighted, w="w.y", **XY)
    chunks = x.reshape(-1, rows, 2)
    sketch.inputs["laid"] = laid = chunks if layout == "rows" else chunks.transpose(0, 2, 1)
    sketch.add("laid", "Inport", {"Shape": laid.shape[1:]}).add("Delay", DELAY, u="Fit.mdl")
    configs = {
        "Metric": "hinge",
        WINDOW: 12,
        "Chunks": "on" if rows > 1 else "off",
        "Observations In": layout,
    }
    sketch.add("M", METRICS, configs | weighted, mdl="Delay.y", x="laid.y", y="y.y", w="w.y")

    model = ib.NaiveBayesClassifier(
        class_names=[1, 2, 3], metrics="hinge", metrics_warmup_period=10, metrics_window_size=12
    )
    expected = []
    for chunk in zip(chunks, y.reshape(-1, rows), w.reshape(-1, rows), strict=True):
        found = model.update_metrics_and_fit(*chunk).metrics["HingeLoss"]
        expected.append([-1 if math.isnan(value) else value for value in (found.cumulative, found.window)])
    assert_array_equal(sketch.output("M.metrics")[:, 0], expected)


def test_it_advances_only_at_sample_hits_and_holds_between_them():
    outputs = measure([1, 2, 2, 2, 1, 1, 2], {WINDOW: 2, "Sampling Time (s)": 0.3})
    assert_allclose(outputs["metrics"], [[0, -1]] * 3 + [[1 / 2, 3 / 8]] * 3 + [[2 / 3, 3 / 8]])


@pytest.mark.parametrize("seconds", [0, -1, -0.25, 0.1])
def test_a_sampling_time_of_zero_or_less_means_every_step(seconds):
    assert measure([1, 2], {"Sampling Time (s)": seconds})["metrics"] == [[0, -1], [0.5, -1]]


def fitted():
    x, y = stream()
    return Sketch().feed(x=x, y=y).add("Fit", FIT, QUICK, **XY)


def test_every_run_starts_afresh():
    sketch = fitted().add("M", METRICS, {WINDOW: 7}, mdl="Fit.mdl", **XY).record(metrics="M.metrics")
    first, second = sketch.run().outputs["metrics"], sketch.run().outputs["metrics"]
    assert_array_equal(first, second)
    assert_array_equal(second[0], [[-1, -1]])


def test_it_has_no_effect_on_the_fit_block_even_when_it_is_reset():
    beside = fitted().feed(pulse=np.arange(120) % 30 == 29)
    beside.add("M", METRICS, {"Show Reset Input": "on"}, mdl="Fit.mdl", reset="pulse.y", **XY)
    np.testing.assert_equal(beside.output("Fit.mdl"), fitted().output("Fit.mdl"))


def test_a_wrong_bus_is_refused_naming_both_ports_and_both_lists_of_fields():
    sketch = Sketch().feed(x=[0], y=[1]).add("Creator", CREATOR, a="x.y", b="y.y")
    with pytest.raises(ib.DiagramError) as refusal:
        sketch.add("M", METRICS, mdl="Creator.bus", **XY).run()
    assert str(refusal.value) == (
        "the diagram: M.mdl requires a bus {DistrMean: double [3,1], DistrStd: double [3,1], "
        "Prior: double [3,1], CanPredict: bool [1,1], IsWarm: bool [1,1], MajorityClass: uint16 [1,1]}, "
        "but Creator.bus carries a bus {a: double [1,1], b: double [1,1]}"
    )

"""Fit, Predict and Per Observation Loss, against the object and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.naive_bayes import GaussianNB

import incblocks as ib
from tests.incblocks.blocks.plain_rules import LOSSES
from tests.incblocks.blocks.signals import matrix, model_bus, values
from tests.incblocks.diagram.sketch import DELAY, FIT, LOSS, PREDICT, XY, Sketch, stream

QUICK = {"Metrics Warmup Period": 10}
EVERY_OUTPUT = {f"Show {name} Output": "on" for name in ("Score", "Cost", "CanPredict")}
COST = [[0, 1, 2], [4, 0, 1], [9, 3, 0]]


def new_model(**options):
    return ib.NaiveBayesClassifier(**{"class_names": [1, 2, 3], "metrics_warmup_period": 10, **options})


def assert_bus_shows(bus, step, model):
    assert_array_equal(bus["DistrMean"][step], model.distribution_parameters[..., 0])
    assert_array_equal(bus["DistrStd"][step], model.distribution_parameters[..., 1])
    assert_array_equal(bus["Prior"][step, :, 0], model.prior)
    assert (bus["CanPredict"][step], bus["IsWarm"][step]) == (model.can_predict, model.is_warm)


@pytest.mark.parametrize("rows", [1, 6])
@pytest.mark.parametrize(
    ("configs", "prior"),
    [
        ({}, "empirical"),
        ({"Prior": "uniform"}, "uniform"),
        ({"Prior": "custom", "Prior Values": [2, 0, 1]}, [2, 0, 1]),
    ],
)
def test_fit_equals_the_object_to_the_last_bit(rows, configs, prior):
    x, y = stream()
    w = np.random.default_rng(1).uniform(0.1, 3, len(y))
    x[20, 1], y[30], w[40], w[50] = np.nan, np.nan, 0, np.nan
    sketch = Sketch().feed(rows, x=x, y=y, w=w)
    bus = sketch.add("Fit", FIT, {**QUICK, **configs, "Show Weights Input": "on"}, w="w.y", **XY).output(
        "Fit.mdl"
    )
    model = new_model(prior=prior)
    for step in range(len(y) // rows):
        chunk = slice(step * rows, (step + 1) * rows)
        assert_bus_shows(bus, step, model.fit(x[chunk], y[chunk], w[chunk]))


def test_fit_and_predict_agree_with_scikit_learn():
    x, y = stream(width=4)
    sketch = Sketch().feed(len(y), x=x, y=y).add("Fit", FIT, **XY)
    sketch.add("P", PREDICT, EVERY_OUTPUT, mdl="Fit.mdl", x="x.y")
    outputs = sketch.record(bus="Fit.mdl", score="P.score", label="P.label").run().outputs
    peer = GaussianNB(var_smoothing=0).fit(x, y)
    assert_allclose(outputs["bus"]["DistrMean"][0], peer.theta_, rtol=1e-12)
    assert_allclose(outputs["bus"]["DistrStd"][0] ** 2, peer.var_, rtol=1e-12)
    assert_allclose(outputs["score"][0], peer.predict_proba(x), rtol=0, atol=1e-12)
    assert_array_equal(outputs["label"].ravel(), peer.predict(x))


def test_the_status_fields_of_the_bus():
    configs = {"Class Names": [[30], [20], [10]], "Metrics Warmup Period": 3}
    sketch = Sketch().feed(x=range(7), y=[99, 10, 20, 20, 10, 30, 10]).add("Fit", FIT, configs, **XY)
    result = sketch.record(bus="Fit.mdl").run()
    bus = result.outputs["bus"]
    assert list(bus) == ["DistrMean", "DistrStd", "Prior", "CanPredict", "IsWarm", "MajorityClass"]
    assert bus["CanPredict"].ravel().tolist() == [0, 1, 1, 1, 1, 1, 1]
    assert bus["IsWarm"].ravel().tolist() == [0, 0, 0, 0, 0, 1, 1]
    assert bus["MajorityClass"].ravel().tolist() == [1, 3, 2, 2, 2, 2, 3]
    assert not bus["Prior"][0].any()
    assert_array_equal(bus["DistrMean"][1].ravel(), [np.nan, np.nan, 1])
    assert result.notices == [
        "Fit: 1 observation was left out, for a label that is not a class, a NaN or a weight of 0"
    ]


def test_a_reset_forgets_and_then_fits_but_keeps_the_count_of_rows_left_out():
    x, y = stream(60)
    y[[5, 50]] = 9
    sketch = Sketch().feed(x=x, y=y, reset=np.arange(60) == 25)
    sketch.add("Fit", FIT, {**QUICK, "Show Reset Input": "on"}, reset="reset.y", **XY)
    result = sketch.record(bus="Fit.mdl").run()
    assert_bus_shows(result.outputs["bus"], 25, new_model().fit(x[25], y[25]))
    assert_bus_shows(result.outputs["bus"], 49, new_model().fit(x[25:50], y[25:50]))
    assert result.notices[0].startswith("Fit: 2 observations were left out")


@pytest.mark.parametrize("cost", [None, COST])
@pytest.mark.parametrize("has_constant_column", [False, True])
def test_predict_equals_the_object_from_the_first_row(cost, has_constant_column):
    x, y = stream(width=5)
    x[60, 0] = np.nan
    if has_constant_column:
        x[:, 1], x[y == 1, 2] = 4, 7
    sketch = Sketch().feed(x=x, y=y).add("Fit", FIT, **XY).add("Delay", DELAY, u="Fit.mdl")
    sketch.add("P", PREDICT, {**EVERY_OUTPUT, "Cost": cost or []}, mdl="Delay.y", x="x.y")
    outputs = (
        sketch.record(**{port: f"P.{port}" for port in ("label", "score", "cost", "CanPredict")})
        .run()
        .outputs
    )
    assert [outputs[port][0].tolist() for port in outputs] == [[[1]], [[0, 0, 0]], [[0, 0, 0]], [[0]]]
    assert outputs["CanPredict"][1:].all()
    model = new_model(cost=cost)
    for i in range(1, len(y)):
        model.fit(x[i - 1], y[i - 1])
        assert_array_equal(outputs["label"][i, 0], model.predict(x[i]))
        assert_array_equal(outputs["score"][i], model.predict_scores(x[i]))
        assert_array_equal(outputs["cost"][i], model.predict_costs(x[i]))


def test_predict_gives_the_majority_class_until_it_can_predict():
    bus = model_bus(2)
    bus["values"] = [{"CanPredict": [0], "MajorityClass": [3]}, {"MajorityClass": [60000]}]
    assert values(PREDICT, {"Class Names": [5, 6, 7]}, mdl=bus, x=matrix(0, 0))["label"] == [[7], [5]]


@pytest.mark.parametrize(
    ("changes", "x"),
    [
        ({}, np.nan),
        ({"DistrMean": [0, "NaN", 0], "Prior": [0, 1, 0]}, 0),
        ({"DistrMean": [0, 1e-90, 0], "DistrStd": [1e-90] * 3}, 1e100),
    ],
)
def test_a_row_that_cannot_be_scored_gets_nan_and_the_largest_prior(changes, x):
    bus = model_bus(prior=(0.2, 0.5, 0.3)) | {"values": [changes]}
    outputs = values(PREDICT, EVERY_OUTPUT, mdl=bus, x=matrix(x))
    assert outputs == {"label": [[2]], "score": [["NaN"] * 3], "cost": [["NaN"] * 3], "CanPredict": [[1]]}
    assert values(LOSS, mdl=bus, x=matrix(x), y=matrix(1))["loss"] == [[-1]]


def test_predict_does_not_collapse_far_from_the_data():
    outputs = values(PREDICT, EVERY_OUTPUT, mdl=model_bus(), x=matrix([[1000], [-1000]]))
    assert outputs["score"] == [[0, 0, 1, 1, 0, 0]]


@pytest.mark.parametrize("loss", [name for name in LOSSES if name != "mincost"])
def test_per_observation_loss_equals_the_object(loss):
    x, y = stream()
    x[60, 0] = y[70] = np.nan
    sketch = Sketch().feed(4, x=x, y=y).add("Fit", FIT, QUICK, **XY).add("Delay", DELAY, u="Fit.mdl")
    sketch.add("L", LOSS, {"Loss Function": loss}, mdl="Delay.y", **XY)
    outputs = sketch.record(loss="L.loss", warm="L.IsWarm").run().outputs
    model = new_model()
    for step, chunk in enumerate(zip(x.reshape(-1, 4, 2), y.reshape(-1, 4), strict=True)):
        expected = np.nan_to_num(model.per_observation_loss(*chunk, loss_fun=loss), nan=-1)
        assert_array_equal(outputs["loss"][step, :, 0], expected)
        assert outputs["warm"][step] == model.is_warm
        model.fit(*chunk)


def test_per_observation_loss_takes_observations_in_columns():
    x, y = matrix([[0, 10, 20], [0, 10, 20]]), matrix([[1], [3], [3]])
    outputs = values(LOSS, {"Observations In": "columns"}, mdl=model_bus(width=2), x=x, y=y)
    assert outputs["loss"] == [[0, 1, 0]]


def resumed(tmp_path, model, configs=None):
    model.save(tmp_path / "model.json")
    x, y = stream()
    sketch = Sketch().feed(x=x[50:], y=y[50:])
    sketch.add("Fit", FIT, {"Initial Model": tmp_path / "model.json", **(configs or {})}, **XY)
    return sketch.add("Delay", DELAY, u="Fit.mdl").record(bus="Delay.y").run()


def test_a_run_goes_on_from_the_initial_model_which_a_delayed_bus_starts_with(tmp_path):
    x, y = stream()
    model = new_model(prior=[1, 2, 3]).fit(x[:50], y[:50])
    result = resumed(tmp_path, model)
    assert_bus_shows(result.outputs["bus"], 0, model)
    assert_bus_shows(result.outputs["bus"], -1, model.fit(x[50:-1], y[50:-1]))
    assert result.notices == []
    assert ib.load(tmp_path / "model.json").num_training_observations == 50


def test_an_unfitted_initial_model_takes_its_width_from_x_and_its_cost_is_reported_unused(tmp_path):
    x, y = stream()
    result = resumed(tmp_path, new_model(cost=COST))
    assert_bus_shows(result.outputs["bus"], -1, new_model().fit(x[50:-1], y[50:-1]))
    assert "cost is not on the bus" in result.notices[0]


@pytest.mark.parametrize(
    ("options", "configs", "cause"),
    [
        ({"class_names": [3, 2, 1]}, {}, "but Class Names is"),
        ({"class_names": ["a", "b", "c"]}, {}, "but Class Names is"),
        ({"num_predictors": 5}, {}, "has 5 predictors, but x has 2"),
        ({"distribution_names": "mn"}, {}, "not normal"),
        ({"distribution_names": ["normal", "mvmn"]}, {}, "not normal"),
        ({}, {"Prior": "uniform"}, "Prior cannot be set"),
        ({}, QUICK, "Metrics Warmup Period cannot be set"),
    ],
)
def test_an_initial_model_that_does_not_suit_is_refused(tmp_path, options, configs, cause):
    with pytest.raises(ib.DiagramError, match=f"Fit: .*{cause}"):
        resumed(tmp_path, new_model(**options), configs)

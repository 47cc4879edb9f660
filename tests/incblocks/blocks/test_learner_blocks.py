"""What the battery's comparison with the objects leaves out: the buses themselves, and the readers' own configs."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import hadamard

import incblocks as ib
from incblocks import json_numbers
from incblocks.diagram.document import Diagram
from incblocks.diagram.jobs import run_job
from incblocks.diagram.simulation import program_of
from incblocks.kernels.runtime import compiler
from tests.incblocks.blocks.signals import bus_of, job, matrix, values
from tests.incblocks.blocks.twins import AWARE, WINDOW, assert_blocks_equal, configs_of
from tests.incblocks.diagram.sketch import DELAY, LOSS, METRICS, TYPES, XY, Sketch, stream
from tests.incblocks.learners.interpreting import interpret

CODES_FIT, CODES_PREDICT = "ECOC_Classification_Fit", "ECOC_Classification_Predict"
QUICK = {"metrics_warmup_period": 8, "metrics_window_size": WINDOW, "random_state": 0}
FEW_FEATURES = {"Num Expansion Dimensions": 7}


@pytest.fixture
def interpreted(monkeypatch):
    """As plain Python, which checks every index."""
    interpret(monkeypatch)
    with np.errstate(all="ignore"):
        yield


def fitted(kind, configs, x, y):
    return Sketch().feed(4, x=x, y=y).add("Fit", kind, configs, **XY)


def test_a_linear_bus_shows_the_objects_properties_and_no_unfinished_estimate():
    x, y = stream()
    model = ib.LinearRegressor(standardize=True, estimation_period=18, shuffle=False).fit(x, y)
    configs = {"Standardize": "on", "Estimation Period": 18, "Shuffle": "off"}
    bus = fitted("Linear_Regression_Fit", configs, x, y).output("Fit.mdl")
    for name in ("Beta", "Bias", "Mu", "Sigma", "Epsilon"):
        assert_array_equal(bus[name][-1].ravel(), getattr(model, name.lower()))
    assert [bus[name][:4].any() for name in ("Mu", "Sigma", "CanPredict")] == [False] * 3
    assert bus["Epsilon"][3] == 0.1


def test_a_kernel_bus_is_enough_to_predict_from_as_its_description_says():
    x, y = stream(width=3)
    configs = {
        "Num Expansion Dimensions": 19,
        "Kernel Scale": "auto",
        "Standardize": "on",
        "Estimation Period": 20,
    }
    sketch = fitted("Kernel_Regression_Fit", configs, x, y)
    sketch.add("Predict", "Kernel_Regression_Predict", mdl="Fit.mdl", x="x.y")
    outputs = sketch.record(bus="Fit.mdl", yfit="Predict.yfit").run().outputs
    bus = {name: steps[-1].ravel() for name, steps in outputs["bus"].items()}
    transform = np.kron(hadamard(4), np.eye(3))
    padded = np.repeat(np.pad((x[-4:] - bus["Mu"]) / bus["Sigma"], [(0, 0), (0, 1)]), 3, axis=1)
    permuted = ((padded * bus["Signs"]) @ transform)[:, bus["Permutation"].astype(int) - 1]
    angles = (permuted * bus["Gaussians"]) @ transform * bus["Lengths"] / bus["KernelScale"]
    features = np.hstack([np.cos(angles[:, :10]), np.sin(angles[:, :9])]) / np.sqrt(10)
    assert_allclose(outputs["yfit"][-1].ravel(), features @ bus["Beta"] + bus["Bias"], rtol=1e-12)


@pytest.mark.parametrize(
    ("fit", "predict"),
    [
        ({}, {"binary_loss": "exponential", "decoding": "lossbased"}),
        ({"decoding": "lossbased", "binary_loss": "logit"}, {}),
        ({"decoding": "votes"}, {}),
        ({"decoding": "votes"}, {"binary_loss": "hamming"}),
        ({"decoding": "votes"}, {"decoding": "lossbased"}),
        ({"binary_loss": "linear"}, {"decoding": "votes"}),
    ],
)
def test_ecoc_predict_decodes_as_the_bus_says_unless_told_otherwise(fit, predict):
    x, y = stream()
    model = ib.ECOCClassifier(class_names=[1, 2, 3], random_state=0, **fit)
    for rows in np.split(np.arange(len(x)), 30):
        model.fit(x[rows], y[rows])
    fit, own = ({k.replace("_", " ").title(): v for k, v in each.items()} for each in (fit, predict))
    sketch = fitted(CODES_FIT, fit, x, y)
    sketch.add("Predict", CODES_PREDICT, own | {"Show Score Output": "on"}, mdl="Fit.mdl", x="x.y")
    assert_array_equal(sketch.output("Predict.score")[-1], model.predict_scores(x[-4:], **predict))


def test_the_epsilon_insensitive_loss_takes_the_buss_epsilon():
    bus = bus_of("Linear_Regression_Fit", {"Beta": [2], "Epsilon": 0.5, "Metrics Warmup Period": 0})
    inputs = {"mdl": bus, "x": matrix([[1], [2], [3]]), "y": matrix([[2.25], [1], [8]])}
    assert values(LOSS, {"Loss Function": "epsiloninsensitive"}, **inputs)["loss"] == [[0, 2.5, 1.5]]
    measured = values(METRICS, {"Metric": "epsiloninsensitive", "Chunks": "on"}, **inputs)
    assert measured["metrics"] == [[pytest.approx(4 / 3), -1]]


@pytest.mark.parametrize("kind", ["Linear_Classification", "Linear_Regression", "ECOC_Classification"])
def test_observations_in_columns_give_what_rows_do(kind):
    x, y = stream(24, width=3)

    def run(configs, steps):
        quick = {"Epsilon": 0} if "Regression" in kind else {}
        mdl = run_job(job(f"{kind}_Fit", configs | quick, x=matrix(*steps), y=matrix(*y.reshape(6, 4, 1))))
        return mdl, values(f"{kind}_Predict", configs, mdl=mdl["outputs"]["mdl"], x=matrix(*steps))

    chunks = x.reshape(6, 4, 3)
    assert run({"Observations In": "columns"}, chunks.transpose(0, 2, 1)) == run({}, chunks)


def test_given_coefficients_are_scored_before_there_is_a_prior():
    x, y = stream()
    options = {"beta": [1, 1], "bias": -1, "class_names": [1, 2], **QUICK, "metrics_warmup_period": 0}
    model = ib.LinearClassifier(**options)
    signals = assert_blocks_equal(model, configs_of(model), x, np.minimum(y, 2))
    assert signals["metrics"][0, 0] >= 0


@pytest.mark.usefixtures("interpreted")
@pytest.mark.parametrize("is_aware", [False, True])
def test_a_network_of_several_responses_equals_the_object(is_aware, tmp_path):
    x, _ = stream(60)
    y = np.column_stack([np.exp(x[:, 0] / 4), 1 + x[:, 1] ** 2])
    y[21, 1] = np.nan
    solver = ib.training_options("minibatch-lbfgs", tuning_period=5, batch_size=9, iterations_per_batch=2)
    options = {"layer_sizes": [3, 2], "activations": ["tanh", "sigmoid"], "response_transform": "exp"}
    model = ib.NeuralNetworkRegressor(training_options=solver, **options, **QUICK)
    model = ib.DriftAwareLearner(model, training_period=20) if is_aware else model
    model.save(tmp_path / "model.json")
    assert_blocks_equal(model, configs_of(model), x, y)
    assert_blocks_equal(ib.load(tmp_path / "model.json"), {"Initial Model": tmp_path / "model.json"}, x, y)


@pytest.mark.parametrize("kind", [kind for kind in TYPES if kind.endswith("_Fit")])
def test_an_initial_model_of_another_kind_is_refused_by_name(kind, tmp_path):
    other = ib.KernelRegressor() if kind.startswith("Linear") else ib.LinearRegressor()
    for model in (other, ib.DDM(), ib.DriftAwareLearner(other)):
        model.save(tmp_path / "model.json")
        result = run_job(job(kind, {"Initial Model": str(tmp_path / "model.json")}, x=matrix(1), y=matrix(1)))
        named = other if kind == AWARE and isinstance(model, ib.DriftAwareLearner) else model
        assert result["code"] == "initial-model"
        assert f"is a saved {type(named).__name__}, but the block learns a" in result["reason"]


@pytest.mark.parametrize(
    ("kind", "configs", "words"),
    [
        (
            "Linear_Regression_Fit",
            {"Learn Rate": 1},
            "Learn Rate does not apply to the scale-invariant solver",
        ),
        (
            "Linear_Regression_Fit",
            {"Learner": "leastsquares", "Epsilon": 1},
            "Epsilon is for the svm learner",
        ),
        ("Linear_Classification_Fit", {"Beta": [1, 2]}, "numbers of predictors: x 1, Beta 2"),
        (CODES_FIT, {"Kernel Scale": 2}, "Kernel Scale is set, but a LinearClassifier has no such option"),
        (AWARE, {"Solver": "sgd"}, "Solver is set, but a NaiveBayesClassifier has no such option"),
        (
            AWARE,
            {"Base Learner": "linear-regression", "Learner": "logistic"},
            "Learner must be one of svm, l",
        ),
        ("Neural_Network_Regression_Fit", {"Memory Size": 7}, "Memory Size must be a whole number from 50"),
        (
            "Neural_Network_Regression_Fit",
            {"Network Solver": "freerex", "Network Batch Size": 7},
            "Network Batch Size does not apply to the freerex solver",
        ),
    ],
)
def test_a_refusal_speaks_of_configs(kind, configs, words):
    assert words in run_job(job(kind, configs, x=matrix(1), y=matrix(1)))["reason"]


NUMBERS = {
    "double": st.sampled_from([0, 1, 2, 3, -1, 0.5, 1e9, -1e18, 1e300, np.nan, np.inf, -np.inf]),
    "uint16": st.sampled_from([0, 1, 2, 7, 9, 65535]),
    "bool": st.sampled_from([1, 0]),
}


@pytest.mark.usefixtures("interpreted")
@pytest.mark.parametrize(
    ("kind", "configs"),
    [
        ("Kernel_Classification", FEW_FEATURES),
        ("Kernel_Regression", FEW_FEATURES),
        ("ECOC_Classification", {"Binary Learners": "kernel", **FEW_FEATURES}),
        ("Neural_Network_Classification", {"Layer Sizes": [2, 1]}),
        ("Neural_Network_Regression", {"Layer Sizes": [1, 3]}),
    ],
)
@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_a_reader_stays_in_bounds_whatever_a_bus_holds(kind, configs, data):
    bus = bus_of(f"{kind}_Fit", configs, width=3, CanPredict=[1], IsWarm=[1])
    (step,) = bus["values"]
    for field in data.draw(st.lists(st.sampled_from(bus["fields"]), min_size=1, max_size=8)):
        size = len(step[field["name"]])
        numbers = data.draw(st.lists(NUMBERS[field["type"]], min_size=size, max_size=size))
        step[field["name"]] = json_numbers.to_json(np.array(numbers, dtype=float))
    names = {"Class Names": [1, 2]} if kind == "Kernel_Classification" else {}
    metric = {"Metric": "mse"} if "Regression" in kind else names
    inputs = {"mdl": bus, "x": matrix([1, -2, 3])}
    for result in (
        run_job(job(f"{kind}_Predict", names, **inputs)),
        run_job(job(METRICS, metric, **inputs, y=matrix(1))),
    ):
        assert result["status"] == "ok" or (result["code"], "Network" in kind) == ("wrong-bus", True), result


def test_an_entry_of_permutation_that_is_no_position_means_the_first():
    def predicted(*permutation):
        configs = {"Num Expansion Dimensions": 8}
        bus = bus_of(
            "Kernel_Regression_Fit",
            configs,
            width=4,
            Beta=[*range(8)],
            CanPredict=[1],
            Permutation=permutation,
        )
        return values("Kernel_Regression_Predict", mdl=bus, x=matrix([1, 2, 3, 4]))

    assert predicted(0, 5, "NaN", 2.5) == predicted(1, 1, 1, 2) != predicted(1, 2, 3, 4)


@pytest.mark.parametrize("sizes", [[3], [1], [0], [2.5], ["NaN"], [1e18]])
def test_layers_that_do_not_take_up_a_networks_parameters_stop_the_run(sizes):
    bus = bus_of("Neural_Network_Regression_Fit", {"Layer Sizes": [2]}, CanPredict=[1], LayerSizes=sizes)
    result = run_job(job("Neural_Network_Regression_Predict", mdl=bus, x=matrix(1)))
    assert (result["code"], result["step"]) == ("wrong-bus", 0)


def test_no_option_of_a_bank_causes_a_recompile():
    def run(fit, predict):
        sketch = fitted(CODES_FIT, fit, *stream(16, width=4)).add("Delay", DELAY, u="Fit.mdl")
        sketch.add("Predict", CODES_PREDICT, predict, mdl="Delay.y", x="x.y").record(label="Predict.label")
        sketch.run()
        return program_of(Diagram(sketch.document)).lowered.step_source

    source, compilations = run({}, {}), compiler._compile.cache_info().misses
    configs = {"Learner": "logistic", "Coding": "ordinal", "Standardize": "on", "Score Transform": "sign"}
    assert run(configs, {"Binary Loss": "hamming", "Observations In": "columns"}) == source
    assert compiler._compile.cache_info().misses == compilations

"""From scikit-learn, and on to ONNX Runtime."""

import json
import sys

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import incblocks as ib

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
X, Y = ib.streams.RobotArm(2, random_state=0).take(3000)
FRAME = pd.DataFrame(X * [1, 10, 0.1, 1, 1, 1] + 3, columns=list("abcdef"))
LABELS = np.array(["low", "mid", "high"])[np.digitize(Y[:, 0], [-1, 1])]


def mlp(kind=MLPRegressor, **options):
    return kind(**{"hidden_layer_sizes": (5, 9), "max_iter": 3, "random_state": 0, **options})


def scaled(estimator, **options):
    return make_pipeline(StandardScaler(**options), estimator)


def target_scaled(estimator, transformer=StandardScaler):
    return TransformedTargetRegressor(estimator, transformer=transformer())


def run_graph(graph, X):
    onnx.checker.check_model(graph, full_check=True)
    return onnxruntime.InferenceSession(graph.SerializeToString()).run(["Y"], {"X": np.asarray(X)})[0]


@pytest.mark.parametrize(
    ("source", "y"),
    [
        *((mlp(activation=name), Y[:, 0]) for name in ("relu", "tanh", "logistic", "identity")),
        (scaled(mlp(), with_mean=False), Y),
        (scaled(target_scaled(mlp())), 100 * Y + 7),
        (target_scaled(scaled(mlp())), 100 * Y[:, 0] + 7),
    ],
)
def test_a_regressor_predicts_as_its_source_and_its_graph_as_it_does(source, y):
    model = ib.from_sklearn(source.fit(FRAME, y))
    assert_allclose(model.predict(FRAME[list("fedcba")]), source.predict(FRAME), 0, 1e-10)
    assert_allclose(run_graph(model.to_onnx(), FRAME).reshape(y.shape), model.predict(FRAME), 0, 1e-10)


@pytest.mark.parametrize("y", [LABELS, Y[:, 0] > 0, np.where(Y[:, 0] > 0, 7, -3)])
def test_a_classifier_scores_as_its_source_and_its_graph_as_it_does(y):
    source = scaled(mlp(MLPClassifier, activation="tanh")).fit(FRAME, y)
    model = ib.from_sklearn(source, training_options="freerex")
    assert model.is_warm
    assert_array_equal(model.predict(FRAME), source.predict(FRAME))
    assert_allclose(model.predict_scores(FRAME), source.predict_proba(FRAME), 0, 1e-10)
    graph = model.to_onnx()
    assert_allclose(run_graph(graph, FRAME), model.predict_scores(FRAME), 0, 1e-10)
    names = {entry.key: json.loads(entry.value) for entry in graph.metadata_props}
    assert names == {"class_names": source.classes_.tolist(), "predictor_names": list("abcdef")}


@pytest.mark.parametrize(("solver", "rows_to_warm"), [(None, 1000), ("freerex", 0)])
def test_a_converted_network_goes_on_from_what_it_knew(solver, rows_to_warm):
    source = mlp(hidden_layer_sizes=20, solver="lbfgs", max_iter=200).fit(X[:1000], Y[:1000, 0])
    model = ib.from_sklearn(source, training_options=solver)
    trace = ib.evaluate(model, X[1000:], Y[1000:, 0])
    assert np.isnan(trace.metrics["MeanSquaredError"].cumulative).sum() == rows_to_warm
    assert model.num_training_observations == 2000 - rows_to_warm
    assert trace.stream_loss.cumulative[-1] < 1.2 * ((source.predict(X[1000:]) - Y[1000:, 0]) ** 2).mean()


def test_the_graph_of_a_trained_network_keeps_a_timestamp_s_digits(tmp_path):
    stamped = np.c_[X, 1.7e9 + np.arange(len(X)) / 100]
    model = ib.NeuralNetworkRegressor(random_state=0)
    ib.evaluate(model, stamped, Y)
    model.to_onnx(tmp_path / "model.onnx")
    assert_allclose(run_graph(onnx.load(tmp_path / "model.onnx"), stamped), model.predict(stamped), 0, 1e-10)


def test_the_graph_has_a_column_for_each_label_known_so_far():
    model = ib.NeuralNetworkClassifier(max_num_classes=5, training_options="freerex").fit(X, LABELS)
    assert_allclose(run_graph(model.to_onnx(), X), model.predict_scores(X), 0, 1e-10)


def test_what_has_no_graph_is_refused(monkeypatch):
    with pytest.raises(ib.NotFittedError):
        ib.NeuralNetworkRegressor(num_predictors=2, num_responses=1).to_onnx()
    with pytest.raises(ib.ExportError, match="no response_transform, and the model's is 'exp'"):
        ib.NeuralNetworkRegressor(response_transform="exp").fit(X[:5], Y[:5]).to_onnx()
    monkeypatch.setitem(sys.modules, "onnx", None)
    monkeypatch.delitem(sys.modules, "incblocks.learners.network.onnx_graph", raising=False)
    with pytest.raises(ib.ExportError, match=r"pip install '\.\[onnx\]'"):
        ib.NeuralNetworkRegressor().fit(X[:5], Y[:5]).to_onnx()


@pytest.mark.parametrize(
    ("source", "y", "options", "message"),
    [
        (mlp(hidden_layer_sizes=()), Y, {}, "no hidden layer"),
        (mlp(loss="poisson"), Y[:, 0] ** 2, {}, "its output is exp"),
        (mlp(MLPClassifier), Y > 0, {}, "several labels"),
        (make_pipeline(MinMaxScaler(), mlp()), Y, {}, "MinMaxScaler cannot be converted"),
        (target_scaled(mlp(), MinMaxScaler), Y, {}, "a StandardScaler as its transformer"),
        (target_scaled(Ridge()), Y, {}, "must hold an MLPRegressor"),
        (scaled(target_scaled(scaled(mlp()))), Y, {}, "one StandardScaler"),
        (mlp(), Y, {"prior": "uniform"}, "takes no prior"),
        (mlp(), Y, {"batch_size": 5}, "takes no batch_size: give training_options"),
        (Ridge(), Y[:, 0], {"training_options": "freerex"}, "are for a network"),
    ],
)
def test_what_would_predict_differently_is_refused(source, y, options, message):
    with pytest.raises(ib.OptionError, match=message):
        ib.from_sklearn(source.fit(X[:200], y[:200]), **options)


@pytest.mark.parametrize("source", [mlp(), target_scaled(mlp())])
def test_a_source_must_have_been_fitted(source):
    with pytest.raises(ib.NotFittedError):
        ib.from_sklearn(source)

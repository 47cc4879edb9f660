"""What a network shows, in each of its periods."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal

import incblocks as ib
from tests.incblocks.learners.configurations import feed, named_wave, state_of
from tests.incblocks.learners.interpreting import interpret

Regressor, Classifier = ib.NeuralNetworkRegressor, ib.NeuralNetworkClassifier
X, Y = ib.streams.RobotArm(2, random_state=0).take(400)
X = X * [1, 10, 100, 0.1, 1, 1] + [0, 50, 0, 3, 0, 0]
SMALL = {"solver": "minibatch-lbfgs", "tuning_period": 30, "batch_size": 10, "memory_size": 60}


def by_hand(model, X):
    """From the properties alone, for relu layers."""
    values = (X - model.mu) / model.sigma if model.mu.size else X
    for weights, biases in zip(model.layer_weights, model.layer_biases, strict=True):
        z = values @ weights.T + biases
        values = np.maximum(z, 0)
    return z * model.response_standard_deviation + model.response_mean if model.response_mean.size else z


def test_the_defaults():
    model = Regressor()
    assert (model.layer_sizes, model.activations, model.output_layer_activation) == ([10], "relu", "none")
    assert (model.solver, model.training_options.tuning_period, model.estimation_period) == (
        "minibatch-lbfgs",
        1000,
        0,
    )
    assert (model.is_warm, model.num_responses, model.layer_weights, model.mu.size) == (False, 0, [], 0)
    assert list(model.metrics) == ["MeanSquaredError"]
    assert Regressor(standardize_responses=1).estimation_period == 1000
    assert Regressor(estimation_period=7).estimation_period == 0
    assert Classifier(max_num_classes=3).output_layer_activation == "softmax"
    assert ib.training_options("minibatch-lbfgs", batch_size=2000).memory_size == 2000
    with pytest.raises(AttributeError):
        model.training_options.batch_size = 1


def test_the_initializers_draw_from_their_distributions():
    sizes = {"layer_sizes": 300, "num_predictors": 200, "num_responses": 1, "random_state": 0}
    glorot = Regressor(**sizes)
    he = Regressor(layer_weights_initializer="he", layer_biases_initializer="ones", **sizes)
    assert glorot.layer_weights[0].var() == pytest.approx(2 / 500, rel=0.02)
    assert np.abs(glorot.layer_weights[0]).max() == pytest.approx((6 / 500) ** 0.5, rel=0.001)
    assert he.layer_weights[0].var() == pytest.approx(2 / 200, rel=0.02)
    assert (he.layer_weights[0] ** 4).mean() == pytest.approx(3 * 0.01**2, rel=0.05)
    assert (set(np.concatenate(glorot.layer_biases)), set(np.concatenate(he.layer_biases))) == ({0}, {1})


def test_the_periods_come_in_order():
    model = Regressor(
        training_options=SMALL,
        standardize=True,
        standardize_responses=True,
        estimation_period=25,
        metrics_warmup_period=15,
        random_state=0,
    )
    with pytest.raises(ib.NotFittedError):
        model.predict(X)
    drawn = model.fit(X[:24], Y[:24]).layer_weights
    assert (model.can_predict, model.mu.tolist(), model.response_mean.size) == (False, [0] * 6, 0)
    assert_array_equal(model.predict(X[:3]), np.zeros((3, 2)))
    assert np.isnan(model.loss(X, Y))

    model.fit(X[24:55], Y[24:55])
    assert_allclose([model.mu, model.sigma], [X[:25].mean(axis=0), X[:25].std(axis=0)])
    assert_allclose(model.response_mean, Y[:25].mean(axis=0))
    assert_allclose(model.response_standard_deviation, Y[:25].std(axis=0))
    assert (model.can_predict, model.num_training_observations) == (True, 0)
    assert model.loss(X, Y) == pytest.approx(((by_hand(model, X) - Y) ** 2).mean())

    assert_equal(model.fit(X[55:64], Y[55:64]).layer_weights, drawn)
    assert not np.array_equal(model.fit(X[64], Y[64]).layer_weights[0], drawn[0])
    assert not model.fit(X[65:69], Y[65:69]).is_warm
    assert model.fit(X[69], Y[69]).is_warm
    assert_equal(model.reset().layer_weights, drawn)


def test_a_trace_marks_where_each_period_ends():
    model = Regressor(
        training_options=SMALL, standardize=True, estimation_period=25, metrics_warmup_period=15
    )
    trace = ib.evaluate(model, X, Y, chunk_size=7)
    ends = {name: rows.tolist() for name, rows in trace.period_ends.items()}
    assert ends == {"estimation": [25], "tuning": [55], "warm-up": [70], "training": []}
    assert trace.stream_loss.cumulative[-1] == pytest.approx(((trace.predictions - Y)[7:] ** 2).mean())
    assert "tuning ends" in [text.get_text() for text in trace.plot().legends[0].get_texts()]


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("standardize_responses", [False, True])
def test_the_properties_are_the_whole_of_what_predicts(standardize, standardize_responses):
    flags = {"standardize": standardize, "standardize_responses": standardize_responses}
    model = Regressor(
        training_options=SMALL, layer_sizes=[5, 4], estimation_period=20, random_state=0, **flags
    )
    # Outliers at the start make the solver replace the estimated scales with its own.
    model.fit(X[:1] * 1e6, Y[:1] * 1e6).fit(X, Y + 5 * (np.arange(400) >= 390)[:, None])
    assert_allclose(by_hand(model, X), model.predict(X), 1e-7)
    model.layer_weights[0][:] = 0
    assert model.layer_weights[0].any()


def test_the_first_chunk_that_is_learned_settles_the_number_of_responses():
    model = Regressor(num_predictors=6, random_state=0)
    before = state_of(model)
    with pytest.raises(ib.InputError, match=r"y\[1\] holds inf"):
        model.fit(X[:2], [[1, 2, 3], [1, 2, np.inf]])
    with pytest.raises(ib.ExportError, match="give num_responses"):
        model.export("c", "unwritten")
    assert_equal(state_of(model.update_metrics(X, Y).fit(X[:0], Y[:0])), before)
    assert model.fit(X[0], Y[0]).predict(X[:3]).shape == (3, 2)
    for y in (Y[:3, 0], np.ones((3, 3)), 1.0):
        with pytest.raises(ib.InputError, match="y must hold 2 responses for each row"):
            model.fit(X[:3], y)
    assert model.fit(X[:2], [[1, np.nan], [None, 1]]).num_skipped_observations == 2
    assert Regressor().fit(X[:3], Y[:3, :1]).predict(X[:3]).shape == (3,)


def test_a_custom_metric_sees_all_the_responses():
    def worst(Y, YFit):
        return np.abs(Y - YFit).max(axis=1)

    model = Regressor(training_options=SMALL, metrics=worst, metrics_warmup_period=0)
    misses = (ib.evaluate(model, X, Y, chunk_size=10).predictions - Y)[30:]
    assert model.metrics["worst"].cumulative == pytest.approx(np.abs(misses).max(axis=1).mean())
    assert model.metrics["MeanSquaredError"].cumulative == pytest.approx((misses**2).mean())


@pytest.mark.parametrize(("name", "function"), [("exp", np.exp), ("log", np.log), (np.square, np.square)])
def test_losses_see_the_response_transform_and_the_solver_does_not(name, function):
    y = Y[:, 0] + 20
    plain, model = (
        Regressor(training_options=SMALL, response_transform=each, random_state=0).fit(X, y)
        for each in ("none", name)
    )
    assert_allclose(model.predict(X), function(plain.predict(X)), 1e-14)
    assert model.loss(X, y) == pytest.approx(((function(plain.predict(X)) - y) ** 2).mean())


def test_given_weights_predict_at_once_and_a_reset_draws_new_ones(tmp_path):
    source = Regressor(layer_sizes=[3, 2], num_predictors=6, num_responses=2, random_state=1)
    scaling = {"mu": X.mean(axis=0), "sigma": X.std(axis=0), "random_state": 2}
    layers = {"layer_weights": source.layer_weights, "layer_biases": [[[1], [2], [3]], [1, 1], [0, 1]]}
    Regressor(activations="relu", **layers, **scaling).save(tmp_path / "model.json")
    model = ib.load(tmp_path / "model.json")
    assert (model.layer_sizes, model.num_predictors, model.num_responses) == ([3, 2], 6, 2)
    assert_equal(model.layer_weights, source.layer_weights)
    assert_allclose(model.predict(X), by_hand(model, X))
    assert not model.reset().can_predict
    drawn = Regressor(layer_sizes=[3, 2], **scaling)
    assert_array_equal(model.fit(X[:9], Y[:9]).predict(X), drawn.fit(X[:9], Y[:9]).predict(X))


def freerex_classifier(**options):
    return Classifier(training_options="freerex", random_state=0, metrics_warmup_period=0, **options)


def test_a_classifier_scores_the_labels_that_it_knows_and_is_warm_once_it_has_met_all():
    X, y = named_wave()
    model = freerex_classifier(max_num_classes=3, metrics="crossentropy").fit(X[y != "low"], y[y != "low"])
    assert (model.class_names, model.is_warm) == (["high", "mid"], False)
    assert_allclose(model.predict_scores(X).sum(axis=1), 1)
    scores = feed(model, np.tile(X, (10, 1)), np.tile(y, 10), 50).predict_scores(X)
    assert (model.predict(X) == y).mean() > 0.9
    truths = scores[np.arange(len(y)), [model.class_names.index(label) for label in y]]
    assert_allclose(model.per_observation_loss(X, y, "crossentropy"), -np.log(truths))
    assert list(model.metrics) == ["MinimalCost", "CrossEntropyLoss"]


def test_a_prior_moves_the_posteriors_and_a_cost_only_the_labels():
    X, y = np.zeros((4000, 1)), np.arange(4000) % 4 == 0
    classes = {"class_names": [False, True]}
    plain, costly = (freerex_classifier(**classes, cost=cost).fit(X, y) for cost in (None, [[0, 1], [9, 0]]))
    assert_allclose(plain.predict_scores(0.0), [[0.75, 0.25]], atol=0.03)
    assert_array_equal(costly.predict_scores(0.0), plain.predict_scores(0.0))
    assert (plain.predict(0.0).tolist(), costly.predict(0.0).tolist()) == ([False], [True])
    assert_allclose(
        freerex_classifier(**classes, prior=[1, 4]).fit(X, y).predict_scores(0.0), [[0.2, 0.8]], atol=0.03
    )
    one_sided = freerex_classifier(**classes, prior=[1, 0]).fit(X, y)
    assert (one_sided.num_training_observations, one_sided.num_skipped_observations) == (3000, 1000)


def test_a_classifier_learns_by_lbfgs_and_its_tuning_rows_count_as_met(monkeypatch):
    interpret(monkeypatch)
    X, y = named_wave()
    options = SMALL | {"iterations_per_batch": 5}
    model = Classifier(
        max_num_classes=3, layer_sizes=4, training_options=options, metrics_warmup_period=0, random_state=0
    )
    assert model.fit(1000 * X[:30], y[:30]).is_warm
    assert (model.fit(1000 * X[30:80], y[30:80]).predict(1000 * X) == y).mean() > 0.85


def test_a_classifier_learns_classes_that_arrive_one_after_another(monkeypatch):
    interpret(monkeypatch)
    y = np.arange(30) // 10
    X = np.c_[y, y == 1] + np.random.default_rng(0).normal(size=(30, 2)) / 10
    model = Classifier(max_num_classes=3, training_options=SMALL | {"tuning_period": 0}, random_state=0)
    assert_array_equal(model.fit(X, y).predict(X), y)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("next_slot", 60),
        ("num_stored", 61),
        ("num_pending", 10),
        ("num_trained", 1),
        ("next_pair", 10),
        ("num_pairs", 11),
        ("num_estimated", 1),
        ("has_started", 0),
        ("trust", 2),
        ("scales", [0] * 8),
        ("stored_weights", [0] * 60),
        ("offsets", ["Infinity", 0]),
        ("parameters", [0]),
    ],
)
def test_a_damaged_file_is_refused_by_name(name, value, tmp_path):
    path = tmp_path / "model.json"
    Regressor(training_options=SMALL).fit(X, Y).save(path)
    document = json.loads(path.read_text())
    document["learned"][name] = value
    path.write_text(json.dumps(document))
    with pytest.raises(ib.SavedModelError, match=name):
        ib.load(path)

"""A converted model is held to its source, on far more and wider rows than the source was fitted on."""

import copy

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.linear_model import (
    Lasso,
    LinearRegression,
    LogisticRegression,
    Ridge,
    SGDClassifier,
    SGDRegressor,
)
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC, SVR, LinearSVC, LinearSVR

import incblocks as ib

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

RANDOM = np.random.RandomState(0)
CODES = RANDOM.randint(0, 4, 200)
X = (RANDOM.randn(4, 3)[CODES] + RANDOM.randn(200, 3)) * [1, 3, 0.5] + [0, 2, -1]
MANY, TWO = np.array(["d", "a", "c", "b"])[CODES], CODES > 1
RESPONSES = X @ [1, -2, 3] + 5 + RANDOM.randn(200)
COUNTS = RANDOM.poisson(np.array([[0, 1, 3], [2, 1, 1], [1, 0, 1], [3, 3, 1]])[CODES])
WEIGHTS = RANDOM.uniform(0.1, 3, 200)
ROWS = RANDOM.randn(6000, 3) * np.repeat([[1], [4], [1000]], 2000, axis=0)
NEAR = ROWS[:4000]


def scaled(estimator, **options):
    return make_pipeline(StandardScaler(**options), estimator)


def assert_close(ours, theirs):
    assert_allclose(ours, theirs, rtol=1e-10, atol=1e-10)


def sgd(kind, **options):
    return kind(random_state=0, **options)


@pytest.mark.parametrize(
    "source",
    [
        LinearRegression(),
        Ridge(fit_intercept=False),
        LinearSVR(epsilon=0.3, random_state=0),
        SVR(kernel="linear"),
        sgd(SGDRegressor),
        sgd(SGDRegressor, loss="epsilon_insensitive", average=True),
        sgd(SGDRegressor, learning_rate="adaptive"),
        scaled(Ridge()),
        scaled(Ridge(), with_mean=False),
        scaled(Ridge(), with_std=False),
        make_pipeline("passthrough", scaled(Ridge())),
    ],
    ids=str,
)
def test_a_regressor_gives_its_sources_responses(source):
    model = ib.from_sklearn(source.fit(X, RESPONSES))
    assert_close(model.predict(ROWS), source.predict(ROWS))
    assert (model.is_warm, model.num_training_observations) == (True, 0)
    assert model.epsilon == (source.epsilon if model.learner == "svm" else None)


@pytest.mark.parametrize(
    "source",
    [
        LogisticRegression(),
        LinearSVC(fit_intercept=False),
        SVC(kernel="linear"),
        sgd(SGDClassifier),
        sgd(SGDClassifier, loss="log_loss", average=True),
        scaled(LogisticRegression()),
        OneVsRestClassifier(LogisticRegression()),
        OneVsOneClassifier(LinearSVC()),
    ],
    ids=str,
)
def test_a_binary_classifier_gives_its_sources_labels_and_scores(source):
    model = ib.from_sklearn(source.fit(X, TWO))
    assert_array_equal(model.predict(ROWS), source.predict(ROWS))
    inner = getattr(source, "estimators_", [source])[0]
    theirs = inner.predict_proba(ROWS)[:, 1] if model.learner == "logistic" else inner.decision_function(ROWS)
    assert_close(model.predict_scores(ROWS)[:, 1], theirs)
    assert (model.is_warm, model.num_training_observations) == (True, 0)


@pytest.mark.parametrize(
    "source",
    [
        LinearSVC(),
        LinearSVC(multi_class="crammer_singer", random_state=0),
        sgd(SGDClassifier, loss="log_loss"),
        OneVsRestClassifier(LogisticRegression()),
        OneVsRestClassifier(scaled(SVC(kernel="linear"))),
        scaled(OneVsRestClassifier(LinearSVC())),
    ],
    ids=str,
)
def test_one_against_all_gives_its_sources_labels_and_scores(source):
    model = ib.from_sklearn(source.fit(X, MANY))
    assert_array_equal(model.predict(ROWS), source.predict(ROWS))
    assert_close(model.predict_binary_scores(ROWS), source.decision_function(ROWS))
    assert (model.is_warm, model.num_training_observations, model.coding_name) == (True, 0, "onevsall")


def test_one_against_one_settles_tied_votes_as_its_source_does():
    source = scaled(SVC(kernel="linear", decision_function_shape="ovo")).fit(X, MANY)
    model = ib.from_sklearn(source)
    votes = np.sort(model.predict_scores(ROWS))
    assert (votes[:, -1] == votes[:, -2]).sum() > 20
    assert_array_equal(model.predict(ROWS), source.predict(ROWS))
    assert_close(model.predict_binary_scores(ROWS), source.decision_function(ROWS))


@pytest.mark.parametrize(
    "source",
    [
        OneVsOneClassifier(LinearSVC()),
        OneVsOneClassifier(scaled(LogisticRegression())),
        scaled(OneVsOneClassifier(sgd(SGDClassifier))),
        SVC(kernel="linear", break_ties=True),
    ],
    ids=str,
)
def test_one_against_one_settles_tied_votes_by_their_scores(source):
    model = ib.from_sklearn(source.fit(X, MANY))
    votes = np.sort(source.decision_function(ROWS).round())
    assert (votes[:, -1] == votes[:, -2]).sum() > 20
    assert_array_equal(model.predict(ROWS), source.predict(ROWS))
    assert_close(copy.copy(model).predict_scores(ROWS), source.decision_function(ROWS))


def test_a_softmax_becomes_its_pairwise_posteriors():
    source = LogisticRegression().fit(X, MANY)
    model = ib.from_sklearn(source)
    assert_array_equal(model.predict(ROWS), source.predict(ROWS))
    logs, (first, second) = source.predict_log_proba(NEAR), np.triu_indices(4, 1)
    assert_close(model.predict_binary_scores(NEAR), expit(logs[:, first] - logs[:, second]))


@pytest.mark.parametrize("y", [TWO, MANY], ids=["two", "many"])
def test_tied_scores_go_to_the_sources_class(y):
    for source in (LinearSVC(fit_intercept=False), LogisticRegression(fit_intercept=False)):
        assert ib.from_sklearn(source.fit(X, y)).predict([0, 0, 0]) == source.predict([[0, 0, 0]])


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])
@pytest.mark.parametrize(
    "source",
    [
        GaussianNB(),
        GaussianNB(priors=[0.1, 0.2, 0.3, 0.4], var_smoothing=0.1),
        MultinomialNB(),
        MultinomialNB(alpha=0.01, fit_prior=False),
        MultinomialNB(alpha=[0.5, 2, 7], class_prior=[0.1, 0.2, 0.3, 0.4]),
    ],
    ids=str,
)
def test_naive_bayes_gives_its_sources_posteriors(source, weights):
    x, rows = (X, NEAR) if isinstance(source, GaussianNB) else (COUNTS, np.abs(NEAR).round())
    model = ib.from_sklearn(source.fit(x, MANY, sample_weight=weights))
    assert_array_equal(model.predict(rows), source.predict(rows))
    assert_close(model.predict_scores(rows), source.predict_proba(rows))
    assert (model.is_warm, model.num_training_observations) == (True, 0)


def test_naive_bayes_takes_in_a_scaler_and_a_predictor_that_is_constant_in_a_class():
    x = np.column_stack([X[:, :2], np.where(TWO, 0, X[:, 2])])
    source = scaled(GaussianNB()).fit(x, TWO)
    rows = np.vstack([NEAR, x])
    assert_close(ib.from_sklearn(source).predict_scores(rows), source.predict_proba(rows))


def test_naive_bayes_goes_on_from_its_sources_counts_with_a_fixed_prior():
    first = GaussianNB(var_smoothing=0).fit(X[:120], MANY[:120])
    model = ib.from_sklearn(first).fit(X[120:], MANY[120:])
    whole = GaussianNB(var_smoothing=0, priors=first.class_prior_).fit(X, MANY)
    assert_close(model.predict_scores(NEAR), whole.predict_proba(NEAR))
    assert model.num_training_observations == 80


def test_a_naive_bayes_sources_rows_do_not_count_towards_a_warm_up():
    model = ib.from_sklearn(GaussianNB().fit(X, MANY), metrics_warmup_period=2)
    assert (model.can_predict, model.fit(X[:1], MANY[:1]).is_warm) == (True, False)
    assert model.fit(X[:1], MANY[:1]).is_warm
    assert not model.reset().can_predict


@pytest.mark.parametrize(("schedule", "tolerance"), [("constant", 1e-10), ("optimal", 1e-2)])
def test_sgd_goes_on_as_its_source_would(schedule, tolerance):
    source = sgd(SGDRegressor, learning_rate=schedule, alpha=0.1, loss="epsilon_insensitive")
    start = source.fit(X, RESPONSES).coef_.copy()
    model = ib.from_sklearn(source).fit(X[:1], [100.0])
    source.partial_fit(X[:1], [100.0])
    assert_allclose(model.beta - start, source.coef_ - start, rtol=tolerance)


@pytest.mark.parametrize("source", [LinearSVC(), sgd(SGDClassifier)], ids=str)
def test_each_of_many_learners_goes_on_from_its_sources_coefficients(source):
    model = ib.from_sklearn(source.fit(X, MANY))
    alone = model.binary_learners[1].fit(X[:1], [1 if MANY[0] == "b" else -1])
    beta = model.fit(X[:1], MANY[:1]).binary_learners[1].beta
    assert_close(beta, alone.beta)
    assert np.abs(beta - source.coef_[1]).max() < np.abs(source.coef_[1]).max()


@pytest.mark.parametrize("source", [GaussianNB(), scaled(LogisticRegression()), LinearSVC()], ids=str)
def test_names_and_options_are_kept_and_saved_and_nothing_is_shared(source, tmp_path):
    frame = pd.DataFrame(X, columns=["u", "v", "w"])
    source = copy.deepcopy(source).fit(frame, MANY)
    expected = source.predict(frame)
    model = ib.from_sklearn(source, metrics="classiferror", metrics_window_size=7)
    model.save(tmp_path / "model.json")
    loaded = ib.load(tmp_path / "model.json")
    assert_array_equal(loaded.predict(frame[["w", "u", "v"]]), expected)
    assert (loaded.metrics_window_size, "ClassificationError" in loaded.metrics) == (7, True)
    model.reset()
    assert_array_equal(source.predict(frame), expected)


def test_sparse_coefficients_a_prior_and_a_warm_up():
    source = LogisticRegression(class_weight="balanced").fit(X, TWO).sparsify()
    assert_array_equal(ib.from_sklearn(source).predict(ROWS), source.predict(ROWS))
    assert ib.from_sklearn(source).prior.tolist() == [0.5, 0.5]
    assert ib.from_sklearn(source, prior=[1, 3]).prior.tolist() == [0.25, 0.75]
    assert not ib.from_sklearn(source, metrics_warmup_period=1).is_warm


def test_the_solver_can_be_chosen_unless_the_source_has_decided_it():
    source = Ridge().fit(X, RESPONSES)
    model = ib.from_sklearn(source, solver="sgd", estimation_period=5).fit(X[:3], RESPONSES[:3])
    assert (model.solver, model.can_predict, model.is_warm) == ("sgd", True, False)
    assert_close(model.predict(ROWS), source.predict(ROWS))
    codes = ib.from_sklearn(OneVsRestClassifier(LinearSVC()).fit(X, MANY), solver="asgd", learn_rate=0.25)
    assert [learner.learn_rate for learner in codes.binary_learners] == [0.25] * 4
    for source in (GaussianNB(), sgd(SGDClassifier)):
        with pytest.raises(ib.OptionError, match="takes no batch_size"):
            ib.from_sklearn(source.fit(X, TWO), batch_size=5)


class Doubled(Ridge):
    def predict(self, X):
        return 2 * super().predict(X)


@pytest.mark.parametrize(
    ("source", "x", "y", "message"),
    [
        (Lasso(), X, RESPONSES, "Lasso .* only scikit-learn's own GaussianNB"),
        (Doubled(), X, RESPONSES, "Doubled .* only"),
        (Ridge(), X, X, "Ridge .* 3 responses"),
        (SVR(), X, RESPONSES, "SVR .* kernel is 'rbf'"),
        (SGDRegressor(loss="huber"), X, RESPONSES, "SGDRegressor .* loss is 'huber'"),
        (SGDClassifier(penalty="elasticnet"), X, TWO, "SGDClassifier .* L1"),
        (LogisticRegression(l1_ratio=1, solver="liblinear"), X, TWO, "LogisticRegression .* L1"),
        (OneVsRestClassifier(GaussianNB()), X, MANY, "GaussianNB .* inside OneVsRestClassifier"),
        (OneVsRestClassifier(LinearSVC()), X, X > 0, "OneVsRestClassifier .* several labels"),
        (make_pipeline(MinMaxScaler(), Ridge()), X, RESPONSES, "MinMaxScaler .* one StandardScaler"),
        (scaled(scaled(Ridge())), X, RESPONSES, "StandardScaler .* one StandardScaler"),
        (GaussianNB(var_smoothing=0), COUNTS, MANY, "GaussianNB .* predictor 0 .* var_smoothing"),
        (GaussianNB(), X, np.zeros(200), "GaussianNB .* one class"),
        (MultinomialNB(), COUNTS / 7, MANY, "MultinomialNB .* fractions"),
        (scaled(MultinomialNB(), with_mean=False), COUNTS, MANY, "MultinomialNB .* not counts"),
    ],
)
def test_what_cannot_be_reproduced_is_refused_by_name(source, x, y, message):
    with pytest.raises(ib.OptionError, match=message):
        ib.from_sklearn(source.fit(x, y))


def test_unfinished_models_and_misplaced_options_are_refused():
    for source in (Ridge(), scaled(Ridge()), OneVsRestClassifier(LinearSVC())):
        with pytest.raises(ib.NotFittedError, match="has not been fitted"):
            ib.from_sklearn(source)
    with pytest.raises(ib.OptionError, match="no rows of the class 9"):
        ib.from_sklearn(MultinomialNB().partial_fit(COUNTS, CODES, classes=[0, 1, 2, 3, 9]))
    for source in (GaussianNB(), Ridge()):
        with pytest.raises(ib.OptionError, match="prior"):
            ib.from_sklearn(source.fit(X, CODES), prior="uniform")
    with pytest.raises(ib.OptionError, match="str cannot be converted"):
        ib.from_sklearn("model.pkl")

"""Models saved in mid-stream, which every later release must open and resume.

`python -m tests.incblocks.saved.fixtures` writes those that are missing. One that has been released is never
changed or removed, and neither are `stream` and `continuation`.
"""

import json
import math
from pathlib import Path

import numpy as np
import pytest

import incblocks as ib
from incblocks import json_numbers
from incblocks.learners.saving import VERSION
from tests.incblocks.learners.interpreting import interpret

FOLDER = Path(__file__).parent
CHUNK = 4
SAVED_AT = 44
CHANGE_AT = 120


def stream(kind, start, stop):
    """Rounded, so that no library's last digit matters. The relation turns round at CHANGE_AT."""
    i = np.arange(start, stop)
    X = np.column_stack([np.sin(i), np.cos(3 * i), 5 + np.sin(0.7 * i)]).round(3)
    signal = (np.where(i < CHANGE_AT, 1, -1) * (2 * X[:, 0] - X[:, 1]) + 0.3 * np.sin(i * i)).round(3)
    labels = np.array(["low", "mid", "high"])[np.digitize(signal, [-0.7, 0.7])]
    return {
        "two": (X, signal > 0),
        "three": (X, labels),
        "counts": (np.round(2 * X + 2), labels),
        "response": (X, signal),
        "responses": (X, np.column_stack([signal, X[:, 0] * X[:, 1]])),
        "errors": (X, (np.sin(i * i) > np.where(i < SAVED_AT + 10, 0.8, -0.9)).astype(float)),
    }[kind]


def feed(model, kind, start):
    X, y = stream(kind, start, start + CHUNK)
    return (
        model.detect_drift(y) if isinstance(model, ib.DriftDetector) else model.update_metrics_and_fit(X, y)
    )


def continuation(model, kind, start):
    """What a user would see after each of the next twelve chunks."""
    seen = []
    for row in range(start, start + 12 * CHUNK, CHUNK):
        feed(model, kind, row)
        figures = [model.num_training_observations, model.is_warm, getattr(model, "drift_status", 0)]
        if isinstance(model, ib.DriftDetector):
            figures.append(model.mean)
        else:
            probe = stream(kind, 0, 1)[0]
            predict = model.predict if kind.startswith("response") else model.predict_scores
            figures += [*np.ravel(list(model.metrics.values())), *predict(probe).ravel()]
        seen.append(figures)
    return np.array(seen, float)


def _recipes():
    periods = {"metrics_warmup_period": 8, "metrics_window_size": 15}
    three, seeded = {"max_num_classes": 3}, {"random_state": 1, **periods}
    scaled = {"standardize": True, "estimation_period": 10, **seeded}
    kernel = {"num_expansion_dimensions": 8, "kernel_scale": "auto", **scaled}
    small = {"layer_sizes": [3, 2], "activations": "tanh", **scaled}

    def lbfgs(tuning_period):
        sizes = {"batch_size": 6, "memory_size": 14, "history_size": 2, "iterations_per_batch": 2}
        return ib.training_options("minibatch-lbfgs", tuning_period=tuning_period, **sizes)

    def aware(base, **options):
        return ib.DriftAwareLearner(
            base, training_period=math.inf, buffer_size=10, stable_count_limit=50, **options
        )

    def bayes(distributions, **options):
        return ib.NaiveBayesClassifier(distribution_names=distributions, **three, **periods, **options)

    recipes = {
        "bayes-normal": ("three", bayes("normal", metrics="hinge")),
        "bayes-multinomial": ("counts", bayes("mn")),
        "bayes-categorical": ("counts", bayes(["mvmn", "normal", "mvmn"])),
        "linear-regressor-estimating": (
            "response",
            ib.LinearRegressor(solver="sgd", **scaled | {"estimation_period": 60}),
        ),
        "ecoc-linear": ("three", ib.ECOCClassifier(update_binary_learner_metrics=True, **three, **seeded)),
        "ecoc-kernel": (
            "three",
            ib.ECOCClassifier(coding="onevsall", learners=ib.KernelClassifier(**kernel), **three, **seeded),
        ),
        "ecoc-mixed": (
            "three",
            ib.ECOCClassifier(
                learners=[
                    ib.LinearClassifier(solver="sgd", **scaled),
                    ib.KernelClassifier(**kernel),
                    ib.LinearClassifier(**seeded),
                ],
                **three,
                **seeded,
            ),
        ),
        "network-regressor-tuning": (
            "response",
            ib.NeuralNetworkRegressor(training_options=lbfgs(50), **small),
        ),
        "network-regressor-l2-norm": (
            "response",
            ib.NeuralNetworkRegressor(
                training_options=ib.training_options("freerex", update_method="l2-norm"), **small
            ),
        ),
        "aware-bayes": (
            "counts",
            aware(bayes(["mvmn", "normal", "mvmn"]), drift_detector=ib.DDM(drift_threshold=5)),
        ),
        "aware-regressor": (
            "response",
            aware(
                ib.LinearRegressor(learner="leastsquares", **seeded),
                drift_detector=ib.HDDMW(
                    input_type="continuous", estimation_period=20, warning_threshold=0.5, drift_threshold=1e-9
                ),
            ),
        ),
        "aware-network": (
            "two",
            aware(
                ib.NeuralNetworkClassifier(max_num_classes=2, training_options=lbfgs(0), **small),
                drift_detector=ib.HDDMA(warning_threshold=0.3, drift_threshold=1e-9),
            ),
        ),
        "ddm": ("errors", ib.DDM()),
        "hddma": ("errors", ib.HDDMA(alternative="unequal")),
        "hddmw": ("errors", ib.HDDMW(input_type="continuous", estimation_period=12)),
    }
    for solver, learner in {"scale-invariant": "svm", "sgd": "logistic", "asgd": "svm"}.items():
        loss = "svm" if learner == "svm" else "leastsquares"
        recipes |= {
            f"linear-classifier-{solver}": (
                "two",
                ib.LinearClassifier(solver=solver, learner=learner, **scaled),
            ),
            f"linear-regressor-{solver}": (
                "response",
                ib.LinearRegressor(solver=solver, learner=loss, **scaled),
            ),
            f"kernel-classifier-{solver}": (
                "two",
                ib.KernelClassifier(solver=solver, learner=learner, **kernel),
            ),
            f"kernel-regressor-{solver}": (
                "response",
                ib.KernelRegressor(solver=solver, learner=loss, **kernel),
            ),
        }
    for name, solver in {"lbfgs": lbfgs(12), "freerex": "freerex"}.items():
        recipes |= {
            f"network-classifier-{name}": (
                "three",
                ib.NeuralNetworkClassifier(training_options=solver, **three, **small),
            ),
            f"network-regressor-{name}": (
                "responses",
                ib.NeuralNetworkRegressor(training_options=solver, standardize_responses=True, **small),
            ),
        }
    return recipes


def path_of(name):
    return FOLDER / f"format_{VERSION}" / f"{name}.model.json"


def saved_files():
    return sorted(FOLDER.glob("format_*/*.model.json"))


def sequel_of(path):
    """Which stream the model was learning, from which row it goes on, and what it must then show."""
    sequel = json.loads(_sequel_path(path).read_text())
    return sequel["stream"], sequel["row"], json_numbers.from_json(sequel["expected"])


def missing():
    return {name: recipe for name, recipe in _recipes().items() if not path_of(name).exists()}


def _sequel_path(path):
    return path.with_name(path.name.replace(".model.", ".sequel."))


def _write(path, kind, model):
    row = 0
    # A drift-aware model is caught in a warning, so that it has a temporary learner.
    is_aware = isinstance(model, ib.DriftAwareLearner)
    while not (row > CHANGE_AT and model.warning_detected if is_aware else row == SAVED_AT):
        assert row < 3 * CHANGE_AT, f"{path.name} never warns"
        feed(model, kind, row)
        row += CHUNK
    path.parent.mkdir(exist_ok=True)
    model.save(path)
    # From the model that was never saved.
    expected = json_numbers.to_json(continuation(model, kind, row))
    _sequel_path(path).write_text(json.dumps({"stream": kind, "row": row, "expected": expected}) + "\n")


if __name__ == "__main__":
    with pytest.MonkeyPatch.context() as patch, np.errstate(all="ignore"):
        interpret(patch)
        for name, (kind, model) in missing().items():
            _write(path_of(name), kind, model)
            print(f"wrote {name}")

"""Runs a learner as an object and as blocks, test-then-train, so that the two can be compared."""

import math

import numpy as np
import pandas as pd

import incblocks as ib
from incblocks.blocks.core.registry import block_types
from incblocks.blocks.machine_learning.incremental_learning.drift_aware_fit import BASE_LEARNERS
from tests.incblocks.diagram.sketch import DELAY, LOSS, METRICS, TYPES, XY, Sketch

AWARE = "Drift_Aware_Fit"
KINDS = {learner: name for name, learner in BASE_LEARNERS.items()}
# Options that a block takes from its signals, or leaves to the blocks that read its bus.
NOT_CONFIGS = {"num_predictors", "num_responses", "max_num_classes", "metrics", "metrics_window_size", "cost"}
NOT_CONFIGS |= {"distribution_names", "update_binary_learner_metrics"}
WINDOW = 7


def block_of(model, role):
    name = f"{KINDS[type(model._learner)]}_{role}".replace("-", "_").lower()
    return next(known for known in TYPES if known.lower() == name)


def with_numbers_only(model, y):
    """A new model with these options but no functions, whose classes are numbered from 1; and y in its terms."""
    options = dict(model._snapshot().options)
    if isinstance(model, ib.DriftAwareLearner):
        options["base_learner"], y = with_numbers_only(model.base_learner, y)
        return type(model)(**options), y
    options = {name: value for name, value in options.items() if not callable(value)}
    options |= {"metrics": None, "metrics_window_size": WINDOW}
    if not hasattr(model, "class_names"):
        return type(model)(**options | {"metrics": "mse"}), y
    names = model.class_names or pd.unique(pd.Series(y).dropna()).tolist()
    y = np.array([names.index(label) + 1 if label in names else np.nan for label in y.tolist()])
    options |= {"class_names": list(range(1, len(names) + 1)), "metrics": "classiferror"}
    return type(model)(**options), y


def configs_of(model):
    """The Fit block's configs for a model's options. An option with no config fails the run."""
    options = dict(model._snapshot().options)
    if isinstance(model, ib.DriftAwareLearner):
        base, detector = options.pop("base_learner"), options.pop("drift_detector")
        options["training_period"] = "inf" if model.training_period == math.inf else model.training_period
        own = {"Base Learner": KINDS[type(base)], "Detector": type(detector).__name__.lower()}
        return configs_of(base) | _spelt(options) | own
    learners = options.pop("learners", None)
    if isinstance(learners, list):
        template = {k: v for k, v in learners[0]._snapshot().options.items() if k not in options}
        options |= template | {"binary_learners": "kernel" if "kernel_scale" in template else "linear"}
    elif learners:
        options["binary_learners"] = learners
    for name, numbers in (("prior", "prior_values"), ("coding", "coding_matrix")):
        if not isinstance(options.get(name, ""), str):
            options[name], options[numbers] = "custom", options[name]
    for name, value in options.pop("training_options", {}).items():
        options[f"network_{name}" if name in ("solver", "batch_size") else name] = value
    if isinstance(model, ib.NaiveBayesClassifier):
        del options["score_transform"]
    if options.get("response_transform") == "none":
        del options["response_transform"]
    return _spelt(options)


def _spelt(options):
    def spelling(value):
        if isinstance(value, bool):
            return "on" if value else "off"
        return value.tolist() if isinstance(value, np.ndarray) else value

    return {
        name.replace("_", " ").strip().title(): spelling(value)
        for name, value in options.items()
        if value is not None and name not in NOT_CONFIGS
    }


def _is_classifier(model):
    return hasattr(model._learner, "class_names")


def as_blocks(model, configs, X, y, w, resets, rows, is_copied):
    """What a Fit block with these configs, and the readers of its delayed bus, give at each step."""
    learner, is_aware = model._learner, isinstance(model, ib.DriftAwareLearner)
    several = {"Multiple Responses": "on"} if y.ndim > 1 else {}
    classes = {"Class Names": learner.class_names} if _is_classifier(model) else {}
    cost = {"Cost": learner.cost.tolist()} if hasattr(learner, "cost") else {}
    switches = {"Show Weights Input": "on", "Show Reset Input": "on"}
    sketch = Sketch().feed(rows, x=X, y=y, w=w).feed(reset=resets)
    extra = {"Base Learner": KINDS[type(learner)], **several} if is_aware else {}
    fit = AWARE if is_aware else block_of(model, "Fit")
    sketch.add("Fit", fit, configs | classes | switches | extra, **XY, w="w.y", reset="reset.y")
    sketch.add("Delay", DELAY, u=sketch.copy_of("Fit.mdl") if is_copied else "Fit.mdl")

    predict = block_types()[TYPES[block_of(model, "Predict")]]
    shown = {config.name: "on" for config in predict.CONFIGS if config.name.startswith("Show")}
    sketch.add("Predict", predict.TYPE, classes | cost | shown, mdl="Delay.y", x="x.y")
    sketch.record(**{port.name: f"Predict.{port.name}" for port in predict.PORTS if port.direction == "out"})

    measured = {"Chunks": "on", "Metrics Window Size": WINDOW, "Show Weights Input": "on"}
    measured |= classes or {"Metric": "mse"}
    sketch.add("Metrics", METRICS, measured | several, mdl="Delay.y", **XY, w="w.y")
    sketch.add("Loss", LOSS, (classes or {"Loss Function": "squarederror"}) | several, mdl="Delay.y", **XY)
    sketch.record(metrics="Metrics.metrics", loss="Loss.loss", IsWarm="Loss.IsWarm")
    if is_aware:
        sketch.record(status="Fit.status", training="Fit.IsTraining", count="Fit.NumTrainingObservations")
    return {name: values.reshape(len(values), -1) for name, values in sketch.run().outputs.items()}


def as_object(model, X, y, w, resets, rows):
    """The same signals, from the object's own loop."""
    steps = []
    for step, is_reset in enumerate(resets):
        chunk = slice(step * rows, (step + 1) * rows)
        # A Predict block reads the base's bus, and so gives the base's own stand-in.
        base = model._learner if model.can_predict else getattr(model, "base_learner", model)
        signals = _answers(base, X[chunk]) | {"IsWarm": model.is_warm}
        signals["loss"] = np.nan_to_num(model.per_observation_loss(X[chunk], y[chunk]), nan=-1)
        model.update_metrics(X[chunk], y[chunk], w[chunk])
        row = "ClassificationError" if _is_classifier(model) else "MeanSquaredError"
        signals["metrics"] = np.nan_to_num(model.metrics[row], nan=-1)
        (model.reset() if is_reset else model).fit(X[chunk], y[chunk], w[chunk])
        if isinstance(model, ib.DriftAwareLearner):
            signals |= {
                "status": model.drift_status,
                "training": model.is_training,
                "count": model.num_training_observations,
            }
        steps.append(signals)
    return steps


def _answers(model, X):
    try:
        answers = {"label" if _is_classifier(model) else "yfit": model.predict(X)}
    except ib.NotFittedError:
        return {"CanPredict": False}
    methods = {"score": "predict_scores", "cost": "predict_costs", "pbscore": "predict_binary_scores"}
    if isinstance(model, ib.NaiveBayesClassifier) and model.score_transform != "none":
        del methods["score"]
    for port, method in methods.items() if model.can_predict else ():
        if hasattr(model, method):
            answers[port] = getattr(model, method)(X)
    return answers | {"CanPredict": model.can_predict}


def assert_blocks_equal(model, configs, X, y, rows=4, reset_at=None):
    """The model is changed. It returns the blocks' signals."""
    w = 0.5 + np.arange(len(X)) % 3
    resets = np.arange(len(X) // rows) == reset_at
    signals = as_blocks(model, configs, X, y, w, resets, rows, is_copied=False)
    np.testing.assert_equal(as_blocks(model, configs, X, y, w, resets, rows, is_copied=True), signals)
    for step, expected in enumerate(as_object(model, X, y, w, resets, rows)):
        # The block cannot see a swap between two warm models, so its figures run on where the object's restart.
        if signals.get("status", np.zeros(1))[:step].max(initial=0) == ib.DriftStatus.DRIFT:
            del expected["metrics"]
        for name, value in expected.items():
            np.testing.assert_array_equal(signals[name][step], np.ravel(value), f"{name} at step {step}")
    assert signals["IsWarm"].any()
    return signals

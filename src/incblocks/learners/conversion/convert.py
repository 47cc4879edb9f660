"""The way in: `from_sklearn`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from incblocks.learners.conversion import bayes, linear, network
from incblocks.learners.conversion.source import Source, feature_names, read_source, require_fitted
from incblocks.learners.learner import Learner

_CONVERTERS: dict[str, Callable[[Source, dict[str, Any]], Learner]] = {
    **dict.fromkeys(bayes.KINDS, bayes.naive_bayes),
    **dict.fromkeys(linear.REGRESSORS, linear.regressor),
    **dict.fromkeys(linear.CLASSIFIERS + linear.WRAPPERS, linear.classifier),
    **dict.fromkeys(network.KINDS, network.network),
}
_SOLVING = (
    "solver",
    "shuffle",
    "batch_size",
    "lambda_",
    "learn_rate",
    "learn_rate_schedule",
    "estimation_period",
)


def from_sklearn(
    estimator: Any,
    *,
    prior: Any = None,
    solver: str | None = None,
    shuffle: bool | None = None,
    batch_size: int | None = None,
    lambda_: float | None = None,
    learn_rate: float | str | None = None,
    learn_rate_schedule: str | None = None,
    estimation_period: int | None = None,
    training_options: Any = None,
    metrics: Any = None,
    metrics_warmup_period: int = 0,
    metrics_window_size: int = 200,
    random_state: int | None = None,
) -> Any:
    """An incremental learner that predicts as a fitted scikit-learn model does, and can go on learning."""
    solving = {name: value for name, value in locals().items() if name in _SOLVING and value is not None}
    source = replace(read_source(estimator), solving=solving)
    if source.kind not in _CONVERTERS:
        raise source.refusal(f"only scikit-learn's own {', '.join(_CONVERTERS)} can")
    require_fitted(source.estimator)
    if len(getattr(source.estimator, "classes_", ())) == 1:
        raise source.refusal("it knows only one class")
    options = {
        "metrics": metrics,
        "metrics_warmup_period": metrics_warmup_period,
        "metrics_window_size": metrics_window_size,
        "random_state": random_state,
    }
    if source.kind in network.KINDS:
        options["training_options"] = training_options
    elif training_options is not None:
        raise source.refusal("training_options are for a network")
    model = _CONVERTERS[source.kind](source, options if prior is None else options | {"prior": prior})
    model._name_predictors(feature_names(estimator))
    return model

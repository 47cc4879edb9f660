"""Naive Bayes, as the state that our own learner would be in."""

from typing import Any

import numpy as np

from incblocks.kernels.bayes.normal import VARIANCE_FLOOR
from incblocks.kernels.runtime.records import Floats
from incblocks.learners.bayes.classifier import NaiveBayesClassifier
from incblocks.learners.conversion.source import Source

KINDS = ("GaussianNB", "MultinomialNB")


def naive_bayes(source: Source, options: dict[str, Any]) -> NaiveBayesClassifier:
    estimator, is_normal = source.estimator, source.kind == "GaussianNB"
    if "prior" in options:
        raise source.refusal("its predictions depend on its own prior, so no other can be given")
    if source.solving:
        raise source.refusal(f"naive Bayes has no solver, so it takes no {next(iter(source.solving))}")
    weights = np.asarray(estimator.class_count_, np.float64)
    if not weights.all():
        raise source.refusal(f"it has no rows of the class {estimator.classes_[weights.argmin()]}")
    rows = np.maximum(weights.round(), 1)
    prior = estimator.class_prior_ if is_normal else np.exp(estimator.class_log_prior_)
    learned = _normals(source, prior) if is_normal else _tokens(source, weights / rows)
    model = NaiveBayesClassifier(
        class_names=estimator.classes_,
        distribution_names="normal" if is_normal else "mn",
        prior=prior,
        num_predictors=estimator.n_features_in_,
        **{name: value for name, value in options.items() if name != "random_state"},
    )
    snapshot = model._snapshot()
    snapshot.learned.update(learned, class_rows=rows, class_weights=weights)
    model._resume(snapshot)
    return model


def _normals(source: Source, prior: Floats) -> dict[str, Floats]:
    means, variances = (np.asarray(a, np.float64) for a in (source.estimator.theta_, source.estimator.var_))
    overall = prior @ (variances + (means - prior @ means) ** 2)
    # The default smoothing of the widest predictor is our floor, but for the smoothing's own share of it.
    is_too_narrow = variances <= VARIANCE_FLOOR * (1 - 2 * VARIANCE_FLOOR) * overall
    if is_too_narrow.any():
        raise source.refusal(
            f"a class's variance in predictor {is_too_narrow.any(axis=0).argmax()} is under our floor, "
            f"{VARIANCE_FLOOR:g} of that predictor's: fit it with a larger var_smoothing"
        )
    if source.mu is not None and source.sigma is not None:
        means, variances = means * source.sigma + source.mu, variances * source.sigma**2
    return {"means": means, "variances": variances, "deviations": np.sqrt(variances)}


def _tokens(source: Source, mean_weights: Floats) -> dict[str, Floats]:
    counts = source.estimator.feature_count_
    if source.mu is not None:
        raise source.refusal("standardized predictors are not counts")
    if (counts % 1).any() and (mean_weights == 1).all():
        raise source.refusal("it was fitted on fractions, and our multinomial takes only whole counts")
    smoothed = counts + np.asarray(source.estimator.alpha, np.float64)
    if not smoothed.all():
        raise source.refusal("a token has probability 0: fit it with an alpha above 0")
    # Ours adds 1 to each count, so the least must be 1. Scaling a class's counts keeps its probabilities.
    smoothed /= np.minimum(smoothed.min(axis=1, keepdims=True), 1)
    return {"token_weights": (smoothed - 1) * mean_weights[:, None]}

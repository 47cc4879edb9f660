"""A classifier's scores as probabilities, which other libraries expect to sum to 1 in every row."""

from typing import Any

import numpy as np

from incblocks.kernels.runtime.records import Floats
from incblocks.learners.bank.classifier import BinaryClassifier
from incblocks.learners.ecoc.classifier import ECOCClassifier
from incblocks.learners.internals import learner_of


def has_probabilities(model: Any) -> bool:
    learner = learner_of(model)
    if isinstance(learner, BinaryClassifier):
        return learner.learner == "logistic" and learner.score_transform == "logit"
    return not isinstance(learner, ECOCClassifier) and learner.score_transform in ("none", "identity")


def probabilities(model: Any, X: Any) -> Floats:
    """A row that has no scores, for a missing predictor or a model that is still estimating, gets the prior."""
    scores: Floats = model.predict_scores(X)
    is_scored = scores.sum(axis=1) > 0.5
    if not is_scored.all():
        prior = learner_of(model).prior
        scores[~is_scored] = 1 / len(prior) if np.isnan(prior).any() else prior
    return scores

"""The estimator checks that a wrapped learner is known to fail."""

from typing import Any

from incblocks.learners.bayes.classifier import NaiveBayesClassifier
from incblocks.learners.internals import learner_of

_WEIGHTS = "A row of weight 2 is one larger step, and the same row twice is two steps, in another order."


def expected_failed_checks(estimator: Any) -> dict[str, str]:
    """Each check's name with the reason, as `check_estimator` and `parametrize_with_checks` take them."""
    if isinstance(learner_of(estimator.learner), NaiveBayesClassifier):
        return {}
    return {f"check_sample_weight_equivalence_on_{kind}_data": _WEIGHTS for kind in ("dense", "sparse")}

"""From each class's log density to the posterior."""

from typing import Any

from incblocks.kernels.classes import NO_CLASS, Classes, live_prior
from incblocks.kernels.classifier import (
    Classifier,
    can_predict,
    check_predictors,
    check_values,
    has_scores,
    learn_row,
    make_room,
    score_row,
    stand_in_class,
)
from incblocks.kernels.elementary import VECTOR, exp, is_nan, log
from incblocks.kernels.rows import is_complete
from incblocks.kernels.runtime.marks import generic, implements, kernel
from incblocks.kernels.runtime.primitives import INFINITY, NAN
from incblocks.kernels.runtime.records import Floats, Record, part, scratch
from incblocks.kernels.status import NOT_FITTED, OK, Fault


class NaiveBayes(Record):
    distribution: Any = part()
    # The last row's probability is evidence × e^peak.
    peak: float = scratch()
    evidence: float = scratch()


@generic
def log_densities(distribution: Any, classes: Classes, x: Floats, i: int, densities: Floats) -> None:
    """log P(row i | class) for every fitted class, but for the two parts below."""
    return


@generic
def density_factor(distribution: Any, k: int) -> float:
    """A factor of class k's density, from 1/4 to 1, that is cheaper to multiply by than to take the log of."""
    return 1.0


@generic
def shared_log_density(distribution: Any, x: Floats, i: int) -> float:
    """The term that all classes share, which the posterior does not need."""
    return 0.0


@implements(check_values, NaiveBayes)
def check_distribution(bayes: NaiveBayes, x: Floats, fault: Fault) -> int:
    return check_values(bayes.distribution, x, fault)


@implements(make_room, NaiveBayes)
def make_room_in_distribution(bayes: NaiveBayes, x: Floats, y: Floats, w: Floats, fault: Fault) -> int:
    return make_room(bayes.distribution, x, y, w, fault)


@implements(learn_row, NaiveBayes)
def learn_distribution(bayes: NaiveBayes, classes: Classes, x: Floats, i: int, k: int, weight: float) -> None:
    learn_row(bayes.distribution, classes, x, i, k, weight)


@implements(has_scores, NaiveBayes, inline=True)
def has_statistics(bayes: NaiveBayes, model: Classifier) -> bool:
    """A converted model has them before it has trained on a row."""
    return model.num_trained > 0 or stand_in_class(model) != NO_CLASS


@implements(score_row, NaiveBayes)
def posterior(bayes: NaiveBayes, classes: Classes, x: Floats, i: int, scores: Floats) -> bool:
    log_densities(bayes.distribution, classes, x, i, scores)
    peak = -INFINITY
    for k in range(classes.count):
        scores[k] = scores[k] if live_prior(classes, k) > 0.0 else -INFINITY
        peak = scores[k] if scores[k] > peak else peak
    if peak == -INFINITY:
        return False
    # Measured from the peak, one density is at least 1/4, so far from the data the sum still cannot underflow.
    # Into the spare places too: one whole vector of exponentials costs less than three single ones.
    for k in range(min(scores.shape[0], (classes.count + VECTOR - 1) // VECTOR * VECTOR)):
        scores[k] = exp(scores[k] - peak)
    evidence = 0.0
    for k in range(classes.count):
        scores[k] *= classes.prior[k] * density_factor(bayes.distribution, k)
        evidence += scores[k]
    if is_nan(evidence):
        return False
    for k in range(classes.count):
        scores[k] /= evidence
    bayes.peak = peak
    bayes.evidence = evidence
    return True


@kernel
def log_probabilities(model: Classifier, x: Floats, result: Floats) -> int:
    status = check_predictors(model, x) if can_predict(model) else NOT_FITTED
    if status != OK:
        return status
    bayes = model.learner
    for i in range(x.shape[0]):
        if not is_complete(x, i):
            result[i] = NAN
        elif score_row(bayes, model.classes, x, i, model.decision.scores):
            result[i] = bayes.peak + log(bayes.evidence) + shared_log_density(bayes.distribution, x, i)
        else:
            result[i] = -INFINITY
    return OK

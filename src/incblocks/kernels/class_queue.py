"""Lists a classifier's rows, with their training weights, for a learner that takes a chunk whole."""

from incblocks.kernels.classes import NO_CLASS, Classes, admit_class, update_prior
from incblocks.kernels.classifier import Classifier
from incblocks.kernels.model import Queue
from incblocks.kernels.rows import weight_of
from incblocks.kernels.runtime.marks import inline_kernel, kernel
from incblocks.kernels.runtime.records import Floats


@kernel
def importance_under_prior(classes: Classes, k: int, weight: float) -> float:
    """The weight that gives class k its fixed prior's share of all the weight so far."""
    total_prior = 0.0
    total_weight = 0.0
    for other in range(classes.count):
        total_prior += classes.given_prior[other]
        total_weight += classes.class_weights[other]
    return float(weight / classes.class_weights[k] * total_weight * (classes.given_prior[k] / total_prior))


@inline_kernel
def queue_rows(
    model: Classifier, queue: Queue, x: Floats, y: Floats, w: Floats, start: int, stop: int
) -> None:
    classes = model.classes
    count = 0
    for i in range(start, stop):
        weight = weight_of(x, y, w, i)
        k = admit_class(classes, y[i, 0]) if weight > 0.0 else NO_CLASS
        if k == NO_CLASS:
            model.num_skipped += 1
        else:
            classes.class_rows[k] += 1
            classes.class_weights[k] += weight
            queue.rows[count] = i
            queue.targets[count] = float(k)
            queue.weights[count] = weight
            queue.importances[count] = (
                weight if classes.is_prior_empirical else importance_under_prior(classes, k, weight)
            )
            count += 1
    queue.count = count
    update_prior(classes)

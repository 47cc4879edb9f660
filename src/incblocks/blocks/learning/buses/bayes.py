"""The naive Bayes bus, whose means and deviations are the model's own arrays."""

from collections.abc import Mapping
from typing import Any

from incblocks.blocks.core.declarations import Bus, Field
from incblocks.blocks.core.signals import is_on
from incblocks.blocks.learning.buses.model_bus import (
    CLASS_FIELDS,
    Adapter,
    Link,
    Reading,
    majority_of,
    read_learner,
)
from incblocks.kernels.bayes.normal import NormalDensity, Normals, work_out_everything
from incblocks.kernels.bayes.posterior import NaiveBayes
from incblocks.kernels.classifier import Classifier
from incblocks.kernels.elementary import first_largest, is_nan
from incblocks.kernels.runtime.marks import implements
from incblocks.kernels.runtime.records import Floats, Record, refuse_if_too_large, signal
from incblocks.kernels.status import OK
from incblocks.learners.classifier_options import MARGIN_LOSSES
from incblocks.learners.internals import state_of


class BayesFields(Record):
    means: Floats = signal()


@implements(majority_of, BayesFields, inline=True)
def heaviest_class(fields: BayesFields, model: Classifier) -> int:
    return first_largest(model.classes.class_weights, model.classes.capacity)


@implements(read_learner, BayesFields)
def read_densities(fields: BayesFields, model: Classifier, link: Link) -> int:
    classes = model.classes
    for k in range(classes.capacity):
        classes.class_rows[k] = 1 if is_on(link.can_predict) and not is_nan(fields.means[k, 0]) else 0
    work_out_everything(model.learner.distribution, classes)
    return OK


class _BayesAdapter(Adapter):
    MAY_LACK_PRIOR = False

    def sizes_of(self, model: Any) -> dict[str, int] | None:
        normals = getattr(model.learner, "distribution", None)
        if not isinstance(normals, Normals):
            return None
        return {"K": normals.num_classes, "P": normals.num_predictors}

    def _link(self, bus: Mapping[str, Floats]) -> Record:
        return BayesFields(means=bus["DistrMean"])

    def _show(self, learner: Any, bus: dict[str, Floats]) -> None:
        density = state_of(learner).learner.distribution.density
        bus["DistrMean"], bus["DistrStd"] = density.means, density.deviations

    def _learner_on(self, bus: Mapping[str, Floats], reading: Reading) -> Record:
        sizes = {"num_classes": len(reading.labels), "num_predictors": reading.num_predictors}
        refuse_if_too_large(NormalDensity.bytes_needed(sizes))
        density = NormalDensity(means=bus["DistrMean"], deviations=bus["DistrStd"], **sizes)
        return NaiveBayes(distribution=density)


NAIVE_BAYES = _BayesAdapter(
    Bus(
        "NaiveBayes",
        (Field("DistrMean", "double", ("K", "P")), Field("DistrStd", "double", ("K", "P")), *CLASS_FIELDS),
    ),
    "a naive Bayes classifier",
    ("classiferror", "mincost", *MARGIN_LOSSES),
)

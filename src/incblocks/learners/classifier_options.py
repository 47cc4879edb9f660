"""The options that all classifiers share, checked, and the kernel state that they call for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from incblocks.errors import OptionError
from incblocks.kernels.classes import Classes
from incblocks.kernels.classification_losses import CUSTOM_LOSS, LOSS_CODES
from incblocks.kernels.classifier import Classifier, Decision, new_decision
from incblocks.kernels.metrics import Metrics
from incblocks.kernels.runtime.records import Floats, Record
from incblocks.kernels.score_transforms import NO_TRANSFORM, TRANSFORM_CODES
from incblocks.kernels.status import Fault
from incblocks.learners import options
from incblocks.learners.data.labels import Label, read_class_names
from incblocks.learners.metric_options import Family, Loss, MetricOptions

MARGIN_LOSSES = ("binodeviance", "exponential", "hinge", "logit", "quadratic")


@dataclass(frozen=True)
class ClassifierOptions(MetricOptions):
    class_names: list[Label] | None
    max_num_classes: int
    prior: str | Floats
    cost: Floats | None
    score_transform: str | Callable[..., Any]

    @classmethod
    def read(cls, family: Family, given: Mapping[str, Any]) -> "ClassifierOptions":
        """`given` holds a constructor's arguments."""
        given = {"cost": None, **given}
        names = None if given["class_names"] is None else read_class_names(given["class_names"])
        count = _number_of_classes(names, given["max_num_classes"])
        for name in ("prior", "cost"):
            if names is None and not isinstance(given[name], str | None):
                raise OptionError(f"a numeric {name} needs class_names, which give it its order")
        transform = given["score_transform"]
        if callable(transform):
            options.check_arguments("score_transform", transform, ("S",))
        else:
            transform = options.one_of("score_transform", transform, TRANSFORM_CODES, " or a function")
        return cls(
            class_names=names,
            max_num_classes=count,
            prior=_read_prior(given["prior"], count),
            cost=None
            if given["cost"] is None
            else options.non_negative_array("cost", given["cost"], (count, count)),
            score_transform=transform,
            **cls.fields_from(family, given),
        )

    @property
    def has_callables(self) -> bool:
        return super().has_callables or callable(self.score_transform)

    def new_decision(self, cost: Floats | None) -> Decision:
        count = self.max_num_classes
        if cost is not None and np.array_equal(cost, default_cost(count)):
            cost = None
        transform = NO_TRANSFORM if callable(self.score_transform) else TRANSFORM_CODES[self.score_transform]
        return new_decision(count, transform, cost)

    def new_state(self, learner: Record) -> Classifier:
        is_named = isinstance(self.prior, str)
        classes = Classes(
            capacity=self.max_num_classes,
            is_prior_empirical=is_named and self.prior == "empirical",
            given_prior=np.ones(self.max_num_classes) if is_named else self.prior,
        )
        return Classifier(
            warmup_period=self.metrics_warmup_period,
            classes=classes,
            learner=learner,
            decision=self.new_decision(self.cost),
            metrics=Metrics(**self.metrics_sizes),
            fault=Fault(),
        )


def default_cost(num_classes: int) -> Floats:
    return 1.0 - np.eye(num_classes)


def loss_code(loss: Loss) -> int:
    return LOSS_CODES[loss] if isinstance(loss, str) else CUSTOM_LOSS


def _number_of_classes(names: list[Label] | None, max_num_classes: Any) -> int:
    if max_num_classes is not None:
        count = options.whole_number("max_num_classes", max_num_classes, 2)
        if names is not None and len(names) != count:
            raise OptionError(f"max_num_classes is {count}, but class_names has {len(names)}")
        return options.within_limit(count, options.MAX_CLASSES, "classes")
    if names is None:
        raise OptionError("give class_names, or max_num_classes to discover the labels from the stream")
    if len(names) < 2:
        raise OptionError(f"class_names must hold at least two labels, not {names!r}")
    return len(names)


def _read_prior(prior: Any, count: int) -> str | Floats:
    if isinstance(prior, str | None):
        return options.one_of("prior", prior, ("empirical", "uniform"), " or a number for each class")
    vector = options.non_negative_array("prior", prior, (count,))
    if not vector.any():
        raise OptionError("prior cannot be all zeros")
    return vector

"""What every model bus has, and what an adapter between a kind of learner and its bus must do.

A Fit block writes its model to the bus after each step. A reader keeps a model of its own, which it fills from the bus
and then scores with the learner's own kernels.
"""

import functools
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from incblocks.blocks.core.block import ABSENT
from incblocks.blocks.core.declarations import Bus, Field, Refusal
from incblocks.kernels.classes import Classes
from incblocks.kernels.classifier import Classifier, new_decision, stand_in_class
from incblocks.kernels.metrics import Metrics
from incblocks.kernels.model import can_predict, is_warm
from incblocks.kernels.regressor import Regressor
from incblocks.kernels.runtime.marks import generic, implements, inline_kernel, kernel
from incblocks.kernels.runtime.records import Floats, Record, Role, part, signal
from incblocks.kernels.score_transforms import NO_TRANSFORM, TRANSFORM_CODES
from incblocks.kernels.status import OK, Fault
from incblocks.learners.internals import state_of

WRONG_BUS = Refusal("wrong-bus", "mdl is not a bus that the block reads, for these classes and predictors")

STATUS_FIELDS = (Field("CanPredict", "bool", (1, 1)), Field("IsWarm", "bool", (1, 1)))
CLASS_FIELDS = (Field("Prior", "double", ("K", 1)), *STATUS_FIELDS, Field("MajorityClass", "uint16", (1, 1)))
SCORE_TRANSFORM_FIELD = Field("ScoreTransform", "uint16", (1, 1))
NUM_TRANSFORMS = len(set(TRANSFORM_CODES.values()))


class Link(Record):
    """A bus's arrays. Those that it lacks have no rows."""

    can_predict: Floats = signal()
    is_warm: Floats = signal()
    prior: Floats = signal()
    majority_class: Floats = signal()
    score_transform: Floats = signal()
    # The fields that belong to the kind of learner.
    learner: Any = part()


class Reading(NamedTuple):
    """What a reader's configs say of the model on its bus."""

    num_predictors: int
    labels: Floats
    cost: Floats | None = None
    # In place of the bus's.
    binary_loss: str | None = None
    decoding: str | None = None


@dataclass(frozen=True)
class Adapter(ABC):
    bus: Bus
    # The learner, as a message names it.
    title: str
    # The losses that are defined for it, under any block's name for them.
    losses: tuple[str, ...]

    @abstractmethod
    def sizes_of(self, model: Any) -> dict[str, int] | None:
        """The sizes in the bus's shapes, or None if this bus cannot show the model."""

    @abstractmethod
    def _link(self, bus: Mapping[str, Floats]) -> Record:
        """The record that `write_learner` and `read_learner` are chosen by."""

    @abstractmethod
    def _show(self, learner: Any, bus: dict[str, Floats]) -> None:
        """Put on the bus the model's own arrays, where it can share them, and the fields that never change."""

    @abstractmethod
    def _model_on(self, bus: Mapping[str, Floats], reading: Reading) -> Record:
        """A model to score with. Nothing that is done with it may write to the bus, so it is never reset."""

    def writer(self, learner: Any, bus: dict[str, Floats]) -> Link:
        """`learner` is the object, where `model` is always its state."""
        self._show(learner, bus)
        if SCORE_TRANSFORM_FIELD.name in bus:
            fix(bus, ScoreTransform=state_of(learner).decision.transform)
        return self._whole_link(bus)

    def reader(self, bus: Mapping[str, Floats], reading: Reading) -> tuple[Any, Link]:
        return self._model_on(bus, reading), self._whole_link(bus)

    def _whole_link(self, bus: Mapping[str, Floats]) -> Link:
        return Link(
            can_predict=bus["CanPredict"],
            is_warm=bus["IsWarm"],
            prior=bus.get("Prior", ABSENT),
            majority_class=bus.get("MajorityClass", ABSENT),
            score_transform=bus.get(SCORE_TRANSFORM_FIELD.name, ABSENT),
            learner=self._link(bus),
        )


def fix(bus: dict[str, Floats], **values: Any) -> None:
    """Fill fields that never change. They are made read-only, which tells a Unit Delay not to copy them."""
    for name, value in values.items():
        bus[name][...] = value
        bus[name].flags.writeable = False


def rebuilt(record: Record, *writable: str, **given: Any) -> Any:
    """A record like this one, with some fields replaced, and with some options opened for a reader to set.

    An array that is given as None is allocated afresh.
    """
    values = record.field_values() | given
    kind: Any = type(record)
    return _with_writable(kind, writable)(**{name: v for name, v in values.items() if v is not None})


@functools.cache
def _with_writable(kind: type[Record], names: tuple[str, ...]) -> type[Record]:
    # Generic kernels are chosen by the type's name, so it keeps that.
    fields = {f.name: replace(f, role=Role.KEPT) if f.name in names else f for f in kind.fields}
    return type(kind.__name__, (Record,), {"__annotations__": kind.__annotations__, **fields})


def reading_classifier(learner: Record, reading: Reading, may_lack_prior: bool) -> Classifier:
    """A model that was given its parameters `may_lack_prior`: it scores rows before it has fitted any."""
    count = len(reading.labels)
    return Classifier(
        warmup_period=0,
        classes=Classes(
            capacity=count,
            count=count,
            labels=reading.labels,
            is_prior_empirical=may_lack_prior,
            given_prior=np.ones(count),
        ),
        learner=learner,
        decision=rebuilt(new_decision(count, NO_TRANSFORM, reading.cost), "transform"),
        metrics=Metrics(num_metrics=0, window_size=1),
        fault=Fault(),
    )


def reading_regressor(learner: Record) -> Regressor:
    return Regressor(
        stands_in_with_mean=False,
        warmup_period=0,
        learner=learner,
        metrics=Metrics(num_metrics=0, window_size=1),
        fault=Fault(),
    )


@inline_kernel
def position_in(number: float, first: int, count: int) -> int:
    """From 0, for a number on a bus that counts from `first`. One that is out of range means the first."""
    return int(number) - first if number >= float(first) and number < float(first + count) else 0


@generic
def write_learner(fields: Any, model: Any) -> None:
    return


@generic
def read_learner(fields: Any, model: Any, link: Link) -> int:
    """Make the model ready to score as the bus now stands. Nothing is kept from earlier steps."""
    return OK


@generic
def majority_of(fields: Any, model: Classifier) -> int:
    return max(stand_in_class(model), 0)


@generic
def write_classes(model: Any, link: Link) -> None:
    return


@generic
def read_classes(model: Any, link: Link) -> None:
    return


@implements(write_classes, Classifier, inline=True)
def write_prior(model: Classifier, link: Link) -> None:
    for k in range(model.classes.capacity):
        link.prior[k, 0] = model.classes.prior[k]
    link.majority_class[0, 0] = float(majority_of(link.learner, model) + 1)


@implements(read_classes, Classifier, inline=True)
def read_prior(model: Any, link: Link) -> None:
    for k in range(model.classes.capacity):
        model.classes.prior[k] = link.prior[k, 0]
    if link.score_transform.shape[0] > 0:
        model.decision.transform = position_in(link.score_transform[0, 0], 0, NUM_TRANSFORMS)


@kernel
def write_bus(model: Any, link: Link) -> int:
    link.can_predict[0, 0] = 1.0 if can_predict(model) else 0.0
    link.is_warm[0, 0] = 1.0 if is_warm(model) else 0.0
    write_classes(model, link)
    write_learner(link.learner, model)
    return OK


@inline_kernel
def read_bus(model: Any, link: Link) -> int:
    read_classes(model, link)
    return read_learner(link.learner, model, link)

"""What every model bus has, and what an adapter between a kind of learner and its bus must do.

A Fit block writes its model to the bus after each step. A reader keeps a model of its own, which it fills from the bus
and then scores with the learner's own kernels.

Where the bus comes straight from its Fit block, the reader scores with that block's learner instead, to the same bits.
If all its readers do, the Fit block keeps only the bus's status up to date.
"""

import functools
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from incblocks.blocks.core.block import ABSENT
from incblocks.blocks.core.declarations import Bus, Field, Refusal
from incblocks.blocks.core.signals import BusSignal
from incblocks.kernels.classes import Classes
from incblocks.kernels.classifier import Classifier, new_decision, stand_in_class
from incblocks.kernels.metrics import Metrics
from incblocks.kernels.model import can_predict, is_warm
from incblocks.kernels.regressor import Regressor
from incblocks.kernels.runtime.marks import generic, implements, inline_kernel, kernel
from incblocks.kernels.runtime.records import Floats, Record, Role, option, part, signal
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


class SharedLearner(Record):
    """In place of a learner's fields, for a reader that has the learner itself."""

    # What reading the fields would return.
    status: int = option()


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
    # Whether the learner can be given its parameters, and so score rows before it has fitted any.
    MAY_LACK_PRIOR: ClassVar[bool] = True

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
    def _learner_on(self, bus: Mapping[str, Floats], reading: Reading) -> Record:
        """A learner to score with. Nothing that is done with it may write to the bus, so it is never reset."""

    def _share(self, learner: Any, reading: Reading) -> tuple[Record, int]:
        """A Fit block's learner as this reader would have it, and the status that says whether it can."""
        return state_of(learner).learner, OK

    def writer(self, learner: Any, bus: dict[str, Floats]) -> Link:
        """`learner` is the object, where `model` is always its state."""
        self._show(learner, bus)
        if SCORE_TRANSFORM_FIELD.name in bus:
            fix(bus, ScoreTransform=state_of(learner).decision.transform)
        return _whole_link(bus, self._link(bus))

    def reader(self, bus: BusSignal, reading: Reading) -> tuple[Any, Link]:
        if bus.origin is None:
            learner, fields = self._learner_on(bus, reading), self._reading_link(bus, reading)
        else:
            learner, status = self._share(bus.origin, reading)
            fields = SharedLearner(status=status)
        metrics = Metrics(num_metrics=0, window_size=1)
        parts = {"warmup_period": 0, "learner": learner, "metrics": metrics, "fault": Fault()}
        if "Prior" not in bus:
            return Regressor(stands_in_with_mean=False, **parts), _whole_link(bus, fields)
        classes, decision = self._classes(bus.origin, reading), _decision(bus, reading)
        return Classifier(classes=classes, decision=decision, **parts), _whole_link(bus, fields)

    def _reading_link(self, bus: Mapping[str, Floats], reading: Reading) -> Record:
        return self._link(bus)

    def _classes(self, origin: Any, reading: Reading) -> Any:
        """The labels are the reader's own, even where the counts and the prior are the origin's."""
        own = {"labels": reading.labels, "is_prior_empirical": self.MAY_LACK_PRIOR}
        if origin is not None:
            return rebuilt(state_of(origin).classes, **own)
        count = len(reading.labels)
        return Classes(capacity=count, count=count, given_prior=np.ones(count), **own)


def _decision(bus: BusSignal, reading: Reading) -> Any:
    decision = new_decision(len(reading.labels), NO_TRANSFORM, reading.cost)
    if bus.origin is None:
        return rebuilt(decision, "transform")
    if SCORE_TRANSFORM_FIELD.name in bus:
        decision.transform = state_of(bus.origin).decision.transform
    return decision


def _whole_link(bus: Mapping[str, Floats], fields: Record) -> Link:
    return Link(
        can_predict=bus["CanPredict"],
        is_warm=bus["IsWarm"],
        prior=bus.get("Prior", ABSENT),
        majority_class=bus.get("MajorityClass", ABSENT),
        score_transform=bus.get(SCORE_TRANSFORM_FIELD.name, ABSENT),
        learner=fields,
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


@inline_kernel
def write_status(model: Any, link: Link) -> bool:
    """And say whether the model can predict."""
    is_ready = can_predict(model)
    link.can_predict[0, 0] = 1.0 if is_ready else 0.0
    link.is_warm[0, 0] = 1.0 if is_warm(model) else 0.0
    return is_ready


@kernel
def write_bus(model: Any, link: Link) -> int:
    write_status(model, link)
    write_classes(model, link)
    write_learner(link.learner, model)
    return OK


@generic
def read_fields(fields: Any, model: Any, link: Link) -> int:
    read_classes(model, link)
    return read_learner(fields, model, link)


@implements(read_fields, SharedLearner, inline=True)
def read_nothing(fields: SharedLearner, model: Any, link: Link) -> int:
    return fields.status


@inline_kernel
def read_bus(model: Any, link: Link) -> int:
    return read_fields(link.learner, model, link)

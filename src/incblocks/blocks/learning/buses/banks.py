"""The buses of the learners that are made of a bank: linear or kernel, and binary, regression or ECOC."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from incblocks.blocks.core.block import ABSENT
from incblocks.blocks.core.declarations import Bus, Field, RefusedError
from incblocks.blocks.core.signals import BusSignal
from incblocks.blocks.learning.buses.bank_fields import FROM_BUS, BankFields, CodeFields
from incblocks.blocks.learning.buses.model_bus import (
    CLASS_FIELDS,
    SCORE_TRANSFORM_FIELD,
    STATUS_FIELDS,
    WRONG_BUS,
    Adapter,
    Link,
    Reading,
    fix,
    rebuilt,
)
from incblocks.errors import OptionError
from incblocks.kernels.linear.bank import LOGISTIC
from incblocks.kernels.linear.classifiers import BINARY_LOSS_CODES, Binary, OutputCodes
from incblocks.kernels.linear.features import Predictors, RandomFeatures
from incblocks.kernels.linear.learner_metrics import NoLearnerMetrics
from incblocks.kernels.linear.regressors import OneResponse
from incblocks.kernels.runtime.records import Floats, Record
from incblocks.kernels.status import OK, UNDEFINED_LOSS
from incblocks.learners.bank.members import Member
from incblocks.learners.bank.state import new_bank
from incblocks.learners.classifier_options import MARGIN_LOSSES
from incblocks.learners.ecoc.decoding import DECODINGS, Decoder, involved_classes, read_decoder
from incblocks.learners.internals import members_of, state_of

# The draws that a bus shares with a model, by the model's name for each.
_SHARED_DRAWS = {"signs": "Signs", "gaussians": "Gaussians", "lengths": "Lengths"}


@dataclass(frozen=True)
class _BankAdapter(Adapter):
    is_kernel: bool
    LEARNER: ClassVar[type[Record]]

    def sizes_of(self, model: Any) -> dict[str, int] | None:
        if not isinstance(model.learner, self.LEARNER):
            return None
        bank = model.learner.bank  # type: ignore[attr-defined]
        if not isinstance(bank.features, RandomFeatures if self.is_kernel else Predictors):
            return None
        return {
            "K": model.classes.capacity if hasattr(model, "classes") else 0,
            "P": bank.scaling.num_predictors,
            "L": bank.num_learners,
            "M": bank.num_features,
            "E": getattr(bank.features, "num_entries", 0),
        }

    def _link(self, bus: Mapping[str, Floats]) -> Record:
        return BankFields(
            beta=bus["Beta"],
            bias=bus["Bias"],
            mu=bus["Mu"],
            sigma=bus["Sigma"],
            epsilon=bus.get("Epsilon", ABSENT),
            kernel_scale=bus.get("KernelScale", ABSENT),
            permutation=bus.get("Permutation", ABSENT),
        )

    def _show(self, learner: Any, bus: dict[str, Floats]) -> None:
        if self.is_kernel:
            features = state_of(learner).learner.bank.features
            fix(bus, Permutation=features.permutations + 1)
            for name, field in _SHARED_DRAWS.items():
                bus[field] = getattr(features, name)
                bus[field].flags.writeable = False

    def _bank_on(self, bus: Mapping[str, Floats], width: int) -> Any:
        num_features, count = bus["Beta"].shape
        member = Member(
            learner="svm",
            solver="scale-invariant",
            standardize=True,
            estimation_period=0,
            random_state=0,
            num_expansion_dimensions=num_features if self.is_kernel else None,
            kernel_scale="auto" if self.is_kernel else None,
        )
        bank = new_bank([member] * count, width, 0, 0)
        features = bank.features
        if self.is_kernel:
            if features.num_entries != bus["Signs"].shape[1]:
                reason = (
                    f"requires {features.num_entries} columns in Signs for {num_features} features of {width} "
                    f"predictors, but carries {bus['Signs'].shape[1]}"
                )
                raise RefusedError(WRONG_BUS, reason, "mdl")
            draws = {name: bus[field] for name, field in _SHARED_DRAWS.items()}
            features = rebuilt(features, "permutations", **draws)
        return rebuilt(bank, "objectives", scaling=rebuilt(bank.scaling, "sources"), features=features)


class _BinaryAdapter(_BankAdapter):
    LEARNER = Binary

    def reader(self, bus: BusSignal, reading: Reading) -> tuple[Any, Link]:
        if len(reading.labels) != 2:
            reason = f"is the bus of {self.title} of two classes, but Class Names has {len(reading.labels)}"
            raise RefusedError(WRONG_BUS, reason, "mdl")
        return super().reader(bus, reading)

    def _learner_on(self, bus: Mapping[str, Floats], reading: Reading) -> Record:
        return Binary(coding=[[-1.0], [1.0]], bank=self._bank_on(bus, reading.num_predictors))


class _RegressionAdapter(_BankAdapter):
    LEARNER = OneResponse

    def _learner_on(self, bus: Mapping[str, Floats], reading: Reading) -> Record:
        return OneResponse(no_coding=ABSENT, bank=self._bank_on(bus, reading.num_predictors))


class _CodesAdapter(_BankAdapter):
    LEARNER = OutputCodes

    def _reading_link(self, bus: Mapping[str, Floats], reading: Reading) -> Record:
        fields: Any = self._link(bus)
        if reading.binary_loss:
            fields.own_binary_loss = BINARY_LOSS_CODES[reading.binary_loss]
        if reading.decoding:
            fields.own_decoding = DECODINGS.index(reading.decoding)
        return fields  # type: ignore[no-any-return]

    def _share(self, learner: Any, reading: Reading) -> tuple[Record, int]:
        codes = state_of(learner).learner
        if not (reading.binary_loss or reading.decoding):
            return codes, OK
        choices = Decoder(learner.binary_loss, learner.decoding).overridden(
            reading.binary_loss, reading.decoding
        )
        try:
            decoder = read_decoder(*choices, _objectives(learner), codes.coding)
        except OptionError:
            return codes, UNDEFINED_LOSS
        return rebuilt(codes, **decoder.kernel_options(codes.coding)), OK

    def _link(self, bus: Mapping[str, Floats]) -> Record:
        return CodeFields(
            bank=super()._link(bus),
            is_logistic=bus["IsLogistic"],
            can_score=bus["CanScore"],
            binary_loss=bus["BinaryLoss"],
            decoding=bus["Decoding"],
            own_binary_loss=FROM_BUS,
            own_decoding=FROM_BUS,
        )

    def _show(self, learner: Any, bus: dict[str, Floats]) -> None:
        super()._show(learner, bus)
        codes = state_of(learner).learner
        # Votes have no binary loss, but a reader may ask for another decoding.
        loss = read_decoder(learner.binary_loss, DECODINGS[0], _objectives(learner), codes.coding).binary_loss
        fix(
            bus,
            CodingMatrix=codes.coding,
            IsLogistic=codes.bank.objectives == LOGISTIC,
            BinaryLoss=BINARY_LOSS_CODES[str(loss)],
            Decoding=DECODINGS.index(learner.decoding),
        )

    def _learner_on(self, bus: Mapping[str, Floats], reading: Reading) -> Record:
        classes, learners = bus["CodingMatrix"].shape
        codes = OutputCodes(
            num_classes=classes,
            num_learners=learners,
            binary_loss=0,
            coding=bus["CodingMatrix"],
            divisors=[1.0] * classes,
            learner_metrics=NoLearnerMetrics(num_learners=learners),
            bank=self._bank_on(bus, reading.num_predictors),
            # The matrix on a bus may change.
            **involved_classes(np.ones((classes, learners), bool)),
        )
        return rebuilt(codes, "binary_loss", "divisors")  # type: ignore[no-any-return]


def _objectives(learner: Any) -> set[str]:
    return {member.learner for member in members_of(learner)}


def _bus(name: str, is_kernel: bool, learners: int | str, *own: Field) -> Bus:
    draws = (
        Field(draw, "double", (learners, "E")) for draw in ("Signs", "Permutation", "Gaussians", "Lengths")
    )
    return Bus(
        name,
        (
            Field("Beta", "double", ("M" if is_kernel else "P", learners)),
            Field("Bias", "double", (1, learners)),
            Field("Mu", "double", ("P", learners)),
            Field("Sigma", "double", ("P", learners)),
            *own,
            *((Field("KernelScale", "double", (1, learners)), *draws) if is_kernel else ()),
        ),
    )


_BINARY_FIELDS = (*CLASS_FIELDS, SCORE_TRANSFORM_FIELD)
_REGRESSION_FIELDS = (Field("Epsilon", "double", (1, 1)), *STATUS_FIELDS)
_CODE_FIELDS = (
    *_BINARY_FIELDS,
    Field("CodingMatrix", "double", ("K", "L")),
    Field("IsLogistic", "bool", (1, "L")),
    Field("CanScore", "bool", (1, "L")),
    Field("BinaryLoss", "uint16", (1, 1)),
    Field("Decoding", "uint16", (1, 1)),
)
_KINDS = (("Linear", False), ("Kernel", True))

LINEAR_CLASSIFICATION, KERNEL_CLASSIFICATION = (
    _BinaryAdapter(
        _bus(f"{kind}Classification", is_kernel, 1, *_BINARY_FIELDS),
        f"a {kind.lower()} classifier",
        ("classiferror", *MARGIN_LOSSES),
        is_kernel,
    )
    for kind, is_kernel in _KINDS
)
LINEAR_REGRESSION, KERNEL_REGRESSION = (
    _RegressionAdapter(
        _bus(f"{kind}Regression", is_kernel, 1, *_REGRESSION_FIELDS),
        f"a {kind.lower()} regressor",
        ("mse", "squarederror", "epsiloninsensitive"),
        is_kernel,
    )
    for kind, is_kernel in _KINDS
)
LINEAR_ECOC, KERNEL_ECOC = (
    _CodesAdapter(
        _bus(f"{kind}ECOC", is_kernel, "L", *_CODE_FIELDS), "an ECOC classifier", ("classiferror",), is_kernel
    )
    for kind, is_kernel in _KINDS
)

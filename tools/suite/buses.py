"""Model buses, as a list of their fields' values at each step."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from blockproof.signals import Bus, Matrix

# A number stands for a 1 by 1 matrix.
Fields = dict[str, Any]

# A code on a bus is a position in one of these, from 0.
TRANSFORMS = (
    "none",
    "logit",
    "doublelogit",
    "invlogit",
    "sign",
    "symmetric",
    "symmetriclogit",
    "ismax",
    "symmetricismax",
)
BINARY_LOSSES = ("hinge", "linear", "exponential", "hamming", "binodeviance", "logit", "quadratic")
DECODINGS = ("lossweighted", "lossbased", "votes")

_TYPES = dict.fromkeys(("CanPredict", "IsWarm", "IsLogistic", "CanScore"), "bool") | dict.fromkeys(
    ("MajorityClass", "ScoreTransform", "BinaryLoss", "Decoding"), "uint16"
)


def _matrix(value: Any) -> Any:
    return np.array(value, dtype=np.float64, ndmin=2)


def column(values: Any) -> Any:
    return _matrix(values).T


def as_bus(steps: Sequence[Mapping[str, Any]], initial: Mapping[str, Any] | None = None) -> Bus:
    fields = {
        name: Matrix(_TYPES.get(name, "double"), np.array([_matrix(step[name]) for step in steps]))
        for name in steps[0]
    }
    return Bus(fields, {name: _matrix(value) for name, value in (initial or {}).items()})


def fields_at(bus: Bus, step: int) -> Fields:
    return {name: field.values[step] for name, field in bus.fields.items()}


def choice_of(fields: Fields, name: str, choices: Sequence[str]) -> str:
    code = int(fields[name].item())
    return choices[code if code < len(choices) else 0]

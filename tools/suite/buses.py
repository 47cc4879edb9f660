"""Model buses, as a list of their fields' values at each step."""

from collections.abc import Callable, Mapping, Sequence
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
ACTIVATIONS = ("none", "relu", "tanh", "sigmoid")
RESPONSE_TRANSFORMS = ("none", "exp", "log")
DECODINGS = ("lossweighted", "lossbased", "votes")

_TYPES = dict.fromkeys(("CanPredict", "IsWarm", "IsLogistic", "CanScore"), "bool") | dict.fromkeys(
    ("MajorityClass", "ScoreTransform", "BinaryLoss", "Decoding", "Activations", "ResponseTransform"),
    "uint16",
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


def varying_bus(new_fields: Callable[[], Fields], steps: int, given: Mapping[str, Any]) -> Bus:
    """A given field is a value, or a tuple with one for each step."""
    return as_bus(
        [
            new_fields()
            | {name: value[step] if isinstance(value, tuple) else value for name, value in given.items()}
            for step in range(steps)
        ]
    )


def fields_at(bus: Bus, step: int) -> Fields:
    return {name: field.values[step] for name, field in bus.fields.items()}


def choice_of(fields: Fields, name: str, choices: Sequence[str], index: int = 0) -> str:
    code = int(fields[name].item(index))
    return choices[code if code < len(choices) else 0]

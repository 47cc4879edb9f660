"""What a wire carries: a matrix, or a bus of named matrices. Every element is stored as a double."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from incblocks.kernels.runtime.marks import inline_kernel, kernel
from incblocks.kernels.runtime.records import Floats
from incblocks.kernels.status import OK
from incblocks.learners.options import within_limit

MAX_BUS_FIELDS = 10_000
MAX_FIELD_NAME = 1_000
_FIELDS_TO_DESCRIBE = 20

T = TypeVar("T")


class Matrix(NamedTuple):
    element: str
    shape: tuple[int, int]

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]


# A nested bus is flat too, with fields named outer.inner.
SignalType = Matrix | dict[str, Matrix]
Signal = Floats | dict[str, Floats]


class BusSignal(dict[str, Floats]):
    """A bus's arrays, and what its source and its readers need to know of each other."""

    def __init__(self, fields: Mapping[str, Floats], origin: Any = None) -> None:
        super().__init__(fields)
        # What the fields show, where its block offers that to those that can read it in their place.
        self.origin = origin
        # Whether anything reads the fields, and not the origin.
        self.are_fields_read = False
        # What its readers have made of it, for those that would make the same.
        self.readings: dict[Any, Any] = {}


def describe_shape(shape: tuple[int | str, ...]) -> str:
    return f"[{','.join(map(str, shape))}]"


def describe(signal_type: SignalType) -> str:
    if isinstance(signal_type, Matrix):
        return f"{signal_type.element} {describe_shape(signal_type.shape)}"
    fields = [f"{name}: {describe(field)}" for name, field in signal_type.items()]
    if len(fields) > _FIELDS_TO_DESCRIBE:
        fields[_FIELDS_TO_DESCRIBE:] = [f"and {len(fields) - _FIELDS_TO_DESCRIBE:,} more"]
    return "a bus {" + ", ".join(fields) + "}"


def matrices_of(signal_type: SignalType) -> list[Matrix]:
    return [signal_type] if isinstance(signal_type, Matrix) else list(signal_type.values())


def size_of(types: Iterable[SignalType]) -> int:
    """How many numbers these signals hold between them."""
    return sum(matrix.size for signal_type in types for matrix in matrices_of(signal_type))


def refuse_large_bus(num_fields: int, longest_name: int) -> None:
    within_limit(num_fields, MAX_BUS_FIELDS, "fields on a bus")
    within_limit(longest_name, MAX_FIELD_NAME, "characters in the name of a bus field")


def arrays_of(signal: Signal) -> list[Floats]:
    return list(signal.values()) if isinstance(signal, dict) else [signal]


def members_of(bus: Mapping[str, T], names: Collection[str]) -> dict[str, T | dict[str, T]]:
    """For each name, the field of that name, or else the nested bus, which is empty if there is neither."""
    nested: dict[str, dict[str, T]] = {name: {} for name in names if name not in bus}
    for field, value in bus.items() if nested else ():
        for dot in re.finditer(r"\.", field):
            if (outer := field[: dot.start()]) in nested:
                nested[outer][field[dot.end() :]] = value
    return {name: bus[name] if name in bus else nested[name] for name in names}


def element_names(name: str, size: int) -> list[str]:
    """The CSV columns of a matrix."""
    return [name] if size == 1 else [f"{name}{i + 1}" for i in range(size)]


def can_hold(element: str, values: Floats) -> bool:
    """Whether these are all values of an element type."""
    if element == "double":
        return True
    largest = 1 if element == "bool" else 2**16 - 1
    return bool(((values >= 0) & (values <= largest) & (values == values.round())).all())


@inline_kernel
def is_on(switch: Floats) -> bool:
    """Whether a [1,1] signal is above 0. An optional input that is switched off has no rows."""
    return bool(switch.shape[0] > 0 and switch[0, 0] > 0.0)


@inline_kernel
def is_scalar(signal: Floats) -> bool:
    return bool(signal.shape[0] == 1 and signal.shape[1] == 1)


@inline_kernel
def copy_rows(source: Floats, target: Floats, width: int) -> None:
    for i in range(source.shape[0]):
        for j in range(width):
            target[i, j] = source[i, j]


@kernel
def copy_matrix(source: Floats, target: Floats) -> None:
    # A short loop of unknown length costs more than its copying.
    width = source.shape[1]
    if width == 1 and target.shape[1] == 1:
        copy_rows(source, target, 1)
    elif width == 2 and target.shape[1] == 2:
        copy_rows(source, target, 2)
    elif width == 3 and target.shape[1] == 3:
        copy_rows(source, target, 3)
    else:
        copy_rows(source, target, width)


@inline_kernel
def copy_signal(source: Floats, target: Floats) -> int:
    if is_scalar(source):
        target[0, 0] = source[0, 0]
    else:
        copy_matrix(source, target)
    return OK

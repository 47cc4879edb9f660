"""State records. Each field is declared once, with its shape and role; the rest follows from that.

A record is a table of 8-byte cells that compiled code reads through one pointer: a scalar takes a cell,
a nested record the cell of its address, and an array its address and then its dimensions.
"""

import enum
import functools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from incblocks.errors import LimitError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

MAX_STATE_BYTES = 2 * 2**30
CELL_BYTES = 8
_LINE_CELLS = 8


class Role(enum.Enum):
    OPTION = "never written after set-up"
    LEARNED = "saved, and cleared by a reset"
    KEPT = "learned, but it survives a reset; its owner saves it in the user's terms"
    DRAWN = "drawn at random at set-up: saved, and never written again"
    DERIVED = "a cache of what was learned: cleared by a reset, never saved"
    SCRATCH = "means nothing between calls"
    SIGNAL = "an array that somebody else owns"
    PART = "a nested record"


@dataclass(frozen=True)
class Field:
    role: Role
    # Each dimension is a number, or the name of an integer option of the same record.
    shape: tuple[str | int, ...] = ()
    start: float = 0
    # The name of a counter: only that many leading rows mean anything.
    used: str | None = None
    # Whether a saved value may be below zero.
    signed: bool = False
    name: str = ""
    element: type = float
    cell: int = 0

    def __hash__(self) -> int:
        # Every look-up of machine code hashes a whole layout.
        return self.cell


def option(*shape: str | int) -> Any:
    return Field(Role.OPTION, shape)


def learned(*shape: str | int, start: float = 0, used: str | None = None, signed: bool = False) -> Any:
    return Field(Role.LEARNED, shape, start, used, signed)


def kept(*shape: str | int) -> Any:
    return Field(Role.KEPT, shape)


def drawn(*shape: str | int) -> Any:
    return Field(Role.DRAWN, shape, signed=True)


def derived(*shape: str | int) -> Any:
    return Field(Role.DERIVED, shape)


def scratch(*shape: str | int) -> Any:
    return Field(Role.SCRATCH, shape)


def signal() -> Any:
    return Field(Role.SIGNAL, ("rows", "columns"))


def part() -> Any:
    return Field(Role.PART)


class Layout(NamedTuple):
    """All that compiled code depends on. Sizes and option values are not in it, so they never recompile."""

    name: str
    fields: tuple[Field, ...]
    parts: tuple[tuple[str, "Layout"], ...]


class _Scalar:
    def __init__(self, field: Field) -> None:
        self.cell = field.cell
        self.element = field.element

    def __get__(self, record: "Record", owner: type) -> Any:
        if self.element is float:
            return record._floats[self.cell]
        return self.element(record._ints[self.cell])

    def __set__(self, record: "Record", value: Any) -> None:
        if self.element is float:
            record._floats[self.cell] = float(value)
        else:
            record._ints[self.cell] = int(value)


class Record:
    """Subclass it and declare fields. Options, signals and parts are given by name; the rest is allocated.

    An array may be given too, and is then shared, not copied: that is how a bus shows a model.
    """

    # Compiled code finds the table in the slot `_cells`, which is the first word after the object's header.
    __slots__ = ("__dict__", "_cells")
    CELLS_WORD: ClassVar[int] = object.__basicsize__ // CELL_BYTES

    fields: ClassVar[tuple[Field, ...]]
    _num_cells: ClassVar[int]

    def __init_subclass__(cls) -> None:
        fields = []
        cell = 0
        for name, annotation in cls.__annotations__.items():
            element = {Ints: int, int: int, bool: bool}.get(annotation, float)
            field = replace(vars(cls)[name], name=name, element=element, cell=cell)
            fields.append(field)
            cell += 1 + len(field.shape)
            if field.role is not Role.PART and not field.shape:
                setattr(cls, name, _Scalar(field))
        cls.fields = tuple(fields)
        cls._num_cells = cell

    def __init__(self, **given: Any) -> None:
        self._cells = np.zeros(max(self._num_cells, 1), np.int64)
        self._ints = self._cells.data
        self._floats: Any = self._cells.view(np.float64).data
        self.address = _address(self._cells)
        for field in self.fields:
            value = given.get(field.name)
            if field.role is Role.PART:
                self._ints[field.cell] = given[field.name].address
            elif field.shape:
                value = _array_for(field, given)
                self._cells[field.cell : field.cell + 1 + value.ndim] = (_address(value), *value.shape)
            elif value is None:
                value = given[field.name] if field.role is Role.OPTION else field.start
            setattr(self, field.name, value)

    def __reduce__(self) -> Any:
        raise TypeError("a record holds addresses, so it cannot be copied or pickled")

    @classmethod
    def bytes_needed(cls, sizes: Mapping[str, Any]) -> int:
        """What the record's own arrays would take, to be asked before allocating."""
        own = (field for field in cls.fields if field.shape and field.role is not Role.SIGNAL)
        return CELL_BYTES * sum(math.prod(_shape_of(field, sizes)) for field in own)

    @functools.cached_property
    def layout(self) -> Layout:
        parts = tuple((f.name, getattr(self, f.name).layout) for f in self.fields if f.role is Role.PART)
        return Layout(type(self).__name__, self.fields, parts)

    def field_values(self) -> dict[str, Any]:
        """What to give a constructor, for a record that shares this one's arrays and parts."""
        return {field.name: getattr(self, field.name) for field in self.fields}

    def walk(self) -> Iterator[tuple["Record", Field]]:
        """Every field that holds numbers, here and in nested records, with the record that has it."""
        for field in self.fields:
            if field.role is Role.PART:
                yield from getattr(self, field.name).walk()
            else:
                yield self, field

    @property
    def nbytes(self) -> int:
        return CELL_BYTES * sum(np.size(getattr(owner, field.name)) for owner, field in self.walk())


def refuse_if_too_large(num_bytes: int) -> None:
    if num_bytes > MAX_STATE_BYTES:
        raise LimitError(f"the state would take {num_bytes / 2**30:.1f} GiB, and the limit is 2 GiB")


def _address(array: NDArray[Any]) -> int:
    return int(array.__array_interface__["data"][0])


def _shape_of(field: Field, sizes: Mapping[str, Any]) -> tuple[int, ...]:
    return tuple(sizes[size] if isinstance(size, str) else size for size in field.shape)


def _aligned_zeros(shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    """A vector that straddles two cache lines takes twice as long to load."""
    size = math.prod(shape)
    if size < _LINE_CELLS:
        return np.zeros(shape, dtype)
    room: NDArray[Any] = np.zeros(size + _LINE_CELLS, dtype)
    start = -(_address(room) // CELL_BYTES) % _LINE_CELLS
    return room[start : start + size].reshape(shape)


def _array_for(field: Field, given: Mapping[str, Any]) -> NDArray[Any]:
    dtype = np.float64 if field.element is float else np.int64
    if field.name not in given and field.role not in (Role.OPTION, Role.SIGNAL):
        array = _aligned_zeros(_shape_of(field, given), dtype)
        if field.start:
            array.fill(field.start)
        return array
    array = np.ascontiguousarray(given[field.name], dtype)
    # Compiled code trusts these dimensions, so a slip must stop here.
    if array.ndim != len(field.shape) or (
        field.role is not Role.SIGNAL and array.shape != _shape_of(field, given)
    ):
        raise TypeError(f"{field.name} has shape {array.shape}, and is declared as {field.shape}")
    return array

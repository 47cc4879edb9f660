"""Gives each array and scalar of a live state one variable, however many records share it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from incblocks.export.front import folding
from incblocks.export.front.tree import Expr, Type, Variable
from incblocks.export.interface import Place, Scalar
from incblocks.kernels.runtime.records import Record, Role

_TYPES = {"f": Type.FLOAT, "i": Type.INT, "b": Type.BOOL}


class Storage:
    def __init__(self) -> None:
        self._variables: dict[Any, Variable] = {}
        # Holding each place keeps its id from being used again.
        self._places: list[Place] = []
        self._scratch_scalars: set[Variable] = set()
        self._prefixes: dict[int, str] = {}
        # What this pass assumes: which variables change, and which scratch scalars only ever get one value.
        self.mutable: set[Variable] = set()
        self._only_values: dict[Variable, Expr] = {}
        self._writes: dict[Variable, set[Expr]] = {}
        self._pinned: set[Variable] = set()

    def name(self, place: Place, name: str, role: Role = Role.SIGNAL) -> Variable:
        """The place's variable. The first name that it is given stays."""
        key = (id(place.record), place.field) if isinstance(place, Scalar) else id(place)
        if key not in self._variables:
            values = np.squeeze(getattr(*place) if isinstance(place, Scalar) else place)
            variable = self._variables[key] = Variable(name, _TYPES[values.dtype.kind], values)
            self._places.append(place)
            if role not in (Role.OPTION, Role.KEPT):
                self.mutable.add(variable)
            if role is Role.SCRATCH and isinstance(place, Scalar):
                self._scratch_scalars.add(variable)
        return self._variables[key]

    def name_fields(self, record: Record, prefix: str) -> None:
        self._prefixes.setdefault(id(record), prefix)
        for field in record.fields:
            value = getattr(record, field.name)
            if field.role is Role.PART:
                self.name_fields(value, prefix)
            else:
                self.name(
                    value if field.shape else Scalar(record, field.name), f"{prefix}_{field.name}", field.role
                )

    def qualifier(self, arguments: list[Any]) -> str:
        """The owner of the first record, or else the name of the last array."""
        owners = [self._prefixes[id(value)] for value in arguments if id(value) in self._prefixes]
        arrays = [self._variables[id(value)].name for value in arguments if id(value) in self._variables]
        return next(filter(None, [*owners[:1], *arrays[-1:]]), "")

    def pin(self, place: Place, name: str, is_list: bool) -> Variable:
        """Keep a variable in the state whatever the kernels do with it."""
        variable = self.name(place, name)
        variable.values = np.atleast_1d(variable.values) if is_list else variable.values
        self._pinned.add(variable)
        return variable

    def read(self, place: Place, indices: list[Expr]) -> Expr:
        variable, subscripts = self._locate(place, indices)
        values = variable.values
        if not values.size:
            return folding.const(variable.zero)
        if variable in self._only_values:
            return self._only_values[variable]
        if variable in self.mutable:
            return Expr("element", variable.type, tuple(map(folding.as_index, subscripts)), variable)
        position = folding.flat_position(subscripts, values.shape)
        if position.is_const and 0 <= position.ref < values.size:
            return folding.const(values.flat[position.ref].item())
        if is_uniform(values):
            return folding.const(values.flat[0].item())
        variable.is_table = True
        return Expr("element", variable.type, (folding.as_index(position),), variable)

    def write(self, place: Place, indices: list[Expr], value: Expr) -> list[Expr]:
        """The target and the value, or nothing if no store is needed."""
        variable, subscripts = self._locate(place, indices)
        value = folding.widened(value, variable.type, f"a value for {variable.name}")
        if not variable.values.size:
            return []
        self._writes.setdefault(variable, set()).add(value if value.is_const else Expr("varies", value.type))
        target = Expr("element", variable.type, tuple(map(folding.as_index, subscripts)), variable)
        return [] if variable in self._only_values or target == value else [target, value]

    def settle(self) -> bool:
        """End a pass, and say whether what it assumed was both true and as much as can be known."""
        written = self._writes.keys() | self._pinned
        only_values = {
            variable: next(iter(values))
            for variable, values in self._writes.items()
            if variable in self._scratch_scalars - self._pinned
            and len(values) == 1
            and next(iter(values)).is_const
        }
        self._writes = {}
        if written == self.mutable and only_values.keys() <= self._only_values.keys():
            return True
        if written <= self.mutable:
            self.mutable = written
            self._only_values |= only_values
        else:
            self.mutable |= written
        for variable in self._variables.values():
            variable.is_table = False
        return False

    def _locate(self, place: Place, indices: list[Expr]) -> tuple[Variable, list[Expr]]:
        shape = () if isinstance(place, Scalar) else place.shape
        if len(indices) != len(shape):
            raise folding.NotPortableError(
                f"an array of {len(shape)} dimensions needs {len(shape)} subscripts"
            )
        for index in indices:
            folding.require(index, Type.INT, "a subscript")
        variable = self.name(place, "values")
        kept = [index for index, size in zip(indices, shape, strict=True) if size != 1]
        return variable, indices[-1:] if variable.shape == (1,) else kept


def is_uniform(values: NDArray[Any]) -> bool:
    """Bit for bit, so that NaN equals NaN and 0.0 is not -0.0."""
    return bool(values.tobytes() == values.flat[0].tobytes() * values.size)

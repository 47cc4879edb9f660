"""The finished program that a printer writes out."""

from dataclasses import dataclass

from incblocks.export.front.tree import (
    Expr,
    Function,
    Variable,
)
from incblocks.export.interface import Interface
from incblocks.kernels.runtime.records import CELL_BYTES


@dataclass
class Module:
    interface: Interface
    fields: list[Variable]
    tables: list[Variable]
    # The fields that only the caller ever touches.
    unread: set[Variable]
    constants: dict[str, Expr]
    helpers: list[Function]
    initialise: Function
    entries: dict[str, Function]
    inputs: dict[str, Variable]
    outputs: dict[str, Variable]

    @property
    def state_bytes(self) -> int:
        return CELL_BYTES * sum(variable.values.size for variable in self.fields)

    @property
    def functions(self) -> list[Function]:
        return [*self.helpers, self.initialise, *self.entries.values()]

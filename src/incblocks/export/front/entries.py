"""The functions that come from no kernel: those that callers see, and the one that starts the state."""

import numpy as np

from incblocks.export.front import folding
from incblocks.export.front.specialiser import Specialiser
from incblocks.export.front.storage import is_uniform
from incblocks.export.front.tree import (
    Expr,
    Function,
    Local,
    Statement,
    Type,
    Variable,
)
from incblocks.export.interface import Entry, Slot
from incblocks.kernels.status import OK


def public_function(entry: Entry, specialiser: Specialiser, variables: dict[str, Variable]) -> Function:
    """It copies its arguments into the state, and then calls its kernel."""
    kernel, _ = specialiser.call(entry.kernel, list(entry.arguments))
    function = Function(entry.name, entry.comment, returns=Type.INT, is_public=True)
    for slot in entry.inputs:
        function.parameters.append(_copy_in(slot, variables[slot.name], function.body))
    call = Expr("call", Type.INT, ref=kernel)
    if kernel.returns:
        function.body.append(Statement("return", [call]))
    else:
        function.body += [
            Statement("do", [call]),
            Statement("return", [kernel.constant_result or folding.const(OK, "OK")]),
        ]
    return function


def initialiser(fields: list[Variable]) -> Function:
    stores = [store for field in fields for store in _initial_stores(field)]
    return Function("initialise", body=stores, reads_state=True, writes_state=True)


def _copy_in(slot: Slot, variable: Variable, body: list[Statement]) -> Local | Variable:
    if not variable.shape:
        parameter = Local(slot.name, Type.FLOAT)
        body.append(
            Statement("assign", [Expr("element", Type.FLOAT, ref=variable), folding.read_local(parameter)])
        )
        return parameter
    source = Variable(slot.name, Type.FLOAT, variable.values.ravel(), is_parameter=True)
    body.append(_filling(variable, variable.shape, source))
    return source


def _filling(variable: Variable, shape: tuple[int, ...], source: Variable | Expr) -> Statement:
    """Loops that fill a variable's leading part with one value, or row by row from a flat array."""
    counters = [Local(name, Type.INDEX) for name in "ijk"[: len(shape)]]
    indices = list(map(folding.read_local, counters))
    position = folding.as_index(folding.flat_position(indices, shape))
    value = source if isinstance(source, Expr) else Expr("element", source.type, (position,), source)
    subscripts = list(map(folding.as_index, indices))
    statement = Statement("assign", [Expr("element", variable.type, tuple(subscripts), variable), value])
    for subscript, size in reversed(list(zip(subscripts, shape, strict=True))):
        bounds = [folding.as_index(folding.const(bound)) for bound in (0, size)]
        statement = Statement("for", [subscript, *bounds], [statement])
    return statement


def _initial_stores(variable: Variable) -> list[Statement]:
    """What turns a zeroed field into the live one."""
    values = variable.values
    is_set = (values != 0) | np.signbit(values)
    if not is_set.any():
        return []
    if is_uniform(values):
        return [_filling(variable, values.shape, folding.const(values.flat[0].item()))]
    leading = values[: np.nonzero(is_set)[0].max() + 1]
    table = Variable(f"initial_{variable.name}", variable.type, leading, is_table=True)
    return [_filling(variable, leading.shape, table)]

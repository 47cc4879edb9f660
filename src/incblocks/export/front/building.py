"""From an interface on a live state to a module, through each of the front end's passes in turn."""

from incblocks.export.front.entries import initialiser, public_function
from incblocks.export.front.module import Module
from incblocks.export.front.naming import name_everything
from incblocks.export.front.narrowing import narrow
from incblocks.export.front.pruning import prune, variables_read
from incblocks.export.front.scopes import declare_locals
from incblocks.export.front.specialiser import Specialiser
from incblocks.export.front.storage import Storage
from incblocks.export.front.tree import (
    Function,
    Variable,
    exprs_in,
)
from incblocks.export.interface import Interface
from incblocks.kernels.runtime.records import Record
from incblocks.learners.options import within_limit

# About 40 MB of source. Compilers need gigabytes not far beyond it.
MAX_NUMBERS = 2_000_000


def build_module(interface: Interface, has_conditional: bool) -> Module:
    """`has_conditional` says whether the target has an expression for choosing between two values."""
    storage = Storage()
    slots = [*interface.outputs, *(slot for entry in interface.entries for slot in entry.inputs)]
    pinned = {slot.name: storage.pin(slot.place, slot.name, slot.is_list) for slot in slots}
    for name, value in interface.names:
        if isinstance(value, Record):
            storage.name_fields(value, name)
        else:
            storage.name(value, name)
    while True:
        specialiser = Specialiser(storage, has_conditional)
        entries = {entry.name: public_function(entry, specialiser, pinned) for entry in interface.entries}
        if storage.settle():
            break
    functions = prune(list(entries.values()), set(pinned.values()))
    narrow(functions)
    used = dict.fromkeys([*pinned.values(), *_variables_in(functions)])
    fields = [variable for variable in used if variable.is_field]
    initialise = initialiser(fields)
    outputs = {slot.name: pinned[slot.name] for slot in interface.outputs}
    for variable in outputs.values():
        variable.is_output = True
    module = Module(
        interface=interface,
        fields=fields,
        tables=[variable for variable in _variables_in([*functions, initialise]) if variable.is_table],
        unread=set(fields) - variables_read(functions),
        constants={
            expr.name: expr for function in functions for expr in exprs_in(function.body) if expr.name
        },
        helpers=[function for function in functions if not function.is_public],
        initialise=initialise,
        entries=entries,
        inputs={name: variable for name, variable in pinned.items() if name not in outputs},
        outputs=outputs,
    )
    within_limit(
        sum(table.values.size for table in module.tables), MAX_NUMBERS, "numbers in an export's source"
    )
    for function in module.functions:
        declare_locals(function)
    name_everything(module)
    return module


def _variables_in(functions: list[Function]) -> list[Variable]:
    return list(
        dict.fromkeys(e.ref for function in functions for e in exprs_in(function.body) if e.op == "element")
    )

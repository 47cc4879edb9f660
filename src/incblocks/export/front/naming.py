"""Gives everything in a program a name that is its own, and as near as may be to the kernel's."""

from collections import Counter

from incblocks.export.front.module import Module
from incblocks.export.front.names import Names
from incblocks.export.front.tree import (
    Function,
    Statement,
    Variable,
    exprs_in,
    statements_in,
)


def name_everything(module: Module) -> None:
    # In C, the public names have the export's own in front.
    in_c = ["state", "init", "label_code", "label_name", *module.entries]
    shared = Names("kernel", frozenset(f"{module.interface.name}_{name}" for name in in_c))
    # Public names first, so that they stay as the interface gave them.
    public: list[Function | Variable] = [*module.entries.values(), *module.outputs.values()]
    for item in public:
        item.name = shared.claim(item.name)
    copies = Counter(function.name for function in module.functions)
    for helper in module.helpers:
        helper.name = shared.claim(
            f"{helper.name}_{helper.qualifier}" if copies[helper.name] > 1 else helper.name
        )
    for table in module.tables:
        table.name = shared.claim(f"{table.name}_table")
    fields = Names("field", frozenset(shared.taken))
    callable_names = frozenset(shared.taken - {output.name for output in module.outputs.values()})
    for field in module.fields:
        field.name = field.name if field.is_output else fields.claim(field.name)
    for function in module.functions:
        _name_locals(function, callable_names)


def _name_locals(function: Function, taken: frozenset[str]) -> None:
    names = Names("value", taken)
    counters = {s.exprs[0].ref for s in statements_in(function.body) if s.op == "for"}
    variables = [expr.ref for expr in exprs_in(function.body) if expr.op == "local"]
    for local in dict.fromkeys([*function.parameters, *variables]):
        if local not in counters:
            local.name = names.claim(local.name)
    _name_counters(function.body, taken | names.taken)


def _name_counters(body: list[Statement], taken: frozenset[str]) -> None:
    """A counter lives only in its loop, so the next loop may use its name again."""
    for statement in body:
        inner = taken
        if statement.op == "for":
            counter = statement.exprs[0].ref
            counter.name = Names("value", taken).claim(counter.name)
            inner = taken | {counter.name}
        _name_counters(statement.body, inner)
        _name_counters(statement.orelse, inner)

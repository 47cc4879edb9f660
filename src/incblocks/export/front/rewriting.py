"""Small rewrites of the statements just made, so that they read as a person would have written them."""

from incblocks.export.front.tree import Expr, Local, Statement, Type, exprs_in


def passes_a_choice(body: list[Statement], counter: Local) -> bool:
    """Whether each turn passes a kernel its own entry of an integer option, such as a metric's code.

    Written out turn by turn, only the choices that were made remain.
    """
    arguments = (argument for expr in exprs_in(body) if expr.op == "call" for argument in expr.args)
    return any(
        entry.op == "element"
        and entry.type is Type.INT
        and entry.ref.is_table
        and entry.args[0].ref is counter
        for entry in arguments
    )


def unheld(block: list[Statement], value: Expr, target: Expr) -> Expr:
    """A call that the block has only just held needs no local of its own, if it is going into another."""
    last = block[-1] if block and target.op == "local" else None
    if last and last.op == "assign" and last.exprs[0] is value and last.exprs[1].op == "call":
        return block.pop().exprs[1]
    return value


def returned(block: list[Statement], value: Expr) -> Expr:
    """A local that the block has only just assigned need not be, if it is then returned."""
    is_just_assigned = value.op == "local" and block and block[-1].op == "assign"
    return block.pop().exprs[1] if is_just_assigned and block[-1].exprs[0] == value else value


def retarget(block: list[Statement], value: Expr, target: Expr) -> bool:
    """If the block ends by choosing `value` in an if, have each branch assign to `target` itself."""
    if not (block and block[-1].op == "if" and block[-1].orelse):
        return False
    branches = (block[-1].body, block[-1].orelse)
    if not all(branch and branch[-1].op == "assign" and branch[-1].exprs[0] is value for branch in branches):
        return False
    for branch in branches:
        chosen = branch.pop().exprs[1]
        if chosen != target and not retarget(branch, chosen, target):
            chosen = unheld(branch, chosen, target)
            branch.append(Statement("assign", [target, chosen]))
    return True

"""Declares each local in the narrowest block that holds its uses, and says which are assigned twice."""

from incblocks.export.front.tree import Expr, Function, Local, Statement, statements_in


def declare_locals(function: Function) -> None:
    parameters = {parameter for parameter in function.parameters if isinstance(parameter, Local)}
    function.body = _declared(function.body, parameters)


def _declared(body: list[Statement], outer: set[Local]) -> list[Statement]:
    declared = set(outer)
    result = []
    for position, statement in enumerate(body):
        if statement.op == "assign":
            target = statement.exprs[0]
            if target.op == "local" and target.ref not in declared:
                declared.add(target.ref)
                statement = _declaration(statement.exprs, body[position:])
        elif statement.body:
            for target in _targets([statement]):
                if target.ref in statement.carried and target.ref not in declared:
                    declared.add(target.ref)
                    result.append(_declaration([target], body[position:]))
            statement.body = _declared(statement.body, declared)
            statement.orelse = _declared(statement.orelse, declared)
        result.append(statement)
    return result


def _declaration(exprs: list[Expr], scope: list[Statement]) -> Statement:
    _, is_assigned_twice = _assignments(scope, exprs[0].ref, 0)
    return Statement("declare", exprs, is_mutable=is_assigned_twice)


def _targets(body: list[Statement]) -> list[Expr]:
    return [s.exprs[0] for s in statements_in(body) if s.op == "assign" and s.exprs[0].op == "local"]


def _assignments(body: list[Statement], local: Local, count: int) -> tuple[int, bool]:
    """The most times that a path out of the block has assigned the local, and whether any path does it twice."""
    twice = False
    for statement in body:
        if statement.op == "return":
            return 0, twice
        if statement.op == "assign":
            count += statement.exprs[0].ref is local
        elif statement.op == "if":
            branches = [_assignments(branch, local, count) for branch in (statement.body, statement.orelse)]
            count, twice = max(found for found, _ in branches), twice or any(again for _, again in branches)
        elif statement.body:
            after, again = _assignments(statement.body * 2, local, count)
            count, twice = max(count, after), twice or again
        twice = twice or count > 1
    return count, twice

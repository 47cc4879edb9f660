"""Why a fault that survives the suite cannot change an output: by one of three rules, or by a written reason."""

import ast
import copy
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path

from suite.faults.fault import Fault
from suite.faults.functions import keeps_the_functions
from suite.faults.mechanical import KernelPlace, definition_of

_TIES = [{ast.Gt, ast.GtE}, {ast.Lt, ast.LtE}]


def written_reasons() -> dict[str, str]:
    """By each fault's name."""
    document = tomllib.loads(Path(__file__).with_name("equivalents.toml").read_text(encoding="utf-8"))
    return {name: entry["reason"] for entry in document["equivalent"] for name in entry["faults"]}


def rule_for(fault: Fault, package: Path, fields_read: set[str]) -> str:
    """The name of the rule that makes it equivalent, if one does."""
    if not fault.kernel:
        return ""
    before = definition_of(fault.kernel, (package / fault.file).read_bytes())
    after = definition_of(fault.kernel, fault.planted_in(package))
    if _moves_a_tie_between_equals(before, after):
        return "equal branches"
    if fault.file.startswith("kernels/") and _changes_an_unread_field(before, after, fields_read):
        return "unread field"
    return "same function" if keeps_the_functions(fault, package) else ""


def fields_read(package: Path, kernels: Iterable[KernelPlace]) -> set[str]:
    """Every attribute that these kernels read, or that the blocks or diagrams so much as name."""
    trees: list[ast.AST] = [definition_of(each.name, (package / each.file).read_bytes()) for each in kernels]
    targets = {_field_written(node) for tree in trees for node in ast.walk(tree)}
    read = {node.attr for tree in trees for node in _attributes(tree) if node not in targets}
    faces = [path for folder in ("blocks", "diagram") for path in (package / folder).rglob("*.py")]
    return read | {node.attr for path in faces for node in _attributes(ast.parse(path.read_bytes()))}


def _attributes(tree: ast.AST) -> Iterator[ast.Attribute]:
    return (node for node in ast.walk(tree) if isinstance(node, ast.Attribute))


def _field_written(node: ast.AST) -> ast.Attribute | None:
    match node:
        case ast.Assign(targets=[target]) | ast.AugAssign(target=target):
            whole = target.value if isinstance(target, ast.Subscript) else target
            return whole if isinstance(whole, ast.Attribute) else None
    return None


def _statements(function: ast.FunctionDef) -> list[ast.stmt]:
    return [node for node in ast.walk(function) if isinstance(node, ast.stmt) and not hasattr(node, "body")]


def _changes_an_unread_field(before: ast.FunctionDef, after: ast.FunctionDef, read: set[str]) -> bool:
    """The statement must call nothing, since a call could have other effects."""
    return any(
        (field := _field_written(old)) is not None
        and field.attr not in read
        and not any(isinstance(node, ast.Call) for node in ast.walk(old))
        for old, new in zip(_statements(before), _statements(after), strict=True)
        if ast.dump(old) != ast.dump(new)
    )


def _moves_a_tie_between_equals(before: ast.FunctionDef, after: ast.FunctionDef) -> bool:
    """As in `a if a > b else b`, whose branches agree when a is b."""
    for old, new in zip(ast.walk(before), ast.walk(after), strict=False):
        match old, new:
            case (
                ast.IfExp(ast.Compare(left, [was], [right]), body, orelse),
                ast.IfExp(ast.Compare(ops=[now])),
            ) if {type(was), type(now)} in _TIES:
                return _value_at(body, left, right) == _value_at(orelse, left, right)
    return False


def _value_at(branch: ast.expr, old: ast.expr, new: ast.expr) -> object:
    """With `new` for `old`: a number if only numbers are left, and otherwise its text."""

    class Substitution(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            return new if ast.dump(node) == ast.dump(old) else self.generic_visit(node)

    text = ast.unparse(Substitution().visit(copy.deepcopy(branch)))
    try:
        return eval(text, {"__builtins__": {}})
    except (NameError, ZeroDivisionError):
        return text

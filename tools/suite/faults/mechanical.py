"""Every changed operator, constant or boundary and every dropped statement in a kernel, and a seeded draw from them."""

import ast
import copy
import hashlib
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from suite.faults.fault import Fault

_SWAPS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult,),
    ast.FloorDiv: (ast.Mod,),
    ast.Mod: (ast.FloorDiv,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    # The boundary moved, and the test reversed.
    ast.Lt: (ast.LtE, ast.GtE),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.LtE),
    ast.GtE: (ast.Gt, ast.Lt),
}
# Cases were written for what these draws found. Each is a seed, and the share of all faults that it reached.
_STUDIED = {7: 0.085, 101: 0.085, 102: 0.55}


class KernelPlace(NamedTuple):
    file: str
    name: str
    # The named floating-point constants that it reads.
    constants: frozenset[str]


def definition_of(name: str, source: bytes) -> ast.FunctionDef:
    (found,) = (
        node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef) and node.name == name
    )
    return found


def faults_in(package: Path, kernel: KernelPlace) -> Iterator[Fault]:
    source = (package / kernel.file).read_bytes()
    line_starts = [0, 0, *itertools.accumulate(map(len, source.splitlines(keepends=True)))]
    function = definition_of(kernel.name, source)
    seen: Counter[str] = Counter()
    for node, context, first_line in _nodes(function.body):
        for changed in _changes(node, kernel.constants):
            text = ast.unparse(changed)
            name = f"{kernel.name}: {ast.unparse(node)} → {text}"
            if context:
                name += f", in {context}"
            seen[name] += 1
            yield Fault(
                name if seen[name] == 1 else f"{name} ({seen[name]})",
                kernel.file,
                line_starts[node.lineno] + node.col_offset,
                line_starts[node.end_lineno] + node.end_col_offset,
                text if isinstance(node, ast.stmt) else f"({text})",
                frozenset((kernel.file, line) for line in range(first_line, node.end_lineno + 1)),
                kernel.name,
            )


def draw(faults: Iterable[Fault], count: int, seed: int) -> list[Fault]:
    """By a hash of each name, so that editing one kernel does not reshuffle the faults in the others."""
    return sorted(faults, key=lambda fault: _place(fault, seed))[:count]


def is_held_out(fault: Fault) -> bool:
    return all(_place(fault, seed) >= share for seed, share in _STUDIED.items())


def _place(fault: Fault, seed: int) -> float:
    """How far along that seed's draw it comes, from 0 to 1."""
    return int.from_bytes(hashlib.sha256(f"{seed} {fault.name}".encode()).digest()[:8]) / 2.0**64


def _nodes(
    nodes: Iterable[ast.AST], parent: ast.AST | None = None, line: int = 0
) -> Iterator[tuple[Any, str, int]]:
    """Each node, for a bare number or name the text around it, and the line where its statement starts."""
    for node in nodes:
        # A changed index mostly reads out of bounds, which any case would catch.
        if isinstance(parent, ast.Subscript) and node is parent.slice:
            continue
        is_bare = isinstance(node, ast.Constant | ast.Name)
        line = node.lineno if isinstance(node, ast.stmt) else line
        yield node, ast.unparse(parent).partition("\n")[0] if parent and is_bare else "", line
        yield from _nodes(ast.iter_child_nodes(node), node, line)


def _changes(node: ast.AST, constants: frozenset[str]) -> Iterator[ast.AST]:
    if _only_has_an_effect(node):
        yield ast.Pass()
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (_with(node, op=other()) for other in _SWAPS.get(type(op), ()))
        case ast.Compare(ops=[relation]):
            yield from (_with(node, ops=[other()]) for other in _SWAPS.get(type(relation), ()))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(number) | float(number)):
            yield ast.Constant(number + 1 if number + 1 != number else 2 * number)
        case ast.Name(id=name) if name in constants:
            yield ast.BinOp(ast.Constant(2.0), ast.Mult(), node)
        case ast.Call(func=ast.Name(id="min" | "max" as name)):
            yield _with(node, func=ast.Name("max" if name == "min" else "min"))
        case ast.Call(func=ast.Name(id="abs"), args=[argument]):
            yield argument
        case ast.Call(func=ast.Name(id="range"), args=[*start, stop]):
            yield _with(node, args=[*start, ast.BinOp(stop, ast.Sub(), ast.Constant(1))])


def _only_has_an_effect(node: ast.AST) -> bool:
    """Dropping a statement that defines a name would only crash."""
    match node:
        case ast.AugAssign() | ast.Assign(targets=[ast.Subscript() | ast.Attribute()]) | ast.Expr(ast.Call()):
            return True
    return False


def _with(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed

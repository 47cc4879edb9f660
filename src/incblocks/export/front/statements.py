"""Translates a kernel's statements, following which names hold constants through its branches and loops."""

import ast
import math
from typing import Any

from incblocks.errors import ExportError
from incblocks.export.front import folding
from incblocks.export.front.expressions import OPERATORS, Expressions, reads_state
from incblocks.export.front.folding import NotPortableError
from incblocks.export.front.rewriting import passes_a_choice, retarget, returned, unheld
from incblocks.export.front.storage import Storage
from incblocks.export.front.syntax import assigned_in, counters_in
from incblocks.export.front.tree import (
    Expr,
    Local,
    Statement,
    Type,
    ends_in_return,
)
from incblocks.export.interface import Place
from incblocks.kernels.runtime.marks import Kernel

_MOST_TURNS_TO_UNROLL = 8


class Statements(Expressions):
    def __init__(self, kernel: Kernel, storage: Storage, has_conditional: bool) -> None:
        super().__init__(kernel, storage, has_conditional)
        self.locals: dict[str, Local] = {}

    def error(self, node: ast.stmt, reason: str) -> ExportError:
        code = self.kernel.__code__
        place = f"{code.co_filename}, line {code.co_firstlineno + node.lineno - 1}"
        return ExportError(f"{place}: the kernel {self.kernel.__name__} leaves the portable subset: {reason}")

    def statements(self, nodes: list[ast.stmt]) -> None:
        for node in nodes:
            if ends_in_return(self.block):
                return
            try:
                self._statement(node)
            except NotPortableError as error:
                raise self.error(node, str(error)) from None

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(value=ast.Constant(value=str())) | ast.Pass():
                pass
            case ast.Expr(value=ast.Call() as call):
                self.value(call)
            case ast.Assign(targets=[target], value=value):
                self._assign(target, self.value(value))
            case ast.AugAssign(target, op, value) if type(op) in OPERATORS:
                self._update(target, OPERATORS[type(op)], value)
            case ast.Return(value=value):
                self.block.append(
                    Statement("return", [returned(self.block, self.scalar(value))] if value else [])
                )
            case ast.If():
                self._if(node)
            case ast.For(
                ast.Name(id=name), ast.Call(ast.Name(id="range"), [_] | [_, _] as bounds, []), _, []
            ):
                self._for(node, name, [folding.const(0), *self.scalars(bounds)][-2:])
            case ast.While(test, _, []):
                self._while(node, test)
            case _:
                raise NotPortableError(
                    f"`{ast.unparse(node).splitlines()[0]}` is not a statement of the subset"
                )

    def _assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name) and value is not None:
            self.bind(target.id, value)
        elif isinstance(target, ast.Attribute | ast.Subscript) and isinstance(value, Expr):
            with self.nested() as effects:
                place, indices = self.place(target, to_write=True)
            (value,) = self.ahead_of(effects, [value])
            self._write(place, indices, value)
        else:
            raise NotPortableError(f"`{ast.unparse(target)}` cannot be given this value")

    def _update(self, target: ast.expr, op: str, node: ast.expr) -> None:
        if not isinstance(target, ast.Subscript):
            self._assign(target, folding.binary(op, *self.scalars([target, node])))
            return
        # The subscripts are worked out once, and the old value is read before the operand can change it.
        place, indices = self.place(target, to_write=True)
        with self.nested() as effects:
            operand = self.scalar(node)
        old, *indices = self.ahead_of(effects, [self.storage.read(place, indices), *indices])
        self._write(place, indices, folding.binary(op, old, operand))

    def _write(self, place: Place, indices: list[Expr], value: Expr) -> None:
        if store := self.storage.write(place, indices, value):
            self._store(*store)

    def bind(self, name: str, value: Any) -> None:
        if isinstance(value, Expr):
            local = self.locals.setdefault(name, Local(name, value.type))
            value = folding.widened(value, local.type, f"every value of {name}")
            if not (value.is_const and local.type is Type.INT and self.known.get(name) == value):
                self._store(folding.read_local(local), value)
            value = value if value.is_const else folding.read_local(local)
        self.known[name] = value

    def _store(self, target: Expr, value: Expr) -> None:
        if target != value and not retarget(self.block, value, target):
            value = unheld(self.block, value, target)
            self.block.append(Statement("assign", [target, value]))

    def _branch(self, nodes: list[ast.stmt], known: dict[str, Any]) -> tuple[list[Statement], dict[str, Any]]:
        self.known = dict(known)
        with self.nested() as block:
            self.statements(nodes)
        return block, self.known

    def _if(self, node: ast.If) -> None:
        test = self.condition(node.test)
        if test.is_const:
            self.statements(node.body if test.ref else node.orelse)
            return
        before = self.known
        body, first = self._branch(node.body, before | self._implied_by(test))
        orelse, second = self._branch(node.orelse, before | self._implied_by(folding.negation(test)))
        self.block.append(Statement("if", [test], body, orelse))
        if ends_in_return(body) or ends_in_return(orelse):
            self.known = second if ends_in_return(body) else first
            return
        self.known = {}
        for name in first.keys() & second.keys():
            if first[name] is second[name]:
                self.known[name] = first[name]
            elif isinstance(first[name], Expr) and isinstance(second[name], Expr):
                self.known[name] = folding.read_local(self.locals[name])

    def _implied_by(self, test: Expr) -> dict[str, Expr]:
        """Where `status == OK` holds, status is a constant."""
        if not (test.op == "==" and test.args[0].op == "local" and test.args[1].is_const):
            return {}
        local = test.args[0].ref
        is_named = local.type is Type.INT and self.locals.get(local.name) is local
        return {local.name: test.args[1]} if is_named else {}

    def _forget_constants(self, loop: ast.stmt) -> None:
        # Python leaves a counter's last value in its name, for the next turn of an outer loop to see.
        self.known = {name: value for name, value in self.known.items() if name not in counters_in(loop)}
        for name in assigned_in(loop) & self.known.keys():
            if name not in self.locals:
                raise NotPortableError(
                    f"`{name}` stands for a record, an array or a counter, and a loop cannot change it"
                )
            self.known[name] = folding.read_local(self.locals[name])

    def _for(self, node: ast.For, name: str, bounds: list[Expr]) -> None:
        start, stop = bounds
        if name in assigned_in(node):
            raise NotPortableError(f"the counter `{name}` is assigned to")
        for bound in bounds:
            folding.require(bound, Type.INT, "a loop's bound")
        if start.is_const and start.ref < 0:
            raise NotPortableError("a loop cannot start below 0")
        num_turns = stop.ref - start.ref if start.is_const and stop.is_const else math.inf
        if num_turns <= 1:
            self._unrolled(node, name, range(start.ref, stop.ref))
            return
        at_start = dict(self.known)
        changing = [self.locals[other] for other in assigned_in(node) & self.locals.keys()]
        # Python reads a loop's bound once, and C at every turn.
        if reads_state(stop) or any(part.ref in changing for part in stop.walk()):
            stop = self.held(stop, f"{name}_stop")
        self._forget_constants(node)
        counter = Local(name, Type.INDEX)
        before = self.known
        body, _ = self._branch(node.body, {**before, name: folding.read_local(counter)})
        if num_turns <= _MOST_TURNS_TO_UNROLL and passes_a_choice(body, counter):
            self.known = at_start
            self._unrolled(node, name, range(start.ref, stop.ref))
            return
        self.known = before
        header = [Expr("local", Type.INDEX, ref=counter), folding.as_index(start), folding.as_index(stop)]
        self.block.append(Statement("for", header, body))

    def _unrolled(self, node: ast.For, name: str, turns: range) -> None:
        for turn in turns:
            self.known[name] = folding.const(turn)
            self.statements(node.body)
        self.known.pop(name, None)

    def _while(self, node: ast.While, test_node: ast.expr) -> None:
        self._forget_constants(node)
        before = self.known
        with self.nested() as effects:
            test = self.condition(test_node)
        self.block += effects
        if test.is_const and test.ref:
            raise NotPortableError("a while's test must be able to fail")
        if test.is_const:
            return
        test = self.held(test, "goes_on") if effects else test
        body, _ = self._branch(node.body, before)
        if effects and not ends_in_return(body):
            # A test that needs statements is worked out before the loop, and again at the end of each turn.
            with self.nested() as again:
                value = self.condition(test_node)
            body += [*again, Statement("assign", [test, value])]
        self.block.append(Statement("while", [test], body))
        self.known = before

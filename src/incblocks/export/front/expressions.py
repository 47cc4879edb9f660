"""Translates a kernel's expressions. Records and arrays are resolved here, so only scalars remain."""

import ast
import builtins
import contextlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np

from incblocks.export.front import folding
from incblocks.export.front.folding import NotPortableError
from incblocks.export.front.storage import Storage
from incblocks.export.front.tree import Expr, Local, Statement, Type
from incblocks.export.interface import Place, Scalar
from incblocks.kernels.runtime import marks
from incblocks.kernels.runtime.marks import Kernel
from incblocks.kernels.runtime.records import Record, Role

OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
}
_BUILTINS = (abs, min, max, int, float, bool, *folding.PRIMITIVES)


class Expressions(ABC):
    def __init__(self, kernel: Kernel, storage: Storage, has_conditional: bool) -> None:
        self.kernel = kernel
        self.storage = storage
        self.has_conditional = has_conditional
        # What each name stands for here: an expression, a record or an array.
        self.known: dict[str, Any] = {}
        self.block: list[Statement] = []

    @abstractmethod
    def call_kernel(self, kernel: Kernel, arguments: list[Any]) -> Expr | None: ...

    @contextlib.contextmanager
    def nested(self) -> Iterator[list[Statement]]:
        outer, self.block = self.block, []
        yield self.block
        self.block = outer

    def held(self, value: Expr, name: str) -> Expr:
        """Evaluate now, into a new local."""
        target = Expr("local", value.type, ref=Local(name, value.type))
        self.block.append(Statement("assign", [target, value]))
        return target

    def scalar(self, node: ast.expr) -> Expr:
        return _require_scalar(self.value(node), node)

    def condition(self, node: ast.expr) -> Expr:
        return folding.require(self.scalar(node), Type.BOOL, "a condition")

    def value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=bool() | int() | float() as number):
                return folding.const(number)
            case ast.Name(id=name):
                return self._named(name)
            case ast.Subscript(
                value=ast.Attribute(value=owner, attr="shape"), slice=ast.Constant(value=int(axis))
            ) if axis < self._array(owner).ndim:
                return folding.const(self._array(owner).shape[axis])
            case ast.Attribute() | ast.Subscript():
                place, indices = self.place(node)
                is_whole = isinstance(node, ast.Attribute) and not isinstance(place, Scalar)
                return place if is_whole else self.storage.read(place, indices)
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in OPERATORS:
                return folding.binary(OPERATORS[type(op)], *self.scalars([left, right]))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return folding.minus(self.scalar(operand))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return folding.negation(self.condition(operand))
            case ast.BoolOp(op=connective, values=operands):
                result = self.condition(operands[0])
                for operand in operands[1:]:
                    result = self._short_circuit(
                        "and" if isinstance(connective, ast.And) else "or", result, operand
                    )
                return result
            case ast.IfExp(test, then, otherwise):
                return self._choice(self.condition(test), then, otherwise)
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._call(name, arguments)
        raise NotPortableError(f"`{ast.unparse(node)}` is not an expression of the subset")

    def place(self, node: ast.Attribute | ast.Subscript, to_write: bool = False) -> tuple[Place, list[Expr]]:
        if isinstance(node, ast.Subscript):
            subscripts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            if any(isinstance(subscript, ast.UnaryOp) for subscript in subscripts):
                raise NotPortableError("a negative subscript counts from the end only in Python")
            return self._array(node.value), self.scalars(subscripts)
        record = self.value(node.value)
        fields = {field.name: field for field in record.fields} if isinstance(record, Record) else {}
        if node.attr not in fields:
            raise NotPortableError(f"`{ast.unparse(node)}` is not a declared field")
        field = fields[node.attr]
        is_scalar = not field.shape and field.role is not Role.PART
        if to_write and (field.role is Role.OPTION or not is_scalar):
            raise NotPortableError(f"`{ast.unparse(node)}` cannot be assigned to")
        return Scalar(record, node.attr) if is_scalar else getattr(record, node.attr), []

    def scalars(self, nodes: list[ast.expr]) -> list[Expr]:
        return [
            _require_scalar(value, node) for value, node in zip(self._in_order(nodes), nodes, strict=True)
        ]

    def _in_order(self, nodes: list[ast.expr]) -> list[Any]:
        """Left to right: whatever reads the state is held before a later operand can change it."""
        values: list[Any] = []
        for node in nodes:
            with self.nested() as effects:
                value = self.value(node)
            values = [*self.ahead_of(effects, values), value]
        return values

    def ahead_of(self, effects: list[Statement], values: list[Any]) -> list[Any]:
        """Run the effects, and give the values as they were before them."""
        if effects:
            values = [self.held(value, "operand") if reads_state(value) else value for value in values]
            self.block += effects
        return values

    def _array(self, node: ast.expr) -> Any:
        array = self.value(node)
        if not isinstance(array, np.ndarray):
            raise NotPortableError(f"`{ast.unparse(node)}` is not an array")
        return array

    def _named(self, name: str) -> Any:
        if name in self.known:
            return self.known[name]
        value = self.kernel.__globals__.get(name)
        if name in self.kernel.__code__.co_varnames or not isinstance(value, int | float):
            raise NotPortableError(
                f"`{name}` is neither a numeric constant, nor given one kind of value on every path"
            )
        return folding.const(value, name)

    def _call(self, name: str, nodes: list[ast.expr]) -> Expr | None:
        function: Any = self.kernel.__globals__.get(name, getattr(builtins, name, None))
        if any(function is builtin for builtin in _BUILTINS):
            return folding.builtin(function, self.scalars(nodes))
        if not marks.is_kernel(function):
            raise NotPortableError(f"`{name}` is not a kernel")
        return self.call_kernel(function, self._in_order(nodes))

    def _short_circuit(self, op: str, left: Expr, node: ast.expr) -> Expr:
        if left.is_const:
            return self.condition(node) if left.ref == (op == "and") else left
        with self.nested() as effects:
            right = self.condition(node)
        if not effects:
            return folding.logical(op, left, right)
        result = self.held(left, "holds")
        effects.append(Statement("assign", [result, right]))
        self.block.append(Statement("if", [result if op == "and" else folding.negation(result)], effects))
        return result

    def _choice(self, test: Expr, then_node: ast.expr, otherwise_node: ast.expr) -> Expr:
        if test.is_const:
            return self.scalar(then_node if test.ref else otherwise_node)
        with self.nested() as then_block:
            then = self.scalar(then_node)
        with self.nested() as otherwise_block:
            otherwise = self.scalar(otherwise_node)
        then, otherwise = folding.alike(then, otherwise)
        chosen = folding.conditional(test, then, otherwise)
        if not (then_block or otherwise_block) and (self.has_conditional or chosen.op != "if"):
            return chosen
        result = Expr("local", then.type, ref=Local("chosen", then.type))
        then_block.append(Statement("assign", [result, then]))
        otherwise_block.append(Statement("assign", [result, otherwise]))
        self.block.append(Statement("if", [test], then_block, otherwise_block))
        return result


def reads_state(value: Any) -> bool:
    return isinstance(value, Expr) and any(part.op in ("element", "call") for part in value.walk())


def _require_scalar(value: Any, node: ast.expr) -> Expr:
    if not isinstance(value, Expr):
        raise NotPortableError(f"`{ast.unparse(node)}` is not a number")
    return value

"""A formula as a restricted syntax tree, worked out with NumPy.

Nothing is ever executed: `evaluate` walks the tree, and knows only arithmetic, comparisons and a few functions.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from blockproof.signals import Array

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{
        name: getattr(np, name)
        for name in [
            "exp",
            "log",
            "log2",
            "log10",
            "log1p",
            "sqrt",
            "abs",
            "sign",
            "floor",
            "ceil",
            "sin",
            "cos",
            "tan",
            "tanh",
        ]
    },
    "ln": np.log,
}
_EXTREMES = {"max": (np.maximum, np.max), "min": (np.minimum, np.min)}
FUNCTION_NAMES = frozenset({*_FUNCTIONS, *_EXTREMES})
CONSTANTS = {"e": np.e, "pi": np.pi, "π": np.pi}
_OPERATIONS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}


@dataclass(frozen=True)
class Symbol:
    """``lag`` is how many steps back its index points, or None if it has no index. A ``column`` counts from 1."""

    name: str
    lag: int | None = None
    column: int | None = None


@dataclass(frozen=True)
class Expression:
    """The tree's names are ``_0``, ``_1`` and so on, for each of ``symbols``."""

    tree: ast.expr
    symbols: tuple[Symbol, ...]

    @property
    def compares(self) -> bool:
        return any(isinstance(node, ast.Compare) for node in ast.walk(self.tree))

    @property
    def thresholds(self) -> list[float]:
        """The plain numbers that it compares with."""
        sides = [
            each for node in ast.walk(self.tree) if isinstance(node, ast.Compare) for each in node.comparators
        ]
        return [
            each.value
            for each in sides
            if isinstance(each, ast.Constant) and isinstance(each.value, int | float)
        ]


def of_symbol(name: str, lag: int | None = None) -> Expression:
    return Expression(ast.Name("_0"), (Symbol(name, lag),))


def _combined(operation: type[ast.AST], left: Array, right: Array) -> Array:
    """A row and a column of one length are both taken as rows, and their product is the dot product.

    Other shapes that suit a matrix product, and differ, get one.
    """
    if operation is ast.Mult and left.shape[2] == right.shape[1] > 1 and left.shape[1:] != right.shape[1:]:
        return left @ right
    length = max(left.shape[1:])
    is_crossed = length > 1 and {left.shape[1:], right.shape[1:]} == {(1, length), (length, 1)}
    if is_crossed:
        left, right = (each.reshape(len(each), 1, length) for each in (left, right))
    result: Array = _OPERATIONS[operation](left, right).astype(np.float64)
    return result.sum(axis=2, keepdims=True) if is_crossed and operation is ast.Mult else result


def evaluate(formula: Expression, value_of: Callable[[Symbol], Array]) -> Array:
    """Values are steps × rows × columns. `max` of one argument is the largest in each row."""

    def walk(node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=int() | float() as value):
                return np.full((1, 1, 1), float(value))
            case ast.Name(id=name) if name[0] == "_":
                return value_of(formula.symbols[int(name[1:])])
            case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATIONS:
                return _OPERATIONS[type(op)](walk(operand))
            case (
                ast.BinOp(left=left, op=op, right=right)
                | ast.Compare(left=left, ops=[op], comparators=[right])
            ) if type(op) in _OPERATIONS:
                return _combined(type(op), walk(left), walk(right))
            case ast.Call(func=ast.Name(id=name), args=[_, *_] as arguments, keywords=[]) if (
                name in _EXTREMES
            ):
                pairwise, along = _EXTREMES[name]
                values = [walk(each) for each in arguments]
                return (
                    reduce(pairwise, values) if len(values) > 1 else along(values[0], axis=2, keepdims=True)
                )
            case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if name in _FUNCTIONS:
                return _FUNCTIONS[name](walk(argument))
        raise ValueError("not arithmetic")

    result: Array = walk(formula.tree)
    return result

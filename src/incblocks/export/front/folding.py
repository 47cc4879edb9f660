"""Builds typed expressions, working out at once whatever is constant."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from incblocks.export.front.tree import Expr, Local, Type
from incblocks.kernels.runtime import primitives

COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
ARITHMETIC = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
}
_PYTHON_TYPES = {Type.FLOAT: float, Type.INT: int, Type.BOOL: bool, Type.INDEX: int}
# Each primitive's argument type and result type.
PRIMITIVES: dict[Callable[..., Any], tuple[Type, Type]] = {
    primitives.sqrt: (Type.FLOAT, Type.FLOAT),
    primitives.floor: (Type.FLOAT, Type.FLOAT),
    primitives.power_of_two: (Type.INT, Type.FLOAT),
    primitives.binary_exponent: (Type.FLOAT, Type.INT),
}


class NotPortableError(Exception):
    """Something that does not mean the same in every target. The specialiser adds the line."""


def const(value: Any, name: str = "") -> Expr:
    is_bool = isinstance(value, bool | np.bool_)
    kind = Type.BOOL if is_bool else Type.FLOAT if isinstance(value, float) else Type.INT
    value = _PYTHON_TYPES[kind](value)
    name = name if math.isfinite(value) else ""
    return Expr("const", kind, ref=value, name=name, is_negative_zero=repr(value) == "-0.0")


def read_local(local: Local) -> Expr:
    """Outside a subscript, a counter is an integer like any other."""
    expr = Expr("local", local.type, ref=local)
    return Expr("cast", Type.INT, (expr,)) if local.type is Type.INDEX else expr


def is_counter(expr: Expr) -> bool:
    return expr.op == "cast" and expr.type is Type.INT and expr.args[0].type is Type.INDEX


def as_index(expr: Expr) -> Expr:
    require(expr, Type.INT, "a subscript or a loop's bound")
    return _of_counters(expr) or Expr("cast", Type.INDEX, (expr,))


def _of_counters(expr: Expr) -> Expr | None:
    if expr.is_const and expr.ref >= 0:
        return Expr("const", Type.INDEX, ref=expr.ref)
    if is_counter(expr):
        return expr.args[0]
    if expr.op in ("+", "*"):
        left, right = map(_of_counters, expr.args)
        return Expr(expr.op, Type.INDEX, (left, right)) if left and right else None
    return None


def flat_position(subscripts: list[Expr], shape: tuple[int, ...]) -> Expr:
    """Where an element is when its array is laid out row by row."""
    position = const(0)
    for subscript, size in zip(subscripts, shape, strict=True):
        position = binary("+", binary("*", position, const(size)), subscript)
    return position


def require(expr: Expr, wanted: Type, what: str) -> Expr:
    if expr.type is not wanted:
        raise NotPortableError(
            f"{what} must be {_PYTHON_TYPES[wanted].__name__}, not {_PYTHON_TYPES[expr.type].__name__}"
        )
    return expr


def _require_number(expr: Expr, op: str) -> None:
    if expr.type is Type.BOOL:
        raise NotPortableError(f"{op} does not take a boolean")


def widened(expr: Expr, wanted: Type, what: str) -> Expr:
    """An integer becomes a double where one is wanted. No other conversion is silent."""
    return (
        cast(expr, wanted) if (expr.type, wanted) == (Type.INT, Type.FLOAT) else require(expr, wanted, what)
    )


def cast(expr: Expr, wanted: Type) -> Expr:
    if expr.type is wanted:
        return expr
    if Type.BOOL in (expr.type, wanted):
        raise NotPortableError("a boolean and a number do not convert: compare, or use a conditional")
    if expr.is_const and math.isfinite(expr.ref):
        return const(_PYTHON_TYPES[wanted](expr.ref))
    return Expr("cast", wanted, expr.args if is_counter(expr) else (expr,))


def alike(left: Expr, right: Expr) -> tuple[Expr, Expr]:
    wanted = Type.FLOAT if Type.FLOAT in (left.type, right.type) else left.type
    return widened(left, wanted, "each operand"), widened(right, wanted, "each operand")


def binary(op: str, left: Expr, right: Expr) -> Expr:
    left, right = alike(cast(left, Type.FLOAT) if op == "/" else left, right)
    if op not in ("==", "!="):
        _require_number(left, op)
    if op in COMPARISONS:
        if left.is_const and right.is_const:
            return const(COMPARISONS[op](left.ref, right.ref))
        if left == right:
            return _compared_with_itself(op, left)
        return Expr(op, Type.BOOL, (left, right))
    if op in ("//", "%"):
        require(left, Type.INT, f"each operand of {op}")
        if (left.is_const and left.ref < 0) or (right.is_const and right.ref < 0):
            raise NotPortableError(f"{op} does not take a negative operand")
    if left.is_const and right.is_const and (left.type is Type.FLOAT or right.ref or op not in ("//", "%")):
        with np.errstate(all="ignore"):
            return const(
                ARITHMETIC[op](np.float64(left.ref) if left.type is Type.FLOAT else left.ref, right.ref)
            )
    # Adding 0.0 is not neutral, since it changes the sign of -0.0.
    neutral = 1 if op in ("*", "/", "//") else 0 if op in ("+", "-") and left.type is Type.INT else None
    if right.is_const and right.ref == neutral:
        return left
    if left.is_const and left.ref == neutral and op in ("+", "*"):
        return right
    return Expr(op, left.type, (left, right))


def _compared_with_itself(op: str, value: Expr) -> Expr:
    if value.type is not Type.FLOAT or op in ("<", ">"):
        return const(COMPARISONS[op](0, 0))
    is_nan = Expr("isnan", Type.BOOL, (value,))
    return is_nan if op == "!=" else negation(is_nan)


def minus(expr: Expr) -> Expr:
    _require_number(expr, "-")
    return const(-expr.ref) if expr.is_const else Expr("neg", expr.type, (expr,))


def negation(expr: Expr) -> Expr:
    require(expr, Type.BOOL, "a condition")
    if expr.op in ("==", "!="):
        return Expr("!=" if expr.op == "==" else "==", Type.BOOL, expr.args)
    if expr.is_const:
        return const(not expr.ref)
    return expr.args[0] if expr.op == "not" else Expr("not", Type.BOOL, (expr,))


def logical(op: str, left: Expr, right: Expr) -> Expr:
    """Neither side has effects, so either may be dropped."""
    for one, other in ((left, right), (right, left)):
        if one.is_const:
            return other if one.ref == (op == "and") else one
    return Expr(op, Type.BOOL, (left, right))


def conditional(test: Expr, then: Expr, otherwise: Expr) -> Expr:
    if then == otherwise:
        return then
    if test.op == "==" and test.args == (otherwise, then) and then.type is Type.INT:
        return otherwise
    if then.type is Type.BOOL and then.is_const:
        return logical("or", test, otherwise) if then.ref else logical("and", negation(test), otherwise)
    if then.type is Type.BOOL and otherwise.is_const:
        return logical("or", negation(test), then) if otherwise.ref else logical("and", test, then)
    return Expr("if", then.type, (test, then, otherwise))


def builtin(function: Callable[..., Any], arguments: list[Expr]) -> Expr:
    name = function.__name__
    if len(arguments) != (2 if function in (min, max) else 1):
        raise NotPortableError(f"{name} has the wrong number of arguments")
    if function in (float, int, bool):
        return cast(arguments[0], {float: Type.FLOAT, int: Type.INT, bool: Type.BOOL}[function])
    if function in PRIMITIVES:
        takes, gives = PRIMITIVES[function]
        return Expr(name, gives, (widened(arguments[0], takes, f"the argument of {name}"),))
    operands = alike(*arguments) if len(arguments) == 2 else tuple(arguments)
    _require_number(operands[0], name)
    if all(operand.is_const for operand in operands):
        return const(function(*(operand.ref for operand in operands)))
    return Expr(name, operands[0].type, operands)

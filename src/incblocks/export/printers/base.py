"""Prints the front end's program in C's manner. Each language overrides what it writes differently."""

import math
import textwrap
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from incblocks.export.front.folding import ARITHMETIC, COMPARISONS, is_counter
from incblocks.export.front.module import Module
from incblocks.export.front.tree import Expr, Function, Local, Statement, Type, Variable
from incblocks.kernels.status import NAMES as STATUS_NAMES

INDENT = "    "
WIDTH = 100
CHOICE, OR, AND, COMPARE, SUM, PRODUCT, UNARY, ATOM = range(8)
_LEVELS = {"or": OR, "and": AND, "+": SUM, "-": SUM} | dict.fromkeys(COMPARISONS, COMPARE)

# Text, with how tightly it binds.
Printed = tuple[str, int]


def comment_lines(text: str, mark: str) -> list[str]:
    """For our own text only. It is cut down to ASCII, which every compiler reads."""
    plain = unicodedata.normalize("NFKD", text.replace("×", "x").replace("−", "-").replace("–", "-"))
    return [f"{mark} {line}" for line in textwrap.wrap(plain.encode("ascii", "ignore").decode(), WIDTH - 8)]


def indented(lines: Iterator[str]) -> Iterator[str]:
    return (INDENT + line for line in lines)


class Printer(ABC):
    HAS_CONDITIONAL: ClassVar[bool] = True
    HAS_TABLES_IN_CAPITALS: ClassVar[bool] = True
    # It stays empty where locals have no declared type.
    TYPES: ClassVar[Mapping[Type, str]] = {}
    # Formats, by operation. One for a single result type has that type's name after a colon.
    BUILTINS: ClassVar[Mapping[str, str]]
    OPERATORS: ClassVar[Mapping[str, str]] = {"and": "&&", "or": "||", "not": "!", "//": "/"}
    # False, true, NaN and infinity.
    WORDS: ClassVar[tuple[str, str, str, str]]
    COMMENT: ClassVar[str] = "//"
    END: ClassVar[str] = ";"
    IF: ClassVar[str] = "if ({}) {{"
    ELSE_IF: ClassVar[str] = "}} else if ({}) {{"
    ELSE: ClassVar[str] = "} else {"
    WHILE: ClassVar[str] = "while ({}) {{"
    FOR: ClassVar[str] = "for (int {0} = {1}; {0} < {2}; {0}++) {{"
    CLOSE: ClassVar[tuple[str, ...]] = ("}",)
    CAST: ClassVar[str] = "({}){}"

    def __init__(self, module: Module) -> None:
        self.module = module
        # The operations that have been printed, so that only the support code which is needed goes out.
        self.used: set[str] = set()

    @abstractmethod
    def signature(self, function: Function) -> str: ...

    @abstractmethod
    def field(self, variable: Variable) -> str:
        """How a function reaches a field of the state."""

    @abstractmethod
    def string(self, text: str) -> str:
        """A literal that no text can break out of."""

    def name(self, item: Local | Variable | Function) -> str:
        return item.name

    def variable(self, variable: Variable) -> str:
        if variable.is_table:
            return variable.name.upper() if self.HAS_TABLES_IN_CAPITALS else variable.name
        return self.field(variable) if variable.is_field else self.name(variable)

    def result_type(self, function: Function) -> str:
        return self.TYPES[function.returns] if function.returns else "void"

    def function(self, function: Function) -> str:
        lines = [*self.opening(function), *indented(self.body(function)), *self.CLOSE]
        return "\n".join(lines)

    def opening(self, function: Function) -> list[str]:
        return [*comment_lines(function.comment, self.COMMENT), f"{self.signature(function)} {{"]

    def body(self, function: Function) -> Iterator[str]:
        return self.block(function.body)

    def block(self, body: list[Statement]) -> Iterator[str]:
        for statement in body:
            match statement.op, statement.exprs:
                case "if", [test]:
                    yield self.IF.format(self.expr(test))
                    yield from self._branches(statement)
                case "while", [test]:
                    yield self.WHILE.format(self.expr(test))
                    yield from indented(self.block(statement.body))
                case "for", _:
                    yield self.loop_header(statement)
                    yield from indented(self.block(statement.body))
                case _:
                    yield from (line + self.END for line in self.simple(statement))
            if statement.body:
                yield from self.CLOSE

    def _branches(self, statement: Statement) -> Iterator[str]:
        yield from indented(self.block(statement.body))
        if [other.op for other in statement.orelse] == ["if"]:
            yield self.ELSE_IF.format(self.expr(statement.orelse[0].exprs[0]))
            yield from self._branches(statement.orelse[0])
        elif statement.orelse:
            yield self.ELSE
            yield from indented(self.block(statement.orelse))

    def loop_header(self, loop: Statement) -> str:
        return self.FOR.format(*map(self.expr, loop.exprs))

    def simple(self, statement: Statement) -> list[str]:
        match statement.op, statement.exprs:
            case "declare", [target, *value]:
                return self.declaration(statement, target, [self.expr(expr) for expr in value])
            case "assign", [target, value] if value.op in ("+", "-", "*") and value.args[0] == target:
                return [f"{self.expr(target)} {value.op}= {self.expr(value.args[1])}"]
            case "assign", [target, value]:
                return [f"{self.expr(target)} = {self.expr(value)}"]
            case "return", values:
                return [" ".join(["return", *map(self.expr, values)])]
        return [self.expr(statement.exprs[0])]

    def declaration(self, statement: Statement, target: Expr, value: list[str]) -> list[str]:
        return [" = ".join([f"{self.TYPES[target.type]} {self.expr(target)}", *value])]

    def expr(self, expr: Expr, least: int = CHOICE) -> str:
        text, level = self.printed(expr)
        return text if level >= least else f"({text})"

    def printed(self, expr: Expr) -> Printed:
        builtin = self.BUILTINS.get(f"{expr.op}:{expr.type.name}") or self.BUILTINS.get(expr.op)
        if builtin:
            self.used.add(builtin.partition("(")[0])
            return builtin.format(*map(self.expr, expr.args)), ATOM
        match expr.op:
            case "const":
                text = self.constant(expr)
                return text, UNARY if text.startswith("-") else ATOM
            case "local":
                return self.name(expr.ref), ATOM
            case "element":
                return self.element(expr.ref, expr.args), ATOM
            case "call":
                return self.call(expr.ref, [self.expr(argument) for argument in expr.args]), ATOM
            case "cast":
                return self.cast(expr)
            case "neg" | "not":
                return f"{self.OPERATORS.get(expr.op, '-')}{self.expr(expr.args[0], ATOM)}", UNARY
            case "if":
                return self.choice(*expr.args), CHOICE
        return self.binary(expr)

    def binary(self, expr: Expr) -> Printed:
        level = _LEVELS.get(expr.op, PRODUCT)
        # Rounding depends on the grouping, so the right side always keeps its brackets.
        least = (level + 1, level + 1) if level == COMPARE else (level, level + 1)
        if level == OR:
            least = (OR if expr.args[0].op == "or" else COMPARE, COMPARE)
        sides = [
            self.operand(side, bound, level == COMPARE) for side, bound in zip(expr.args, least, strict=True)
        ]
        if self.TYPES and expr.op in ARITHMETIC and all(map(self.is_narrow, expr.args)):
            position = 1 if expr.args[0].is_const else 0
            sides[position] = self.CAST.format(self.TYPES[Type.INT], self.expr(expr.args[position], UNARY))
        return f" {self.OPERATORS.get(expr.op, expr.op)} ".join(sides), level

    def operand(self, expr: Expr, least: int, is_compared: bool) -> str:
        return self.expr(expr, least)

    def is_narrow(self, expr: Expr) -> bool:
        """Whether an integer is printed as one of 32 bits, which arithmetic could overflow."""
        if expr.type is not Type.INT:
            return False
        if expr.op in ("if", "neg", "abs", "min", "max"):
            return all(self.is_narrow(part) for part in expr.args if part.type is Type.INT)
        if expr.is_const:
            return abs(expr.ref) < 2**31 and self.constant(expr) != expr.name
        return is_counter(expr)

    def cast(self, expr: Expr) -> Printed:
        if is_counter(expr) or (expr.type is Type.INDEX and self.is_narrow(expr.args[0])):
            return self.printed(expr.args[0])
        return self.CAST.format(self.TYPES[expr.type], self.expr(expr.args[0], UNARY)), UNARY

    def choice(self, test: Expr, then: Expr, otherwise: Expr) -> str:
        return f"{self.expr(test, OR)} ? {self.expr(then, OR)} : {self.expr(otherwise, OR)}"

    def element(self, variable: Variable, subscripts: tuple[Expr, ...]) -> str:
        return self.variable(variable) + "".join(f"[{self.expr(subscript)}]" for subscript in subscripts)

    def call(self, function: Function, arguments: list[str]) -> str:
        return f"{self.name(function)}({', '.join(arguments)})"

    def constant(self, expr: Expr) -> str:
        return (
            expr.name
            if expr.name and self.module.constants.get(expr.name) == expr
            else self.literal(expr.ref)
        )

    def literal(self, value: Any) -> str:
        """With the digits that read back as the same double."""
        false, true, nan, infinity = self.WORDS
        if isinstance(value, bool):
            return true if value else false
        if math.isfinite(value):
            return repr(value)
        return nan if math.isnan(value) else infinity if value > 0 else f"-{infinity}"

    def private_constants(self) -> dict[str, Expr]:
        """The statuses are public, and are declared whether or not they are used."""
        return {
            name: expr for name, expr in self.module.constants.items() if name not in STATUS_NAMES.values()
        }

    def numbers(self, table: Variable) -> list[str]:
        """A table's values, as lines."""
        cells = list(map(self.literal, table.values.ravel().tolist()))
        count = (WIDTH - 12) // (max(map(len, cells)) + 2)
        lines = [", ".join(cells[start : start + count]) for start in range(0, len(cells), count)]
        return [*(f"{line}," for line in lines[:-1]), lines[-1]]

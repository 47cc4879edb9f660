"""Rust, with no unsafe code and no dependencies."""

from collections.abc import Iterator
from typing import Any

from incblocks.export.front.tree import Expr, Function, Local, Statement, Type, Variable, exprs_in
from incblocks.export.printers.base import CHOICE, UNARY, Printed, Printer

# A larger array goes on the heap, so that making or moving the state cannot overflow the stack.
_MOST_ELEMENTS_INLINE = 1024
_MOST_ELEMENTS_IN_A_ROW = 16384


class Rust(Printer):
    TYPES = {Type.FLOAT: "f64", Type.INT: "i64", Type.BOOL: "bool", Type.INDEX: "usize"}
    BUILTINS = {
        **{name: f"f64::{name}({{}})" for name in ("sqrt", "floor")},
        "isnan": "f64::is_nan({})",
        "abs:FLOAT": "f64::abs({})",
        "abs:INT": "i64::abs({})",
        "min:FLOAT": "f64::min({}, {})",
        "max:FLOAT": "f64::max({}, {})",
        "min:INT": "i64::min({}, {})",
        "max:INT": "i64::max({}, {})",
        "power_of_two": "power_of_two({})",
        "binary_exponent": "binary_exponent({})",
    }
    WORDS = ("false", "true", "f64::NAN", "f64::INFINITY")
    COMMENT = "///"
    IF = "if {} {{"
    ELSE_IF = "}} else if {} {{"
    WHILE = "while {} {{"
    CAST = "{1} as {0}"

    def string(self, text: str) -> str:
        characters = (c if " " <= c <= "~" and c not in '"\\' else f"\\u{{{ord(c):x}}}" for c in text)
        return f'"{"".join(characters)}"'

    def type_of(self, variable: Variable) -> str:
        text = self.TYPES[variable.type]
        for size in reversed(variable.shape):
            text = f"[{text}; {size}]"
        return text

    def field_type(self, variable: Variable) -> str:
        return self._allocated(variable)[0]

    def zeros(self, variable: Variable) -> str:
        return self._allocated(variable)[1]

    def _allocated(self, variable: Variable) -> tuple[str, str]:
        """A field's type and its zeros. A long row has its own box, since `vec!` makes one on the stack."""
        kind, zeros = self.TYPES[variable.type], self.literal(variable.zero)
        inline = 1
        for axis, size in reversed(list(enumerate(variable.shape))):
            kind, zeros, inline = f"[{kind}; {size}]", f"[{zeros}; {size}]", inline * size
            if inline > (_MOST_ELEMENTS_IN_A_ROW if axis else _MOST_ELEMENTS_INLINE):
                kind, zeros = f"Box<{kind}>", f"vec!{zeros}.into_boxed_slice().try_into().unwrap()"
        return kind, zeros

    def _parameter(self, parameter: Local | Variable) -> str:
        kind = (
            f"&{self.type_of(parameter)}" if isinstance(parameter, Variable) else self.TYPES[parameter.type]
        )
        return f"{parameter.name}: {kind}"

    def signature(self, function: Function) -> str:
        receiver = ["&mut self"] if function.writes_state else ["&self"] if function.reads_state else []
        parameters = ", ".join([*receiver, *map(self._parameter, function.parameters)])
        result = f" -> {self.TYPES[function.returns]}" if function.returns else ""
        return f"{'pub ' if function.is_public else ''}fn {function.name}({parameters}){result}"

    def body(self, function: Function) -> Iterator[str]:
        if function.body and function.body[-1].op == "return":
            yield from self.block(function.body[:-1])
            yield self.expr(function.body[-1].exprs[0])
        else:
            yield from self.block(function.body)

    def loop_header(self, loop: Statement) -> str:
        counter, start, stop = loop.exprs
        name = self.expr(counter) if counter in exprs_in(loop.body) else "_"
        # A negative bound means no turns, and as a usize it would be enormous.
        end = f"i64::max({self.expr(stop.args[0])}, 0) as usize" if stop.op == "cast" else self.expr(stop)
        return f"for {name} in {self.expr(start)}..{end} {{"

    def declaration(self, statement: Statement, target: Expr, value: list[str]) -> list[str]:
        binding = (
            f"let {'mut ' if statement.is_mutable else ''}{self.expr(target)}: {self.TYPES[target.type]}"
        )
        return [" = ".join([binding, *value])]

    def operand(self, expr: Expr, least: int, is_compared: bool) -> str:
        # `k as i64 < n` would read as the start of a generic type.
        text = self.expr(expr, least)
        return f"({text})" if is_compared and text.endswith((" as i64", " as f64")) else text

    def is_narrow(self, expr: Expr) -> bool:
        # With nothing but literals to go by, Rust takes an integer for an i32.
        return expr.op in ("const", "if", "neg") and super().is_narrow(expr)

    def cast(self, expr: Expr) -> Printed:
        return self.CAST.format(self.TYPES[expr.type], self.expr(expr.args[0], UNARY)), UNARY

    def literal(self, value: Any) -> str:
        return f"{value}_i64" if type(value) is int and abs(value) >= 2**31 else super().literal(value)

    def choice(self, test: Expr, then: Expr, otherwise: Expr) -> str:
        rest = self.expr(otherwise, CHOICE)
        return f"if {self.expr(test)} {{ {self.expr(then)} }} else {rest if otherwise.op == 'if' else f'{{ {rest} }}'}"

    def field(self, variable: Variable) -> str:
        return f"self.{variable.name}"

    def call(self, function: Function, arguments: list[str]) -> str:
        return ("self." if function.reads_state else "Self::") + super().call(function, arguments)

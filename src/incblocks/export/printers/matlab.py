"""MATLAB that also runs in GNU Octave. The state is a struct, which a function that writes to it returns."""

from collections.abc import Iterator

from incblocks.export.front.tree import Expr, Function, Local, Statement, Type, Variable
from incblocks.export.printers.base import ATOM, INDENT, SUM, Printed, Printer, comment_lines


class Matlab(Printer):
    HAS_CONDITIONAL = False
    HAS_TABLES_IN_CAPITALS = False
    BUILTINS = {
        **{name: f"{name}({{}})" for name in ("floor", "isnan", "abs", "binary_exponent")},
        **{name: f"{name}({{}}, {{}})" for name in ("min", "max")},
        "sqrt": "square_root({})",
        "%": "mod({}, {})",
        "//": "quotient({}, {})",
        "power_of_two": "pow2({})",
    }
    OPERATORS = {"and": "&&", "or": "||", "not": "~", "!=": "~="}
    WORDS = ("false", "true", "NaN", "Inf")
    IF = "if {}"
    ELSE_IF = "elseif {}"
    ELSE = "else"
    WHILE = "while {}"
    CLOSE = ("end",)

    def string(self, text: str) -> str:
        if all(" " <= character <= "~" for character in text):
            return "'" + text.replace("'", "''") + "'"
        return f"native2unicode(uint8({list(text.encode())}), 'UTF-8')"

    def zeros(self, variable: Variable) -> str:
        sizes = (1, *variable.shape) if len(variable.shape) == 1 else variable.shape
        return f"zeros({', '.join(map(str, sizes))})" if sizes else "0"

    def name(self, item: Local | Variable | Function) -> str:
        # The class's methods have the public names, and call these.
        return f"public__{item.name}" if isinstance(item, Function) and item.is_public else item.name

    def signature(self, function: Function) -> str:
        call = self.call(function, list(map(self.name, function.parameters)))
        return f"function {self._receivers(function, ['answer'] if function.returns else [])}{call}"

    def _receivers(self, function: Function, results: list[str]) -> str:
        names = ["state", *results] if function.writes_state else results
        return f"[{', '.join(names)}] = " if len(names) > 1 else "".join(f"{name} = " for name in names)

    def opening(self, function: Function) -> list[str]:
        return [
            self.signature(function),
            *comment_lines("" if function.is_public else function.comment, f"{INDENT}%"),
        ]

    def body(self, function: Function) -> Iterator[str]:
        lines = list(self.block(function.body))
        yield from lines[:-1] if lines[-1:] == ["return;"] else lines

    def loop_header(self, loop: Statement) -> str:
        counter, start, stop = loop.exprs
        last = str(stop.ref - 1) if stop.is_const else f"{self.expr(stop, SUM)} - 1"
        return f"for {self.expr(counter)} = {self.expr(start, SUM)}:{last}"

    def simple(self, statement: Statement) -> list[str]:
        if statement.op == "return":
            return [*(self._assignment(["answer"], value) for value in statement.exprs), "return"]
        *targets, value = statement.exprs
        is_bare_declaration = statement.op == "declare" and not targets
        return [] if is_bare_declaration else [self._assignment(list(map(self.expr, targets)), value)]

    def _assignment(self, targets: list[str], value: Expr) -> str:
        receivers = self._receivers(value.ref, targets) if value.op == "call" else f"{targets[0]} = "
        return receivers + self.expr(value)

    def cast(self, expr: Expr) -> Printed:
        (value,) = expr.args
        return (f"fix({self.expr(value)})", ATOM) if value.type is Type.FLOAT else self.printed(value)

    def field(self, variable: Variable) -> str:
        return f"state.{variable.name}"

    def element(self, variable: Variable, subscripts: tuple[Expr, ...]) -> str:
        from_one = [str(s.ref + 1) if s.is_const else f"{self.expr(s, SUM)} + 1" for s in subscripts]
        return self.variable(variable) + (f"({', '.join(from_one)})" if from_one else "")

    def call(self, function: Function, arguments: list[str]) -> str:
        return super().call(function, ["state", *arguments] if function.reads_state else arguments)

    def constant(self, expr: Expr) -> str:
        return self.literal(expr.ref)

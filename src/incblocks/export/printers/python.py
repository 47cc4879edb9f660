"""Python that needs only the standard library."""

from collections.abc import Iterator

from incblocks.export.front.tree import Expr, Function, Local, Statement, Type, Variable
from incblocks.export.printers.base import AND, ATOM, COMPARE, INDENT, OR, Printed, Printer, comment_lines


class Python(Printer):
    BUILTINS = {
        "sqrt": "_sqrt({})",
        "floor": "_floor({})",
        "isnan": "math.isnan({})",
        "abs": "abs({})",
        "min": "min({}, {})",
        "max": "max({}, {})",
        "power_of_two": "math.ldexp(1.0, {})",
        "binary_exponent": "_binary_exponent({})",
    }
    OPERATORS = {}
    WORDS = ("False", "True", "math.nan", "math.inf")
    END = ""
    IF = "if {}:"
    ELSE_IF = "elif {}:"
    ELSE = "else:"
    WHILE = "while {}:"
    CLOSE = ()

    def string(self, text: str) -> str:
        return ascii(text)

    def zeros(self, variable: Variable) -> str:
        text = self.literal(variable.zero)
        for axis, size in enumerate(reversed(variable.shape)):
            text = f"[{text} for _ in range({size})]" if axis else f"[{text}] * {size}"
        return text

    def name(self, item: Local | Variable | Function) -> str:
        is_private = isinstance(item, Function) and not item.is_public
        return f"_{item.name}" if is_private else item.name

    def signature(self, function: Function) -> str:
        parameters = [*(["self"] if function.reads_state else []), *map(self.name, function.parameters)]
        return f"def {self.name(function)}({', '.join(parameters)})"

    def opening(self, function: Function) -> list[str]:
        text = "\n".join(comment_lines(function.comment.replace('"', "'").replace("\\", "/"), INDENT[:-1]))
        return [f"{self.signature(function)}:", *([f'{INDENT}"""{text.lstrip()}"""'] if text else [])]

    def body(self, function: Function) -> Iterator[str]:
        for parameter in function.parameters if function.is_public else ():
            if isinstance(parameter, Variable):
                self.used.add("_floats")
                yield f"{parameter.name} = _floats({parameter.name}, {parameter.values.size})"
            else:
                yield f"{parameter.name} = float({parameter.name})"
        yield from self.block(function.body) if function.body else ["pass"]

    def loop_header(self, loop: Statement) -> str:
        counter, start, stop = map(self.expr, loop.exprs)
        return f"for {counter} in range({stop if start == '0' else f'{start}, {stop}'}):"

    def declaration(self, statement: Statement, target: Expr, value: list[str]) -> list[str]:
        return [f"{self.expr(target)} = {text}" for text in value]

    def printed(self, expr: Expr) -> Printed:
        if expr.op == "not":
            return f"not {self.expr(expr.args[0], COMPARE)}", AND
        if expr.op == "/" and not (expr.args[1].is_const and expr.args[1].ref):
            self.used.add("_divide")
            return f"_divide({', '.join(map(self.expr, expr.args))})", ATOM
        return super().printed(expr)

    def cast(self, expr: Expr) -> Printed:
        (value,) = expr.args
        if Type.FLOAT not in (expr.type, value.type):
            return self.printed(value)
        return f"{'float' if expr.type is Type.FLOAT else 'int'}({self.expr(value)})", ATOM

    def choice(self, test: Expr, then: Expr, otherwise: Expr) -> str:
        return f"{self.expr(then, OR)} if {self.expr(test, OR)} else {self.expr(otherwise, OR)}"

    def field(self, variable: Variable) -> str:
        return f"self.{'' if variable.is_output else '_'}{variable.name}"

    def call(self, function: Function, arguments: list[str]) -> str:
        return ("self." if function.reads_state else "") + super().call(function, arguments)

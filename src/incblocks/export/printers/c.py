"""C99, and the C++17 that differs from it only in where things are declared."""

from collections.abc import Iterator

from incblocks.export.front.tree import Expr, Function, Local, Statement, Type, Variable
from incblocks.export.printers.base import Printer
from incblocks.kernels.status import NAMES as STATUS_NAMES


class _CFamily(Printer):
    HAS_TABLES_IN_CAPITALS = False
    TYPES = {Type.FLOAT: "double", Type.INT: "int64_t", Type.BOOL: "bool", Type.INDEX: "int"}
    BUILTINS = {
        "sqrt": "sqrt({})",
        "floor": "floor({})",
        "isnan": "isnan({})",
        "abs:FLOAT": "fabs({})",
        "abs:INT": "abs_int({})",
        "min:FLOAT": "min_float({}, {})",
        "max:FLOAT": "max_float({}, {})",
        "min:INT": "min_int({}, {})",
        "max:INT": "max_int({}, {})",
        "power_of_two": "power_of_two({})",
        "binary_exponent": "binary_exponent({})",
    }
    WORDS = ("false", "true", "NAN", "INFINITY")

    def string(self, text: str) -> str:
        # Octal escapes have a fixed length. A question mark could start a trigraph.
        characters = (
            chr(b) if 32 <= b < 127 and chr(b) not in '"\\?' else f"\\{b:03o}" for b in text.encode()
        )
        return f'"{"".join(characters)}"'

    def declaration(self, statement: Statement, target: Expr, value: list[str]) -> list[str]:
        (line,) = super().declaration(statement, target, value)
        return [f"const {line}" if value and not statement.is_mutable else line]


class C(_CFamily):
    def declared(self, variable: Variable) -> str:
        return f"{self.TYPES[variable.type]} {variable.name}" + "".join(
            f"[{size}]" for size in variable.shape
        )

    def parameter(self, parameter: Local | Variable) -> str:
        if isinstance(parameter, Variable):
            return f"const {self.declared(parameter)}"
        return f"{self.TYPES[parameter.type]} {parameter.name}"

    def signature(self, function: Function) -> str:
        prefix = self.module.interface.name
        pointer = f"{'' if function.writes_state else 'const '}{prefix}_state *state"
        state = [pointer] if function.reads_state else []
        parameters = ", ".join([*state, *map(self.parameter, function.parameters)]) or "void"
        result = self.result_type(function)
        name = (
            f"{result} {prefix}_{function.name}" if function.is_public else f"static {result} {function.name}"
        )
        return f"{name}({parameters})"

    def body(self, function: Function) -> Iterator[str]:
        if function is self.module.initialise:
            yield "memset(state, 0, sizeof *state);"
        elif function.is_public and len(function.body) == 1 and function.body[0].exprs[0].is_const:
            yield "(void)state;"
        yield from super().body(function)

    def field(self, variable: Variable) -> str:
        return f"state->{variable.name}"

    def call(self, function: Function, arguments: list[str]) -> str:
        return super().call(function, ["state", *arguments] if function.reads_state else arguments)

    def constant(self, expr: Expr) -> str:
        text = super().constant(expr)
        return f"{self.module.interface.name.upper()}_{text}" if text in STATUS_NAMES.values() else text


class Cpp(_CFamily):
    BUILTINS = {
        **_CFamily.BUILTINS,
        "sqrt": "std::sqrt({})",
        "floor": "std::floor({})",
        "isnan": "std::isnan({})",
        "abs:FLOAT": "std::fabs({})",
    }

    def type_of(self, variable: Variable) -> str:
        text = self.TYPES[variable.type]
        for size in reversed(variable.shape):
            text = f"std::array<{text}, {size}>"
        return text

    def parameter(self, parameter: Local | Variable) -> str:
        if isinstance(parameter, Variable):
            return f"const {self.type_of(parameter)} &{parameter.name}"
        return f"{self.TYPES[parameter.type]} {parameter.name}"

    def signature(self, function: Function) -> str:
        result = self.result_type(function)
        text = f"{result} {function.name}({', '.join(map(self.parameter, function.parameters))})"
        return (
            text if function.writes_state else f"{text} const" if function.reads_state else f"static {text}"
        )

    def field(self, variable: Variable) -> str:
        return f"{variable.name}_"

"""One class for Java 11."""

import struct
from collections.abc import Iterator
from typing import Any

from incblocks.export.front.module import Module
from incblocks.export.front.names import camel_case
from incblocks.export.front.tree import Function, Local, Type, Variable
from incblocks.export.printers.base import Printer, comment_lines
from incblocks.learners.options import within_limit

# A method may have 64 KB of code and a class 65,535 constants, so large tables are written as text.
_MOST_LITERALS = 2000
_LINES_IN_A_STRING = 500
# For the same reason: each array takes up to 40 bytes of the code that allocates or fills them all.
MAX_VARIABLES = 1500


class Java(Printer):
    TYPES = {Type.FLOAT: "double", Type.INT: "long", Type.BOOL: "boolean", Type.INDEX: "int"}
    BUILTINS = {
        **{name: f"Math.{name}({{}})" for name in ("sqrt", "floor", "abs")},
        **{name: f"Math.{name}({{}}, {{}})" for name in ("min", "max")},
        "isnan": "Double.isNaN({})",
        "power_of_two": "powerOfTwo({})",
        "binary_exponent": "binaryExponent({})",
    }
    WORDS = ("false", "true", "Double.NaN", "Double.POSITIVE_INFINITY")
    CAST = "({}) {}"

    def __init__(self, module: Module) -> None:
        within_limit(
            len(module.fields) + len(module.tables), MAX_VARIABLES, "fields and tables in a Java export"
        )
        super().__init__(module)

    def string(self, text: str) -> str:
        # Java reads \u escapes before it reads quotes, so ASCII is escaped in octal.
        units = (unit for (unit,) in struct.iter_unpack(">H", text.encode("utf-16-be")))
        characters = (
            f"\\u{u:04x}" if u > 127 else chr(u) if 32 <= u < 127 and chr(u) not in '"\\' else f"\\{u:03o}"
            for u in units
        )
        return f'"{"".join(characters)}"'

    def name(self, item: Local | Variable | Function) -> str:
        return camel_case(item.name)

    def type_of(self, item: Local | Variable) -> str:
        return self.TYPES[item.type] + ("[]" * len(item.shape) if isinstance(item, Variable) else "")

    def table_lines(self, table: Variable) -> list[str]:
        """A table's initialiser."""
        if sum(other.values.size for other in self.module.tables) <= _MOST_LITERALS:
            return ["{", *(f"    {line}" for line in self.numbers(table)), "}"]
        self.used.add(parser := "parseDoubles" if table.type is Type.FLOAT else "parseLongs")
        lines = [
            line.replace("Double.NaN", "NaN").replace("Double.POSITIVE_INFINITY", "Infinity").replace("L", "")
            for line in self.numbers(table)
        ]
        joins = ["," if (i + 1) % _LINES_IN_A_STRING == 0 else " +" for i in range(len(lines) - 1)]
        return [
            f"{parser}(",
            *(f'    "{line}"{join}' for line, join in zip(lines, [*joins, ")"], strict=True)),
        ]

    def signature(self, function: Function) -> str:
        access = "public" if function.is_public else "private" if function.reads_state else "private static"
        result = self.result_type(function)
        parameters = ", ".join(f"{self.type_of(item)} {self.name(item)}" for item in function.parameters)
        return f"{access} {result} {self.name(function)}({parameters})"

    def opening(self, function: Function) -> list[str]:
        comment = (
            ["/**", *comment_lines(function.comment.replace("*/", "* /"), " *"), " */"]
            if function.comment
            else []
        )
        return [*comment, f"{self.signature(function)} {{"]

    def body(self, function: Function) -> Iterator[str]:
        for parameter in function.parameters:
            if isinstance(parameter, Variable):
                self.used.add("requireLength")
                yield f"requireLength({self.name(parameter)}, {parameter.values.size});"
        yield from super().body(function)

    def field(self, variable: Variable) -> str:
        return f"this.{self.name(variable)}"

    def literal(self, value: Any) -> str:
        return f"{value}L" if type(value) is int and abs(value) >= 2**31 else super().literal(value)

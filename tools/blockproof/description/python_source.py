"""The string literals of a Python module, read from its syntax tree. Nothing is imported."""

import ast
import io
import re
import tokenize
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from blockproof.description.source import SourceText, Unreadable, refuse_if_large
from blockproof.files import Location

_ESCAPE = re.compile(r"""\\(?:(\n)|N\{[^}]*\}|u.{4}|U.{8}|x..|[0-7]{1,3}|[\\'"abfnrtv])""")
_DOCUMENTED = (ast.ClassDef, ast.FunctionDef)
_OPENING = re.compile(r"""(\w*)('''|\"\"\"|'|")""")


class PythonModule:
    def __init__(self, file: Path, text: str) -> None:
        self.file = file
        self._lines = text.split("\n")
        try:
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(text)
        except SyntaxError as error:
            where = Location(file, error.lineno or 1)
            raise Unreadable("absent", f"is in a file that is not valid Python: {error.msg}", where) from None
        except (ValueError, RecursionError, MemoryError):
            raise Unreadable("absent", "is in a file that Python cannot parse", Location(file)) from None
        self._writers: dict[str, list[ast.stmt]] = defaultdict(list)
        for statement in self.tree.body:
            for name in set(_names_written(statement)):
                self._writers[name].append(statement)

    def location(self, node: ast.stmt | ast.expr) -> Location:
        return Location(self.file, node.lineno)

    def docstring(self, symbol: str | None = None) -> SourceText:
        """The module's, or that of a class or function in it: ``Gain``, ``Gain.__init__``."""
        body, where = self.tree.body, Location(self.file)
        for name in symbol.split(".") if symbol else ():
            owners = [each for each in body if isinstance(each, _DOCUMENTED) and each.name == name]
            if not owners:
                raise Unreadable("absent", f"is missing: the module does not define `{symbol}`", where)
            body, where = owners[-1].body, self.location(owners[-1])
        match body:
            case [ast.Expr(value=ast.Constant(value=str()) as node), *_]:
                text = self.literal(node)
                refuse_if_large(len(text.text), where)
                return text if text.starts else SourceText.joined([], where)
        owner = f"`{symbol}`" if symbol else "the module"
        raise Unreadable("absent", f"is missing: {owner} has no docstring", where)

    def writers(self, name: str) -> list[ast.stmt]:
        """The module-level statements that bind the name or change its value."""
        return self._writers.get(name, [])

    def literal(self, node: ast.Constant) -> SourceText:
        """A string, which may be several literals side by side, with the source line of each part."""
        lines = self._lines[node.lineno - 1 : node.end_lineno]
        # Columns count UTF-8 bytes.
        lines[-1] = lines[-1].encode()[: node.end_col_offset].decode()
        lines[0] = lines[0].encode()[node.col_offset :].decode()
        starts, offset = [], 0
        for token in tokenize.generate_tokens(io.StringIO("(" + "\n".join(lines) + ")").readline):
            if token.type == tokenize.STRING:
                for line, length in enumerate(_line_lengths(token.string), node.lineno + token.start[0] - 1):
                    starts.append((offset, self.file, line))
                    offset += length
        return SourceText(str(node.value), tuple(starts))


def _line_lengths(literal: str) -> Iterator[int]:
    """How many characters each source line of a literal adds to its value."""
    prefix, quote = _OPENING.findall(literal[:5])[0]
    for line in io.StringIO(literal[len(prefix + quote) : -len(quote)]):
        yield len(line if "r" in prefix.lower() else _ESCAPE.sub(lambda found: "" if found[1] else "?", line))


def _names_written(statement: ast.stmt) -> Iterator[str]:
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield node.name
            case ast.AnnAssign(value=None):
                pass
            case ast.alias():
                yield node.asname or node.name
            case (
                ast.Name(id=name, ctx=ast.Store() | ast.Del())
                | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store() | ast.Del())
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name))))
            ):
                yield name
            case ast.Assign():
                pending += node.targets
            case _:
                pending += ast.iter_child_nodes(node)

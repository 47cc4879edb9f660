"""The files behind a block: its module, and the helpers and kernels that its imports reach."""

import ast
import functools
import sys
from pathlib import Path

# The machinery that every block shares counts only where it holds a kernel.
_BEHAVIOUR = ("incblocks.blocks.", "incblocks.drift.", "incblocks.learners.", "incblocks.kernels.")
_MACHINERY = ("incblocks.blocks.core.", "incblocks.kernels.runtime.")
_KERNELS_BY_OTHER_MEANS = ("incblocks.kernels.runtime.clearing", "incblocks.kernels.runtime.primitives")
_KERNEL_MARKS = ("kernel", "inline_kernel")


def source_files(module: str) -> list[str]:
    """For a module that is already imported. Its own file comes first."""
    reached, pending = {module}, [module]
    while pending:
        fresh = {name for name in _imports(pending.pop()) - reached if _holds_behaviour(name)}
        reached |= fresh
        pending += fresh
    return [_file(name) for name in (module, *sorted(reached - {module}))]


def _file(module: str) -> str:
    return str(sys.modules[module].__file__)


@functools.cache
def _statements(module: str) -> list[ast.stmt]:
    return ast.parse(Path(_file(module)).read_bytes()).body


def _imports(module: str) -> set[str]:
    names = set()
    for statement in _statements(module):
        if isinstance(statement, ast.Import):
            names |= {each.name for each in statement.names}
        elif isinstance(statement, ast.ImportFrom):
            names |= {str(statement.module), *(f"{statement.module}.{each.name}" for each in statement.names)}
    return {name for name in names if name.startswith(_BEHAVIOUR) and name in sys.modules}


def _holds_behaviour(module: str) -> bool:
    if "passages" in module.split(".") or hasattr(sys.modules[module], "__path__"):
        return False
    if module in _KERNELS_BY_OTHER_MEANS or not module.startswith(_MACHINERY):
        return True
    functions = (each for each in _statements(module) if isinstance(each, ast.FunctionDef))
    marks = (ast.unparse(mark) for function in functions for mark in function.decorator_list)
    return any(mark in _KERNEL_MARKS for mark in marks)

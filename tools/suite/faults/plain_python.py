"""Makes the reference run its kernels as plain Python, with the arithmetic of compiled code.

Compiling takes seconds for each fault. This changes the loaded package for good, so it is for a child process.
"""

import ast
import functools
import inspect
import math
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, TypeVar

import numpy as np

import incblocks
from incblocks.blocks.core.registry import block_types
from incblocks.diagram.stepping import is_hit
from incblocks.kernels.runtime import compiler, marks, primitives
from incblocks.kernels.runtime.marks import Kernel
from incblocks.kernels.runtime.records import Layout, Record
from suite.faults.fault import Fault, Lines
from suite.faults.mechanical import KernelPlace, definition_of

PACKAGE = Path(incblocks.__file__).parent
Result = TypeVar("Result")


class PlainPython:
    def __init__(self) -> None:
        block_types()
        np.seterr(all="ignore")
        # Each kernel that Python has asked for, with the types of record that it is given.
        self._entries: set[tuple[Kernel, frozenset[str]]] = {(is_hit, frozenset())}
        self._replaced: list[tuple[dict[str, Any], str, Any]] = []
        for function in marks.KERNELS - marks.GENERATED_SOURCES.keys():
            _divide_as_ieee(function)
        self._replace(
            {
                compiler.compiled: self._uncompiled,
                primitives.sqrt: np.sqrt,
                primitives.floor: np.floor,
                primitives.power_of_two: _power_of_two,
                **{generic: _dispatching(generic) for generic in marks.IMPLEMENTATIONS},
            }
        )

    def reachable_kernels(self) -> list[KernelPlace]:
        """All that the runs so far could have called, on any data. Nothing can be run afterwards."""
        for names, name, original in self._replaced:
            names[name] = original
        found = {
            kernel for entry, records in self._entries for kernel in compiler.reachable(entry, set(records))
        }
        return sorted(
            KernelPlace(
                _file_of(kernel),
                kernel.__name__,
                frozenset(
                    name
                    for name, value in marks.globals_used(kernel)
                    if isinstance(value, float) and math.isfinite(value)
                ),
            )
            for kernel in found - marks.WRITERS.keys() - marks.GENERATED_SOURCES.keys()
        )

    def _uncompiled(self, function: Kernel, *arguments: Any) -> Kernel:
        layouts = [argument.layout for argument in arguments if isinstance(argument, Record)]
        self._entries.add((function, frozenset(name for layout in layouts for name in _record_names(layout))))
        return function

    def _replace(self, substitutes: dict[Any, Any]) -> None:
        by_identity = {id(original): substitute for original, substitute in substitutes.items()}
        for module_name, module in list(sys.modules.items()):
            if module_name.partition(".")[0] == "incblocks":
                for name, value in list(vars(module).items()):
                    if id(value) in by_identity:
                        self._replaced.append((vars(module), name, value))
                        setattr(module, name, by_identity[id(value)])


def _power_of_two(exponent: int) -> float:
    """Compiled code builds it from its bits, which gives nonsense outside the normal numbers."""
    return math.ldexp(1.0, int(exponent)) if -1022 <= exponent <= 1023 else math.nan


def _record_names(layout: Layout) -> Iterator[str]:
    yield layout.name
    for _, part in layout.parts:
        yield from _record_names(part)


def _dispatching(generic: Kernel) -> Callable[..., Any]:
    return lambda state, *rest: marks.implementation(generic, state.layout)(state, *rest)


class _NumPyDivisors(ast.NodeTransformer):
    """Python raises on a division by 0, unless one side is NumPy's."""

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        if isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Div):
            side = "right" if isinstance(node, ast.BinOp) else "value"
            setattr(node, side, ast.Call(ast.Name("_float64", ast.Load()), [getattr(node, side)], []))
        return node


def _take_code(function: Kernel, definition: ast.stmt) -> None:
    """The new code keeps the file and lines of the old, for `with_lines`."""
    tree = ast.fix_missing_locations(_NumPyDivisors().visit(ast.Module([definition], [])))
    module = compile(tree, function.__code__.co_filename, "exec")
    function.__globals__["_float64"] = np.float64
    (function.__code__,) = (each for each in module.co_consts if isinstance(each, CodeType))


def _divide_as_ieee(function: Kernel) -> None:
    lines, first = inspect.getsourcelines(function)
    if "/" in (source := "".join(lines)):
        _take_code(function, ast.increment_lineno(ast.parse(source), first - 1).body[0])


def plant(fault: Fault) -> None:
    """Put a fault into the kernel that is loaded."""
    (function,) = (
        kernel
        for kernel in marks.KERNELS - marks.GENERATED_SOURCES.keys()
        if (kernel.__name__, _file_of(kernel)) == (fault.kernel, fault.file)
    )
    _take_code(function, definition_of(fault.kernel, fault.planted_in(PACKAGE)))


def with_lines(run: Callable[[], Result]) -> tuple[Result, Lines]:
    """What `run` returns, and the lines of the kernels that it reached."""
    files = {
        kernel.__code__.co_filename: _file_of(kernel)
        for kernel in marks.KERNELS - marks.GENERATED_SOURCES.keys()
    }
    reached = set()

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        if frame.f_code.co_filename not in files:
            return None
        if event == "line":
            reached.add((files[frame.f_code.co_filename], frame.f_lineno))
        return trace

    sys.settrace(trace)
    try:
        result = run()
    finally:
        sys.settrace(None)
    return result, frozenset(reached)


@functools.cache
def _file_of(kernel: Kernel) -> str:
    return Path(kernel.__globals__["__file__"]).relative_to(PACKAGE).as_posix()

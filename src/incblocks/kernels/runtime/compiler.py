"""Turns a kernel into machine code for the arguments at hand, once for each layout."""

import functools
import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from incblocks.kernels.runtime import marks
from incblocks.kernels.runtime.marks import Kernel
from incblocks.kernels.runtime.records import Layout, Record


def compiled(function: Kernel, *arguments: Any) -> Kernel:
    """The machine code of a kernel, for arguments like these.

    The result checks nothing. Pass it only records of the same layout, and aligned, C-ordered arrays of the
    same type and number of dimensions.
    """
    return _compile(function, tuple(map(_kind_of, arguments)))


def is_cached(function: Kernel, *arguments: Any) -> bool:
    """Whether `compiled` would find its machine code on disk."""
    from incblocks.kernels.runtime import numba_private

    *_, key = _identify(function, tuple(map(_kind_of, arguments)))
    return numba_private.has(key)


def call(function: Kernel, *arguments: Any) -> Any:
    """Compile and call, away from hot paths."""
    return compiled(function, *arguments)(*arguments)


def _kind_of(argument: Any) -> Any:
    if isinstance(argument, Record):
        return argument.layout
    if isinstance(argument, np.ndarray):
        return (argument.dtype.name, argument.ndim)
    return type(argument).__name__


@functools.cache
def _compile(function: Kernel, kinds: tuple[Any, ...]) -> Kernel:
    from incblocks.kernels.runtime import numba_private

    function, kernels, key = _identify(function, kinds)
    return numba_private.load(key) or numba_private.build(function, kinds, kernels, key)


@functools.cache
def _identify(function: Kernel, kinds: tuple[Any, ...]) -> tuple[Kernel, list[Kernel], str]:
    """The function that runs, all that it can call, and the key of their machine code."""
    if function in marks.IMPLEMENTATIONS:
        function = marks.implementation(function, kinds[0])
    layouts = {layout for kind in kinds if isinstance(kind, Layout) for layout in _nested_layouts(kind)}
    kernels = reachable(function, {layout.name for layout in layouts})
    return function, kernels, fingerprint(kernels, kinds)


def reachable(function: Kernel, record_names: set[str]) -> list[Kernel]:
    """A kernel and all that it can call on records of these types, in a repeatable order."""
    found = {function: None}
    pending = [function]
    while pending:
        caller = pending.pop()
        table = marks.IMPLEMENTATIONS.get(caller, {})
        callees = [table[name] for name in sorted(record_names & table.keys())]
        callees += [value for _, value in marks.globals_used(caller) if marks.is_kernel(value)]
        for callee in callees:
            if callee not in found:
                found[callee] = None
                if callee not in marks.WRITERS:
                    pending.append(callee)
    return list(found)


def _nested_layouts(layout: Layout) -> Iterator[Layout]:
    yield layout
    for _, nested in layout.parts:
        yield from _nested_layouts(nested)


def fingerprint(kernels: list[Kernel], kinds: tuple[Any, ...]) -> str:
    """A hash of everything that the machine code depends on. Numba's own sees only the caller's file."""
    digest = hashlib.sha256(_runtime_source() + repr(kinds).encode())
    for function in kernels:
        code = function.__code__
        uses = [
            (name, f"{value.__module__}.{value.__qualname__}" if callable(value) else value)
            for name, value in marks.globals_used(function)
            if callable(value) or isinstance(value, int | float)
        ]
        identity = (function.__module__, function.__qualname__, function in marks.INLINED)
        digest.update(repr((identity, code.co_code, code.co_consts, code.co_names, uses)).encode())
    return digest.hexdigest()


@functools.cache
def _runtime_source() -> bytes:
    return b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))

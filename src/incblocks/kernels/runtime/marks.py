"""Decorators that mark plain functions as kernels, and the table that dispatches on a state's type."""

import functools
import hashlib
import inspect
from collections.abc import Callable, Iterator, Mapping
from types import CodeType
from typing import Any, TypeVar

Kernel = Callable[..., Any]
F = TypeVar("F", bound=Kernel)

KERNELS: set[Kernel] = set()
INLINED: set[Kernel] = set()
LONG_SUMS: set[Kernel] = set()
# A generic kernel's implementations, by the name of the record type of its first argument.
IMPLEMENTATIONS: dict[Kernel, dict[str, Kernel]] = {}
# A generic kernel whose implementation is written from a record's declaration.
WRITERS: dict[Kernel, Callable[[Any], Kernel]] = {}
GENERATED_SOURCES: dict[Kernel, str] = {}


def kernel(function: F) -> F:
    KERNELS.add(function)
    return function


def inline_kernel(function: F) -> F:
    """A kernel that is always inlined. For small leaves only: inlining everything triples compile time."""
    INLINED.add(function)
    return kernel(function)


def long_sum(function: F) -> F:
    """A kernel that sums in fixed lanes, and so much that whatever calls it should keep them in one vector."""
    LONG_SUMS.add(function)
    return kernel(function)


def generic(function: F) -> F:
    """A kernel chosen by its first argument's type. Its own body serves the types with no implementation."""
    IMPLEMENTATIONS[function] = {}
    return inline_kernel(function)


def implements(generic_kernel: Kernel, record_type: type, inline: bool = False) -> Callable[[F], F]:
    def register(function: F) -> F:
        IMPLEMENTATIONS[generic_kernel][record_type.__name__] = function
        return inline_kernel(function) if inline else kernel(function)

    return register


def is_kernel(value: Any) -> bool:
    return callable(value) and (value in KERNELS or value in WRITERS)


def implementation(function: Kernel, layout: Any) -> Kernel:
    """The function that runs when `function` is called on a record with this layout."""
    if function in WRITERS:
        return WRITERS[function](layout)
    return IMPLEMENTATIONS[function].get(layout.name, function)


def define(source: str, names: Mapping[str, Any]) -> Kernel:
    """The one function in `source`. `names` are the functions and constants that it uses."""
    defined: dict[str, Kernel] = {}
    exec(_code_of(source), {"__name__": __name__, **names}, defined)
    (function,) = defined.values()
    return function


@functools.lru_cache(maxsize=256)
def _code_of(source: str) -> CodeType:
    return compile(source, "<generated kernel>", "exec")


def generate_kernel(source: str, names: Mapping[str, Any]) -> Kernel:
    return _generate_kernel(source, tuple(names.items()))


@functools.cache
def _generate_kernel(source: str, names: tuple[tuple[str, Any], ...]) -> Kernel:
    function = define(source, dict(names))
    # Machine code is linked by name, so kernels that differ must not share one.
    uses = [f"{value.__module__}.{value.__qualname__}" for _, value in names if callable(value)]
    function.__qualname__ += "_" + hashlib.sha256(repr((source, uses)).encode()).hexdigest()[:12]
    GENERATED_SOURCES[function] = source
    return kernel(function)


def source_of(function: Kernel) -> str:
    return GENERATED_SOURCES.get(function) or inspect.getsource(function)


def globals_used(function: Kernel) -> Iterator[tuple[str, Any]]:
    for name in function.__code__.co_names:
        if name in function.__globals__:
            yield name, function.__globals__[name]

"""Compiles a kernel and all that it calls as one LLVM module.

Left to itself, Numba optimises each function and writes its machine code, and then does both again inside each of its
callers. Here a callee goes only as far as LLVM's input, which is several times faster.
"""

import functools
from collections.abc import Iterator
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from incblocks.kernels.runtime import marks
from incblocks.kernels.runtime.marks import Kernel

# The subset has no closures, contexts, exceptions or array expressions, so Numba's passes for those are left out.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        manager = PassManager("kernel")
        for step in _PASSES:
            manager.add_pass(step)
        manager.finalize()
        return [manager]


class _Callee(JITCodeLibrary):  # type: ignore[misc]
    def add_linking_library(self, library: Any) -> None:
        self._linking_libraries.append(library)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


class _Entry(_Callee):
    def finalize(self) -> None:
        module = self._final_module
        own = {function.name for function in module.functions if not function.is_declaration}
        for library in _callees(self, set()):
            module.link_in(library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.name not in own:
                function.linkage = llvm.Linkage.internal
        passes, builder = self._codegen._module_pass_manager(slp_vectorize=True)
        passes.run(module, builder)
        self._finalize_final_module()


def _callees(library: Any, seen: set[Any]) -> Iterator[Any]:
    for callee in library._linking_libraries:
        if callee not in seen:
            seen.add(callee)
            yield callee
            # Numba's own functions come with theirs linked in.
            if isinstance(callee, _Callee):
                yield from _callees(callee, seen)


def _compile(function: Kernel, arguments: tuple[Any, ...], library_type: type, **options: Any) -> Any:
    # Kernels allocate nothing and raise nothing: no reference counts, and no test for a zero divisor.
    flags = compiler.Flags()
    for name, value in {"nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, **options}.items():
        setattr(flags, name, value)
    context = cpu_target.target_context
    library = library_type(context.codegen(), function.__qualname__)
    library.enable_object_caching()
    return compiler.compile_extra(
        cpu_target.typing_context, context, function, arguments, None, flags, {}, library, _Pipeline
    )


def compile_entry(
    function: Kernel, arguments: tuple[Any, ...], callees: list[Kernel], keeps_gil: bool
) -> Any:
    for callee in callees:
        _make_callable(callee)
    # Working back from a sum's last addition, LLVM splits eight lanes into four pairs, which suits only short sums.
    llvm.set_option("", f"-slp-vectorize-hor={int(marks.LONG_SUMS.isdisjoint(callees))}")
    try:
        return _compile(function, arguments, _Entry, release_gil=not keeps_gil)
    finally:
        llvm.set_option("", "-slp-vectorize-hor=1")


@functools.cache
def _compile_callee(function: Kernel, arguments: tuple[Any, ...]) -> Any:
    if function in marks.IMPLEMENTATIONS or function in marks.WRITERS:
        function = marks.implementation(function, arguments[0].layout)
    is_inlined = function in marks.INLINED
    return _compile(
        function, arguments, _Callee, no_compile=True, no_cpython_wrapper=True, forceinline=is_inlined
    )


@functools.cache
def _make_callable(function: Kernel) -> None:
    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = staticmethod(function)

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return _compile_callee(function, tuple(map(types.unliteral, arguments))).signature

    infer_global(function, types.Function(Typing))

    @lower_builtin(function, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = _compile_callee(function, signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, arguments)

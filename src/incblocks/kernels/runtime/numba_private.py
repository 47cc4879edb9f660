"""Machine code, from Numba or the cache. Only the numba_ modules lean on its internals, for an upgrade to check.

The cache is ours because Numba's misses edits to a kernel in another file, raises when it cannot write, and
cannot hold generated kernels.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
from pathlib import Path
from typing import Any

import numba
from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from incblocks.files import cache_folder, write_atomically
from incblocks.kernels.runtime import numba_types
from incblocks.kernels.runtime.marks import Kernel
from incblocks.kernels.runtime.numba_linking import compile_entry

_CHECKSUM_BYTES = 32


def has(key: str) -> bool:
    return os.access(_cache_file(key), os.R_OK)


def load(key: str) -> Kernel | None:
    try:
        stored = _cache_file(key).read_bytes()
    except OSError:
        return None
    checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    if hashlib.sha256(payload).digest() != checksum:
        return None
    with global_compiler_lock:
        return _keep(CompileResult._rebuild(cpu_target.target_context, *pickle.loads(payload)))


def build(
    function: Kernel, kinds: tuple[Any, ...], kernels: list[Kernel], key: str, keeps_gil: bool = False
) -> Kernel:
    _say_why_it_is_slow()
    with global_compiler_lock:
        result = compile_entry(function, tuple(map(numba_types.numba_type, kinds)), kernels, keeps_gil)
        payload = serialize.dumps(result._reduce())
    # Without a writable cache the results are the same, and the next process compiles again.
    with contextlib.suppress(OSError):
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(_cache_file(key), hashlib.sha256(payload).digest() + payload)
    return _keep(result)


@functools.cache
def _say_why_it_is_slow() -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        print(f"incblocks: compiling for this processor, once; kept in {cache_folder()}", file=sys.stderr)


_loaded: list[Any] = []


def _keep(result: Any) -> Kernel:
    """The entry point, which skips Numba's dispatch. It is valid only while its result is alive."""
    _loaded.append(result)
    entry_point: Kernel = result.entry_point
    return entry_point


def _cache_file(key: str) -> Path:
    processor = cpu_target.target_context.codegen().magic_tuple()
    toolchain = (numba.__version__, sys.implementation.cache_tag, numba.config.BOUNDSCHECK, numba.config.OPT)
    return cache_folder() / f"{hashlib.sha256(repr((key, processor, toolchain)).encode()).hexdigest()}.kernel"

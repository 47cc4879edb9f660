"""The compile cache and Numba's private options, each in a new process."""

import os
import subprocess
import sys

import pytest

CALLEE = """
from incblocks.kernels.runtime.marks import inline_kernel, kernel
from incblocks.kernels.runtime.records import Floats
FACTOR = 2.0
@inline_kernel
def leaf(values: Floats, i: int) -> float:
    return values[i] * FACTOR + 1.0
"""
CALLER = """
import numpy as np
from callee import leaf
from incblocks.kernels.runtime import numba_private
from incblocks.kernels.runtime.compiler import call
from incblocks.kernels.runtime.marks import kernel

@kernel
def middle(values, i):
    return leaf(values, i)

@kernel
def outer(values, i):
    return middle(values, i) / values[1]

builds = []
build = numba_private.build
numba_private.build = lambda *arguments: builds.append(1) or build(*arguments)
print(call(outer, np.array([10.0, 1.0]), 0), "compiled" if builds else "cached")
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "callee.py").write_text(CALLEE)

    def run(then="", **variables):
        (tmp_path / "caller.py").write_text(CALLER + then)
        settings = {"INCBLOCKS_CACHE": str(tmp_path / "cache"), "NUMBA_BOUNDSCHECK": "0", **variables}
        result = subprocess.run(
            [sys.executable, "-B", tmp_path / "caller.py"],
            env=os.environ | settings,
            capture_output=True,
            text=True,
        )
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout.strip()

    return run


def test_the_cache_serves_a_new_process_until_a_callee_in_another_file_changes(run, tmp_path):
    assert run() == "21.0 compiled"
    assert run() == "21.0 cached"
    (tmp_path / "callee.py").write_text(CALLEE.replace("+ 1.0", "- 1.0"))
    assert run() == "19.0 compiled"
    (tmp_path / "callee.py").write_text(CALLEE.replace("FACTOR = 2.0", "FACTOR = 3.0"))
    assert run() == "31.0 compiled"


def test_a_corrupt_cache_file_is_replaced(run, tmp_path):
    run()
    (file,) = (tmp_path / "cache").iterdir()
    file.write_bytes(file.read_bytes()[:-100])
    assert run() == "21.0 compiled"
    assert run() == "21.0 cached"


def test_nothing_needs_to_be_writable(run, tmp_path):
    # Root ignores permissions, so plain files stand where the folders would be.
    for name in ("home", "__pycache__"):
        (tmp_path / name).touch()
    assert run(INCBLOCKS_CACHE="", XDG_CACHE_HOME="", HOME=str(tmp_path / "home")) == "21.0 compiled"


def test_the_private_options_still_work(run):
    then = """
print("divided by zero:", call(outer, np.array([10.0, 0.0]), 0))
(result,) = numba_private._loaded
print(result.library.get_llvm_str())
"""
    output = run(then)
    calls = "\n".join(line for line in output.splitlines() if " call " in line)
    assert "divided by zero: inf" in output
    assert "PyEval_SaveThread" in calls
    assert "NRT_" not in output
    assert "leaf" not in calls


def test_the_inlining_option_reaches_llvm(run):
    # LLVM inlines so small a kernel anyway, so look for the attribute before it optimises.
    assert "alwaysinline" in run(NUMBA_DUMP_LLVM="1")


def test_with_bounds_checks_an_index_error_in_a_nested_kernel_surfaces(run):
    then = """
try:
    call(outer, np.ones(2), 2)
except IndexError:
    print("IndexError")
"""
    run()
    assert run(then, NUMBA_BOUNDSCHECK="1").splitlines() == ["21.0 compiled", "IndexError"]


def test_a_terminal_is_told_once_why_the_first_call_is_slow(run):
    then = """
import io, sys
class Terminal(io.StringIO):
    def isatty(self):
        return True
sys.stderr = Terminal()
call(middle, np.ones(2), 0), call(leaf, np.ones(2), 0)
print(sys.stderr.getvalue().count("compiling"))
"""
    run()
    assert [run(then).splitlines()[1] for _ in ("cold", "warm")] == ["1", "0"]

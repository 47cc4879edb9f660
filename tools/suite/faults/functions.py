"""Compares the elementary functions with and without a fault, on a fine grid."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from blockproof.signals import Array
from suite.faults.child import in_child
from suite.faults.fault import Fault

# A thousandth of the suite's usual tolerance.
RELATIVE = 1e-12
_FILE = "kernels/elementary.py"
_TIME_LIMIT = 20


def keeps_the_functions(fault: Fault, package: Path) -> bool:
    """Whether the fault is in one of them, and moves none by more than RELATIVE."""
    return fault.file == _FILE and bool(in_child(package, partial(_compare, fault), _TIME_LIMIT))


def _compare(fault: Fault) -> bool:
    from suite.faults.plain_python import plant, with_lines

    before, lines = with_lines(_values)
    plant(fault)
    try:
        after = _values()
    except (ArithmeticError, ValueError):
        return False
    return bool(fault.lines & lines) and np.allclose(after, before, RELATIVE, 1e-320, equal_nan=True)


def _values() -> Array:
    from incblocks.kernels import elementary

    sizes = np.concatenate([np.linspace(0, 3, 601), np.linspace(3, 760, 758), np.logspace(-320, 308, 629)])
    every = np.concatenate([sizes, -sizes, [np.inf, -np.inf, np.nan]])
    arguments: dict[Callable[[float], float], Array] = {
        **dict.fromkeys((elementary.exp, elementary.log, elementary.tanh, elementary.softplus), every),
        elementary.expm1_of_ordinary: every[abs(every) < 700],
        # Beyond this a double holds no fraction of a turn.
        elementary.sine_of_turns: every[abs(every) < 2**50],
    }
    return np.array([function(x) for function, grid in arguments.items() for x in grid])

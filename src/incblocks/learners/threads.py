"""Shares out a large prediction among the cores. Each row's answer is its own, so their number changes nothing."""

import copy
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from incblocks.errors import IncblocksError
from incblocks.kernels.runtime.records import Floats

# With fewer, starting a thread and copying the model for it would cost more than they save.
CELLS_FOR_A_THREAD = 2**20


def count_cores() -> int:
    """joblib and Dask set OMP_NUM_THREADS in their workers, to say that the cores are taken."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal():
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(
    answer: Callable[[Any, Floats], NDArray[Any]], model: Any, x: Floats, state_bytes: int
) -> NDArray[Any]:
    """A model's scratch space serves one thread, so each gets a copy."""
    count = min(count_cores(), x.size // CELLS_FOR_A_THREAD, x.nbytes // (16 * state_bytes))
    if count < 2:
        return answer(model, x)
    try:
        with ThreadPoolExecutor(count) as pool:
            twins = [copy.copy(model) for _ in range(count)]
            return np.concatenate(list(pool.map(answer, twins, np.array_split(x, count))))
    except IncblocksError:
        # Again, for the error to number its row from the first.
        return answer(model, x)

"""The `random_state` option, and the draws that follow from it at set-up."""

import secrets
from typing import Any

import numpy as np

from incblocks.learners import options


def read_random_state(value: Any) -> int:
    """A NumPy generator gives one draw, which is the seed from then on."""
    if isinstance(value, np.random.Generator | np.random.RandomState):
        return int.from_bytes(value.bytes(4), "little")
    return secrets.randbits(32) if value is None else options.whole_number("random_state", value, 0)


def legacy_random(random_state: int, stream: int) -> np.random.RandomState:
    """NumPy promises that this generator's draws never change."""
    return np.random.RandomState([random_state % 2**32, random_state // 2**32, stream])

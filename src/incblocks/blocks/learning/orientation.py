"""Lays x out with an observation in each row, for the blocks that can take it in columns."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from incblocks.blocks.core.block import Call
from incblocks.blocks.learning.shared import OBSERVATIONS_IN
from incblocks.kernels.runtime.marks import inline_kernel
from incblocks.kernels.runtime.records import Floats, Record, option
from incblocks.kernels.status import OK


class Orientation(Record):
    is_in_columns: bool = option()


@inline_kernel
def lay_in_rows(orientation: Orientation, x: Floats, rows: Floats) -> int:
    if orientation.is_in_columns:
        for i in range(rows.shape[0]):
            for j in range(rows.shape[1]):
                rows[i, j] = x[j, i]
    return OK


def is_in_columns(config: Mapping[str, Any]) -> bool:
    return bool(config.get(OBSERVATIONS_IN.name) == "columns")


def in_rows(config: Mapping[str, Any], x: Floats) -> tuple[Floats, list[Call]]:
    """x with an observation in each row, and the calls that keep it so.

    A block that has Observations In has the call either way, so that the config changes an option and not the code.
    """
    if OBSERVATIONS_IN.name not in config:
        return x, []
    rows = np.zeros(x.shape[::-1]) if is_in_columns(config) else x
    return rows, [Call(lay_in_rows, (Orientation(is_in_columns=is_in_columns(config)), x, rows))]

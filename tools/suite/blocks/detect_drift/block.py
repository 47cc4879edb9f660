"""Detect Drift's block, and what its runs and its refusals share."""

from typing import Any

import numpy as np

from suite.blocks._names import FAMILY
from suite.cases import Block
from suite.oracles.detectors import detect_drift
from suite.signals import Numbers, columns, signal

BLOCK = Block(
    f"{FAMILY}/Detect_Drift", detect_drift, "The detector's definition, in fractions and 28-digit decimals"
)
CONTINUOUS = {"Input Type": "continuous"}
ENABLE_ON = {"Show Enable Input": "on"}


def never_reset(values: Numbers, rows: int = 1) -> dict[str, Any]:
    x = columns(np.reshape(values, (-1, rows)))
    return {"x": x, "reset": signal([0] * x.steps)}

"""Drift-Aware Fit's block. A case names the branches that it is for, and is not written unless it takes them."""

from random import Random
from typing import Any

import numpy as np

from suite.blocks._banks import SOURCE, TOLERANCES
from suite.blocks._names import FAMILY
from suite.cases import NEAR_ZERO, Block, Case
from suite.oracles.drift_aware import drift_aware_fit, watched
from suite.signals import NAN, Configs, signal
from suite.streams import decimals

BLOCK = Block(
    f"{FAMILY}/Drift_Aware_Fit",
    drift_aware_fit,
    SOURCE,
    TOLERANCES | {"mdl.DistrMean": NEAR_ZERO, "mdl.DistrStd": NEAR_ZERO},
)
PERIOD = "Training Period"
TWO_CLASSES = {"Class Names": [1, 2]}
RULES_OF_BRANCHES = {
    "swap": "aware.warning aware.drift",
    "restart": "aware.drift",
    "false alarm": "aware.warning",
    "warning limit": "aware.warning aware.drift",
    "no losses": "",
    "trains on until warm": "",
    "watched though cold": "",
} | {f"soft reset gives {status}": "aware.soft-reset" for status in range(3)}


def scripted(script: str, rows: int = 1) -> dict[str, Any]:
    """Two classes in turn, far apart. A full stop is an ordinary row, x has the wrong label, and ? has a NaN."""
    marks = np.array(list(script.replace(" ", "")))
    places = np.arange(len(marks)) % 2
    x = np.where(marks == "?", NAN, (4 * places + decimals(Random(3), places.shape, -0.5, 0.5)).round(2))
    y = 1 + (places ^ (marks == "x"))
    return {"x": signal(x.reshape(-1, rows, 1)), "y": signal(y.reshape(-1, rows, 1))}


def taking(
    name: str, title: str, branches: str, inputs: dict[str, Any], configs: Configs, rules: str = ""
) -> Case:
    wanted, taken = branches.split(", "), watched(configs, inputs)[1]
    if not taken >= set(wanted):
        raise ValueError(f"the case {name} is for {wanted}, but takes {sorted(taken)}")
    named = " ".join(
        ["aware.ports aware.training aware.watching", *map(RULES_OF_BRANCHES.__getitem__, wanted), rules]
    )
    return BLOCK.runs(name, title, " ".join(dict.fromkeys(named.split())), inputs, configs)

"""A short run that can be given to any block that fits a learner."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from suite.blocks._banks import stream_for
from suite.kinds import Kind
from suite.signals import Configs, signal
from suite.streams import weights

# Two rows, whose columns have deviations of 2^-41 and 2^-39 of their means. No step of working them out rounds.
BARELY_VARYING = -(2.0**20) + np.outer([1, -1], [2.0**-21, 2.0**-19])


class Variant(NamedTuple):
    name: str
    title: str
    inputs: dict[str, Any]
    configs: Configs


def weighted_stream(kind: Kind, seed: int, steps: int, rows: int, predictors: int = 2) -> dict[str, Any]:
    return stream_for(kind, seed, steps, rows, predictors) | {"w": weights(seed, steps, rows)}


def in_small_units(kind: Kind, inputs: dict[str, Any]) -> dict[str, Any]:
    """Everything but the labels is a hundredth of its size."""
    ports = inputs.keys() - (() if kind.is_regression else {"y"})
    return inputs | {port: signal((inputs[port].values / 100).round(6)) for port in ports}


def rules_that_apply(conditions: Mapping[str, Any]) -> str:
    return " ".join(rules for rules, holds in conditions.items() if holds)

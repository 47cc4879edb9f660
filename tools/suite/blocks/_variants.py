"""A short run that can be given to any block that fits a learner."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from suite.blocks._banks import stream_for
from suite.kinds import Kind
from suite.signals import Configs
from suite.streams import weights


class Variant(NamedTuple):
    name: str
    title: str
    inputs: dict[str, Any]
    configs: Configs


def weighted_stream(kind: Kind, seed: int, steps: int, rows: int, predictors: int = 2) -> dict[str, Any]:
    return stream_for(kind, seed, steps, rows, predictors) | {"w": weights(seed, steps, rows)}


def rules_that_apply(conditions: Mapping[str, Any]) -> str:
    return " ".join(rules for rules, holds in conditions.items() if holds)

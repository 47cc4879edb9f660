"""A network's bus, for the blocks that read one."""

from itertools import pairwise
from random import Random
from typing import Any

from blockproof.signals import Bus
from suite.buses import Fields, column, varying_bus
from suite.kinds import Kind
from suite.streams import decimals


def network_bus(kind: Kind, seed: int, steps: int, widths: tuple[int, ...] = (), **given: Any) -> Bus:
    widths, draws = widths or (2, 3, 1 if kind.is_regression else 3), Random(seed)

    def fields() -> Fields:
        size, hidden = sum((ins + 1) * outs for ins, outs in pairwise(widths)), widths[1:-1]
        shared = {
            "Parameters": decimals(draws, (size, 1)),
            "LayerSizes": hidden,
            "Activations": [1] * len(hidden),
            "Mu": decimals(draws, (widths[0], 1)),
            "Sigma": decimals(draws, (widths[0], 1), 0.5, 2),
            "Trust": decimals(draws, (1, 1), 0.4, 1),
            "Offset": decimals(draws, (widths[-1], 1), -0.3, 0.3),
        }
        status = {"CanPredict": 1, "IsWarm": 1}
        if not kind.is_regression:
            return shared | {
                "Prior": column([0.2, 0.5, 0.3]),
                **status,
                "MajorityClass": 3,
                "ScoreTransform": 0,
            }
        mean, deviation = (decimals(draws, (widths[-1], 1), low, low + 1) for low in (2.5, 0.5))
        return shared | {"ResponseMean": mean, "ResponseStd": deviation, **status, "ResponseTransform": 0}

    return varying_bus(fields, steps, given)

"""How any classifier gets from its scores to a class."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from suite.buses import Fields
from suite.signals import NAN, Configs


def expected_costs(configs: Configs, scores: list[Decimal]) -> list[Decimal]:
    classes = range(len(scores))
    cost = configs.get("Cost") or [[int(i != k) for k in classes] for i in classes]
    return [sum((scores[i] * Decimal(cost[i][k]) for i in classes), Decimal(0)) for k in classes]


def first_best(values: list[Decimal]) -> int:
    """The position of the first largest. A case may have a true tie, but none that rounding could decide."""
    best = max(values)
    if any(0 < best - value < abs(best) * Decimal("1e-6") for value in values):
        raise ValueError(f"the choice among {values} is too close to call")
    return values.index(best)


class Verdict(NamedTuple):
    """`choice` is the class that is given, and `top` that with the largest score, if there are scores."""

    choice: int
    top: int | None
    scores: list[float]
    # ECOC's binary scores, or the expected costs.
    extras: Sequence[float]
    untransformed: Sequence[float] = ()


def untrained(fields: Fields, num_extras: int) -> Verdict:
    count, majority = len(fields["Prior"]), int(fields["MajorityClass"].item())
    return Verdict(majority - 1 if 1 <= majority <= count else 0, None, [0.0] * count, [0.0] * num_extras)


def unscored(fields: Fields, extras: Sequence[float]) -> Verdict:
    return Verdict(int(fields["Prior"].argmax()), None, [NAN] * len(fields["Prior"]), extras)

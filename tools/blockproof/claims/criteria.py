"""Conditions on a config's value. Each knows which values meet it, and which lie just either side of it.

The config's schema has no say in either.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from blockproof.claims.sentences import Span

_MAX_LENGTH = 2000
_COMPARE: dict[str, Callable[[float, float], bool]] = {
    ">=": lambda a, b: a >= b,
    "<=": lambda a, b: a <= b,
    ">": lambda a, b: a > b,
    "<": lambda a, b: a < b,
    "==": lambda a, b: a == b,
}


@dataclass(frozen=True)
class Setup:
    """``usual`` is a value that the block accepts, and ``sizes`` has the symbols that other configs fix."""

    usual: Any
    step_size: float
    sizes: Mapping[str, int]


@dataclass(frozen=True)
class Condition:
    """``has_edge`` says that the text fixes where it ends, so that the values just outside it are claimed too.

    One that ``gives_form`` says how a whole value is laid out.
    """

    span: Span
    holds: Callable[[Any, Setup], bool]
    nearby: Callable[[Setup], Sequence[Any]]
    has_edge: bool = False
    gives_form: bool = False


def elements(value: Any) -> list[Any]:
    return [each for item in value for each in elements(item)] if isinstance(value, list) else [value]


def _numbers(value: Any) -> list[float]:
    spelt = (float(each) if each in ("Infinity", "NaN") else each for each in elements(value))
    return [each for each in spelt if isinstance(each, int | float)]


def with_last(usual: Any, element: Any) -> Any:
    if isinstance(element, float) and element.is_integer() and abs(element) < 2**53:
        element = int(element)
    return (
        [*usual[:-1], with_last(usual[-1] if usual else None, element)]
        if isinstance(usual, list)
        else element
    )


def of_length(usual: Any, length: int) -> list[Any]:
    are_names = any(isinstance(each, str) for each in elements(usual))
    kept = elements(usual)[:length]
    return [*kept, *(f"name{n}" if are_names else max([0, *kept]) + n + 1 for n in range(length - len(kept)))]


def on_last(
    span: Span, holds: Callable[[float], bool], values: Sequence[Any], *, has_edge: bool = False
) -> Condition:
    """Values are tried in the last element, so that one is judged."""
    return Condition(
        span,
        lambda value, _: all(map(holds, _numbers(value)[-1:])),
        lambda setup: [with_last(setup.usual, each) for each in values],
        has_edge,
    )


def bound(
    span: Span, relation: str, limit: float, *, counts: bool, in_size: bool, is_whole: bool
) -> Condition:
    compare = _COMPARE[relation]
    if counts:
        beside = {">=": (-1, 0), "<": (-1, 0), "==": (-1, 0, 1)}.get(relation, (0, 1))
        lengths = [int(limit) + more for more in beside if 0 <= limit + more <= _MAX_LENGTH]
        return Condition(
            span,
            lambda value, _: compare(len(elements(value)), limit),
            lambda setup: [of_length(setup.usual, length) for length in lengths],
            has_edge=True,
        )
    gap = max(abs(limit) * 1e-6, 1 if is_whole else 1e-6)
    values = [limit - gap, limit, limit + gap]
    return on_last(span, lambda each: compare(abs(each) if in_size else each, limit), values, has_edge=True)


def both(low: Condition, high: Condition) -> Condition:
    return Condition(
        low.span,
        lambda value, setup: low.holds(value, setup) and high.holds(value, setup),
        lambda setup: [*low.nearby(setup), *high.nearby(setup)],
        has_edge=True,
    )


def shifted(span: Span, holds: Callable[[float], bool], *shifts: float) -> Condition:
    def nearby(setup: Setup) -> list[Any]:
        return [
            with_last(setup.usual, last + shift) for last in _numbers(setup.usual)[-1:] for shift in shifts
        ]

    return Condition(span, lambda value, _: all(map(holds, _numbers(value)[-1:])), nearby)


def repeats(span: Span, *, wanted: bool) -> Condition:
    return Condition(
        span,
        lambda value, _: (len(set(elements(value))) < len(elements(value))) == wanted,
        lambda setup: [[*setup.usual[:-1], setup.usual[0]]] if len(elements(setup.usual)) > 1 else [],
    )


def ordered(span: Span, *, wanted: bool) -> Condition:
    return Condition(
        span,
        lambda value, _: (
            (
                elements(value)
                == sorted(elements(value), key=lambda each: each if isinstance(each, int | float) else 0)
            )
            == wanted
        ),
        lambda setup: [elements(setup.usual)[::-1]] if len(elements(setup.usual)) > 1 else [],
    )


def whole_steps(span: Span, *, wanted: bool = True) -> Condition:
    return Condition(
        span,
        lambda value, setup: (
            (value <= 0 or math.isclose(value / setup.step_size, round(value / setup.step_size))) == wanted
        ),
        lambda setup: [round(steps * setup.step_size, 12) for steps in (1.5, 2)],
        has_edge=True,
    )


def sized(span: Span, rows: str, columns: str | None) -> Condition:
    """ "K by K", or "K numbers" when there are no ``columns``."""

    def size(symbol: str, setup: Setup) -> int:
        return (
            int(symbol) if symbol.isdigit() else setup.sizes.get(symbol.upper(), setup.sizes.get(symbol, 0))
        )

    def filled(setup: Setup, more: int) -> Any:
        count = size(rows, setup) + more
        return [[1] * (size(columns, setup) + more)] * count if columns else of_length(setup.usual, count)

    def holds(value: Any, setup: Setup) -> bool:
        wanted = filled(setup, 0)
        return not wanted or (len(elements(value)), len(value)) == (len(elements(wanted)), len(wanted))

    return Condition(
        span,
        holds,
        lambda setup: [filled(setup, 0), filled(setup, 1)] if size(rows, setup) else [],
        True,
        True,
    )


def just(span: Span, example: Any) -> Condition:
    return Condition(span, lambda value, _: bool(value == example), lambda _: [example])


def laid(span: Span, *, is_column: bool) -> Condition:
    return Condition(
        span,
        lambda value, _: isinstance(value[0], list) == is_column,
        lambda setup: (
            [[[each] if is_column else each for each in elements(setup.usual)]] if setup.usual else []
        ),
    )

"""Checks on option values. Each error names the option and what it accepts."""

import difflib
import inspect
import numbers
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import numpy as np

from incblocks.errors import LimitError, OptionError
from incblocks.kernels.rows import LARGEST
from incblocks.kernels.runtime.records import Floats

MAX_PREDICTORS = 1_000_000
MAX_CLASSES = 1_000
# The largest whole number that every target language holds exactly.
MAX_EXACT_INTEGER = 2**53
_USUAL_ESTIMATION_PERIOD = 1000
# What MATLAB, scikit-learn and River call some options, in lower case and without underscores.
_OTHER_NAMES = {
    "randomstream": "random_state",
    "rng": "random_state",
    "seed": "random_state",
    "classes": "class_names",
    "learningrate": "learn_rate",
}


class UnknownOptionError(OptionError, TypeError):
    """Also what Python itself raises for a keyword that a function does not have."""


def refuse_unknown(owner: str, names: Iterable[str], accepted: Collection[str]) -> None:
    for name in names:
        if name not in accepted:
            meant = likely_meant(name, accepted)
            advice = f": did you mean {meant!r}?" if meant else f"; it has {', '.join(accepted)}"
            raise UnknownOptionError(f"{owner} has no option {name!r:.80}{advice}")


def likely_meant(name: str, choices: Iterable[str]) -> str | None:
    """The choice that a name is a slip for, or another library's spelling of."""

    def bare(text: str) -> str:
        return text.lower().replace("_", "").replace("-", "")

    spellings = {bare(choice): choice for choice in choices}
    spellings |= {other: ours for other, ours in _OTHER_NAMES.items() if ours in spellings.values()}
    closest = difflib.get_close_matches(bare(name[:80]), spellings, 1, 0.7)
    return spellings[closest[0]] if closest else None


def whole_number(name: str, value: Any, least: int) -> int:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not (is_number and least <= value <= MAX_EXACT_INTEGER and value == int(value)):
        raise OptionError(f"{name} must be a whole number from {least} to 2^53, not {value!r}")
    return int(value)


def number_between(
    name: str, value: Any, least: float = -LARGEST, most: float = LARGEST, otherwise: str = ""
) -> float:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not (is_number and least <= value <= most):
        raise OptionError(f"{name} must be a number from {least:g} to {most:g}{otherwise}, not {value!r:.60}")
    return float(value)


def boolean(name: str, value: Any, otherwise: str = "") -> bool:
    if not isinstance(value, bool | np.bool_):
        raise OptionError(f"{name} must be True or False{otherwise}, not {value!r:.60}")
    return bool(value)


def estimation_period(value: Any) -> int:
    return _USUAL_ESTIMATION_PERIOD if value is None else whole_number("estimation_period", value, 0)


def doubles(value: Any) -> Floats:
    """A copy as an array, which is empty if the value is not made of numbers."""
    try:
        return np.array(value, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        return np.empty(0)


def finite_array(name: str, value: Any, ndim: int, requirement: str) -> Floats:
    """A vector may be a column, as MATLAB's are."""
    array = np.atleast_1d(doubles(value).squeeze()) if ndim == 1 else doubles(value)
    if array.ndim != ndim or not array.size or not (np.abs(array) <= LARGEST).all():
        raise OptionError(f"{name} must {requirement}, not {value!r:.80}")
    return array


def agreed_count(things: str, counts: Mapping[str, int]) -> int:
    """The number that several options each imply. One that implies none gives 0."""
    if len(set(counts.values()) - {0}) > 1:
        found = ", ".join(f"{name} {count}" for name, count in counts.items() if count)
        raise OptionError(f"the options give different numbers of {things}: {found}")
    return max(counts.values())


def within_limit(count: int, limit: int, things: str) -> int:
    if count > limit:
        raise LimitError(f"{count:,} {things} are more than the limit of {limit:,}")
    return count


def one_of(name: str, value: Any, choices: Collection[str], otherwise: str = "") -> str:
    if not (isinstance(value, str) and value in choices):
        raise OptionError(f"{name} must be one of {', '.join(choices)}{otherwise}, not {value!r}")
    return str(value)


def check_arguments(name: str, function: Callable[..., Any], arguments: tuple[str, ...]) -> None:
    """Refuse now a function that would otherwise fail only when the warm-up ends."""
    try:
        inspect.signature(function).bind(*arguments)
    except ValueError:
        # Some built-in functions have no signature to check.
        return
    except TypeError as error:
        raise OptionError(f"{name} must be callable as f({', '.join(arguments)}): {error}") from None


def non_negative_array(name: str, value: Any, shape: tuple[int, ...]) -> Floats:
    wanted = f"{name} must be {' × '.join(map(str, shape))} finite numbers, 0 or more"
    try:
        array = np.array(value, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise OptionError(f"{wanted}, not {value!r:.80}") from None
    if array.shape != shape:
        raise OptionError(f"{wanted}; its shape is {array.shape}")
    is_valid = (array >= 0) & (array <= LARGEST)
    if not is_valid.all():
        raise OptionError(f"{wanted}; it holds {array[~is_valid][0]}")
    return array

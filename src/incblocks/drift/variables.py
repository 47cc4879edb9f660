"""From two tables to the variables that they share, as numbers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from incblocks.errors import InputError, OptionError
from incblocks.kernels.rows import LARGEST
from incblocks.kernels.runtime.records import Floats
from incblocks.learners.data.frames import column_names
from incblocks.learners.data.inputs import as_array, as_floats, is_missing


class Variable(NamedTuple):
    name: str
    is_categorical: bool
    # Without their missing values. Categories are numbered.
    baseline: Floats
    target: Floats


def read_variables(
    baseline: Any, target: Any, chosen: Sequence[str] | None, categorical: Sequence[str | int] | str | None
) -> list[Variable]:
    names, first, second = _match_columns(baseline, target, chosen)
    marked = _marked_names(categorical, names)
    variables = []
    for name, columns in zip(names, zip(first, second, strict=True), strict=True):
        is_categorical = name in marked or all(map(_holds_categories, columns))
        codes: dict[Any, int] | None = {} if is_categorical else None
        samples = [
            _read_sample(column, f"{table}[{name!r}]", codes)
            for table, column in zip(("baseline", "target"), columns, strict=True)
        ]
        variables.append(Variable(name, is_categorical, *samples))
    return variables


def _match_columns(
    baseline: Any, target: Any, chosen: Sequence[str] | None
) -> tuple[list[str], list[Any], list[Any]]:
    first_names, first = _columns(baseline, "baseline")
    second_names, second = _columns(target, "target")
    if chosen is not None:
        is_list = isinstance(chosen, list | tuple) and all(isinstance(name, str) for name in chosen)
        if not (is_list and 0 < len(set(chosen)) == len(chosen)):
            raise OptionError(f"variable_names must be a list of distinct names, not {chosen!r:.80}")
    # The names of both frames, so that a column which only one has is not passed over in silence.
    names = list(chosen or dict.fromkeys((first_names or []) + (second_names or [])))
    names = names or [f"x{j}" for j in range(len(first))]
    return names, _pick(names, first_names, first, "baseline"), _pick(names, second_names, second, "target")


def _columns(table: Any, what: str) -> tuple[list[str] | None, list[Any]]:
    if hasattr(table, "iloc") and table.ndim == 1:
        return None, [table]
    if hasattr(table, "columns"):
        names = column_names(table)
        if names:
            return names, [table[name] for name in names]
    array = as_array(table, what)
    if array.ndim not in (1, 2) or not array.size:
        raise InputError(f"{what} must have a row for each observation, but its shape is {array.shape}")
    return None, [array] if array.ndim == 1 else list(array.T)


def _pick(wanted: list[str], names: list[str] | None, columns: list[Any], what: str) -> list[Any]:
    if names is None:
        if len(columns) != len(wanted):
            raise InputError(f"{what} has {len(columns)} columns, but there are {len(wanted)} variables")
        return columns
    by_name = dict(zip(names, columns, strict=True))
    for name in wanted:
        if name not in by_name:
            raise InputError(f"{what} has no column {name!r}; variable_names chooses the columns to compare")
    return [by_name[name] for name in wanted]


def _marked_names(categorical: Any, names: list[str]) -> set[str]:
    if categorical is None or (isinstance(categorical, str) and categorical == "all"):
        return set(names if categorical else ())
    if not isinstance(categorical, list | tuple | range | np.ndarray):
        raise OptionError(f'categorical_variables must be a list or "all", not {categorical!r:.80}')
    known: dict[Any, str] = {**dict(enumerate(names)), **{name: name for name in names}}
    for entry in categorical:
        if isinstance(entry, bool) or not isinstance(entry, str | int | np.integer) or entry not in known:
            raise OptionError(f"categorical_variables holds {entry!r}, which is no variable's name or index")
    return {known[entry] for entry in categorical}


def _holds_categories(column: Any) -> bool:
    if str(getattr(column, "dtype", "")) == "category":
        return True
    values = np.asarray(column)
    if values.dtype.kind in "OUT":
        return all(isinstance(value, str | bool | np.bool_) or is_missing(value) for value in values)
    return values.dtype.kind == "b"


def _read_sample(column: Any, what: str, codes: dict[Any, int] | None) -> Floats:
    """`codes` numbers the categories, and grows. A continuous variable has none."""
    sample: NDArray[Any]
    if codes is None:
        sample = as_floats(column, what)
        for row in np.flatnonzero(np.abs(sample) > LARGEST):
            raise InputError(f"a value is infinite, or above 1e100 in size: {what}[{row}] is {sample[row]}")
        sample = sample[~np.isnan(sample)]
    else:
        present = (value for value in as_array(column, what).tolist() if not is_missing(value))
        try:
            sample = np.array([codes.setdefault(value, len(codes)) for value in present], float)
        except TypeError as error:
            raise InputError(f"{what} holds something that cannot be a category: {error}") from None
    if not len(sample):
        raise InputError(f"{what} has no values, or only missing ones")
    return sample

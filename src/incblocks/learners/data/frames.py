"""Data frames and their columns, from pandas, Polars or Arrow, none of which is imported."""

import functools
from collections import Counter
from typing import Any

import numpy as np

from incblocks.errors import InputError

_POLARS_NUMBERS = ("Float", "Int", "UInt", "Boolean")
_ARROW_NUMBERS = ("double", "float", "int", "uint", "bool")
_ARROW_TABLES = ("pyarrow.Table", "pyarrow.RecordBatch")
_KINDS: dict[type, str] = {}


def kind_of(value: object) -> str:
    """Such as "pandas.DataFrame" or "scipy.sparse", for a subclass too. Empty for anything else."""
    try:
        return _KINDS[type(value)]
    except KeyError:
        return _KINDS.setdefault(type(value), _kind(type(value)))


def _kind(container: type) -> str:
    for base in container.__mro__:
        library = base.__module__.partition(".")[0]
        if base.__module__.startswith("scipy.sparse"):
            return "scipy.sparse"
        if library in ("pandas", "polars", "pyarrow"):
            return f"{library}.{base.__name__}"
    return ""


def headings(X: Any) -> list[Any]:
    """What a frame, or one of its rows, calls its columns."""
    kind = kind_of(X)
    if kind in ("pandas.DataFrame", "pandas.Series"):
        return list(X.axes[-1].tolist())
    if kind in _ARROW_TABLES:
        return list(X.column_names)
    if kind == "polars.LazyFrame":
        raise InputError("X is a LazyFrame: collect() it, or give it in batches")
    return list(X.columns) if kind == "polars.DataFrame" or (not kind and hasattr(X, "columns")) else []


def column_names(X: Any) -> list[str] | None:
    """Columns that are only numbered have no names."""
    names = headings(X)
    if not names or not all(isinstance(name, str) for name in names):
        return None
    if len(set(names)) < len(names):
        raise InputError(f"X has more than one column named {Counter(names).most_common(1)[0][0]!r}")
    return [str(name) for name in names]


def with_columns(X: Any, names: list[str]) -> Any:
    """A frame's columns of these names, in this order. One with no names is taken by position."""
    if headings(X) == names or not (given := column_names(X)):
        return X
    if missing := set(names).difference(given):
        listed = ", ".join(repr(name) for name in names if name in missing)
        raise InputError(f"X has no column {listed:.200}; its columns are {', '.join(given):.200}")
    return X.select(names) if kind_of(X) in _ARROW_TABLES else X[names]


def unframed(values: Any) -> Any:
    """A frame or a column as an array or lists, by the quickest way that keeps each value what it is."""
    kind = kind_of(values)
    if kind == "pandas.DataFrame":
        return _pandas_values(values)
    if kind == "pandas.Series":
        return values.to_numpy() if isinstance(values.dtype, np.dtype) else values.to_numpy(object)
    if kind == "polars.DataFrame":
        # Polars would turn a date beside a number into a number.
        is_numeric = all(map(_is_polars_number, set(map(type, values.dtypes))))
        return values.to_numpy(order="c") if is_numeric else values.rows()
    if kind == "polars.Series":
        is_plain = _is_polars_number(values.dtype.__class__) and not values.has_nulls()
        return values.to_numpy() if is_plain else np.fromiter(values.to_list(), object, len(values))
    if kind in _ARROW_TABLES and not all(str(t).startswith(_ARROW_NUMBERS) for t in values.schema.types):
        return list(zip(*(column.to_pylist() for column in values.columns), strict=True))
    return values


def _pandas_values(frame: Any) -> Any:
    # The public way costs more than learning a chunk does, so it is kept for frames that need it.
    blocks = getattr(getattr(frame, "_mgr", None), "blocks", ())
    arrays = [block.values for block in blocks]
    if arrays and all(type(array) is np.ndarray and array.dtype.kind in "biuf" for array in arrays):
        if len(arrays) == 1:
            return frame.to_numpy()
        places = frame._mgr.blknos
        if len(arrays) == len(places) and places.tolist() == list(range(len(places))):
            return np.concatenate(arrays, dtype=np.float64).T
        columns = np.empty(frame.shape[::-1])
        for block in blocks:
            columns[block.mgr_locs.indexer] = block.values
        return columns.T
    is_numeric = all(dtype.kind in "biuf" for dtype in frame.dtypes.tolist())
    return (
        frame.to_numpy(np.float64, na_value=np.nan) if is_numeric and frame.shape[1] > 1 else frame.to_numpy()
    )


@functools.cache
def _is_polars_number(dtype: type) -> bool:
    return dtype.__name__.startswith(_POLARS_NUMBERS) and not dtype.__name__.endswith("128")

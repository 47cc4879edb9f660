"""From whatever holds a caller's numbers to the plain arrays that kernels trust."""

import contextlib
import numbers
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from incblocks.errors import InputError
from incblocks.kernels.runtime.records import Floats
from incblocks.learners.data.frames import column_names, kind_of, unframed, with_columns
from incblocks.learners.data.sparse import densified, is_sparse
from incblocks.learners.options import MAX_PREDICTORS, one_of, within_limit

T = TypeVar("T")
FLOAT64 = np.dtype(np.float64)
NO_WEIGHTS: Floats = np.empty((0, 1))
_NOT_REAL = (complex, np.complexfloating, np.timedelta64)


def is_missing(value: Any) -> bool:
    """None, NaN, or pandas' NA, which is told by its name so that pandas need not be imported."""
    return (
        value is None
        or type(value).__name__ == "NAType"
        or (isinstance(value, float | np.floating) and value != value)
    )


def read_predictors(X: Any, width: int, names: list[str] | None, num_labels: int | None = None) -> Floats:
    """X as n × P doubles. A width of 0 is unknown. Frames are matched to `names`, if there are any."""
    if not (type(X) is np.ndarray and X.dtype is FLOAT64 and X.flags.carray):
        if type(X) is np.ndarray and X.ndim == 2 and X.shape[1] > MAX_PREDICTORS:
            # Before the copy, for which there may be no room.
            within_limit(X.shape[1], MAX_PREDICTORS, "predictors")
        X = as_floats(with_columns(X, names) if names else X, "X")
    x: Floats = X
    if x.ndim == 1:
        # A flat x is one observation, unless it can only be a column of a single predictor.
        size = len(x)
        is_column = width == 1 or (width == 0 and num_labels == size)
        x = x[:, None] if is_column else x[None] if size else x.reshape(0, width)
    elif x.ndim == 0:
        x = x.reshape(1, 1)
    elif x.ndim > 2:
        raise InputError(f"X must have a row for each observation, but it has {x.ndim} dimensions")
    if x.shape[1] != width and width:
        raise InputError(f"X has {x.shape[1]} predictors, but the model has {width}")
    if len(x) and not x.shape[1]:
        raise InputError("X has no predictors")
    return x


def by_rows(X: Any, observations_in: str) -> Any:
    """The transpose of an X whose observations are in its columns."""
    one_of("observations_in", observations_in, ("rows", "columns"))
    is_labelled = kind_of(X) == "pandas.DataFrame" or is_sparse(X)
    return (X if is_labelled else as_array(X, "X")).T


def transposing(call: Callable[..., T], X: Any, observations_in: str, *others: Any) -> T:
    """Make a call that takes observations in rows."""
    X = by_rows(X, observations_in)
    try:
        return call(X, *others)
    except InputError as error:
        raise InputError(f"with X transposed, {error}") from None


def read_weights(weights: Any, num_rows: int) -> Floats:
    w = as_column(as_floats(weights, "weights"), "weights")
    if len(w) != num_rows:
        raise InputError(f"X has {num_rows} rows, but there are {len(w)} weights")
    return w


def as_column(array: NDArray[Any], what: str) -> NDArray[Any]:
    if array.ndim > 2 or (array.ndim == 2 and 1 not in array.shape):
        raise InputError(f"{what} must hold one value for each row, but its shape is {array.shape}")
    return array.reshape(-1, 1)


def as_array(values: Any, what: str) -> NDArray[Any]:
    """An array of numbers if that is all there is; otherwise of objects, each as it was given."""
    if kind_of(values):
        values = densified(values) if is_sparse(values) else unframed(values)
    elif type(values) is not np.ndarray and np.ma.isMaskedArray(values):
        return np.where(np.ma.getmaskarray(values), None, values.data)  # type: ignore[call-overload,no-any-return]
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"the rows of {what} differ in length") from None
    if array.dtype.kind in "biufO":
        return array
    if array.dtype.kind in "UT":
        # NumPy would turn the numbers and NaNs in a mixed list into text.
        return np.asarray(values, dtype=object)
    raise InputError(f"{what} holds {array.dtype} values, which are neither real numbers nor text")


def as_floats(values: Any, what: str) -> Floats:
    array = as_array(values, what)
    if array.dtype.kind == "O":
        if set(map(type, array.ravel())) <= {float, int, bool}:
            with contextlib.suppress(OverflowError):
                return array.astype(np.float64, order="C")
        numeric = np.empty(array.shape)
        names = column_names(values) if array.ndim == 2 or what == "X" else None
        for place, value in np.ndenumerate(array):
            numeric[place] = _as_float(value, what, place, names)
        return numeric
    flags = array.flags
    return (
        array
        if array.dtype is FLOAT64 and flags.c_contiguous and flags.aligned
        else array.astype(FLOAT64, order="C")
    )


def _as_float(value: Any, what: str, place: tuple[int, ...], names: list[str] | None) -> float:
    if is_missing(value):
        return np.nan
    if isinstance(value, numbers.Number | np.bool_) and not isinstance(value, _NOT_REAL):
        try:
            return float(value)  # type: ignore[arg-type]
        except OverflowError:
            return np.inf
    where = f"{what}{list(place) if place else ''}" + (f" (column {names[place[-1]]!r})" if names else "")
    raise InputError(f"{where} is {value!r:.60}, which is not a number")

"""All that stands between one row and a kernel, compiled: take the lock, check the row, copy it in, and call.

The interpreter would take several times as long over this as a small model takes over the row. One copy of the
machine code serves every model, as it knows the kernel only as an object to call. Each `int` here that is not a
count is an object's address.
"""

import functools
from collections.abc import Callable, Hashable, Sequence
from types import MethodType
from typing import Any, NamedTuple

import numpy as np
from numpy._core import _multiarray_umath  # type: ignore[attr-defined]
from numpy.typing import NDArray

from incblocks.kernels.runtime import compiler, numba_private
from incblocks.kernels.runtime.numba_objects import (
    OBJECT,
    address_of,
    as_double,
    attribute_of,
    call_despite_error,
    call_with_none,
    call_with_one,
    call_with_tuple,
    capsule_pointer,
    clear_error,
    dict_item,
    dict_size,
    double_at,
    error_matches,
    error_set,
    hold,
    int_at,
    is_true,
    let_go,
    new_array_like,
    object_at,
    set_contains,
    set_word,
    word_at,
)
from incblocks.kernels.runtime.records import Floats, Ints, Record, option, signal

# In bytes, from an object's address. An object's header ends with its type, and NumPy's fields follow it.
_TYPE = object.__basicsize__ - 8
_DATA, _NDIM, _SHAPE, _STRIDES, _DTYPE = (object.__basicsize__ + 8 * word for word in (0, 1, 2, 3, 5))
# The word of a dtype that holds its kind, its byte order and its number.
_DTYPE_CODES = object.__basicsize__ + 8


class RowCall(Record):
    none: int = option()
    exception: int = option()
    float64: int = option()
    numpy_api: int = option()
    acquire: int = option()
    release: int = option()
    # The call goes ahead only if this attribute of what the weak reference gives is still `expected`.
    owner: int = option()
    attribute: int = option()
    expected: int = option()
    row_type: int = option()
    # None for an array. A dictionary must have each of these keys, and no other unless it may have more.
    num_keys: int = option()
    keys: Ints = option("num_keys")
    may_have_more: bool = option()
    # The sets of the types that the weight and y may have, and None or a dictionary of each label's code.
    weight_types: int = option()
    target_types: int = option()
    codes: int = option()
    kernel: int = option()
    arguments: int = option()
    # After a status of 0 this is called for the result, unless it is an array of 8-byte numbers. Then the result
    # is a new one like it, filled from `words`, starting at `first`. NumPy's own copy takes twice as long.
    answer: int = option()
    answer_size: int = option()
    num_words: int = option()
    words: Ints = option("num_words")
    first: Ints = option(1)
    # It is called with any other status.
    refused: int = option()
    x: Floats = signal()
    y: Floats = signal()
    w: Floats = signal()


class Piece(NamedTuple):
    """An answer that is a new array: as many of `values` as `like` holds, from the place that `first` then has."""

    like: NDArray[Any]
    values: NDArray[Any]
    first: Ints


def bound(
    takes_target: bool,
    arrays: dict[str, Floats],
    keys: Sequence[Hashable],
    may_have_more: bool,
    answer: Piece | Callable[[], Any],
    **objects: Any,
) -> Callable[..., Any]:
    """A function of a row, or of a row, y and a weight. Given unusual ones, it calls nothing and gives None."""
    objects |= {"none": None, "exception": Exception, "float64": np.dtype(np.float64)}
    objects |= {"row_type": dict if keys else np.ndarray, "numpy_api": _multiarray_umath._ARRAY_API}
    piece = answer if isinstance(answer, Piece) else Piece(np.empty(0), np.empty(0), np.zeros(1, np.int64))
    objects["answer"] = piece.like if piece is answer else answer
    keys = tuple(keys)
    call = RowCall(
        num_keys=len(keys),
        keys=list(map(id, keys)),
        may_have_more=may_have_more,
        answer_size=piece.like.size,
        num_words=piece.values.size,
        words=piece.values.reshape(-1).view(np.int64),
        first=piece.first,
        **arrays,
        **{name: id(value) for name, value in objects.items()},
    )
    # The addresses hold for as long as the record does.
    vars(call)["objects"] = (objects, keys)
    return MethodType(_entry(takes_target, call.layout), call)


@functools.cache
def _entry(takes_target: bool, layout: Any) -> Any:
    function = _with_target if takes_target else _without_target
    kinds = (layout, *[OBJECT] * (3 if takes_target else 1))
    callees: list[Any] = [
        _read_array,
        _read_number,
        _read_dictionary,
        _read_target,
        _is_current,
        _answer,
        _run,
        _in_turn,
    ]
    # What the code depends on is all in this folder, and so in every fingerprint.
    key = compiler.fingerprint([function], kinds)
    return numba_private.load(key) or numba_private.build(function, kinds, callees, key, keeps_gil=True)


def _read_array(call: RowCall, row: int) -> bool:
    if word_at(word_at(row + _DTYPE) + _DTYPE_CODES) != word_at(call.float64 + _DTYPE_CODES):
        return False
    if int_at(row + _NDIM) != 1 or word_at(word_at(row + _SHAPE)) != call.x.shape[1]:
        return False
    data, stride = word_at(row + _DATA), word_at(word_at(row + _STRIDES))
    for j in range(call.x.shape[1]):
        call.x[0, j] = double_at(data + j * stride)
    return True


def _read_number(value: int, target: Floats, column: int) -> bool:
    # Its own `__float__` could take it out of the dictionary that lent it.
    hold(value)
    target[0, column] = as_double(value)
    let_go(value)
    return bool(target[0, column] != -1.0 or error_set() == 0)


def _read_dictionary(call: RowCall, row: int) -> bool:
    if not (call.may_have_more or dict_size(row) == call.num_keys):
        return False
    for j in range(call.num_keys):
        value = dict_item(row, call.keys[j])
        if value == 0 or not _read_number(value, call.x, j):
            return False
    return True


def _read_target(call: RowCall, y: int, weight: int) -> bool:
    if set_contains(call.target_types, word_at(y + _TYPE)) != 1:
        return False
    code = y if call.codes == call.none else dict_item(call.codes, y)
    if code == 0 or not _read_number(code, call.y, 0):
        return False
    call.w[0, 0] = 1.0
    return weight == call.none or (
        set_contains(call.weight_types, word_at(weight + _TYPE)) == 1 and _read_number(weight, call.w, 0)
    )


def _is_current(call: RowCall) -> bool:
    owner = call_with_none(call.owner)
    found = attribute_of(owner, call.attribute)
    let_go(owner)
    let_go(found)
    return bool(found == call.expected)


def _answer(call: RowCall) -> Any:
    if call.answer_size == 0:
        return call_with_none(call.answer)
    array = new_array_like(capsule_pointer(call.numpy_api, 0), call.answer)
    if array != 0:
        for k in range(call.answer_size):
            set_word(word_at(array + _DATA) + 8 * k, call.words[call.first[0] + k])
    return array


def _run(call: RowCall, row: int, y: int, weight: int) -> Any:
    is_read = _read_dictionary(call, row) if call.num_keys > 0 else _read_array(call, row)
    if not (is_read and (y == 0 or _read_target(call, y, weight)) and _is_current(call)):
        if error_set() != 0:
            # An interrupt is not the row's fault.
            if error_matches(call.exception) == 0:
                return 0
            clear_error()
        hold(call.none)
        return call.none
    status = call_with_tuple(call.kernel, call.arguments, 0)
    if status == 0:
        return 0
    result = call_with_one(call.refused, status) if is_true(status) != 0 else _answer(call)
    let_go(status)
    return result


def _in_turn(call: RowCall, row: int, y: int, weight: int) -> Any:
    # A subclass, such as a masked array or a defaultdict, may not mean what it holds.
    if word_at(row + _TYPE) != call.row_type:
        hold(call.none)
        return call.none
    acquired = call_with_none(call.acquire)
    if acquired == 0:
        return 0
    let_go(acquired)
    result = _run(call, row, y, weight)
    if result == 0:
        call_despite_error(call.release)
    else:
        let_go(call_with_none(call.release))
    return result


def _with_target(call: RowCall, row: Any, y: Any, weight: Any) -> Any:
    return object_at(_in_turn(call, address_of(row), address_of(y), address_of(weight)))


def _without_target(call: RowCall, row: Any) -> Any:
    return object_at(_in_turn(call, address_of(row), 0, 0))

"""Python's objects in compiled code, each as its address, and the functions of Python's C API that work on them.

No kernel uses these. Code that does keeps the GIL, and must count references as C would.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import NativeValue, box, models, register_model, unbox

from incblocks.kernels.runtime.numba_arrays import WORD
from incblocks.kernels.runtime.numba_types import declare

_POINTER, _DOUBLE, _INT, _VOID = ir.IntType(8).as_pointer(), ir.DoubleType(), ir.IntType(32), ir.VoidType()
_NEW_LIKE_ARRAY = 277


class _ObjectType(types.Type):  # type: ignore[misc]
    """As an argument it is borrowed. As a result it is a new reference, or 0 to raise the error that is set."""


OBJECT = _ObjectType("python_object")
register_model(_ObjectType)(models.OpaqueModel)
unbox(_ObjectType)(lambda kind, value, boxing: NativeValue(value))
box(_ObjectType)(lambda kind, value, boxing: value)


def _primitive(name: str, signature: Any, emit: Callable[..., Any]) -> Callable[..., Any]:
    def primitive(*arguments: Any) -> Any:
        raise TypeError(f"{name} is only for compiled code")

    primitive.__name__ = name
    declare(primitive, signature, lambda context, builder, call, arguments: emit(builder, *arguments))
    return primitive


def _reader(name: str, holds: Any, result: Any) -> Callable[..., Any]:
    def emit(builder: Any, address: Any) -> Any:
        return builder.load(builder.inttoptr(address, holds.as_pointer()), align=1)

    return _primitive(name, result(types.int64), emit)


def _api(name: str, num_arguments: int, returns: Any = _POINTER) -> Callable[..., Any]:
    def emit(builder: Any, *addresses: Any) -> Any:
        kind = ir.FunctionType(returns, [_POINTER] * num_arguments)
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        result = builder.call(function, [builder.inttoptr(address, _POINTER) for address in addresses])
        if returns is _POINTER:
            return builder.ptrtoint(result, WORD)
        return WORD(0) if returns is _VOID else builder.sext(result, WORD) if returns is _INT else result

    result = types.float64 if returns is _DOUBLE else types.int64
    return _primitive(name, result(*[types.int64] * num_arguments), emit)


address_of = _primitive(
    "address_of", types.int64(OBJECT), lambda builder, value: builder.ptrtoint(value, WORD)
)
object_at = _primitive("object_at", OBJECT(types.int64), lambda builder, at: builder.inttoptr(at, _POINTER))
word_at = _reader("word_at", WORD, types.int64)
int_at = _reader("int_at", _INT, types.int32)
double_at = _reader("double_at", _DOUBLE, types.float64)

hold = _api("Py_IncRef", 1, _VOID)
let_go = _api("Py_DecRef", 1, _VOID)
call_with_tuple = _api("PyObject_Call", 3)
call_with_one = _api("PyObject_CallOneArg", 2)
call_with_none = _api("PyObject_CallNoArgs", 1)
attribute_of = _api("PyObject_GetAttr", 2)
is_true = _api("PyObject_IsTrue", 1, _INT)
as_double = _api("PyFloat_AsDouble", 1, _DOUBLE)
set_contains = _api("PySet_Contains", 2, _INT)
dict_size = _api("PyDict_Size", 1, WORD)
dict_item = _api("PyDict_GetItemWithError", 2)
error_set = _api("PyErr_Occurred", 0)
error_matches = _api("PyErr_ExceptionMatches", 1, _INT)
capsule_pointer = _api("PyCapsule_GetPointer", 2)
clear_error = _api("PyErr_Clear", 0, _VOID)


def _set_word(builder: Any, address: Any, value: Any) -> Any:
    builder.store(value, builder.inttoptr(address, WORD.as_pointer()))
    return WORD(0)


def _new_array_like(builder: Any, table: Any, array: Any) -> Any:
    """`table` is NumPy's C API, whose entries keep their places from one version to the next."""
    kind = ir.FunctionType(WORD, [WORD, _INT, WORD, _INT])
    entries = builder.inttoptr(table, WORD.as_pointer())
    function = builder.inttoptr(
        builder.load(builder.gep(entries, [WORD(_NEW_LIKE_ARRAY)])), kind.as_pointer()
    )
    # In C's order, with the same dtype, and of no subclass.
    return builder.call(function, [array, _INT(0), WORD(0), _INT(0)])


def _call_despite_error(builder: Any, function: Any) -> Any:
    api = cpu_target.target_context.get_python_api(builder)
    with api.err_push():
        api.decref(api.call(builder.inttoptr(function, _POINTER)))
    return WORD(0)


set_word = _primitive("set_word", types.int64(types.int64, types.int64), _set_word)
new_array_like = _primitive("new_array_like", types.int64(types.int64, types.int64), _new_array_like)
call_despite_error = _primitive("call_despite_error", types.int64(types.int64), _call_despite_error)

"""Arrays as kernels see them: an address and a shape, and no more.

Numba's own carry strides and an owner, and wrap negative indices round. Kernels need none of that, and without it
they compile and run faster.
"""

import operator
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import NativeValue, lower_builtin, make_attribute_wrapper, models, register_model, unbox

WORD = ir.IntType(64)
_WORD_BYTES = 8
# NumPy's array object starts with its data, the number of its dimensions, and the address of their sizes.
_DATA_WORD = object.__basicsize__ // _WORD_BYTES
_SHAPE_WORD = _DATA_WORD + 2


class ArrayType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, ndim: int) -> None:
        self.element = element
        self.ndim = ndim
        super().__init__(f"{element}_{ndim}d")


def word(builder: Any, address: Any, index: int, holds: Any) -> Any:
    """The address of an 8-byte word of a table or an object."""
    words = builder.bitcast(address, WORD.as_pointer())
    return builder.bitcast(builder.gep(words, [WORD(index)], inbounds=True), holds.as_pointer())


def data_of(builder: Any, numpy_array: Any) -> Any:
    return builder.load(word(builder, numpy_array, _DATA_WORD, WORD.as_pointer()))


def make_array(context: Any, builder: Any, array_type: ArrayType, data: Any, shape: list[Any]) -> Any:
    array = cgutils.create_struct_proxy(array_type)(context, builder)
    array.data = builder.bitcast(data, array.data.type)
    array.shape = cgutils.pack_array(builder, shape)
    return array._getvalue()


def keep_apart(builder: Any, access: Any, kind: str) -> Any:
    """Tell LLVM that a load or store touches no memory of another kind, so that values stay in registers."""
    module = builder.module
    node = module.add_metadata([kind, module.add_metadata(["kernel memory"]), WORD(0)])
    access.set_metadata("tbaa", module.add_metadata([node, node, WORD(0)]))
    return access


@register_model(ArrayType)
class _ArrayModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, array_type: ArrayType) -> None:
        shape = types.UniTuple(types.int64, array_type.ndim)
        super().__init__(
            manager, array_type, [("data", types.CPointer(array_type.element)), ("shape", shape)]
        )


make_attribute_wrapper(ArrayType, "shape", "shape")


@unbox(ArrayType)  # type: ignore[untyped-decorator]
def _unbox_array(array_type: ArrayType, array: Any, boxing: Any) -> Any:
    builder = boxing.builder
    sizes = builder.load(word(builder, array, _SHAPE_WORD, WORD.as_pointer()))
    shape = [builder.load(word(builder, sizes, axis, WORD)) for axis in range(array_type.ndim)]
    return NativeValue(make_array(boxing.context, builder, array_type, data_of(builder, array), shape))


def _index_type(array_type: Any, given: Any) -> Any:
    """None unless there is an integer for each dimension."""
    indices = tuple(given) if isinstance(given, types.BaseTuple) else (given,)
    if not isinstance(array_type, ArrayType) or len(indices) != array_type.ndim:
        return None
    if not all(isinstance(index, types.Integer) for index in indices):
        return None
    return types.int64 if array_type.ndim == 1 else types.UniTuple(types.int64, array_type.ndim)


@infer_global(operator.getitem)
class _Read(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, keywords: Any) -> Any:
        index = _index_type(*arguments)
        return None if index is None else signature(arguments[0].element, arguments[0], index)


@infer_global(operator.setitem)
class _Write(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, keywords: Any) -> Any:
        index = _index_type(*arguments[:2])
        return None if index is None else signature(types.none, arguments[0], index, arguments[0].element)


def _element(context: Any, builder: Any, array_type: ArrayType, array: Any, index: Any) -> Any:
    indices = [index] if array_type.ndim == 1 else cgutils.unpack_tuple(builder, index)
    shape = cgutils.unpack_tuple(builder, builder.extract_value(array, 1))
    offset = WORD(0)
    for position, size in zip(indices, shape, strict=True):
        if numba.config.BOUNDSCHECK:
            cgutils.do_boundscheck(context, builder, position, size)
        offset = builder.add(builder.mul(offset, size, flags=["nsw"]), position, flags=["nsw"])
    return builder.gep(builder.extract_value(array, 0), [offset], inbounds=True)


@lower_builtin(operator.getitem, ArrayType, types.Any)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    value = builder.load(_element(context, builder, call.args[0], *arguments))
    return keep_apart(builder, value, str(call.args[0].element))


@lower_builtin(operator.setitem, ArrayType, types.Any, types.Any)  # type: ignore[untyped-decorator]
def _write(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    store = builder.store(arguments[2], _element(context, builder, call.args[0], *arguments[:2]))
    keep_apart(builder, store, str(call.args[0].element))
    return context.get_dummy_value()

"""Teaches Numba our records and primitives, through its extension interface."""

import hashlib
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing.templates import AttributeTemplate, infer_global, make_concrete_template
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    unbox,
)

from incblocks.kernels.runtime import primitives
from incblocks.kernels.runtime.numba_arrays import WORD, ArrayType, data_of, keep_apart, make_array, word
from incblocks.kernels.runtime.records import Field, Layout, Record, Role

_SCALARS = {float: types.float64, int: types.int64, bool: types.boolean}
_MANTISSA_BITS = 52
_EXPONENT_BIAS = 1023
_UNARY = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()])


class RecordType(types.Type):  # type: ignore[misc]
    """A pointer to a record's cells: one word to pass, and no reference counts."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.fields = {field.name: field for field in layout.fields}
        super().__init__(f"{layout.name}_{hashlib.sha256(repr(layout).encode()).hexdigest()[:12]}")

    def type_of(self, field: Field) -> Any:
        if field.role is Role.PART:
            return RecordType(dict(self.layout.parts)[field.name])
        element = _SCALARS[field.element]
        return ArrayType(element, len(field.shape)) if field.shape else element


def numba_type(kind: Any) -> Any:
    if isinstance(kind, types.Type):
        return kind
    if isinstance(kind, Layout):
        return RecordType(kind)
    if isinstance(kind, tuple):
        return ArrayType(getattr(types, kind[0]), kind[1])
    return {element.__name__: scalar for element, scalar in _SCALARS.items()}[kind]


class _RecordModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, record_type: RecordType) -> None:
        super().__init__(manager, record_type, WORD.as_pointer())


class _RecordAttributes(AttributeTemplate):  # type: ignore[misc]
    key = RecordType

    def generic_resolve(self, record_type: RecordType, name: str) -> Any:
        field = record_type.fields.get(name)
        return None if field is None else record_type.type_of(field)


def _unbox_record(record_type: RecordType, record: Any, boxing: Any) -> Any:
    cells = boxing.builder.load(word(boxing.builder, record, Record.CELLS_WORD, WORD.as_pointer()))
    return NativeValue(data_of(boxing.builder, cells))


def _load_fixed(builder: Any, record: Any, index: int, holds: Any) -> Any:
    # Unless told, LLVM must assume that any store changes the table, and will not vectorise the loop.
    value = builder.load(word(builder, record, index, holds))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _get_field(context: Any, builder: Any, record_type: RecordType, record: Any, name: str) -> Any:
    field = record_type.fields[name]
    field_type = record_type.type_of(field)
    if field.role is Role.PART:
        return _load_fixed(builder, record, field.cell, WORD.as_pointer())
    stored = ir.DoubleType() if field.element is float else WORD
    if field.shape:
        shape = [
            WORD(size) if isinstance(size, int) else _load_fixed(builder, record, field.cell + 1 + axis, WORD)
            for axis, size in enumerate(field.shape)
        ]
        data = _load_fixed(builder, record, field.cell, stored.as_pointer())
        return make_array(context, builder, field_type, data, shape)
    if field.role is Role.OPTION:
        value = _load_fixed(builder, record, field.cell, stored)
    else:
        value = keep_apart(builder, builder.load(word(builder, record, field.cell, stored)), f"field {name}")
    return builder.trunc(value, ir.IntType(1)) if field.element is bool else value


def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    record_type, value_type = signature.args
    record, value = arguments
    field = record_type.fields[name]
    if field.shape or field.role in (Role.OPTION, Role.PART):
        raise TypeError(f"a kernel cannot assign to {record_type.layout.name}.{name}")
    value = context.cast(builder, value, value_type, types.float64 if field.element is float else types.int64)
    keep_apart(builder, builder.store(value, word(builder, record, field.cell, value.type)), f"field {name}")


def _power_of_two(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    biased = builder.add(arguments[0], WORD(_EXPONENT_BIAS))
    return builder.bitcast(builder.shl(biased, WORD(_MANTISSA_BITS)), ir.DoubleType())


def _binary_exponent(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    biased = builder.lshr(builder.bitcast(arguments[0], WORD), WORD(_MANTISSA_BITS))
    return builder.sub(biased, WORD(_EXPONENT_BIAS))


def _instruction(name: str) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.call(builder.module.declare_intrinsic(name, [ir.DoubleType()], _UNARY), arguments)

    return emit


def declare(primitive: Any, signature: Any, emit: Any) -> None:
    infer_global(
        primitive, types.Function(make_concrete_template(primitive.__name__, primitive, [signature]))
    )
    lower_builtin(primitive, *signature.args)(emit)


register_model(RecordType)(_RecordModel)
infer_getattr(_RecordAttributes)
unbox(RecordType)(_unbox_record)
lower_getattr_generic(RecordType)(_get_field)
lower_setattr_generic(RecordType)(_set_field)
declare(primitives.sqrt, types.float64(types.float64), _instruction("llvm.sqrt"))
declare(primitives.floor, types.float64(types.float64), _instruction("llvm.floor"))
declare(primitives.power_of_two, types.float64(types.int64), _power_of_two)
declare(primitives.binary_exponent, types.int64(types.float64), _binary_exponent)

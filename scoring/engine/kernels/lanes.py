"""Sixteen 32-bit floats that compiled code treats as one number.

LLVM maps them to whatever vector registers the processor has. Arithmetic and comparisons work
between lanes, and between lanes and plain numbers. Nothing here checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 16
Lanes: TypeAlias = Any
_SHORT_TABLE = 4
"""In vectors."""

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_FLOATS, _INTS = ir.VectorType(_FLOAT, WIDTH), ir.VectorType(_INT, WIDTH)


class LanesType(types.Type):
    """numba's type for the numbers, or for the result of comparing them."""

    def __init__(self, element: Any) -> None:
        self.vector = ir.VectorType(element, WIDTH)
        super().__init__(name=f"lanes({element})")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, kind.vector)  # type: ignore[no-untyped-call]


_LANES, _MASK = LanesType(_FLOAT), LanesType(ir.IntType(1))


def _repeat(builder: Any, value: Any) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, WIDTH), None)
    first = builder.insert_element(empty, value, _INT(0))
    return builder.shuffle_vector(first, empty, ir.Constant(_INTS, None))


def _operation(result: Any, emit: Callable[..., Any]) -> Any:
    """An intrinsic of one to three operands, in which plain numbers are repeated in each lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        operands = [
            value
            if isinstance(kind, LanesType)
            else _repeat(builder, context.cast(builder, value, kind, types.float32))
            for kind, value in zip(signature.args, arguments, strict=True)
        ]
        return emit(builder, *operands)

    typers = (
        lambda _, a: (result(a), generate),
        lambda _, a, b: (result(a, b), generate),
        lambda _, a, b, c: (result(a, b, c), generate),
    )
    return intrinsic(typers[emit.__code__.co_argcount - 2])


def _define(result: Any, emit: Callable[..., Any], *operators: Any) -> None:
    operation = _operation(result, emit)
    for each in operators:
        overload(each, jit_options={"forceinline": True})(
            lambda a, b: (lambda a, b: operation(a, b)) if _LANES in (a, b) else None
        )


def _call(builder: Any, name: str, result: Any, *operands: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [operand.type for operand in operands])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f32")
    return builder.call(function, operands, **options)


def _integers(value: int) -> Any:
    return ir.Constant(_INTS, [value] * WIDTH)


_FUSED = ("contract",)
_define(_LANES, lambda code, a, b: code.fadd(a, b, flags=_FUSED), operator.add, operator.iadd)
_define(_LANES, lambda code, a, b: code.fsub(a, b, flags=_FUSED), operator.sub, operator.isub)
_define(_LANES, lambda code, a, b: code.fmul(a, b, flags=_FUSED), operator.mul, operator.imul)
_define(_LANES, lambda code, a, b: code.fdiv(a, b), operator.truediv)
_define(_MASK, lambda code, a, b: code.fcmp_ordered("<", a, b), operator.lt)
_define(_MASK, lambda code, a, b: code.fcmp_ordered("==", a, b), operator.eq)

repeat = _operation(_LANES, lambda code, a: a)
where = _operation(_LANES, lambda code, mask, a, b: code.select(mask, a, b))
minimum = _operation(_LANES, lambda code, a, b: code.select(code.fcmp_ordered("<", a, b), a, b))
maximum = _operation(_LANES, lambda code, a, b: code.select(code.fcmp_ordered(">", a, b), a, b))
sqrt = _operation(_LANES, lambda code, a: _call(code, "sqrt", _FLOATS, a))
rounded = _operation(_LANES, lambda code, a: _call(code, "rint", _FLOATS, a))
total = _operation(
    types.float32,
    lambda code, a: _call(code, "vector.reduce.fadd", _FLOAT, _FLOAT(0), a, fastmath=("reassoc",)),
)
times_power_of_two = _operation(
    _LANES,
    lambda code, a, power: code.bitcast(
        code.add(code.bitcast(a, _INTS), code.shl(code.fptosi(power, _INTS), _integers(23))),
        _FLOATS,
    ),
)
binary_exponent = _operation(
    _LANES,
    lambda code, a: code.sitofp(
        code.sub(code.lshr(code.bitcast(a, _INTS), _integers(23)), _integers(127)), _FLOATS
    ),
)


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])


def _vector_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    vector = ir.VectorType(context.get_data_type(kind.dtype), WIDTH)
    return builder.bitcast(_address(context, builder, kind, *arguments[:2]), vector.as_pointer())


def _load(_: Any, array: Any, start: Any) -> Any:
    """Lanes from a contiguous array of float32 or of integers, at a flat index."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = builder.load(_vector_address(context, builder, signature, arguments), align=1)
        if array.dtype == types.float32:
            return values
        return (builder.sitofp if array.dtype.signed else builder.uitofp)(values, _FLOATS)

    return (_LANES(array, types.intp), generate) if array.layout == "C" else None


def _store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    """Write lanes to a contiguous array of float32 or of unsigned integers, at a flat index."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        values = arguments[2]
        if array.dtype != types.float32:
            values = builder.fptoui(values, ir.VectorType(ir.IntType(array.dtype.bitwidth), WIDTH))
        builder.store(values, _vector_address(context, builder, signature, arguments), align=1)

    return (types.void(array, types.intp, _LANES), generate) if array.layout == "C" else None


def _gather(_: Any, array: Any, offset: Any, size: Any, indices: Any, start: Any) -> Any:
    """The lanes `array[offset + indices[start + lane]]`, from a table of whole vectors."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        table = _address(context, builder, array, *arguments[:2])
        first = _address(context, builder, indices, *arguments[3:])
        result = cgutils.alloca_once(builder, _FLOATS)
        can_permute = "+avx512f" in context.codegen().magic_tuple()[2]
        longest = arguments[2].type(_SHORT_TABLE * WIDTH if can_permute else 0)
        with builder.if_else(builder.icmp_signed("<=", arguments[2], longest)) as (short, long):
            with short:
                if can_permute:
                    _permute(
                        builder,
                        table,
                        arguments[2],
                        first,
                        context.get_data_type(indices.dtype),
                        result,
                    )
            with long:
                lanes = ir.Constant(_FLOATS, None)
                for lane in map(_INT, range(WIDTH)):
                    index = builder.load(builder.gep(first, [lane]))
                    value = builder.load(builder.gep(table, [builder.zext(index, ir.IntType(64))]))
                    lanes = builder.insert_element(lanes, value, lane)
                builder.store(lanes, result)
        return builder.load(result)

    return _LANES(array, types.intp, types.intp, indices, types.intp), generate


def _permute(builder: Any, table: Any, size: Any, first: Any, index: Any, result: Any) -> None:
    """Look a short table up within registers, which LLVM does not think of by itself."""
    kind = ir.FunctionType(_FLOATS, [_FLOATS, _INTS])
    permute = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx512.permvar.sf.512")
    address = builder.bitcast(first, ir.VectorType(index, WIDTH).as_pointer())
    places = builder.zext(builder.load(address, align=1), _INTS)
    vectors = builder.bitcast(table, _FLOATS.as_pointer())

    def add_part(part: int) -> None:
        found = builder.call(
            permute, [builder.load(builder.gep(vectors, [_INT(part)]), align=1), places]
        )
        if part:
            is_earlier = builder.icmp_unsigned("<", places, _integers(part * WIDTH))
            found = builder.select(is_earlier, builder.load(result), found)
        builder.store(found, result)
        if part + 1 < _SHORT_TABLE:
            with builder.if_then(builder.icmp_signed(">", size, size.type((part + 1) * WIDTH))):
                add_part(part + 1)

    add_part(0)


def _read(_: Any, array: Any, index: Any) -> Any:
    """One entry at a flat index, without the cost of allowing for a negative one."""
    result = types.intp if isinstance(array.dtype, types.Integer) else array.dtype

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = context.unpack_value(
            builder, array.dtype, _address(context, builder, array, *arguments)
        )
        return context.cast(builder, value, array.dtype, result)

    return (result(array, types.intp), generate) if array.layout == "C" else None


read: Any = intrinsic(_read)
load: Any = intrinsic(_load)
store: Any = intrinsic(_store)
gather: Any = intrinsic(_gather)

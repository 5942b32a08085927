"""A numba number that holds several values, so that one pass over the trials runs several parameter sets.

A model's steps are written for plain floats. Compiled with `Lanes` in their place, the same source
becomes vector instructions. Comparisons give 1.0 or 0.0 in each lane.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.core.typeconv import Conversion
from numba.extending import intrinsic, lower_builtin, lower_cast, models, register_model, type_callable

WIDTH = 8
DOUBLES = ir.VectorType(ir.DoubleType(), WIDTH)
INTEGERS = ir.VectorType(ir.IntType(64), WIDTH)
PLAIN = (types.Float, types.Integer, types.Boolean)
MANTISSA_BITS, EXPONENT_BIAS = 52, 1023

Emit = Callable[..., Any]


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name=f"Lanes{WIDTH}")

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, PLAIN) else None

    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, PLAIN) else None


lanes = Lanes()
register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, DOUBLES))


def _all(value: float) -> Any:
    return ir.Constant(INTEGERS if isinstance(value, int) else DOUBLES, [value] * WIDTH)


def _broadcast(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    first = builder.insert_element(_all(0.0), context.cast(builder, value, source, types.float64), ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None))


for _plain in PLAIN:
    lower_cast(_plain, Lanes)(_broadcast)


def define(function: Any, arity: int, emit: Emit, returns: Any = lanes) -> None:
    """Teach numba `function` wherever one of its arguments is `Lanes`."""

    def result(*arguments: Any) -> Any:
        if lanes in arguments and all(isinstance(argument, (Lanes, *PLAIN)) for argument in arguments):
            return returns(*[lanes] * arity)
        return None

    typers = {1: lambda a: result(a), 2: lambda a, b: result(a, b), 3: lambda a, b, c: result(a, b, c)}
    type_callable(function)(lambda context: typers[arity])
    lower_builtin(function, *[Lanes] * arity)(lambda context, builder, signature, values: emit(builder, *values))


def llvm(name: str) -> Emit:
    def emit(builder: Any, value: Any) -> Any:
        signature = ir.FunctionType(DOUBLES, [DOUBLES])
        function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{WIDTH}f64")
        return builder.call(function, [value])

    return emit


def emit_where(builder: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("!=", condition, _all(0.0)), chosen, otherwise)


def emit_anywhere(builder: Any, condition: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered("!=", condition, _all(0.0)), ir.IntType(WIDTH))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


def emit_first(builder: Any, value: Any) -> Any:
    return builder.extract_element(value, ir.IntType(32)(0))


def emit_power_of_two(builder: Any, whole: Any) -> Any:
    # Adding 2^52 leaves the integer in the low bits, from where it shifts into the exponent.
    shifted = builder.fadd(whole, _all(2.0**MANTISSA_BITS + EXPONENT_BIAS))
    return builder.bitcast(builder.shl(builder.bitcast(shifted, INTEGERS), _all(MANTISSA_BITS)), DOUBLES)


def emit_exponent(builder: Any, value: Any) -> Any:
    biased = builder.lshr(builder.bitcast(value, INTEGERS), _all(MANTISSA_BITS))
    narrow = builder.trunc(biased, ir.VectorType(ir.IntType(32), WIDTH))
    return builder.fsub(builder.sitofp(narrow, DOUBLES), _all(float(EXPONENT_BIAS)))


def _comparison(symbol: str) -> Emit:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, a, b), _all(1.0), _all(0.0))


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    define(getattr(operator, _name), 2, getattr(ir.IRBuilder, _instruction))
    define(getattr(operator, f"i{_name}"), 2, getattr(ir.IRBuilder, _instruction))
for _name, _symbol in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    define(getattr(operator, _name), 2, _comparison(_symbol))
define(operator.neg, 1, ir.IRBuilder.fneg)
define(abs, 1, llvm("fabs"))


@intrinsic
def view_as(typing_context: Any, array: Any, like: Any) -> Any:
    """Read the last axis of a C-ordered float array, of length `WIDTH` or 1, as one number like `like`."""
    is_lanes = like == lanes
    # numpy does not promise the alignment that a whole vector would need.
    viewed = types.Array(lanes if is_lanes else types.float64, array.ndim - 1, "C", aligned=not is_lanes)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source = context.make_array(array)(context, builder, values[0])
        target = context.make_array(viewed)(context, builder)
        context.populate_array(
            target,
            data=builder.bitcast(source.data, target.data.type),
            shape=cgutils.unpack_tuple(builder, source.shape)[:-1],
            strides=cgutils.unpack_tuple(builder, source.strides)[:-1],
            itemsize=context.get_constant(types.intp, 8 * (WIDTH if is_lanes else 1)),
            meminfo=source.meminfo,
        )
        return impl_ret_borrowed(context, builder, viewed, target._getvalue())

    return viewed(array, like), emit


@intrinsic
def zero_lanes(typing_context: Any) -> Any:
    return lanes(), lambda context, builder, signature, values: _all(0.0)


@intrinsic
def borrow(typing_context: Any, value: Any) -> Any:
    """`value` with its arrays no longer reference-counted. The caller must keep the original alive.

    Counting is atomic, and would otherwise cost more on each trial than most learning rules do.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def strip(kind: Any, item: Any) -> Any:
            if isinstance(kind, types.Array):
                array = context.make_array(kind)(context, builder, item)
                array.meminfo = cgutils.get_null_value(array.meminfo.type)
                return array._getvalue()
            if isinstance(kind, types.BaseTuple):
                parts = zip(kind, cgutils.unpack_tuple(builder, item), strict=True)
                return context.make_tuple(builder, kind, [strip(*part) for part in parts])
            return impl_ret_borrowed(context, builder, kind, item)

        return strip(value, values[0])

    return value(value), emit


@intrinsic
def keep_alive(typing_context: Any, value: Any) -> Any:
    """Mark the last use of what was borrowed."""
    return types.none(value), lambda context, builder, signature, values: context.get_dummy_value()

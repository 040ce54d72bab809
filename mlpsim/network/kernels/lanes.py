"""Makes eight floats one value in compiled code, with + − × ÷ and a few functions.

numba vectorizes only long loops, and may sum each copy of a loop in another order. With lanes a layer of a
few units is one instruction, and a sum has the order in which it is written.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from mlpsim.network.kernels.jit import as_intrinsic

WIDTH = 8
Lanes = Any
_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(ir.IntType(32), WIDTH)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def instruction(result: Any, emit: Callable[..., Any], *kinds: Any) -> Any:
    """Return a function for compiled code, whose instructions `emit` writes. A kind of None is an array."""

    def typed(typing_context: Any, *given: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(signature.args, values, strict=True)
            ]
            return emit(builder, *arguments)

        return result(*(kind or own for kind, own in zip(kinds, given, strict=True))), generate

    return as_intrinsic(typed, emit.__name__, len(kinds))


def _all(kind: ir.VectorType, value: float) -> ir.Constant:
    return ir.Constant(kind, [value] * WIDTH)


def _call(builder: Any, name: str, *values: Any) -> Any:
    kind = ir.FunctionType(_FLOATS, [_FLOATS] * len(values))
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v8f32"), values)


def _address(builder: Any, data: Any, start: Any) -> Any:
    return builder.bitcast(builder.gep(data, [start]), _FLOATS.as_pointer())


def _store(builder: Any, data: Any, start: Any, value: Any) -> Any:
    builder.store(value, _address(builder, data, start), align=4)
    return value


def _prefetch(builder: Any, data: Any, start: Any) -> Any:
    address, whole = builder.bitcast(builder.gep(data, [start]), cgutils.voidptr_t), ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [address.type, whole, whole, whole])
    to_read, second_level, of_data = whole(0), whole(2), whole(1)
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, to_read, second_level, of_data])
    return start


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_all(_FLOATS, 0), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _all(_INTEGERS, 0))


def _summed(builder: Any, value: Any) -> Any:
    for distance in (4, 2, 1):
        partners = ir.Constant(_INTEGERS, [lane ^ distance for lane in range(WIDTH)])
        value = builder.fadd(value, builder.shuffle_vector(value, value, partners))
    return value


def _two_to_the(builder: Any, whole: Any) -> Any:
    exponent = builder.add(builder.fptosi(whole, _INTEGERS), _all(_INTEGERS, 127))
    return builder.bitcast(builder.shl(exponent, _all(_INTEGERS, 23)), _FLOATS)


def _zero_below(builder: Any, value: Any, least: Any) -> Any:
    small = builder.fcmp_ordered("<", _call(builder, "fabs", value), least)
    return builder.select(small, _all(_FLOATS, 0), value)


def _clipped(builder: Any, value: Any, low: Any, high: Any) -> Any:
    value = builder.select(builder.fcmp_ordered("<", value, low), low, value)
    return builder.select(builder.fcmp_ordered(">", value, high), high, value)


def _if_below(builder: Any, value: Any, limit: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", value, limit), then, otherwise)


def _transpose(
    builder: Any, data: Any, start: Any, distance: Any, out: Any, out_start: Any, out_distance: Any
) -> Any:
    """Copy eight lines of eight numbers as their transpose, by swapping blocks of one, two and four."""

    def address(array: Any, first: Any, apart: Any, line: int) -> Any:
        return _address(builder, array, builder.add(first, builder.mul(apart, apart.type(line))))

    lines = [builder.load(address(data, start, distance, line), align=4) for line in range(WIDTH)]
    for size in (1, 2, 4):
        to_upper = [WIDTH + lane - size if lane & size else lane for lane in range(WIDTH)]
        to_lower = [WIDTH + lane if lane & size else lane + size for lane in range(WIDTH)]
        for upper in [line for line in range(WIDTH) if not line & size]:
            pair = lines[upper], lines[upper + size]
            lines[upper] = builder.shuffle_vector(*pair, ir.Constant(_INTEGERS, to_upper))
            lines[upper + size] = builder.shuffle_vector(*pair, ir.Constant(_INTEGERS, to_lower))
    for line, numbers in enumerate(lines):
        builder.store(numbers, address(out, out_start, out_distance, line), align=4)
    return start


load = instruction(
    _LANES, lambda b, data, start: b.load(_address(b, data, start), align=4), None, types.uint64
)
store = instruction(_LANES, _store, None, types.uint64, _LANES)
prefetch = instruction(types.uint64, _prefetch, None, types.uint64)  # into the cache, without waiting
spread = instruction(_LANES, _spread, types.float32)  # one number in every lane
summed = instruction(_LANES, _summed, _LANES)  # the sum in every lane
first = instruction(types.float32, lambda b, value: b.extract_element(value, ir.IntType(32)(0)), _LANES)
times_plus = instruction(_LANES, lambda b, *values: _call(b, "fmuladd", *values), _LANES, _LANES, _LANES)
rounded = instruction(_LANES, lambda b, value: _call(b, "rint", value), _LANES)
two_to_the = instruction(_LANES, _two_to_the, _LANES)  # of a whole number
zero_below = instruction(_LANES, _zero_below, _LANES, _LANES)  # by size
clipped = instruction(_LANES, _clipped, _LANES, _LANES, _LANES)
if_below = instruction(_LANES, _if_below, _LANES, _LANES, _LANES, _LANES)
square_root = instruction(_LANES, lambda b, value: _call(b, "sqrt", value), _LANES)
lane_numbers = instruction(_LANES, lambda b: ir.Constant(_FLOATS, [float(lane) for lane in range(WIDTH)]))
transpose = instruction(types.uint64, _transpose, *2 * (None, types.uint64, types.uint64))


def _define(sign: Any, name: str) -> None:
    type_callable(sign)(lambda context: lambda a, b: _LANES if a == b == _LANES else None)
    lower_builtin(sign, _LANES, _LANES)(lambda context, builder, _, values: getattr(builder, name)(*values))


for _sign, _name in {
    operator.add: "fadd",
    operator.sub: "fsub",
    operator.mul: "fmul",
    operator.truediv: "fdiv",
}.items():
    _define(_sign, _name)

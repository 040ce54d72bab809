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
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 8
Lanes = Any
_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(ir.IntType(32), WIDTH)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _instruction(result: Any, emit: Callable[..., Any], *kinds: Any) -> Any:
    """Return a function for compiled code, whose instructions `emit` writes."""

    def typed(*given: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(signature.args, values, strict=True)
            ]
            return emit(builder, *arguments)

        return result(*(kind or own for kind, own in zip(kinds, given, strict=True))), generate

    by_count = (lambda _, a: typed(a), lambda _, a, b: typed(a, b), lambda _, a, b, c: typed(a, b, c))
    return intrinsic(by_count[len(kinds) - 1])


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


load = _instruction(
    _LANES, lambda b, data, start: b.load(_address(b, data, start), align=4), None, types.uint64
)
store = _instruction(_LANES, _store, None, types.uint64, _LANES)
prefetch = _instruction(types.uint64, _prefetch, None, types.uint64)  # into the cache, without waiting
spread = _instruction(_LANES, _spread, types.float32)  # one number in every lane
summed = _instruction(_LANES, _summed, _LANES)  # the sum in every lane
first = _instruction(types.float32, lambda b, value: b.extract_element(value, ir.IntType(32)(0)), _LANES)
times_plus = _instruction(_LANES, lambda b, *values: _call(b, "fmuladd", *values), _LANES, _LANES, _LANES)
rounded = _instruction(_LANES, lambda b, value: _call(b, "rint", value), _LANES)
two_to_the = _instruction(_LANES, _two_to_the, _LANES)  # of a whole number
zero_below = _instruction(_LANES, _zero_below, _LANES, _LANES)  # by size
clipped = _instruction(_LANES, _clipped, _LANES, _LANES, _LANES)


def _define(sign: Any, name: str) -> None:
    compute = _instruction(_LANES, lambda builder, a, b: getattr(builder, name)(a, b), _LANES, _LANES)
    overload(sign)(lambda a, b: (lambda a, b: compute(a, b)) if a == b == _LANES else None)


for _sign, _name in {
    operator.add: "fadd",
    operator.sub: "fsub",
    operator.mul: "fmul",
    operator.truediv: "fdiv",
}.items():
    _define(_sign, _name)

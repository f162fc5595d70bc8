"""Several logarithms at once, which the C library would take one by one."""

import math
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils

from omaha_env.engine.compiling.jit import instruction

_FRACTION_BITS, _ROOT_OF_HALF_BITS = 23, 0x3F3504F3  # of float32


@instruction
def logarithms(typing_context: Any, numbers: Any) -> Any:
    """The natural logarithms of a tuple of positive numbers, all as float32, in the time of one."""
    kinds = ir.FloatType(), ir.DoubleType(), ir.IntType(32)
    floats, doubles, words = (ir.VectorType(kind, len(numbers)) for kind in kinds)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        given, lanes = floats(ir.Undefined), [ir.IntType(32)(lane) for lane in range(len(numbers))]
        for lane, number, kind in zip(lanes, cgutils.unpack_tuple(builder, arguments[0]), numbers, strict=True):
            given = builder.insert_element(given, context.cast(builder, number, kind, numba.float32), lane)
        # Each is 2 ** power * rest, with the rest near 1, and log(rest) is 2 * atanh((rest - 1) / (rest + 1)).
        bits = builder.bitcast(given, words)
        power = builder.ashr(builder.sub(bits, words(_ROOT_OF_HALF_BITS)), words(_FRACTION_BITS))
        rest = builder.bitcast(builder.sub(bits, builder.shl(power, words(_FRACTION_BITS))), floats)
        rest = builder.fpext(rest, doubles)  # so that the result is nearly always the nearest float32
        ratio = builder.fdiv(builder.fsub(rest, doubles(1.0)), builder.fadd(rest, doubles(1.0)))
        square = builder.fmul(ratio, ratio)
        fourth = builder.fmul(square, square)
        first, second, third = (  # terms two by two, which do not wait for each other
            builder.fadd(doubles(2 / odd), builder.fmul(square, doubles(2 / (odd + 2)))) for odd in (1, 5, 9)
        )
        series = builder.fadd(first, builder.fmul(fourth, builder.fadd(second, builder.fmul(fourth, third))))
        whole = builder.fmul(builder.sitofp(power, doubles), doubles(math.log(2)))
        logs = builder.fptrunc(builder.fadd(whole, builder.fmul(series, ratio)), floats)
        return context.make_tuple(builder, signature.return_type, [builder.extract_element(logs, at) for at in lanes])

    return numba.types.UniTuple(numba.float32, len(numbers))(numbers), generate

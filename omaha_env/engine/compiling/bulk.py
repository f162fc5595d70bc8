"""Whole records and rows at once, in place of loops that LLVM may or may not make as quick."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils

from omaha_env.engine.compiling.jit import instruction


def _whole_record(builder: Any, address: Any, record: Any) -> Any:
    return builder.bitcast(address, ir.VectorType(ir.FloatType(), record.size // 4).as_pointer())


@instruction
def clip_to_unit(typing_context: Any, record: Any) -> Any:
    """Bring all of a record of float32 within 0 and 1."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        numbers = builder.load(address := _whole_record(builder, arguments[0], record), align=4)
        for sign, bound in ((">", numbers.type(0.0)), ("<", numbers.type(1.0))):
            numbers = builder.select(builder.fcmp_ordered(sign, numbers, bound), numbers, bound)
        builder.store(numbers, address, align=4)

    return numba.void(record), generate


@instruction
def copy_record(typing_context: Any, record: Any, out: Any, first: Any) -> Any:
    """Put a record of float32 into `numbers_from` an array, from entry `first`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        is_array = isinstance(out, numba.types.Array)  # as it is when bounds are checked
        start = context.make_array(out)(context, builder, arguments[1]).data if is_array else arguments[1]
        numbers = builder.load(_whole_record(builder, arguments[0], record), align=4)
        builder.store(numbers, _whole_record(builder, builder.gep(start, [arguments[2]]), record), align=4)

    return numba.void(record, out, numba.int64), generate


@instruction
def zero_rows(typing_context: Any, array: Any, first: Any, count: Any) -> Any:
    """Clear `count` rows from row `first`. The C library knows each processor's quickest way."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        rows = context.make_array(array)(context, builder, arguments[0])
        step = builder.extract_value(rows.strides, 0)
        start = cgutils.pointer_add(builder, rows.data, builder.mul(arguments[1], step))
        cgutils.memset(builder, start, builder.mul(arguments[2], step), 0)

    return (numba.void(array, numba.int64, numba.int64), generate) if array.layout == "C" else None

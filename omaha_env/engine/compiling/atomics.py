"""Reading and changing the entries of an int64 array that threads share."""

from typing import Any

import numba

from omaha_env.engine.compiling.jit import instruction


def _atomic(array: Any, operands: int, emit: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        entries = context.make_array(array)(context, builder, arguments[0]).data
        return emit(builder, builder.gep(entries, [arguments[1]]), *arguments[2:])

    return numba.int64(array, numba.int64, *[numba.int64] * operands), generate


@instruction
def read(typing_context: Any, array: Any, index: Any) -> Any:
    return _atomic(array, 0, lambda builder, entry: builder.load_atomic(entry, "acquire", 8))


@instruction
def write(typing_context: Any, array: Any, index: Any, value: Any) -> Any:
    """Whoever reads the value also sees all that this thread wrote before it."""

    def emit(builder: Any, entry: Any, value: Any) -> Any:
        builder.store_atomic(value, entry, "release", 8)
        return value

    return _atomic(array, 1, emit)


@instruction
def add(typing_context: Any, array: Any, index: Any, amount: Any) -> Any:
    """Returns what the entry was."""
    return _atomic(array, 1, lambda builder, entry, amount: builder.atomic_rmw("add", entry, amount, "acq_rel"))


@instruction
def replace(typing_context: Any, array: Any, index: Any, old: Any, new: Any) -> Any:
    """Write `new` if the entry is `old`. Returns what it was."""

    def emit(builder: Any, entry: Any, old: Any, new: Any) -> Any:
        return builder.extract_value(builder.cmpxchg(entry, old, new, "acq_rel", "acquire"), 0)

    return _atomic(array, 2, emit)

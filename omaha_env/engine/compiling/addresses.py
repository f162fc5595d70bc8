"""Calling a compiled function by its address, so that its callers do not each compile it, and compile without it."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils

from omaha_env.engine.compiling.jit import instruction


def _address_of(typing_context: Any, work: Any, arguments: Any) -> Any:
    call = typing_context.resolve_function_type(work, tuple(arguments), {})

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = context.call_conv.get_function_type(numba.none, call.args)
        function = ir.Function(builder.module, kind, builder.module.get_unique_name("by_address"))
        function.linkage = "internal"
        inside = ir.IRBuilder(function.append_basic_block())
        context.get_function(work, call)(inside, context.call_conv.decode_arguments(inside, call.args, function))
        context.call_conv.return_native_none(inside)
        return builder.ptrtoint(function, ir.IntType(64))

    return numba.int64(work, arguments), generate


address_of = instruction(_address_of)
"""`address_of(work, arguments)` is for arguments of these types. `work` returns nothing. It holds in this process."""


def _call_at(typing_context: Any, address: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        kind = context.call_conv.get_function_type(numba.none, tuple(arguments))
        function = builder.inttoptr(values[0], kind.as_pointer())
        function.args = [ir.Constant(each, None) for each in kind.args]
        given = cgutils.unpack_tuple(builder, values[1])
        status, _ = context.call_conv.call_function(builder, function, numba.none, tuple(arguments), given)
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)

    is_writable = all(each.mutable for each in arguments if isinstance(each, numba.types.Array))
    return (numba.void(numba.int64, arguments), generate) if is_writable else None


call_at = instruction(_call_at)
"""`call_at(address, arguments)`. It may write to any array. Nothing checks that the types are `address_of`'s."""

"""A compiled function with its arguments, behind one address, so that a thread can run it without knowing its types."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils

from omaha_env.engine.compiling.jit import instruction

_ADDRESS = ir.IntType(64)
_STARTER = (numba.int64,) * 3  # the task, and the first and the end row


def _task_of(typing_context: Any, work: Any, arguments: Any) -> Any:
    call = typing_context.resolve_function_type(work, (numba.int64, numba.int64, *arguments), {})

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        name, kind = builder.module.get_unique_name("start_task"), _starter_type(context)
        starter = ir.Function(builder.module, kind, name)
        starter.linkage = "internal"
        task = cgutils.make_anonymous_struct(builder, [starter, values[1]])

        inside = ir.IRBuilder(starter.append_basic_block())
        address, first, end = context.call_conv.get_arguments(starter)
        stored = inside.extract_value(inside.load(inside.inttoptr(address, task.type.as_pointer())), 1)
        context.get_function(work, call)(inside, [first, end, *cgutils.unpack_tuple(inside, stored, len(arguments))])
        context.call_conv.return_native_none(inside)
        return builder.ptrtoint(cgutils.alloca_once_value(builder, task), _ADDRESS)

    return numba.int64(work, arguments), generate


task_of = instruction(_task_of)
"""`task_of(work, arguments)` stands for `work(first, end, *arguments)`. It lasts until its caller returns."""


def _run_task(typing_context: Any, task: Any, first: Any, end: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        starter = builder.load(builder.inttoptr(values[0], _starter_type(context).as_pointer().as_pointer()))
        starter.args = [ir.Constant(kind, None) for kind in starter.function_type.args]
        status, _ = context.call_conv.call_function(builder, starter, numba.none, _STARTER, values)
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)

    return numba.void(*_STARTER), generate


run_task = instruction(_run_task)
"""`run_task(task, first, end)` does those rows of it."""


def _starter_type(context: Any) -> Any:
    return context.call_conv.get_function_type(numba.none, _STARTER)

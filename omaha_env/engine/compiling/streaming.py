"""Writing past the processor's caches. An ordinary write first reads the memory that it replaces."""

from typing import Any

import llvmlite.binding
import numba
import numpy as np
from llvmlite import ir

from omaha_env.engine.compiling.jit import CACHE_LINE, inlined, instruction, scratch_record

_LINE, _PAGE_BYTES = CACHE_LINE // 4, 4096

new_draft = scratch_record(np.dtype([("numbers", np.float32, 2048)]), zeroed=False, alignment=_PAGE_BYTES)
"""Room for a row. Left to the stack's chance, it may lie across two pages, which can halve the speed of a step."""


def _copier(piece: Any, alignment: int, streams: bool) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        source, target = (
            builder.bitcast(
                builder.gep(context.make_array(kind)(context, builder, row).data, arguments[2:]), piece.as_pointer()
            )
            for kind, row in zip(signature.args[:2], arguments[:2], strict=True)
        )
        store = builder.store(builder.load(source, align=4), target, align=alignment)
        if streams:
            store.set_metadata("nontemporal", builder.module.add_metadata([ir.IntType(32)(1)]))

    return instruction(lambda typing_context, source, target, at: (numba.void(source, target, numba.int64), generate))


_stream_number = _copier(ir.IntType(32), 4, streams=True)
_stream_line = _copier(ir.VectorType(ir.FloatType(), _LINE), CACHE_LINE, streams=True)
_copy_line = _copier(ir.VectorType(ir.FloatType(), _LINE), CACHE_LINE, streams=False)


def _generate_fence(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    if llvmlite.binding.get_process_triple().startswith("x86"):  # whose manuals ask for this instruction
        builder.call(
            builder.module.declare_intrinsic("llvm.x86.sse.sfence", (), ir.FunctionType(ir.VoidType(), [])), []
        )
    else:
        builder.fence("seq_cst")


finish_streaming = instruction(lambda typing_context: (numba.void(), _generate_fence))
"""Streamed writes keep no order with others, so another thread may read them only after this."""


@inlined
def stream(source: np.ndarray, target: np.ndarray, later: int, count: int) -> None:
    """Copy a row of float32 that is at least a cache line long.

    The lines with the `count` numbers from `later` are about to be written again, so they go to the cache.
    """
    head = -(np.int64(target.ctypes.data) >> 2) & _LINE - 1
    tail = head + (len(target) - head & -_LINE)
    for index in range(head):
        _stream_number(source, target, index)
    for index in range(head, tail, _LINE):
        if count and later - _LINE < index < later + count:
            _copy_line(source, target, index)
        else:
            _stream_line(source, target, index)
    for index in range(tail, len(target)):
        _stream_number(source, target, index)

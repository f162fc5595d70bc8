"""How the engine is compiled: the decorators, and the two kinds of memory that compiled code uses without a heap."""

from collections.abc import Callable
from typing import Any, NoReturn, TypeAlias, TypeVar

import llvmlite.binding
import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from omaha_env.engine.compiling.cache import CodeCache
from omaha_env.engine.compiling.dependencies import kernel_packages
from omaha_env.engine.compiling.pipeline import OPTIONS, EntryCompiler, register_part

Record: TypeAlias = Any
"""One element of a structured array. Compiled code reads and writes its fields as attributes."""

Function = TypeVar("Function", bound=Callable[..., Any])

CACHE_LINE = 64
_CHECKS_BOUNDS = getattr(numba.config, "BOUNDSCHECK", False)

unsigned: Callable[[Any], int] = np.uint32  # type: ignore[assignment]
"""An index that is spared the test for being negative."""


def compiled(function: Function) -> Function:
    """Compile a function that only other compiled code calls."""
    register_part(_noted(function), inline=False)
    return function


def inlined(function: Function) -> Function:
    """Like `compiled`, for a function in a hot loop whose call would cost more than its body.

    All that it calls is inlined with it.
    """
    register_part(_noted(function), inline=True)
    return function


def entry(function: Function) -> Function:
    """Compile a function that Python calls, and cache it on disk.

    An edit to any file that its module imports, from a package with compiled code, renews the cache.
    """
    return _cached(function, nogil=False)


class DirectEntry:
    """An `entry` whose arguments always have the types of its first call. `call` skips Numba's look at them."""

    def __init__(self, function: Callable[..., Any], threaded: bool = False) -> None:
        self._dispatcher = _cached(function, nogil=threaded)
        self.call: Callable[..., Any] = self._first_call

    def _first_call(self, *arguments: Any) -> Any:
        result = self._dispatcher(*arguments)
        self.call = self._dispatcher.get_overload(tuple(map(numba.typeof, arguments)))
        return result


def direct_threaded_entry(function: Callable[..., Any]) -> DirectEntry:
    return DirectEntry(function, threaded=True)


def threaded_entry(function: Function) -> Function:
    """Like `entry`, for long work: other threads run meanwhile."""
    return _cached(function, nogil=True)


def _noted(function: Function) -> Function:
    kernel_packages.add(function.__module__.partition(".")[0])
    return function


def _cached(function: Function, nogil: bool) -> Any:
    if getattr(numba.config, "DISABLE_JIT", False):
        return _refuse
    dispatcher: Any = numba.njit(nogil=nogil, pipeline_class=EntryCompiler, **OPTIONS)(function)
    dispatcher._cache = CodeCache(_noted(function))
    return dispatcher


def _refuse(*_: Any) -> NoReturn:
    raise ValueError("the engine runs only as compiled code, and NUMBA_DISABLE_JIT turns that off: unset it")


def instruction(typer: Callable[..., Any]) -> Any:
    """A function for compiled code that is written in LLVM's terms. See Numba's `intrinsic`."""
    return intrinsic(typer)


def _prefetcher(to_write: bool) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        byte, word, long = ir.IntType(8).as_pointer(), ir.IntType(32), ir.IntType(64)
        fetch = builder.module.declare_intrinsic(
            "llvm.prefetch", [byte], ir.FunctionType(ir.VoidType(), [byte, *[word] * 3])
        )
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        start = builder.bitcast(builder.gep(data, [arguments[1]]), byte)
        with cgutils.for_range_slice(builder, long(0), arguments[2], long(CACHE_LINE)) as (offset, _):
            builder.call(fetch, [builder.gep(start, [offset]), word(int(to_write)), word(3), word(1)])

    return instruction(lambda typing_context, array, first, count: (numba.void(array, *[numba.int64] * 2), generate))


prefetch = _prefetcher(False)
"""`prefetch(array, first, count)` asks for `count` bytes from entry `first` to be cached. They need not exist."""
prefetch_to_write = _prefetcher(True)
"""It also takes them from any other core that has read them."""


def _numbers_from(typing_context: Any, array: Any, first: Any) -> Any:
    row = array.copy(ndim=1)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole = context.make_array(array)(context, builder, arguments[0])
        start = builder.gep(whole.data, [arguments[1]])
        if not _CHECKS_BOUNDS:
            return start
        rest, length = context.make_array(row)(context, builder), builder.sub(whole.nitems, arguments[1])
        step = whole.itemsize
        context.populate_array(rest, data=start, shape=[length], strides=[step], itemsize=step, meminfo=None)
        return rest._getvalue()

    kind = row if _CHECKS_BOUNDS else numba.types.CPointer(array.dtype)
    return (kind(array, numba.int64), generate) if array.layout == "C" else None


numbers_from = instruction(_numbers_from)
"""As `array.ravel()[first:]`, only to index, and without the cost of allowing negative indices."""


def scratch_record(dtype: np.dtype, zeroed: bool = True, alignment: int = 8) -> Callable[[], Record]:
    """A compiled function that gives a record on its caller's stack. The caller must not return it."""
    record_type = numba.from_dtype(dtype)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        with builder.goto_entry_block():  # not cgutils.alloca_once: LLVM takes minutes over its way of zeroing
            memory = builder.alloca(context.get_data_type(record_type))
        memory.align = alignment
        if zeroed:
            cgutils.memset(builder, memory, ir.IntType(64)(dtype.itemsize), 0)
        return memory

    return instruction(lambda typing_context: (record_type(), generate))


def shared_record(symbol: str, array: np.ndarray) -> Callable[[], Record]:
    """A compiled function that gives the one record of `array`, which must live as long as the process.

    Numba cannot cache code that uses a large global array. Code that links to it by name can be cached.
    """
    record_type = numba.from_dtype(array.dtype)
    llvmlite.binding.add_symbol(symbol, array.ctypes.data)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        known = builder.module.globals.get(symbol)
        return known or ir.GlobalVariable(builder.module, context.get_data_type(record_type), symbol)

    return instruction(lambda typing_context: (record_type(), generate))

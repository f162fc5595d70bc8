"""Threads that share one short compiled call.

A step of a thousand tables is over before a sleeping thread has woken, and Numba's own thread pools do not survive
a fork. So helpers here spin for a moment between calls. They claim work a chunk at a time: the caller never waits
for a helper that is late, and does everything itself when there is none.

A kernel takes `shift` and `member` last, and has the shape of `batch.advance`.
"""

import ctypes
import os
import sys
import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import llvmlite.binding
import numba
import numpy as np

from omaha_env.engine.jit import compiled, instruction

CALLER = 0
MAX_CHUNKS = 256
# A shift is the progress of one call, as an array: these entries, then a claim flag for each chunk.
_MEMBERS, _CHUNKS, _FINISHED, _RELIEVED, _FIRST_CLAIM = range(5)
_SPINS = 1000  # a few tenths of a millisecond
_IDLE_SECONDS = 0.5


def _atomic(emit: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        return emit(builder, builder.gep(array.data, [arguments[1]]))

    return instruction(lambda typing_context, array, index: (numba.int64(array, numba.int64), generate))


_read = _atomic(lambda builder, cell: builder.load_atomic(cell, "acquire", 8))
increment = _atomic(lambda builder, cell: builder.atomic_rmw("add", cell, cell.type.pointee(1), "acq_rel"))
"""Add 1 to an entry of an array that threads share, and return what it was."""

# Waiting threads offer their core to others, or two of them on one core would hold each other up.
if sys.platform == "win32":
    _OS_YIELD = ctypes.windll.kernel32.SwitchToThread
else:
    _OS_YIELD = ctypes.CDLL(None).sched_yield
llvmlite.binding.add_symbol("omaha_env_yield", ctypes.cast(_OS_YIELD, ctypes.c_void_p).value)
_give_way = numba.types.ExternalFunction("omaha_env_yield", numba.int32())


@compiled
def clock_in(shift: np.ndarray, previous: np.ndarray, member: int) -> int:
    """Returns the number of chunks. The caller, now free of the interpreter lock, fetches the spinning helpers."""
    if member == CALLER and previous[_MEMBERS] > 1:
        increment(previous, _RELIEVED)
    return shift[_CHUNKS]


@compiled
def claim(shift: np.ndarray, member: int, turn: int) -> int:
    """The chunk to work on, or -1 if it is taken. A member starts at its own part, which its core has cached."""
    if shift[_MEMBERS] == 1:
        return 0
    chunk = (member * shift[_CHUNKS] // shift[_MEMBERS] + turn) % shift[_CHUNKS]
    taken = _read(shift, _FIRST_CLAIM + chunk) or increment(shift, _FIRST_CLAIM + chunk)
    return -1 if taken else chunk


@compiled
def clock_out(shift: np.ndarray, member: int, chunks_done: int) -> bool:
    """The caller waits until all chunks are done. A helper waits briefly, and says whether a new shift has begun."""
    if shift[_MEMBERS] == 1:
        return True
    for _ in range(chunks_done):
        increment(shift, _FINISHED)
    if member == CALLER:
        while _read(shift, _FINISHED) < shift[_CHUNKS]:
            _give_way()
        return True
    spins = 0
    while spins < _SPINS and not _read(shift, _RELIEVED):
        spins += _read(shift, _FINISHED) == shift[_CHUNKS]
        _give_way()
    return spins < _SPINS


@lru_cache(256)
def _blank_shift(members: int, chunks: int) -> np.ndarray:
    shift = np.zeros(_FIRST_CLAIM + chunks, np.int64)
    shift[_MEMBERS], shift[_CHUNKS] = members, chunks
    return shift


ALONE = _blank_shift(1, 1), _blank_shift(1, 1), CALLER
"""The last arguments of a kernel that one thread runs by itself. It only reads them."""


class Crew:
    """Runs kernels on `threads` threads, the caller's included. Helpers start on demand and leave when idle."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._shift = ALONE[0]
        self._job: tuple[Callable[..., bool], tuple[Any, ...]] | None = None
        self._helpers: dict[int, threading.Event] = {}
        self._process = os.getpid()
        self.busy = threading.Lock()
        """For its owner, which must not call `run` from two threads at once."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Crew, (self.threads,)

    def run(self, kernel: Callable[..., bool], chunks: int, *arguments: Any) -> None:
        if self.threads == 1 or chunks < 2:
            kernel(*arguments, *ALONE)
            return
        chunks = min(chunks, MAX_CHUNKS)
        members = min(self.threads, chunks)
        previous, self._shift = self._shift, _blank_shift(members, chunks).copy()
        arguments = (*arguments, self._shift, previous)
        self._job = kernel, arguments
        self._rouse(members)
        kernel(*arguments, CALLER)
        self._job = None

    def _rouse(self, members: int) -> None:
        if self._process != os.getpid():  # a fork leaves the threads behind
            self._process, self._helpers = os.getpid(), {}
        for member in range(1, members):
            bell = self._helpers.get(member)
            if bell is None:
                bell = self._helpers[member] = threading.Event()
                threading.Thread(target=self._help, args=(member, bell), daemon=True).start()
            if not bell.is_set():
                bell.set()

    def _help(self, member: int, bell: threading.Event) -> None:
        while bell.wait(_IDLE_SECONDS):
            while (job := self._job) and job[0](*job[1], member):
                pass
            bell.clear()
        del self._helpers[member]

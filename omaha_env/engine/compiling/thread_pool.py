"""Threads that share one short compiled call.

A step of a thousand tables is over before a sleeping thread has woken, and Numba's own thread pools do not survive
a fork. So helpers here stay in compiled code for a moment between calls, and watch a queue in which the caller posts
its task. They claim rows a piece at a time: the caller never waits for a helper that is late, and does everything
itself when there is none.

A kernel passes its task to `share`, as `many_tables.advance` does.
"""

import ctypes
import os
import sys
import threading
import weakref
from typing import Any

import llvmlite.binding
import numba
import numpy as np

from omaha_env.engine.compiling import atomics
from omaha_env.engine.compiling.jit import compiled, threaded_entry
from omaha_env.engine.compiling.thread_tasks import run_task
from omaha_env.forks import ForkSafeLock

# The queue has a slot for each member, two cache lines apart. A part of the rows is `first << 32 | end`.
_SLOT = 16
_IN_USE, _ROWS_DONE, _FIRST_SLOT = range(0, 3 * _SLOT, _SLOT)
_PART, _TASK = range(2)
_END = 2**32 - 1
_CALLER = 0
_LEAST_PIECE = 32
_CALLERS_LEAD = 24  # rows, for the time that it takes a helper to hear of a task and to report
_PATIENCE = 24  # spins before taking another's rows: moving a table between cores costs more than several steps of it
_SPINS = 1000  # a few tenths of a millisecond
_IDLE_SECONDS = 0.5

# Waiting threads offer their core to others, or two of them on one core would hold each other up.
if sys.platform == "win32":
    _OS_YIELD = ctypes.windll.kernel32.SwitchToThread
else:
    _OS_YIELD = ctypes.CDLL(None).sched_yield
llvmlite.binding.add_symbol("omaha_env_yield", ctypes.cast(_OS_YIELD, ctypes.c_void_p).value)
_give_way = numba.types.ExternalFunction("omaha_env_yield", numba.int32())


@compiled
def share(queue: np.ndarray, task: int, rows: int) -> None:
    """Do all the rows of a `task_of`, with whichever helpers come."""
    if not len(queue) or atomics.replace(queue, _IN_USE, 0, 1):
        run_task(task, 0, rows)
        return
    members, reported, end = _members(queue), atomics.read(queue, _ROWS_DONE), rows
    lead = min(_CALLERS_LEAD, rows // 32)
    for member in range(members - 1, -1, -1):
        slot, first = _FIRST_SLOT + member * _SLOT, lead + member * (rows - lead) // members if member else 0
        queue[slot + _TASK] = task
        atomics.write(queue, slot + _PART, first << 32 | end)
        end = first
    due, idle = reported + rows - _work(queue, _CALLER, _CALLER), 0
    while atomics.read(queue, _ROWS_DONE) < due:
        idle += 1
        if idle == _PATIENCE:
            due -= _help_others(queue, _CALLER)
        else:
            _give_way()
    atomics.write(queue, _IN_USE, 0)


@threaded_entry
def _serve(queue: np.ndarray, member: int, spins: int) -> None:
    idle = 0
    while idle < spins:
        idle += 1
        rows = _help_others(queue, member) if idle == _PATIENCE else _work(queue, member, member)
        if rows:
            atomics.add(queue, _ROWS_DONE, rows)
            idle = 0
        else:
            _give_way()


@compiled
def _work(queue: np.ndarray, member: int, owner: int) -> int:
    """Claim and do the owner's rows, and count them. A task stands until all its rows have been reported."""
    slot, done = _FIRST_SLOT + owner * _SLOT, 0
    while True:
        part = atomics.read(queue, slot + _PART)
        left = _rows_in(part)
        if not left or (owner != member and _rows_in(atomics.read(queue, _FIRST_SLOT + member * _SLOT + _PART))):
            return done
        piece = min(max(left // 2, _LEAST_PIECE), left)
        first, rest = (part >> 32, part + (piece << 32)) if owner == member else ((part & _END) - piece, part - piece)
        if atomics.replace(queue, slot + _PART, part, rest) == part:
            run_task(queue[slot + _TASK], first, first + piece)
            done += piece


@compiled
def _help_others(queue: np.ndarray, member: int) -> int:
    """From the far end of their parts, and only while the member has no rows of its own."""
    members, done = _members(queue), 0
    for turn in range(1, members):
        done += _work(queue, member, (member + turn) % members)
    return done


@compiled
def _rows_in(part: int) -> int:
    return (part & _END) - (part >> 32)


@compiled
def _members(queue: np.ndarray) -> int:
    return (len(queue) - _FIRST_SLOT) // _SLOT


ALONE = np.zeros(0, np.int64)
"""The queue of a kernel that one thread runs by itself."""


class ThreadPool:
    """`threads` threads, the caller's included. Helpers start on demand and leave when idle."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.busy = ForkSafeLock()
        """For its owner. It is kept here because a pool is made anew when it is copied or pickled."""
        if threads > 1:
            self._start_afresh()
            _pools.add(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return ThreadPool, (self.threads,)

    def queue(self, members: int) -> np.ndarray:
        """For the kernel that is called next, which has work for so many members. This wakes them."""
        if self.threads == 1 or members < 2:
            return ALONE
        if self._resting:
            self._rouse(members)
        return self._queue

    def _start_afresh(self) -> None:
        self._queue = np.zeros(_FIRST_SLOT + self.threads * _SLOT, np.int64)
        self._resting = set(range(1, self.threads))
        self._bells: dict[int, threading.Event] = {}

    def _rouse(self, members: int) -> None:
        for member in [each for each in sorted(self._resting) if each < members]:
            if member not in self._bells:
                _serve(ALONE, member, 0)  # compiled here, or the helper would miss many steps
            self._resting.discard(member)
            if (bell := self._bells.get(member)) is None:
                bell = self._bells[member] = threading.Event()
                threading.Thread(target=self._help, args=(member, bell), daemon=True).start()
            bell.set()

    def _help(self, member: int, bell: threading.Event) -> None:
        while bell.wait(_IDLE_SECONDS):
            _serve(self._queue, member, _SPINS)
            if not self._queue[_IN_USE]:  # no bell rings for a call that began while this waited for the interpreter
                bell.clear()
                self._resting.add(member)
        self._bells.pop(member, None)
        self._resting.add(member)  # in case the bell rang too late


def _after_fork() -> None:
    """It leaves the threads behind."""
    for pool in _pools:
        pool._start_afresh()


_pools: weakref.WeakSet[ThreadPool] = weakref.WeakSet()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)

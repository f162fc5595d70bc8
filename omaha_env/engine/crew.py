"""Threads that share one short compiled call.

A step of a thousand tables is over before a sleeping thread has woken, and Numba's own thread pools do not survive
a fork. So helpers here stay in compiled code for a moment between calls, and watch a board on which the caller posts
its job. They claim rows a piece at a time: the caller never waits for a helper that is late, and does everything
itself when there is none.

A kernel passes its job to `share`, as `stepping.advance` does.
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

from omaha_env.engine import atomics
from omaha_env.engine.forks import StepLock
from omaha_env.engine.jit import compiled, threaded_entry
from omaha_env.engine.jobs import run_job

# The board has a desk for each member, two cache lines apart. A part of the rows is `first << 32 | end`.
_DESK = 16
_IN_USE, _ROWS_DONE, _FIRST_DESK = range(0, 3 * _DESK, _DESK)
_PART, _JOB = range(2)
_END = 2**32 - 1
_CALLER = 0
_LEAST_PIECE = 32
_CALLERS_LEAD = 24  # rows, for the time that it takes a helper to hear of a job and to report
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
def share(board: np.ndarray, job: int, rows: int) -> None:
    """Do all the rows of a `job_of`, with whichever helpers come."""
    if not len(board) or atomics.replace(board, _IN_USE, 0, 1):
        run_job(job, 0, rows)
        return
    members, reported, end = _members(board), atomics.read(board, _ROWS_DONE), rows
    lead = min(_CALLERS_LEAD, rows // 32)
    for member in range(members - 1, -1, -1):
        desk, first = _FIRST_DESK + member * _DESK, lead + member * (rows - lead) // members if member else 0
        board[desk + _JOB] = job
        atomics.write(board, desk + _PART, first << 32 | end)
        end = first
    due, idle = reported + rows - _work(board, _CALLER, _CALLER), 0
    while atomics.read(board, _ROWS_DONE) < due:
        idle += 1
        if idle == _PATIENCE:
            due -= _help_others(board, _CALLER)
        else:
            _give_way()
    atomics.write(board, _IN_USE, 0)


@threaded_entry
def _serve(board: np.ndarray, member: int, spins: int) -> None:
    idle = 0
    while idle < spins:
        idle += 1
        rows = _help_others(board, member) if idle == _PATIENCE else _work(board, member, member)
        if rows:
            atomics.add(board, _ROWS_DONE, rows)
            idle = 0
        else:
            _give_way()


@compiled
def _work(board: np.ndarray, member: int, owner: int) -> int:
    """Claim and do the owner's rows, and count them. A job stands until all its rows have been reported."""
    desk, done = _FIRST_DESK + owner * _DESK, 0
    while True:
        part = atomics.read(board, desk + _PART)
        left = _rows_in(part)
        if not left or (owner != member and _rows_in(atomics.read(board, _FIRST_DESK + member * _DESK + _PART))):
            return done
        piece = min(max(left // 2, _LEAST_PIECE), left)
        first, rest = (part >> 32, part + (piece << 32)) if owner == member else ((part & _END) - piece, part - piece)
        if atomics.replace(board, desk + _PART, part, rest) == part:
            run_job(board[desk + _JOB], first, first + piece)
            done += piece


@compiled
def _help_others(board: np.ndarray, member: int) -> int:
    """From the far end of their parts, and only while the member has no rows of its own."""
    members, done = _members(board), 0
    for turn in range(1, members):
        done += _work(board, member, (member + turn) % members)
    return done


@compiled
def _rows_in(part: int) -> int:
    return (part & _END) - (part >> 32)


@compiled
def _members(board: np.ndarray) -> int:
    return (len(board) - _FIRST_DESK) // _DESK


ALONE = np.zeros(0, np.int64)
"""The board of a kernel that one thread runs by itself."""


class Crew:
    """`threads` threads, the caller's included. Helpers start on demand and leave when idle."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.busy = StepLock()
        """For its owner. It is kept here because a crew is made anew when it is copied or pickled."""
        if threads > 1:
            self._start_afresh()
            _crews.add(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Crew, (self.threads,)

    def board(self, members: int) -> np.ndarray:
        """For the kernel that is called next, which has work for so many members. This wakes them."""
        if self.threads == 1 or members < 2:
            return ALONE
        if self._resting:
            self._rouse(members)
        return self._board

    def _start_afresh(self) -> None:
        self._board = np.zeros(_FIRST_DESK + self.threads * _DESK, np.int64)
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
            _serve(self._board, member, _SPINS)
            if not self._board[_IN_USE]:  # no bell rings for a call that began while this waited for the interpreter
                bell.clear()
                self._resting.add(member)
        self._bells.pop(member, None)
        self._resting.add(member)  # in case the bell rang too late


def _after_fork() -> None:
    """It leaves the threads behind."""
    for crew in _crews:
        crew._start_afresh()


_crews: weakref.WeakSet[Crew] = weakref.WeakSet()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)

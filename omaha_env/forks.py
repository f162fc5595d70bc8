"""Forking while other threads work. A child has none of them, so a lock that they held would stay held for ever."""

import contextlib
import functools
import os
import sys
import threading
import time
import weakref
from typing import Any, TypeVar

from numba.core.compiler_lock import global_compiler_lock

# A step that takes longer is made of several compiled calls, and its tables know when it was cut short.
_MOST_SECONDS_WAITED = 2.0

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):
    """Without the lock that Python 3.11 shares among all instances."""

    lock = property(lambda self: contextlib.nullcontext(), lambda self, lock: None)


class ForkSafeLock:
    """A lock that a fork waits for, so that the child finds it free and the work under it whole."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        with _forking:
            _locks.add(self)

    def locked(self) -> bool:
        """By anything but a fork."""
        with _forking:
            return self._lock.locked()

    # The lock's own methods, since Ctrl-C in one written in Python could leave it held.
    @property
    def __enter__(self) -> Any:
        return self._lock.__enter__

    @property
    def __exit__(self) -> Any:
        return self._lock.__exit__


def _before_fork() -> None:
    global_compiler_lock.acquire()
    _forking.acquire()
    deadline = time.monotonic() + _MOST_SECONDS_WAITED
    _held.extend(each for each in _locks if each._lock.acquire(timeout=max(deadline - time.monotonic(), 0)))


def _after_fork() -> None:
    while _held:
        _held.pop()._lock.release()
    _forking.release()
    global_compiler_lock.release()


def _in_child() -> None:
    _after_fork()
    for each in _locks:
        each._lock = threading.Lock()


_forking = threading.RLock()
_locks: weakref.WeakSet[ForkSafeLock] = weakref.WeakSet()
_held: list[ForkSafeLock] = []
if sys.platform != "win32":
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_in_child)

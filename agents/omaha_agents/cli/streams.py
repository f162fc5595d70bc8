"""Keeping what bots print, from Python or from below it, out of the results on standard output."""

import contextlib
import ctypes
import os
import sys
from collections.abc import Iterator
from pathlib import Path

_STDOUT, _STDERR = 1, 2
_STDOUT_PATHS = ("/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")


@contextlib.contextmanager
def bots_on_stderr() -> Iterator[None]:
    """Processes that start meanwhile inherit this too."""
    _flush()
    kept = None
    with contextlib.suppress(OSError):  # either stream may be closed
        kept = os.dup(_STDOUT)
        os.dup2(_STDERR, _STDOUT)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        if kept is not None:
            _flush()
            os.dup2(kept, _STDOUT)
            os.close(kept)


def close_results() -> None:
    """Whatever a bot prints from now on, as Python exits, goes to standard error."""
    _flush()
    with contextlib.suppress(OSError):
        os.dup2(_STDERR, _STDOUT)


def past_bots(path: Path | None) -> Path | None:
    """`path`, or if it names standard output, a name that still does so within `bots_on_stderr`."""
    return Path(f"/dev/fd/{os.dup(_STDOUT)}") if str(path) in _STDOUT_PATHS else path


def _flush() -> None:
    for stream in filter(None, (sys.stdout, sys.__stdout__)):
        with contextlib.suppress(OSError, ValueError):
            stream.flush()
    with contextlib.suppress(OSError, AttributeError):
        ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)

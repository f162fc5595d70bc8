"""A child process that is spoken to in lines, and can neither hang us nor outlive us."""

import contextlib
import os
import queue
import signal
import subprocess
import threading
import weakref
from collections.abc import Sequence
from typing import IO

_LONGEST_LINE = 2**16
_LINES_AHEAD = 16  # a program that floods its output then waits
_GRACE_SECONDS = 2


class LineProcess:
    """Its standard error is ours. Threads do the reading and writing, since a pipe has no time limit."""

    def __init__(self, words: Sequence[str], folder: str, environment: dict[str, str]) -> None:
        self._child = child = subprocess.Popen(
            words,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env=os.environ | environment,
            start_new_session=True,  # so that what it starts can be stopped with it
        )
        self._outgoing: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._incoming: queue.Queue[bytes] = queue.Queue(_LINES_AHEAD)
        threading.Thread(target=_write, args=(self._outgoing, child.stdin), daemon=True).start()
        threading.Thread(target=_read, args=(child.stdout, self._incoming), daemon=True).start()
        self.close = weakref.finalize(self, _stop, child, self._outgoing, self._incoming, os.getpid())
        """End its input, and kill it if it then lingers. This also happens as Python exits."""

    def send(self, line: str) -> None:
        self._outgoing.put(line.encode() + b"\n")

    def receive(self, seconds: float) -> str | None:
        """The next line that is not blank, or None if none has come in time. It raises EOFError at the output's end."""
        try:
            line = self._incoming.get(timeout=seconds)
        except queue.Empty:
            return None
        if not line:
            self._incoming.put(line)
            with contextlib.suppress(subprocess.TimeoutExpired):
                raise EOFError(f"exited with status {self._child.wait(_GRACE_SECONDS)}")
            raise EOFError("closed its output")
        return line.decode(errors="replace").lstrip("\ufeff").strip()

    def kill(self) -> None:
        _kill(self._child)
        self.close()


def _write(lines: "queue.SimpleQueue[bytes]", pipe: IO[bytes]) -> None:
    with contextlib.suppress(OSError), pipe:
        while line := lines.get():
            pipe.write(line)
            pipe.flush()


def _read(pipe: IO[bytes], lines: "queue.Queue[bytes]") -> None:
    with contextlib.suppress(OSError), pipe:
        while line := pipe.readline(_LONGEST_LINE):
            if line.strip():
                lines.put(line)
    lines.put(b"")


def _stop(
    child: subprocess.Popen[bytes], outgoing: "queue.SimpleQueue[bytes]", incoming: "queue.Queue[bytes]", owner: int
) -> None:
    if os.getpid() != owner:  # a fork must leave its parent's child alone
        return
    outgoing.put(b"")
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_SECONDS)
    finally:
        _kill(child)
    child.wait()
    with contextlib.suppress(queue.Empty):
        while incoming.get(timeout=_GRACE_SECONDS):  # which lets the reader come to its end
            pass


def _kill(child: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(child.pid, signal.SIGKILL)
        else:
            child.kill()

"""A child process that is spoken to in lines, and can neither hang us nor outlive us."""

import contextlib
import os
import queue
import shutil
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Sequence
from typing import IO, cast

import psutil

_LONGEST_LINE = 2**16
_LINES_AHEAD = 16  # a program that floods its output then waits
_GRACE_SECONDS, _DYING_SECONDS = 2, 10
# A guard waits for a line from us. If its input ends without one we have died, and it ends the child with its family.
_POSIX_GUARD = 'read line || { kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"; }'
_WINDOWS_GUARD = "import os, sys; sys.stdin.read() or os.system('taskkill /F /T /PID ' + sys.argv[1])"
_guard_pipes: weakref.WeakSet[IO[bytes]] = weakref.WeakSet()


class LineProcess:
    """Its standard error is ours. Threads do the reading and writing, since a pipe has no time limit."""

    def __init__(self, words: Sequence[str], folder: str, environment: dict[str, str]) -> None:
        self._child = child = subprocess.Popen(
            [shutil.which(words[0]) or words[0], *words[1:]],  # Windows itself finds no npx.cmd
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env=os.environ | environment,
            start_new_session=True,  # so that what it starts can be stopped with it
        )
        guard = _start_guard(child)
        self._outgoing: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._incoming: queue.Queue[bytes] = queue.Queue(_LINES_AHEAD)
        threading.Thread(target=_write, args=(self._outgoing, child.stdin), daemon=True).start()
        threading.Thread(target=_read, args=(child.stdout, self._incoming), daemon=True).start()
        self.close = weakref.finalize(self, _stop, child, guard, self._outgoing, self._incoming, os.getpid())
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


def _start_guard(child: subprocess.Popen[bytes]) -> subprocess.Popen[bytes]:
    """Unlike a signal handler, it takes nothing from the user's program, and works in any thread and after SIGKILL."""
    words = [sys.executable, "-I", "-c", _WINDOWS_GUARD] if os.name == "nt" else ["/bin/sh", "-c", _POSIX_GUARD]
    try:
        guard = subprocess.Popen(
            [*words, str(child.pid)],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # out of reach of the signal that ends us
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # likewise on Windows
        )
    except OSError:
        _kill(child)
        raise
    _guard_pipes.add(cast(IO[bytes], guard.stdin))
    return guard


def _leave_guards() -> None:
    """A fork that held their pipes open would hide its parent's death."""
    for pipe in list(_guard_pipes):
        pipe.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_guards)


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
    child: subprocess.Popen[bytes],
    guard: subprocess.Popen[bytes],
    outgoing: "queue.SimpleQueue[bytes]",
    incoming: "queue.Queue[bytes]",
    owner: int,
) -> None:
    if os.getpid() != owner:  # a fork must leave its parent's child alone
        return
    outgoing.put(b"")
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_SECONDS)
    finally:
        _kill(child)
        guard.communicate(b"\n")
    child.wait()
    with contextlib.suppress(queue.Empty):
        while incoming.get(timeout=_GRACE_SECONDS):  # which lets the reader come to its end
            pass


def _kill(child: subprocess.Popen[bytes]) -> None:
    """The child and all that it started. A signal takes a moment to work, so this waits until they are dead."""
    family = _kill_group(child.pid) if hasattr(os, "killpg") else _kill_tree(child)
    deadline = time.monotonic() + _DYING_SECONDS
    while (family := list(filter(is_alive, family))) and time.monotonic() < deadline:
        time.sleep(0.002)


def _kill_group(group: int) -> list[psutil.Process]:
    try:
        os.killpg(group, signal.SIGKILL)
    except OSError:  # nobody is left in it
        return []
    members = []
    for pid in psutil.pids():
        with contextlib.suppress(OSError, psutil.Error):
            if os.getpgid(pid) == group:
                members.append(psutil.Process(pid))
    return members


def _kill_tree(child: subprocess.Popen[bytes]) -> list[psutil.Process]:
    """On Windows, where a .cmd file runs the bot as its child."""
    members = []
    with contextlib.suppress(psutil.Error):
        members = psutil.Process(child.pid).children(recursive=True)
    for process in members:
        with contextlib.suppress(psutil.Error):
            process.kill()
    child.kill()
    return members


def is_alive(process: psutil.Process) -> bool:
    """One that has ended stays listed until its parent collects it."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False

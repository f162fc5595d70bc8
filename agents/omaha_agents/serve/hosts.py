"""Where an object that asks agents lives: in this process for ours, and for users' code in one that can be ended."""

import base64
import contextlib
import json
import pickle
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from omaha_agents.bots.process import LineProcess

Progress = Callable[[float], None]
GO_ON, STOP = "go on", "stop"
_POLL_SECONDS = 0.1
_LOADING_SECONDS, _START_UP, _GRACE_SECONDS = 120, 3, 1  # the grace lets a program's own time limit come first


class Left(Exception):
    """Raised by a `Progress`, when nobody waits for the answer any more."""


class NoAnswer(ValueError):
    """A worker hung or ended. The message holds nothing that a bot wrote."""


class Host:
    """The object is made when it is first asked, and answers one call at a time with values that JSON can hold."""

    def __init__(self, name: str, make: Callable[[], Any]) -> None:
        self.name, self._make, self._lock = name, make, threading.Lock()
        self._made: Any = None
        self._is_closed = False

    def ask(self, method: str, *arguments: Any, progress: Progress | None = None) -> Any:
        def report(share: float) -> None:
            if self._is_closed:
                raise NoAnswer(f"{self.name} has left")
            if progress:
                progress(share)

        while not self._lock.acquire(timeout=_POLL_SECONDS):
            report(0)
        try:
            report(0)
            return self._call(method, arguments, progress and report)
        finally:
            self._lock.release()

    def close(self) -> None:
        """For good. It may be called in the middle of an `ask`, which then ends soon."""
        self._is_closed = True

    def _call(self, method: str, arguments: tuple[Any, ...], progress: Progress | None) -> Any:
        self._made = self._made or self._make()
        return getattr(self._made, method)(*arguments, *[progress] * bool(progress))


class WorkerHost(Host):
    """A worker that is silent for `seconds` is ended, and the next call starts another."""

    def __init__(self, name: str, make: Callable[[], Any], seconds: float) -> None:
        super().__init__(name, make)
        self._seconds = seconds
        self._process: LineProcess | None = None

    def close(self) -> None:
        super().close()
        self._stop()

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process and self._lock.locked():
            process.kill()
        elif process:
            process.close()

    def _call(self, method: str, arguments: tuple[Any, ...], progress: Progress | None) -> Any:
        seconds = self._seconds
        if not (process := self._process):
            words = [sys.executable, "-P", "-m", "omaha_agents.serve.worker"]
            process = self._process = LineProcess(words, str(Path.cwd()), {})
            try:
                self._exchange(process, self._make, _LOADING_SECONDS, None)
            except ValueError:
                self._stop()
                raise
            seconds *= _START_UP
        return self._exchange(process, (method, arguments, bool(progress)), seconds, progress)

    def _exchange(self, process: LineProcess, request: Any, seconds: float, progress: Progress | None) -> Any:
        process.send(base64.b64encode(pickle.dumps(request)).decode())
        while "progress" in (reply := self._receive(process, seconds)):
            order = STOP
            with contextlib.suppress(Left):
                assert progress
                progress(reply["progress"])
                order = GO_ON
            process.send(order)
        if "answer" in reply:
            return reply["answer"]
        raise ValueError(reply["error"]) if "error" in reply else Left

    def _receive(self, process: LineProcess, seconds: float) -> dict[str, Any]:
        """A reply comes in pieces, each a JSON string, and ends with an empty one."""
        pieces = list[str]()
        try:
            while (line := process.receive(seconds + _GRACE_SECONDS)) is not None:
                if piece := json.loads(line):
                    pieces.append(piece)
                elif "compiling" in (reply := json.loads("".join(pieces))):
                    pieces, seconds = [], max(seconds, _LOADING_SECONDS)
                else:
                    return reply
            fault = f"gave no answer in {seconds:g} s, so it was stopped; --move-seconds gives it longer"
        except EOFError as end:
            fault = f"{end} while it was still needed"
        self._stop()
        raise NoAnswer(f"{self.name} {fault}")

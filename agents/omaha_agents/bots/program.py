"""`exec:COMMAND`: a bot in any language. docs/bots.md has the protocol."""

import contextlib
import json
import math
import os
from collections.abc import Iterable, Iterator
from typing import Any

from omaha_agents.agent import Agent, AgentError
from omaha_agents.bots.moves import MoveAgent
from omaha_agents.bots.process import LineProcess
from omaha_agents.commands import Command
from omaha_env import ActionMenu, Rules, View
from omaha_env.checks import shown

PROTOCOL = 1
_USUAL_SECONDS, _MOST_SECONDS = 10, 86_400
_START_UP = 3  # the first answer may take this many times as long


class ProgramAgent(MoveAgent):
    """The program starts when it is first needed. A copy of the agent starts its own."""

    def __init__(
        self, command: str, rules: Rules, seed: int | None, menu: ActionMenu | None, seconds: float | None
    ) -> None:
        super().__init__(Command(command), rules, seed, menu)
        self.name, self._seconds = self.bot.name, _time_limit(seconds)
        self._process: LineProcess | None = None
        self._has_answered = False

    @property
    def has_memory(self) -> bool:
        """It is told of finished hands only where sessions are asked for."""
        return False

    def hand_finished(self, view: View) -> None:
        self._send("hand_finished", view, None)

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process, self._has_answered = None, False

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_process": None, "_has_answered": False}

    def _decide(self, view: View, row: int) -> Any:
        process, seconds = self._send("decide", view, row), self._seconds * (1 if self._has_answered else _START_UP)
        answer = self._receive(process, seconds, row)
        if answer is None:
            raise self._failure(
                f"gave no answer in {seconds:g} s. It must flush its output after each line; if it needs longer, set "
                "--move-seconds or OMAHA_MOVE_SECONDS",
                row,
            )
        self._has_answered = True
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(answer, parse_constant=lambda _: math.nan) if answer.startswith(("{", '"')) else answer
        return answer

    def _send(self, kind: str, view: View, row: int | None) -> LineProcess:
        if self._process is None:
            seed = {"OMAHA_SEED": str(self.rng.integers(2**31))}
            try:
                self._process = LineProcess(self.bot.words, self.bot.folder, seed)
            except OSError as error:
                raise AgentError(f"agent {self.name!r} could not be started: {error.strerror}", row) from None
        elif (stray := self._receive(self._process, 0, row)) is not None:
            raise self._failure(
                f"wrote {shown(stray)} unasked: answer each decide with one line, and log to stderr", row
            )
        self._process.send(json.dumps({"type": kind, "protocol": PROTOCOL, **view.to_dict()}))
        return self._process

    def _receive(self, process: LineProcess, seconds: float, row: int | None) -> str | None:
        try:
            return process.receive(seconds)
        except EOFError as end:
            raise self._failure(f"{end} while it was still needed", row) from None

    def _failure(self, fault: str, row: int | None) -> AgentError:
        if self._process:
            self._process.kill()
        self.close()
        return AgentError(f"agent {self.name!r} {fault}", row)


def _time_limit(given: Any) -> float:
    name, seconds = "move_seconds", given
    if given is None:
        name, seconds = "OMAHA_MOVE_SECONDS", os.getenv("OMAHA_MOVE_SECONDS") or _USUAL_SECONDS
    with contextlib.suppress(TypeError, ValueError):
        if 0 < float(seconds) <= _MOST_SECONDS:
            return float(seconds)
    raise ValueError(f"{name} must be a number above 0 and at most {_MOST_SECONDS:,}, not {shown(seconds)}")


def stop_programs(agents: Iterable[Agent]) -> None:
    """They start again if they are asked again."""
    with contextlib.ExitStack() as programs:
        for agent in (each for seated in agents for each in (seated, *seated._consulted)):
            if isinstance(agent, ProgramAgent):
                programs.callback(agent.close)


@contextlib.contextmanager
def closing(agents: Iterable[Agent]) -> Iterator[None]:
    try:
        yield
    finally:
        stop_programs(agents)

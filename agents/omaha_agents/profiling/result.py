"""What `profile` returns."""

import dataclasses
import os
from collections.abc import Mapping
from typing import Any

from omaha_agents import showing
from omaha_agents.profiling.faults import Fault
from omaha_agents.profiling.figures import Share
from omaha_agents.profiling.habits import Breakdowns
from omaha_env import Rules

FORMAT = 1


@dataclasses.dataclass(frozen=True)
class AgentProfile:
    """One agent's habits. The tables leave out whatever never came up, and their `"all"` is the total."""

    name: str
    label: str
    """The name, numbered if the other agent has it too."""
    spelling: str | None
    """What the command line would call it, if it can."""
    generation: str | None
    hands: int
    session_hands: int | None
    decisions: int
    warnings: tuple[Fault, ...]
    unchecked: tuple[str, ...]
    """The faults for which there were too few decisions to tell."""
    summary: dict[str, Share] = dataclasses.field(repr=False)
    preflop: dict[str, Breakdowns] = dataclasses.field(repr=False)
    """By the action faced, by "position", "rank" or "shape", and by the name of one such."""
    postflop: dict[str, dict[str, Breakdowns]] = dataclasses.field(repr=False)
    """By street, by the action faced, by "strength" or "made_hand", and by the name of one such."""
    bet_sizes: dict[str, dict[str, Share]] = dataclasses.field(repr=False)
    folds_to_bets: dict[str, dict[str, Share]] = dataclasses.field(repr=False)
    """By street and size."""
    river_bluffs: dict[str, Share] = dataclasses.field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return _plain(vars(self))


@dataclasses.dataclass(frozen=True)
class Profile:
    rules: Rules
    seed: int
    hands: int | None
    session_hands: int | None
    """These two are as asked for. None left them to each agent's kind."""
    on_illegal: str
    move_seconds: float | None
    agents: tuple[AgentProfile, ...]

    def to_dict(self) -> dict[str, Any]:
        """Values for JSON."""
        return {"format": FORMAT, "kind": "profile"} | _plain(vars(self))

    def write_report(self, path: str | os.PathLike[str]) -> None:
        """Write one HTML page with the charts."""
        showing.write_report(self, path)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return value.to_dict() if hasattr(value, "to_dict") else value

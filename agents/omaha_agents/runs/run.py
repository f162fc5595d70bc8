"""Where a run stands."""

import dataclasses
import math
from pathlib import Path
from typing import NamedTuple

from omaha_agents.runs.config import RunConfig
from omaha_env import Hand

EXACT = "exact best response"
"""The opponent in the scores of a spot that CFR solves."""


class Score(NamedTuple):
    """The policy's result in one of the matches played during training."""

    steps: int
    opponent: str
    bb_per_100: float
    ci95: float


@dataclasses.dataclass
class Run:
    """A run so far. `load` and every command take its `folder` as an agent."""

    folder: Path
    config: RunConfig = dataclasses.field(repr=False)
    steps: int = 0
    seconds: float = 0
    """Spent in training and matches, over all its sittings."""
    scores: list[Score] = dataclasses.field(default_factory=list, repr=False)
    exploitability: list[Score] = dataclasses.field(default_factory=list, repr=False)
    """What a best response took from the policy at those times. Only `solve` measures it."""
    nearness: float = dataclasses.field(default=0.0, repr=False)
    """From 0 to 1: how near it is to its target, if it has one."""
    is_replacing: bool = dataclasses.field(default=False, repr=False)
    """Whether the folder still holds the run that this one will overwrite at its first checkpoint."""

    def __fspath__(self) -> str:
        return str(self.folder)

    @property
    def progress(self) -> float:
        """From 0 to 1, by steps, by the time limit or by the target."""
        by_time = self.seconds / (60 * self.config.minutes) if self.config.minutes and self.steps else 0
        return min(max(self.steps / (self.config.step_limit or math.inf), by_time, self.nearness), 1)

    @property
    def percent_of_pot(self) -> float:
        """In a spot: the latest exploitability, in percent of its pot."""
        rules = self.config.game_rules()
        return self.exploitability[-1].bb_per_100 * rules.big_blind / Hand(rules, seed=0).pot

    @property
    def latest_scores(self) -> list[Score]:
        return [score for score in self.scores if score.steps == self.scores[-1].steps]

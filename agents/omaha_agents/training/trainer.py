"""The rounds of a PPO run: the learner plays the league, which gains a snapshot at each checkpoint."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from omaha_agents.bots.program import closing
from omaha_agents.policies import Policy
from omaha_agents.runs.folder import RunFolder
from omaha_agents.runs.loop import Loop
from omaha_agents.runs.run import Run
from omaha_agents.training.config import Config
from omaha_agents.training.league import League
from omaha_agents.training.learner import Learner


class Trainer(Loop):
    CHECKPOINT = "checkpoint"

    def __init__(self, config: Config, folder: RunFolder) -> None:
        opponents = [config.against] if config.against else config.matches.opponents
        super().__init__(config, config.matches, opponents, folder, config.lent_menu())
        self._league = League(config, self._meant)
        self._learner = Learner(config, self._league.needs_moves)

    def finish(self, watch: Callable[[Run], None] | None) -> Run:
        with closing(self._league.fixed):
            return super().finish(watch)

    def _begin_round(self, rng: np.random.Generator) -> None:
        self._learner.restart(int(rng.integers(2**32)))

    def _update(self, rng: np.random.Generator) -> int:
        self._learner.update(*self._league.lineup(self._policy(), rng), self._run.progress)
        return self._learner.steps

    def _end_round(self, rng: np.random.Generator) -> None:
        self._league.remember(self._run.steps, self._policy(), rng)

    def _policy(self) -> Policy:
        return self._learner.policy()

    def _state(self) -> dict[str, np.ndarray]:
        return self._learner.state() | self._league.state()

    def _adopt(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._learner.restore(arrays, self._run.steps)
        self._league.restore(arrays)

    def _statistics(self) -> dict[str, float]:
        return self._learner.statistics()

    def _record(self) -> dict[str, Any]:
        return {"league": [*self._league.snapshots]}

"""Solving a spot with CFR. Its steps are iterations."""

import math
from collections.abc import Mapping

import numpy as np

from omaha_agents.belief.spots import spot_hands, spot_showdowns, spot_tree
from omaha_agents.runs.loop import Learner
from omaha_agents.runs.run import EXACT, Run, Score
from omaha_agents.search.cfr import Cfr
from omaha_agents.search.locks import Lock, locked
from omaha_agents.search.policy import SpotPolicy
from omaha_agents.solving.config import SolveConfig
from omaha_env import Hand

_LEAST_ITERATIONS, _GROWTH = 10, 0.05  # in an update, which ends with the exploitability


class ExactSolver(Learner):
    CHECKPOINT = "spot checkpoint"

    def __init__(self, config: SolveConfig) -> None:
        self._config, self._rules = config, config.game_rules()
        self._hands, tree = spot_hands(self._rules, config.merges), spot_tree(self._rules, config.menu())
        self._showdowns = spot_showdowns(self._rules, config.merges)
        locks = [Lock(**vars(lock)) for lock in config.locks]
        self._cfr = Cfr(tree, self._showdowns, locked=locked(tree, self._hands.holdings, locks))
        self._whole_pot = 100 * Hand(self._rules, seed=0).pot / self._rules.big_blind  # in bb/100

    def update(self, run: Run, rng: np.random.Generator) -> int:
        cfr, left = self._cfr, (self._config.step_limit or math.inf) - self._cfr.iterations
        cfr.iterate(int(min(max(_LEAST_ITERATIONS, _GROWTH * cfr.iterations), left)))
        taken = cfr.exploitability() / self._showdowns.deals
        run.exploitability.append(Score(cfr.iterations, EXACT, 100 * taken / self._rules.big_blind, 0.0))
        self._note_nearness(run)
        return cfr.iterations

    def _note_nearness(self, run: Run) -> None:
        share, target = run.exploitability[-1].bb_per_100 / self._whole_pot, self._config.target / 100
        run.nearness = 1.0 if share < target else max(min(math.log(share) / math.log(target), 0.99), 0)

    def policy(self) -> SpotPolicy:
        hands, strategies = self._hands, tuple(map(self._cfr.strategy, range(self._rules.players)))
        return SpotPolicy(self._rules, self._config.menu(), hands.substitutes, hands.holdings, strategies)

    def state(self) -> dict[str, np.ndarray]:
        return self._cfr.state()

    def restore(self, arrays: Mapping[str, np.ndarray], run: Run) -> None:
        self._cfr.restore(arrays, run.steps)
        self._note_nearness(run)

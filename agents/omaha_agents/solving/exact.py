"""Solving a heads-up river spot with CFR. Its steps are iterations."""

import math
from collections.abc import Mapping

import numpy as np

from omaha_agents.belief.spots import merged_showdowns, river_of
from omaha_agents.belief.tree import BettingTree
from omaha_agents.runs.loop import Learner
from omaha_agents.runs.run import EXACT, Run, Score
from omaha_agents.search.cfr import Cfr
from omaha_agents.search.policy import SpotPolicy
from omaha_agents.solving.config import SolveConfig

MAX_CELLS = 30_000_000
"""Hands times sequences of moves, over both seats. They take about 60 bytes each."""
_LEAST_ITERATIONS, _GROWTH = 10, 0.05  # in an update, which ends with the exploitability


class ExactSolver(Learner):
    CHECKPOINT = "spot checkpoint"

    def __init__(self, config: SolveConfig) -> None:
        self._config, self._rules = config, config.game_rules()
        tree = BettingTree.of_menu(root := river_of(self._rules), config.menu())
        self._showdowns = merged_showdowns(self._rules)
        if (cells := int(np.dot(tree.sizes, [len(weights) for weights in self._showdowns.weights]))) > MAX_CELLS:
            raise ValueError(
                f"this spot's hands and betting make {cells:,} choices, over the limit of {MAX_CELLS:,}: narrow the "
                "ranges, or use fewer pot_fractions or a lower bet_cap"
            )
        self._cfr = Cfr(tree, self._showdowns)
        self._whole_pot = 100 * root.pot / self._rules.big_blind  # in bb/100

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
        holdings = tuple(hands.holdings for hands in self._showdowns.ranges)
        strategies = self._cfr.strategy(0), self._cfr.strategy(1)
        return SpotPolicy(self._rules, self._config.menu(), self._showdowns.substitutes, holdings, strategies)

    def state(self) -> dict[str, np.ndarray]:
        return self._cfr.state()

    def restore(self, arrays: Mapping[str, np.ndarray], run: Run) -> None:
        self._cfr.restore(arrays, run.steps)
        self._note_nearness(run)

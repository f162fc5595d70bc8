"""The rounds of a solving run: its schedules, its state, and how its exploitability is measured."""

import contextlib
from collections.abc import Mapping

import numpy as np
import torch

from omaha_agents.belief.spots import why_not_a_river
from omaha_agents.evaluation.results.intervals import Moments
from omaha_agents.exploiting import exploit
from omaha_agents.policies import SolvedPolicy
from omaha_agents.policies.network import LAYERS
from omaha_agents.runs.folder import RunFolder
from omaha_agents.runs.loop import Loop
from omaha_agents.runs.run import EXACT, Score
from omaha_agents.solving.config import SolveConfig
from omaha_agents.solving.learner import Pace, RangeLearner, Spread
from omaha_agents.solving.optimiser import Tensors
from omaha_agents.solving.seating import Seating
from omaha_agents.solving.starting import Start
from omaha_agents.solving.walk import DEALS, Restraint

_COOLING = 0.8  # the part of the run in which the temperature falls
_DEALS_A_MINUTE = 12_000  # only to size the best response, which goes by no clock so that a seed repeats
_DEALS_PER_EXPLOIT_HAND = 30
_LEAST_EXPLOIT_HANDS, _MOST_EXPLOIT_HANDS = 100, 1200
_RESPONSE = Pace(batches=1, learning_rate=2e-3, weight_decay=0.0, restraint=Restraint(temperature=0.005), lag=10)
_HANDS_PER_RESPONSE_BATCH = 6  # which take about as long


class Solver(Loop):
    CHECKPOINT = "solving checkpoint"
    MEASURES_EARLY = True  # most of the fall in exploitability is over within a minute

    def __init__(self, config: SolveConfig, folder: RunFolder, spread: Spread) -> None:
        super().__init__(config, config.matches, config.matches.opponents, folder)
        self._config, self._spread, rules = config, spread, config.game_rules()
        self._seating = Seating(rules, config.least_players or rules.players, config.stack_range, config.own_stacks)
        # A run that is under way needs its start no more, and that may have moved.
        self._start = None if folder.resumes() else Start(config)
        self._learner: RangeLearner
        self._pace: Pace

    def _begin_round(self, rng: np.random.Generator) -> None:
        if not self._run.steps:
            self._learner = self._new_learner((self._start or Start(self._config)).layers(rng), self._seating)
            self._learner.warm_up()

    def _update(self, rng: np.random.Generator) -> int:
        method, progress = self._config.method, self._run.progress
        deals, rate = (float(np.interp(progress, (0, 1), ends)) for ends in (method.batch, method.learning_rate))
        temperature = float(np.exp(np.interp(progress, (0, _COOLING), np.log(self._config.temperature))))
        restraint = Restraint(temperature, method.magnet, method.balance)
        self._pace = Pace(2 * max(round(deals / DEALS / 2), 1), rate, method.weight_decay, restraint, method.lag)
        return self._run.steps + self._learner.update(self._pace, rng)

    def _policy(self) -> SolvedPolicy:
        layers = {name: layer.half().numpy() for name, layer in self._learner.slow.items()}
        if not all(np.isfinite(layer).all() for layer in layers.values()):
            raise ValueError(f"the network overflowed at deal {self._run.steps:,}: lower learning_rate")
        return SolvedPolicy(self._seating.rules, self._config.menu(), layers, self._seating.least_players)

    def _state(self) -> dict[str, np.ndarray]:
        self._policy()  # a network that has overflowed must not replace a sound one
        return self._learner.state()

    def _adopt(self, arrays: Mapping[str, np.ndarray]) -> None:
        layers = {name: torch.tensor(arrays[f"fast/{name}"]) for name in LAYERS}
        self._learner = self._new_learner(layers, self._seating)
        self._learner.restore(arrays)

    def _statistics(self) -> dict[str, float]:
        return {"solve/temperature": self._pace.restraint.temperature, "solve/learning_rate": self._pace.learning_rate}

    def _exploit(self) -> Score | None:
        if not (hands := self._exploit_hands()):
            return None
        if self._match_rules.players > 2:
            return Score(self._run.steps, "learned best response", *self._learned_response(hands))
        if not why_not_a_river(self._match_rules):
            with contextlib.suppress(ValueError):  # the spot may be too large for that
                return Score(
                    self._run.steps, EXACT, exploit(self._policy(), self._match_rules, exact=True).bb_per_100, 0.0
                )
        gain = exploit(self._policy(), self._match_rules, hands, self._match_seed).gain  # as for the other two
        return Score(self._run.steps, "local best response", gain.bb_per_100, gain.ci95)

    def _exploit_hands(self) -> int:
        config = self._config
        if config.matches.exploit_hands is not None:
            return config.matches.exploit_hands
        deals = min(config.step_limit or np.inf, (config.minutes or np.inf) * _DEALS_A_MINUTE)
        share = deals / _DEALS_PER_EXPLOIT_HAND / config.matches.count
        return int(np.clip(share, _LEAST_EXPLOIT_HANDS, _MOST_EXPLOIT_HANDS))

    def _learned_response(self, hands: int) -> tuple[float, float]:
        """`exploit` is for two. At a larger table, one seat learns against the rest, and is scored on other deals."""
        frozen, rng = self._learner.slow, np.random.default_rng(self._match_seed)
        rival = self._new_learner(frozen, Seating(self._match_rules, self._match_rules.players, None, 0), frozen)
        batches = max(hands // _HANDS_PER_RESPONSE_BATCH, 3)
        for _ in range(batches * 2 // 3):
            rival.update(_RESPONSE, rng)
        gains = Moments.of(100 * rival.gains(max(batches // 3, 2), rng))
        return float(gains.mean), float(gains.ci95(widest=np.inf))

    def _new_learner(self, layers: Tensors, seating: Seating, opponents: Tensors | None = None) -> RangeLearner:
        return RangeLearner(layers, seating, self._config.menu(), self._config.method.walks, self._spread, opponents)

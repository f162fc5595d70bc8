"""Solving with a network: the schedules of a run."""

from collections.abc import Mapping

import numpy as np
import torch

from omaha_agents.belief.walks.deals import Seating
from omaha_agents.policies import SolvedPolicy
from omaha_agents.policies.network import LAYERS
from omaha_agents.runs.loop import Learner
from omaha_agents.runs.run import Run, Score
from omaha_agents.solving.config import SolveConfig
from omaha_agents.solving.gradients import DEALS, Regularisation
from omaha_agents.solving.measuring import rough_exploitability
from omaha_agents.solving.optimiser import Tensors
from omaha_agents.solving.starting import StartingPoint
from omaha_agents.solving.tables import TableMix
from omaha_agents.solving.updates import Helpers, Networks, UpdateSettings

_COOLING = 0.8  # the part of the run in which the temperature falls
_BATCH, _BATCH_GROWTH = (32, 128), 1 / 250  # the most for each deal played, since a short run needs many updates
_WARM_UPDATES, _WARM_PART = 20, 0.05  # the learning rate rises until the sooner of these
_RECENCY = 6  # the mean weighs each deal by about the fifth power of its number
_DEALS_A_MINUTE = 20_000  # only to size the best response, which goes by no clock so that a seed repeats
_DEALS_PER_EXPLOIT_HAND = 30
_LEAST_EXPLOIT_HANDS, _MOST_EXPLOIT_HANDS = 100, 1200


class NetworkSolver(Learner):
    CHECKPOINT = "solving checkpoint"
    MEASURES_EARLY = True  # most of the fall in exploitability is over within a minute

    def __init__(self, config: SolveConfig, resumes: bool, helpers: Helpers) -> None:
        self._config, self._helpers, self._rules = config, helpers, config.game_rules()
        seating = Seating(self._rules, self._rules.players, config.stack_range, config.own_stacks)
        self._tables = TableMix(seating, config.menu(), config.seats, config.seat_weights, config.real_tables)
        # A run that is under way needs its start no more, and that may have moved.
        self._start = None if resumes else StartingPoint(config)
        self._networks: Networks
        self._latest: UpdateSettings

    def begin_round(self, run: Run, rng: np.random.Generator) -> None:
        if not run.steps:
            self._networks = self._new_networks((self._start or StartingPoint(self._config)).layers(rng))
            self._networks.warm_up()

    def update(self, run: Run, rng: np.random.Generator) -> int:
        method, progress = self._config.method, run.progress
        deals, rate = (
            float(np.interp(progress, (0, 1), ends)) for ends in (method.batch or _BATCH, method.learning_rate)
        )
        if not method.batch:
            deals = min(deals, _BATCH[0] + run.steps * _BATCH_GROWTH)
        rate *= min(max((self._networks.updates + 1) / _WARM_UPDATES, progress / _WARM_PART), 1)
        temperature = float(np.exp(np.interp(progress, (0, _COOLING), np.log(self._config.temperature))))
        regularisation = Regularisation(temperature, method.magnet, method.balance, method.tremble)
        share = max(self._helpers.workers, 2)  # so that no worker waits
        batches = share * max(round(deals / DEALS / share), 1)
        recency = min(_RECENCY / (run.steps / (batches * DEALS) + 1), 1)
        self._latest = UpdateSettings(batches, rate, method.weight_decay, regularisation, method.lag, recency)
        return run.steps + self._networks.update(self._latest, rng)

    def end_round(self, run: Run, rng: np.random.Generator) -> None:
        """A network that has overflowed must not replace a sound one."""
        if not all(layer.half().isfinite().all() for layer in self._networks.mean.values()):
            raise ValueError(f"the network overflowed at deal {run.steps:,}: lower learning_rate")

    def policy(self) -> SolvedPolicy:
        layers = {name: layer.half().numpy() for name, layer in self._networks.mean.items()}
        return SolvedPolicy(self._rules, self._config.menu(), layers, self._config.seats.start)

    def state(self) -> dict[str, np.ndarray]:
        return self._networks.state()

    def restore(self, arrays: Mapping[str, np.ndarray], run: Run) -> None:
        layers = {name: torch.tensor(arrays[f"fast/{name}"]) for name in LAYERS}
        self._networks = self._new_networks(layers)
        self._networks.restore(arrays)

    def statistics(self) -> dict[str, float]:
        return {
            "solve/temperature": self._latest.regularisation.temperature,
            "solve/learning_rate": self._latest.learning_rate,
        }

    def measure_exploitability(self, run: Run) -> None:
        if hands := self._exploit_hands():
            rules, seed = self._config.match_rules(), self._config.match_seed
            found = rough_exploitability(self.policy(), rules, hands, seed, self._helpers.pool)
            run.exploitability.append(Score(run.steps, *found))

    def _exploit_hands(self) -> int:
        config = self._config
        if config.matches.exploit_hands is not None:
            return config.matches.exploit_hands
        deals = min(config.step_limit or np.inf, (config.minutes or np.inf) * _DEALS_A_MINUTE)
        share = deals / _DEALS_PER_EXPLOIT_HAND / config.matches.count
        return int(np.clip(share, _LEAST_EXPLOIT_HANDS, _MOST_EXPLOIT_HANDS))

    def _new_networks(self, layers: Tensors) -> Networks:
        return Networks(layers, self._tables, self._config.method.walks, self._helpers)

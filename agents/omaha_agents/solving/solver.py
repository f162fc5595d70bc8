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
from omaha_env.game.moves import FLOP, RIVER

_COOLING = 0.8  # the part of the run in which the temperature falls
_BATCH, _BATCH_GROWTH = (32, 128), 1 / 250  # the most for each deal played, since a short run needs many updates
_POLISH_RATE, _POLISH_GROWTH = 0.5, 1 / 40  # of the learning rate; and deals added to the batch by each update
_WARM_UPDATES, _WARM_PART = 20, 0.05  # the learning rate rises until the sooner of these
_RECENCY = 6  # the mean weighs each deal by about the fifth power of its number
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
        self._self_play, self._is_polishing = 1 - config.polish, False
        self._networks: Networks
        self._latest: UpdateSettings

    def begin_round(self, run: Run, rng: np.random.Generator) -> None:
        if not run.steps:
            self._networks = self._new_networks((self._start or StartingPoint(self._config)).layers(rng))
            self._networks.warm_up(with_polish=self._self_play < 1)

    def update(self, run: Run, rng: np.random.Generator) -> int:
        if (run.progress >= self._self_play) != self._is_polishing:
            self._change_phase()
        self._latest = self._polish_settings(run) if self._is_polishing else self._self_play_settings(run)
        return run.steps + self._networks.update(self._latest, rng)

    def end_round(self, run: Run, rng: np.random.Generator) -> None:
        """A network that has overflowed must not replace a sound one."""
        if not all(layer.half().isfinite().all() for layer in self._networks.mean.values()):
            raise ValueError(f"the network overflowed at deal {run.steps:,}: lower learning_rate")

    def policy(self) -> SolvedPolicy:
        layers = {name: layer.half().numpy() for name, layer in self._networks.mean.items()}
        return SolvedPolicy(self._rules, self._config.menu(), layers, self._config.seats.start)

    def state(self) -> dict[str, np.ndarray]:
        return self._networks.state() | {"is_polishing": np.array(self._is_polishing)}

    def restore(self, arrays: Mapping[str, np.ndarray], run: Run) -> None:
        layers = {name: torch.tensor(arrays[f"fast/{name}"]) for name in LAYERS}
        self._networks = self._new_networks(layers)
        self._networks.restore(arrays)
        self._is_polishing = bool(arrays.get("is_polishing"))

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
        share = config.planned_deals / _DEALS_PER_EXPLOIT_HAND / config.matches.count
        return int(np.clip(share, _LEAST_EXPLOIT_HANDS, _MOST_EXPLOIT_HANDS))

    def _new_networks(self, layers: Tensors) -> Networks:
        return Networks(layers, self._tables, self._config.method.walks, self._helpers)

    def _change_phase(self) -> None:
        """Go on from the mean network, with a fresh optimiser. A run that is made longer may go back to self-play."""
        self._is_polishing, sharpen = not self._is_polishing, self._config.method.sharpen
        self._networks.mean["line_out"][FLOP:RIVER] *= sharpen if self._is_polishing else 1 / sharpen
        self._networks = self._new_networks(self._networks.mean)

    def _self_play_settings(self, run: Run) -> UpdateSettings:
        method, progress = self._config.method, run.progress / self._self_play
        deals = float(np.interp(progress, (0, 1), method.batch or _BATCH))
        if not method.batch:
            deals = min(deals, _BATCH[0] + run.steps * _BATCH_GROWTH)
        temperature = float(np.exp(np.interp(progress, (0, _COOLING), np.log(self._config.temperature))))
        settings = self._settings(progress, deals, temperature)
        return settings._replace(recency=min(_RECENCY / (run.steps / (settings.batches * DEALS) + 1), 1))

    def _polish_settings(self, run: Run) -> UpdateSettings:
        """Weights do not decay, since the earlier streets would fade with nothing to restore them."""
        progress = (run.progress - self._self_play) / (1 - self._self_play)
        deals = min(_BATCH[0] + self._networks.updates * _POLISH_GROWTH, _BATCH[1])
        settings = self._settings(progress, deals, self._config.temperature[-1])
        return settings._replace(learning_rate=_POLISH_RATE * settings.learning_rate, weight_decay=0, is_polish=True)

    def _settings(self, progress: float, deals: float, temperature: float) -> UpdateSettings:
        method, updates = self._config.method, self._networks.updates + 1
        rate = float(np.interp(progress, (0, 1), method.learning_rate))
        rate *= min(max(updates / _WARM_UPDATES, progress / _WARM_PART), 1)
        regularisation = Regularisation(temperature, method.magnet, method.balance, method.tremble)
        share = max(self._helpers.workers, 2)  # so that no worker waits
        batches = share * max(round(deals / DEALS / share), 1)
        return UpdateSettings(
            batches, rate, method.weight_decay, regularisation, method.lag, min(_RECENCY / updates, 1)
        )

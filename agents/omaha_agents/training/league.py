"""The opponents of a run: the current policy, a bolder copy, snapshots of earlier ones, and fixed agents."""

import dataclasses
from collections.abc import Mapping

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.asking import needs_moves
from omaha_agents.loading import load, meant
from omaha_agents.policies import Encoder, Policy, PolicyAgent
from omaha_agents.policies.policy import Layers, layers_from_arrays, layers_to_arrays
from omaha_agents.training.config import Config, LeagueMix
from omaha_env import ActionMenu

_PAST_AT_ONCE = 2  # each more opponent splits the tables' batches further
_BOLDNESS = 3  # added to the logits of the bluffer's bets and raises


class League:
    def __init__(self, config: Config, pretrained: str | None = None) -> None:
        self._mix = (
            LeagueMix(current=0, bluffer=0, past=0, agents={config.against: 1}) if config.against else config.league
        )
        self._fixed = [load(meant(name, pretrained), config.game_rules()) for name in self._mix.agents]
        for agent in self._fixed:
            if agent.has_memory:
                raise ValueError(
                    f"agent {agent.name!r} has memory, and `omaha train` plays single hands: to learn against it, "
                    "use OmahaVecEnv with session_hands"
                )
        self.needs_moves = any(map(needs_moves, self._fixed))
        self.snapshots: dict[int, Layers] = {}
        """By the step at which each was taken."""

    def remember(self, steps: int, policy: Policy, rng: np.random.Generator) -> None:
        """Add a snapshot. A random one makes room for it, so that old play fades and does not vanish at once."""
        if len(self.snapshots) >= self._mix.snapshots:
            del self.snapshots[rng.choice(list(self.snapshots))]
        if self._mix.past:
            self.snapshots[steps] = policy.layers

    def lineup(self, current: Policy, rng: np.random.Generator) -> tuple[list[Agent], list[float]]:
        """The opponents for one update, and their weights."""
        past = list(self.snapshots.values()) or [current.layers]
        drawn = [
            dataclasses.replace(current, layers=past[each]) for each in rng.integers(len(past), size=_PAST_AT_ONCE)
        ]
        mix = self._mix
        players = [PolicyAgent(policy, current.rules) for policy in (current, *drawn)]
        players.insert(1, _Bluffer(current, mix.bluffer_gives_up))
        weights = [mix.current, mix.bluffer, *[mix.past / _PAST_AT_ONCE] * _PAST_AT_ONCE, *mix.agents.values()]
        return [*players, *self._fixed], weights

    def state(self) -> dict[str, np.ndarray]:
        arrays = {"league/steps": np.array([*self.snapshots], np.int64)}
        for steps, layers in self.snapshots.items():
            arrays |= layers_to_arrays(layers, f"league/{steps}/")
        return arrays

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        taken = arrays["league/steps"].tolist()
        self.snapshots = {steps: layers_from_arrays(arrays, f"league/{steps}/") for steps in taken}


class _Bluffer(PolicyAgent):
    def __init__(self, policy: Policy, gives_up: bool) -> None:
        super().__init__(policy, policy.rules)
        *hidden, (weights, biases) = policy.layers
        biases = biases.copy()
        biases[ActionMenu.LEAST :] += _BOLDNESS
        self._bold = dataclasses.replace(policy, layers=(*hidden, (weights, biases)))
        self._usual, self._gives_up, self._encode = policy, gives_up, Encoder(policy.rules)

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        inputs, seen = self._encode(observations), self.layout.split(observations)
        chances = self._bold.probabilities(inputs, masks)
        if self._gives_up:
            was_raised = (seen["raises"][:, :, 0] * seen["street"]).any(axis=1)
            chances[was_raised] = self._usual.probabilities(inputs[was_raised], masks[was_raised])
        return chances

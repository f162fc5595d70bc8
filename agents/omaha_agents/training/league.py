"""The opponents of a run: the current policy, a bolder copy, snapshots of earlier ones, and fixed agents."""

from collections.abc import Callable, Mapping

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.bots.custom import unshared
from omaha_agents.loading import load_lending
from omaha_agents.play.asking import needs_moves
from omaha_agents.policies import Encoder, Policy
from omaha_agents.policies.policy import masked_softmax
from omaha_agents.policies.stored import Player, StoredPolicy
from omaha_agents.training.config import Config, LeagueMix
from omaha_env import ActionMenu, Layout, sample_actions
from omaha_env.forks import cached_property

_PAST_AT_ONCE = 2  # each more opponent splits the tables' batches further
_BOLDNESS = 3  # added to the logits of the bluffer's bets and raises


class League:
    def __init__(self, config: Config, meant: Callable[[str], str] = str) -> None:
        self._mix = (
            LeagueMix(current=0, bluffer=0, past=0, agents={config.against: 1}) if config.against else config.league
        )
        rules, menu = config.game_rules(), config.lent_menu()
        self.fixed = [unshared(load_lending(meant(name), rules, menu)) for name in self._mix.agents]
        for agent in self.fixed:
            if agent.has_memory:
                raise ValueError(
                    f"agent {agent.name!r} has memory, and `omaha train` plays single hands: to learn against it, "
                    "use OmahaVecEnv with session_hands"
                )
        self._inputs = Layout(rules, features=True, plain=True), Encoder(rules)
        self.needs_moves = any(map(needs_moves, self.fixed))
        self.snapshots: dict[int, StoredPolicy] = {}
        """By the step at which each was taken."""

    def remember(self, steps: int, policy: StoredPolicy, rng: np.random.Generator) -> None:
        """Add a snapshot. A random one makes room for it, so that old play fades and does not vanish at once."""
        if len(self.snapshots) >= self._mix.snapshots:
            del self.snapshots[rng.choice(list(self.snapshots))]
        if self._mix.past:
            self.snapshots[steps] = policy

    def lineup(self, current: StoredPolicy, rng: np.random.Generator) -> tuple[list[Agent], list[float]]:
        """The opponents for one update, and their weights."""
        past = list(self.snapshots.values()) or [current]
        drawn = [past[each] for each in rng.integers(len(past), size=_PAST_AT_ONCE)]
        mix = self._mix
        players = [_LeaguePolicy(policy, *self._inputs) for policy in (current, *drawn)]
        players.insert(1, _LeaguePolicy(current, *self._inputs, _BOLDNESS, mix.bluffer_gives_up))
        weights = [mix.current, mix.bluffer, *[mix.past / _PAST_AT_ONCE] * _PAST_AT_ONCE, *mix.agents.values()]
        return [*players, *self.fixed], weights

    def state(self) -> dict[str, np.ndarray]:
        arrays = {"league/steps": np.array([*self.snapshots], np.int64)}
        for steps, policy in self.snapshots.items():
            arrays |= {f"league/{steps}/{name}": array for name, array in policy.arrays().items()}
        return arrays

    def restore(self, arrays: Mapping[str, np.ndarray], current: StoredPolicy) -> None:
        header, names = current.header(), list(current.arrays())
        self.snapshots = {
            steps: StoredPolicy.of(header, {name: arrays[f"league/{steps}/{name}"] for name in names})
            for steps in arrays["league/steps"].tolist()
        }


class _LeaguePolicy(Agent):
    """A policy of this run as an opponent. Its answers need no check, which would cost more than a small batch does."""

    def __init__(
        self, policy: StoredPolicy, layout: Layout, encode: Encoder, boldness: float = 0, gives_up: bool = False
    ) -> None:
        self.rules, self.menu, self.layout, self.name = policy.rules, policy.menu, layout, "policy"
        self.policy, self._encode, self._boldness, self._gives_up = policy, encode, boldness, gives_up

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return masked_softmax(self._logits(observations, masks).T, masks)

    def act_batch(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return sample_actions(self.probabilities(observations, masks), self.rng)

    @cached_property
    def _player(self) -> Player:
        return self.policy.player(self.rules)

    def _logits(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        if isinstance(self.policy, Policy):
            logits = self.policy.logits(self._encode(observations)).T
        else:
            logits = np.log(self._player(observations, masks) + np.finfo(np.float32).tiny)
        if self._boldness:
            raises, street = (observations[:, self.layout.slices[name]] for name in ("raises", "street"))
            was_raised = np.einsum("ij,ij->i", raises[:, :: self.rules.players], street) > 0
            logits[:, ActionMenu.LEAST :] += np.float32(self._boldness) * ~(was_raised & self._gives_up)[:, None]
        return logits

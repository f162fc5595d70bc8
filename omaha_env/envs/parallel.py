"""The PettingZoo parallel view of the AEC environment."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from omaha_env.checks import shown, unknown
from omaha_env.envs.aec import Observation, OmahaEnv
from omaha_env.envs.masks import check_or_fold, replaces_illegal, waiting_mask
from omaha_env.envs.spaces import Actions, action_space
from omaha_env.game.actions import action_number
from omaha_env.game.hand import Hand, View
from omaha_env.game.rules import Game

Infos = dict[str, dict[str, Any]]
_LegalActions = Actions  # the name in Stable-Baselines3 models that were saved with 0.1 and 0.2


class OmahaParallelEnv(ParallelEnv[str, Observation, int]):
    """Omaha as a PettingZoo parallel environment. A step is one move, by the agent that `actor` names.

    Every other agent's mask allows only action 1, so a masked policy has nothing to choose or to learn there. Their
    actions are ignored, and may be left out.

    Args:
        game: A preset's name, a TOML file or `Rules`.
        illegal: An action that the actor's mask forbids becomes "check_or_fold", since PettingZoo's own checks
            ignore masks, or is refused ("raise").
        **options: Those of `env`.
    """

    metadata: dict[str, Any] = OmahaEnv.metadata | {"is_parallelizable": True}

    def __init__(self, game: Game = "plo", *, illegal: str = "check_or_fold", **options: Any) -> None:
        self._turns = turns = OmahaEnv(game, **options)
        self.version, self._forgiving = turns.version, replaces_illegal(illegal)
        self.rules, self.menu, self.layout = turns.rules, turns.menu, turns.layout
        self.render_mode, self.state_space = turns.render_mode, turns.state_space
        self.possible_agents = turns.possible_agents
        self.agents: list[str] = []
        self.observation_spaces = turns.observation_spaces
        self.action_spaces = {
            agent: action_space(self.rules, self.menu, spaces.Discrete) for agent in turns.possible_agents
        }

    @property
    def actor(self) -> str | None:
        """The agent whose action the next step takes."""
        return self._turns.agent_selection if self.agents else None

    @property
    def hand(self) -> Hand:
        """The hand in play. It holds every card, so keep it from agents."""
        return self._turns.hand

    @property
    def finished_hands(self) -> list[Hand]:
        """In a session, all its finished hands so far."""
        return self._turns.finished_hands

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """As the AEC environment's, so `options` may fix the button and the cards."""
        self._turns.reset(seed, options)
        self.agents = self._turns.agents.copy()
        return self._observe(self.agents)

    def step(
        self, actions: Mapping[str, int]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Take the actor's action. A wrong one raises ValueError and changes nothing."""
        turns, agents = self._turns, self.agents
        if not agents:
            raise ValueError("no hand is in play: call reset()")
        actor = turns.agent_selection
        action = self._action_of(actor, actions)
        mask, number = turns.infos[actor]["action_mask"], action_number(action)
        replaced = self._forgiving and 0 <= number < len(mask) and not mask[number]
        turns.step(int(check_or_fold(mask)) if replaced else action)

        rewards, terminations, truncations = dict(turns.rewards), dict(turns.terminations), dict(turns.truncations)
        self.agents = [agent for agent in agents if not (terminations[agent] or truncations[agent])]
        while len(turns.agents) > len(self.agents):
            turns.step(None)
        observations, infos = self._observe(agents)
        if replaced:
            infos[actor]["illegal_action"] = True
        return observations, rewards, terminations, truncations, infos

    def state(self) -> np.ndarray:
        """The full view for centralised critics."""
        return self._turns.state()

    def view(self, agent: str) -> View:
        return self._turns.view(agent)

    def render(self) -> Any:
        return self._turns.render()

    def close(self) -> None:
        self._turns.close()

    def _action_of(self, actor: str, actions: Any) -> Any:
        if not isinstance(actions, Mapping):
            raise ValueError(f"actions must be a dict by agent, such as {{{actor!r}: 1}}, not {shown(actions)}")
        for agent in actions.keys() - self.action_spaces.keys():
            raise unknown("agent", agent, self.possible_agents)
        if actor not in actions:
            raise ValueError(f"{actor} is to act, but was given no action")
        return actions[actor]

    def _observe(self, agents: list[str]) -> tuple[dict[str, Observation], Infos]:
        observations, infos = {agent: self._turns.observe(agent) for agent in agents}, Infos()
        for agent, observation in observations.items():
            to_act = bool(observation["action_mask"].any())
            mask = observation["action_mask"] if to_act else waiting_mask(self.menu.size)
            # AgileRL wants the mask in the info too, and TorchRL then fails if the info has any other key.
            observation["action_mask"], infos[agent] = mask, {"action_mask": mask.copy()}
        return observations, infos


parallel_env = OmahaParallelEnv

"""An exploiter as an agent and as a file: a network up to the river, and there the best answer to its target."""

import contextlib
import copy
import dataclasses
import os
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.belief.readers import reader_for
from omaha_agents.bots.moves import MoveAgent
from omaha_agents.policies import PolicyAgent, SolvedPolicy
from omaha_agents.policies.stored import Player, StoredPolicy
from omaha_agents.search.answers import RiverAnswers
from omaha_env import ActionMenu, Hand, Layout, Rules
from omaha_env.checks import whole_number
from omaha_env.kernels import RIVER

MAX_RANGE_SIZE = 2048
MAX_ACTIONS = 2500
"""In the menu of an agent that is asked about ranges."""


@dataclasses.dataclass(frozen=True, eq=False)
class Response(StoredPolicy):
    """By itself it is only its network. `ResponseAgent` adds the river's answers."""

    KIND: ClassVar = "response"
    FORMAT: ClassVar = 1

    network: SolvedPolicy
    range_size: int
    target_name: str = ""
    target: StoredPolicy | str | None = None
    """Its policy, or a built-in agent's name. A user's own code is neither stored nor named as something to run."""

    def player(self, rules: Rules) -> Player:
        return self.network.player(rules)

    def _header(self) -> dict[str, Any]:
        target = self.target.header() if isinstance(self.target, StoredPolicy) else self.target
        names = {"range_size": self.range_size, "target_name": self.target_name, "target": target}
        return names | {"network": self.network.header()}

    def arrays(self) -> Mapping[str, np.ndarray]:
        policies = {name: each for name in ("network", "target") if isinstance(each := vars(self)[name], StoredPolicy)}
        return {f"{part}/{name}": array for part, each in policies.items() for name, array in each.arrays().items()}

    @classmethod
    def _restored(
        cls, rules: Rules, menu: ActionMenu, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
    ) -> Self:
        def part(name: str) -> Any:
            own = {key.partition("/")[2]: array for key, array in arrays.items() if key.startswith(f"{name}/")}
            return StoredPolicy.of(header[name], own) if isinstance(header[name], Mapping) else header[name]

        if not isinstance(network := part("network"), SolvedPolicy) or network.menu != menu:
            raise ValueError("it holds no network for its actions")
        range_size = whole_number("range_size", header["range_size"], 1, MAX_RANGE_SIZE)
        return cls(rules, menu, network, range_size, str(header["target_name"]), part("target"))


class ResponseAgent(PolicyAgent):
    """It never mixes. It asks `target` how it would play other hands, and sees no more of the table than any agent."""

    policy: Response

    def __init__(
        self,
        policy: Response,
        target: Agent,
        seed: int | None = 0,
        menu: ActionMenu | None = None,
        name: str = "policy",
    ) -> None:
        super().__init__(policy, target.rules, seed, menu, name)
        self.layout, self._consulted = Layout(self.rules, features=False), (target := readable(target),)
        self.answers = RiverAnswers(reader_for(target), self.menu, policy.range_size)

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        actions = super().probabilities(self.layout.without_features(observations), masks).argmax(axis=1)
        if hands := self.river_hands(observations):
            best = self.answers.actions(list(hands.values()))
            actions[list(hands)] = np.where(masks[list(hands), best], best, actions[list(hands)])
        return np.eye(self.menu.size)[actions]

    def river_hands(self, observations: np.ndarray) -> dict[int, Hand]:
        """By row, for those on the river."""
        observations, hands = self.layout.convert(observations), dict[int, Hand]()
        for row in np.flatnonzero(observations[:, self.layout.slices["street"].start + RIVER]).tolist():
            with contextlib.suppress(ValueError):  # an observation does not tell billions of chips exactly
                hands[row] = self.layout.view(observations[row]).to_hand()
        return hands

    def save(self, path: str | os.PathLike[str]) -> None:
        """As a file that `load` and every command take."""
        self.policy.save(path)


def readable(agent: Agent) -> Agent:
    """The agent as one that can be asked about any hand, with an action for every move that it may make."""
    check_forgetful(agent)
    if isinstance(agent, MoveAgent) and agent.rules.betting != "fixed-limit":
        agent = copy.copy(agent)
        agent.menu = ActionMenu(agent.rules, exact=True)
    if (actions := agent.menu.size) > MAX_ACTIONS:
        cause = "; a bot that thinks in moves has one for each chip of a stack" * isinstance(agent, MoveAgent)
        raise ValueError(f"a best response takes a menu of up to {MAX_ACTIONS:,} actions, not {actions:,}{cause}")
    return agent


def check_forgetful(agent: Agent) -> None:
    if agent.has_memory:
        raise ValueError(
            f"agent {agent.name!r} has memory, so no best response can measure it. That asks how it would play "
            "thousands of hands that it was not dealt, and needs answers that depend on those hands alone, where this "
            "bot's depend on all that it has seen. Play it in sessions against other bots: omaha match AGENT pretrained"
        )

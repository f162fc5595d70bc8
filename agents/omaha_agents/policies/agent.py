"""A policy as a player."""

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.policies.stored import StoredPolicy
from omaha_env import ActionMenu
from omaha_env.game.rules import Game


class PolicyAgent(Agent):
    """Samples from a policy, at any stacks and blinds of the game and table sizes that it was trained for.

    Its `menu` is the policy's own. Pass the environment's to have that checked.
    """

    def __init__(
        self,
        policy: StoredPolicy,
        rules: Game,
        seed: int | None = 0,
        menu: ActionMenu | None = None,
        name: str = "policy",
    ) -> None:
        super().__init__(rules, seed, menu or policy.menu)
        self.policy, self.name = policy, name
        if differences := policy.differences(self.rules):
            raise ValueError(f"{name} plays {policy.game}, and this game differs: " + "; ".join(differences))
        if self.menu != policy.menu:
            raise ValueError(
                f"{name} was trained with {policy.menu}, and this game has {self.menu}; "
                f"its own menu has pot_fractions={list(policy.menu.pot_fractions)}"
            )
        self.layout, self._player = policy.layout(self.rules), policy.player(self.rules)

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return self._player(observations, masks)

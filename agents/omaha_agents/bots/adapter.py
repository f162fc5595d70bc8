"""Agents that wrap a user's function or object."""

from typing import Any

import numpy as np

from omaha_agents.agent import BOT_FAULTS, Agent, AgentError, described
from omaha_env import ActionMenu, Rules
from omaha_env.checks import shown
from omaha_env.game.actions import action_number


def is_of_library(bot: Any, modules: tuple[str, ...], classes: tuple[str, ...]) -> bool:
    """Told without importing the library. A subclass that says how to play it is asked in that way instead."""
    is_theirs = any(kind.__name__ in classes and kind.__module__.startswith(modules) for kind in type(bot).__mro__)
    return is_theirs and not any(hasattr(bot, name) for name in ("probabilities", "act", "decide"))


class Adapter(Agent):
    """It takes over the bot's `menu`, `plain`, `observation_version` and `hand_finished`, where it has them."""

    def __init__(self, bot: Any, rules: Rules, seed: int | None, menu: ActionMenu | None) -> None:
        own_menu = getattr(bot, "menu", None)
        self.plain = getattr(bot, "plain", self.plain)
        self.observation_version = getattr(bot, "observation_version", self.observation_version)
        super().__init__(rules, seed, own_menu if isinstance(own_menu, ActionMenu) else menu)
        self.bot, self.name = bot, getattr(bot, "__name__", type(bot).__name__)
        if callable(getattr(bot, "hand_finished", None)):
            self.hand_finished = bot.hand_finished


class FunctionAgent(Adapter):
    """A function of one decision. It takes the dict from `game.last()`, and returns an action or probabilities."""

    def probabilities(self, observations: np.ndarray, masks: np.ndarray, forgiving: bool = False) -> np.ndarray:
        out, decide = np.zeros(masks.shape), getattr(self.bot, "act", self.bot)
        for row, (observation, mask) in enumerate(zip(observations, masks, strict=True)):
            try:
                answer = decide({"observation": observation, "action_mask": mask})
            except BOT_FAULTS as error:
                raise AgentError(f"agent {self.name!r} raised {described(error)}", row) from error
            if 0 <= (action := action_number(answer)) < len(mask):
                out[row, action] = 1
            elif isinstance(answer, list | tuple | np.ndarray) and np.shape(answer) == mask.shape:
                out[row] = answer
            elif forgiving:
                out[row] = np.nan
            else:
                raise AgentError(
                    f"agent {self.name!r} returned the illegal action {shown(answer)}; it must return a legal action's "
                    f"number, or {len(mask)} probabilities",
                    row,
                )
        return out

    def _forgiven(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return self.probabilities(observations, masks, forgiving=True)


class BatchAgent(Adapter):
    """Any object with a `probabilities(observations, masks)` method."""

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return self.bot.probabilities(observations, masks)

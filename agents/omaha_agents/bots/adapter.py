"""What every agent that wraps a user's object has in common."""

from typing import Any

from omaha_agents.agent import Agent
from omaha_env import ActionMenu, Rules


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

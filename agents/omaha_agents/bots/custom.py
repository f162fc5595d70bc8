"""Making an agent of whatever object a user gives, and noting where another like it can come from."""

import inspect
from typing import Any

from omaha_agents.agent import BOT_FAULTS, Agent, AgentError, described
from omaha_agents.bots.adapter import BatchAgent, FunctionAgent
from omaha_agents.bots.importing import bot_file
from omaha_agents.bots.moves import MoveAgent
from omaha_env import ActionMenu, Rules
from omaha_env.checks import shown

ORIGIN, _UNSHARED = "_omaha_origin", "_omaha_unshared"
"""Notes on an agent: the class or the `BotFile` that can make another, and that no user has had it to change."""


def adopt(bot: Any, rules: Rules, seed: int | None, menu: ActionMenu | None) -> Agent:
    """An Agent from a function, from an object with `probabilities`, `act` or `decide`, or from a class of such."""
    if inspect.isclass(bot):
        agent = adopt(_instance(bot, {"rules": rules, "seed": seed, "menu": menu}), rules, seed, menu)
        vars(agent)[ORIGIN] = bot
        return agent
    if isinstance(bot, Agent):
        if bot.rules.game_differences(rules):
            raise ValueError(
                f"agent {bot.name!r} was made for {bot.rules.players} seats of {bot.rules.name}, "
                f"and this is another game: {rules.players} seats of {rules.name}"
            )
        if not (bot.has_memory or is_unshared(bot)):
            vars(bot).pop(ORIGIN, None)  # it may have been trained or tuned since, so only a copy is like it
        return bot
    if callable(getattr(bot, "probabilities", None)):
        return BatchAgent(bot, rules, seed, menu)
    if _thinks_in_moves(bot):
        return MoveAgent(bot, rules, seed, menu)
    if not callable(getattr(bot, "act", bot)):
        raise ValueError(
            f"{shown(bot)} is not an agent: give a name, a function of one decision, an object with decide(view), "
            "or an Agent"
        )
    return FunctionAgent(bot, rules, seed, menu)


def unshared(agent: Agent) -> Agent:
    """Note that no user holds it, so that wherever it is passed, its copies still come from its class or file."""
    vars(agent)[_UNSHARED] = True
    return agent


def is_unshared(agent: Agent) -> bool:
    return _UNSHARED in vars(agent)


def _thinks_in_moves(bot: Any) -> bool:
    """A bot that can be asked in another way may have a `decide` of its own, which takes no `view`."""
    if not callable(decide := getattr(bot, "decide", None)):
        return False
    return not (callable(bot) or hasattr(bot, "act")) or "view" in inspect.signature(decide).parameters


def note_file(agent: Agent, spec: str) -> None:
    """Note that `agent` is what `spec` names, if that is in a file."""
    if file := bot_file(spec):
        vars(agent)[ORIGIN] = file


def _instance(bot_class: type, offered: dict[str, Any]) -> Any:
    try:
        wanted = inspect.signature(bot_class).parameters
        takes_all = any(parameter.kind is parameter.VAR_KEYWORD for parameter in wanted.values())
        return bot_class(**{name: value for name, value in offered.items() if takes_all or name in wanted})
    except BOT_FAULTS as error:
        raise AgentError(f"agent {bot_class.__name__!r} could not be made: {described(error)}") from error

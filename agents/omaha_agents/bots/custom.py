"""Users' own bots, given as objects or named as `module:attribute` or `file.py:attribute`."""

import hashlib
import importlib
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from omaha_agents.agent import BOT_FAULTS, Agent, AgentError, described
from omaha_env import ActionMenu, Rules
from omaha_env.checks import shown, unknown
from omaha_env.game.actions import action_number


class FunctionAgent(Agent):
    """A function of one decision. It takes the dict from `game.last()`, and returns an action or probabilities."""

    def __init__(self, decide: Callable[..., Any], rules: Rules, seed: int | None, menu: ActionMenu | None) -> None:
        super().__init__(rules, seed, menu)
        self._decide = decide
        self.name = getattr(decide, "__name__", type(decide).__name__)

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        out = np.zeros(masks.shape)
        for row, (observation, mask) in enumerate(zip(observations, masks, strict=True)):
            try:
                answer = self._decide({"observation": observation, "action_mask": mask})
            except BOT_FAULTS as error:
                raise AgentError(f"agent {self.name!r} raised {described(error)}", row) from error
            if 0 <= (action := action_number(answer)) < len(mask):
                out[row, action] = 1
            elif isinstance(answer, list | tuple | np.ndarray) and np.shape(answer) == mask.shape:
                out[row] = answer
            else:
                raise AgentError(
                    f"agent {self.name!r} returned the illegal action {shown(answer)}; it must return a legal action's "
                    f"number, or {len(mask)} probabilities",
                    row,
                )
        return out


class BatchAgent(Agent):
    """Any object with a `probabilities(observations, masks)` method."""

    def __init__(self, bot: Any, rules: Rules, seed: int | None, menu: ActionMenu | None) -> None:
        super().__init__(rules, seed, menu)
        self._bot = bot
        self.name = type(bot).__name__

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return self._bot.probabilities(observations, masks)


def adopt(bot: Any, rules: Rules, seed: int | None, menu: ActionMenu | None) -> Agent:
    """An Agent from a function, from an object with `probabilities` or `act`, or from a class of such objects."""
    if inspect.isclass(bot):
        bot = _instance(bot, {"rules": rules, "seed": seed, "menu": menu})
    if isinstance(bot, Agent):
        if bot.rules.game_differences(rules):
            raise ValueError(
                f"agent {bot.name!r} was made for {bot.rules.players} seats of {bot.rules.name}, "
                f"and this is another game: {rules.players} seats of {rules.name}"
            )
        return bot
    if callable(getattr(bot, "probabilities", None)):
        return BatchAgent(bot, rules, seed, menu)
    decide = getattr(bot, "act", bot)
    if not callable(decide):
        raise ValueError(f"{shown(bot)} is not an agent: give a name, a function of one decision, or an Agent")
    agent = FunctionAgent(decide, rules, seed, menu)
    if decide is not bot:
        agent.name = type(bot).__name__
    return agent


def import_bot(spec: str) -> Any:
    """The object that `module:attribute` or `file.py:attribute` names."""
    source, _, attribute = spec.rpartition(":")
    if source.endswith(".py") and not Path(source).is_file():
        raise ValueError(f"cannot load agent {spec!r}: there is no file {source}")
    try:
        found: Any = _import_file(Path(source).resolve()) if source.endswith(".py") else _import_module(source)
    except BOT_FAULTS as error:
        raise ValueError(f"cannot load agent {spec!r}: {described(error)}") from error
    for name in attribute.split("."):
        if not hasattr(found, name):
            raise unknown(f"attribute of {source}", name, (each for each in dir(found) if not each.startswith("_")))
        found = getattr(found, name)
    return found


def _instance(bot_class: type, offered: dict[str, Any]) -> Any:
    try:
        wanted = inspect.signature(bot_class).parameters
        takes_all = any(parameter.kind is parameter.VAR_KEYWORD for parameter in wanted.values())
        return bot_class(**{name: value for name, value in offered.items() if takes_all or name in wanted})
    except BOT_FAULTS as error:
        raise AgentError(f"agent {bot_class.__name__!r} could not be made: {described(error)}") from error


def _import_module(name: str) -> ModuleType:
    _add_to_path(Path.cwd())  # as `python -m` would; a console script does not
    return importlib.import_module(name)


def _import_file(path: Path) -> ModuleType:
    # Named by its path and text, so that neither a namesake nor an earlier draft is taken for it.
    source = path.read_bytes()
    name = f"omaha_bot_{hashlib.sha256(bytes(path) + source).hexdigest()[:12]}"
    if name not in sys.modules:
        _add_to_path(path.parent)
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        try:
            exec(compile(source, path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _add_to_path(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))

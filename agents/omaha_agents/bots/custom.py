"""Users' own bots, given as objects or named as `module:attribute` or `file.py:attribute`."""

import copy
import hashlib
import importlib
import inspect
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from omaha_agents.agent import BOT_FAULTS, Agent, AgentError, described
from omaha_agents.bots.adapter import Adapter
from omaha_agents.bots.moves import MoveAgent
from omaha_env import ActionMenu, Rules
from omaha_env.checks import shown, unknown
from omaha_env.game.actions import action_number

_CLASS = "_omaha_bot_class"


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


def adopt(bot: Any, rules: Rules, seed: int | None, menu: ActionMenu | None) -> Agent:
    """An Agent from a function, from an object with `probabilities`, `act` or `decide`, or from a class of such."""
    if inspect.isclass(bot):
        agent = adopt(_instance(bot, {"rules": rules, "seed": seed, "menu": menu}), rules, seed, menu)
        if agent.has_memory:
            vars(agent)[_CLASS] = bot
        return agent
    if isinstance(bot, Agent):
        if bot.rules.game_differences(rules):
            raise ValueError(
                f"agent {bot.name!r} was made for {bot.rules.players} seats of {bot.rules.name}, "
                f"and this is another game: {rules.players} seats of {rules.name}"
            )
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


def fresh(agent: Agent, seed: int) -> Agent:
    """Another of the same bot, which shares no memory with it: made anew if it came as a class, and else copied."""
    if bot_class := vars(agent).get(_CLASS):
        twin = adopt(bot_class, agent.rules, seed, agent.menu)
    else:
        try:
            twin = copy.deepcopy(agent)
            if isinstance(agent, Adapter) and isinstance(twin, Adapter) and twin.bot is agent.bot:
                raise TypeError("a function has no copy")
        except BOT_FAULTS as error:
            raise ValueError(
                f"agent {agent.name!r} has memory, so each session needs a fresh one, and it cannot be copied "
                f"({described(error)}): give a class"
            ) from error
    twin.name, twin.rng = agent.name, np.random.default_rng(seed)
    return twin


def _thinks_in_moves(bot: Any) -> bool:
    """A bot that can be asked in another way may have a `decide` of its own, which takes no `view`."""
    if not callable(decide := getattr(bot, "decide", None)):
        return False
    return not (callable(bot) or hasattr(bot, "act")) or "view" in inspect.signature(decide).parameters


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

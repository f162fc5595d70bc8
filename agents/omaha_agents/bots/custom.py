"""Users' own bots, given as objects or named as `module:attribute` or `file.py:attribute`."""

import copy
import hashlib
import importlib
import inspect
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from omaha_agents.agent import BOT_FAULTS, Agent, AgentError, described
from omaha_agents.bots.adapter import Adapter
from omaha_agents.bots.copying import copy_around_resources, reseed
from omaha_agents.bots.moves import MoveAgent
from omaha_env import ActionMenu, Rules
from omaha_env.checks import shown, unknown
from omaha_env.game.actions import action_number

_ORIGIN, _UNSHARED = "_omaha_origin", "_omaha_unshared"
"""Notes on an agent: the class or the `_BotFile` that can make another, and that no user has had it to change."""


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
        vars(agent)[_ORIGIN] = bot
        return agent
    if isinstance(bot, Agent):
        if bot.rules.game_differences(rules):
            raise ValueError(
                f"agent {bot.name!r} was made for {bot.rules.players} seats of {bot.rules.name}, "
                f"and this is another game: {rules.players} seats of {rules.name}"
            )
        if not (bot.has_memory or is_unshared(bot)):
            vars(bot).pop(_ORIGIN, None)  # it may have been trained or tuned since, so only a copy is like it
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


def is_stateless(agent: Agent) -> bool:
    """Whether it is known to answer from its input alone: it is one of ours, or it says `stateless = True`."""
    is_ours = type(agent).__module__.startswith("omaha_agents.") and not isinstance(agent, Adapter)
    return not agent.has_memory and (is_ours or getattr(_bot_of(agent), "stateless", None) is True)


def fresh(agent: Agent, seed: int, seat: int | None = None) -> Agent:
    """Another of the same bot, which shares no memory with it: made anew if it came as a class, and else copied.

    One for a `seat` has that seat's own run of its file, and random numbers of its own. A stateless agent is its own
    copy, and so is a plain function.
    """
    if is_stateless(agent):
        return agent
    origin = vars(agent).get(_ORIGIN)
    bot = origin.bot(seat) if isinstance(origin, _BotFile) else origin
    if inspect.isclass(bot):
        twin = adopt(bot, agent.rules, seed, agent.menu)
    else:
        twin = _copied(agent if bot is None or seat is None else adopt(bot, agent.rules, seed, agent.menu))
    if twin is agent:
        return agent
    if seat is not None and not (inspect.isclass(bot) and agent.has_memory):
        reseed(twin, np.random.default_rng([seed, seat]))
    twin.name, twin.menu, twin.rng = agent.name, agent.menu, np.random.default_rng(seed)
    return twin


def unshared(agent: Agent) -> Agent:
    """Note that no user holds it, so that wherever it is passed, its copies still come from its class or file."""
    vars(agent)[_UNSHARED] = True
    return agent


def is_unshared(agent: Agent) -> bool:
    return _UNSHARED in vars(agent)


def _copied(agent: Agent) -> Agent:
    bot = _bot_of(agent)
    if not agent.has_memory:
        twin = copy_around_resources(agent, own=(agent, bot, getattr(bot, "__self__", bot)))
        return agent if _bot_of(twin) is bot else twin
    try:
        if _bot_of(twin := copy.deepcopy(agent)) is bot:
            raise TypeError("a function has no copy")
    except BOT_FAULTS as error:
        raise ValueError(
            f"agent {agent.name!r} has memory, so each session needs a fresh one, and it cannot be copied "
            f"({described(error)}): give a class"
        ) from error
    return twin


def _bot_of(agent: Agent) -> Any:
    return agent.bot if isinstance(agent, Adapter) else agent


def _thinks_in_moves(bot: Any) -> bool:
    """A bot that can be asked in another way may have a `decide` of its own, which takes no `view`."""
    if not callable(decide := getattr(bot, "decide", None)):
        return False
    return not (callable(bot) or hasattr(bot, "act")) or "view" in inspect.signature(decide).parameters


class _BotFile(NamedTuple):
    """It keeps the text, so that an edit does not change a match that is under way."""

    path: Path
    text: bytes
    attribute: str

    def bot(self, seat: int | None = None) -> Any:
        """The file is run once for each seat, which so has globals and class attributes of its own."""
        return _found(f"{self.path}:{self.attribute}", partial(_import_file, self.path, self.text, seat))


def import_bot(spec: str) -> Any:
    """The object that `module:attribute` or `file.py:attribute` names."""
    if file := _bot_file(spec):
        return _found(spec, partial(_import_file, file.path, file.text, None))
    return _found(spec, partial(_import_module, spec.rpartition(":")[0]))


def note_file(agent: Agent, spec: str) -> None:
    """Note that `agent` is what `spec` names, if that is in a file."""
    if file := _bot_file(spec):
        vars(agent)[_ORIGIN] = file


def _bot_file(spec: str) -> _BotFile | None:
    source, _, attribute = spec.rpartition(":")
    if not source.endswith(".py"):
        return None
    if not (path := Path(source)).is_file():
        raise ValueError(f"cannot load agent {spec!r}: there is no file {source}")
    try:
        return _BotFile(path.resolve(), path.read_bytes(), attribute)
    except OSError as error:
        raise ValueError(f"cannot load agent {spec!r}: {error.strerror}") from None


def _found(spec: str, module: Callable[[], ModuleType]) -> Any:
    source, _, attribute = spec.rpartition(":")
    try:
        found: Any = module()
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


def _import_file(path: Path, source: bytes, seat: int | None) -> ModuleType:
    # Named by its path and text, so that neither a namesake nor an earlier draft is taken for it.
    name = f"omaha_bot_{hashlib.sha256(bytes(path) + source).hexdigest()[:12]}" + (
        "" if seat is None else f"_seat_{seat}"
    )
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

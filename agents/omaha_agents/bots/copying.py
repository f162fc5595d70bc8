"""Making another of a user's bot. It may hold what has no copy, and generators that must not repeat each other."""

import copy
import gc
import inspect
import random
import sys
from collections.abc import Collection
from functools import partial
from types import MethodType, ModuleType, SimpleNamespace
from typing import Any, TypeVar

import numpy as np

from omaha_agents.agent import BOT_FAULTS, Agent, described
from omaha_agents.bots.adapter import Adapter
from omaha_agents.bots.custom import ORIGIN, adopt
from omaha_agents.bots.importing import BotFile

Thing = TypeVar("Thing")
_HOLDERS = (Collection, MethodType, partial, SimpleNamespace)
_GENERATOR_DEPTH = 4  # an adapter, its bot, an agent in that, and one more


def is_stateless(agent: Agent) -> bool:
    """Whether it is known to answer from its input alone: it is one of ours, or it says `stateless = True`."""
    is_ours = type(agent).__module__.startswith("omaha_agents.") and not isinstance(agent, Adapter)
    says_so = is_ours or getattr(bot_of(agent), "stateless", None) is True
    return says_so and not agent.has_memory and all(map(is_stateless, agent._members))


def fresh(agent: Agent, seed: int, seat: int | None = None) -> Agent:
    """Who plays a new session for it: its `twin_of`, or that of the member that a mixture draws."""
    if agent._session_weights is None:
        return twin_of(agent, seed, seat)
    rng = np.random.default_rng(seed)
    member = agent._members[rng.choice(len(agent._members), p=agent._session_weights)]
    return fresh(member, int(rng.integers(2**31)), seat)


def twin_of(agent: Agent, seed: int, seat: int | None = None) -> Agent:
    """Another of the same bot, which shares no memory with it: made anew if it came as a class, and else copied.

    One for a `seat` has that seat's own run of its file, and random numbers of its own. A stateless agent is its own
    copy, and so is a plain function.
    """
    if is_stateless(agent):
        return agent
    if agent._members:
        twin = copy.copy(agent)
        twin._members = tuple(twin_of(member, seed + place, seat) for place, member in enumerate(agent._members, 1))
        twin.rng = np.random.default_rng(seed)
        return twin
    origin = vars(agent).get(ORIGIN)
    bot = origin.bot(seat) if isinstance(origin, BotFile) else origin
    if inspect.isclass(bot):
        twin = adopt(bot, agent.rules, seed, agent.menu)
    else:
        twin = _copied(agent if bot is None or seat is None else adopt(bot, agent.rules, seed, agent.menu))
    if twin is agent:
        return agent
    if seat is not None and not (inspect.isclass(bot) and agent.has_memory):
        _reseed(twin, np.random.default_rng([seed, seat]))
    twin.name, twin.menu, twin.rng = agent.name, agent.menu, np.random.default_rng(seed)
    return twin


def _copied(agent: Agent) -> Agent:
    bot = bot_of(agent)
    if not agent.has_memory:
        twin = _copy_around_resources(agent, getattr(bot, "__self__", bot))
        return agent if bot_of(twin) is bot else twin
    try:
        if bot_of(twin := copy.deepcopy(agent)) is bot:
            raise TypeError("a function has no copy")
    except BOT_FAULTS as error:
        raise ValueError(
            f"agent {agent.name!r} has memory, so each session needs a fresh one, and it cannot be copied "
            f"({described(error)}): give a class"
        ) from error
    return twin


def bot_of(agent: Agent) -> Any:
    return agent.bot if isinstance(agent, Adapter) else agent


def _copy_around_resources(thing: Thing, bot: Any) -> Thing:
    """A deep copy that shares the locks, files and clients which have none. The bot's own classes are not such."""
    try:
        return copy.deepcopy(thing)
    except Exception:
        shared: dict[int, Any] = {}
        _find_resources(thing, {type(thing).__module__, type(bot).__module__} - {"builtins"}, shared, {})
        return copy.deepcopy(thing, shared)


def _reseed(thing: Any, rng: np.random.Generator, depth: int = _GENERATOR_DEPTH) -> None:
    """Stir `rng` into the generators among its attributes, which would otherwise give every copy the same numbers."""
    if isinstance(thing, random.Random):
        thing.seed(thing.getrandbits(63) ^ int(rng.integers(2**63)))
    elif isinstance(thing, np.random.RandomState):
        thing.seed([int(thing.randint(2**31)), int(rng.integers(2**31))])
    elif isinstance(thing, np.random.Generator):
        bits: Any = thing.bit_generator
        bits.state = type(bits)([thing.integers(2**63), rng.integers(2**63)]).state
    elif isinstance(thing, MethodType):
        _reseed(thing.__self__, rng, depth)
    elif depth and not isinstance(thing, type | ModuleType):
        for part in list(getattr(thing, "__dict__", {}).values()):
            _reseed(part, rng, depth - 1)


def _find_resources(thing: Any, own_modules: set[str], shared: dict[int, Any], holders: dict[int, Any]) -> None:
    """Both dicts are memos for `deepcopy`, which takes what they hold as it is."""

    def has_copy() -> bool:
        try:
            copy.deepcopy(thing, shared | holders)
        except Exception:
            return False
        return True

    if has_copy():
        return
    if type(thing).__module__ in own_modules or not _is_resource(thing):
        for part in gc.get_referents(thing):
            _find_resources(part, own_modules, shared, holders | {id(thing): thing})
        if has_copy():
            return
    shared[id(thing)] = thing


def _is_resource(thing: Any) -> bool:
    """Half a copy of a queue or a connection would be broken."""
    kind = type(thing)
    is_standard = str(kind.__module__).partition(".")[0] in sys.stdlib_module_names
    return hasattr(kind, "__exit__") or hasattr(kind, "__del__") or (is_standard and not isinstance(thing, _HOLDERS))

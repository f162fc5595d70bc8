"""Telling whether an agent is still the one that a checkpoint was played with."""

import contextlib
import hashlib
import inspect
import random
import sys
from collections.abc import Iterator
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np

from omaha_agents.agent import Agent, AgentError
from omaha_agents.bots.copying import bot_of, fresh
from omaha_agents.bots.importing import import_bot
from omaha_agents.bots.onnx import OnnxAgent, model_parts
from omaha_agents.bots.program import ProgramAgent, closing
from omaha_agents.bots.sb3 import SB3, possible_files
from omaha_agents.evaluation.entrants import Entrant
from omaha_agents.mixtures import MixtureAgent
from omaha_agents.play.asking import listens
from omaha_agents.play.seating import seeded
from omaha_agents.policies import PolicyAgent
from omaha_agents.search.agent import SearchAgent
from omaha_env import Tables, sample_actions
from omaha_env.kernels import NOBODY

_TABLES, _STEPS, _MIXTURES = 32, 12, 8
_SLOW_TABLES = 2
_ROUNDING = 1e-4  # a network's sums differ a little between processors


def fingerprint(entrant: Entrant) -> dict[str, Any]:
    """Digests of a user's source file and of any weights, and a summary of how the agent plays some fixed decisions."""
    if type(entrant.agent) is SearchAgent:
        return {"format": 2, "source": None, "play": None, "search": entrant.agent.method}
    known: dict[str, Any] = {"format": 2, "play": None}
    known |= {"source": _source_digest(entrant), "content": _content_digest(entrant)}
    if entrant.members:
        return known | {"members": list(map(fingerprint, entrant.members))}
    agent = fresh(entrant.agent, 0)
    first, second = (
        _answers(each, entrant.is_slow) for each in (agent, fresh(entrant.agent, 0) if listens(agent) else agent)
    )
    known |= {"play": first} if first == second else {"numbers": _numbers_digest(entrant)}
    return known | ({"command": agent.bot.name} if isinstance(agent, ProgramAgent) else {})


def is_same_agent(old: dict[str, Any], new: dict[str, Any], entrant: Entrant) -> bool:
    """A bot with a generator of its own never answers alike twice, so only the digests can be compared."""
    if any(old.get(key) not in (None, new.get(key)) for key in ("command", "content", "search")):
        return False
    if "numbers" in old and old["numbers"] != new.get("numbers", old["numbers"]):
        return False
    if not all(map(is_same_agent, old.get("members", ()), new.get("members", ()), entrant.members)):
        return False
    is_unedited = old["source"] == new["source"]
    if is_unedited and (None in (old["play"], new["play"]) or _are_alike(old["play"], new["play"])):
        return True
    # Up to 0.2, most agents were asked with the first button on the last seat, and none had to say `plain = True`.
    agent = entrant.agent
    if "format" in old or old["play"] is None or not (is_unedited or agent.plain):
        return False
    return _are_alike(old["play"], _answers(fresh(agent, 0), entrant.is_slow, agent.rules.players - 1))


def is_other_search(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """Whether the agent is `search`, and played otherwise in the release that began the checkpoint."""
    return "search" in new and old.get("search") != new["search"]


def _are_alike(old: list[float], new: list[float] | None) -> bool:
    return new is not None and np.allclose(old, new, rtol=0, atol=_ROUNDING)


def _source_digest(entrant: Entrant) -> str | None:
    if isinstance(entrant.agent, ProgramAgent):
        with contextlib.suppress(OSError):
            return _digest(b"".join(path.read_bytes() for path in entrant.agent.bot.files))
    if not entrant.is_imported:
        return None
    source, bot = entrant.source.rpartition(":")[0], import_bot(entrant.source)
    with contextlib.suppress(OSError, TypeError):
        path = source if source.endswith(".py") else inspect.getfile(bot if hasattr(bot, "__name__") else type(bot))
        return _digest(Path(path).read_bytes())
    return None


def _content_digest(entrant: Entrant) -> str:
    """Of all else that is known to decide its play. A few decisions cannot show a change to the rare ones."""
    agent, parts = entrant.agent, list[Any]([entrant.agent.menu.pot_fractions, entrant.agent.menu.size])
    files = model_parts(agent.path) if isinstance(agent, OnnxAgent) else []
    if isinstance(agent, PolicyAgent):
        parts += [_digest(array.tobytes()) for _, array in sorted(agent.policy.arrays().items())]
    elif isinstance(agent, MixtureAgent):
        names = [member.name for member in entrant.members]
        parts += [agent.mixture.per, np.round(agent.mixture.weights or (), 9).tolist(), names]
    elif isinstance(entrant.source, str) and entrant.source.startswith(SB3):
        files = list(map(Path, possible_files(entrant.source)))
    elif not entrant.is_imported:
        bot = bot_of(agent)
        code = bot if inspect.isroutine(bot) else type(bot)
        with contextlib.suppress(OSError, TypeError):  # which a class has in a notebook
            parts += [] if str(code.__module__).startswith("omaha_agents.") else [inspect.getsource(code)]
    parts += [_digest(path.read_bytes()) for path in files if path.is_file()]
    return _digest(repr(parts).encode(errors="replace"))


def _numbers_digest(entrant: Entrant) -> str:
    """Of an object's attributes, which tell `Bluffer(0.1)` from `Bluffer(0.9)` where their answers cannot."""
    attributes = {} if entrant.is_imported else getattr(bot_of(entrant.agent), "__dict__", {})
    numbers = [np.asarray(each) for each in attributes.values() if isinstance(each, Number | np.ndarray)]
    return _digest(b"".join(each.tobytes() for each in numbers if each.dtype != object))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@contextlib.contextmanager
def _global_generators_seeded() -> Iterator[None]:
    """So that a bot which samples with them answers alike, and new weights behind it show. They are put back."""
    with contextlib.ExitStack() as later:
        later.callback(random.setstate, random.getstate())
        later.callback(np.random.set_state, np.random.get_state())  # noqa: NPY002
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        if generator := getattr(sys.modules.get("torch"), "default_generator", None):
            later.callback(generator.set_state, generator.get_state())
            generator.manual_seed(0)
        yield


def _answers(agent: Agent, is_slow: bool, first_button: int = NOBODY) -> list[float] | None:
    rng = np.random.default_rng(0)
    menu, count = agent.menu, _SLOW_TABLES if is_slow else _TABLES
    fractions, plain = None if menu.exact else menu.pot_fractions, agent.layout.plain
    tables = Tables(agent.rules, count, plain=plain, pot_fractions=fractions, exact=menu.exact)
    tables.dealer.seed(np.arange(count), 0, first_button)
    step, total = tables.reset(), np.zeros(_MIXTURES)
    with seeded([agent], rng), closing([agent]), _global_generators_seeded():
        for _ in range(_STEPS):
            try:
                answers = agent.checked_probabilities(step.observation, step.action_mask)
            except AgentError:
                return None  # the match will say where it fails, and how to replay that
            total += rng.standard_normal((_MIXTURES, count)) @ answers @ rng.standard_normal(menu.size)
            mostly_calls = step.action_mask / step.action_mask.sum(axis=1, keepdims=True) + (np.arange(menu.size) == 1)
            step = tables.step(sample_actions(mostly_calls, rng))
    return total.tolist()

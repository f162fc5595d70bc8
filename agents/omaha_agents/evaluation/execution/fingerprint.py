"""Telling whether an agent is still the one that a checkpoint was played with."""

import contextlib
import hashlib
import inspect
from pathlib import Path
from typing import Any

import numpy as np

from omaha_agents.agent import Agent, AgentError
from omaha_agents.bots.adapter import Adapter
from omaha_agents.bots.copying import fresh
from omaha_agents.bots.importing import import_bot
from omaha_agents.bots.onnx import OnnxAgent
from omaha_agents.bots.program import ProgramAgent, closing
from omaha_agents.bots.sb3 import SB3, model_files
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
    agent = fresh(entrant.agent, 0)
    first, second = (
        _answers(each, entrant.is_slow) for each in (agent, fresh(entrant.agent, 0) if listens(agent) else agent)
    )
    command = {"command": agent.bot.name} if isinstance(agent, ProgramAgent) else {}
    digests = {"source": _source_digest(entrant), "content": _content_digest(entrant)}
    return {"format": 2, **digests, "play": first if first == second else None} | command


def is_same_agent(old: dict[str, Any], new: dict[str, Any], entrant: Entrant) -> bool:
    """A bot with randomness of its own never answers alike twice, so only its source can be compared."""
    if any(old.get(key) not in (None, new.get(key)) for key in ("command", "content")):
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
            return hashlib.sha256(b"".join(path.read_bytes() for path in entrant.agent.bot.files)).hexdigest()
    if not entrant.is_imported:
        return None
    source, bot = entrant.source.rpartition(":")[0], import_bot(entrant.source)
    with contextlib.suppress(OSError, TypeError):
        path = source if source.endswith(".py") else inspect.getfile(bot if hasattr(bot, "__name__") else type(bot))
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    return None


def _content_digest(entrant: Entrant) -> str:
    """Of all else that is known to decide its play. A few decisions cannot show a change to the rare ones."""
    agent, parts = entrant.agent, list[Any]([entrant.agent.menu.pot_fractions, entrant.agent.menu.size])
    files = agent.files if isinstance(agent, OnnxAgent) else []
    if isinstance(agent, PolicyAgent):
        parts += [hashlib.sha256(array.tobytes()).hexdigest() for _, array in sorted(agent.policy.arrays().items())]
    elif isinstance(agent, MixtureAgent):
        parts += [
            agent.mixture.per,
            np.array(agent.mixture.weights).round(9).tolist(),
            [*map(_known_of, entrant.members)],
        ]
    elif isinstance(entrant.source, str) and entrant.source.startswith(SB3):
        files = [
            Path(name + suffix) for name in model_files(entrant.source.removeprefix(SB3)) for suffix in ("", ".zip")
        ]
    elif not entrant.is_imported:
        bot = agent.bot if isinstance(agent, Adapter) else agent
        code = bot if inspect.isroutine(bot) else type(bot)
        with contextlib.suppress(OSError, TypeError):  # which a class has in a notebook
            parts += [] if str(code.__module__).startswith("omaha_agents.") else [inspect.getsource(code)]
    parts += [hashlib.sha256(path.read_bytes()).hexdigest() for path in files if path.is_file()]
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()


def _known_of(member: Entrant) -> tuple[Any, ...]:
    return member.name, getattr(member.agent, "method", None), _source_digest(member), _content_digest(member)


def _answers(agent: Agent, is_slow: bool, first_button: int = NOBODY) -> list[float] | None:
    rng = np.random.default_rng(0)
    menu, count = agent.menu, _SLOW_TABLES if is_slow else _TABLES
    fractions, plain = None if menu.exact else menu.pot_fractions, agent.layout.plain
    tables = Tables(agent.rules, count, plain=plain, pot_fractions=fractions, exact=menu.exact)
    tables.dealer.seed(np.arange(count), 0, first_button)
    step, total = tables.reset(), np.zeros(_MIXTURES)
    with seeded([agent], rng), closing([agent]):
        for _ in range(_STEPS):
            try:
                answers = agent.checked_probabilities(step.observation, step.action_mask)
            except AgentError:
                return None  # the match will say where it fails, and how to replay that
            total += rng.standard_normal((_MIXTURES, count)) @ answers @ rng.standard_normal(menu.size)
            mostly_calls = step.action_mask / step.action_mask.sum(axis=1, keepdims=True) + (np.arange(menu.size) == 1)
            step = tables.step(sample_actions(mostly_calls, rng))
    return total.tolist()

"""Bots, training and evaluation for omaha_env. The names here are the public interface."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from omaha_agents.advice import advise
    from omaha_agents.agent import Agent, AgentError
    from omaha_agents.evaluation import match, rank, tournament
    from omaha_agents.exploiting import exploit
    from omaha_agents.loading import BASELINES, load
    from omaha_agents.mixtures import Mixture
    from omaha_agents.profiling import profile
    from omaha_agents.search.strategies import strategy
    from omaha_agents.solving import solve
    from omaha_agents.study import decisions, review
    from omaha_agents.training import train

__all__ = [
    "BASELINES",
    "Agent",
    "AgentError",
    "Mixture",
    "advise",
    "decisions",
    "exploit",
    "load",
    "match",
    "profile",
    "rank",
    "review",
    "solve",
    "strategy",
    "tournament",
    "train",
]

# Imported on first use, so that `omaha --help` does not wait for Numba.
_HOMES = {
    "BASELINES": "loading",
    "Agent": "agent",
    "AgentError": "agent",
    "Mixture": "mixtures",
    "advise": "advice",
    "decisions": "study",
    "exploit": "exploiting",
    "load": "loading",
    "match": "evaluation",
    "profile": "profiling",
    "rank": "evaluation",
    "review": "study",
    "solve": "solving",
    "strategy": "search.strategies",
    "tournament": "evaluation",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

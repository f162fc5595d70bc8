"""How the command line would name an agent that was given in Python."""

import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from omaha_agents.agent import Agent
from omaha_agents.commands import public_name
from omaha_agents.loading import known_name
from omaha_env import Rules


def spelling_of(source: Any, agent: Agent, rules: Rules) -> str | None:
    """What loads `agent` again as `source` did, or None for an object that no module has a name for.

    It is for files that people share, so a program's arguments are left out.
    """
    if agent is source and agent._loaded_from is not None and agent.rules == rules:
        source = agent._loaded_from
    if isinstance(source, str):
        return (known_name(source) and agent.generation) or public_name(source)
    if isinstance(source, os.PathLike):
        path = os.fspath(source)
        return os.curdir + os.sep + path if known_name(path) or path.startswith("~") else path
    for module_name in (getattr(source, "__module__", None), "__main__"):
        module = sys.modules.get(module_name or "")
        if module and (attribute := _attribute(module, source)) and (home := _home(module)):
            return f"{home}:{attribute}"
    return None


def _attribute(module: ModuleType, bot: Any) -> str | None:
    return next((name for name, value in list(vars(module).items()) if value is bot), None)


def _home(module: ModuleType) -> str | None:
    """A module of a package goes by its name. Any other goes by its file, which need not be on the path."""
    if module.__package__ and module.__spec__:
        return module.__spec__.name
    path = Path(getattr(module, "__file__", None) or "")
    if path.suffix != ".py":
        return None
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)

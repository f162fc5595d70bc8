"""From what a user gives `train` or `solve` to the run's settings and its folder."""

import dataclasses
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from omaha_agents.commands import check_whole
from omaha_agents.runs.config import CONFIG_FORMAT, ConfigSource, RunConfig
from omaha_agents.runs.folder import CONFIG_FILE, RunFolder
from omaha_env import Rules
from omaha_env.extras import require
from omaha_env.files import read_config
from omaha_env.game.rules import FIELDS

Kind = TypeVar("Kind", bound=RunConfig)


def prepare(
    kind: type[Kind],
    source: ConfigSource,
    out: str | os.PathLike[str] | None,
    resume: bool,
    overwrite: bool,
    changes: Mapping[str, Any],
) -> tuple[Kind, RunFolder]:
    """Check the settings, the folder and the libraries, and write nothing."""
    source, path = _source_and_folder(kind, source, out, resume)
    folder, limits = RunFolder(path, resume, overwrite), {"steps", "minutes"}
    if source == folder.config and folder.is_finished() and len(limits & changes.keys()) == 1:
        # To extend a finished run, one new limit is enough: the other, which may be spent, makes way.
        changes = {name: None for name in limits if getattr(kind, name) is None} | dict(changes)
    config = kind.load(source, **changes)
    config = dataclasses.replace(config, rules=config.game_rules().to_dict())
    folder.check_free(config)
    for name in config.opponents:
        check_whole(name, "give the program's whole command again, as when the run began")
    for library in config.libraries:
        require(library, "train")
    return config, folder


def _source_and_folder(
    kind: type[RunConfig], source: ConfigSource, out: str | os.PathLike[str] | None, resume: bool
) -> tuple[ConfigSource, str | os.PathLike[str]]:
    if not isinstance(source, str | os.PathLike):
        return source, out or "runs/run"
    path = Path(source)
    own = RunFolder(path.parent if path.name == CONFIG_FILE else path)
    if own.holds_run():
        own.check_kind(kind)
        return own.config, out or own.path
    if resume and path.is_dir() and not out:
        raise ValueError(f"{path} holds no run to resume")
    if os.path.isfile(path) and _is_game(read_config(path, CONFIG_FORMAT)):  # noqa: PTH113
        source = {"game": os.fspath(path), "rules": Rules.preset(path).to_dict()}
    return source, out or Path("runs", path.stem.lower())


def _is_game(settings: Mapping[str, Any]) -> bool:
    """In a solving config, `start` names an agent."""
    return settings.keys() <= set(FIELDS) and not isinstance(settings.get("start"), str)

"""From a config and a folder to a finished run."""

import os
from collections.abc import Callable
from typing import Any

from omaha_agents.runs.config import ConfigSource
from omaha_agents.runs.launch import prepare
from omaha_agents.runs.run import Run
from omaha_agents.training.config import Config
from omaha_agents.training.footprint import check_checkpoint, check_rollout
from omaha_env.extras import require


def train(
    config: ConfigSource,
    out: str | os.PathLike[str] | None = None,
    *,
    resume: bool = False,
    overwrite: bool = False,
    watch: Callable[[Run], None] | None = None,
    **changes: Any,
) -> Run:
    """Train a policy with PPO, in the folder `out` (by default runs/NAME).

    `config` is a recipe's or a game's name, a TOML file or a dict. `changes` replace its top-level keys, such as
    `seed`, `steps` or `minutes`, or the game's `players`, `stacks` and rake. `resume` carries on from the folder's last
    checkpoint, if it has one; the folder itself may then stand for the config. `watch` is called at the start and after
    every update.
    """
    settings, folder = prepare(Config, config, out, resume, overwrite, changes)
    check_rollout(settings)
    if not folder.resumes():
        check_checkpoint(settings)
    require("sb3_contrib", "train")
    from omaha_agents.training.learner import borrowed_globals
    from omaha_agents.training.trainer import Trainer

    with borrowed_globals(settings.threads):
        return Trainer(settings, folder).finish(watch)

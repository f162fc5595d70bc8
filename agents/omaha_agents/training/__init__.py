"""PPO on Stable-Baselines3. It needs the `train` extra, which is imported only when a run starts."""

import contextlib
import os
from collections.abc import Callable
from typing import Any

from omaha_agents.runs.config import ConfigSource
from omaha_agents.runs.launch import prepare
from omaha_agents.runs.loop import run_rounds
from omaha_agents.runs.run import Run, Score
from omaha_agents.training.config import RECIPES, Config
from omaha_env.extras import require

__all__ = ["RECIPES", "Config", "Run", "Score", "train"]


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
    `seed`, `steps`, `minutes` or `start`, a policy to fine-tune, or the game's `players`, `stacks` and rake. `resume`
    carries on from the folder's last checkpoint, if it has one; the folder itself may then stand for the config.
    `watch` is called at the start and after every update.
    """
    settings, folder = prepare(Config, config, out, resume, overwrite, changes)
    settings.check_rollout_size()
    if not folder.resumes():
        settings.check_checkpoint_size()
    require("sb3_contrib", "train")
    from omaha_agents.training.learner import PpoLearner, borrowed_globals

    resumed = folder.policy if folder.resumes() and folder.policy.exists() else None
    with borrowed_globals(settings.threads):
        learner = PpoLearner(settings, lambda name: folder.opponent(name, settings), resumed)
        with contextlib.closing(learner):
            return run_rounds(learner, settings, folder, watch)

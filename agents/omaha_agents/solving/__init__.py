"""Regularised self-play, range against range. It needs the `train` extra, which is imported only when a run starts.

- `solver`: the schedules of a run, with `measuring` for its exploitability. `exact` is the same for CFR on a spot.
- `starting`: the network that a run begins with.
- `updates`: one update of that network, by the `optimiser`, from the gradients of a few batches, and their `sharing`.
- `gradients`: those of one batch, at one of the `tables`, from `belief.walks`, with the river's `balance`.
- `rivers`: those of the polish that ends a run.
"""

import os
from collections.abc import Callable
from typing import Any

from omaha_agents.policies.archive import read_archive
from omaha_agents.runs.config import ConfigSource
from omaha_agents.runs.folder import RunFolder
from omaha_agents.runs.launch import prepare
from omaha_agents.runs.loop import CHECKPOINT_FORMAT, run_rounds
from omaha_agents.runs.run import Run
from omaha_agents.solving.config import RECIPES, SolveConfig
from omaha_agents.solving.exact import ExactSolver

__all__ = ["RECIPES", "SolveConfig", "solve"]


def solve(
    config: ConfigSource,
    out: str | os.PathLike[str] | None = None,
    *,
    resume: bool = False,
    overwrite: bool = False,
    watch: Callable[[Run], None] | None = None,
    workers: int = 1,
    ray: bool | str = False,
    **changes: Any,
) -> Run:
    """Train a policy that is hard to exploit, for 2 to 10 players, in the folder `out` (by default runs/NAME).

    `config` is a game: a preset's name, a game file or `Rules`. Or it is a recipe's name, a config file or a
    dict. `changes` replace its top-level keys, such as `minutes`, `threads`, `stack_range` or `start`, or the game's
    `players`, `stacks`, `rake` and `rake_cap`. `resume` and `watch` are as for `train`, and `workers` and `ray`
    as for `match`.

    A spot that is small enough is solved by CFR, until its exploitability is under `target` percent of the pot.
    """
    settings, folder = prepare(SolveConfig, config, out, resume, overwrite, changes)
    if folder.resumes() and settings.game_rules().start and (was_exact := _was_exact(folder)) != settings.is_exact:
        if changes.get("exact") is not None:
            raise ValueError(
                f"the run in {folder.path} began with {'CFR' if was_exact else 'a network'}, and must keep to it"
            )
        settings, folder = prepare(SolveConfig, config, out, resume, overwrite, changes | {"exact": was_exact})
    if settings.is_exact:
        return run_rounds(ExactSolver(settings), settings, folder, watch)
    from omaha_agents.solving.solver import NetworkSolver
    from omaha_agents.solving.updates import open_helpers

    with open_helpers(settings.threads, workers, ray) as helpers:
        return run_rounds(NetworkSolver(settings, folder.resumes(), helpers), settings, folder, watch)


def _was_exact(folder: RunFolder) -> bool:
    """A run's checkpoint tells, since what is solved by CFR by default has changed between releases."""
    also = {"solving checkpoint": CHECKPOINT_FORMAT}
    return read_archive(folder.checkpoint, ExactSolver.CHECKPOINT, CHECKPOINT_FORMAT, also)[0]["kind"] not in also

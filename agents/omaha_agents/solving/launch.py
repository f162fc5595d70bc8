"""From a game and a folder to a finished run."""

import os
from collections.abc import Callable
from typing import Any

from omaha_agents.runs.config import ConfigSource
from omaha_agents.runs.launch import prepare
from omaha_agents.runs.run import Run
from omaha_agents.solving.config import SolveConfig


def solve(
    config: ConfigSource,
    out: str | os.PathLike[str] | None = None,
    *,
    resume: bool = False,
    overwrite: bool = False,
    watch: Callable[[Run], None] | None = None,
    **changes: Any,
) -> Run:
    """Train a policy that is hard to exploit, for 2 to 6 players, in the folder `out` (by default runs/NAME).

    `config` is a game: a preset's name, a game file or `Rules`. Or it is a recipe's name, a config file or a
    dict. `changes` replace its top-level keys, such as `minutes`, `threads`, `stack_range` or `start`, or the game's
    `players`, `stacks`, `rake` and `rake_cap`. `resume` and `watch` are as for `train`.

    A heads-up spot on one river is solved by CFR, until its exploitability is under `target` percent of the pot.
    """
    settings, folder = prepare(SolveConfig, config, out, resume, overwrite, changes)
    if settings.is_exact:
        from omaha_agents.solving.exact import ExactSolver

        return ExactSolver(settings, folder).finish(watch)
    from omaha_agents.solving.learner import workforce
    from omaha_agents.solving.solver import Solver

    with workforce(settings.threads) as spread:
        return Solver(settings, folder, spread).finish(watch)

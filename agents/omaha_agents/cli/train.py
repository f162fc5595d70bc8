"""`omaha train`."""

from functools import partial
from typing import Annotated

import typer

from omaha_agents.cli import runs
from omaha_agents.cli.options import JsonOption, PlayersOption, RakeCapOption, RakeOption, StacksOption, raking, seating


def train(
    config: Annotated[
        str,
        typer.Argument(
            help="A game such as plo8, a recipe (demo, plo, plo-6max, flo8, best-response), a TOML file, "
            "or a run to resume."
        ),
    ],
    folder: runs.OutOption = None,
    resume: runs.ResumeOption = False,
    overwrite: runs.OverwriteOption = False,
    players: PlayersOption = None,
    stacks: StacksOption = None,
    rake: RakeOption = None,
    rake_cap: RakeCapOption = None,
    stack_range: runs.StackRangeOption = None,
    seed: runs.RunSeedOption = None,
    steps: Annotated[int | None, typer.Option(help="Decisions to train on.")] = None,
    minutes: runs.MinutesOption = None,
    against: Annotated[str | None, typer.Option(help="Learn a best response to this one agent.")] = None,
    device: Annotated[str | None, typer.Option(help="For torch: cpu, cuda, mps or auto.")] = None,
    threads: Annotated[int | None, typer.Option(help="For torch.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Train a policy with PPO, against a league or one agent. Options replace the config's settings.

    Example: omaha train plo --minutes 10 --out runs/first
    """
    from omaha_agents import training

    given = {"seed": seed, "steps": steps, "minutes": minutes, "against": against, "device": device, "threads": threads}
    launch = partial(training.train, config, folder, resume=resume, overwrite=overwrite)
    runs.run_and_show(
        launch, given | seating(players, stacks) | raking(rake, rake_cap) | {"stack_range": stack_range}, as_json
    )

"""`omaha solve`."""

from functools import partial
from typing import Annotated

import typer

from omaha_agents.cli import runs
from omaha_agents.cli.options import GAME_HELP, JsonOption, PlayersOption, StacksOption, seating


def solve(
    game: Annotated[
        str, typer.Argument(help=f"{GAME_HELP} Or a recipe such as pretrained-plo, a config file, or a run to resume.")
    ],
    folder: runs.OutOption = None,
    resume: runs.ResumeOption = False,
    overwrite: runs.OverwriteOption = False,
    players: PlayersOption = None,
    stacks: StacksOption = None,
    stack_range: runs.StackRangeOption = None,
    seed: runs.RunSeedOption = None,
    steps: Annotated[int | None, typer.Option(help="Deals to train on: 100,000 unless --minutes is given.")] = None,
    minutes: runs.MinutesOption = None,
    start: Annotated[str | None, typer.Option("--from", metavar="AGENT", help="Start from this agent's play.")] = None,
    start_game: Annotated[
        str | None, typer.Option("--from-game", metavar="GAME", help="With --from pretrained: take that game's policy.")
    ] = None,
    threads: Annotated[int | None, typer.Option(help="They change the speed, never what a deal teaches.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Train a policy that is hard to exploit, for 2 to 6 players. Options replace the config's settings.

    Example: omaha solve plo8 --minutes 10 --threads 2 --out runs/first
    """
    from omaha_agents import solving

    given = {"seed": seed, "steps": steps, "minutes": minutes, "threads": threads, "stack_range": stack_range}
    launch = partial(solving.solve, game, folder, resume=resume, overwrite=overwrite)
    runs.run_and_show(launch, given | seating(players, stacks) | {"start": start, "start_game": start_game}, as_json)

"""`omaha train`."""

from typing import Annotated

import typer

from omaha_agents.cli import runs
from omaha_agents.cli.options import JsonOption


def train(
    config: Annotated[
        str,
        typer.Argument(
            help="A game such as plo8, a recipe (demo, plo, plo-6max, flo8, best-response), a TOML file, "
            "or a run to resume."
        ),
    ],
    *,
    folder: runs.FolderOptions,
    options: runs.RunOptions,
    steps: Annotated[int | None, typer.Option(help="Decisions to train on.")] = None,
    minutes: runs.MinutesOption = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="AGENT", help="Fine-tune this policy, such as pretrained.")
    ] = None,
    against: Annotated[str | None, typer.Option(help="Learn to beat this agent, or several as mix:A+B.")] = None,
    device: Annotated[str | None, typer.Option(help="For torch: cpu, cuda, mps or auto.")] = None,
    threads: Annotated[int | None, typer.Option(help="For torch.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Train a policy with PPO, against a league or one agent. Options replace the config's settings.

    Example: omaha train plo --minutes 10 --out runs/first
    """
    from omaha_agents import training

    settings = {"steps": steps, "minutes": minutes, "against": against, "device": device, "threads": threads}
    runs.run_and_show(training.train, config, folder, settings | {"start": start} | options.changes(), as_json)

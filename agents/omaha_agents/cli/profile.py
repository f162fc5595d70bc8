"""`omaha profile`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from omaha_agents.cli import contests, outputs
from omaha_agents.cli.console import working
from omaha_agents.cli.options import AGENT_HELP, GameOption, JsonOption, SeedOption, TableOptions


def profile(
    agents: Annotated[list[str], typer.Argument(metavar="AGENT [AGENT]", help=AGENT_HELP, show_default=False)],
    *,
    game: GameOption = None,
    table: TableOptions,
    hands: Annotated[
        int | None,
        typer.Option(help="For each agent: 40,000, or fewer for the slower kinds of bot, down to 200 for search."),
    ] = None,
    seed: SeedOption = 0,
    everything: Annotated[bool, typer.Option("--all", help="Print the finer tables too.")] = False,
    as_json: JsonOption = False,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Write a page with all the charts.", rich_help_panel="Output"),
    ] = None,
    overwrite: outputs.OverwriteOption = False,
    session_hands: Annotated[
        int | None,
        typer.Option(help="For a bot with memory, or a program: the hands after which it starts afresh."),
    ] = None,
    on_illegal: contests.OnIllegalOption = "raise",
    move_seconds: contests.MoveSecondsOption = None,
) -> None:
    """What an agent does before and after the flop, with warnings of gross faults. Two are set side by side.

    Example: omaha profile pretrained-v0 pretrained --players 6 --report profile.html
    """
    from omaha_agents import profiling
    from omaha_agents.cli.terminal.profiles import print_profile

    outputs.check_outputs(report, overwrite=overwrite, agents=agents, game=game)
    with working("Profiling") as progress:
        result = profiling.profile(
            agents,
            table.rules(game, agents),
            hands,
            seed,
            session_hands=session_hands,
            on_illegal=on_illegal,
            move_seconds=move_seconds,
            progress=progress,
        )
    outputs.show(result, partial(print_profile, everything=everything), as_json, report)

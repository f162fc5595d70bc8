"""`omaha profile`."""

from pathlib import Path
from typing import Annotated

import typer

from omaha_agents.cli import contests, outputs
from omaha_agents.cli.console import print_json, progress_bar
from omaha_agents.cli.options import (
    AGENT_HELP,
    GameOption,
    JsonOption,
    PlayersOption,
    RakeCapOption,
    RakeOption,
    SeedOption,
    StacksOption,
    raking,
    rules_for,
)
from omaha_agents.cli.streams import bots_on_stderr


def profile(
    agents: Annotated[list[str], typer.Argument(metavar="AGENT [AGENT]", help=AGENT_HELP, show_default=False)],
    game: GameOption = None,
    players: PlayersOption = None,
    stacks: StacksOption = None,
    rake: RakeOption = None,
    rake_cap: RakeCapOption = None,
    hands: Annotated[
        int | None,
        typer.Option(help="For each agent: 40,000, or fewer for the slower kinds of bot, down to 500 for search."),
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
    from omaha_agents.cli.habits import print_profile

    outputs.check_outputs(report, overwrite=overwrite, agents=agents, game=game)
    with bots_on_stderr(), progress_bar("Profiling") as progress:
        result = profiling.profile(
            agents,
            rules_for(game, players, stacks, agents, **raking(rake, rake_cap)),
            hands,
            seed,
            session_hands=session_hands,
            on_illegal=on_illegal,
            move_seconds=move_seconds,
            progress=progress,
        )
    try:
        if as_json:
            print_json(result.to_dict())
        else:
            print_profile(result, everything)
    finally:  # a closed pipe must not cost the page
        if report:
            result.write_report(report)

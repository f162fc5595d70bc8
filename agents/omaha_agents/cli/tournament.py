"""`omaha tournament`."""

from typing import Annotated, Any

import typer

from omaha_agents.cli import contests, outputs
from omaha_agents.cli.console import print_json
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

Command = contests.RayCommand


def tournament(
    agents: Annotated[list[str], typer.Argument(help=f"Two or more of {AGENT_HELP}")],
    game: GameOption = None,
    players: PlayersOption = None,
    stacks: StacksOption = None,
    rake: RakeOption = None,
    rake_cap: RakeCapOption = None,
    hands: Annotated[int | None, typer.Option(help="In each match: 10,000 by default.")] = None,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
    raw: contests.RawOption = False,
    reruns: contests.RerunsOption = None,
    precision: contests.PrecisionOption = None,
    session_hands: contests.SessionHandsOption = None,
    carry_stacks: contests.CarryStacksOption = False,
    on_illegal: contests.OnIllegalOption = "raise",
    move_seconds: contests.MoveSecondsOption = None,
    csv: contests.CsvOption = None,
    report: contests.ReportOption = None,
    overwrite: outputs.OverwriteOption = False,
    workers: contests.WorkersOption = 1,
    ray: contests.RayOption = None,
    checkpoint: contests.CheckpointOption = None,
) -> None:
    """Play a round robin, and give the payoff matrix and a ranking by its Nash mixture.

    At tables of three or more, mixed line-ups play too.

    Example: omaha tournament call maniac tight equity --workers 2 --checkpoint league
    """
    from omaha_agents import evaluation
    from omaha_agents.cli.standings import print_tournament

    method: dict[str, Any] = {"raw": raw, "session_hands": session_hands, "carry_stacks": carry_stacks}
    method |= {"on_illegal": on_illegal, "move_seconds": move_seconds}
    house = raking(rake, rake_cap)
    table = rules_for(game, players, stacks, agents, **house) if house or stacks is not None else game
    outputs.check_outputs(csv, report, overwrite=overwrite, agents=agents, game=game, checkpoint=checkpoint)
    with contests.playing(agents, game, players, stacks, house, method) as progress:
        result = evaluation.tournament(
            agents,
            table,
            hands,
            seed,
            players=players,
            reruns=reruns,
            precision=precision,
            workers=workers,
            ray=ray or False,
            checkpoint=checkpoint,
            progress=progress,
            **method,
        )
    contests.note_missed_precision(result.matches)
    try:
        if as_json:
            print_json(result.to_dict())
        else:
            print_tournament(result)
    finally:  # a closed pipe must not cost the files, nor a full disk the printed result
        contests.write_outputs(result, csv, report)

"""`omaha match`."""

import traceback
from typing import TYPE_CHECKING, Annotated, Any

import typer

from omaha_agents.cli import contests, outputs
from omaha_agents.cli.console import harmless, notices, out, print_json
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
from omaha_agents.cli.streams import bots_on_stderr, past_bots

if TYPE_CHECKING:
    from omaha_env.game.rules import Game

Command = contests.RayCommand


def match(
    agents: Annotated[list[str], typer.Argument(help=f"Two or more of {AGENT_HELP}")],
    game: GameOption = None,
    players: PlayersOption = None,
    stacks: StacksOption = None,
    rake: RakeOption = None,
    rake_cap: RakeCapOption = None,
    hands: Annotated[
        int | None, typer.Option(help="10,000 by default. It is rounded up to a multiple of the number of agents.")
    ] = None,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
    replay_hand: Annotated[
        str | None, typer.Option(metavar="N", help="Play and show only this hand, with a failing bot's traceback.")
    ] = None,
    raw: contests.RawOption = False,
    reruns: contests.RerunsOption = None,
    precision: contests.PrecisionOption = None,
    session_hands: contests.SessionHandsOption = None,
    carry_stacks: contests.CarryStacksOption = False,
    on_illegal: contests.OnIllegalOption = "raise",
    move_seconds: contests.MoveSecondsOption = None,
    csv: contests.CsvOption = None,
    report: contests.ReportOption = None,
    save_hands: contests.SaveHandsOption = None,
    hands_format: contests.HandsFormatOption = None,
    overwrite: outputs.OverwriteOption = False,
    workers: contests.WorkersOption = 1,
    ray: contests.RayOption = None,
    checkpoint: contests.CheckpointOption = None,
) -> None:
    """Play agents against each other, and give their win rates with 95% intervals.

    Seats are rotated. With more seats than agents, the agents take turns round the table.

    Example: omaha match equity tight --game plo8 --report match.html
    """
    from omaha_agents import evaluation
    from omaha_agents.cli.standings import print_match

    method: dict[str, Any] = {"raw": raw, "session_hands": session_hands, "carry_stacks": carry_stacks}
    method |= {"on_illegal": on_illegal, "move_seconds": move_seconds}
    house = raking(rake, rake_cap)
    table = rules_for(game, players, stacks, agents, len(agents), **house) if house or stacks is not None else game
    if replay_hand is not None:
        _show_hand(agents, table, replay_hand, seed, players, method)
        return
    outputs.check_outputs(csv, report, save_hands, overwrite=overwrite, agents=agents, game=game, checkpoint=checkpoint)
    save_hands = past_bots(save_hands)
    with contests.playing(agents, game, players, stacks, house, method) as progress:
        result = evaluation.match(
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
            save_hands=save_hands,
            hands_format=hands_format,
            progress=progress,
            **method,
        )
    if hands is not None and result.hands > hands:
        whole = ", in whole sessions" if result.settings.session_hands else ""
        notices.print(
            f"Played {result.hands:,} hands, so that each agent had every seat equally often{whole}.", style="dim"
        )
    contests.note_missed_precision([result])
    try:
        if as_json:
            print_json(result.to_dict())
        else:
            print_match(result)
    finally:  # a closed pipe must not cost the files, nor a full disk the printed result
        contests.write_outputs(result, csv, report)


def _show_hand(
    agents: list[str], game: "Game | None", line: str, seed: int, players: int | None, method: dict[str, Any]
) -> None:
    from omaha_agents import evaluation
    from omaha_env.checks import printable
    from omaha_env.game.text import describe_table

    try:
        with bots_on_stderr():
            played, failure = evaluation.replay_hand(agents, game, line, seed, players=players, **method), None
    except evaluation.MatchError as error:
        if error.played is None:
            raise
        played, failure = error.played, error
    out.print(describe_table(played.hand, names=[printable(name) for name in played.names]), soft_wrap=True)
    if failure:
        if raised := failure.__cause__ and failure.__cause__.__cause__:
            notices.print(harmless("".join(traceback.format_exception(raised))), end="")
        raise ValueError(failure.fault) from failure

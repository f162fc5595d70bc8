"""`omaha match`."""

import traceback
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from omaha_agents.cli import contests, outputs
from omaha_agents.cli.console import harmless, notices, out
from omaha_agents.cli.options import AGENT_HELP, GameOption, JsonOption, SeedOption, TableOptions
from omaha_agents.cli.streams import bots_on_stderr, past_bots

if TYPE_CHECKING:
    from omaha_agents.evaluation import MatchResult
    from omaha_env.game.rules import Game


def match(
    agents: Annotated[list[str], typer.Argument(help=f"Two or more of {AGENT_HELP}")],
    *,
    game: GameOption = None,
    table: TableOptions,
    hands: Annotated[
        int | None, typer.Option(help="10,000 by default. It is rounded up to a multiple of the number of agents.")
    ] = None,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
    replay_hand: Annotated[
        str | None, typer.Option(metavar="N", help="Play and show only this hand, with a failing bot's traceback.")
    ] = None,
    method: contests.MethodOptions,
    csv: contests.CsvOption = None,
    report: contests.ReportOption = None,
    save_hands: Annotated[
        Path | None,
        typer.Option(metavar="FILE.phhs", help="Write every hand, by default as PHH.", rich_help_panel="Output"),
    ] = None,
    hands_format: Annotated[
        str | None,
        typer.Option(
            metavar="phh|pokerstars", help="Of --save-hands. Trackers import PokerStars text.", rich_help_panel="Output"
        ),
    ] = None,
    overwrite: outputs.OverwriteOption = False,
    scale: contests.ScaleOptions,
) -> None:
    """Play agents against each other, and give their win rates with 95% intervals.

    Seats are rotated. With more seats than agents, the agents take turns round the table.

    Example: omaha match equity tight --game plo8 --report match.html
    """
    from omaha_agents import evaluation
    from omaha_agents.cli.terminal.matches import print_match
    from omaha_agents.evaluation.execution.record import CheckpointRecord

    rules: Game | None = contests.game_of(game, table, agents, len(agents))
    if replay_hand is not None:
        rules = CheckpointRecord(scale.checkpoint, grows=False).game(rules)
        _show_hand(agents, rules, replay_hand, seed, players=table.players, **method.for_one_hand())
        return
    outputs.check_outputs(
        csv, report, save_hands, overwrite=overwrite, agents=agents, game=game, checkpoint=scale.checkpoint
    )
    keywords = vars(method) | scale.keywords()
    keywords.update(save_hands=past_bots(save_hands), hands_format=hands_format)
    with contests.playing(agents, game, table, method, scale.checkpoint) as progress:
        result = evaluation.match(agents, rules, hands, seed, players=table.players, progress=progress, **keywords)
    if hands is not None and result.hands > hands:
        notices.print(f"Played {result.hands:,} hands, {_why_more(result, hands)}.", style="dim")
    contests.note_missed_precision([result])
    outputs.show(result, print_match, as_json, report, csv)


def _why_more(result: "MatchResult", asked: int) -> str:
    session = result.settings.session_hands
    if result.hands - asked >= len(result.agents) * (session or 1):
        return "up to the end of a chunk that the checkpoint had"
    return "so that each agent had every seat equally often" + ", in whole sessions" * bool(session)


def _show_hand(agents: list[str], game: "Game | None", line: str, seed: int, **keywords: Any) -> None:
    from omaha_agents import evaluation
    from omaha_env.checks import printable
    from omaha_env.game.display.text import describe_table

    try:
        with bots_on_stderr():
            played, failure = evaluation.replay_hand(agents, game, line, seed, **keywords), None
    except evaluation.MatchError as error:
        if error.played is None:
            raise
        played, failure = error.played, error
    out.print(describe_table(played.hand, names=[printable(name) for name in played.names]), soft_wrap=True)
    if failure:
        if raised := failure.__cause__ and failure.__cause__.__cause__:
            notices.print(harmless("".join(traceback.format_exception(raised))), end="")
        raise ValueError(failure.fault) from failure

"""`omaha tournament`."""

from typing import Annotated

import typer

from omaha_agents.cli import contests, outputs
from omaha_agents.cli.options import AGENT_HELP, GameOption, JsonOption, SeedOption, TableOptions


def tournament(
    agents: Annotated[list[str], typer.Argument(help=f"Two or more of {AGENT_HELP}")],
    *,
    game: GameOption = None,
    table: TableOptions,
    hands: Annotated[int | None, typer.Option(help="In each match: 10,000 by default.")] = None,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
    method: contests.MethodOptions,
    csv: contests.CsvOption = None,
    report: contests.ReportOption = None,
    overwrite: outputs.OverwriteOption = False,
    scale: contests.ScaleOptions,
) -> None:
    """Play a round robin, and give the payoff matrix and a ranking by its Nash mixture.

    At tables of three or more, mixed line-ups play too.

    Example: omaha tournament call maniac tight equity --workers 2 --checkpoint league
    """
    from omaha_agents import evaluation
    from omaha_agents.cli.terminal.matches import print_tournament

    rules, keywords = contests.game_of(game, table, agents), vars(method) | scale.keywords()
    outputs.check_outputs(csv, report, overwrite=overwrite, agents=agents, game=game, checkpoint=scale.checkpoint)
    with contests.playing(agents, game, table, method, scale.checkpoint) as progress:
        result = evaluation.tournament(agents, rules, hands, seed, players=table.players, progress=progress, **keywords)
    contests.note_missed_precision(result.matches)
    outputs.show(result, print_tournament, as_json, report, csv)

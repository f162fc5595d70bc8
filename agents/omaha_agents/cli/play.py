"""`omaha play`."""

import io
import itertools
import secrets
import sys
from pathlib import Path
from typing import Annotated

import typer

from omaha_agents.cli import outputs
from omaha_agents.cli.console import out
from omaha_agents.cli.options import AGENT_HELP, GameOption, TableOptions
from omaha_agents.cli.streams import bots_on_stderr


def play(
    agents: Annotated[
        list[str] | None,
        typer.Argument(help=f"Your opponents, repeated to fill the seats: {AGENT_HELP}", show_default=False),
    ] = None,
    *,
    game: GameOption = None,
    table: TableOptions,
    hands: Annotated[int | None, typer.Option(min=1, help="Stop after this many hands.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="The same seed deals the same cards.")] = None,
    save_hands: Annotated[
        Path | None, typer.Option(help="Keep the finished hands in this PHH file.", rich_help_panel="Output")
    ] = None,
    overwrite: outputs.OverwriteOption = False,
) -> None:
    """Play against bots in the terminal: by default pretrained where one fits the game, else equity.

    Example: omaha play tight maniac --game plo8 --players 6 --save-hands mine.phhs
    """
    import numpy as np

    from omaha_agents.advice import default_agent
    from omaha_agents.bots.copying import fresh
    from omaha_agents.cli.table.game import HandSaver, TerminalGame, table_names
    from omaha_agents.loading import load
    from omaha_env.game.display.wording import game_title

    agents = agents or []
    outputs.check_outputs(save_hands, overwrite=overwrite, agents=agents, game=game)
    rules = table.rules(game, agents, seats := len(agents) + 1)
    if rules.players < seats:
        size = f"--stacks names {rules.players}" if table.players is None else f"--players is {table.players}"
        raise ValueError(f"you and {len(agents)} agents need {seats} seats, but {size}")
    seed = secrets.randbelow(10**9) if seed is None else seed
    deals, choices = np.random.default_rng(seed).spawn(2)
    opponents = itertools.islice(itertools.cycle(agents or [default_agent(rules)]), rules.players - 1)
    with bots_on_stderr():
        bots = [load(opponent, rules, int(choices.integers(2**63))) for opponent in opponents]
        # One object that is named for several seats must not remember for them all.
        bots = [fresh(bot, int(choices.integers(2**63)), seat) for seat, bot in enumerate(bots, 1)]
    saver = HandSaver(save_hands, table_names(bots)) if save_hands else None

    for stream in (sys.stdin, sys.stdout):  # a letter that the terminal lacks must not end the game
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    out.print(game_title(rules), style="bold")
    out.print(f"Every hand starts with full stacks. --seed {seed} repeats these cards.", style="dim")
    TerminalGame(rules, bots, deals, saver).run(hands)

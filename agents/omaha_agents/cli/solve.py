"""`omaha solve`."""

import re
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

import typer

from omaha_agents.cli import outputs, runs
from omaha_agents.cli.options import GAME_HELP, JsonOption


def solve(
    game: Annotated[
        str, typer.Argument(help=f"{GAME_HELP} Or a recipe such as pretrained-plo, a config file, or a run to resume.")
    ],
    *,
    folder: runs.FolderOptions,
    options: runs.RunOptions,
    steps: Annotated[
        int | None, typer.Option(help="Deals to train on, or CFR's most iterations: 100,000 unless --minutes is given.")
    ] = None,
    minutes: runs.MinutesOption = None,
    start: Annotated[str | None, typer.Option("--from", metavar="AGENT", help="Start from this agent's play.")] = None,
    start_game: Annotated[
        str | None, typer.Option("--from-game", metavar="GAME", help="With --from pretrained: take that game's policy.")
    ] = None,
    pot_fractions: Annotated[
        str | None, typer.Option(help='The bet sizes between the least and the most, as "0.5 0.75", or "none".')
    ] = None,
    exact: Annotated[
        bool | None,
        typer.Option(
            "--exact/--no-exact",
            help="CFR, or a network. By default CFR for a spot that is small enough.",
            show_default=False,
        ),
    ] = None,
    target: Annotated[
        float | None, typer.Option(help="CFR stops at this exploitability, in percent of the pot: 0.1 by default.")
    ] = None,
    lock: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ACTIONS=MOVE",
            help='In a spot: every hand makes that move after those actions, as in "x=pot". It may be repeated.',
        ),
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(help="In a spot: write each hand's strategy and values at one decision to this file.")
    ] = None,
    at: Annotated[str, typer.Option(metavar="ACTIONS", help="That decision: the moves since the spot's start.")] = "",
    board: Annotated[str, typer.Option(metavar="CARDS", help="The cards that have come by then.")] = "",
    threads: Annotated[int | None, typer.Option(help="They change the speed, never what a deal teaches.")] = None,
    workers: Annotated[int | None, typer.Option(help="Processes that share each update's deals.")] = None,
    ray: Annotated[
        str | None, typer.Option(metavar="[ADDRESS]", help="Solve on a Ray cluster, or on a local Ray.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Train a policy that is hard to exploit, for 2 to 10 players. Options replace the config's settings.

    Example: omaha solve plo8 --minutes 10 --threads 2 --out runs/first
    """
    from omaha_agents import showing, solving
    from omaha_agents.search.strategies import strategy

    if (at or board) and not csv:
        raise ValueError("--at and --board choose the decision for --csv, so name that file too")
    if csv and exact is False:
        raise ValueError("--csv is for a spot that CFR solves, and --no-exact trains a network")
    outputs.check_outputs(csv, overwrite=folder.overwrite, agents=[], game=game, checkpoint=folder.out)
    settings = {"steps": steps, "minutes": minutes, "threads": threads, "start": start, "start_game": start_game}
    method = {"exact": True if csv else exact, "target": target, "pot_fractions": _fractions(pot_fractions)}
    settings |= {"workers": workers, "ray": ray or None}
    locks = {"locks": list(map(_lock, lock))} if lock else {}
    run = runs.run_and_show(solving.solve, game, folder, settings | method | locks | options.changes(), as_json)
    if csv:
        showing.write_csv(strategy(run, at, board), csv)


def _lock(text: str) -> dict[str, Any]:
    actions, equals, move = text.rpartition("=")
    if not equals:
        raise ValueError(f'--lock takes ACTIONS=MOVE, as in "x=pot", or "=check" at the first decision, not {text!r}')
    return {"actions": actions, "play": move}


def _fractions(text: str | None) -> list[float] | None:
    if text is None:
        return None
    words = re.sub(r"(?<![\d./])0,(?=\d)", "0.", text.lower()).replace(";", " ").split()  # no size is 0
    if unclear := re.search(r"(?<![\d./])\d+,\d+(?![\d./])", " ".join(words)):
        one, two = (unclear[0].replace(",", mark) for mark in ". ")
        raise ValueError(f'{unclear[0]} in --pot-fractions is unclear: write {one} for one size, or "{two}" for two')
    sizes = [size for word in words for size in word.split(",") if size not in ("", "none")]
    if large := next((size for size in sizes if re.fullmatch(r"[1-9]\d{1,2}", size)), None):
        raise ValueError(
            f"{large} in --pot-fractions is unclear: write {large}% for a share, or {large}.0 for so many pots"
        )
    try:
        return [float(Fraction(size.removesuffix("%")) / (100 if size.endswith("%") else 1)) for size in sizes]
    except (ValueError, ArithmeticError):
        raise ValueError(
            f'--pot-fractions takes shares of the pot, such as "1/3 0.75", or "none", not {text!r}'
        ) from None

"""`omaha solve`."""

import re
from fractions import Fraction
from typing import Annotated

import typer

from omaha_agents.cli import runs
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
    from omaha_agents import solving

    settings = {"steps": steps, "minutes": minutes, "threads": threads, "start": start, "start_game": start_game}
    method = {"exact": exact, "target": target, "pot_fractions": _fractions(pot_fractions)}
    settings |= {"workers": workers, "ray": ray or None}
    runs.run_and_show(solving.solve, game, folder, settings | method | options.changes(), as_json)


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

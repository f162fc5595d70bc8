"""Prints each comparison as a ratio within one run."""

import statistics
import tempfile
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import track

from benchmarks import footprint, ours, peers
from benchmarks.commands import COMMANDS, compare
from benchmarks.timing import Work, median_ratio, rates_in_turns
from omaha_agents.cli.console import new_table, notices, out
from omaha_env import env

_SPIEL, _ZOO = ["OpenSpiel hold'em"], ["PettingZoo hold'em"]
# Ours, the rivals (of which the fastest counts), and the ratios that we must reach and aim for.
COMPARISONS = [
    ("env", _ZOO, "20", "40"),
    ("plain env", _ZOO, "30", "40"),
    ("plain env, Gymnasium's sampler", ["PettingZoo hold'em, Gymnasium's sampler"], "", ""),
    ("Tables", _SPIEL, "15", "30"),
    ("plain Tables with features", _SPIEL, "15", "30"),
    ("plain Tables", _SPIEL, "60", "100"),
    ("20,000 plain tables", _SPIEL, "45", "80"),
    ("100,000 plain tables", _SPIEL, "45", "80"),
    ("plain Tables", ["OpenSpiel PLO"], "", ""),
    ("plain Tables", ["PokerKit PLO"], "", ""),
    ("equity", ["poker-equity", "xiapl"], "5", "10"),
    ("Tables, 2 threads", ["Tables"], "", ""),
    ("plain Tables, 2 threads", ["plain Tables"], "1.6", "1.9"),
    ("20,000 plain tables, 2 threads", ["20,000 plain tables"], "1.6", "1.9"),
    ("equity, 2 threads", ["equity"], "1.6", "1.9"),
]
COMMAND_TARGETS = {
    "omaha train plo": ("2", "4"),
    "omaha solve plo": ("", "2"),
    "omaha exploit equity": ("4", "10"),
    "omaha replay": ("3", "10"),
    "omaha replay --quiet": ("3", "10"),
}


def all_works() -> dict[str, Work]:
    """Rivals stand next to each other, so that they are measured moments apart."""
    variants = {"six-handed": ("plo", 6), "hi-lo": ("plo8", 2), "six-card": ("plo6", 2)}
    return {
        "plain env": ours.agent_iter_loop(env("plo", plain=True), 300),
        "PettingZoo hold'em": peers.pettingzoo_holdem(),
        "env": ours.agent_iter_loop(env("plo"), 300),
        "plain env, Gymnasium's sampler": ours.agent_iter_loop(env("plo", plain=True), 300, stock_sampler=True),
        "PettingZoo hold'em, Gymnasium's sampler": peers.pettingzoo_holdem(stock_sampler=True),
        "PokerKit PLO": peers.pokerkit_omaha(),
        "OpenSpiel PLO": peers.open_spiel_omaha(),
        "plain Tables with features": ours.tables(plain=True, features=True),
        "Tables, 2 threads": ours.tables(threads=2),
        "Tables": ours.tables(),
        "OpenSpiel hold'em": peers.open_spiel_holdem(),
        "plain Tables": ours.tables(plain=True),
        "plain Tables, 2 threads": ours.tables(plain=True, threads=2),
        "20,000 plain tables": ours.tables(plain=True, count=20_000),
        "20,000 plain tables, 2 threads": ours.tables(plain=True, count=20_000, threads=2),
        "100,000 plain tables": ours.tables(plain=True, count=100_000),
        "xiapl": peers.xiapl(),
        "poker-equity": peers.poker_equity(),
        "equity": ours.sampled_equity(),
        "equity, 2 threads": ours.sampled_equity(threads=2),
        "equity, hi-lo": ours.sampled_equity(hi_lo=True),
        **{
            f"plain env, {name}": ours.agent_iter_loop(env(game, players=n, plain=True), 200)
            for name, (game, n) in variants.items()
        },
        **{f"plain Tables, {name}": ours.tables(*variant, plain=True) for name, variant in variants.items()},
        **{f"Tables, {name}": ours.tables(*variant) for name, variant in variants.items()},
    }


def main(
    rounds: Annotated[int, typer.Option(min=1, help="Turns that each contender gets.")] = 15,
    seconds: Annotated[float, typer.Option(min=0.01, help="The length of a turn.")] = 0.2,
    runs: Annotated[int, typer.Option(min=1, help="Of each command, at each commit.")] = 2,
    stepping: Annotated[bool, typer.Option(help="Measure the environments beside their peers.")] = True,
    commands: Annotated[bool, typer.Option(help="Measure the commands beside earlier commits.")] = True,
    costs: Annotated[bool, typer.Option(help="Measure start-up and memory.")] = True,
) -> None:
    """Measure omaha-env and its peers in turns."""
    if stepping:
        _print_stepping(rounds, seconds)
    if commands:
        _print_commands(runs)
    if costs:
        _print_costs()


def _print_stepping(rounds: int, seconds: float) -> None:
    """Rates and ratios are medians over the rounds."""
    rates = rates_in_turns(all_works(), track(range(rounds), "Measuring", console=notices, transient=True), seconds)
    medians = {name: statistics.median(each) for name, each in rates.items()}

    table = new_table("ours", "rival", "ratio", "must", "goal", title="Ratios", text_columns=2)
    for name, rivals, must, goal in COMPARISONS:
        rival = max(rivals, key=medians.__getitem__)
        table.add_row(name, rival, f"{median_ratio(rates[name], rates[rival]):,.2f}", must, goal)
    out.print(table)

    table = new_table("work", "a second", title="Decisions or showdowns (Tables is 1,024 tables)")
    for name, median in medians.items():
        table.add_row(name, _rounded(median))
    out.print(table)


def _print_commands(runs: int) -> None:
    columns = "command", "against", "a second", "then", "ratio", "with start-up", "must", "goal"
    table = new_table(*columns, title="Steps, deals or hands on one core", text_columns=2)
    with tempfile.TemporaryDirectory() as folder:
        for name in track(COMMANDS, "Running commands", console=notices, transient=True):
            now, then = compare(COMMANDS[name], Path(folder), runs)
            ratios = f"{now.running / then.running:.2f}", f"{now.whole / then.whole:.2f}"
            rates = _rounded(now.running), _rounded(then.running)
            table.add_row(name, COMMANDS[name].earlier, *rates, *ratios, *COMMAND_TARGETS[name])
    out.print(table)


def _print_costs() -> None:
    table = new_table("what", "cost", title="Start-up and memory")
    with notices.status("Measuring start-up and memory"):
        for name, figure in (footprint.start_up() | footprint.memory()).items():
            table.add_row(name, figure)
    out.print(table)


def _rounded(rate: float) -> str:
    return f"{float(f'{rate:.3g}'):,.0f}"


if __name__ == "__main__":
    typer.run(main)

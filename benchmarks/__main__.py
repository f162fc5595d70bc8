"""Prints each comparison as a ratio within one run."""

import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import track

from benchmarks import footprint, ours, peers, solver
from benchmarks.commands import COMMANDS, compare
from benchmarks.releases import LAST_RELEASE, checked_out, work_in
from benchmarks.timing import Work, median_ratio, rates_in_turns
from omaha_agents.cli.console import new_table, notices, out
from omaha_env import env

_SPIEL, _ZOO = ["OpenSpiel hold'em"], ["PettingZoo hold'em"]
# Ours, and its rivals, of which the fastest counts.
COMPARISONS = [
    ("env", _ZOO),
    ("env", [f"env at {LAST_RELEASE}"]),
    ("plain env", _ZOO),
    ("plain env, Gymnasium's sampler", ["PettingZoo hold'em, Gymnasium's sampler"]),
    ("Tables", _SPIEL),
    ("Tables", [f"Tables at {LAST_RELEASE}"]),
    ("20,000 tables", ["Tables"]),
    ("100,000 tables", ["Tables"]),
    ("plain Tables", _SPIEL),
    ("100,000 plain tables", _SPIEL),
    ("Tables", ["OpenSpiel PLO"]),
    ("Tables", ["PokerKit PLO"]),
    ("equity", ["poker-equity", "xiapl"]),
    ("Tables, 2 threads", ["Tables"]),
    ("equity, 2 threads", ["equity"]),
]


def all_works(earlier_env: Work, earlier_tables: Work) -> dict[str, Work]:
    """Rivals stand next to each other, so that they are measured moments apart."""
    variants = {"six-handed": ("plo", 6), "hi-lo": ("plo8", 2), "six-card": ("plo6", 2)}
    return {
        "plain env": ours.agent_iter_loop(env("plo", plain=True), 300),
        "PettingZoo hold'em": peers.pettingzoo_holdem(),
        "env": ours.agent_iter_loop(env("plo"), 300),
        f"env at {LAST_RELEASE}": earlier_env,
        "plain env, Gymnasium's sampler": ours.agent_iter_loop(env("plo", plain=True), 300, stock_sampler=True),
        "PettingZoo hold'em, Gymnasium's sampler": peers.pettingzoo_holdem(stock_sampler=True),
        "PokerKit PLO": peers.pokerkit_omaha(),
        "OpenSpiel PLO": peers.open_spiel_omaha(),
        "100,000 plain tables": ours.tables(plain=True, count=100_000),
        "plain Tables": ours.tables(plain=True),
        "OpenSpiel hold'em": peers.open_spiel_holdem(),
        f"Tables at {LAST_RELEASE}": earlier_tables,
        "Tables": ours.tables(),
        "20,000 tables": ours.tables(count=20_000),
        "100,000 tables": ours.tables(count=100_000),
        "Tables, 2 threads": ours.tables(threads=2),
        **{f"Tables, {name}": ours.tables(*variant) for name, variant in variants.items()},
        "xiapl": peers.xiapl(),
        "poker-equity": peers.poker_equity(),
        "equity": ours.sampled_equity(),
        "equity, 2 threads": ours.sampled_equity(threads=2),
        "equity, hi-lo": ours.sampled_equity(hi_lo=True),
    }


def main(
    rounds: Annotated[int, typer.Option(min=1, help="Turns that each contender gets.")] = 15,
    seconds: Annotated[float, typer.Option(min=0.01, help="The length of a turn.")] = 0.2,
    runs: Annotated[int, typer.Option(min=1, help="Of each command, at each commit.")] = 2,
    stepping: Annotated[bool, typer.Option(help="Measure the environments beside their peers.")] = True,
    commands: Annotated[bool, typer.Option(help="Measure the commands beside earlier commits.")] = True,
    costs: Annotated[bool, typer.Option(help="Measure start-up and memory.")] = True,
    solving: Annotated[bool, typer.Option(help="Measure the solver's progress, which takes longest.")] = True,
) -> None:
    """Measure omaha-env, its peers and its earlier releases in turns."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if stepping:
            _print_stepping(folder, rounds, seconds)
        if commands:
            _print_commands(folder, runs)
        if costs:
            title = f"Start-up (at {LAST_RELEASE}) and memory"
            _print_figures(title, lambda: footprint.start_up(folder) | footprint.memory())
        if solving:
            title = "omaha solve plo"
            _print_figures(
                title, lambda: solver.exploitability_in_time(folder) | solver.gain_of_a_second_worker(folder)
            )


def _print_stepping(folder: Path, rounds: int, seconds: float) -> None:
    """Rates and ratios are medians over the rounds."""
    earlier, turns = (
        checked_out(LAST_RELEASE, folder),
        track(range(rounds), "Measuring", console=notices, transient=True),
    )
    with (
        work_in(earlier, "ours.agent_iter_loop(env('plo', version=1), 300)") as earlier_env,
        work_in(earlier, "ours.tables(version=1)") as earlier_tables,
    ):
        rates = rates_in_turns(all_works(earlier_env, earlier_tables), turns, seconds)
    medians = {name: statistics.median(each) for name, each in rates.items()}

    table = new_table("ours", "rival", "ratio", title="Ratios", text_columns=2)
    for name, rivals in COMPARISONS:
        rival = max(rivals, key=medians.__getitem__)
        table.add_row(name, rival, f"{median_ratio(rates[name], rates[rival]):,.2f}")
    out.print(table)

    table = new_table("work", "a second", title="Decisions or showdowns (Tables is 1,024 tables)")
    for name, median in medians.items():
        table.add_row(name, _rounded(median))
    out.print(table)


def _print_commands(folder: Path, runs: int) -> None:
    columns = "command", "against", "a second", "then", "ratio", "with start-up"
    table = new_table(*columns, title="Steps, deals or hands on one core", text_columns=2)
    for name in track(COMMANDS, "Running commands", console=notices, transient=True):
        now, then = compare(COMMANDS[name], folder, runs)
        ratios = f"{now.running / then.running:.2f}", f"{now.whole / then.whole:.2f}"
        table.add_row(name, COMMANDS[name].earlier, _rounded(now.running), _rounded(then.running), *ratios)
    out.print(table)


def _print_figures(title: str, measure: Callable[[], dict[str, str]]) -> None:
    table = new_table("what", "figure", title=title)
    with notices.status(f"Measuring: {title}"):
        for name, figure in measure().items():
            table.add_row(name, figure)
    out.print(table)


def _rounded(rate: float) -> str:
    return f"{float(f'{rate:.3g}'):,.0f}"


if __name__ == "__main__":
    typer.run(main)

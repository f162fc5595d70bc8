"""Prints each comparison as a ratio within one run."""

import statistics
from typing import Annotated

import typer
from rich.progress import track

from benchmarks import footprint, ours, peers
from benchmarks.timing import Work, median_ratio, rates_in_turns
from omaha_agents.cli.console import new_table, notices, out
from omaha_env import env

# Ours, the rivals (of which the fastest counts), and the ratios that we must reach and aim for.
COMPARISONS = [
    ("env", ["PettingZoo hold'em"], "20", "40"),
    ("env, Gymnasium's sampler", ["PettingZoo hold'em"], "", ""),
    ("Tables", ["OpenSpiel hold'em"], "40", "100"),
    ("Tables", ["PokerKit PLO"], "", ""),
    ("equity", ["poker-equity", "xiapl"], "5", "10"),
    ("Tables, 2 threads", ["Tables"], "1.6", "1.9"),
    ("10,000 tables, 2 threads", ["10,000 tables"], "1.6", "1.9"),
    ("equity, 2 threads", ["equity"], "1.6", "1.9"),
]


def all_works() -> dict[str, Work]:
    """Rivals stand next to each other, so that they are measured moments apart."""
    variants = {"six-handed": ("plo", 6), "hi-lo": ("plo8", 2), "six-card": ("plo6", 2)}
    return {
        "env": ours.agent_iter_loop(env("plo"), 300),
        "PettingZoo hold'em": peers.pettingzoo_holdem(),
        "env, Gymnasium's sampler": ours.agent_iter_loop(env("plo"), 300, None),
        "PokerKit PLO": peers.pokerkit_omaha(),
        "OpenSpiel hold'em": peers.open_spiel_holdem(),
        "Tables": ours.tables(),
        "Tables, 2 threads": ours.tables(threads=2),
        "10,000 tables": ours.tables(count=10_000),
        "10,000 tables, 2 threads": ours.tables(count=10_000, threads=2),
        "xiapl": peers.xiapl(),
        "poker-equity": peers.poker_equity(),
        "equity": ours.sampled_equity(),
        "equity, 2 threads": ours.sampled_equity(threads=2),
        "equity, hi-lo": ours.sampled_equity(hi_lo=True),
        **{f"env, {name}": ours.agent_iter_loop(env(game, players=n), 200) for name, (game, n) in variants.items()},
        **{f"Tables, {name}": ours.tables(*variant) for name, variant in variants.items()},
        "Tables with features": ours.tables(features=True),
        **{f"Tables with features, {name}": ours.tables(*variant, features=True) for name, variant in variants.items()},
    }


def main(
    rounds: Annotated[int, typer.Option(min=1, help="Turns that each contender gets.")] = 15,
    seconds: Annotated[float, typer.Option(min=0.01, help="The length of a turn.")] = 0.2,
    costs: Annotated[bool, typer.Option(help="Also measure start-up and memory.")] = True,
) -> None:
    """Measure omaha-env and its peers in turns. Rates and ratios are medians over the rounds."""
    rates = rates_in_turns(all_works(), track(range(rounds), "Measuring", console=notices, transient=True), seconds)
    # Apart from the rest, since handing so much memory back to the system slows whatever runs next.
    rates |= rates_in_turns({"100,000 tables": ours.tables(count=100_000)}, range(rounds), seconds)
    medians = {name: statistics.median(each) for name, each in rates.items()}

    table = new_table("ours", "rival", "ratio", "must", "goal", title="Ratios", text_columns=2)
    for name, rivals, must, goal in COMPARISONS:
        rival = max(rivals, key=medians.__getitem__)
        table.add_row(name, rival, f"{median_ratio(rates[name], rates[rival]):,.2f}", must, goal)
    out.print(table)

    table = new_table("work", "a second", title="Decisions or showdowns (Tables is 1,024 tables)")
    for name, median in medians.items():
        table.add_row(name, f"{float(f'{median:.3g}'):,.0f}")
    out.print(table)

    if costs:
        table = new_table("what", "cost", title="Start-up and memory")
        with notices.status("Measuring start-up and memory"):
            for name, figure in (footprint.start_up() | footprint.memory()).items():
                table.add_row(name, figure)
        out.print(table)


if __name__ == "__main__":
    typer.run(main)

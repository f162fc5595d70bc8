"""How long the explorer takes to answer: `python -m benchmarks.explorer --help`."""

import time

from benchmarks.script import print_row, run
from omaha_agents import load
from omaha_agents.advice.explorer import Explorer
from omaha_env import Hand, Rules

TABLES = (("plo", 2), ("plo8", 2), ("plo6", 2), ("courchevel8", 2), ("plo", 6), ("plo8", 6))


def clicks(agent: str = "pretrained") -> None:
    """Processor seconds down a line to the river: a game's first look, the mean and slowest click, and a bookmark."""
    print_row("game", "seats", "first look", "mean click", "slowest click", "bookmark of the river")
    for game, players in TABLES:
        rules = Rules.preset(game, players=players)
        explorer, hand = Explorer(load(agent, rules)), Hand(rules, seed=0)
        first, times = _seconds(explorer, hand), []
        for move in ["fold"] * (players - 2) + ["pot", "call"] + ["check", "1/2 pot", "call"] * 2 + ["check", "pot"]:
            hand.apply(move)
            times.append(_seconds(explorer, hand))
        figures = first, sum(times) / len(times), max(times), _seconds(Explorer(load(agent, rules)), hand)
        print_row(f"`{game}`", str(players), *(f"{each:.2f}" for each in figures))


def _seconds(explorer: Explorer, hand: Hand) -> float:
    start = time.process_time()
    explorer.view(hand)
    return time.process_time() - start


if __name__ == "__main__":
    run(clicks)

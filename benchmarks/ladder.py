"""Rows of the exploitability ladder in docs/results.md: `python -m benchmarks.ladder [--game GAME] AGENT...`."""

from typing import Annotated

import typer

from benchmarks.script import print_row, run
from omaha_agents import exploit
from omaha_agents.evaluation.results import Rate

HANDS, SEED, RANGE_SIZES = 1500, 101, (64, 256)


def ladder(agents: list[str], game: str = "plo", workers: Annotated[int, typer.Option(min=1)] = 1) -> None:
    for agent in agents:
        results = [exploit(agent, game, HANDS, SEED, range_size=size, workers=workers) for size in RANGE_SIZES]
        cells = (str(Rate(result.bb_per_100, result.ci95)).lstrip("+") for result in results)
        print_row(f"`{agent}`", f"`{game}`", *cells)


if __name__ == "__main__":
    run(ladder)

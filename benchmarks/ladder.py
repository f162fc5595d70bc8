"""Rows of the exploitability ladder in docs/results.md: `python -m benchmarks.ladder [--game GAME] AGENT...`."""

from typing import Annotated

import typer

from benchmarks.script import print_row, run
from omaha_agents import exploit

HANDS, LOCAL_HANDS, SEED = 4000, 1500, 101


def ladder(agents: list[str], game: str = "plo", workers: Annotated[int, typer.Option(min=1)] = 1) -> None:
    for agent in agents:
        best = exploit(agent, game, HANDS, SEED, workers=workers)
        local = exploit(agent, game, LOCAL_HANDS, SEED, method="local", workers=workers)
        rates = (str(result.gain).lstrip("+") for result in (best, local))
        print_row(f"`{agent}`", f"`{game}`", f"`{best.method}`", *rates)


if __name__ == "__main__":
    run(ladder)

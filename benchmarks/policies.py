"""How the shipped policies play: `python -m benchmarks.policies --help`."""

from collections.abc import Iterable
from typing import Annotated

import typer

from benchmarks.script import print_row, run
from omaha_agents import load, match
from omaha_agents.evaluation.results import Rate
from omaha_env import Rules
from tests.solving.spots import SHIPPED_TABLES, SOLVER_PREFLOP, preflop_frequencies

DEPTHS = (10, 100, 1000)


def preflop() -> None:
    """The percentage of hands that fold, call and raise: heads-up beside a solver's, and then six-handed."""
    heads_up = load("pretrained", "plo")
    six_handed = [load("pretrained", Rules(players=6, hi_lo=hi_lo)) for hi_lo in (False, True)]
    for name, (line, solver) in SOLVER_PREFLOP.items():
        print_row(name, _mix(solver), _mix(preflop_frequencies(heads_up, line, 20_000)))
    for folds, name in enumerate(("Under the gun", "Hijack", "Cutoff", "Button", "Small blind")):
        print_row(name, *(_mix(preflop_frequencies(agent, "f," * folds, 20_000)) for agent in six_handed))


def baseline(only: Annotated[list[str] | None, typer.Argument(help="Tables such as plo8-6.")] = None) -> None:
    """What each wins from `equity`, by the depth of the stacks."""
    for game, players in SHIPPED_TABLES:
        if not only or f"{game}-{players}" in only:
            tables = (Rules.preset(game, players=players, stacks=2 * depth) for depth in DEPTHS)
            rates = (match(["pretrained", "equity"], rules, 6000, seed=2027).agents[0] for rules in tables)
            print_row(f"`{game}`", players, *(Rate(rate.bb_per_100, rate.ci95) for rate in rates))


def _mix(shares: Iterable[float]) -> str:
    return " / ".join(f"{share:.0f}" for share in shares)


if __name__ == "__main__":
    run(preflop, baseline)

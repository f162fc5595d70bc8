"""How the shipped policies play: `python -m benchmarks.policies --help`."""

from collections.abc import Iterable
from typing import Annotated

import typer

from benchmarks.script import print_row, run
from omaha_agents import load, match
from omaha_agents.evaluation.results import Rate
from omaha_env import Rules
from tests.solving.spots import MOST_SEATS, SOLVER_PREFLOP, preflop_frequencies, random_river_bets, worst_inversion

Games = Annotated[list[str] | None, typer.Argument(help="By default, every preset.")]


def preflop() -> None:
    """The percentage of hands that fold, call and raise: heads-up beside a solver's, and then six-handed."""
    heads_up = load("pretrained", "plo")
    six_handed = [load("pretrained", Rules(players=6, hi_lo=hi_lo)) for hi_lo in (False, True)]
    for name, (line, solver) in SOLVER_PREFLOP.items():
        print_row(name, _mix(solver), _mix(preflop_frequencies(heads_up, line, 20_000)))
    for folds, name in enumerate(("Under the gun", "Hijack", "Cutoff", "Button", "Small blind")):
        print_row(name, *(_mix(preflop_frequencies(agent, "f," * folds, 20_000)) for agent in six_handed))


def baseline(games: Games = None, depth: int = 100, hands: int = 3000) -> None:
    """What each wins from `equity` at every size of table, with stacks of `depth` big blinds."""
    for game in games or MOST_SEATS:
        tables = (Rules.preset(game, players=seats, stacks=2 * depth) for seats in range(2, MOST_SEATS[game] + 1))
        rates = (match(["pretrained", "equity"], rules, hands, seed=2027).agents[0] for rules in tables)
        print_row(f"`{game}`", *(Rate(rate.bb_per_100, rate.ci95) for rate in rates))


def order(games: Games = None, agent: str = "pretrained") -> None:
    """Of 200 random lines to a river bet, those where a better kind of hand folds 10 points more than a worse."""
    for game in games or [game for game in MOST_SEATS if not Rules.preset(game).hi_lo]:
        agents = (load(agent, Rules.preset(game, players=seats)) for seats in (2, 6))
        found = ([worst_inversion(each, hand) for hand in random_river_bets(each, 200, 2027)] for each in agents)
        print_row(f"`{game}`", *(sum(inversion > 0.1 for inversion in each) for each in found))


def _mix(shares: Iterable[float]) -> str:
    return " / ".join(f"{share:.0f}" for share in shares)


if __name__ == "__main__":
    run(preflop, baseline, order)

"""How the shipped policies play: `python -m benchmarks.policies --help`."""

from collections.abc import Iterable
from typing import Annotated

import numpy as np
import typer

from benchmarks.script import print_row, run
from omaha_agents import load, match
from omaha_agents.belief.readers import reader_for
from omaha_agents.evaluation.results import Rate
from omaha_agents.search.answers import RiverAnswers
from omaha_env import Rules, Tables, sample_actions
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


def rivers(agent: str = "pretrained", decisions: int = 3000, range_size: int = 400, seed: int = 2027) -> None:
    """What a player gains who plays as the agent does, but answers it exactly on each river.

    It adds up what the best move would add at each river decision. The best of sampled values is a little high.
    """
    bot, rng, tables = load(agent, "plo"), np.random.default_rng(seed), Tables("plo", 4000, seed=seed)
    step, slices, hands, seen = tables.reset(), tables.layout.slices, 0, []
    for _ in range(150):
        chances = bot.checked_probabilities(step.observation, step.action_mask)
        on_river = step.observation[:, slices["street"].stop - 1] > 0
        seen.append((step.observation[on_river], chances[on_river]))
        step = tables.step(sample_actions(chances, rng))
        hands += step.done.sum()
    observations, chances = map(np.concatenate, zip(*seen, strict=True))
    pots = observations[:, slices["pot"].start].astype(float)
    rows = rng.choice(len(pots), decisions, p=pots / pots.sum())
    answers = RiverAnswers(reader_for(bot), bot.menu, range_size)
    regrets = answers.regrets([tables.layout.view(each).to_hand() for each in observations[rows]], chances[rows])
    gains = 100 * regrets / pots[rows] * pots.sum() / (2 * hands)
    print(Rate(gains.mean(), 1.96 * gains.std() / decisions**0.5))


def _mix(shares: Iterable[float]) -> str:
    return " / ".join(f"{share:.0f}" for share in shares)


if __name__ == "__main__":
    run(preflop, baseline, order, rivers)

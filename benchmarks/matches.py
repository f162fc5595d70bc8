"""How precise matches are, and how honest their intervals: `python -m benchmarks.matches --help`."""

from typing import Any

import numpy as np

from benchmarks.script import run
from benchmarks.timing import timed
from omaha_agents import match, tournament
from tests.bots.support import Moody
from tests.evaluation.bots import METHODS, SHORT, Plodder, Weathervane, weathervane_against_plodder
from tests.evaluation.leagues import LEAGUES, trials

_PAIRS: dict[str, list[Any]] = {
    "exact": [Weathervane, Plodder],
    "baselines": ["equity", "tight"],
    "moody": [Moody, "fold"],
    "adaptive": ["adaptive", "call"],
}


def gains() -> None:
    """How many times fewer hands, decisions and seconds than a raw match each method needs for one interval."""
    for agents, game, players, hands in [
        (["equity", "tight"], "plo", 2, (200_000, 100_000, 30_000)),
        (["equity", "tight"], "plo8", 2, (40_000, 20_000, 8000)),
        (["equity", "tight"], "plo", 6, (20_000, 10_000, 4000)),
        (["call", "random"], "plo", 2, (40_000, 20_000, 8000)),
    ]:
        costs = {}
        for (method, options), count in zip(METHODS.items(), hands, strict=True):
            match(agents, game, 100, players=players, **options)
            result, seconds = timed(match, agents, game, count, players=players, **options)
            first = result.agents[0]
            costs[method] = first.ci95**2 * np.array([count, result.decisions + result.rerun_decisions, seconds])
            fewer = ", ".join(f"{gain:.1f}" for gain in costs["raw"] / costs[method])
            rate = f"{first.bb_per_100:.1f} ± {first.ci95:.1f}"
            print(agents, game, players, method, rate, f"in {seconds:.1f} s; gains {fewer}", flush=True)


def coverage() -> None:
    """The share of seeded matches whose interval holds the true rate."""
    _print_coverage("exact", 400, hands=200)
    _print_coverage("exact", 400, hands=200, raw=True)
    _print_coverage("exact", 200, precision=9, raw=True)
    _print_coverage("baselines", 200, hands=200)


def session_coverage() -> None:
    """The same for matches that are played in sessions."""
    _print_coverage("exact", 200, hands=200, session_hands=10)
    _print_coverage("moody", 200, hands=200, session_hands=10, raw=True)
    _print_coverage("adaptive", 200, hands=200, session_hands=20)


def weights() -> None:
    """How often every Nash weight was within its interval, and how many pairs were put in order."""
    for name, truth in LEAGUES.items():
        held, right, wrong = trials(truth, 400)
        print(f"{name}: held {held:.1%}; pairs called rightly {right:.1%}, wrongly {wrong:.1%}", flush=True)
    # Two of a kind are truly level, and `fold` is beaten by both, so the true weights are a half, a half and nothing.
    played = [tournament(["random", "random", "fold"], hands=400, seed=seed, reruns=False) for seed in range(200)]
    ends = np.array([[agent.nash_weight_interval for agent in result.agents] for result in played])
    held = ((ends[..., 0] <= [0.5, 0.5, 0]) & (ends[..., 1] >= [0.5, 0.5, 0])).all(axis=1)
    print(f"random random fold: held {held.mean():.1%}; fold ruled out {(ends[:, 2, 1] == 0).mean():.1%}")


def _print_coverage(pair: str, matches: int, **options: Any) -> None:
    """Where the true rate is not known, the mean of all the matches stands for it."""
    game, truth = (SHORT, weathervane_against_plodder()) if pair == "exact" else ("plo", None)
    firsts = [match(_PAIRS[pair], game, seed=seed, **options).agents[0] for seed in range(matches)]
    rates, intervals = np.array([(first.bb_per_100, first.ci95) for first in firsts]).T
    covered = np.abs(rates - (rates.mean() if truth is None else truth)) <= intervals
    print(pair, options, f"{covered.mean():.1%} of {matches}; mean {rates.mean():.2f}, true {truth}", flush=True)


if __name__ == "__main__":
    run(gains, coverage, session_coverage, weights)

"""The figures in docs/evaluation.md. Run `python -m tests.evaluation.measure gains`, `coverage` or `weights`."""

import sys
import time

import numpy as np

from omaha_agents import match, tournament
from tests.evaluation.bots import SHORT, Plodder, Weathervane, weathervane_against_plodder
from tests.evaluation.leagues import LEAGUES, trials

METHODS = {"raw": {"raw": True}, "no reruns": {"reruns": False}, "reruns": {}}


def gains():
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
            start = time.process_time()
            result = match(agents, game, count, players=players, **options)
            seconds, first = time.process_time() - start, result.agents[0]
            costs[method] = first.ci95**2 * np.array([count, result.decisions + result.rerun_decisions, seconds])
            fewer = ", ".join(f"{gain:.1f}" for gain in costs["raw"] / costs[method])
            rate = f"{first.bb_per_100:.1f} ± {first.ci95:.1f}"
            print(agents, game, players, method, rate, f"in {seconds:.1f} s; gains {fewer}", flush=True)


def coverage():
    """The share of seeded matches whose interval holds the true rate."""
    # Between the baselines the true rate is not known, so the mean of all the matches stands for it.
    pairs = {
        "exact": ([Weathervane, Plodder], SHORT, weathervane_against_plodder()),
        "baselines": (["equity", "tight"], "plo", None),
    }
    for pair, matches, options in [
        ("exact", 400, {"hands": 200}),
        ("exact", 400, {"hands": 200, "raw": True}),
        ("exact", 200, {"precision": 9, "raw": True}),
        ("baselines", 200, {"hands": 200}),
    ]:
        agents, game, truth = pairs[pair]
        firsts = [match(agents, game, seed=seed, **options).agents[0] for seed in range(matches)]
        rates, intervals = np.array([(first.bb_per_100, first.ci95) for first in firsts]).T
        covered = np.abs(rates - (rates.mean() if truth is None else truth)) <= intervals
        print(pair, options, f"{covered.mean():.1%} of {matches}; mean {rates.mean():.2f}, true {truth}", flush=True)


def weights():
    """How often every Nash weight was within its interval, and how many pairs were put in order."""
    for name, truth in LEAGUES.items():
        held, right, wrong = trials(truth, 400)
        print(f"{name}: held {held:.1%}; pairs called rightly {right:.1%}, wrongly {wrong:.1%}", flush=True)
    # Two of a kind are truly level, and `fold` is beaten by both, so the true weights are a half, a half and nothing.
    played = [tournament(["random", "random", "fold"], hands=400, seed=seed, reruns=False) for seed in range(200)]
    ends = np.array([[agent.nash_weight_interval for agent in result.agents] for result in played])
    held = ((ends[..., 0] <= [0.5, 0.5, 0]) & (ends[..., 1] >= [0.5, 0.5, 0])).all(axis=1)
    print(f"random random fold: held {held.mean():.1%}; fold ruled out {(ends[:, 2, 1] == 0).mean():.1%}")


if __name__ == "__main__":
    {"gains": gains, "coverage": coverage, "weights": weights}[sys.argv[1]]()

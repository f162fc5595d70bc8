"""Payoff matrices whose truth is known, and how often the uncertainty about noisy copies of them holds it."""

import numpy as np

from omaha_agents.evaluation.results.nash import NashUncertainty, nash_mixture

CI95 = 50


def ladder(*strengths):
    return np.subtract.outer(strengths, strengths).astype(float)


def _jumble(agents, spread):
    half = np.triu(np.random.default_rng(agents).normal(0, spread, (agents, agents)), 1)
    return half - half.T


LEAGUES = {
    "Two agents, 2 apart": ladder(2, 0),
    "Six agents, each 1 above the next": ladder(*range(6)),
    "Two leaders 2 apart, and four far behind": ladder(2, 0, -150, -300, -450, -600),
    "A cycle of three, by 100, 200 and 300": np.array([[0, 300, -200], [-300, 0, 100], [200, -100, 0]], float),
    "Eight agents with random leads of about 100": _jumble(8, 100),
}


def uncertainty_of(leads):
    weights = nash_mixture(leads)
    order = np.lexsort((-weights, -np.where(weights > 0, 0, leads @ weights))).tolist()
    uncertainty = NashUncertainty(leads, CI95 * (1 - np.eye(len(leads))), weights)
    return uncertainty.intervals, order, uncertainty.close_calls(order)


def trials(truth, count):
    """The share of noisy copies in which all the intervals held, and of pairs that were called rightly and wrongly."""
    rng, weights, held, right, wrong = np.random.default_rng(0), nash_mixture(truth), 0, 0, 0
    merit = list(zip((truth @ weights).round(6), weights, strict=True))
    for _ in range(count):
        noise = np.triu(rng.normal(0, CI95 / 1.96, truth.shape), 1)
        intervals, order, close = uncertainty_of(truth + noise - noise.T)
        held += all(low - 1e-6 <= weight <= high + 1e-6 for (low, high), weight in zip(intervals, weights, strict=True))
        for at, higher in enumerate(order):
            called = [merit[higher] > merit[lower] for lower in order[at + 1 :] if (higher, lower) not in close]
            right, wrong = right + sum(called), wrong + len(called) - sum(called)
    pairs = count * len(truth) * (len(truth) - 1) / 2
    return held / count, right / pairs, wrong / pairs

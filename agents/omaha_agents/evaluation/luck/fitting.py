"""Fitting the weights of control variates so that no deal has a say in its own."""

import numpy as np

from omaha_agents.evaluation.schedule import Schedule

_PRIOR_DEALS = 30
"""The first guess counts for as much as this many deals."""


def fitted_luck(schedule: Schedule, values: np.ndarray, terms: np.ndarray, first_guess: np.ndarray) -> np.ndarray:
    """The weighted sum of `terms` for each hand and seat, with the weights that steady `values` best.

    A deal's weights are a ridge regression on the other deals, or in sessions on the other sessions. They are the same
    for all seats, so luck sums to 0.
    """
    inputs = schedule.by_agent(terms).mean(axis=2)
    targets = schedule.by_agent(values).mean(axis=2) - inputs @ first_guess
    others = max(len(inputs) - schedule.sample_deals, 1)

    def of_others(values: np.ndarray) -> np.ndarray:
        return _sum_of_others(values.reshape(-1, schedule.sample_deals, *values.shape[1:]).sum(axis=1))

    gram = of_others(np.einsum("daj,dak->djk", inputs, inputs))
    products = of_others(np.einsum("daj,da->dj", inputs, targets))
    products -= np.einsum("daj,da->dj", of_others(inputs), of_others(targets)) / others
    diagonal = np.arange(len(first_guess))
    gram[:, diagonal, diagonal] *= 1 + _PRIOR_DEALS / others
    gram[:, diagonal, diagonal] += schedule.rules.big_blind**2  # for terms that are hardly ever other than 0
    weights = first_guess + np.linalg.solve(gram, products[..., None])[..., 0]
    return np.einsum("hsj,hj->hs", terms, weights.repeat(schedule.agents * schedule.sample_deals, axis=0))


def _sum_of_others(values: np.ndarray) -> np.ndarray:
    """Not the total less each row, where rounding would leave a trace of a large row in its own sum."""
    sums = np.zeros_like(values)
    sums[1:] = values[:-1].cumsum(axis=0)
    sums[:-1] += values[:0:-1].cumsum(axis=0)[::-1]
    return sums

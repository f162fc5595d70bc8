"""Ranking agents by the Nash mixture of their payoff matrix."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from omaha_agents.evaluation.results.intervals import Rate
from omaha_agents.evaluation.results.nash import NashUncertainty, nash_mixture


class Ranking(NamedTuple):
    """Agents are known by their row in the matrix, and the figures are those of a tournament's `Standing`."""

    order: list[int]
    """Best first."""
    weights: list[float]
    against_nash: list[Rate]
    weight_intervals: list[tuple[float, float]]
    too_close_to_call: list[tuple[int, int]]


def rank(matrix: ArrayLike, ci95: ArrayLike | None = None) -> Ranking:
    """Rank as a tournament does, from what each row's agent wins against each column's, in any unit.

    Two agents are compared by half the difference between their cells, so win rates will do, and both may lose.
    `ci95` has each cell's 95% half-width, and by default they are exact.

    >>> ranking = rank([[0.5, 0.2, 0.4], [0.8, 0.5, 0.7], [0.6, 0.3, 0.5]])
    >>> ranking.order, ranking.weights
    ([1, 2, 0], [0.0, 1.0, 0.0])
    """
    payoffs = _square("the payoff matrix", matrix)
    margins = np.zeros_like(payoffs) if ci95 is None else _square("ci95", ci95)
    if margins.shape != payoffs.shape or (margins < 0).any():
        raise ValueError(f"ci95 needs the matrix's shape, {payoffs.shape}, and no negative number")
    np.fill_diagonal(margins, 0)
    return ranked(payoffs / 2 - payoffs.T / 2, (margins + margins.T) / 2, payoffs.sum(axis=1) - payoffs.diagonal())


def ranked(leads: np.ndarray, ci95: np.ndarray, totals: np.ndarray) -> Ranking:
    """`leads` is antisymmetric, and `totals` settle ties."""
    weights = nash_mixture(leads)
    against_nash = np.where(weights > 0, 0, np.minimum(leads @ weights, 0))
    order = np.lexsort((-totals, -weights.round(6), -against_nash)).tolist()
    rates = [Rate(float(rate), math.hypot(*row * weights)) for rate, row in zip(against_nash, ci95, strict=True)]
    uncertainty = NashUncertainty(leads, ci95, weights)
    return Ranking(order, weights.tolist(), rates, uncertainty.intervals, uncertainty.close_calls(order))


def _square(name: str, given: ArrayLike) -> np.ndarray:
    try:
        matrix = np.array(given, np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be rows of numbers, all of one length") from None
    if matrix.ndim != 2 or not 0 < len(matrix) == len(matrix.T):
        raise ValueError(f"{name} needs a row and a column for each agent, not shape {matrix.shape}")
    np.fill_diagonal(matrix, np.nan_to_num(matrix.diagonal()))  # nobody need have played itself
    for row, column in np.argwhere(~np.isfinite(matrix)):
        raise ValueError(f"{name} has {matrix[row, column]} in row {row}, column {column}: every pair needs a figure")
    return matrix

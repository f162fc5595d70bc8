"""The Nash mixture of a payoff matrix, and how far noise in the matrix leaves it, and the ranking by it, uncertain.

No agent beats the true mixture, and its members break even against it. A mixture is *plausible* if the first holds
with every cell moved against the agent by its margin, and it is made of *contenders*: agents for which the second can
hold with the cells moved their way. The plausible mixtures are a polytope, so each question is a linear program.
"""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri, xlogy

_TOLERANCE = 1e-7
_RISK = 0.05
_DIGITS = 6


def nash_mixture(matrix: np.ndarray) -> np.ndarray:
    """Weights on the agents against which none of them wins, for an antisymmetric matrix of the rows' winnings.

    Where several mixtures do that it is the most even one, so that equal agents get equal weights.

    >>> nash_mixture(np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]])).round(2).tolist()
    [0.33, 0.33, 0.33]
    """
    from scipy.optimize import linprog, minimize  # slow to import, and a match has no use for it

    count, payoffs = len(matrix), matrix / (np.abs(matrix).max() or 1)
    # For each agent, the mixture that gives it most. Their mean has everyone who is in any.
    corners = np.array(
        [linprog(-row, payoffs, np.zeros(count), np.ones((1, count)), [1]).x for row in np.eye(count)]
    ).clip(min=0)
    if np.ptp(corners, axis=0).max() < _TOLERANCE:
        return _cleaned(corners[0])
    start = corners.mean(axis=0)
    used = start > _TOLERANCE
    evenest = minimize(
        lambda weights: xlogy(weights, weights).sum(),
        start[used],
        method="SLSQP",
        bounds=[(0, 1)] * used.sum(),
        constraints=[
            {"type": "eq", "fun": lambda weights: weights.sum() - 1},
            {"type": "ineq", "fun": lambda weights: _TOLERANCE**2 - payoffs[:, used] @ weights},
        ],
        tol=1e-14,
    )
    mixture = np.zeros(count)
    mixture[used] = evenest.x
    return _cleaned(mixture if (payoffs @ mixture).max() < _TOLERANCE else start)


def _cleaned(weights: np.ndarray) -> np.ndarray:
    weights = np.where(weights > _TOLERANCE, weights, 0)
    return weights / weights.sum()


class NashUncertainty:
    def __init__(self, leads: np.ndarray, ci95: np.ndarray, weights: np.ndarray) -> None:
        """`leads` is antisymmetric, with independent errors above its diagonal. `weights` is its Nash mixture."""
        scale = np.abs(leads).max() or 1
        self._leads, self._ci95, self._weights = leads / scale, ci95 / scale, weights
        self._contenders = np.ones(len(leads), bool)
        # Any contender may have been lucky, so they share the risk. Agents that are far behind take none of it.
        for _ in range(2):
            self._margins = self._ci95 * ndtri(1 - _RISK / max(self._contenders.sum(), 2)) / ndtri(1 - _RISK / 2)
            most = self._most_weights()
        least = [self._least(alone) if weight else 0 for alone, weight in zip(np.eye(len(leads)), weights, strict=True)]
        ends = np.array([np.minimum(np.round(least, _DIGITS), weights), np.maximum(most, weights)]).clip(0, 1) + 0.0
        self.intervals: list[tuple[float, float]] = list(zip(*ends.tolist(), strict=True))
        """For each agent, its least and most weight in any plausible mixture."""

    def close_calls(self, order: Sequence[int]) -> list[tuple[int, int]]:
        """The pairs of a ranking, the higher first, that might truly be the other way round."""
        return [pair for pair in itertools.combinations(order, 2) if not self._is_clearly_above(*pair)]

    def _is_clearly_above(self, higher: int, lower: int) -> bool:
        if self.intervals[higher][0] > self.intervals[lower][1]:
            return True
        gaps = self._leads[higher] - self._leads[lower] - np.hypot(self._ci95[higher], self._ci95[lower])
        if gaps @ self._weights <= 0:
            return False
        return bool(gaps[self._contenders].min() > 0 or self._least(gaps) > 0)

    def _most_weights(self) -> np.ndarray:
        """An agent that can have no weight stops being a contender, which may rule out others in turn."""
        most, count = np.zeros(len(self._leads)), 0
        while count != self._contenders.sum():
            count = self._contenders.sum()
            for place in np.flatnonzero(self._contenders).tolist():
                most[place] = round(max(-self._least(-np.eye(len(most))[place], member=place), 0), _DIGITS)
                self._contenders[place] = most[place] > 0 or self._weights[place] > 0
        return most

    def _least(self, values: np.ndarray, member: int | None = None) -> float:
        """Of `values @ mixture`, over the plausible mixtures against which `member` can break even."""
        from scipy.optimize import linprog  # slow to import, and a match has no use for it

        limits, among = self._leads - self._margins, self._contenders
        if member is not None:
            limits = np.vstack([limits, -self._leads[member] - self._margins[member]])
        best = linprog(values[among], limits[:, among], np.zeros(len(limits)), np.ones((1, among.sum())), [1])
        return best.fun if best.success else math.inf

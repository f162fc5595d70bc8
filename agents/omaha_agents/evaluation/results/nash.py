"""The Nash mixture of a payoff matrix."""

import numpy as np
from scipy.special import xlogy

_TOLERANCE = 1e-7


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

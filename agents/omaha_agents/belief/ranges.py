"""Ranges on one board, and what a hand's betting says of them."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from omaha_agents.belief.kernels.holdings import draw_holdings, rank_holdings
from omaha_agents.belief.readers import StrategyReader
from omaha_agents.belief.states import PublicStates
from omaha_agents.translation import nearest
from omaha_env import Hand
from omaha_env.game.opening import opening_orders


class RankedRange(NamedTuple):
    """Hands with their weights and their values on one board. Larger values win, and a low of 0 is none."""

    holdings: np.ndarray
    weights: np.ndarray
    high: np.ndarray
    low: np.ndarray

    @classmethod
    def of(cls, holdings: np.ndarray, board: int, hi_lo: bool, weights: np.ndarray | None = None) -> Self:
        (high,), (low,) = ranked(holdings[None], np.array([board]), hi_lo)
        return cls(holdings, np.ones(len(holdings)) if weights is None else weights, high, low)

    @property
    def strengths(self) -> np.ndarray:
        """A key that sorts the hands by their low, and then by their high."""
        return self.low << 16 | self.high


def random_holdings(gone: ArrayLike, hole_cards: int, counts: ArrayLike, seeds: ArrayLike) -> np.ndarray:
    """For one or more sets of cards that are `gone`: so many independent hands, drawn evenly from the other cards."""
    gone, counts, seeds = (np.array(each, np.int64, ndmin=1) for each in (gone, counts, seeds))
    draw_holdings(gone, hole_cards, counts, seeds, holdings := np.empty(counts.sum(), np.int64))
    return holdings


def ranked(holdings: np.ndarray, boards: np.ndarray, hi_lo: bool) -> tuple[np.ndarray, np.ndarray]:
    """The high and low values of a row of holdings on each board."""
    high, low = np.empty((2, *holdings.shape), np.int64)
    rank_holdings(holdings, boards, hi_lo, high, low)
    return high, low


def percentiles(values: np.ndarray) -> np.ndarray:
    """The share of its row that each high or low matches or beats. It is 0 for no low."""
    counts = [np.bincount(row).cumsum()[row] for row in np.atleast_2d(values)]
    return np.reshape(counts, values.shape) / values.shape[-1] * (values > 0)


def evenly_spaced(weights: np.ndarray, count: int) -> np.ndarray:
    """A systematic sample: the places at the middles of `count` equal shares of the weight."""
    ends = weights.cumsum()
    return ends.searchsorted((np.arange(count) + 0.5) * (ends[-1] / count))


def move_likelihoods(reader: StrategyReader, hand: Hand, holdings: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """For each move so far, its seat and the agent's chance of making it with each holding.

    By Bayes' rule, a seat's range is its first one times the chances of its moves. A spot's own line is left out, since
    its ranges allow for that. A raise of a size that the agent lacks counts as its nearest.
    """
    if line := hand.orders[len(opening_orders(hand.rules)) :]:
        states = PublicStates.before_moves(hand)
        answers = reader.moves(states, [holdings] * len(line))
        for seat, order, chances in zip(states.actors.tolist(), line, answers, strict=True):
            yield seat, list(chances.values())[nearest(order, list(chances))]

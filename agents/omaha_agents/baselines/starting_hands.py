"""A points count for starting hands, in the manner of card-room systems."""

from functools import cache

import numpy as np

from omaha_env.cards import CARDS, RANKS, SUITS

# By rank, deuce first.
_PAIR_POINTS = np.array([1, 1.5, 2, 3, 4, 5, 6.5, 8, 10, 12, 14, 17, 21])
_CARD_POINTS = np.array([0, 0.3, 0.6, 1, 1.4, 1.9, 2.4, 3, 3.8, 4.2, 4.6, 5.2, 6.5])
_SUITED_POINTS = np.array([0, 3, 3, 3.2, 3.4, 3.6, 3.8, 4, 4.2, 4.5, 5, 5.5, 6.5])  # by the suit's top card
_LOW_ORDER = [12, 0, 1, 2, 3, 4, 5, 6]  # ace to eight
_LOW_POINTS = np.array([9, 8, 7, 6, 5, 3.8, 2.6, 1.6])
_LOW_WEIGHTS = np.array([0, 1.2, 1.8, 0.8, 0.3, 0, 0, 0, 0])  # for the best low card, the second best and so on
STRAIGHTS = np.array([[(rank - low) % RANKS < 5 for low in range(-1, RANKS - 4)] for rank in range(RANKS)], np.float32)
_WINDOW_POINTS = np.array([0, 0, 0.5, 1.1, 1.3, 1.3])  # by how many ranks of one straight the hand holds
_RANK_OF_CARD = np.tile(np.eye(RANKS, dtype=np.float32), (SUITS, 1))
_REFERENCE_HANDS = 20_000


def top_share(holes: np.ndarray, hole_cards: int, hi_lo: bool) -> np.ndarray:
    """The share of starting hands with more points than each of `holes`, given as rows of 52."""
    return 1 - np.searchsorted(_reference(hole_cards, hi_lo), _points(holes, hi_lo)) / _REFERENCE_HANDS


def _points(holes: np.ndarray, hi_lo: bool) -> np.ndarray:
    cards = holes.reshape(-1, SUITS, RANKS)
    copies = holes @ _RANK_OF_CARD
    held = np.minimum(copies, 1)
    points = held @ _CARD_POINTS + (copies == 2) @ _PAIR_POINTS + (copies > 2) @ (_PAIR_POINTS * 0.7)
    points += ((cards.sum(axis=2) >= 2) * (cards * _SUITED_POINTS).max(axis=2)).sum(axis=1)
    points += _WINDOW_POINTS[(held @ STRAIGHTS).astype(int)].sum(axis=1)
    if hi_lo:
        lows = held[:, _LOW_ORDER]
        points += (lows * _LOW_POINTS * _LOW_WEIGHTS[lows.cumsum(axis=1).astype(int)]).sum(axis=1) * (
            lows.sum(axis=1) > 1
        )
    return points


@cache
def _reference(hole_cards: int, hi_lo: bool) -> np.ndarray:
    hands = np.tile((np.arange(CARDS) < hole_cards).astype(np.float32), (_REFERENCE_HANDS, 1))
    return np.sort(_points(np.random.default_rng(0).permuted(hands, axis=1), hi_lo))

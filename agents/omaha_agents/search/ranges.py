"""The hands that a search weighs, and the boards that they may meet."""

from typing import NamedTuple, Self

import numpy as np

from omaha_agents.belief.cards import board_of, card_flags
from omaha_agents.belief.ranges import RankedRange, evenly_spaced, percentiles, random_holdings
from omaha_env import Hand
from omaha_env.game.opening import opening_of
from omaha_env.kernels import BOARD_CARDS, CARDS, RANKS, SUITS

_TURN_SAMPLE, _RIVER_SAMPLE, _POOL_PER_HAND = 2400, 8000, 5
_TOP_DENSITY, _TOP_POWER = 5, 6  # large pots are played with the best hands, so those are drawn more often
_MOST_LISTED, _MOST_LISTED_COLUMNS = 1200, 1500  # hands, and hands times boards


class Sample(NamedTuple):
    """It follows from the board alone."""

    hands: RankedRange
    starts: np.ndarray
    """For each of the two seats, the hands' weights before any betting."""
    rivers: np.ndarray
    """The sets of five cards that the board may end as."""
    counts: np.ndarray
    """How many cards each of those stands for."""
    is_listed: bool
    """Whether it has every hand of a spot's ranges, and each only once."""

    @classmethod
    def of(cls, root: Hand, seats: tuple[int, int]) -> Self:
        rules, board = root.rules, board_of(root)
        coming = (opening_of(rules).to_come if rules.start else -1) & ~board
        is_whole = len(root.board) == BOARD_CARDS
        rivers = np.array([board] if is_whole else [board | 1 << card for card in range(CARDS) if coming >> card & 1])
        size = _RIVER_SAMPLE if is_whole else _TURN_SAMPLE
        ranges = [_of_spot(root, seat) for seat in seats if rules.start]
        if ranges and all(len(each.holdings) for each in ranges):
            return cls._of_ranges(ranges, board, rivers, size)
        pool = random_holdings(board, rules.hole_cards, _POOL_PER_HAND * size, seeds=board)
        hands = _thinned(RankedRange.of(pool, board, rules.hi_lo), size)
        return cls(hands, np.tile(hands.weights, (2, 1)), *_distinct(board, rivers), False)

    @classmethod
    def _of_ranges(cls, ranges: list[RankedRange], board: int, rivers: np.ndarray, size: int) -> Self:
        count = sum(len(each.holdings) for each in ranges)
        is_listed = count <= _MOST_LISTED and count * len(rivers) <= _MOST_LISTED_COLUMNS
        parts = [_thinned(each, count if is_listed else size // 2) for each in ranges]
        hands = RankedRange(*map(np.concatenate, zip(*parts, strict=True)))
        _, firsts, places = np.unique(hands.holdings, return_index=True, return_inverse=True)
        is_first = np.arange(len(places)) < len(parts[0].weights)
        starts = np.array([np.bincount(places, hands.weights * own) for own in (is_first, ~is_first)])
        hands = RankedRange(*(part[firsts] for part in hands))._replace(weights=starts.sum(axis=0))
        rivers, counts = (rivers, np.ones(len(rivers))) if is_listed else _distinct(board, rivers)
        return cls(hands, starts, rivers, counts, is_listed)


def _distinct(board: int, rivers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cards of one rank are alike, unless their suit can make a flush."""
    suits, ranks = np.divmod(card_flags(rivers & ~board).argmax(axis=1), RANKS)
    is_drawn_to = card_flags(np.array([board])).reshape(SUITS, RANKS).sum(axis=1) >= 2
    _, firsts, counts = np.unique(
        (suits + 1) * is_drawn_to[suits] * RANKS + ranks, return_index=True, return_counts=True
    )
    return rivers[firsts], counts


def _of_spot(root: Hand, seat: int) -> RankedRange:
    board = board_of(root)
    holdings, weights = opening_of(root.rules).holdings((seat - root.button - 1) % root.rules.players)
    left = holdings & board == 0
    return RankedRange.of(holdings[left], board, root.rules.hi_lo, weights[left])


def _thinned(hands: RankedRange, count: int) -> RankedRange:
    """A systematic sample in order of strength, with weights that make up for its leaning."""
    if len(hands.weights) <= count:
        return hands
    merit = np.maximum(percentiles(hands.high), percentiles(hands.low))
    order, leaning = np.argsort(hands.strengths, kind="stable"), 1 + _TOP_DENSITY * merit**_TOP_POWER
    chosen = order[evenly_spaced((hands.weights * leaning)[order], count)]
    return RankedRange(hands.holdings[chosen], 1 / leaning[chosen], hands.high[chosen], hands.low[chosen])

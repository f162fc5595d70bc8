"""Exact results of each hand against a whole range on one river, with card removal, in high and hi-lo."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from omaha_agents.river.kernels.outcomes import HIGH, LOSE, LOW, TIE, WHOLE, WIN, rank_holdings
from omaha_agents.river.kernels.sweeps import sweep, write_subsets, write_typical
from omaha_env import Rules
from omaha_env.game.hand import opening_of
from omaha_env.kernels import CARDS, RANKS, SUITS, ranks_in_suit

MAX_SUBSETS = 2**25
"""Of all the hands of both seats. That admits two full ranges of four cards, or about a million hands of five."""
_LANES = 32  # their totals then stay in the processor's cache
_EACH_ITS_OWN = 1 << np.arange(CARDS)
_COUNTING = np.array([[[1.0] * 3, [1.0] * 3, [0.0] * 3]])  # payoffs that count the hands met

Side = tuple[np.ndarray, np.ndarray, np.ndarray]


class Hands(NamedTuple):
    """A range, in which each hand may stand for all that have the same kinds of card."""

    holdings: np.ndarray
    weights: np.ndarray
    high: np.ndarray
    low: np.ndarray

    @classmethod
    def of(cls, holdings: np.ndarray, weights: np.ndarray, board: int, hi_lo: bool) -> Self:
        high, low = np.empty((2, len(holdings)), np.int64)
        rank_holdings(holdings, board, high, low)
        return cls(holdings, weights, high, low * hi_lo)


class Showdowns:
    """For a spot's two ranges. With `merge`, hands that nothing in the spot tells apart count as one."""

    def __init__(self, rules: Rules, merge: bool) -> None:
        opening = opening_of(rules)
        ranges = [opening.holdings(place) for place in range(2)]
        self.kinds = _equal_cards(ranges, opening.known, rules.hole_cards) if merge else _EACH_ITS_OWN
        """For each card, the set of those that can take its place."""
        merged = [_merged(*each, self.kinds) for each in ranges]
        if (count := sum(len(holdings) for holdings, _ in merged)) > (most := MAX_SUBSETS >> rules.hole_cards):
            raise ValueError(f"these ranges have {count:,} hands in all, and exact answers take up to {most:,}")
        self.hands = [Hands.of(*each, opening.known, rules.hi_lo) for each in merged]
        self.weights = [hands.weights for hands in self.hands]

        subsets = np.zeros((count, 1 << rules.hole_cards), np.int64)
        write_subsets(np.concatenate([hands.holdings for hands in self.hands]), self.kinds, subsets)
        distinct, numbers = np.unique(subsets.ravel(), return_inverse=True)
        self._signs = _signs(distinct, self.kinds)
        by_seat = np.split(numbers.astype(np.int32).reshape(subsets.shape), [len(self.hands[0].holdings)])
        has_low = any(hands.low.any() for hands in self.hands)
        self._sides = [_sides(hands, own, has_low) for hands, own in zip(self.hands, by_seat, strict=True)]
        self.deals = float(self.weights[0] @ self.met(0, self.weights[1]))
        """The weight of all the pairs of hands that can be dealt."""

    def met(self, seat: int, reach: np.ndarray) -> np.ndarray:
        """By hand: how much of the other seat's `reach` shares no card with it."""
        return self.values(seat, reach[None], _COUNTING)[0]

    def values(self, seat: int, reaches: np.ndarray, payoffs: np.ndarray) -> np.ndarray:
        """By line and hand: its payoff, summed over the other seat's `reaches`, in the precision of those.

        `payoffs` is by line, part and outcome.
        """
        parts = [payoffs[:, WHOLE]]
        if (
            len(self._sides[seat]) > 1
        ):  # the halves add up, and where neither hand has a low a third sum puts that right
            parts = [
                payoffs[:, HIGH],
                payoffs[:, LOW],
                payoffs[:, WHOLE] - payoffs[:, HIGH] - payoffs[:, LOW, TIE, None],
            ]
        values, signs = (
            np.empty((len(reaches), len(self.weights[seat])), reaches.dtype),
            self._signs.astype(reaches.dtype),
        )
        for first in range(0, len(reaches), _LANES):
            lanes = slice(first, first + _LANES)
            weights = np.ascontiguousarray(reaches[lanes].T)
            sums = np.zeros((values.shape[1], weights.shape[1]), reaches.dtype)
            for ours, theirs, part in zip(self._sides[seat], self._sides[1 - seat], parts, strict=True):
                lose, tie, win = (part[lanes, outcome] for outcome in (LOSE, TIE, WIN))
                prices, totals = (
                    np.array([win - tie, tie - lose, lose], reaches.dtype),
                    np.zeros((len(signs), len(lose)), reaches.dtype),
                )
                sweep(ours, theirs, signs, weights, prices, totals, sums)
            values[lanes] = sums.T
        return values


def typical(holdings: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    found = np.empty_like(holdings)
    write_typical(holdings, kinds, found)
    return found


def _merged(holdings: np.ndarray, weights: np.ndarray, kinds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    distinct, groups = np.unique(typical(holdings, kinds), return_inverse=True)
    return distinct, np.bincount(groups, weights)


def _equal_cards(ranges: Sequence[tuple[np.ndarray, np.ndarray]], board: int, hole_cards: int) -> np.ndarray:
    """On the river, two cards of one rank are equals if neither can make a flush, and no range prefers one."""
    kinds, everything = _EACH_ITS_OWN.copy(), math.comb(CARDS - board.bit_count(), hole_cards)
    choosy = [(hands, weights) for hands, weights in ranges if len(hands) < everything or np.ptp(weights)]
    plain_suits = [suit for suit in range(SUITS) if ranks_in_suit(board, suit).bit_count() < 3]
    for rank, suits in itertools.product(range(RANKS), itertools.combinations(plain_suits, 2)):
        first, second = (RANKS * suit + rank for suit in suits)
        pair = 1 << first | 1 << second
        if not pair & board and kinds[first] != kinds[second] and all(_swaps(*each, first, second) for each in choosy):
            joined = kinds[first] | kinds[second]
            kinds[_EACH_ITS_OWN & joined != 0] = joined
    return kinds


def _swaps(holdings: np.ndarray, weights: np.ndarray, first: int, second: int) -> bool:
    """Whether the range stays the same if two cards change places. That keeps the order among hands with just one."""
    pair = 1 << first | 1 << second
    ones, others = (holdings & pair == 1 << card for card in (first, second))
    return np.array_equal(holdings[ones] ^ pair, holdings[others]) and np.array_equal(weights[ones], weights[others])


def _signs(subsets: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Plus or minus by a subset's size, over the number of sets of cards that it stands for."""
    signs = np.ones(len(subsets))
    for kind in np.unique(kinds).tolist():
        held = sum((subsets >> card & 1 for card in range(CARDS) if kind >> card & 1), np.zeros_like(subsets))
        signs /= np.array([(-1) ** count * math.comb(kind.bit_count(), count) for count in range(SUITS + 1)])[held]
    return signs


def _sides(hands: Hands, subsets: np.ndarray, has_low: bool) -> list[Side]:
    def side(values: np.ndarray, members: np.ndarray) -> Side:
        order = members[np.argsort(values[members], kind="stable")]
        return order, values[order], subsets

    everyone = np.arange(len(subsets))
    lows = [side(hands.low, everyone), side(hands.high, everyone[hands.low == 0])] if has_low else []
    return [side(hands.high, everyone), *lows]

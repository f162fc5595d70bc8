"""What each hand wins against the other seats' whole ranges on one river, with card removal, in high and hi-lo."""

import math
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from omaha_agents.belief.cards import NO_SUBSTITUTES
from omaha_agents.belief.kernels.sweeps import sweep, write_subsets
from omaha_agents.belief.ranges import RankedRange
from omaha_agents.belief.states import PublicStates
from omaha_env.kernels import CARDS, SUITS

MAX_SUBSETS = 2**25
"""Of all the hands of two seats. That admits two full ranges of four cards, or about a million hands of five."""
MAX_DEALS = 2**20
"""Of three seats or more: 100 hands each for three, and 10 for six."""
WHOLE, HIGH, LOW = range(3)
"""A seat's net chips when neither hand has a low; and otherwise, those of the high half and what the low adds."""
LOSE, TIE, WIN = range(3)
_OUTCOMES = np.array([[1, 2], [2, 2], [3, 2]])  # as rankings, for seat 0
_COUNTING = np.array([[[1.0] * 3, [1.0] * 3, [0.0] * 3]])  # payoffs that count the hands met
_LANES = 32  # their totals then stay in the processor's cache

Side = tuple[np.ndarray, np.ndarray, np.ndarray]


class Showdowns(Protocol):
    """How the seats' hands meet. A fold is one more way to end, in which every hand is paid alike."""

    weights: list[np.ndarray]
    """By seat and hand."""

    def payoffs(self, leaves: PublicStates) -> Any:
        """By seat: what `values` needs to know of these finished states."""

    def values(self, seat: int, reaches: Sequence[np.ndarray], payoffs: Any) -> np.ndarray:
        """By leaf and hand: its net chips, summed over the other seats' `reaches`, which are each by leaf and hand."""


class ExactShowdowns(Showdowns, Protocol):
    """Between ranges in which every hand is listed."""

    ranges: Sequence[RankedRange]
    deals: float
    """The weight of all the ways to give each seat a hand."""


class HeadsUpShowdowns:
    """Its time grows with the hands, and not with their pairs. Each hand may stand for all its `substitutes`."""

    def __init__(self, ranges: Sequence[RankedRange], substitutes: np.ndarray = NO_SUBSTITUTES) -> None:
        self.ranges, self.substitutes, self.weights = ranges, substitutes, [hands.weights for hands in ranges]
        holdings = np.concatenate([hands.holdings for hands in ranges])
        if len(holdings) > (most := MAX_SUBSETS >> (hole_cards := int(holdings[0]).bit_count())):
            raise ValueError(f"these ranges have {len(holdings):,} hands in all, and exact answers take up to {most:,}")
        write_subsets(holdings, substitutes, subsets := np.zeros((len(holdings), 1 << hole_cards), np.int64))
        distinct, numbers = np.unique(subsets.ravel(), return_inverse=True)
        self._signs = _signs(distinct, substitutes)
        by_seat = np.split(numbers.astype(np.int32).reshape(subsets.shape), [len(ranges[0].holdings)])
        has_low = any(hands.low.any() for hands in ranges)
        self._sides = [_sides(hands, own, has_low) for hands, own in zip(ranges, by_seat, strict=True)]
        self.deals = float(self.weights[0] @ self.met(0, self.weights[1]))

    @staticmethod
    def payoffs(leaves: PublicStates) -> np.ndarray:
        """By seat, leaf, part (WHOLE, HIGH, LOW) and outcome (LOSE, TIE, WIN)."""
        whole, halves = leaves.payoffs(_OUTCOMES, 0 * _OUTCOMES)[0], leaves.payoffs(_OUTCOMES, _OUTCOMES)
        first, second = np.stack([whole, *halves], axis=2)
        return np.array([first, second[..., ::-1]])

    def met(self, seat: int, reach: np.ndarray) -> np.ndarray:
        """By hand: how much of the other seat's `reach` shares no card with it."""
        return self.values(seat, [reach[None]], _COUNTING)[0]

    def values(self, seat: int, reaches: Sequence[np.ndarray], payoffs: np.ndarray) -> np.ndarray:
        (reach,), (whole, high, low) = reaches, payoffs.swapaxes(0, 1)
        # The halves add up, and where neither hand has a low a third sum puts that right.
        parts = [high, low, whole - high - low[:, TIE, None]] if len(self._sides[seat]) > 1 else [whole]
        values, signs = np.empty((len(reach), len(self.weights[seat])), reach.dtype), self._signs.astype(reach.dtype)
        for first in range(0, len(reach), _LANES):
            lanes = slice(first, first + _LANES)
            weights = np.ascontiguousarray(reach[lanes].T)
            sums = np.zeros((values.shape[1], weights.shape[1]), reach.dtype)
            for ours, theirs, part in zip(self._sides[seat], self._sides[1 - seat], parts, strict=True):
                lose, tie, win = (part[lanes, outcome] for outcome in (LOSE, TIE, WIN))
                prices = np.array([win - tie, tie - lose, lose], reach.dtype)
                totals = np.zeros((len(signs), len(lose)), reach.dtype)
                sweep(ours, theirs, signs, weights, prices, totals, sums)
            values[lanes] = sums.T
        return values


class MultiwayShowdowns:
    """For any number of seats. It lists every deal, since three hands may clash with each other in any way."""

    def __init__(self, ranges: Sequence[RankedRange]) -> None:
        self.ranges, self.weights = ranges, [hands.weights for hands in ranges]
        if (count := math.prod(map(len, self.weights))) > MAX_DEALS:
            raise ValueError(f"these ranges make {count:,} deals, and exact answers take up to {MAX_DEALS:,}")
        dealt, gone = np.zeros((0, 1), np.int64), np.zeros(1, np.int64)
        for hands in ranges:
            earlier, own = np.nonzero(gone[:, None] & hands.holdings == 0)
            dealt, gone = np.vstack([dealt[:, earlier], own]), gone[earlier] | hands.holdings[own]
        self._dealt = dealt  # by seat and deal: its hand
        _, weights, high, low = np.stack([np.array(hands)[:, own] for hands, own in zip(ranges, dealt, strict=True)], 2)
        self.deals = float(weights.prod(axis=1).sum())
        # Deals in which the hands rank alike are paid alike, so the engine pays each ranking once.
        places = np.hstack([(each[:, :, None] >= each[:, None]).sum(axis=2) * (each > 0) for each in (high, low)])
        keys = np.ascontiguousarray(places, np.int8).view(f"V{places.shape[1]}").ravel()
        _, examples, self._ranking_of = np.unique(keys, return_index=True, return_inverse=True)
        self._rankings = [each.copy() for each in np.hsplit(places[examples], 2)]

    def payoffs(self, leaves: PublicStates) -> np.ndarray:
        """By seat, leaf and ranking."""
        return leaves.payoffs(*self._rankings).sum(axis=0)

    def values(self, seat: int, reaches: Sequence[np.ndarray], payoffs: np.ndarray) -> np.ndarray:
        values = np.empty((len(payoffs), len(self.weights[seat])), reaches[0].dtype)
        others = np.delete(self._dealt, seat, 0)
        for leaf, paid in enumerate(payoffs):
            chances = math.prod(reach[leaf, hands] for reach, hands in zip(reaches, others, strict=True))
            values[leaf] = np.bincount(self._dealt[seat], chances * paid[self._ranking_of], values.shape[1])
        return values


def _signs(subsets: np.ndarray, substitutes: np.ndarray) -> np.ndarray:
    """Plus or minus by a subset's size, over the number of sets of cards that it stands for."""
    signs = np.ones(len(subsets))
    for kind in np.unique(substitutes).tolist():
        held = sum((subsets >> card & 1 for card in range(CARDS) if kind >> card & 1), np.zeros_like(subsets))
        signs /= np.array([(-1) ** count * math.comb(kind.bit_count(), count) for count in range(SUITS + 1)])[held]
    return signs


def _sides(hands: RankedRange, subsets: np.ndarray, has_low: bool) -> list[Side]:
    def side(values: np.ndarray, members: np.ndarray) -> Side:
        order = members[np.argsort(values[members], kind="stable")]
        return order, values[order], subsets

    everyone = np.arange(len(subsets))
    lows = [side(hands.low, everyone), side(hands.high, everyone[hands.low == 0])] if has_low else []
    return [side(hands.high, everyone), *lows]

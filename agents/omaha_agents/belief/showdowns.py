"""What each hand wins against the other seats' whole ranges, with card removal, in high and hi-lo."""

import math
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from omaha_agents.belief.cards import NO_SUBSTITUTES, card_flags
from omaha_agents.belief.kernels.payoffs import add_deal_values
from omaha_agents.belief.kernels.sweeps import sweep, write_subsets
from omaha_agents.belief.ranges import RankedRange
from omaha_agents.belief.runouts import Runouts
from omaha_agents.belief.states import PublicStates
from omaha_env.kernels import CARDS, SUITS

WHOLE, HIGH, LOW = range(3)
"""A seat's net chips when neither hand has a low; and otherwise, those of the high half and what the low adds."""
LOSE, TIE, WIN = range(3)
_OUTCOMES = np.array([[1, 2], [2, 2], [3, 2]])  # as rankings, for seat 0
_COUNTING = np.array([[[1.0] * 3, [1.0] * 3, [0.0] * 3]])  # payoffs that count the hands met
_LANES, _DEAL_LANES = 32, 128  # their totals then stay in the processor's cache
_FEW_SUBSETS = 4096
_ONE_BOARD = np.zeros(1, np.int64)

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
    """Between ranges in which every hand is listed. With cards to come, each "hand" is a column of `Runouts`."""

    ranges: Sequence[RankedRange]
    deals: float
    """The weight of all the ways to give each seat a hand."""

    def met(self, seat: int, *reaches: np.ndarray) -> np.ndarray:
        """By hand: how much of the other seats' `reaches` can be dealt with it."""


class HeadsUpShowdowns:
    """On one board. Its time grows with the hands, not their pairs. Each may stand for all its `substitutes`."""

    def __init__(self, ranges: Sequence[RankedRange], substitutes: np.ndarray = NO_SUBSTITUTES) -> None:
        self.ranges, self.substitutes, self.weights = ranges, substitutes, [hands.weights for hands in ranges]
        holdings = np.concatenate([hands.holdings for hands in ranges])
        hole_cards = int(holdings[0]).bit_count()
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

    def met(self, seat: int, *reaches: np.ndarray) -> np.ndarray:
        return self.values(seat, [reaches[0][None]], _COUNTING)[0]

    def values(self, seat: int, reaches: Sequence[np.ndarray], payoffs: np.ndarray) -> np.ndarray:
        (reach,), (whole, high, low) = reaches, payoffs.swapaxes(0, 1)
        # The halves add up, and where neither hand has a low a third sum puts that right.
        parts = [high, low, whole - high - low[:, TIE, None]] if len(self._sides[seat]) > 1 else [whole]
        values, signs = np.empty((len(reach), len(self.weights[seat])), reach.dtype), self._signs.astype(reach.dtype)
        width = _LANES * (2 if len(signs) <= _FEW_SUBSETS else 1)
        for first in range(0, len(reach), width):
            lanes = slice(first, first + width)
            weights = np.ascontiguousarray(reach[lanes].T)
            sums = np.zeros((values.shape[1], weights.shape[1]), reach.dtype)
            for ours, theirs, part in zip(self._sides[seat], self._sides[1 - seat], parts, strict=True):
                lose, tie, win = (part[lanes, outcome] for outcome in (LOSE, TIE, WIN))
                prices = np.array([win - tie, tie - lose, lose], reach.dtype)
                totals = np.zeros((len(signs), len(lose)), reach.dtype)
                sweep(ours, theirs, signs, weights, prices, totals, sums)
            values[lanes] = sums.T
        return values


class RunoutShowdowns:
    """Heads-up on every run-out, by its chance. That is the higher, the more cards to come the two hands hold."""

    payoffs = staticmethod(HeadsUpShowdowns.payoffs)

    def __init__(self, ranges: Sequence[RankedRange], runouts: Runouts) -> None:
        self.ranges, self.weights = ranges, [hands.weights for hands in ranges]
        parts = [list(map(RankedRange, *(np.split(each, len(runouts)) for each in hands))) for hands in ranges]
        self._boards = [HeadsUpShowdowns(pair) for pair in zip(*parts, strict=True)]
        holdings, free = [own[0].holdings for own in parts], runouts.to_come.bit_count()
        fits = [own & runouts.sets[:, None] == 0 for own in holdings]
        held = [card_flags(own & runouts.to_come).sum(axis=1, dtype=np.int64) for own in holdings]
        ways = np.array([runouts.count_among(free - count) for count in range(held[0].max() + held[1].max() + 1)])
        chances = (ways > 0) / np.maximum(ways, 1)
        self._shares = [
            [
                (fits[other] & (held[other] == count), fits[seat] * chances[held[seat] + count])
                for count in {*held[other]}
            ]
            for seat, other in ((0, 1), (1, 0))
        ]
        """By seat, for each count of such cards: the other's hands that hold so many, and the chance beside its own."""
        self.deals = float(self.weights[0] @ self.met(0, self.weights[1]))

    def met(self, seat: int, *reaches: np.ndarray) -> np.ndarray:
        return self.values(seat, [reaches[0][None]], _COUNTING)[0]

    def values(self, seat: int, reaches: Sequence[np.ndarray], payoffs: np.ndarray) -> np.ndarray:
        reach = reaches[0].reshape(len(payoffs), len(self._boards), len(self.weights[1 - seat]) // len(self._boards))
        values = np.zeros((*reach.shape[:2], len(self.weights[seat]) // len(self._boards)), reach.dtype)
        for row, board in enumerate(self._boards):
            for members, chances in self._shares[seat]:
                part = board.values(seat, [reach[:, row] * members[row]], payoffs)
                values[:, row] += np.multiply(part, chances[row].astype(part.dtype), out=part)
        return values.reshape(len(payoffs), len(self.weights[seat]))


class MultiwayShowdowns:
    """For any number of seats. It lists every deal, since three hands may clash with each other in any way."""

    def __init__(self, ranges: Sequence[RankedRange], boards: np.ndarray = _ONE_BOARD) -> None:
        """`boards` has the set of cards of each run-out."""
        self.ranges, self.weights = ranges, [hands.weights for hands in ranges]
        sizes = np.array(list(map(len, self.weights))) // len(boards)
        dealt, gone = np.zeros((0, 1), np.int64), np.zeros(1, np.int64)
        for hands, size in zip(ranges, sizes, strict=True):
            earlier, own = np.nonzero(gone[:, None] & hands.holdings[:size] == 0)
            dealt, gone = np.vstack([dealt[:, earlier], own]), gone[earlier] | hands.holdings[own]
        runout, deal = np.nonzero(boards[:, None] & gone == 0)
        self._chances, dealt = 1 / np.bincount(deal)[deal], dealt[:, deal] + sizes[:, None] * runout
        self._firsts = np.cumsum([0, *sizes]) * len(boards)
        self._dealt = np.ascontiguousarray(dealt.T + self._firsts[:-1])  # by deal and seat: its hand, among everyone's
        # Deals in which the hands rank alike are paid alike, so the engine pays each ranking once.
        high, low = (np.concatenate(each)[self._dealt] for each in list(zip(*ranges, strict=True))[2:])
        places = np.hstack([(each[:, :, None] >= each[:, None]).sum(axis=2) * (each > 0) for each in (high, low)])
        keys = np.ascontiguousarray(places, np.int8).view(f"V{places.shape[1]}").ravel()
        _, examples, self._ranking_of = np.unique(keys, return_index=True, return_inverse=True)
        self._rankings = [each.copy() for each in np.hsplit(places[examples], 2)]
        self.deals = float(self.weights[0] @ self.met(0, *self.weights[1:]))

    def payoffs(self, leaves: PublicStates) -> np.ndarray:
        """By seat, leaf and ranking."""
        return leaves.payoffs(*self._rankings).sum(axis=0)

    def met(self, seat: int, *reaches: np.ndarray) -> np.ndarray:
        return self.values(seat, [reach[None] for reach in reaches], np.ones((1, len(self._rankings[0]))))[0]

    def values(self, seat: int, reaches: Sequence[np.ndarray], payoffs: np.ndarray) -> np.ndarray:
        values = np.zeros((len(payoffs), len(self.weights[seat])), reaches[0].dtype)
        by_seat = [*reaches[:seat], values, *reaches[seat:]]
        for first in range(0, len(payoffs), _DEAL_LANES):
            lanes = slice(first, first + _DEAL_LANES)
            hands = np.ascontiguousarray(np.hstack([each[lanes] for each in by_seat]).T, float)
            paid, product = np.ascontiguousarray(payoffs[lanes].T), np.empty(hands.shape[1])
            add_deal_values(seat, self._dealt, self._chances, self._ranking_of, paid, product, hands)
            values[lanes] = hands[self._firsts[seat] : self._firsts[seat + 1]].T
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

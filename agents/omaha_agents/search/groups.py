"""Hands in some hundreds of groups, by strength and by the strong hands that they block, for a river solved in play."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from omaha_agents.belief.cards import card_flags
from omaha_agents.belief.ranges import RankedRange
from omaha_agents.belief.showdowns import LOSE, WHOLE, WIN, HeadsUpShowdowns
from omaha_agents.belief.states import PublicStates
from omaha_agents.search.kernels import write_card_removal
from omaha_agents.search.ranges import RiverRanges

_HI_LO_LEVELS, _TOP_LEVELS = (18, 4), 3  # of high and low, by the ranges' weight; and the best few are kept apart
_SPLITS_IN_ALL, _MOST_SPLITS = 100, 6
_STRONG_POWER = 4
_UNEXPECTED = 0.02  # the share of each range that is taken to be any hand at all


class HandGroups:
    """In high-only games a group's hands are all equally strong, so only their card removal is approximate."""

    def __init__(self, river: RiverRanges, hi_lo: bool) -> None:
        hands, both = river.hands, river.ranges.mean(axis=0)
        self._high_edges = _edges(hands.high, both, _HI_LO_LEVELS[0]) if hi_lo else np.unique(hands.high)[1:]
        self._low_edges = np.empty(0)
        if hands.low.any():
            self._low_edges = np.union1d(_edges(hands.low, both * (hands.low > 0), _HI_LO_LEVELS[1]), [1])
        cards, levels = card_flags(hands.holdings).astype(float), self._levels(hands)
        strong = both * np.bincount(hands.high, both).cumsum()[hands.high] ** _STRONG_POWER
        self._blocking = np.rint(2**20 * (strong @ cards) / strong.sum())  # whole, so that sums are exact in any order

        # Each level of strength is split by how much its hands block, and a common level into more groups.
        count, blocks = (len(self._high_edges) + 1) * (len(self._low_edges) + 1), cards @ self._blocking
        wanted = np.bincount(levels, both, count) * _SPLITS_IN_ALL * (not hi_lo)
        splits = np.rint(wanted).clip(1, _MOST_SPLITS).astype(int)
        self._firsts, self._cuts = splits.cumsum() - splits, np.full((count, _MOST_SPLITS - 1), np.inf)
        for level in np.flatnonzero(splits > 1).tolist():
            own, parts = np.sort(blocks[levels == level]), splits[level]
            self._cuts[level, : parts - 1] = own[np.arange(1, parts) * (len(own) - 1) // parts]
        self._high, self._low = np.divmod(np.repeat(np.arange(count), splits), len(self._low_edges) + 1)

        members = (self.of(hands) == np.arange(splits.sum())[:, None]).astype(np.float32)
        any_hand = _UNEXPECTED * hands.weights / hands.weights.sum()
        ranges = ((1 - _UNEXPECTED) * river.ranges + any_hand).astype(np.float32)
        self.weights = [members @ own + np.float32(1e-9) for own in ranges]
        """By seat and group."""
        self._held = [
            members @ (own[:, None] * cards.astype(np.float32)) / total[:, None]
            for own, total in zip(ranges, self.weights, strict=True)
        ]

    def of(self, hands: RankedRange) -> np.ndarray:
        levels, blocks = self._levels(hands), card_flags(hands.holdings) @ self._blocking
        return self._firsts[levels] + (blocks[:, None] > self._cuts[levels]).sum(axis=1)

    def meetings(self) -> tuple[np.ndarray, np.ndarray]:
        """By seat 0's group and seat 1's: the chance that two hands share no card, and that times who wins, ± 1."""
        meets = np.empty((len(self._high), len(self._high)), np.float32)
        write_card_removal(self._held[0], self._held[1].T.copy(), meets)
        high, low = (np.sign(levels[:, None] - levels) for levels in (self._high, self._low))
        return meets, meets * np.where(self._low[:, None] | self._low, (high + low) / 2, high).astype(np.float32)

    def _levels(self, hands: RankedRange) -> np.ndarray:
        high, low = self._high_edges.searchsorted(hands.high, "right"), self._low_edges.searchsorted(hands.low, "right")
        return high * (len(self._low_edges) + 1) + low


class _GroupPayoffs(NamedTuple):
    """One seat's. They are counted from what the last leaf's tie pays, which changes no choice."""

    folds: int
    stakes: np.ndarray
    ties: np.ndarray | None
    """At the showdowns, if rake makes them differ."""


class GroupShowdowns:
    """`Showdowns` between groups. It ignores odd chips."""

    def __init__(self, groups: HandGroups, weights: list[np.ndarray]) -> None:
        self.weights, (meets, leads) = weights, groups.meetings()
        self._matrices = (meets.T.copy(), leads.T.copy()), (meets, -leads)

    def payoffs(self, leaves: PublicStates) -> list[_GroupPayoffs]:
        folds, by_seat = int(np.count_nonzero(leaves.live != 0b11)), []
        for whole in HeadsUpShowdowns.payoffs(leaves)[:, :, WHOLE]:
            ties = (whole[:, WIN] + whole[:, LOSE]) / 2
            ties[:folds] = ties[-1]
            stakes, ties = (each.astype(np.float32)[:, None] for each in (whole[:, WIN] - ties, ties - ties[-1]))
            by_seat.append(_GroupPayoffs(folds, stakes, ties[folds:] if leaves.rules.rake and ties.any() else None))
        return by_seat

    def values(self, seat: int, reaches: Sequence[np.ndarray], payoffs: _GroupPayoffs) -> np.ndarray:
        (reach,), (meets, leads), (folds, stakes, ties) = reaches, self._matrices[seat], payoffs
        values = np.empty_like(reach)
        np.matmul(reach[:folds], meets, out=values[:folds])
        np.matmul(reach[folds:], leads, out=values[folds:])
        values *= stakes
        if ties is not None:
            values[folds:] += reach[folds:] @ meets * ties
        return values


def _edges(values: np.ndarray, weights: np.ndarray, levels: int) -> np.ndarray:
    """The least value of each level but the lowest."""
    ends = np.bincount(values, weights).cumsum()
    return np.union1d(ends.searchsorted(np.arange(1, levels) / levels * ends[-1]), np.unique(values)[-_TOP_LEVELS:])

"""The groups of hands that a search gives one strategy each. Any holding, sampled or not, falls into one."""

from typing import Protocol

import numpy as np

from omaha_agents.belief.cards import card_flags
from omaha_agents.belief.ranges import RankedRange, evenly_spaced, ranked
from omaha_agents.search.ranges import Sample

_HI_LO_LEVELS, _TOP_LEVELS = (18, 4), 3  # of high and low, by the ranges' weight; and the best few are kept apart
_SPLITS_IN_ALL, _MOST_SPLITS = 100, 6
_STRONG_POWER = 4
_CLUSTERS, _CLUSTERING_ROUNDS = 64, 3
_STEPS = 255  # of a profile. Whole numbers keep its sums exact in any order


class Groups(Protocol):
    high: np.ndarray
    low: np.ndarray
    """By river and group. Larger values win, and a low of 0 is none."""

    def of(self, holdings: np.ndarray) -> np.ndarray:
        """The group of each."""


def groups_for(sample: Sample, weights: np.ndarray, hi_lo: bool) -> Groups:
    """Hands with more of the `weights` are told apart more finely."""
    is_sampled_river = len(sample.rivers) == 1 and not sample.is_listed
    return (StrengthGroups if is_sampled_river else ProfileGroups)(sample, weights, hi_lo)


class StrengthGroups:
    """On a river: by strength, and then by the strong hands that they block. High hands in a group are all equal."""

    def __init__(self, sample: Sample, weights: np.ndarray, hi_lo: bool) -> None:
        self._board, self._hi_lo = int(sample.rivers[0]), hi_lo
        hands = RankedRange.of(sample.hands.holdings, self._board, hi_lo)
        self._high_edges = _edges(hands.high, weights, _HI_LO_LEVELS[0]) if hi_lo else np.unique(hands.high)[1:]
        self._low_edges = np.empty(0)
        if hands.low.any():
            self._low_edges = np.union1d(_edges(hands.low, weights * (hands.low > 0), _HI_LO_LEVELS[1]), [1])
        cards, levels = card_flags(hands.holdings).astype(float), self._levels(hands)
        strong = weights * np.bincount(hands.high, weights).cumsum()[hands.high] ** _STRONG_POWER
        self._blocking = np.rint(2**20 * (strong @ cards) / strong.sum())  # whole, so that sums are exact in any order

        # Each level of strength is split by how much its hands block, and a common level into more groups.
        count, blocks = (len(self._high_edges) + 1) * (len(self._low_edges) + 1), cards @ self._blocking
        wanted = np.bincount(levels, weights, count) * _SPLITS_IN_ALL * (not hi_lo)
        splits = np.rint(wanted).clip(1, _MOST_SPLITS).astype(int)
        self._firsts, self._cuts = splits.cumsum() - splits, np.full((count, _MOST_SPLITS - 1), np.inf)
        for level in np.flatnonzero(splits > 1).tolist():
            own, parts = np.sort(blocks[levels == level]), splits[level]
            self._cuts[level, : parts - 1] = own[np.arange(1, parts) * (len(own) - 1) // parts]
        self.high, self.low = np.divmod(np.repeat(np.arange(count), splits)[None], len(self._low_edges) + 1)

    def of(self, holdings: np.ndarray) -> np.ndarray:
        levels = self._levels(RankedRange.of(holdings, self._board, self._hi_lo))
        return self._firsts[levels] + ((card_flags(holdings) @ self._blocking)[:, None] > self._cuts[levels]).sum(1)

    def _levels(self, hands: RankedRange) -> np.ndarray:
        high, low = self._high_edges.searchsorted(hands.high, "right"), self._low_edges.searchsorted(hands.low, "right")
        return high * (len(self._low_edges) + 1) + low


class ProfileGroups:
    """By a hand's *profile*: how strong it is on each river. A listed hand is a group, and others are clustered."""

    def __init__(self, sample: Sample, weights: np.ndarray, hi_lo: bool) -> None:
        self._rivers, self._hi_lo, holdings = sample.rivers, hi_lo, sample.hands.holdings
        self._listed = holdings if sample.is_listed else holdings[:0]
        values = self._values(holdings)
        self._ladders = np.sort(values, axis=1)
        self._centres = profiles = self._profiles(values)
        if not sample.is_listed:
            self._cluster(profiles, weights)
            members = self._nearest(profiles)
            self._centres = self._centres[np.unique(members)]
            values = np.column_stack(
                [_medians(values[:, members == group], len(self._rivers)) for group in np.unique(members)]
            )
        self.high, self.low = values[: len(self._rivers)], values[-len(self._rivers) :] * hi_lo

    def of(self, holdings: np.ndarray) -> np.ndarray:
        groups = self._listed.searchsorted(holdings)
        if (is_new := np.append(self._listed, 0)[groups] != holdings).any():
            groups[is_new] = self._nearest(self._profiles(self._values(holdings[is_new])))
        return groups

    def _values(self, holdings: np.ndarray) -> np.ndarray:
        """By river and holding: the highs, and in hi-lo then the lows. They are 0 where it holds the river's card."""
        halves = ranked(holdings * (holdings & self._rivers[:, None] == 0), self._rivers, self._hi_lo)
        return np.vstack(halves[: 1 + self._hi_lo])

    def _profiles(self, values: np.ndarray) -> np.ndarray:
        """By holding. The top is spread out, and a card that it holds itself counts as its average one."""
        places = np.array(
            [ladder.searchsorted(own, "right") for ladder, own in zip(self._ladders, values, strict=True)]
        )
        strengths = (places / self._ladders.shape[1] * (values > 0)) ** 2
        by_half, can_come = strengths.reshape(-1, len(self._rivers), values.shape[1]), values[: len(self._rivers)] > 0
        usual = by_half.sum(axis=1, keepdims=True) / np.maximum(can_come.sum(axis=0), 1)
        return np.rint(_STEPS * np.where(can_come, by_half, usual)).reshape(values.shape).T.astype(np.float32)

    def _cluster(self, profiles: np.ndarray, weights: np.ndarray) -> None:
        """K-means, from hands of every strength."""
        order = np.argsort(profiles.sum(axis=1), kind="stable")
        self._centres = profiles[order[evenly_spaced(np.sqrt(weights)[order], _CLUSTERS)]]
        for _ in range(_CLUSTERING_ROUNDS):
            members = (self._nearest(profiles) == np.arange(len(self._centres))[:, None]) * weights
            members = members[members.any(axis=1)]
            self._centres = np.rint(members @ profiles / members.sum(axis=1, keepdims=True)).astype(np.float32)

    def _nearest(self, profiles: np.ndarray) -> np.ndarray:
        return (np.square(self._centres).sum(axis=1) - 2 * profiles @ self._centres.T).argmin(axis=1)


def _medians(values: np.ndarray, rivers: int) -> np.ndarray:
    """Of each row of `_values`, over the hands that do not hold that river's card."""
    holding = np.resize((values[:rivers] == 0).sum(axis=1), len(values))
    return np.sort(values, axis=1)[np.arange(len(values)), (values.shape[1] - 1 + holding) // 2]


def _edges(values: np.ndarray, weights: np.ndarray, levels: int) -> np.ndarray:
    """The least value of each level but the lowest."""
    ends = np.bincount(values, weights).cumsum()
    return np.union1d(ends.searchsorted(np.arange(1, levels) / levels * ends[-1]), np.unique(values)[-_TOP_LEVELS:])

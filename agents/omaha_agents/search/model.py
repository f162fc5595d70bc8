"""Two ranges by group, and what they win from each other.

Its arrays are by *column*: a river and a group, with each river's groups together. Odd chips are ignored.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from omaha_agents.belief.cards import card_flags
from omaha_agents.belief.runouts import pool_runouts
from omaha_agents.belief.states import PublicStates
from omaha_agents.search.groups import groups_for
from omaha_agents.search.kernels import write_card_removal
from omaha_agents.search.ranges import Sample


class Model:
    def __init__(self, sample: Sample, ranges: np.ndarray, seats: tuple[int, int], hi_lo: bool) -> None:
        """`ranges` weigh the sample's hands for each of the two `seats`."""
        self.sample, self.seats, self.groups = sample, seats, groups_for(sample, ranges.mean(axis=0), hi_lo)
        self._members, self.size = self.groups.of(sample.hands.holdings), self.groups.high.shape[1]
        """How many groups there are."""
        totals = [np.bincount(self._members, own, self.size) for own in ranges]
        self._shares = [
            own / np.maximum(total[self._members], 1e-300) for own, total in zip(ranges, totals, strict=True)
        ]
        self.weights = [np.tile(total.astype(np.float32), len(sample.rivers)) for total in totals]
        """By seat and column."""

    def averaged(self, seat: int, by_hand: np.ndarray) -> np.ndarray:
        """Rows with a number for each of the sample's hands, as means over the seat's range in each group."""
        shares = np.zeros((len(self._members), self.size), np.float32)
        shares[np.arange(len(shares)), self._members] = self._shares[seat]
        return by_hand.astype(np.float32) @ shares

    def pool(self, street: int, array: np.ndarray, rows: np.ndarray) -> None:
        """As `Runouts.pool`. Only the turn is pooled, where all rivers look alike."""
        pool_runouts(array, rows, len(self.sample.rivers), len(self.sample.rivers))

    def meetings(self) -> tuple[np.ndarray, np.ndarray]:
        """By river, the first seat's group and the second's: the chance of all three, and that times who wins, ± 1."""
        first, second = (self.averaged(seat, card_flags(self.sample.hands.holdings).T) for seat in (0, 1))
        write_card_removal(first.T.copy(), second, apart := np.empty((self.size, self.size), np.float32))
        rivers = card_flags(self.sample.rivers).astype(np.float32)
        left = (1 - rivers @ first).clip(0)[:, :, None] * (1 - rivers @ second).clip(0)[:, None]
        left *= self.sample.counts[:, None, None]
        meets = apart * left / np.maximum(left.sum(axis=0), 1e-6)
        levels = self.groups.high.astype(np.float32), self.groups.low.astype(np.float32)
        high, low = (np.sign(each[:, :, None] - each[:, None]) for each in levels)
        if (has_low := self.groups.low > 0).any():
            high = np.where(has_low[:, :, None] | has_low[:, None], (high + low) / 2, high)
        return meets, meets * high


class _Payoffs(NamedTuple):
    """One seat's. Without rake they are counted from what a tie pays, which is the same in every tree of a hand."""

    folds: int
    stakes: np.ndarray
    ties: np.ndarray | None
    """At the showdowns, if rake makes them differ."""


class GroupShowdowns:
    """`Showdowns` in a model, with these `weights` at the root."""

    def __init__(self, model: Model, weights: list[np.ndarray]) -> None:
        self.weights, self._seats, (meets, leads) = weights, model.seats, model.meetings()
        self._matrices = (meets.swapaxes(1, 2), leads.swapaxes(1, 2)), (meets, -leads)

    def payoffs(self, leaves: PublicStates) -> list[_Payoffs]:
        folds, by_seat = sum(live.bit_count() == 1 for live in leaves.live.tolist()), []
        winners = (np.arange(leaves.rules.players) == np.array(self._seats)[:, None]) + 1
        paid = leaves.payoffs(winners, 0 * winners)[0]
        for place, seat in enumerate(self._seats):
            ties = paid[seat].mean(axis=1)
            ties[:folds] = usual = 0 if leaves.rules.rake else ties[-1]
            stakes, ties = (each.astype(np.float32)[:, None] for each in (paid[seat, :, place] - ties, ties - usual))
            by_seat.append(_Payoffs(folds, stakes, ties[folds:] if ties.any() else None))
        return by_seat

    def values(self, seat: int, reaches: Sequence[np.ndarray], payoffs: _Payoffs) -> np.ndarray:
        (meets, leads), (folds, stakes, ties) = self._matrices[seat], payoffs
        values = np.empty_like(reaches[0])
        reach, out = (each.reshape(len(each), len(meets), -1).swapaxes(0, 1) for each in (reaches[0], values))
        np.matmul(reach[:, :folds], meets, out=out[:, :folds])
        np.matmul(reach[:, folds:], leads, out=out[:, folds:])
        values *= stakes
        if ties is not None:
            out[:, folds:] += reach[:, folds:] @ meets * ties
        return values

    def met(self, seat: int) -> np.ndarray:
        """By group: how much of the other seat's range can be dealt beside it."""
        meets = self._matrices[seat][0]
        return self.weights[1 - seat][: meets.shape[1]] @ meets.sum(axis=0)

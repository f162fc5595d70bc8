"""Holding the agent's whole range at a decision against what the price allows, and pricing the difference.

That a line makes money is no leak: the best strategy, too, loses the hands that it folds. A habit counts only as far
as its rate is off the mark. Its cost is what the agent would have saved by moving just that excess, with the hands
most fit for it, against the cards that the exploiter really held and if nobody bet again.
"""

import enum
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from omaha_agents.belief.kinds import by_equity
from omaha_agents.belief.readers import equities_of
from omaha_agents.evaluation.best_response.luck import AgentMoves
from omaha_agents.evaluation.best_response.ranges import RangeSamples, Views
from omaha_env import ActionMenu
from omaha_env.kernels import PREFLOP, RIVER

_HOLDINGS, _RUNOUTS = 16, 4
_STRONG_CHECKS = 0.5  # the part of its strong hands that may check behind
_VALUE_BET = 0.5  # of the pot


class Habit(enum.IntEnum):
    OVERFOLDING, OVERCALLING, OVERBLUFFING, UNDERBLUFFING, MISSED_VALUE = range(5)


class Excess(NamedTuple):
    """One habit, with a row for each decision. Weights are parts of the agent's range there."""

    habit: Habit
    base: np.ndarray
    """The weight that the habit's rate is a part of. It is 0 where the habit cannot show."""
    rate: np.ndarray
    mark: np.ndarray
    moved: np.ndarray
    equity: np.ndarray
    """Of the weight that was moved, against the exploiter's hand."""
    price: np.ndarray
    cost: np.ndarray
    """In big blinds."""
    clarity: np.ndarray
    """How well the true hand shows the habit, or -inf if it does not."""


class DecisionRanges:
    """A few equally likely holdings at each decision, weakest first, and among them the true hand with no weight."""

    def __init__(self, views: Views, decisions: AgentMoves) -> None:
        spots, (actions, sample, answers) = views.spots, decisions
        self._spots, self._seats, self._actions, count = spots, views.seats, actions, len(actions)
        copies = sample.resampled(np.full(count, _HOLDINGS), np.full(count, 0.5)).astype(np.int64)
        drawn = np.arange(len(copies)).repeat(copies).reshape(count, _HOLDINGS)
        members = np.column_stack([sample.owners.searchsorted(spots.rows), drawn])
        ranges = RangeSamples(*(part[members.ravel()] for part in sample))
        strengths = equities_of(spots.rules, ranges.holdings, spots.board_sets[ranges.owners])[0][:, 0]
        shares = ranges.shares(views, np.full(count, _RUNOUTS * (_HOLDINGS + 1)), views.holes + spots.depth)[0]

        order = strengths.reshape(members.shape).argsort(axis=1, kind="stable")
        self._strengths, self._equities, members = (
            np.take_along_axis(each.reshape(order.shape), order, axis=1) for each in (strengths, 1 - shares, members)
        )
        self._is_true, chances = order == 0, answers[members] * (order > 0)[..., None] / _HOLDINGS
        self._folds, self._calls = chances[..., ActionMenu.FOLD], chances[..., ActionMenu.CALL]
        self._raises = chances[..., ActionMenu.LEAST :].sum(axis=2)
        self._sizes = chances[..., ActionMenu.LEAST :].sum(axis=1)

    def excesses(self, risks: np.ndarray) -> Iterator[Excess]:
        """`risks` are what the exploiter's last move put in."""
        yield from self._of_defence(risks)
        yield from self._of_attack()

    def _of_defence(self, risks: np.ndarray) -> Iterator[Excess]:
        stakes, folds = self._spots.stakes, self._folds.sum(axis=1)
        base, price = (stakes.to_call > 0) * 1.0, _over(stakes.to_call, stakes.prize)
        # Beyond this a bluff wins with any cards. Before the flop no cards are hopeless, and the price is the mark.
        mark = np.where(self._spots.streets == PREFLOP, price, _over(risks, stakes.pot - stakes.to_call))
        gains = self._equities * stakes.prize[:, None] - stakes.to_call[:, None]
        folded, called = self._actions == ActionMenu.FOLD, self._actions == ActionMenu.CALL
        yield self._excess(Habit.OVERFOLDING, base, folds, mark, price, self._folds, folds - mark, gains, folded)
        yield self._excess(
            Habit.OVERCALLING, base, 1 - folds, 1 - mark, price, self._calls, mark - folds, -gains, called
        )

    def _of_attack(self) -> Iterator[Excess]:
        spots, stakes, sizes = self._spots, self._spots.stakes, self._spots.raise_sizes
        is_strong, is_weak = by_equity(self._strengths, self._strengths[:, _HOLDINGS // 2, None]).values()
        raising, is_free = self._raises.sum(axis=1), stakes.to_call == 0
        size, bluffs = _over((self._sizes * sizes).sum(axis=1), raising), self._raises * is_weak
        mark, weak = _over(size, stakes.pot + 2 * size), bluffs.sum(axis=1)
        rate, extra = _over(weak, raising), weak - (raising - weak) * mark / (1 - mark)
        meek = self._equities * stakes.prize[:, None] - stakes.to_call[:, None]
        gains = self._worth_of_raising(size, self._raises) - np.where(
            (is_free | (spots.streets == PREFLOP))[:, None], meek, 0
        )
        raised, checked = self._actions >= ActionMenu.LEAST, self._actions == ActionMenu.CALL
        yield self._excess(Habit.OVERBLUFFING, raising, rate, mark, mark, bluffs, extra, -gains, raised)
        base = raising * is_free * (spots.streets == RIVER)  # before it, draws are bluffs that do not look weak
        yield self._excess(Habit.UNDERBLUFFING, base, rate, mark, mark, self._calls * is_weak, -extra, gains, checked)

        is_last = is_free & (spots.streets > PREFLOP) & (spots.actors == spots.buttons) & (sizes.max(axis=1) > 0)
        checks, strong = (each * is_strong for each in (self._calls, self._calls + self._raises))
        base, mark = strong.sum(axis=1) * is_last, np.full(len(size), _STRONG_CHECKS)
        size = np.minimum(np.maximum(_VALUE_BET * stakes.pot, sizes[:, 0]), sizes.max(axis=1))
        rate, gains = _over(checks.sum(axis=1), base), self._worth_of_raising(size, self._calls + self._raises) - meek
        yield self._excess(Habit.MISSED_VALUE, base, rate, mark, mark, checks, (rate - mark) * base, gains, checked)

    def _worth_of_raising(self, size: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """To each holding, beyond folding, if the exploiter calls when it has the odds against those `weights`."""
        stakes, size = self._spots.stakes, size[:, None]
        prize, owed = stakes.prize[:, None], stakes.to_call[:, None]
        theirs = 1 - _over((weights * self._equities).sum(axis=1), weights.sum(axis=1))[:, None]
        is_called = theirs * (prize + 2 * size) > size
        return np.where(is_called, self._equities * (prize + 2 * size) - size, prize) - owed

    def _excess(
        self,
        habit: Habit,
        base: np.ndarray,
        rate: np.ndarray,
        mark: np.ndarray,
        price: np.ndarray,
        movable: np.ndarray,
        amount: np.ndarray,
        savings: np.ndarray,
        is_shown: np.ndarray,
    ) -> Excess:
        """Move an `amount` of the `movable` weight. `is_shown` is where the true hand took the action in question."""
        best_first = habit in (Habit.OVERFOLDING, Habit.MISSED_VALUE)
        reached = movable.cumsum(axis=1)
        room = (amount * (base > 0))[:, None] - (reached[:, -1:] - reached if best_first else reached - movable)
        moved = room.clip(0, movable)
        saved, strength, had_room = (each[self._is_true] for each in (savings, self._strengths, room > 0))
        clarity = _over(saved, self._spots.stakes.pot).clip(max=0.5) + (strength if best_first else -strength)
        weight, cost = moved.sum(axis=1), (moved * savings).sum(axis=1)
        equity = _over((moved * self._equities).sum(axis=1), weight)
        clarity = np.where(is_shown & (base > 0), clarity + 2 * (had_room & (saved > 0) & (cost > 0)), -np.inf)
        return Excess(habit, base, rate, mark, weight, equity, price, cost, clarity)


def _over(parts: np.ndarray, wholes: np.ndarray) -> np.ndarray:
    return np.divide(parts, wholes, out=np.zeros(len(parts)), where=wholes > 0)

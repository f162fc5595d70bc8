"""Runs of hands between the same players, at any number of tables."""

import copy
from typing import Self

import numpy as np

from omaha_env.checks import flag, whole_number
from omaha_env.engine import many_tables
from omaha_env.game.rules import Rules
from omaha_env.limits import MAX_CHIPS, MAX_SESSION_HANDS
from omaha_env.pickling import OwnsArrays


class Sessions(OwnsArrays):
    """Each has up to `hands` hands. Methods take the engine's records, and the `rows` to work on.

    With `carry_stacks`, a busted player buys in again for the first hand's stack, or without `rebuy` leaves.
    """

    def __init__(self, rules: Rules, count: int, hands: int, rebuy: bool, carry_stacks: bool) -> None:
        self.hands = whole_number("session_hands", hands, 1, MAX_SESSION_HANDS)
        self._rebuy, self._carry = flag("rebuy", rebuy), flag("carry_stacks", carry_stacks) and not rules.start
        self._rules, self._players = rules, rules.players
        self.buy_ins = np.zeros((count, rules.players), np.int64)
        self.played = np.zeros(count, np.int64)
        """The hands that each session had before its current one."""

    def deepest_stack(self, buy_in: int) -> int:
        """The most chips that one seat can come to hold."""
        if not self._carry:
            return buy_in
        rebuys = (self.hands - 1) * (self._players - 1) if self._rebuy else 0
        if (deepest := buy_in * (self._players + rebuys)) > MAX_CHIPS:
            raise ValueError(
                f"in this session one stack could grow to {deepest:,} chips, over the limit of {MAX_CHIPS:,}: "
                "use smaller stacks or fewer hands"
            )
        return deepest

    def copy(self, rows: np.ndarray) -> Self:
        twin = copy.copy(self)
        twin.buy_ins, twin.played = self.buy_ins[rows], self.played[rows]
        return twin

    def start(self, records: np.ndarray, rows: np.ndarray) -> None:
        """Count the hands that have just been dealt as the first."""
        self.buy_ins[rows], self.played[rows] = starting_stacks(records, rows), 0

    def stacks_after(self, records: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """For the hands that follow these finished ones, with 0 for those who have left."""
        if not self._carry:
            return self.buy_ins[rows]
        payoffs = np.empty((len(rows), self._players))
        many_tables.payoffs(records, rows, 0, 1.0, payoffs)
        stacks = starting_stacks(records, rows) + payoffs.astype(np.int64)
        return np.where(stacks > 0, stacks, self.buy_ins[rows] * self._rebuy)

    def deal_on(self, records: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Follow these finished hands, and say where: not where the hands have run out or one player is left.

        The blinds may finish a new hand at once.
        """
        stacks = self.stacks_after(records, rows)
        goes_on = (self.played[rows] + 1 < self.hands) & (np.count_nonzero(stacks, axis=1) > 1)
        many_tables.deal_on(records, self._rules._forced, rows[goes_on], stacks[goes_on])
        self.played[rows[goes_on]] += 1
        return goes_on


def starting_stacks(records: np.ndarray, rows: np.ndarray) -> np.ndarray:
    stacks = np.empty((len(rows), records[0]["rules"]["players"]), np.int64)
    many_tables.starting_stacks(records, rows, stacks)
    return stacks

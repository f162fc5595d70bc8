"""What is kept of a batch of hands once they have been played."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from omaha_agents.evaluation.schedule import Log, Schedule
from omaha_env.game.dealer import Dealer
from omaha_env.game.sessions import starting_stacks


class Turn(NamedTuple):
    """One decision in each of several hands."""

    rows: np.ndarray
    seats: np.ndarray
    streets: np.ndarray
    facing_bet: np.ndarray
    may_raise: np.ndarray
    orders: np.ndarray
    slips: np.ndarray
    """Whether the order stands in for an illegal answer."""

    @classmethod
    def before(cls, dealer: Dealer, rows: np.ndarray) -> Self:
        """With the orders and the slips still to be filled in."""
        prices, streets = dealer.prices(rows), dealer.records["street"][rows]
        blanks = np.empty(len(rows), np.int64), np.zeros(len(rows), bool)
        return cls(rows, dealer.actors(rows), streets, prices[:, 0] > 0, prices[:, 1] > 0, *blanks)


class Played(NamedTuple):
    """Finished hands, a row for each."""

    numbers: np.ndarray
    turns: list[Turn]
    records: np.ndarray
    """The engine's, as the hands ended."""
    payoffs: np.ndarray
    """In chips, by seat."""
    values: np.ndarray
    """The payoffs less luck."""
    rerun_decisions: int
    rerun_rake: np.ndarray | None = None
    """With rake and reruns: what each seat paid, as a mean over the same lines as `values`."""

    def logs(self, schedule: Schedule, rows: np.ndarray) -> list[Log]:
        stacks = starting_stacks(self.records, rows).tolist() if schedule.carry_stacks else [None] * len(rows)
        return list(map(Log, self.numbers[rows].tolist(), orders_of(self.turns, rows), stacks))


def orders_of(turns: Sequence[Turn], rows: np.ndarray) -> list[list[int]]:
    """The moves made in each of these hands."""
    logs: dict[int, list[int]] = {row: [] for row in rows.tolist()}
    if turns:
        hands, orders = (np.concatenate([getattr(turn, name) for turn in turns]) for name in ("rows", "orders"))
        wanted = np.isin(hands, rows)
        for row, order in zip(hands[wanted].tolist(), orders[wanted].tolist(), strict=True):
            logs[row].append(order)
    return list(logs.values())

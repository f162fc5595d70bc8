"""What is kept of a batch of hands once they have been played."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from omaha_agents.evaluation.schedule import Log, Schedule
from omaha_agents.play.loop import Turn
from omaha_env.game.dealer import Dealer
from omaha_env.game.sessions import starting_stacks
from omaha_env.kernels import as_bytes, empty_records


class PlayedTurn(NamedTuple):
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
    def of(cls, dealer: Dealer, turn: Turn) -> Self:
        """Before the turn is carried out."""
        prices, slips = dealer.prices(turn.rows), np.zeros(len(turn.rows), bool)
        for places, choices, columns in turn.draws:
            if choices.slips is not None:
                slips[places] = choices.slips[np.arange(len(places)), columns]
        streets = dealer.records["street"][turn.rows]
        return cls(turn.rows, turn.seats, streets, prices[:, 0] > 0, prices[:, 1] > 0, turn.orders, slips)


class Played(NamedTuple):
    """Finished hands, a row for each."""

    numbers: np.ndarray
    turns: list[PlayedTurn]
    records: np.ndarray
    """The engine's, as the hands ended."""
    payoffs: np.ndarray
    """In chips, by seat."""
    values: np.ndarray
    """The payoffs less luck."""
    rerun_decisions: int = 0
    rerun_rake: np.ndarray | None = None
    """With rake and reruns: what each seat paid, as a mean over the same lines as `values`."""
    luck_terms: np.ndarray | None = None
    """By hand, seat and term: the luck that is still in `values`, until its weights have been fitted."""

    @classmethod
    def joined(cls, schedule: Schedule, parts: Sequence["Played"]) -> "Played":
        """The hands of sessions, which have no reruns, in the order of their numbers."""
        if len(parts) == 1:
            return parts[0]
        numbers, payoffs, values = (
            np.concatenate([getattr(part, name) for part in parts]) for name in ("numbers", "payoffs", "values")
        )
        order, records, turns = numbers.argsort(), empty_records(schedule.rules, len(numbers)), list[PlayedTurn]()
        for part in parts:
            rows = part.numbers - numbers[0]
            as_bytes(records)[rows] = as_bytes(part.records)
            turns += [turn._replace(rows=rows[turn.rows]) for turn in part.turns]
        terms = [part.luck_terms for part in parts if part.luck_terms is not None]
        luck_terms = np.concatenate(terms)[order] if terms else None
        return cls(numbers[order], turns, records, payoffs[order], values[order], luck_terms=luck_terms)

    def logs(self, schedule: Schedule, rows: np.ndarray) -> list[Log]:
        stacks = starting_stacks(self.records, rows).tolist() if schedule.carry_stacks else [None] * len(rows)
        return list(map(Log, self.numbers[rows].tolist(), orders_of(self.turns, rows), stacks))


def orders_of(turns: Sequence[PlayedTurn], rows: np.ndarray) -> list[list[int]]:
    """The moves made in each of these hands."""
    logs: dict[int, list[int]] = {row: [] for row in rows.tolist()}
    if turns:
        hands, orders = (np.concatenate([getattr(turn, name) for turn in turns]) for name in ("rows", "orders"))
        wanted = np.isin(hands, rows)
        for row, order in zip(hands[wanted].tolist(), orders[wanted].tolist(), strict=True):
            logs[row].append(order)
    return list(logs.values())

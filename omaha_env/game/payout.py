"""A hand's pots as the engine cuts and pays them, on one board or several."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import TypeAlias

import numpy as np

from omaha_env.cards import card_set, parse_cards
from omaha_env.engine import one_table
from omaha_env.engine.pots import SHOWDOWN
from omaha_env.engine.state import MAX_SEATS
from omaha_env.game.moves import Pot

Board: TypeAlias = tuple[str, ...]


@cache
def seats_in(seats: int) -> tuple[int, ...]:
    return tuple(seat for seat in range(MAX_SEATS) if seats >> seat & 1)


def clockwise(seats: int, first: int) -> list[int]:
    """A set of seats in turn from `first`."""
    before = seats & (1 << first) - 1
    return [*seats_in(seats - before), *seats_in(before)]


def gathered_pots(table: np.ndarray) -> tuple[Pot, ...]:
    showdowns = np.zeros(1, SHOWDOWN)
    one_table.gather_pots(table, showdowns)
    pots = zip(showdowns["amount"][0].tolist(), showdowns["eligible"][0].tolist(), strict=True)
    return tuple(Pot(amount, seats_in(eligible), {}, {}) for amount, eligible in pots if amount)


def paid_pots(table: np.ndarray, boards: Sequence[Board]) -> tuple[tuple[Pot, ...], ...]:
    """By board, of which the first is the table's own."""
    return tuple(
        _paid_on(table, card_set(parse_cards(board)) if run else 0, run, len(boards))
        for run, board in enumerate(boards)
    )


def _paid_on(table: np.ndarray, board: int, run: int, runs: int) -> tuple[Pot, ...]:
    showdowns = np.frombuffer(bytearray(SHOWDOWN.itemsize), SHOWDOWN)
    won, winners = np.zeros((MAX_SEATS, 2, MAX_SEATS), np.int64), np.zeros((MAX_SEATS, 2), np.int64)
    one_table.itemise_pots(table, board, run, runs, showdowns, won, winners)
    count, pots = showdowns["pots"].item(), []
    columns = showdowns["amount"][0], showdowns["eligible"][0], won, winners
    for amount, eligible, (high, low), (highs, lows) in zip(*(each[:count].tolist() for each in columns), strict=True):
        halves = {seat: high[seat] for seat in seats_in(highs)}, {seat: low[seat] for seat in seats_in(lows)}
        pots.append(Pot(amount, seats_in(eligible), *halves))
    return tuple(pots)


def merged(by_board: Sequence[tuple[Pot, ...]]) -> tuple[Pot, ...]:
    return by_board[0] if len(by_board) == 1 else tuple(map(_whole_pot, zip(*by_board, strict=True)))


def _whole_pot(parts: Sequence[Pot]) -> Pot:
    high, low = Counter[int](), Counter[int]()
    for part in parts:
        high.update(part.high)
        low.update(part.low)
    return Pot(sum(part.amount for part in parts), parts[0].eligible, dict(high), dict(low))

"""A hand's pots as the engine cuts and pays them, on one board or several."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from omaha_env.checks import as_list, shown, whole_number
from omaha_env.engine import single
from omaha_env.engine.pots import SHOWDOWN
from omaha_env.engine.state import BOARD_CARDS, MAX_SEATS
from omaha_env.game.cards import CARD_NAMES, UNKNOWN, Cards, card_set, check_distinct, parse_cards
from omaha_env.game.moves import STREETS, Pot, board_sizes

if TYPE_CHECKING:
    from omaha_env.game.hand import Hand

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
    single.gather_pots(table, showdowns)
    pots = zip(showdowns["amount"][0].tolist(), showdowns["eligible"][0].tolist(), strict=True)
    return tuple(Pot(amount, seats_in(eligible), {}, {}) for amount, eligible in pots if amount)


def paid_pots(hand: "Hand", boards: Sequence[Board]) -> tuple[tuple[Pot, ...], ...]:
    """By board, of which the first is the hand's own."""
    return tuple(
        _paid_on(hand._table, card_set(parse_cards(board)) if run else 0, run, len(boards))
        for run, board in enumerate(boards)
    )


def _paid_on(table: np.ndarray, board: int, run: int, runs: int) -> tuple[Pot, ...]:
    showdowns = np.frombuffer(bytearray(SHOWDOWN.itemsize), SHOWDOWN)
    won, winners = np.zeros((MAX_SEATS, 2, MAX_SEATS), np.int64), np.zeros((MAX_SEATS, 2), np.int64)
    single.itemise_pots(table, board, run, runs, showdowns, won, winners)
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


def shared_cards(hand: "Hand") -> int:
    """How many board cards were face up when the betting ended."""
    return board_sizes(hand.rules.courchevel)[STREETS.index(hand.street)]


def further_boards(hand: "Hand", times: int, fixed: Sequence[Cards | None]) -> tuple[Board, ...]:
    """The boards after the first, for `Hand.run_out`."""
    shared = shared_cards(hand)
    if not hand.showdown_order or not (missing := BOARD_CARDS - shared):
        raise ValueError("a hand is run more than once only at a showdown, after betting that ended before the river")
    dealt = [card for cards in (*hand.holes, hand.board) for card in parse_cards(cards)]
    times = whole_number("with the cards left, times", times, 1, 1 + (len(CARD_NAMES) - len(dealt)) // missing)
    if (listed := as_list(fixed)) is None or len(listed) >= times:
        raise ValueError(f"boards must be a list of at most {times - 1}, for those after the first, not {shown(fixed)}")
    wanted = [parse_cards(cards, allow_unknown=True) for cards in [*listed, *[None] * (times - 1 - len(listed))]]
    if any(len(cards) > missing for cards in wanted):
        raise ValueError(f"the boards share their first {shared} cards, so give only the other {missing} of each")
    check_distinct(dealt, *wanted)
    rng = np.random.default_rng([hand._field("key"), hand._field("hand_number"), times])
    deck = iter(rng.permutation(sorted({*range(len(CARD_NAMES))}.difference(dealt, *wanted))))
    places = ([*cards, *[UNKNOWN] * missing][:missing] for cards in wanted)
    return tuple(
        (*hand.board[:shared], *(CARD_NAMES[next(deck) if card == UNKNOWN else card] for card in cards))
        for cards in places
    )

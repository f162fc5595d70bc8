"""What one seat sees, as numbers. Of the hidden cards, this reads that seat's own and no others."""

import numpy as np

from omaha_env.engine.betting import Prices, prices_for
from omaha_env.engine.bits import CARDS, has, lowest, next_seat, without_lowest
from omaha_env.engine.compiling.jit import Record, compiled, inlined, numbers_from
from omaha_env.engine.compiling.logarithms import logarithms
from omaha_env.engine.state import STREETS, chips_in, place_of, seat_at, shown_seats
from omaha_env.engine.turns import write_turns

CARD_FIELDS = ("hole", "flop", "turn", "river", "exposed")
SEAT_FIELDS = ("button", "actor", "live", "all_in", "stacks", "bets", "invested")
SINGLE_FIELDS = ("big_blind", "pot", "to_call", "pot_odds", "least_raise", "most_raise")
HISTORY_FIELDS = ("paid", "first_raise", "last_raise", "raises", "checked")
STAKE_FIELDS = (
    *("pot_size", "stack_to_pot", "facing_bet", "call_to_pot", "least_to_pot", "most_to_pot"),
    *("round_raises", "rival_raises", "acts_last"),
)
DETAIL_FIELDS = ("turn_calls", "turn_raises", "folded", "shown")
WIDEST = 4
"""The stakes and scaled features lie within this of 0. Networks learn sooner from them than from tiny numbers."""

_FIELDS = (*CARD_FIELDS, "street", *SEAT_FIELDS, *SINGLE_FIELDS, *HISTORY_FIELDS, *STAKE_FIELDS, *DETAIL_FIELDS)
OFFSETS = np.dtype([(name, np.uint16) for name in _FIELDS], align=True)
"""Where each field starts in the vector. One that a layout lacks is at 0, so `at.shown` tells of the details."""

_FLAGS = np.array([0, 1], np.float32)
_RAISE_COUNTS = (np.arange(256) / np.arange(1, 257)).astype(np.float32)
_BUTTON, _ACTOR, _LIVE, _ALL_IN, _STACKS, _BETS, _INVESTED = range(len(SEAT_FIELDS))
_BIG_BLIND, _POT, _TO_CALL, _POT_ODDS, _LEAST_RAISE, _MOST_RAISE = range(len(SINGLE_FIELDS))
_POT_SIZE, _STACK_TO_POT, _FACING_BET, _CALL_TO_POT, _LEAST_TO_POT, _MOST_TO_POT = range(6)
_ROUND_RAISES, _RIVAL_RAISES, _ACTS_LAST = range(6, len(STAKE_FIELDS))
_PAID, _FIRST_RAISE, _LAST_RAISE, _RAISES, _CHECKED = range(0, STREETS * len(HISTORY_FIELDS), STREETS)


@inlined
def write_observation(table: Record, observer: int, at: Record, out: np.ndarray) -> None:
    """Fill the plain fields of a zeroed vector."""
    write_priced_observation(table, observer, prices_for(table, observer), at, out)


@compiled
def write_whole_observation(table: Record, turns: Record, observer: int, at: Record, out: np.ndarray) -> None:
    """And the details too, if the layout has them."""
    prices = prices_for(table, observer)
    write_priced_observation(table, observer, prices, at, out)
    if at.shown:
        write_details(table, turns, observer, prices, at, out)
        finish_details(at, out)


@inlined
def write_priced_observation(table: Record, observer: int, prices: Prices, at: Record, out: np.ndarray) -> None:
    _write_cards(table, observer, at, out)
    singles, seats, history = numbers_from(out, at.big_blind), numbers_from(out, at.button), numbers_from(out, at.paid)
    if table.rules.players == 2:  # compiled apart, with every place a constant
        _write_prices(table, prices, 2, singles)
        _write_seats(table, observer, 2, seats, history)
    else:
        _write_prices(table, prices, table.rules.players + 0, singles)
        _write_seats(table, observer, table.rules.players + 0, seats, history)


@inlined
def _write_cards(table: Record, observer: int, at: Record, out: np.ndarray) -> None:
    hole, face_up, cards = table.seats[observer].hole, table.face_up, numbers_from(out, at.hole)
    while hole:
        cards[lowest(hole)] = 1
        hole = without_lowest(hole)
    if face_up:  # Writing zeros for the later cards is faster than branching on each street.
        for position in range(3):
            out[at.flop + table.board[position]] = _flag(position < face_up)
        out[at.turn + table.board[3]] = _flag(face_up > 3)
        out[at.river + table.board[4]] = _flag(face_up > 4)
    if table.rules.courchevel:
        out[at.exposed + table.board[0]] = 1
    out[at.street + np.uint8(table.street)] = 1


@inlined
def _write_prices(table: Record, prices: Prices, players: int, out: np.ndarray) -> None:
    (owed, least, most), pot, scale = prices, table.pot, table.scale
    out[_BIG_BLIND], out[_POT] = table.rules.big_blind * scale, pot * scale / players
    out[_TO_CALL], out[_POT_ODDS] = owed * scale, owed / max(pot + owed, 1)
    out[_LEAST_RAISE], out[_MOST_RAISE] = least * scale, most * scale


@inlined
def _write_seats(table: Record, observer: int, players: int, out: np.ndarray, history: np.ndarray) -> None:
    scale, street, live, all_in = table.scale, np.uint8(table.street), table.live, table.all_in
    for place in range(players):
        seat = seat_at(observer, place, players)
        player = table.seats[seat]
        out[_BUTTON * players + place] = _flag(seat == table.button)
        out[_ACTOR * players + place] = _flag(seat == table.actor)
        out[_LIVE * players + place] = _flag(has(live, seat))
        out[_ALL_IN * players + place] = _flag(has(all_in, seat))
        out[_STACKS * players + place] = player.stack * scale
        out[_BETS * players + place] = player.paid[street]
        out[_INVESTED * players + place] = chips_in(table, seat) * scale
    _write_street(table, observer, players, 0, history)
    for each in range(1, street + 1):
        _write_street(table, observer, players, each, history)


@inlined
def _write_street(table: Record, observer: int, players: int, street: int, out: np.ndarray) -> None:
    checked = table.checked[street]
    for place in range(players):
        seat, cell = seat_at(observer, place, players), street * players + place
        player = table.seats[seat]
        out[_PAID * players + cell] = player.paid[street]
        out[_FIRST_RAISE * players + cell] = player.first_raise[street]
        out[_LAST_RAISE * players + cell] = player.last_raise[street]
        out[_RAISES * players + cell] = _RAISE_COUNTS[table.raises[seat, street]]
        out[_CHECKED * players + cell] = _flag(has(checked, seat))


@inlined
def _flag(truth: bool) -> np.float32:
    """A cast would be compiled as a branch, which the processor cannot predict."""
    return _FLAGS[np.uint8(truth)]


@inlined
def write_details(table: Record, turns: Record, observer: int, prices: Prices, at: Record, out: np.ndarray) -> None:
    """What follows the hand features: the stakes against the pot, every move in order, and the cards shown.

    `finish_details` must follow.
    """
    stakes = numbers_from(out, at.pot_size)
    if table.rules.players == 2:
        _write_stakes(table, observer, prices, 2, stakes)
        write_turns(table, turns, observer, 2, at, out)
    else:
        _write_stakes(table, observer, prices, table.rules.players + 0, stakes)
        write_turns(table, turns, observer, table.rules.players + 0, at, out)
    seats = shown_seats(table) & ~(1 << observer)
    while seats:
        place = place_of(observer, lowest(seats), table.rules.players + 0)
        hole, start = table.seats[lowest(seats)].hole, at.shown + (place - 1) * CARDS
        while hole:
            out[start + lowest(hole)] = 1
            hole = without_lowest(hole)
        seats = without_lowest(seats)


@inlined
def finish_details(at: Record, out: np.ndarray) -> None:
    """Take the logarithms. They are slow to come, so a batch takes them in a loop of their own, where they overlap."""
    pot, behind = logarithms((out[at.pot_size], out[at.stack_to_pot]))
    out[at.pot_size], out[at.stack_to_pot] = _capped(pot - np.float32(2)), _capped(behind - np.float32(2))


@inlined
def _write_stakes(table: Record, observer: int, prices: Prices, players: int, out: np.ndarray) -> None:
    player, (owed, least, most) = table.seats[observer], prices
    pot, deepest_rival, round_raises, rival_raises = owed, 0, 0, 0
    matched = chips_in(table, observer) + owed if owed else table.pot
    for place in range(players):
        seat, raises = seat_at(observer, place, players), 0
        is_rival = (place > 0) & has(table.live, seat)
        for street in range(STREETS):
            raises += table.raises[seat, street]
        pot += min(chips_in(table, seat), matched)
        round_raises += table.raises[seat, np.uint8(table.street)]
        rival_raises += is_rival * raises
        deepest_rival = max(deepest_rival, is_rival * (table.seats[seat].stack + table.seats[seat].bet))
    called, pot = player.bet + owed, max(pot, table.rules.big_blind)
    behind, per_pot = max(min(player.stack - owed, deepest_rival - called), 0), 1 / pot

    out[_POT_SIZE], out[_STACK_TO_POT] = pot / table.rules.big_blind, (pot + behind) * per_pot
    out[_FACING_BET], out[_CALL_TO_POT] = _flag(owed > 0), WIDEST * owed * per_pot
    out[_ROUND_RAISES], out[_RIVAL_RAISES] = min(round_raises, WIDEST), min(rival_raises, 2 * WIDEST) / 2
    out[_LEAST_TO_POT] = min(max(least - called, 0), WIDEST * pot) * per_pot
    out[_MOST_TO_POT] = min(max(most - called, 0), WIDEST * pot) * per_pot
    with_chips = table.live & ~table.all_in | 1 << observer
    out[_ACTS_LAST] = _flag(next_seat(with_chips, observer) == next_seat(with_chips, table.button))


@inlined
def _capped(number: np.float32) -> np.float32:
    return min(number, np.float32(WIDEST))

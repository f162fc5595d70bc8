"""What one seat sees, as numbers. Of the hidden cards, this reads that seat's own and no others."""

import numpy as np

from omaha_env.engine.betting import Prices, prices_for
from omaha_env.engine.bits import has, lowest, without_lowest
from omaha_env.engine.details import DETAIL_FIELDS, STAKE_FIELDS
from omaha_env.engine.jit import Record, inlined, numbers_from, unsigned
from omaha_env.engine.state import STREETS, chips_in

CARD_FIELDS = ("hole", "flop", "turn", "river", "exposed")
SEAT_FIELDS = ("button", "actor", "live", "all_in", "stacks", "bets", "invested")
SINGLE_FIELDS = ("big_blind", "pot", "to_call", "pot_odds", "least_raise", "most_raise")
HISTORY_FIELDS = ("paid", "first_raise", "last_raise", "raises", "checked")

_FIELDS = (*CARD_FIELDS, "street", *SEAT_FIELDS, *SINGLE_FIELDS, *HISTORY_FIELDS, *STAKE_FIELDS, *DETAIL_FIELDS)
OFFSETS = np.dtype([(name, np.uint16) for name in _FIELDS], align=True)
"""Where each field starts in the vector. One that a layout lacks is at 0."""

_FLAGS = np.array([0, 1], np.float32)
_RAISE_COUNTS = (np.arange(256) / np.arange(1, 257)).astype(np.float32)
_BUTTON, _ACTOR, _LIVE, _ALL_IN, _STACKS, _BETS, _INVESTED = range(len(SEAT_FIELDS))
_BIG_BLIND, _POT, _TO_CALL, _POT_ODDS, _LEAST_RAISE, _MOST_RAISE = range(len(SINGLE_FIELDS))
_PAID, _FIRST_RAISE, _LAST_RAISE, _RAISES, _CHECKED = range(0, STREETS * len(HISTORY_FIELDS), STREETS)


@inlined
def write_observation(table: Record, observer: int, at: Record, out: np.ndarray) -> None:
    """Fill the plain fields of a zeroed vector."""
    write_priced_observation(table, observer, prices_for(table, observer), at, out)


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
        seat = _seat_at(observer, place, players)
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
        seat, cell = _seat_at(observer, place, players), street * players + place
        player = table.seats[seat]
        out[_PAID * players + cell] = player.paid[street]
        out[_FIRST_RAISE * players + cell] = player.first_raise[street]
        out[_LAST_RAISE * players + cell] = player.last_raise[street]
        out[_RAISES * players + cell] = _RAISE_COUNTS[table.raises[seat, street]]
        out[_CHECKED * players + cell] = _flag(has(checked, seat))


@inlined
def _seat_at(observer: int, place: int, players: int) -> int:
    if players == 2:
        return unsigned((observer ^ place) & 1)
    return unsigned(observer + place - (players if observer + place >= players else 0))


@inlined
def _flag(truth: bool) -> np.float32:
    """A cast would be compiled as a branch, which the processor cannot predict."""
    return _FLAGS[np.uint8(truth)]

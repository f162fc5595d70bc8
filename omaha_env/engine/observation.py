"""What one seat sees, as numbers. Of the hidden cards, this reads that seat's own and no others."""

import numpy as np

from omaha_env.engine.betting import raise_range, to_call
from omaha_env.engine.bits import has, lowest, without_lowest
from omaha_env.engine.details import DETAIL_FIELDS, STAKE_FIELDS
from omaha_env.engine.jit import Record, inlined
from omaha_env.engine.state import NOBODY, chips_in

CARD_FIELDS = ("hole", "flop", "turn", "river", "exposed")
SEAT_FIELDS = ("button", "actor", "live", "all_in", "stacks", "bets", "invested")
SINGLE_FIELDS = ("big_blind", "pot", "to_call", "pot_odds", "least_raise", "most_raise")
HISTORY_FIELDS = ("paid", "first_raise", "last_raise", "raises", "checked")

_FIELDS = (*CARD_FIELDS, "street", *SEAT_FIELDS, *SINGLE_FIELDS, *HISTORY_FIELDS, *STAKE_FIELDS, *DETAIL_FIELDS)
OFFSETS = np.dtype([(name, np.uint16) for name in _FIELDS], align=True)
"""Where each field starts in the vector. Those of version 1 are at 0 in version 0."""

_RAISE_COUNTS = (np.arange(256) / np.arange(1, 257)).astype(np.float32)


@inlined
def write_observation(table: Record, observer: int, at: Record, out: np.ndarray) -> None:
    """Fill the plain fields of a zeroed vector."""
    _write_cards(table, observer, at, out)
    _write_prices(table, observer, at, out)
    players = table.rules.players
    for place in range(players):
        seat = observer + place - (players if observer + place >= players else 0)
        _write_seat(table, seat, np.uint16(place), at, out)


@inlined
def _write_cards(table: Record, observer: int, at: Record, out: np.ndarray) -> None:
    hole = table.seats[observer].hole
    while hole:
        out[at.hole + lowest(hole)] = 1
        hole = without_lowest(hole)
    # Writing zeros for the cards still face down is faster than branching on the street.
    for position in range(3):
        out[at.flop + table.board[position]] = position < table.face_up
    out[at.turn + table.board[3]] = table.face_up > 3
    out[at.river + table.board[4]] = table.face_up > 4
    if table.rules.courchevel:
        out[at.exposed + table.board[0]] = 1
    out[at.street + table.street] = 1


@inlined
def _write_prices(table: Record, observer: int, at: Record, out: np.ndarray) -> None:
    out[at.big_blind] = table.rules.big_blind * table.scale
    out[at.pot] = table.pot * table.scale / table.rules.players
    if table.actor != NOBODY and has(table.live, observer):
        owed = to_call(table, observer)
        out[at.to_call] = owed * table.scale
        out[at.pot_odds] = owed / (table.pot + owed)
    if table.actor == observer:
        least, most = raise_range(table)
        out[at.least_raise] = least * table.scale
        out[at.most_raise] = most * table.scale


@inlined
def _write_seat(table: Record, seat: int, place: np.uint16, at: Record, out: np.ndarray) -> None:
    player = table.seats[seat]
    out[at.button + place] = seat == table.button
    out[at.actor + place] = seat == table.actor
    out[at.live + place] = has(table.live, seat)
    out[at.all_in + place] = has(table.all_in, seat)
    out[at.stacks + place] = player.stack * table.scale
    out[at.bets + place] = player.paid[table.street]
    out[at.invested + place] = chips_in(table, seat) * table.scale
    for street in range(table.street + 1):
        cell = np.uint16(street * table.rules.players + place)
        out[at.paid + cell] = player.paid[street]
        out[at.first_raise + cell] = player.first_raise[street]
        out[at.last_raise + cell] = player.last_raise[street]
        out[at.raises + cell] = _RAISE_COUNTS[table.raises[seat, street]]
        out[at.checked + cell] = has(table.checked[street], seat)

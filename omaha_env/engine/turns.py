"""A hand's moves in order, for the observation. They lie beside the table, to keep that small."""

import numpy as np

from omaha_env.engine.betting import CALL_ORDER, pot_after_call
from omaha_env.engine.bits import lowest, without_lowest
from omaha_env.engine.compiling.jit import Record, inlined, numbers_from, unsigned
from omaha_env.engine.state import MAX_SEATS, STREETS, place_of, seat_at

TURNS_KEPT, RAISES_KEPT = 6, 48
"""A player's turns in one round, and the raises in a hand. Past either, the latest takes the last place."""

TURNS = np.dtype(
    [
        ("taken", np.uint8, (MAX_SEATS, STREETS)),
        ("raises", np.uint8),
        ("raise_places", np.uint8, RAISES_KEPT),  # (street * TURNS_KEPT + turn) * MAX_SEATS + seat
        ("raise_shares", np.float32, RAISES_KEPT),  # what each added to the price, over the pot that it left
    ],
    align=True,
)
_TAKEN = np.tri(TURNS_KEPT + 1, TURNS_KEPT, -1, np.float32)  # a flag for each turn, by the number taken


@inlined
def clear_turns(table: Record, turns: Record) -> None:
    turns.raises = 0
    for seat in range(table.rules.players):
        for street in range(STREETS):
            turns.taken[seat, street] = 0


@inlined
def keep_turn(table: Record, order: int, turns: Record) -> None:
    """Call it just before `order` is played."""
    turn = min(turns.taken[table.actor, table.street], TURNS_KEPT - 1)
    turns.taken[table.actor, table.street] = turn + 1
    if order > CALL_ORDER:
        place = min(turns.raises, RAISES_KEPT - 1)
        turns.raise_places[place] = (table.street * TURNS_KEPT + turn) * MAX_SEATS + table.actor
        turns.raise_shares[place] = (order - table.price) / (pot_after_call(table) + order - table.price)
        turns.raises = place + 1


@inlined
def write_turns(table: Record, turns: Record, observer: int, players: int, at: Record, out: np.ndarray) -> None:
    """Every turn is first marked as a check or call, and then the raises and the folds are put right."""
    calls, raises = numbers_from(out, at.turn_calls), numbers_from(out, at.turn_raises)
    for street in range(table.street + 1):
        for place in range(players):
            taken = numbers_from(_TAKEN, turns.taken[seat_at(observer, place, players), street] * TURNS_KEPT)
            for turn in range(TURNS_KEPT):  # all of them, since the processor could not foresee the last
                calls[(street * TURNS_KEPT + turn) * players + place] = taken[turn]
    folded = table.seated & ~table.live
    while folded:
        seat, folded, last = lowest(folded), without_lowest(folded), 0
        for street in range(STREETS):
            last = max(last, street * (turns.taken[seat, street] > 0))
        place, turn = place_of(observer, seat, players), last * TURNS_KEPT + max(turns.taken[seat, last] - 1, 0)
        calls[turn * players + place], out[unsigned(at.folded + last * players + place)] = 0, 1
    for index in range(turns.raises):
        turn, seat = turns.raise_places[index] // MAX_SEATS, turns.raise_places[index] % MAX_SEATS
        cell = turn * players + place_of(observer, seat, players)
        calls[cell], raises[cell] = 0, turns.raise_shares[index]

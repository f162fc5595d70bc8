"""The observation's last part: the stakes against the pot, every move in order, and the cards shown."""

import math

import numpy as np

from omaha_env.engine.betting import Prices
from omaha_env.engine.bits import CARDS, has, lowest, next_seat, without_lowest
from omaha_env.engine.jit import Record, compiled, inlined
from omaha_env.engine.state import STREETS, chips_in, place_of, shown_seats
from omaha_env.engine.turns import write_turns

STAKE_FIELDS = (
    *("pot_size", "stack_to_pot", "facing_bet", "call_to_pot", "least_to_pot", "most_to_pot"),
    *("round_raises", "rival_raises", "acts_last"),
)
DETAIL_FIELDS = ("turn_calls", "turn_raises", "folded", "shown")
WIDEST = 4
"""The stakes and the cues lie within this of 0. Networks learn far sooner from them than from numbers near 0."""


@compiled
def write_details(table: Record, turns: Record, observer: int, prices: Prices, at: Record, out: np.ndarray) -> None:
    _write_stakes(table, observer, prices, at, out)
    write_turns(table, turns, observer, at, out)
    seats = shown_seats(table) & ~(1 << observer)
    while seats:
        hole, start = table.seats[lowest(seats)].hole, at.shown + (place_of(table, observer, lowest(seats)) - 1) * CARDS
        while hole:
            out[start + lowest(hole)] = 1
            hole = without_lowest(hole)
        seats = without_lowest(seats)


@inlined
def _write_stakes(table: Record, observer: int, prices: Prices, at: Record, out: np.ndarray) -> None:
    player, (owed, least, most) = table.seats[observer], prices
    pot, deepest_rival, round_raises, rival_raises = owed, 0, 0, 0
    matched = chips_in(table, observer) + owed if owed else table.pot
    for seat in range(table.rules.players):
        is_rival, raises = (seat != observer) & has(table.live, seat), 0
        for street in range(STREETS):
            raises += table.raises[seat, street]
        pot += min(chips_in(table, seat), matched)
        round_raises += table.raises[seat, table.street]
        rival_raises += is_rival * raises
        deepest_rival = max(deepest_rival, is_rival * (table.seats[seat].stack + table.seats[seat].bet))
    called, per_pot = player.bet + owed, 1 / max(pot, table.rules.big_blind)
    behind = max(min(player.stack - owed, deepest_rival - called), 0)

    out[at.pot_size] = min(-math.log(np.float32(per_pot * table.rules.big_blind)) - 2, WIDEST)
    out[at.stack_to_pot] = min(math.log(np.float32(1 + behind * per_pot)) - 2, WIDEST)
    out[at.facing_bet], out[at.call_to_pot] = owed > 0, WIDEST * owed * per_pot
    out[at.round_raises], out[at.rival_raises] = min(round_raises, WIDEST), min(rival_raises / 2, WIDEST)
    out[at.least_to_pot] = min(max(least - called, 0) * per_pot, WIDEST)
    out[at.most_to_pot] = min(max(most - called, 0) * per_pot, WIDEST)
    with_chips = table.live & ~table.all_in | 1 << observer
    out[at.acts_last] = next_seat(with_chips, observer) == next_seat(with_chips, table.button)

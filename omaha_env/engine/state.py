"""Everything about one table, as one record of under a kilobyte. Sets of seats and of cards are bit sets."""

import numpy as np

from omaha_env.engine.bits import has, size
from omaha_env.engine.compiling.jit import Record, inlined, unsigned
from omaha_env.limits import MAX_SEATS

BOARD_CARDS = 5
PREFLOP, FLOP, TURN, RIVER = range(4)
STREETS = 4
POT_LIMIT, NO_LIMIT, FIXED_LIMIT = range(3)
NOBODY = -1

RULES = np.dtype(
    [
        ("big_blind", np.int64),
        ("rake_cap", np.int64),
        ("never_comes", np.int64),  # the cards that a spot's `to_come` keeps off the board
        ("rake_parts", np.int32),  # the rake is so many of the whole
        ("rake_whole", np.int32),
        ("bet_cap", np.uint8),  # 0: none
        ("players", np.int8),
        ("betting", np.int8),
        ("hole_cards", np.int8),
        ("hi_lo", np.bool_),
        ("courchevel", np.bool_),
        ("spread_odd_chips", np.bool_),
    ],
    align=True,
)

SEAT = np.dtype(
    [
        ("hole", np.int64),
        ("stack", np.int64),
        ("bet", np.int64),  # in this round
        ("invested", np.int64),  # in this hand, dead chips aside
        # By street, for observations only, so already multiplied by the table's `scale`.
        ("paid", np.float32, STREETS),
        ("first_raise", np.float32, STREETS),
        ("last_raise", np.float32, STREETS),
    ],
    align=True,
)

TABLE = np.dtype(
    [
        ("rules", RULES),
        ("key", np.uint64),  # names the table's random streams
        ("hand_number", np.int64),
        ("pot", np.int64),  # all chips put in, this round's bets too
        ("price", np.int64),  # the bet to match
        ("raise_size", np.int64),  # the least that a full raise adds
        ("full_bet", np.int64),  # the price after the last bet that counted as full
        ("unposted", np.int64),  # what short blinds lack, which counts towards the pot limit
        ("dead_ante", np.int64),  # the big-blind ante as paid
        ("dead_post", np.int64),  # what each of the `dead_posters` paid
        ("cash_drop", np.int64),
        ("scale", np.float64),  # one over the deepest starting stack
        ("seated", np.int16),
        ("live", np.int16),
        ("all_in", np.int16),
        ("acted", np.int16),  # in this round
        ("mucked", np.int16),
        ("dead_posters", np.int16),
        ("checked", np.int16, STREETS),
        ("button", np.int8),
        ("big_blind_seat", np.int8),
        ("actor", np.int8),  # NOBODY once the hand is over
        ("aggressor", np.int8),  # of the last betting round
        ("street", np.int8),  # of the last betting round
        ("face_up", np.int8),  # how many board cards
        ("full_bets", np.uint8),  # in this round, counted only under a cap
        ("board", np.uint8, BOARD_CARDS),
        ("raises", np.uint8, (MAX_SEATS, STREETS)),
        ("seats", SEAT, MAX_SEATS),
    ],
    align=True,
)


def as_bytes(records: np.ndarray) -> np.ndarray:
    """A view that NumPy copies whole, where it would copy records field by field."""
    return records.view(np.uint8).reshape(len(records), records.itemsize)


@inlined
def board_set(table: Record, count: int) -> int:
    """The first `count` board cards."""
    cards = 0
    for position in range(BOARD_CARDS):  # all of them, since the processor could not foresee the last
        cards |= (position < count) << table.board[position]
    return cards


@inlined
def held_cards(table: Record) -> int:
    """Everyone's hole cards, folded or not."""
    cards = 0
    for seat in range(table.rules.players):
        cards |= table.seats[seat].hole
    return cards


@inlined
def face_up_on(table: Record, street: int) -> int:
    """How many board cards show during the betting on `street`."""
    return street + 2 if street > PREFLOP else 1 if table.rules.courchevel else 0


@inlined
def dead_chips(table: Record, seat: int) -> int:
    """What `seat` has paid into the main pot that nobody has to match."""
    return table.dead_ante * (seat == table.big_blind_seat) + table.dead_post * has(table.dead_posters, seat)


@inlined
def all_dead_chips(table: Record) -> int:
    return table.dead_ante + table.dead_post * size(table.dead_posters) + table.cash_drop


@inlined
def chips_in(table: Record, seat: int) -> int:
    """All that `seat` has put in."""
    return table.seats[seat].invested + dead_chips(table, seat)


@inlined
def place_of(observer: int, seat: int, players: int) -> int:
    """How many seats clockwise from `observer`."""
    return unsigned(seat ^ observer if players == 2 else seat - observer + players * (seat < observer))


@inlined
def seat_at(observer: int, place: int, players: int) -> int:
    """The seat so many clockwise from `observer`."""
    if players == 2:
        return unsigned((observer ^ place) & 1)
    return unsigned(observer + place - (players if observer + place >= players else 0))


@inlined
def shown_seats(table: Record) -> int:
    """Those whose cards have been shown down."""
    return table.live & ~table.mucked if table.actor == NOBODY and size(table.live) > 1 else 0

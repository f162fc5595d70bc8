"""Dealing. A hand's cards depend on the table's key and the hand's number, never on how anyone played.

Burns are not drawn: nobody sees them, so they change no probability.
"""

import numpy as np

from omaha_env.engine.bits import CARDS, DECK, has, lowest, next_seat, size
from omaha_env.engine.compiling.jit import Record, compiled, inlined, scratch_record
from omaha_env.engine.forced import FORCED, start_hand
from omaha_env.engine.state import BOARD_CARDS, MAX_SEATS, NOBODY, held_cards, shown_seats
from omaha_env.engine.streams import draw_cards, new_stream, random_below, random_bits, subkey

FIXED_CARDS = np.dtype(
    [("holes", np.int64, MAX_SEATS), ("board", np.int64, BOARD_CARDS), ("burnt", np.int64)], align=True
)
"""Sets of cards that a deal must contain, by seat and by place on the board, and that it must leave out."""
no_fixed_cards = scratch_record(FIXED_CARDS)
_new_cards = scratch_record(np.dtype([("cards", np.uint8, CARDS)]), zeroed=False)

TABLE_OPTIONS = np.dtype(
    [
        ("least_stack", np.int64, MAX_SEATS),
        ("most_stack", np.int64, MAX_SEATS),
        ("reward_unit", np.float64),  # in chips
        ("runouts", np.int64),  # to average all-in hands over; 0 pays the board as dealt
        ("auto_reset", np.bool_),
        ("forced", FORCED),
    ],
    align=True,
)
"""How an environment starts and pays its hands."""

# Each hand has a stream for each purpose.
CARD_STREAM, STACK_STREAM, RUNOUT_STREAM = range(3)
_STACK_DRAWS = 100
_FIRST_BUTTON_KEY = -3  # hands count a key's children up from 0, and matches take -1 and -2
_NEXT_TRY_KEY, _BOARD_KEY = -2, -3  # children of a card stream's start, of which a spot's ranges take -1


@inlined
def stream_start(table: Record, purpose: int) -> np.uint64:
    return subkey(table.key, 3 * table.hand_number + purpose)


@compiled
def deal_cards(table: Record, fixed: Record, start: np.uint64) -> None:
    """Deal the `fixed` cards, and the rest from the stream that begins at `start`."""
    stream = new_stream()
    stream.position = start
    gone = fixed.burnt
    for seat in range(table.rules.players):
        gone |= fixed.holes[seat]
    for position in range(BOARD_CARDS):
        gone |= fixed.board[position]
    wanted, drawn, cards = 0, 0, _new_cards().cards
    for seat in range(table.rules.players):
        wanted += (table.rules.hole_cards - size(fixed.holes[seat])) * has(table.seated, seat)
    for position in range(BOARD_CARDS):
        wanted += fixed.board[position] == 0
    while drawn < wanted:  # all in one loop, since the processor cannot foresee where a loop of draws ends
        cards[np.uint64(drawn)] = card = random_below(stream, CARDS)
        drawn, gone = drawn + (~gone >> card & 1), gone | 1 << card

    dealt = np.uint64(0)
    for seat in range(table.rules.players):
        hole = fixed.holes[seat]
        for _ in range((table.rules.hole_cards - size(hole)) * has(table.seated, seat)):
            hole, dealt = hole | 1 << cards[dealt], dealt + np.uint64(1)
        table.seats[seat].hole = hole
    for position in range(BOARD_CARDS):
        table.board[position] = lowest(fixed.board[position]) if fixed.board[position] else cards[dealt]
        dealt += np.uint64(fixed.board[position] == 0)


@compiled
def deal_allowed_cards(table: Record, fixed: Record, start: np.uint64) -> None:
    """Likewise, with a board of the cards that can come, unless the `fixed` ones leave too few of them."""
    deal_cards(table, fixed, start)
    if not table.rules.never_comes:
        return
    gone, missing = table.rules.never_comes | fixed.burnt, 0
    for seat in range(table.rules.players):
        gone |= fixed.holes[seat]
    for position in range(BOARD_CARDS):
        gone, missing = gone | fixed.board[position], missing + (fixed.board[position] == 0)
    if size(DECK & ~gone) < missing:
        return
    while size(DECK & ~gone & ~held_cards(table)) < missing:
        start = subkey(start, _NEXT_TRY_KEY)
        deal_cards(table, fixed, start)
    stream, gone = new_stream(), gone | held_cards(table)
    stream.position = subkey(start, _BOARD_KEY)
    for position in range(BOARD_CARDS):
        if not fixed.board[position]:
            card = draw_cards(stream, gone, 1)
            table.board[position], gone = lowest(card), gone | card


@compiled
def deal_hand(table: Record, options: Record, button: int) -> None:
    """Start the table's next hand with stacks from the options' ranges. The blinds may finish it at once."""
    table.hand_number += 1
    stream = new_stream()
    stream.position = stream_start(table, STACK_STREAM)
    for attempt in range(_STACK_DRAWS + 1):
        for seat in range(table.rules.players):
            stack, spread = options.most_stack[seat], options.most_stack[seat] - options.least_stack[seat]
            if spread and attempt < _STACK_DRAWS:
                stack -= random_bits(stream) % (spread + 1)
            table.seats[seat].stack = stack
        start_hand(table, options.forced, button)
        if table.actor != NOBODY:
            break
    deal_cards(table, no_fixed_cards(), stream_start(table, CARD_STREAM))


@compiled
def deal_playable_hand(table: Record, options: Record) -> None:
    """Move the button on and deal, passing over hands in which the blinds leave nobody a decision."""
    for _ in range(table.rules.players):
        deal_hand(table, options, table.button + 1 if table.button + 1 < table.rules.players else 0)
        if table.actor != NOBODY:
            return


@compiled
def deal_session_hand(table: Record, forced: Record, stacks: np.ndarray) -> None:
    """Start the hand that follows a finished one, for the two or more seats that have `stacks`.

    Whoever has just paid the big blind does not pay it again when only two are left.
    """
    seated = 0
    for seat in range(table.rules.players):
        table.seats[seat].stack = stacks[seat]
        seated |= (stacks[seat] > 0) << seat
    button = next_seat(seated, table.button)
    if size(seated) == 2:
        button = next_seat(seated, table.big_blind_seat)
        if not forced.small_blind_first:
            button = next_seat(seated, button)
    table.hand_number += 1
    start_hand(table, forced, button)
    deal_cards(table, no_fixed_cards(), stream_start(table, CARD_STREAM))


@compiled
def deal_unseen(table: Record, observer: int, seed: int, gone: int) -> None:
    """Deal afresh all that `observer` cannot see, from streams that owe nothing to the old ones, and not `gone`."""
    fixed, shown = no_fixed_cards(), shown_seats(table) | 1 << observer
    fixed.burnt = gone
    for seat in range(table.rules.players):
        fixed.holes[seat] = table.seats[seat].hole * has(shown, seat)
    for position in range(table.face_up):
        fixed.board[position] = 1 << table.board[position]
    table.key, table.hand_number = subkey(seed, -1), 0  # and so unlike those of a table with this seed
    deal_allowed_cards(table, fixed, stream_start(table, CARD_STREAM))


@compiled
def seed_table(table: Record, seed: int, index: int, first_button: int) -> None:
    """Put the table just before the first hand of its stream. With NOBODY for `first_button`, the seed decides."""
    table.key = subkey(seed, index)
    if first_button == NOBODY:
        first_button = np.int64(subkey(table.key, _FIRST_BUTTON_KEY) >> np.uint64(1)) % table.rules.players
    table.hand_number = -1
    table.button = first_button - 1

"""Dealing a spot: stacks and ranges go by position, and some of the board is fixed."""

import numpy as np

from omaha_env.engine.bits import DECK, size
from omaha_env.engine.compiling.jit import Record, compiled, entry, threaded_entry
from omaha_env.engine.dealing import CARD_STREAM, deal_allowed_cards, no_fixed_cards, stream_start
from omaha_env.engine.forced import start_hand
from omaha_env.engine.ranges.dealing import Plan, new_tries, try_deals
from omaha_env.engine.state import BOARD_CARDS
from omaha_env.engine.streams import new_stream, subkey


@compiled
def _try_spot(plan: Plan, hole_cards: int, known: int, to_come: int, tries: Record, stream: Record) -> int:
    """The first of the tries that is a deal and leaves enough cards `to_come` to fill the board, or -1."""
    for index in range(try_deals(plan, hole_cards, known, tries, stream)):
        if size(to_come & ~tries.gone[tries.alive[index]]) >= BOARD_CARDS - size(known):
            return tries.alive[index]
    return -1


@entry
def can_deal(plan: Plan, hole_cards: int, known: int, to_come: int, deals: int, most_work: int) -> bool:
    """Whether so many `deals` take no more than this work."""
    tries, stream = new_tries(), new_stream()
    while deals and tries.work < most_work:
        deals -= _try_spot(plan, hole_cards, known, to_come, tries, stream) >= 0
    return deals == 0


@threaded_entry
def deal_spots(
    tables: np.ndarray,
    chosen: np.ndarray,
    forced: np.ndarray,
    stacks: np.ndarray,
    board: np.ndarray,
    plan: Plan,
    places: np.ndarray,
) -> None:
    """Start these hands again, up to the blinds. `places` has the position of each turn of the plan."""
    tries, stream = new_tries(), new_stream()
    for index in chosen:
        table, fixed, gone = tables[index], no_fixed_cards(), 0
        players, start = table.rules.players, stream_start(table, CARD_STREAM)
        for position in range(BOARD_CARDS):
            fixed.board[position] = board[position]
            gone |= board[position]
        stream.position = subkey(start, -1)
        found, to_come = -1, DECK & ~table.rules.never_comes
        while found < 0:
            found = _try_spot(plan, table.rules.hole_cards + 0, gone, to_come, tries, stream)
        for place in range(players):
            table.seats[(table.button + 1 + place) % players].stack = stacks[place]
            fixed.holes[(table.button + 1 + places[place]) % players] = tries.hands[place, found]
        start_hand(table, forced[0], table.button + 0)
        deal_allowed_cards(table, fixed, start)

"""Dealing a spot: stacks and ranges go by position, and some of the board is fixed."""

import numpy as np

from omaha_env.engine.compiling.jit import threaded_entry
from omaha_env.engine.dealing import CARD_STREAM, deal_cards, no_fixed_cards, stream_start
from omaha_env.engine.forced import start_hand
from omaha_env.engine.ranges.dealing import Plan, new_tries, try_deals
from omaha_env.engine.state import BOARD_CARDS
from omaha_env.engine.streams import new_stream, subkey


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
        while not try_deals(plan, table.rules.hole_cards + 0, gone, tries, stream):
            pass
        for place in range(players):
            table.seats[(table.button + 1 + place) % players].stack = stacks[place]
            fixed.holes[(table.button + 1 + places[place]) % players] = tries.hands[place, tries.alive[0]]
        start_hand(table, forced[0], table.button + 0)
        deal_cards(table, fixed, start)

"""Asking for the odds that a hand will read, before it does. They are too large for the processor's near caches.

A processor drops such requests when they come by the dozen, so a flop's run-outs are asked for a *piece* at a time.
"""

import numpy as np

from omaha_env.engine.bits import RANKS, size
from omaha_env.engine.compiling.jit import CACHE_LINE, Record, inlined, numbers_from, prefetch, unsigned
from omaha_env.engine.features.prospects import FIRST_FLOP, FIRST_TURN, PAIR_NUMBERS, list_pairs, new_hand
from omaha_env.engine.features.runouts import FLOP_LANES, PAIRS
from omaha_env.engine.lookup import lookup
from omaha_env.engine.ranking import rank_row
from omaha_env.engine.state import BOARD_CARDS

MOST_PIECES = 16
"""For each pair of six hole cards, and one more."""


@inlined
def plan_fetches(odds: Record, hole: int, board: int, pieces: np.ndarray, count: int) -> int:
    """Add a hand's pieces to `count` others, and return the new count. A hand with no flop is fetched at once."""
    if size(hole) != odds.hole_cards or size(board) > 3:
        return count
    if size(board) < 3:
        prefetch(odds.preflop, rank_row(hole), 2 * CACHE_LINE)
        return count
    start, ours = (rank_row(board) - FIRST_FLOP) * (PAIRS + 1), new_hand()
    list_pairs(hole, ours)
    for place in range(ours.count):
        pieces[unsigned(count + place)] = start + numbers_from(PAIR_NUMBERS, 0)[ours.pairs[place]]
    pieces[unsigned(count + ours.count)] = start + PAIRS  # `no_boat`, which follows the standings
    return count + ours.count + 1


@inlined
def fetch_piece(odds: Record, piece: int) -> None:
    prefetch(odds.flops[0].standings, piece * FLOP_LANES, 4 * FLOP_LANES)


@inlined
def fetch_rest(odds: Record, hole: int, board: int) -> None:
    """All that `plan_fetches` leaves."""
    if size(hole) != odds.hole_cards or not 3 <= size(board) <= BOARD_CARDS:
        return
    row, is_turn, ours = rank_row(board), size(board) == 4, new_hand()
    prefetch(lookup().high[row], 0, 2 * RANKS * RANKS)
    prefetch(odds.no_boat, row, 1)
    if is_turn:
        prefetch(odds.turns[row - FIRST_TURN].no_boat, 0, 1)
    list_pairs(hole, ours)
    for place in range(ours.count):
        prefetch(odds.beaten[row], ours.pairs[place], 1)
        if is_turn:
            prefetch(odds.turns[row - FIRST_TURN].standings[numbers_from(PAIR_NUMBERS, 0)[ours.pairs[place]]], 0, 1)

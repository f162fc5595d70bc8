"""Asking for the odds that a hand will read, before it does. They are too large for the processor's near caches.

A processor drops such requests when they come by the dozen, so a flop's run-outs are asked for a *piece* at a time.
"""

import numpy as np

from omaha_env.engine.bits import RANKS, lowest_rank, size, without_lowest
from omaha_env.engine.compiling.jit import CACHE_LINE, Record, inlined, prefetch, unsigned
from omaha_env.engine.features.prospects import FIRST_FLOP, FIRST_TURN, FLOP_LANES, PAIR_NUMBERS, PAIRS
from omaha_env.engine.lookup import lookup
from omaha_env.engine.ranking import rank_row
from omaha_env.engine.state import BOARD_CARDS

MOST_PIECES = 16
"""For each pair of six hole cards, and one more."""


@inlined
def plan_fetches(odds: Record, hole: int, board: int, pieces: np.ndarray, count: int) -> int:
    """Add a hand's pieces to `count` others, and return the new count. The little that comes before a flop is fetched."""
    if size(hole) != odds.hole_cards or size(board) > 3:
        return count
    if size(board) < 3:
        prefetch(odds.preflop, rank_row(hole), 2 * CACHE_LINE)
        return count
    start = (rank_row(board) - FIRST_FLOP) * (PAIRS + 1)
    pieces[unsigned(count)], count = start + PAIRS, count + 1
    while without_lowest(hole):
        first, others = unsigned(lowest_rank(hole)), without_lowest(hole)
        hole = others
        while others:
            pieces[unsigned(count)], count = start + PAIR_NUMBERS[first, lowest_rank(others)], count + 1
            others = without_lowest(others)
    return count


@inlined
def fetch_piece(odds: Record, piece: int) -> None:
    prefetch(odds.flops[0].standings, piece * FLOP_LANES, 4 * FLOP_LANES)


@inlined
def fetch_rest(odds: Record, hole: int, board: int) -> None:
    """All that `plan_fetches` leaves."""
    if size(hole) != odds.hole_cards or not 3 <= size(board) <= BOARD_CARDS:
        return
    row, is_turn = rank_row(board), size(board) == 4
    prefetch(lookup().high[row], 0, 2 * RANKS * RANKS)
    prefetch(odds.no_boat, row, 1)
    if is_turn:
        prefetch(odds.turns[row - FIRST_TURN].no_boat, 0, 1)
    while without_lowest(hole):
        first, others = lowest_rank(hole), without_lowest(hole)
        hole = others
        while others:
            second, others = lowest_rank(others), without_lowest(others)
            prefetch(odds.beaten[row], RANKS * second + first, 1)
            if is_turn:
                prefetch(odds.turns[row - FIRST_TURN].standings[PAIR_NUMBERS[first, second]], 0, 1)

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
    """Add a flop's pieces to `count` others, and return the new count. Other streets' few run-outs are fetched now."""
    if size(hole) != odds.hole_cards or size(board) >= BOARD_CARDS:
        return count
    if size(board) < 3:
        prefetch(odds.preflop, rank_row(hole), 3 * CACHE_LINE)
        return count
    row, ours, numbers = rank_row(board), new_hand(), numbers_from(PAIR_NUMBERS, 0)
    list_pairs(hole, ours)
    if size(board) == 4:
        turn = odds.turns[row - FIRST_TURN]
        prefetch(turn.no_boat, 0, 1)
        for place in range(ours.count):
            prefetch(turn.standings[numbers[ours.pairs[place]]], 0, 1)
        return count
    start = (row - FIRST_FLOP) * (PAIRS + 1)
    for place in range(ours.count):
        pieces[unsigned(count + place)] = start + numbers[ours.pairs[place]]
    pieces[unsigned(count + ours.count)] = start + PAIRS  # `no_boat`, which follows the standings
    return count + ours.count + 1


@inlined
def fetch_piece(odds: Record, piece: int) -> None:
    prefetch(odds.flops[0].standings, piece * FLOP_LANES, 4 * FLOP_LANES)


@inlined
def fetch_made_hand(odds: Record, hole: int, board: int) -> None:
    """How the hand stands on the board as it is."""
    if size(hole) != odds.hole_cards or not 3 <= size(board) <= BOARD_CARDS:
        return
    row, ours = rank_row(board), new_hand()
    prefetch(lookup().high[row], 0, 2 * RANKS * RANKS + CACHE_LINE)
    prefetch(odds.no_boat, row, 1)
    list_pairs(hole, ours)
    for place in range(ours.count):
        prefetch(odds.beaten[row], ours.pairs[place], 1)

"""Finding the hands that match a pattern, in the grids of `grid`.

A pattern is some *slots*, each to be filled by a different card. A *placing* says which of the hand's cards fills each
slot. Given a placing, the demands on ranks pick rows and the demands on suits pick bits, with no regard to each other.
"""

import numpy as np

from omaha_env.engine.bits import has, lowest, without_lowest
from omaha_env.engine.compiling.jit import compiled, entry, inlined, scratch_record
from omaha_env.engine.ranges.grid import RANK_BITS, SUIT_BITS, WORD, digit, row_ranks

# A demand on a slot's rank, or on its suit, is three sets: the values allowed, and the earlier slots whose values
# must be the same and must be different.
ALLOWED, SAME, DIFFERENT = range(3)

_MOST_PLACINGS = 720
_new_scratch = scratch_record(np.dtype([("known", np.uint8, _MOST_PLACINGS)], align=True))


@inlined
def _meets(demands: np.ndarray, values: int, bits: int, placing: np.ndarray) -> bool:
    for slot in range(len(demands)):
        value, same = digit(values, bits, placing[slot]), demands[slot, SAME]
        if not has(demands[slot, ALLOWED], value):
            return False
        others = same | demands[slot, DIFFERENT]
        while others:
            if (digit(values, bits, placing[lowest(others)]) == value) != has(same, lowest(others)):
                return False
            others = without_lowest(others)
    return True


@inlined
def _may_meet(demands: np.ndarray, ranks: int, hole_cards: int) -> bool:
    """A quick test that spares most rows the search through placings."""
    held, possible = 0, True
    for position in range(hole_cards):
        held |= 1 << digit(ranks, RANK_BITS, position)
    for slot in range(len(demands)):
        possible &= held & demands[slot, ALLOWED] != 0
    return possible


@compiled
def _write_suit_bits(demands: np.ndarray, placing: np.ndarray, bits: np.ndarray) -> None:
    for word in range(len(bits)):
        bits[word] = 0
        for bit in range(WORD):
            bits[word] |= _meets(demands, WORD * word + bit, SUIT_BITS, placing) << bit


@entry
def mark_matches(
    every_hand: np.ndarray,
    hole_cards: int,
    rank_demands: np.ndarray,
    suit_demands: np.ndarray,
    placings: np.ndarray,
    suit_bits: np.ndarray,
    grid: np.ndarray,
) -> tuple[bool, int]:
    """Add the hands that match to the grid. Returns whether there are any, and roughly how many steps it took.

    `suit_demands` may be empty. `suit_bits` is room for a row of the grid for each placing.
    """
    scratch, words, matched, steps = _new_scratch(), grid.shape[1], 0, 8 * len(grid)
    for row in range(len(grid)):
        ranks = row_ranks(hole_cards, row)
        if not _may_meet(rank_demands, ranks, hole_cards):
            continue
        for index in range(len(placings)):
            steps += 12
            if not _meets(rank_demands, ranks, RANK_BITS, placings[index]):
                continue
            known = index if len(suit_demands) else 0
            if not scratch.known[known]:
                _write_suit_bits(suit_demands, placings[index], suit_bits[known])
                scratch.known[known], steps = True, steps + 8 * WORD * words
            for word in range(words):
                bits = suit_bits[known, word] & every_hand[row, word]
                grid[row, word] |= bits
                matched |= bits
            steps += 8 + words // 2
            if not len(suit_demands):
                break
    return matched != 0, steps

"""Sets of starting hands, as grids of bits.

A hand's cards are put in order by rank and then by suit. Its ranks pick the grid's row, and its suits, read as a
number in base four with the first card lowest, pick the bit in that row. Bits that stand for no hand stay clear.
"""

import numpy as np

from omaha_env.engine.bits import DEUCES, RANKS, SUITS, has, lowest, ranks_in_suit, size, without_lowest
from omaha_env.engine.compiling.jit import compiled, entry, inlined
from omaha_env.engine.lookup import ROW_STARTS, lookup
from omaha_env.engine.ranking import rank_row

RANK_BITS, SUIT_BITS = 4, 2
WORD = 64
WORD_CARDS = 3
"""The first three cards' suits pick the bit in a word, and the others' suits pick the word."""

PIECE = np.dtype([("bits", np.int64), ("row", np.int16), ("word", np.int16), ("level", np.int32)], align=True)
"""Some hands from one word of a grid that have the same weight. The level is that weight's place in a list."""

_WITH_SUIT = np.array(
    [[sum(1 << bit for bit in range(WORD) if bit >> 2 * at & 3 == suit) for suit in range(SUITS)] for at in range(3)],
    np.uint64,
).view(np.int64)


@inlined
def row_ranks(hole_cards: int, row: int) -> int:
    """The row's ranks as the digits of one number, the first card's lowest."""
    ranks = 0
    for position in range(hole_cards):
        ranks |= lookup().row_ranks[ROW_STARTS[hole_cards] + row, position] << RANK_BITS * position
    return ranks


@inlined
def digit(digits: int, bits: int, position: int) -> int:
    return digits >> bits * position & (1 << bits) - 1


@inlined
def _cards(ranks: int, suits: int, first: int, stop: int) -> int:
    cards = 0
    for position in range(first, stop):
        cards |= 1 << RANKS * digit(suits, SUIT_BITS, position - first) + digit(ranks, RANK_BITS, position)
    return cards


@inlined
def _locate(hand: int) -> tuple[int, int, int]:
    """A hand's row, word and bit."""
    hole_cards, suits = size(hand), 0
    row = rank_row(hand) - ROW_STARTS[hole_cards]
    ranks = row_ranks(hole_cards, row)
    for position in range(hole_cards):
        card = lowest(hand & DEUCES << digit(ranks, RANK_BITS, position))
        suits |= card // RANKS << SUIT_BITS * position
        hand ^= 1 << card
    return row, suits // WORD, suits % WORD


@inlined
def level_of(pieces: np.ndarray, row_starts: np.ndarray, hand: int) -> int:
    """The hand's level, or -1 if it is in no piece. Each row's pieces lie together, from `row_starts[row]` on."""
    row, word, bit = _locate(hand)
    for index in range(row_starts[row], row_starts[row + 1]):
        if pieces[index].word == word and has(pieces[index].bits, bit):
            return pieces[index].level
    return -1


@entry
def find_levels(pieces: np.ndarray, row_starts: np.ndarray, hands: np.ndarray, levels: np.ndarray) -> None:
    for index in range(len(hands)):
        levels[index] = level_of(pieces, row_starts, hands[index])


@entry
def mark_hands(hands: np.ndarray, grid: np.ndarray, pieces: np.ndarray) -> int:
    """Add the hands to the grid, and write a piece for each that is new to it. Returns how many are."""
    count = 0
    for hand in hands:
        row, word, bit = _locate(hand)
        if not has(grid[row, word], bit):
            grid[row, word] |= 1 << bit
            pieces[count].row, pieces[count].word, pieces[count].bits = row, word, 1 << bit
            count += 1
    return count


@compiled
def _live_bits(ranks: int, dead: int) -> int:
    """The bits of a word whose first three cards are not dead."""
    bits = -1
    for position in range(WORD_CARDS):
        for suit in range(SUITS):
            bits &= ~(_WITH_SUIT[position, suit] * has(dead, RANKS * suit + digit(ranks, RANK_BITS, position)))
    return bits


@entry
def list_hands(
    pieces: np.ndarray, hole_cards: int, dead: int, places: np.ndarray, hands: np.ndarray, counting: bool
) -> None:
    """Write the hands without dead cards, each level's from its entry of `places` on, and move those entries along.

    When `counting`, only the entries move.
    """
    row, live, ranks = -1, 0, row_ranks(hole_cards, 0)
    for piece in pieces:
        if piece.row != row:
            row = piece.row
            ranks = row_ranks(hole_cards, row)
            live = _live_bits(ranks, dead)
        last_cards = _cards(ranks, piece.word, WORD_CARDS, hole_cards)
        bits, place = 0 if last_cards & dead else piece.bits & live, places[piece.level]
        places[piece.level] += size(bits)
        while bits and not counting:
            hands[place] = last_cards | _cards(ranks, lowest(bits), 0, WORD_CARDS)
            bits, place = without_lowest(bits), place + 1


@entry
def sift_by_points(
    every_hand: np.ndarray,
    hole_cards: int,
    rank_points: np.ndarray,
    suit_points: np.ndarray,
    least: int,
    stop: int,
    grid: np.ndarray,
    census: np.ndarray,
) -> None:
    """Add the hands with points from `least` up to `stop` to the grid, and count them by points in any `census`."""
    for row in range(len(every_hand)):
        ranks = row_ranks(hole_cards, row)
        for word in range(every_hand.shape[1]):
            last_cards, bits, kept = _cards(ranks, word, WORD_CARDS, hole_cards), every_hand[row, word], 0
            while bits:
                hand, points = last_cards | _cards(ranks, lowest(bits), 0, WORD_CARDS), np.int64(rank_points[row])
                for suit in range(SUITS):
                    points += suit_points[ranks_in_suit(hand, suit)]
                wanted = (least <= points) & (points < stop)
                if len(census) and wanted:
                    census[points - least] += 1
                kept |= wanted << lowest(bits)
                bits = without_lowest(bits)
            grid[row, word] |= kept

"""What a solved policy is told of the board. Suits have no names here."""

import numpy as np

from omaha_env.kernels import (
    RANKS,
    STRAIGHT_SETS,
    SUITS,
    Record,
    compiled,
    count_of_rank,
    highest,
    inlined,
    low_ranks,
    lowest,
    lowest_rank,
    ranks_in_suit,
    size,
    threaded_entry,
    without_lowest,
)

DEALINGS = 3
"""A board is given as the sets of cards of the flop, the turn and the river."""

_TEXTURE = np.dtype(
    [
        (name, np.float32)
        for name in (
            *("top", "second", "bottom", "paired", "paired_again", "pair_height"),
            *("flush", "four_flush", "flush_draws", "straight", "straights", "straight_draws"),
            *("low_draw", "low", "lows_counterfeited", "newest_height", "ranks_above_newest"),
        )
    ]
)
BOARD = np.dtype([("ranks", np.float32, RANKS), ("textures", _TEXTURE, DEALINGS)])


@inlined
def ranks_of(cards: int) -> int:
    return ranks_in_suit(cards, 0) | ranks_in_suit(cards, 1) | ranks_in_suit(cards, 2) | ranks_in_suit(cards, 3)


@inlined
def paired_ranks(cards: int) -> int:
    """The ranks of which there are two or more."""
    seen = again = 0
    for suit in range(SUITS):
        again |= seen & ranks_in_suit(cards, suit)
        seen |= ranks_in_suit(cards, suit)
    return again


@inlined
def height(ranks: int) -> float:
    """Of the highest of these ranks: 1 for an ace, and 0 if there is none."""
    return (highest(ranks) + 1) / RANKS if ranks else 0.0


@inlined
def without_highest(ranks: int) -> int:
    return ranks & ~(1 << highest(ranks | 1))


@threaded_entry
def write_boards(boards: np.ndarray, hi_lo: bool, out: np.ndarray) -> None:
    """Fill zeroed BOARD records. Each street's texture is kept, as it tells which hands the betting has left."""
    for row in range(len(boards)):
        cards = 0
        for dealing in range(DEALINGS):
            newest = boards[row, dealing]
            cards |= newest
            if newest:
                _write_texture(cards, newest, hi_lo, out[row].textures[dealing])
        for rank in range(RANKS):
            out[row].ranks[rank] = count_of_rank(cards, rank)


@compiled
def _write_texture(cards: int, newest: int, hi_lo: bool, texture: Record) -> None:
    ranks, pairs = ranks_of(cards), paired_ranks(cards)
    texture.top, texture.second = 3 * height(ranks) - 2, 3 * height(without_highest(ranks)) - 1.5
    texture.bottom = 3 * height(1 << lowest(ranks)) - 1
    texture.paired, texture.paired_again = pairs != 0, size(cards) - size(ranks) > 1
    texture.pair_height = height(pairs)
    for suit in range(SUITS):
        shown = size(ranks_in_suit(cards, suit))
        texture.flush += shown >= 3
        texture.four_flush += shown >= 4
        texture.flush_draws += shown == 2
    for straight in STRAIGHT_SETS:
        shown = size(ranks & straight)
        texture.straights += (shown == 3) / 3 + (shown > 3) * 0.7
        texture.straight_draws += (shown == 2) / 3
    texture.straight = texture.straights > 0
    if hi_lo:
        lows = size(low_ranks(cards))
        texture.low_draw, texture.low, texture.lows_counterfeited = lows == 2, lows >= 3, size(low_ranks(cards) & 7)
    if not without_lowest(newest):
        texture.newest_height = 2 * height(ranks_of(newest)) - 1
        texture.ranks_above_newest = size(ranks >> lowest_rank(newest) + 1) / 2 - 1

"""The best high and low hands from exactly two hole cards and three board cards. Larger values win."""

from omaha_env.engine.bits import RANKS, SUITS, lowest_rank, ranks_in_suit, size, without_lowest
from omaha_env.engine.compiling.jit import compiled, entry, inlined
from omaha_env.engine.lookup import ACE, STRAIGHT_SETS, lookup


@inlined
def rank_row(cards: int) -> int:
    """The lookup row of these cards' ranks."""
    row = 0
    while cards:
        row = lookup().next_row[row, lowest_rank(cards)]
        cards = without_lowest(cards)
    return row


@inlined
def flush_suit(board: int) -> int:
    """The suit of which the board has three or more, or -1."""
    found = -1
    for suit in range(SUITS):
        if size(ranks_in_suit(board, suit)) >= 3:
            found = suit
    return found


@inlined
def best_unsuited(hole: int, board_row: int) -> int:
    best = 0
    while without_lowest(hole):
        first = RANKS * lowest_rank(hole)
        hole = others = without_lowest(hole)
        while others:
            best = max(best, lookup().high[board_row, first + lowest_rank(others)])
            others = without_lowest(others)
    return best


@compiled
def best_flush(hole_ranks: int, board_ranks: int) -> int:
    """The best flush from the hole's and the board's ranks in one suit, or 0."""
    tables = lookup()
    best = tables.flush[tables.top_two[hole_ranks] | tables.top_three[board_ranks]]
    if tables.has_straight[hole_ranks | board_ranks]:
        for straight in STRAIGHT_SETS:
            if size(straight & hole_ranks) == 2 and size(straight & board_ranks) == 3:
                best = tables.flush[straight]
    return best


@inlined
def with_flush(unsuited: int, hole: int, board: int, suit: int) -> int:
    flush = best_flush(ranks_in_suit(hole, suit), ranks_in_suit(board, suit)) if suit >= 0 else 0
    return max(unsuited, flush)


@inlined
def best_high(hole: int, board: int, board_row: int, suit: int) -> int:
    """`board_row` and `suit` are the board's `rank_row` and `flush_suit`, found once for all hands."""
    return with_flush(best_unsuited(hole, board_row), hole, board, suit)


@inlined
def low_ranks(cards: int) -> int:
    """The set of these cards' ranks from ace to eight, ace lowest."""
    ranks = ranks_in_suit(cards, 0) | ranks_in_suit(cards, 1) | ranks_in_suit(cards, 2) | ranks_in_suit(cards, 3)
    return (ranks & 0b1111111) << 1 | ranks >> ACE


@inlined
def best_low(hole: int, board: int) -> int:
    """The value of the best low, or 0 without one."""
    return lookup().low[low_ranks(board), low_ranks(hole)]


@entry
def rank_hand(hole: int, board: int) -> tuple[int, int]:
    return best_high(hole, board, rank_row(board), flush_suit(board)), best_low(hole, board)

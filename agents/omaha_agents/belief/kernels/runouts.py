"""Playing the hands that an opponent may hold to a showdown. Cards are bit sets.

One hand meets many boards here, so what the ranking tables need of it is found once. Indices are unsigned, since
compiled code checks each signed one for counting from the end.
"""

import numpy as np

from omaha_env.kernels import (
    BOARD_CARDS,
    CARDS,
    RANKS,
    SUITS,
    Record,
    best_high,
    best_low,
    compiled,
    draw_cards,
    entry,
    inlined,
    lookup,
    lowest,
    new_stream,
    rank_row,
    ranks_in_suit,
    scratch_record,
    size,
    subkey,
    without_lowest,
)

_RUNOUTS_PER_RANDOM_HAND = 4
_RANK = (np.arange(CARDS) % RANKS).astype(np.uint8)
_SUIT_COUNT = (1 << 4 * (np.arange(CARDS) // RANKS)).astype(np.uint16)  # four bits count each suit
_FIVE_EACH, _EIGHT_EACH = 0x5555, 0x8888
_new_hand = scratch_record(
    np.dtype([("cards", np.int64), ("ranks", np.uint8, 6), ("pairs", np.uint8, 15), ("suited", np.uint16, SUITS)]),
    zeroed=False,
)
_new_board = scratch_record(
    np.dtype([("cards", np.int64), ("row", np.uint16), ("suit", np.uint8), ("suited", np.uint16)]), zeroed=False
)


@inlined
def _index_hand(cards: int, held: int, hand: Record) -> None:
    hand.cards, pair = cards, np.uint8(0)
    for suit in range(SUITS):
        hand.suited[suit] = ranks_in_suit(cards, suit)
    for first in range(held):
        hand.ranks[first], cards = _RANK[np.uint8(lowest(cards))], without_lowest(cards)
        for second in range(first):
            hand.pairs[pair], pair = RANKS * hand.ranks[first] + hand.ranks[second], np.uint8(pair + 1)


@inlined
def _high(hand: Record, held: int, board: Record) -> int:
    tables, suited = lookup(), hand.suited[board.suit]
    if tables.has_straight[suited | board.suited]:  # perhaps a straight flush
        return _high_in_full(hand.cards, board.cards, board.row, board.suit)
    best = tables.flush[tables.top_two[suited] | tables.top_three[board.suited]]
    for pair in range(held * (held - 1) // 2):
        best = max(best, tables.high[board.row, hand.pairs[pair]])
    return int(best)


@compiled
def _high_in_full(hole: int, board: int, row: int, suit: int) -> int:
    return best_high(hole, board, row, suit)


@inlined
def _halves(ours: int, theirs: int) -> int:
    return (ours > theirs) + (ours >= theirs)


@inlined
def _quarters(hand: Record, held: int, board: Record, hi_lo: bool, their_high: int, their_low: int) -> int:
    """Of the pot, that `hand` takes."""
    high = _halves(_high(hand, held, board), their_high)
    low = best_low(hand.cards, board.cards) if hi_lo else 0
    return high + (_halves(low, their_low) if low | their_low else high)


@inlined
def _play_out(
    hole: int, held: int, shown: int, rivals: np.ndarray, runouts: int, stream: Record, rules: Record, out: np.ndarray
) -> None:
    ours, rival, anyone, board = _new_hand(), _new_hand(), _new_hand(), _new_board()
    missing, shown_row, shown_suits = BOARD_CARDS - size(shown), np.uint64(rank_row(shown)), _FIVE_EACH
    for suit in range(SUITS):
        shown_suits += size(ranks_in_suit(shown, suit)) << 4 * suit
    runouts, hi_lo = runouts if missing else 1, rules.hi_lo
    _index_hand(hole, held, ours)
    for index in range(len(rivals)):
        _index_hand(rivals[index], held, rival)
        won = won_by_anyone = 0
        for runout in range(runouts):
            rest = draw_cards(stream, hole | rival.cards | shown | rules.never_comes, missing)
            board.cards, row, suits = shown | rest, shown_row, shown_suits
            for _ in range(missing):
                card, rest = np.uint8(lowest(rest)), without_lowest(rest)
                row, suits = np.uint64(lookup().next_row[row, _RANK[card]]), suits + _SUIT_COUNT[card]
            suit = lowest(suits & _EIGHT_EACH) >> 2 & 3  # with no three of one suit, any will do
            board.row, board.suit, board.suited = row, suit, ranks_in_suit(board.cards, suit)

            high, low = _high(rival, held, board), best_low(rival.cards, board.cards) if hi_lo else 0
            won += _quarters(ours, held, board, hi_lo, high, low)
            if runout % _RUNOUTS_PER_RANDOM_HAND == 0:
                _index_hand(draw_cards(stream, rival.cards | board.cards, held), held, anyone)
                won_by_anyone += _quarters(anyone, held, board, hi_lo, high, low)
        out[0, index] = won / 4 / runouts
        out[1, index] = won_by_anyone / 4 / -(-runouts // _RUNOUTS_PER_RANDOM_HAND)


@entry
def play_runouts(
    holes: np.ndarray,
    boards: np.ndarray,
    sizes: np.ndarray,
    runouts: np.ndarray,
    seeds: np.ndarray,
    rivals: np.ndarray,
    rules: np.ndarray,
    out: np.ndarray,
) -> None:
    """Unbiased estimates of the share of the pot against each rival: `out[0]` of a hole, `out[1]` of a random hand.

    Each hole has its board, and the next `sizes` of the rivals.
    """
    stream, first = new_stream(), 0
    for owner in range(len(sizes)):
        stream.position = subkey(seeds[owner], 0)
        hole, end = holes[owner], first + sizes[owner]
        part, shares = rivals[first:end], out[:, first:end]
        if size(hole) == 4:  # a constant unrolls the loops
            _play_out(hole, 4, boards[owner], part, runouts[owner], stream, rules[0], shares)
        else:
            _play_out(hole, size(hole), boards[owner], part, runouts[owner], stream, rules[0], shares)
        first = end

"""Counting showdowns. Tallies are integers, so how the work is divided cannot change a result."""

import numpy as np

from omaha_env.engine.bits import CARDS, DECK, first_subset, has, next_subset, size
from omaha_env.engine.compiling import atomics
from omaha_env.engine.compiling.jit import Record, compiled, inlined, scratch_record, threaded_entry
from omaha_env.engine.lookup import BOARD_ROWS
from omaha_env.engine.pots import best_of
from omaha_env.engine.ranking import best_low, best_unsuited, flush_suit, rank_row, with_flush
from omaha_env.engine.state import BOARD_CARDS, MAX_SEATS
from omaha_env.engine.streams import new_stream, random_below, subkey

WHOLE = 5040
"""A pot in tally units: either half of it divides evenly among up to ten winners."""
BLOCK = 4096
"""Showdowns in one piece of work."""

_SHARES = np.array([0, *(WHOLE // 2 // winners for winners in range(1, MAX_SEATS + 1))])
BOARD = MAX_SEATS

# The hands, and after them the board, are *slots* that each need some more cards.
QUESTION = np.dtype(
    [
        ("hands", np.int64),
        ("hole_cards", np.int64),
        ("hi_lo", np.bool_),
        ("known", np.int64, MAX_SEATS + 1),  # by slot
        ("gone", np.int64),  # known and dead cards
    ],
    align=True,
)
TALLY = np.dtype([(name, np.int64, MAX_SEATS) for name in ("high", "low", "squares", "scoops")], align=True)
DEAL = np.dtype(
    [("cards", np.int64, MAX_SEATS + 1), ("high", np.int64, MAX_SEATS), ("low", np.int64, MAX_SEATS)], align=True
)
# Threads work on their own stacks: small arrays lie side by side, and writing to them would stall the other cores.
new_deal, new_tally = scratch_record(DEAL), scratch_record(TALLY)
_new_deck = scratch_record(np.dtype([("count", np.int64), ("cards", np.int64, CARDS)], align=True))
new_memo = scratch_record(np.dtype([("unsuited", np.uint16, (BOARD_ROWS, MAX_SEATS))], align=True))


@inlined
def missing_cards(question: Record, slot: int) -> int:
    return (BOARD_CARDS if slot == BOARD else question.hole_cards) - size(question.known[slot])


@inlined
def score(question: Record, deal: Record, memo: Record, tally: Record) -> None:
    board = deal.cards[BOARD]
    row, suit = rank_row(board), flush_suit(board)
    for hand in range(question.hands):
        hole = deal.cards[hand]
        # The same board ranks come again and again, so a known hand is ranked on them once.
        if hole != question.known[hand] or not memo.unsuited[row, hand]:
            memo.unsuited[row, hand] = best_unsuited(hole, row)
        deal.high[hand] = with_flush(memo.unsuited[row, hand], hole, board, suit)
    settle(question, deal, tally)


@inlined
def settle(question: Record, deal: Record, tally: Record) -> None:
    """Add a deal whose high hands are ranked to the tally."""
    board, everyone = deal.cards[BOARD], (1 << question.hands) - 1
    high_winners, _ = best_of(deal.high, everyone)
    low_winners = 0
    if question.hi_lo:
        for hand in range(question.hands):
            deal.low[hand] = best_low(deal.cards[hand], board)
        winners, best = best_of(deal.low, everyone)
        low_winners = winners if best else 0
    for hand in range(question.hands):
        high = has(high_winners, hand) * _SHARES[size(high_winners)] * (1 if low_winners else 2)
        low = has(low_winners, hand) * _SHARES[size(low_winners)]
        tally.high[hand] += high
        tally.low[hand] += low
        tally.squares[hand] += (high + low) * (high + low)
        tally.scoops[hand] += high + low == WHOLE


@inlined
def _gather(deck: Record, cards: int) -> None:
    deck.count = size(cards)
    for position in range(deck.count):
        deck.cards[position] = cards & -cards
        cards ^= deck.cards[position]


@threaded_entry
def sample_deals(
    questions: np.ndarray, first: int, stop: int, seed: int, tickets: np.ndarray, tallies: np.ndarray
) -> None:
    """Score the random deals numbered from `first` up to `stop`. Threads take blocks in turn from shared `tickets`."""
    question, deal, tally, deck, stream = questions[0], new_deal(), new_tally(), _new_deck(), new_stream()
    memo = new_memo()
    while True:
        start = first + BLOCK * atomics.add(tickets, 0, 1)
        if start >= stop:
            break
        stream.position = subkey(seed, start)
        _gather(deck, DECK & ~question.gone)
        for _ in range(min(BLOCK, stop - start)):
            left = deck.count
            for position in range(question.hands + 1):
                slot = BOARD if position == question.hands else position
                cards = question.known[slot]
                for _ in range(missing_cards(question, slot)):
                    # Fisher-Yates, which unlike drawing and rejecting has no branch to mispredict.
                    pick, left = random_below(stream, left), left - 1
                    deck.cards[pick], deck.cards[left] = deck.cards[left], deck.cards[pick]
                    cards |= deck.cards[left]
                deal.cards[slot] = cards
            score(question, deal, memo, tally)
    tallies[0] = tally


@compiled
def fill_from(question: Record, deal: Record, first_hand: int, unseen: int) -> None:
    """Give the hands from `first_hand` on, and the board, their first possible cards."""
    for position in range(first_hand, question.hands + 1):
        slot = BOARD if position == question.hands else position
        deal.cards[slot] = question.known[slot] | first_subset(unseen, missing_cards(question, slot))
        unseen &= ~deal.cards[slot]


@compiled
def next_deal(question: Record, deal: Record) -> None:
    """Step like an odometer: the board turns fastest, then the last hand."""
    unseen = DECK & ~question.gone
    for hand in range(question.hands):
        unseen &= ~deal.cards[hand]
    for position in range(question.hands, -1, -1):
        slot = BOARD if position == question.hands else position
        drawn = deal.cards[slot] & ~question.known[slot]
        unseen |= drawn
        following = next_subset(drawn, unseen)
        if following:
            deal.cards[slot] = question.known[slot] | following
            fill_from(question, deal, position + 1, unseen & ~following)
            return


@threaded_entry
def enumerate_deals(
    questions: np.ndarray, cursors: np.ndarray, showdowns: int, part: int, parts: int, tallies: np.ndarray
) -> None:
    """Score every `parts`-th block of the next `showdowns` deals. The cursor, zeroed at first, keeps the place."""
    question, deal, memo, tally = questions[0], new_deal(), new_memo(), new_tally()
    for slot in range(BOARD + 1):
        deal.cards[slot] = cursors[0].cards[slot]
    if not deal.cards[BOARD]:
        fill_from(question, deal, 0, DECK & ~question.gone)
    for start in range(0, showdowns, BLOCK):
        ours = start // BLOCK % parts == part
        for _ in range(min(BLOCK, showdowns - start)):
            if ours:
                score(question, deal, memo, tally)
            next_deal(question, deal)
    cursors[0], tallies[0] = deal, tally

"""Sampling showdowns between ranges. They are made in lots, so that the slow reads of the ranking table overlap."""

import numpy as np

from omaha_env.engine.bits import CARDS, RANKS, lowest, without_lowest
from omaha_env.engine.compiling import atomics
from omaha_env.engine.compiling.jit import Record, compiled, inlined, scratch_record, threaded_entry
from omaha_env.engine.lookup import lookup
from omaha_env.engine.ranges.dealing import Plan, draw_evenly, new_tries, try_deals
from omaha_env.engine.ranges.equity import BOARD, missing_cards, new_deal, new_tally, settle
from omaha_env.engine.ranking import flush_suit, rank_row, with_flush
from omaha_env.engine.state import MAX_SEATS
from omaha_env.engine.streams import new_stream, subkey

_RANK_OF = (np.arange(CARDS) % RANKS).astype(np.uint8)
_LOT = 64
_new_lot = scratch_record(
    np.dtype(
        [
            ("cards", np.int64, (_LOT, MAX_SEATS + 1)),  # by showdown and slot
            ("rows", np.int64, _LOT),
            ("unsuited", np.int64, (_LOT, MAX_SEATS)),
            ("before", np.int64, MAX_SEATS),  # what each hand had won before this deal of the ranges
            ("squares", np.int64, MAX_SEATS),
        ],
        align=True,
    )
)


@inlined
def _take_rank(cards: int) -> tuple[int, int]:
    return _RANK_OF[lowest(cards)], without_lowest(cards)


@inlined
def _best_unsuited(hole: int, hole_cards: int, row: int) -> int:
    """`ranking.best_unsuited` without its loops, so that the processor can run far ahead."""
    high = lookup().high[row]
    a, hole = _take_rank(hole)
    b, hole = _take_rank(hole)
    c, hole = _take_rank(hole)
    d, hole = _take_rank(hole)
    best = max(high[RANKS * a + b], high[RANKS * a + c], high[RANKS * a + d])
    best = max(best, high[RANKS * b + c], high[RANKS * b + d], high[RANKS * c + d])
    if hole_cards > 4:
        e, hole = _take_rank(hole)
        best = max(best, high[RANKS * a + e], high[RANKS * b + e], high[RANKS * c + e], high[RANKS * d + e])
        if hole_cards > 5:
            f = _RANK_OF[lowest(hole)]
            best = max(best, high[RANKS * a + f], high[RANKS * b + f], high[RANKS * c + f])
            best = max(best, high[RANKS * d + f], high[RANKS * e + f])
    return best


@compiled
def _score_lot(question: Record, lot: Record, done: int, count: int, boards: int, last: int, tally: Record) -> None:
    """The lot holds the `count` showdowns of its block that follow the first `done`."""
    deal = new_deal()
    for index in range(count):
        lot.rows[index] = rank_row(lot.cards[index, BOARD])
    for index in range(count):
        for hand in range(question.hands):
            lot.unsuited[index, hand] = _best_unsuited(lot.cards[index, hand], question.hole_cards, lot.rows[index])
    for index in range(count):
        deal.cards[BOARD] = board = lot.cards[index, BOARD]
        suit = flush_suit(board)
        for hand in range(question.hands):
            deal.cards[hand] = lot.cards[index, hand]
            deal.high[hand] = with_flush(lot.unsuited[index, hand], deal.cards[hand], board, suit)
        settle(question, deal, tally)
        if (done + index + 1) & (boards - 1) == 0 or done + index == last:
            for hand in range(question.hands):
                won = tally.high[hand] + tally.low[hand] - lot.before[hand]
                lot.before[hand] += won
                lot.squares[hand] += won * won


@threaded_entry
def sample_range_deals(
    questions: np.ndarray,
    plan: Plan,
    seats: np.ndarray,
    boards: int,
    block: int,
    first: int,
    stop: int,
    seed: int,
    tickets: np.ndarray,
    tallies: np.ndarray,
) -> None:
    """Like `equity.sample_deals`, where the hand of each of the plan's turns goes to `seats[turn]`.

    Each deal of the ranges is played out `boards` times, a power of two. The squares are of the sums over those.
    """
    question, tally, stream, tries, lot = questions[0], new_tally(), new_stream(), new_tries(), _new_lot()
    open_slots = 0
    for position in range(question.hands + 1):
        slot = BOARD if position == question.hands else position
        open_slots |= (missing_cards(question, slot) > 0) << slot
        for index in range(_LOT):
            lot.cards[index, slot] = question.known[slot]
    for seat in seats:
        open_slots &= ~(1 << seat)
    while True:
        start = first + block * atomics.add(tickets, 0, 1)
        if start >= stop:
            break
        stream.position, showdowns, ready, attempt = subkey(seed, start), min(block, stop - start), 0, 0
        for done in range(0, showdowns, _LOT):
            count = min(_LOT, showdowns - done)
            for index in range(count):
                if (done + index) & (boards - 1) == 0:
                    while not ready:
                        ready = try_deals(plan, question.hole_cards, question.gone, tries, stream)
                    ready -= 1
                    attempt = tries.alive[ready]
                for turn in range(len(seats)):
                    lot.cards[index, seats[turn]] = tries.hands[turn, attempt]
                gone, slots = tries.gone[attempt], open_slots
                while slots:
                    slot, slots = lowest(slots), without_lowest(slots)
                    drawn = draw_evenly(stream, gone, missing_cards(question, slot))
                    lot.cards[index, slot], gone = question.known[slot] | drawn, gone | drawn
            _score_lot(question, lot, done, count, boards, showdowns - 1, tally)
    for hand in range(question.hands):
        tally.squares[hand] = lot.squares[hand]
    tallies[0] = tally

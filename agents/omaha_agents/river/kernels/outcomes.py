"""Hands on one board: drawing them, ranking them, how they meet, and what the engine pays for each outcome."""

import numpy as np

from omaha_env.kernels import (
    MAX_SEATS,
    best_high,
    best_low,
    chips_in,
    cut_pots,
    draw_cards,
    entry,
    flush_suit,
    new_showdown,
    new_stream,
    pay_pot,
    rank_row,
    scratch_record,
    subkey,
    threaded_entry,
)

WHOLE, HIGH, LOW = PARTS = 0, 1, 2
"""A seat's net chips when neither hand has a low; and otherwise, those of the high half and what the low adds."""
LOSE, TIE, WIN = OUTCOMES = 0, 1, 2
_new_halves = scratch_record(np.dtype([(name, np.int64, MAX_SEATS) for name in ("high", "low")]))


@entry
def write_outcomes(tables: np.ndarray, out: np.ndarray) -> None:
    """Fill `out[seat, part, outcome]` for a finished heads-up hand. After a fold the outcomes are all alike."""
    table = tables[0]
    for seat in range(2):
        for outcome in range(len(OUTCOMES)):
            for has_low in range(2):
                showdown, won = new_showdown(), _new_halves()
                cut_pots(table, showdown)
                showdown.high[seat], showdown.high[1 - seat] = 1 + outcome, 1 + TIE
                showdown.low[seat], showdown.low[1 - seat] = has_low * (1 + outcome), has_low * (1 + TIE)
                for pot in range(showdown.pots):
                    pay_pot(table, showdown, pot, won.high, won.low)
                net = won.high[seat] + showdown.uncalled * (showdown.uncalled_seat == seat) - chips_in(table, seat)
                out[seat, HIGH if has_low else WHOLE, outcome], out[seat, LOW, outcome] = net, won.low[seat]


@threaded_entry
def rank_holdings(holdings: np.ndarray, board: int, high: np.ndarray, low: np.ndarray) -> None:
    row, suit = rank_row(board), flush_suit(board)
    for index in range(len(holdings)):
        high[index], low[index] = best_high(holdings[index], board, row, suit), best_low(holdings[index], board)


@entry
def draw_holdings(gone: int, hole_cards: int, seed: int, out: np.ndarray) -> None:
    """Fill `out` with independent, uniformly random hands from the cards outside `gone`."""
    stream = new_stream()
    stream.position = subkey(seed, 0)
    for index in range(len(out)):
        out[index] = draw_cards(stream, gone, hole_cards)


@threaded_entry
def write_meetings(ours: np.ndarray, theirs: np.ndarray, out: np.ndarray) -> None:
    """The chance that two groups' hands share no card, from how often ours holds each, and theirs by card."""
    for group in range(len(ours)):
        meets, one = out[group], out.dtype.type(1)
        for other in range(len(meets)):
            meets[other] = one
        for card in range(len(theirs)):
            held, others = ours[group, card], theirs[card]
            for other in range(len(meets)):
                meets[other] *= max(one - held * others[other], one - one)

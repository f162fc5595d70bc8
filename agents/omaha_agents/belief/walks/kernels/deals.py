"""Dealing boards and pools of hands, and the tables of how each two hands of a deal compare."""

import numpy as np

from omaha_agents.belief.walks.kernels.lanes import HANDS, load, mean, spread, store
from omaha_env.kernels import (
    BOARD_CARDS,
    MAX_SEATS,
    Record,
    compiled,
    draw_cards,
    equal,
    new_stream,
    subkey,
    threaded_entry,
)

HALVES = 2
DEAL = np.dtype(
    [
        ("weights", np.float32, HANDS),  # their mean is 1
        ("starts", np.float32, (MAX_SEATS, HANDS)),  # each seat's range, as multiples of those
        # By their hand and ours, and weighted by theirs. Two hands that share a card never meet, and have 0 throughout.
        ("meets", np.float32, (HANDS, HANDS)),
        ("beats", np.float32, (HALVES, HANDS, HANDS)),
        ("ties", np.float32, (HALVES, HANDS, HANDS)),
    ]
)


@threaded_entry
def draw_pools(seed: int, hole_cards: int, boards: np.ndarray, holes: np.ndarray) -> None:
    """Independent hands for each board."""
    stream = new_stream()
    stream.position = subkey(seed, 0)
    for deal in range(len(boards)):
        board = 0
        for position in range(BOARD_CARDS):
            boards[deal, position] = draw_cards(stream, board, 1)
            board |= boards[deal, position]
        for hand in range(holes.shape[1]):
            holes[deal, hand] = draw_cards(stream, board, hole_cards)


@threaded_entry
def compare_hands(
    holes: np.ndarray, high: np.ndarray, low: np.ndarray, sizes: np.ndarray, hi_lo: bool, deals: np.ndarray
) -> None:
    """Hands come in pairs, each drawn from a stratum of the pool whose size is given."""
    for index in range(len(deals)):
        _write_meetings(holes[index], sizes[index], deals[index])
        _write_outcomes(high[index], low[index], hi_lo, deals[index])


@compiled
def _write_meetings(holes: np.ndarray, sizes: np.ndarray, deal: Record) -> None:
    for hand in range(HANDS):
        deal.weights[hand] = sizes[hand]
    store(deal.weights, load(deal.weights) * (1 / mean(load(deal.weights))))
    mass = spread(0)
    for theirs in range(HANDS):
        for ours in range(HANDS):
            deal.meets[theirs, ours] = (holes[ours] & holes[theirs] == 0) * deal.weights[theirs]
        deal.meets[theirs, theirs ^ 1] *= (
            2 - 2 / sizes[theirs]
        )  # to its twin, a hand stands for all the rest of the stratum
        mass += load(deal.meets[theirs])
    for theirs in range(HANDS):  # so that a whole range weighs about 1
        store(deal.meets[theirs], load(deal.meets[theirs]) * (1 / mean(mass * load(deal.weights))))


@compiled
def _write_outcomes(highs: np.ndarray, lows: np.ndarray, hi_lo: bool, deal: Record) -> None:
    high, low = load(highs), load(lows)
    for theirs in range(HANDS):
        meets = load(deal.meets[theirs])
        beats, ties = meets * (high > highs[theirs]), meets * equal(high, highs[theirs])
        store(deal.beats[0, theirs], beats)
        store(deal.ties[0, theirs], ties)
        if hi_lo and lows[theirs]:
            store(deal.beats[1, theirs], meets * (low > lows[theirs]))
            store(deal.ties[1, theirs], meets * equal(low, lows[theirs]))
        elif hi_lo:  # any low takes the second half, and without one it goes as the first does
            store(deal.beats[1, theirs], meets * (low > 0) + beats * equal(low, 0))
            store(deal.ties[1, theirs], ties * equal(low, 0))

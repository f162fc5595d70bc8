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
    inlined,
    new_stream,
    subkey,
    threaded_entry,
)

HALVES = 2
MOST_SAMPLES = 4
"""Deals that share a board. A SAMPLE record at [deal, k] has the hands of `deal ^ k`, as rivals to those of `deal`."""
SAMPLE = np.dtype(
    [
        ("weights", np.float32, HANDS),  # their mean is 1
        ("starts", np.float32, (MAX_SEATS, HANDS)),  # each seat's range, as multiples of those
        # By their hand and ours, and weighted by theirs. Two hands that share a card never meet, and have 0 throughout.
        ("meets", np.float32, (HANDS, HANDS)),
        ("beats", np.float32, (HALVES, HANDS, HANDS)),
        ("ties", np.float32, (HALVES, HANDS, HANDS)),
    ]
)


@inlined
def sample_of(seat: int, learner: int, players: int, samples: int) -> int:
    """Opponents that shared a sample would often hold the very same hand, and be too easily beaten together."""
    return 0 if seat == learner else (seat - learner - 1 + players) % players % samples


@threaded_entry
def draw_pools(seed: int, hole_cards: int, boards: np.ndarray, holes: np.ndarray) -> None:
    """A row of independent hands for each board."""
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
    for ours in range(len(deals)):
        for sample in range(deals.shape[1]):
            theirs, record = ours ^ sample, deals[ours, sample]
            _write_meetings(holes[ours], holes[theirs], sizes[theirs], not sample, deals[ours, 0].weights, record)
            _write_outcomes(high[ours], low[ours], high[theirs], low[theirs], hi_lo, record)


@compiled
def _write_meetings(
    own: np.ndarray, holes: np.ndarray, sizes: np.ndarray, is_own: bool, weights: np.ndarray, deal: Record
) -> None:
    mass = spread(0)
    for theirs in range(HANDS):
        for ours in range(HANDS):
            deal.meets[theirs, ours] = (own[ours] & holes[theirs] == 0) * deal.weights[theirs]
        if is_own:  # to its twin, a hand stands for all the rest of the stratum
            deal.meets[theirs, theirs ^ 1] *= 2 - 2 / sizes[theirs]
        mass += load(deal.meets[theirs])
    for theirs in range(HANDS):  # so that a whole range weighs about 1
        store(deal.meets[theirs], load(deal.meets[theirs]) * (1 / mean(mass * load(weights))))


@compiled
def _write_outcomes(
    own_highs: np.ndarray, own_lows: np.ndarray, highs: np.ndarray, lows: np.ndarray, hi_lo: bool, deal: Record
) -> None:
    high, low = load(own_highs), load(own_lows)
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

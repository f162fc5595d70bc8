"""Playing the hands that an opponent may hold to a showdown. Cards are bit sets."""

import numpy as np

from omaha_env.kernels import (
    BOARD_CARDS,
    best_high,
    best_low,
    draw_cards,
    entry,
    flush_suit,
    inlined,
    lowest,
    new_stream,
    rank_row,
    size,
    subkey,
    without_lowest,
)

_RUNOUTS_PER_RANDOM_HAND = 4


@inlined
def _outcome(ours: int, theirs: int) -> float:
    return 1.0 if ours > theirs else 0.5 if ours == theirs else 0.0


@inlined
def _share(hole: int, rival: int, board: int, hi_lo: bool) -> float:
    row, suit = rank_row(board), flush_suit(board)
    high = _outcome(best_high(hole, board, row, suit), best_high(rival, board, row, suit))
    if hi_lo:
        ours, theirs = best_low(hole, board), best_low(rival, board)
        if ours or theirs:
            return (high + _outcome(ours, theirs)) / 2
    return high


@entry
def write_shares(
    hole: int, board: int, rivals: np.ndarray, hi_lo: bool, runouts: int, seed: int, out: np.ndarray
) -> None:
    """Unbiased estimates of the share of the pot against each rival: `out[0]` of `hole`, `out[1]` of a random hand."""
    stream = new_stream()
    stream.position = subkey(seed, 0)
    missing = BOARD_CARDS - size(board)
    boards = runouts if missing else 1
    for index in range(len(rivals)):
        rival, ours, anyones = rivals[index], 0.0, 0.0
        for runout in range(boards):
            full = board | draw_cards(stream, hole | rival | board, missing)
            ours += _share(hole, rival, full, hi_lo)
            if runout % _RUNOUTS_PER_RANDOM_HAND == 0:
                anyones += _share(draw_cards(stream, rival | full, size(hole)), rival, full, hi_lo)
        out[0, index] = ours / boards
        out[1, index] = anyones / -(-boards // _RUNOUTS_PER_RANDOM_HAND)


@entry
def write_observations(views: np.ndarray, holdings: np.ndarray, hole_start: int, out: np.ndarray) -> None:
    """A row for each holding at each of `views`, which are observations without hole cards."""
    for index in range(len(holdings)):
        for view in range(len(views)):
            source, row = views[view], out[index * len(views) + view]
            for column in range(len(source)):
                row[column] = source[column]
            cards = holdings[index]
            while cards:
                row[hole_start + lowest(cards)] = 1
                cards = without_lowest(cards)

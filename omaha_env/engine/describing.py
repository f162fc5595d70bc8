"""Hand features for observations. They come from an observation's own card fields, so they can hold nothing hidden."""

from typing import Any

import numpy as np

from omaha_env.engine.bits import CARDS
from omaha_env.engine.crew import share
from omaha_env.engine.cues import CUE_COUNT, CUES, describe_cues
from omaha_env.engine.features import FEATURE_COUNT, FEATURES, describe_hand
from omaha_env.engine.jit import Record, compiled, inlined, numbers_from, prefetch, scratch_record, threaded_entry
from omaha_env.engine.jobs import job_of
from omaha_env.engine.outlook import prefetch_outlook
from omaha_env.engine.vectors import PLACES, places_above

_NUMBERS = np.dtype(
    {
        "names": ["named", "cues", "flat"],
        "formats": [FEATURES, CUES, (np.float32, FEATURE_COUNT + CUE_COUNT)],
        "offsets": [0, FEATURES.itemsize, 0],
    }
)
MEMO = np.dtype([("hole", np.int64), ("board", np.int64), ("has_cues", np.bool_), ("numbers", _NUMBERS)], align=True)
"""The features that a seat was last given. Its cards change only with the street."""
_MEMO_BYTES = MEMO.itemsize
_new_memo = scratch_record(MEMO)
_AHEAD = 2  # rows between asking for memory and using it
_new_queue = scratch_record(np.dtype([("holes", np.int64, _AHEAD), ("boards", np.int64, _AHEAD)]))


@threaded_entry
def write_features(board: np.ndarray, rows: int, arguments: tuple[Any, ...]) -> None:
    """Do `_write_rows` with a crew's board."""
    share(board, job_of(_write_rows, arguments), rows)


@inlined
def _write_rows(
    first: int,
    end: int,
    all_odds: np.ndarray,
    offsets: np.ndarray,
    observations: np.ndarray,
    out: np.ndarray,
    column: int,
    with_cues: bool,
    memos: np.ndarray,
    chosen: np.ndarray,
    seats: np.ndarray,
) -> None:
    """Fill `out` from `column` on. It may be `observations` itself. The cues follow the features.

    `memos` are by table and seat, and `chosen` and `seats` name each row's. With none, one memo serves all the rows,
    since a search asks about one hand in many spots running.
    """
    odds, at, queue, shared = all_odds[0], offsets[0], _new_queue(), _new_memo()
    for coming in range(first, end + _AHEAD):
        row, slot = coming - _AHEAD, coming % _AHEAD
        if row >= first:
            memo = memos[chosen[row], seats[row]] if len(memos) else shared
            recall(odds, queue.holes[slot], queue.boards[slot], with_cues, memo, numbers_from(out[row], column))
        if coming + _AHEAD < end:
            prefetch(observations[coming + _AHEAD], at.hole, 4 * at.street)
            prefetch(out[coming + _AHEAD], column, _MEMO_BYTES)
            if len(memos):
                prefetch(memos[chosen[coming + _AHEAD]], seats[coming + _AHEAD], _MEMO_BYTES)
        if coming < end:
            queue.holes[slot], queue.boards[slot] = hole, board = cards_in(observations[coming], at)
            memo = memos[chosen[coming], seats[coming]] if len(memos) else shared
            if hole != memo.hole or board != memo.board:
                prefetch_outlook(odds, hole, board)


@inlined
def recall(odds: Record, hole: int, board: int, with_cues: bool, memo: Record, out: np.ndarray) -> None:
    """Write a hand's features, and work them out first unless the memo has them."""
    if hole != memo.hole or board != memo.board or with_cues > memo.has_cues:
        _renew(odds, hole, board, with_cues, memo)
    for column in range(FEATURE_COUNT):
        out[column] = memo.numbers.flat[column]
    if with_cues:
        for column in range(FEATURE_COUNT, FEATURE_COUNT + CUE_COUNT):
            out[column] = memo.numbers.flat[column]


@compiled
def _renew(odds: Record, hole: int, board: int, with_cues: bool, memo: Record) -> None:
    memo.hole, memo.board, memo.has_cues, numbers = hole, board, with_cues, memo.numbers
    for column in range(FEATURE_COUNT + CUE_COUNT):
        numbers.flat[column] = 0
    describe_hand(odds, hole, board, numbers.named)
    for column in range(FEATURE_COUNT):
        numbers.flat[column] = min(max(numbers.flat[column], np.float32(0)), np.float32(1))
    if with_cues:
        describe_cues(numbers.named, board, odds.hi_lo, numbers.cues)


@inlined
def cards_in(observation: np.ndarray, at: Record) -> tuple[int, int]:
    """Its hole cards and its board."""
    board = cards_at(observation, at.flop) | cards_at(observation, at.turn) | cards_at(observation, at.river)
    return cards_at(observation, at.hole), board


@inlined
def cards_at(observation: np.ndarray, start: int) -> int:
    """The set in one of its card fields."""
    cards = places_above(observation, start + CARDS - PLACES, 0) << CARDS - PLACES
    for first in range(0, CARDS - PLACES, PLACES):
        cards |= places_above(observation, start + first, 0) << first
    return cards

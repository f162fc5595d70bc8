"""Hand features for observations. They come from an observation's own card fields, so they can hold nothing hidden."""

from typing import Any

import numpy as np

from omaha_env.engine.bits import CARDS
from omaha_env.engine.compiling.jit import (
    Record,
    compiled,
    inlined,
    numbers_from,
    prefetch,
    scratch_record,
    threaded_entry,
)
from omaha_env.engine.compiling.thread_pool import share
from omaha_env.engine.compiling.thread_tasks import task_of
from omaha_env.engine.compiling.vectors import PLACES, places_above
from omaha_env.engine.features.hands import FEATURE_COUNT, FEATURES, describe_hand
from omaha_env.engine.features.prospects import prefetch_prospects
from omaha_env.engine.features.scaled import SCALED_COUNT, SCALED_FEATURES, scale_features

_NUMBERS = np.dtype(
    {
        "names": ["named", "scaled", "flat"],
        "formats": [FEATURES, SCALED_FEATURES, (np.float32, FEATURE_COUNT + SCALED_COUNT)],
        "offsets": [0, FEATURES.itemsize, 0],
    }
)
MEMO = np.dtype([("hole", np.int64), ("board", np.int64), ("has_scaled", np.bool_), ("numbers", _NUMBERS)], align=True)
"""The features that a seat was last given. Its cards change only with the street."""
_MEMO_BYTES = MEMO.itemsize
_new_memo = scratch_record(MEMO)
_AHEAD = 2  # rows between asking for memory and using it
_new_cards_ahead = scratch_record(np.dtype([("holes", np.int64, _AHEAD), ("boards", np.int64, _AHEAD)]))


@threaded_entry
def write_features(queue: np.ndarray, rows: int, arguments: tuple[Any, ...]) -> None:
    """Do `_write_rows` with the threads of a pool's queue."""
    share(queue, task_of(_write_rows, arguments), rows)


@inlined
def _write_rows(
    first: int,
    end: int,
    all_odds: np.ndarray,
    offsets: np.ndarray,
    observations: np.ndarray,
    out: np.ndarray,
    column: int,
    with_scaled: bool,
    memos: np.ndarray,
    chosen: np.ndarray,
    seats: np.ndarray,
) -> None:
    """Fill `out` from `column` on. It may be `observations` itself. The scaled features follow the others.

    `memos` are by table and seat, and `chosen` and `seats` name each row's. With none, one memo serves all the rows,
    since a search asks about one hand in many spots running.
    """
    odds, at, ahead, shared = all_odds[0], offsets[0], _new_cards_ahead(), _new_memo()
    for coming in range(first, end + _AHEAD):
        row, slot = coming - _AHEAD, coming % _AHEAD
        if row >= first:
            memo = memos[chosen[row], seats[row]] if len(memos) else shared
            recall(odds, ahead.holes[slot], ahead.boards[slot], with_scaled, memo, numbers_from(out[row], column))
        if coming + _AHEAD < end:
            prefetch(observations[coming + _AHEAD], at.hole, 4 * at.street)
            prefetch(out[coming + _AHEAD], column, _MEMO_BYTES)
            if len(memos):
                prefetch(memos[chosen[coming + _AHEAD]], seats[coming + _AHEAD], _MEMO_BYTES)
        if coming < end:
            ahead.holes[slot], ahead.boards[slot] = hole, board = cards_in(observations[coming], at)
            memo = memos[chosen[coming], seats[coming]] if len(memos) else shared
            if hole != memo.hole or board != memo.board:
                prefetch_prospects(odds, hole, board)


@inlined
def recall(odds: Record, hole: int, board: int, with_scaled: bool, memo: Record, out: np.ndarray) -> None:
    """Write a hand's features, and work them out first unless the memo has them."""
    if hole != memo.hole or board != memo.board or with_scaled > memo.has_scaled:
        _renew(odds, hole, board, with_scaled, memo)
    for column in range(FEATURE_COUNT):
        out[column] = memo.numbers.flat[column]
    if with_scaled:
        for column in range(FEATURE_COUNT, FEATURE_COUNT + SCALED_COUNT):
            out[column] = memo.numbers.flat[column]


@compiled
def _renew(odds: Record, hole: int, board: int, with_scaled: bool, memo: Record) -> None:
    memo.hole, memo.board, memo.has_scaled, numbers = hole, board, with_scaled, memo.numbers
    for column in range(FEATURE_COUNT + SCALED_COUNT):
        numbers.flat[column] = 0
    describe_hand(odds, hole, board, numbers.named)
    for column in range(FEATURE_COUNT):
        numbers.flat[column] = min(max(numbers.flat[column], np.float32(0)), np.float32(1))
    if with_scaled:
        scale_features(numbers.named, board, odds.hi_lo, numbers.scaled)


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

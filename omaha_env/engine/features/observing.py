"""Hand features for observations. They come from the cards in an observation, so they can hold nothing hidden."""

from functools import cache
from typing import Any

import numpy as np

from omaha_env.engine.bits import CARDS, size
from omaha_env.engine.compiling.addresses import address_of
from omaha_env.engine.compiling.jit import (
    Record,
    compiled,
    entry,
    inlined,
    numbers_from,
    prefetch,
    prefetch_to_write,
    scratch_record,
    threaded_entry,
    unsigned,
)
from omaha_env.engine.compiling.thread_pool import share
from omaha_env.engine.compiling.thread_tasks import task_of
from omaha_env.engine.compiling.vectors import PLACES, clip_to_unit, copy_record, places_above
from omaha_env.engine.features.hands import FEATURE_COUNT, FEATURES, describe_hand
from omaha_env.engine.features.prospects import ODDS, prefetch_prospects
from omaha_env.engine.features.requests import BLOCK, Source, answer, new_requests, request
from omaha_env.engine.features.scaled import SCALED_COUNT, SCALED_FEATURES, scale_features
from omaha_env.engine.state import NOBODY, STREETS

_NUMBERS = np.dtype(
    {
        "names": ["named", "scaled", "flat"],
        "formats": [FEATURES, SCALED_FEATURES, (np.float32, FEATURE_COUNT + SCALED_COUNT)],
        "offsets": [0, FEATURES.itemsize, 0],
    }
)
MEMO = np.dtype([("hole", np.int64), ("board", np.int64), ("numbers", _NUMBERS)], align=True)
"""The features that a seat was last given. Its cards change only with the street."""
NO_MEMOS = np.zeros(0, MEMO)
NO_SOURCE: Source = 0, np.zeros(0, ODDS), NO_MEMOS, 0, 0
_MEMO_BYTES = MEMO.itemsize
_AHEAD = 4  # rows between asking for memory and using it
_new_spares = scratch_record(np.dtype([("memos", MEMO, BLOCK)], align=True))
_new_counts = scratch_record(np.dtype([("counts", np.int64, STREETS + 2)]))
_new_lists = scratch_record(np.dtype([("memos", np.uint32, (STREETS + 2, BLOCK))]), zeroed=False)


@cache
def answering_address() -> int:
    """For a `Source`."""
    return _locate(*NO_SOURCE[1:], np.zeros((0, 0), np.float32))


@entry
def _locate(all_odds: np.ndarray, memos: np.ndarray, column: int, count: int, out: np.ndarray) -> int:
    return address_of(_answer, (new_requests(), all_odds, memos, column, count, out))


@threaded_entry
def write_features(queue: np.ndarray, rows: int, arguments: tuple[Any, ...]) -> None:
    """Do `_write_rows` with the threads of a pool's queue."""
    share(queue, task_of(_write_rows, arguments), rows)


@inlined
def _write_rows(
    first: int,
    end: int,
    source: Source,
    offsets: np.ndarray,
    observations: np.ndarray,
    out: np.ndarray,
    owners: np.ndarray,
) -> None:
    """`out` may be `observations` itself. `owners` has each row's memo, or NOBODY for a row that is left as it is.

    With no memos, like rows that follow each other share one, since a search asks about one hand in many spots running.
    """
    address, all_odds, kept, column, count = source
    at, requests, memos = offsets[0], new_requests(), kept if len(kept) else _new_spares().memos[:]
    spare, previous = 0, (0, 0)
    for start in range(first, end, BLOCK):
        requests.count = 0
        for row in range(start, min(start + BLOCK, end)):
            prefetch(observations, (row + _AHEAD) * observations.shape[1] + at.hole, 4 * at.street)
            prefetch_to_write(out, row * out.shape[1] + column, _MEMO_BYTES)
            cards = cards_in(observations[row], at)
            spare, previous = (spare + (cards != previous)) % BLOCK, cards
            if (memo := owners[row] if len(kept) else spare) != NOBODY:
                request(requests, memos, row, memo, cards[0], cards[1])
        answer(requests, (address, all_odds, memos, column, count), out)


@inlined
def _answer(
    requests: Record, all_odds: np.ndarray, memos: np.ndarray, column: int, count: int, out: np.ndarray
) -> None:
    """New cards are taken a street at a time, in which the processor can foresee the branches.

    Meanwhile the odds of the next street are fetched. So the streets' lists lie between two empty ones.
    """
    odds, lists, counts = all_odds[0], _new_lists().memos, _new_counts().counts
    for place in range(requests.count):
        asked = requests.each[place]
        memo, stage = memos[unsigned(asked.memo)], unsigned(min(max(size(asked.board) - 1, 1), STREETS))
        lists[stage, unsigned(counts[stage])] = asked.memo
        counts[stage] += (asked.hole != memo.hole) | (asked.board != memo.board)
        memo.hole, memo.board = asked.hole, asked.board
    for stage in range(STREETS + 1):
        now, later, fetched = counts[stage], counts[stage + 1], 0
        for place in range(now + 1):
            while fetched < later and fetched * now <= place * later:
                memo, fetched = memos[lists[stage + 1, fetched]], fetched + 1
                prefetch_prospects(odds, memo.hole, memo.board)
            if place < now:
                _describe(odds, memos[lists[stage, place]])
        for place in range(now):
            _scale(odds, memos[lists[stage, place]])
    for place in range(requests.count):
        asked = requests.each[place]
        _copy(memos[unsigned(asked.memo)], count > FEATURE_COUNT, numbers_from(out, asked.row * out.shape[1] + column))


@inlined
def recall(odds: Record, hole: int, board: int, with_scaled: bool, memo: Record, out: np.ndarray) -> None:
    """Write one hand's features, and work them out first unless the memo has them."""
    if hole != memo.hole or board != memo.board:
        memo.hole, memo.board = hole, board
        _describe(odds, memo)
        _scale(odds, memo)
    _copy(memo, with_scaled, out)


@inlined
def _describe(odds: Record, memo: Record) -> None:
    for column in range(FEATURE_COUNT + SCALED_COUNT):
        memo.numbers.flat[column] = 0
    describe_hand(odds, memo.hole, memo.board, memo.numbers.named)


@compiled
def _scale(odds: Record, memo: Record) -> None:
    numbers = memo.numbers
    clip_to_unit(numbers.named)
    scale_features(numbers.named, memo.board, odds.hi_lo, numbers.scaled)


@inlined
def _copy(memo: Record, with_scaled: bool, out: np.ndarray) -> None:
    copy_record(memo.numbers.named, out, 0)
    if with_scaled:
        copy_record(memo.numbers.scaled, out, FEATURE_COUNT)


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

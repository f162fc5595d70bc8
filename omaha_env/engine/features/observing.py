"""Hand features for observations. They come from the cards in an observation, so they can hold nothing hidden."""

from functools import cache
from typing import Any

import numpy as np

from omaha_env.engine.bits import CARDS, size
from omaha_env.engine.compiling.addresses import address_of
from omaha_env.engine.compiling.bulk import clip_to_unit, copy_record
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
from omaha_env.engine.compiling.vectors import PLACES, places_above
from omaha_env.engine.features.fetching import MOST_PIECES, fetch_made_hand, fetch_piece, plan_fetches
from omaha_env.engine.features.hands import FEATURE_COUNT, FEATURES, describe_hand
from omaha_env.engine.features.prospects import ODDS
from omaha_env.engine.features.requests import BLOCK, Source, answer, new_requests, request
from omaha_env.engine.features.scaled import SCALED_COUNT, SCALED_FEATURES, scale_features
from omaha_env.engine.state import BOARD_CARDS, NOBODY, STREETS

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
NO_SOURCE: Source = 0, np.zeros(0, ODDS), 0, 0
_MEMO_BYTES = MEMO.itemsize
_AHEAD = 4  # rows between asking for memory and using it
_new_spares = scratch_record(np.dtype([("memos", MEMO, BLOCK)], align=True))
_new_counts = scratch_record(np.dtype([("counts", np.int64, STREETS)]))
_LISTS = np.dtype(
    [
        ("by_street", np.uint32, (STREETS, BLOCK)),
        ("stale", np.uint32, BLOCK),
        ("pieces", np.uint32, MOST_PIECES * BLOCK),
    ]
)
_new_lists = scratch_record(_LISTS, zeroed=False)
_PLACE_IN_ORDER = np.array([0, 0, 0, 3, 2, 1], np.uint8)  # by board cards: flops come last, since they read the most


@cache
def answering_address() -> int:
    """Of `_answer`, for a `Source`. This is the one place where batches compile the features."""
    return _locate(NO_SOURCE[1], NO_MEMOS, 0, 0, np.zeros((0, 0), np.float32))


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
    kept: np.ndarray,
    offsets: np.ndarray,
    observations: np.ndarray,
    out: np.ndarray,
    owners: np.ndarray,
) -> None:
    """`out` may be `observations` itself. `owners` has each row's memo, or NOBODY for a row that is left as it is.

    With no memos, like rows that follow each other share one, since a search asks about one hand in many spots running.
    """
    _, _, column, _ = source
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
        answer(requests, source, memos, out)


@inlined
def _answer(
    requests: Record, all_odds: np.ndarray, memos: np.ndarray, column: int, count: int, out: np.ndarray
) -> None:
    """Renew the memos whose cards have changed, and copy all of them out. One hand's work hides the next's fetches."""
    odds, lists = all_odds[0], _new_lists()
    stale, pieces, fetched = _list_stale(requests, memos, lists), 0, 0
    for place in range(stale):
        memo = memos[lists.stale[place]]
        pieces = plan_fetches(odds, memo.hole, memo.board, lists.pieces, pieces)
    for place in range(stale):
        coming = memos[lists.stale[unsigned(min(place + 1, stale - 1))]]
        fetch_made_hand(odds, coming.hole, coming.board)
        for _ in range(min(pieces // stale + 1, pieces - fetched)):
            fetch_piece(odds, lists.pieces[unsigned(fetched)])
            fetched += 1
        _describe(odds, memos[lists.stale[place]])
    for place in range(stale):  # apart, so that the logarithms overlap
        _scale(odds, memos[lists.stale[place]])
    for place in range(requests.count):
        asked = requests.each[place]
        _copy(memos[unsigned(asked.memo)], count > FEATURE_COUNT, numbers_from(out, asked.row * out.shape[1] + column))


@inlined
def _list_stale(requests: Record, memos: np.ndarray, lists: Record) -> int:
    """Give the memos their cards, and count those that had others. Street by street, their branches can be foreseen."""
    counts, stale = _new_counts().counts, 0
    for place in range(requests.count):
        asked = requests.each[place]
        memo, street = memos[unsigned(asked.memo)], _PLACE_IN_ORDER[min(size(asked.board), BOARD_CARDS)]
        lists.by_street[street, unsigned(counts[street])] = asked.memo
        counts[street] += (asked.hole != memo.hole) | (asked.board != memo.board)
        memo.hole, memo.board = asked.hole, asked.board
    for street in range(STREETS):
        for place in range(counts[street]):
            lists.stale[unsigned(stale)], stale = lists.by_street[street, place], stale + 1
    return stale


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

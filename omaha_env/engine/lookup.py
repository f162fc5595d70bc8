"""The ranking tables, generated on import in a few hundredths of a second.

A *row* stands for a multiset of up to six ranks. A board's row holds the best high hand, flushes aside, that each
pair of hole ranks makes with it, so one table serves every street and every number of hole cards.
"""

from itertools import combinations, combinations_with_replacement

import numpy as np

from omaha_env.engine.bits import RANKS
from omaha_env.engine.compiling.jit import shared_record

CATEGORIES = (
    "high card",
    "pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
)
ACE = RANKS - 1
LOW_SETS = 256
"""Sets of the ranks ace to eight, ace lowest. A low's value is this less its set, so larger wins; no low is 0."""

_STRAIGHTS = [(3, 2, 1, 0, ACE), *(tuple(range(top, top - 5, -1)) for top in range(4, RANKS))]
STRAIGHT_SETS = np.array([sum(1 << rank for rank in ranks) for ranks in _STRAIGHTS])


def _hands_by_category() -> list[list[tuple[int, ...]]]:
    """The ranks of every distinct five-card hand, weakest first, in the order in which they are compared."""

    def falling(count: int, *taken: int) -> list[tuple[int, ...]]:
        return sorted(combinations([rank for rank in range(ACE, -1, -1) if rank not in taken], count))

    def with_kickers(copies: int) -> list[tuple[int, ...]]:
        return [(rank,) * copies + kickers for rank in range(RANKS) for kickers in falling(5 - copies, rank)]

    straights = {tuple(sorted(ranks, reverse=True)) for ranks in _STRAIGHTS}
    unpaired = [ranks for ranks in falling(5) if ranks not in straights]
    two_pair = [(top, top, second, second, *kicker) for top, second in falling(2) for kicker in falling(1, top, second)]
    full = [(trips,) * 3 + pair * 2 for trips in range(RANKS) for pair in falling(1, trips)]
    return [
        unpaired,
        with_kickers(2),
        two_pair,
        with_kickers(3),
        _STRAIGHTS,
        unpaired,
        full,
        with_kickers(4),
        _STRAIGHTS,
    ]


_BY_CATEGORY = _hands_by_category()
HAND_RANKS = np.array([(0,) * 5, *(ranks for hands in _BY_CATEGORY for ranks in hands)])
"""The five ranks of each strength, from 1 to 7,462."""
CATEGORY_STARTS = np.cumsum([1, *map(len, _BY_CATEGORY)])
STRAIGHT, FLUSH, FULL_HOUSE, _, STRAIGHT_FLUSH, STRENGTHS = map(int, CATEGORY_STARTS[4:])

_MULTISETS = [np.array(list(combinations_with_replacement(range(RANKS), count)), np.int64) for count in range(7)]
ROW_STARTS = np.cumsum([0, *map(len, _MULTISETS)])
"""The rows of `count` ranks run from `ROW_STARTS[count]` up to the next start."""
BOARD_ROWS, ROWS = map(int, ROW_STARTS[6:])

LOOKUP = np.dtype(
    [
        ("next_row", np.uint16, (BOARD_ROWS, RANKS)),  # the row with one more rank
        ("row_ranks", np.uint8, (ROWS, 6)),  # in rising order
        ("high", np.uint16, (BOARD_ROWS, RANKS * RANKS)),  # by board row and pair of hole ranks
        ("flush", np.uint16, 1 << RANKS),  # by set of five ranks
        ("top_two", np.uint16, 1 << RANKS),
        ("top_three", np.uint16, 1 << RANKS),
        ("has_straight", np.uint8, 1 << RANKS),
        ("low", np.uint8, (LOW_SETS, LOW_SETS)),  # by the board's and the hole's low ranks
    ],
    align=True,
)


def _fill_rows(next_row: np.ndarray, row_ranks: np.ndarray) -> None:
    weights = 7 ** np.arange(RANKS)
    keys = np.concatenate([weights[ranks].sum(axis=1) for ranks in _MULTISETS])
    order = np.argsort(keys)
    next_row[:] = order[np.searchsorted(keys[order], keys[:BOARD_ROWS, None] + weights)]
    for count, ranks in enumerate(_MULTISETS):
        row_ranks[ROW_STARTS[count] : ROW_STARTS[count + 1], :count] = ranks


def _fill_high(high: np.ndarray, next_row: np.ndarray) -> None:
    unsuited = np.r_[1:FLUSH, FULL_HOUSE:STRAIGHT_FLUSH]
    rows = np.zeros(len(unsuited), np.int64)
    for ranks in HAND_RANKS[unsuited].T:
        rows = next_row[rows, ranks]
    strength = np.zeros(BOARD_ROWS, np.uint16)
    strength[rows] = unsuited
    flops, turns = (slice(ROW_STARTS[count], ROW_STARTS[count + 1]) for count in (3, 4))
    high[flops] = strength[next_row[next_row[flops]]].reshape(-1, RANKS * RANKS)
    for shorter in (flops, turns):
        for longer in next_row[shorter].T:
            high[longer] = np.maximum(high[longer], high[shorter])


def _top_members(count: int) -> np.ndarray:
    sets = np.arange(1 << RANKS)
    kept, taken = np.zeros_like(sets), np.zeros_like(sets)
    for rank in range(ACE, -1, -1):
        take = (sets >> rank & 1) * (taken < count)
        kept |= take << rank
        taken += take
    return kept


def _fill_low(low: np.ndarray) -> None:
    members = [1 << rank for rank in range(8)]
    for five in combinations(members, 5):
        for two in combinations(five, 2):
            low[sum(five) - sum(two), sum(two)] = LOW_SETS - sum(five)
    sets = np.arange(LOW_SETS)
    for member in members:  # more ranks on either side can only help
        low[:] = np.maximum(low, low[sets & ~member])
        low[:] = np.maximum(low, low[:, sets & ~member])


def _build() -> np.ndarray:
    array = np.zeros(1, LOOKUP)
    tables = array[0]
    _fill_rows(tables["next_row"], tables["row_ranks"])
    _fill_high(tables["high"], tables["next_row"])
    suited = np.r_[FLUSH:FULL_HOUSE, STRAIGHT_FLUSH:STRENGTHS]
    tables["flush"][(1 << HAND_RANKS[suited]).sum(axis=1)] = suited
    tables["top_two"], tables["top_three"] = _top_members(2), _top_members(3)
    tables["has_straight"] = (np.arange(1 << RANKS)[:, None] & STRAIGHT_SETS == STRAIGHT_SETS).any(axis=1)
    _fill_low(tables["low"])
    return array


_TABLES = _build()
lookup = shared_record("omaha_env_lookup", _TABLES)

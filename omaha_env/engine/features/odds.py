"""Building the tables behind `prospects`: how each hand fares against every random hand, by ranks alone."""

import math
from functools import cache

import numpy as np

from omaha_env.engine.bits import CARDS, RANKS, SUITS, count_of_rank, has
from omaha_env.engine.compiling.cache import cached_record
from omaha_env.engine.compiling.jit import CACHE_LINE, Record, compiled, scratch_record, threaded_entry
from omaha_env.engine.features.prospects import (
    FIRST_FLOP,
    FIRST_TURN,
    NOT_SUITED,
    ODDS,
    OPPONENTS,
    PAIR_NUMBERS,
    SUIT_CASES,
    standing_of,
    ways_to_draw,
    weigh_ranks,
)
from omaha_env.engine.lookup import ACE, FLUSH, LOW_SETS, ROW_STARTS, ROWS, STRENGTHS, lookup
from omaha_env.engine.ranking import best_low
from omaha_env.engine.state import BOARD_CARDS

_new_census = scratch_record(
    np.dtype([("unseen", np.int64, RANKS), ("counts", np.float64, STRENGTHS)], align=True),
)
_HOLE = np.dtype(
    [
        ("cards", np.int64),
        ("but_first", np.uint16),  # the row without its lowest rank
        ("but_last", np.uint16),
        ("ends", np.uint16),  # the pair of its lowest and highest ranks
        ("best", np.uint16),
    ],
    align=True,
)
_AHEAD_BYTES = ODDS["flops"].itemsize + ODDS["turns"].itemsize  # which are built more quickly than they are read
_STORED = np.dtype([("ahead", f"V{_AHEAD_BYTES}"), ("census", f"V{ODDS.itemsize - _AHEAD_BYTES}")])


@cache
def odds_for(hole_cards: int, hi_lo: bool) -> np.ndarray:
    """The ODDS of one game. Building them takes seconds, so they are kept on disk."""
    memory = np.zeros(ODDS.itemsize + CACHE_LINE, np.uint8)
    odds = memory[-memory.ctypes.data % CACHE_LINE :][: ODDS.itemsize].view(ODDS)
    stored = odds.view(_STORED)["census"]

    def build() -> np.ndarray:
        odds["hole_cards"], odds["hi_lo"] = hole_cards, hi_lo
        _fill_odds(odds, np.zeros(ROWS, _HOLE))
        _fill_suits(odds[0]["suits"], hole_cards)
        return stored

    stored[:] = cached_record(f"odds-{hole_cards}-{'hi-lo' if hi_lo else 'high'}", stored.dtype, build)
    _fill_ahead(odds)
    return odds


def _fill_suits(cases: np.ndarray, held: int) -> None:
    """What one suit adds to a SUIT_PROSPECTS. Only one suit can have three on a board, so the four suits add up."""
    higher = np.arange(NOT_SUITED + 1)
    ours = higher != NOT_SUITED
    for board, more, shown, out in np.ndindex(SUIT_CASES[:-1]):
        case, to_come, unseen = cases[board, more, shown, out], more * (BOARD_CARDS - board), CARDS - held - board
        left = unseen - to_come
        for coming in range(max(3 - shown, 0), min(to_come, out) + 1):
            chance = math.comb(out, coming) * math.comb(unseen - out, to_come - coming) / math.comb(unseen, to_come)
            suited = out - coming
            threats = np.where(ours, higher * suited / max(out, 1), suited)
            # An opponent is harmless with no threatening card, or with one and no other of its suit.
            without = np.prod(left - threats[:, None] - np.arange(held), axis=1)
            harmless = (without + threats * held * math.perm(left - suited, held - 1)) / math.perm(left, held)
            all_harmless = harmless[:, None] ** np.array(OPPONENTS)
            case["flush"] += chance * ours
            case["nut_flush"] += chance * (higher == 0)
            case["flushed"] += chance * (1 - all_harmless * ~ours[:, None])
            case["suited"] += chance * all_harmless * ours[:, None]


@threaded_entry
def _fill_odds(all_odds: np.ndarray, holes: np.ndarray) -> None:
    odds = all_odds[0]
    hole_rows = range(ROW_STARTS[odds.hole_cards], ROW_STARTS[odds.hole_cards + 1])
    for count in range(2, odds.hole_cards + 1):
        for row in range(ROW_STARTS[count], ROW_STARTS[count + 1]):
            hole, ranks = holes[row], lookup().row_ranks[row]
            hole.cards, hole.ends = _cards_of_row(row, count), RANKS * ranks[0] + ranks[count - 1]
            for position in range(count - 1):
                hole.but_last = lookup().next_row[hole.but_last, ranks[position]]
                hole.but_first = lookup().next_row[hole.but_first, ranks[position + 1]]

    for count in range(3, BOARD_CARDS + 1):
        for row in range(ROW_STARTS[count], ROW_STARTS[count + 1]):
            census = _new_census()
            _take_census(odds, holes, _cards_of_row(row, count), row, census)
            for pair in range(RANKS * RANKS):
                odds.beaten[row, pair] = census.counts[lookup().high[row, pair]]
            odds.no_boat[row] = census.counts[FLUSH]

    for lows in range(LOW_SETS):
        census = _new_census()
        _take_census(odds, holes, lows >> 1 | (lows & 1) << ACE, -1, census)
        odds.no_low[lows] = 2 * census.counts[0]
        for low in range(1, LOW_SETS):
            odds.low_beaten[lows, low] = census.counts[low]

    for row in hole_rows:
        if holes[row].cards:
            weigh_ranks(odds, holes[row].cards, 0, 0, BOARD_CARDS, odds.hi_lo, odds.preflop[row])


@threaded_entry
def _fill_ahead(all_odds: np.ndarray) -> None:
    odds, next_row = all_odds[0], lookup().next_row
    for turn in range(len(odds.turns)):
        for first in range(RANKS):
            _fill_runout(odds, next_row[FIRST_TURN + turn, first], odds.turns[turn], first)
    for flop in range(len(odds.flops)):
        for first in range(RANKS):
            for second in range(first + 1):
                row = next_row[next_row[FIRST_FLOP + flop, first], second]
                _fill_runout(odds, row, odds.flops[flop], PAIR_NUMBERS[first, second])


@compiled
def _fill_runout(odds: Record, row: int, ahead: Record, runout: int) -> None:
    ahead.no_boat[runout] = odds.no_boat[row]
    for first in range(RANKS):
        for second in range(first + 1):
            ahead.standings[PAIR_NUMBERS[first, second], runout] = standing_of(odds, row, RANKS * first + second)


@compiled
def _cards_of_row(row: int, count: int) -> int:
    """Some cards with the row's ranks, or none if it has five of one rank."""
    cards = 0
    for position in range(count):
        card = lookup().row_ranks[row, position] + 0
        while has(cards, card):
            card += RANKS
        if card >= CARDS:
            return 0
        cards |= 1 << card
    return cards


@compiled
def _take_census(odds: Record, holes: np.ndarray, board: int, board_row: int, census: Record) -> None:
    """For each high value, or low value if `board_row` is -1: the share of hands that it beats, ties counting half."""
    for rank in range(RANKS):
        census.unseen[rank] = SUITS - count_of_rank(board, rank)
    if board_row >= 0:  # any two cards of a hand leave out its first or its last, or else are those two
        for row in range(ROW_STARTS[2], ROW_STARTS[odds.hole_cards + 1]):
            hole = holes[row]
            hole.best = max(holes[hole.but_first].best, holes[hole.but_last].best, lookup().high[board_row, hole.ends])
    total = below = 0.0
    for row in range(ROW_STARTS[odds.hole_cards], ROW_STARTS[odds.hole_cards + 1]):
        ways = ways_to_draw(row, odds.hole_cards, census.unseen)
        census.counts[best_low(holes[row].cards, board) if board_row < 0 else holes[row].best] += ways
        total += ways
    for value in range(STRENGTHS):
        count = census.counts[value]
        census.counts[value] = (below + count / 2) / total
        below += count

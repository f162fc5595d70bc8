"""A hand's prospects against random hands, without sampling.

Ranks and suits are treated apart. Every way that the board's ranks can run out is weighed exactly, and a table
says how many random hands ours then beats, flushes aside. The chances of flushes follow in closed form. This
ignores how ranks and suits interact, which ranks our own cards block, and straight flushes not yet made.
"""

import math
from typing import Any

import numpy as np

from omaha_env.engine.bits import (
    ALL_RANKS,
    CARDS,
    RANKS,
    SUITS,
    count_of_rank,
    highest,
    lowest_rank,
    ranks_in_suit,
    size,
    without_lowest,
)
from omaha_env.engine.compiling.jit import CACHE_LINE, Record, compiled, inlined, prefetch, scratch_record, unsigned
from omaha_env.engine.compiling.vectors import VectorType, halves, joined, squarings, vector_functions
from omaha_env.engine.lookup import (
    ACE,
    BOARD_ROWS,
    FULL_TABLE_OPTIONS,
    LOW_SETS,
    ROW_STARTS,
    ROWS,
    STRAIGHT,
    lookup,
)
from omaha_env.engine.ranking import low_ranks, rank_row
from omaha_env.engine.state import BOARD_CARDS

OPPONENTS = (1, 2, 4, 8)
"""Shares are kept against this many opponents. Each is the square of the one before."""
FIELDS = len(OPPONENTS)

RANK_PROSPECTS = np.dtype(
    [
        # Expected shares of the pot, by number of opponents.
        ("high_half", np.float32, FIELDS),  # all that goes to the high hand
        ("boat", np.float32, FIELDS),  # won with a full house or better, whatever the suits
        ("plain", np.float32, FIELDS),  # won with less, if nobody has a flush
        ("suited", np.float32, FIELDS),  # won instead, if we have the best flush
        ("low", np.float32, FIELDS),
        ("chances", np.float32, 4),  # of ending with a straight, a full house or better, a low, and the nut low
    ],
    align=True,
)
SUIT_PROSPECTS = np.dtype(
    [
        ("flushed", np.float32, FIELDS),  # the chance that somebody has a flush
        ("suited", np.float32, FIELDS),  # the chance that we have the best flush
        ("flush", np.float32),
        ("nut_flush", np.float32),
    ],
    align=True,
)
NOT_SUITED = RANKS
"""In place of the number of higher cards out, when we hold fewer than two of the suit."""
SUIT_CASES = (BOARD_CARDS + 1, 2, BOARD_CARDS + 1, RANKS + 1, NOT_SUITED + 1)
"""Board cards, whether more will come, and in one suit: board cards, cards out, and those above our best."""
PAIRS = RANKS * (RANKS + 1) // 2
PAIR_NUMBERS = np.zeros((RANKS, RANKS), np.uint8)
PAIR_NUMBERS[np.triu_indices(RANKS)] = PAIR_NUMBERS.T[np.triu_indices(RANKS)] = np.arange(PAIRS)
_BLOCK, _SHORT_BLOCK = 96, 16  # the run-outs of a flop and of a turn, made up to whole vectors
FIRST_FLOP, FIRST_TURN, _FIRST_RIVER = map(int, ROW_STARTS[3:6])


def _ahead(runouts: int) -> np.dtype:
    """All the run-outs of one board side by side, where they are read in a few vectors."""
    return np.dtype([("standings", np.uint32, (PAIRS, runouts)), ("no_boat", np.float32, runouts)])


ODDS = np.dtype(
    [
        ("flops", _ahead(_BLOCK), FIRST_TURN - FIRST_FLOP),
        ("turns", _ahead(_SHORT_BLOCK), _FIRST_RIVER - FIRST_TURN),
        ("hole_cards", np.int64),
        ("hi_lo", np.bool_),
        # The share of random hands that ours beats, ties counting half.
        ("beaten", np.float32, (BOARD_ROWS, RANKS * RANKS)),  # by board row and our pair of ranks
        ("low_beaten", np.float32, (LOW_SETS, LOW_SETS)),  # by the board's low ranks and our low
        ("no_boat", np.float32, BOARD_ROWS),
        ("no_low", np.float32, LOW_SETS),
        ("preflop", RANK_PROSPECTS, ROWS),  # by the hole's row
        ("suits", SUIT_PROSPECTS, SUIT_CASES),
    ],
    align=True,
)
_new_runouts = scratch_record(
    np.dtype(
        [
            ("chance", np.float32, _BLOCK),
            ("standing", np.uint32, _BLOCK),
            ("no_boat", np.float32, _BLOCK),
            ("lows", np.uint8, _BLOCK),
        ]
    ),
    zeroed=False,
)
_new_ranks = scratch_record(np.dtype([("ranks", np.uint8, 6), ("unseen", np.int64, RANKS)], align=True), zeroed=False)
_load, _store, _spread = vector_functions(VectorType(FIELDS))
_load_both, _, _ = vector_functions(VectorType(2 * FIELDS))
_LOW_BIT = np.array([2 << rank if rank < 7 else int(rank == ACE) for rank in range(RANKS)], np.uint8)
_CHOICE_STEP = np.array([[max(left - copy, 0) / (copy + 1) for copy in range(6)] for left in range(SUITS + 1)])
_PER_RUNOUT = np.array([[1 / max(math.comb(left, count), 1) for count in range(6)] for left in range(CARDS + 1)])
_HALF = np.float32(0.5)
_STRAIGHT_STANDING, _BOAT_STANDING = np.uint32(1 << 30), np.uint32(2 << 30)  # above the bits of any float32 up to 1
_KINDS = 3
_LACKS_BOAT = np.array([[1] * 2 * FIELDS, [0] * 2 * FIELDS], np.float32)
_ENDINGS = np.array([(kind == 1, kind == 2, low > 0, low == 2) for low, kind in np.ndindex(3, _KINDS)], np.float32)
_FLOP_RANKS = np.ascontiguousarray(np.pad(np.triu_indices(RANKS), ((0, 0), (0, _BLOCK - PAIRS))), np.uint32)
_FLOP_LOWS = _LOW_BIT[_FLOP_RANKS[0]] | _LOW_BIT[_FLOP_RANKS[1]]


@inlined
def ways_to_draw(row: int, count: int, unseen: np.ndarray) -> float:
    """In how many ways the `count` ranks of `row` can be drawn from the `unseen` cards of each rank."""
    ways, copy, previous = 1.0, 0, -1
    for position in range(count):
        rank = lookup().row_ranks[row, position]
        copy = copy + 1 if rank == previous else 0
        ways *= _CHOICE_STEP[unseen[rank], copy]
        previous = rank
    return ways


@inlined
def standing_of(odds: Record, row: int, pair: int) -> np.uint32:
    """How a pair of hole ranks stands on a board: the share that it beats, and its kind. Better hands have more."""
    strength = lookup().high[row, pair]
    kind = _BOAT_STANDING if strength >= FULL_TABLE_OPTIONS else _STRAIGHT_STANDING * np.uint32(strength >= STRAIGHT)
    return np.uint32(np.float32(odds.beaten[row, pair]).view(np.uint32) | kind)


@compiled
def weigh_ranks(odds: Record, hole: int, board: int, row: int, to_come: int, hi_lo: bool, prospects: Record) -> None:
    """Fill a zeroed RANK_PROSPECTS for a board and its `row`: as it is, or once the cards `to_come` make it five."""
    ours, runouts, rest = _new_ranks(), _new_runouts(), hole
    for position in range(odds.hole_cards):
        ours.ranks[position], rest = lowest_rank(rest), without_lowest(rest)
    each_way, end = _PER_RUNOUT[CARDS - size(hole | board), to_come], ROW_STARTS[to_come + 1]
    for first in range(ROW_STARTS[to_come], end, PAIRS):
        count = min(PAIRS, end - first)
        if to_come == 1:
            _read_ahead(odds, odds.turns[row - FIRST_TURN], ours.ranks, runouts)
            for rank in range(RANKS):
                runouts.chance[rank] = (SUITS - count_of_rank(hole | board, rank)) * each_way
                runouts.lows[rank] = _LOW_BIT[rank]
        elif to_come == 2:
            _read_ahead(odds, odds.flops[row - FIRST_FLOP], ours.ranks, runouts)
            _weigh_flop_runouts(hole | board, each_way, runouts)
        else:
            for rank in range(RANKS if to_come else 0):
                ours.unseen[rank] = SUITS - count_of_rank(hole | board, rank)
            for index in range(count):
                runouts.chance[index] = ways_to_draw(first + index, to_come, ours.unseen) * each_way
                _look_up(odds, row, first + index, to_come, ours.ranks, runouts, index)
        if hi_lo:
            _add_up(odds, runouts, count, True, low_ranks(board), low_ranks(hole), prospects)
        else:
            _add_up(odds, runouts, count, False, 0, 0, prospects)


@inlined
def prefetch_prospects(odds: Record, hole: int, board: int) -> None:
    """Ask for what weighing these cards will read. The tables are too large for the near caches."""
    if size(hole) != odds.hole_cards or size(board) > BOARD_CARDS:
        return
    if size(board) < 3:
        prefetch(odds.preflop, rank_row(hole), 2 * CACHE_LINE)
        return
    row = rank_row(board)
    prefetch(lookup().high[row], 0, 2 * RANKS * RANKS)
    prefetch(odds.no_boat, row, 1)
    if row < FIRST_TURN:
        prefetch(odds.flops[row - FIRST_FLOP].no_boat, 0, 4 * _BLOCK)
    elif row < _FIRST_RIVER:
        prefetch(odds.turns[row - FIRST_TURN].no_boat, 0, 4 * _SHORT_BLOCK)
    while without_lowest(hole):
        first, others = lowest_rank(hole), without_lowest(hole)
        hole = others
        while others:
            second, others = lowest_rank(others), without_lowest(others)
            prefetch(odds.beaten[row], RANKS * second + first, 1)
            if row < FIRST_TURN:
                prefetch(odds.flops[row - FIRST_FLOP].standings[PAIR_NUMBERS[first, second]], 0, 4 * _BLOCK)
            elif row < _FIRST_RIVER:
                prefetch(odds.turns[row - FIRST_TURN].standings[PAIR_NUMBERS[first, second]], 0, 4 * _SHORT_BLOCK)


@inlined
def _read_ahead(odds: Record, ahead: Record, ranks: np.ndarray, runouts: Record) -> None:
    for index in range(len(ahead.no_boat)):
        runouts.standing[index], runouts.no_boat[index] = 0, ahead.no_boat[index]
    for first in range(odds.hole_cards):
        for second in range(first):
            standings = ahead.standings[PAIR_NUMBERS[ranks[first], ranks[second]]]
            for index in range(len(ahead.no_boat)):
                runouts.standing[index] = max(runouts.standing[index], standings[index])


@inlined
def _weigh_flop_runouts(seen: int, each_way: float, runouts: Record) -> None:
    unseen = 0  # four bits for each rank, since a shift takes many lanes at once and a look-up does not
    for rank in range(RANKS):
        unseen |= SUITS - count_of_rank(seen, rank) << 4 * rank
    for index in range(_BLOCK):
        first, second = _FLOP_RANKS[0, index], _FLOP_RANKS[1, index]
        left, others = np.int32(unseen >> 4 * first & 7), np.int32(unseen >> 4 * second & 7)
        ways = np.int32(left * (left - 1) >> 1 if first == second else left * others)
        runouts.chance[index], runouts.lows[index] = ways * each_way, _FLOP_LOWS[index]


@inlined
def _look_up(odds: Record, row: int, runout: int, count: int, ranks: np.ndarray, runouts: Record, index: int) -> None:
    lows, standing = 0, np.uint32(0)
    for position in range(count):
        rank = lookup().row_ranks[runout, position]
        row, lows = lookup().next_row[row, rank], lows | _LOW_BIT[rank]
    for first in range(odds.hole_cards):
        for second in range(first):
            standing = max(standing, standing_of(odds, row, RANKS * ranks[first] + ranks[second]))
    runouts.standing[index], runouts.no_boat[index], runouts.lows[index] = standing, odds.no_boat[row], lows


@inlined
def _add_up(
    odds: Record, runouts: Record, count: int, hi_lo: bool, board_lows: int, hole_lows: int, prospects: Record
) -> None:
    """The run-outs are added one after another, since any other order would round released features otherwise."""
    high_half, boat, low = _load(prospects.high_half), _load(prospects.boat), _load(prospects.low)
    plain_and_suited, chances = joined(_load(prospects.plain), _load(prospects.suited)), _load(prospects.chances)
    for index in range(count):
        chance, standing = runouts.chance[index], runouts.standing[index]
        stake, ending = _spread(chance), standing >> 30
        if hi_lo:
            lows = np.uint8(board_lows | runouts.lows[index])
            ours, best = lookup().low[lows, np.uint8(hole_lows)], lookup().low[lows, LOW_SETS - 1]
            ending += _KINDS * (ours > 0) * (1 + (ours == best))
            lows_beaten, no_low = halves(
                _powers(odds.low_beaten[lows, ours], odds.no_low[lows] * np.float32(ours == 0))
            )
            low += stake * _HALF * lows_beaten
            stake *= _HALF + _HALF * no_low
        powers = _powers(np.uint32(standing & _STRAIGHT_STANDING - 1).view(np.float32), runouts.no_boat[index])
        with_less = joined(stake, stake) * _load_both(_LACKS_BOAT[standing >> 31])
        high_half += stake
        boat += (stake - halves(with_less)[0]) * halves(powers)[0]
        plain_and_suited += with_less * powers
        chances += chance * _load(_ENDINGS[np.uint8(ending)])
    plain, suited = halves(plain_and_suited)
    _store(prospects.high_half, high_half)
    _store(prospects.boat, boat)
    _store(prospects.plain, plain)
    _store(prospects.suited, suited)
    _store(prospects.low, low)
    _store(prospects.chances, chances)


@inlined
def _powers(first: float, second: float) -> Any:
    """Two chances against one opponent, each against all the numbers of OPPONENTS, in one vector."""
    return squarings(joined(_spread(first), _spread(second)))


@inlined
def weigh_suits(odds: Record, hole: int, board: int, to_come: int, prospects: Record) -> None:
    """Fill a zeroed SUIT_PROSPECTS, for the board as it is or, if cards are `to_come`, as it will be."""
    cases = odds.suits[size(board), unsigned(to_come > 0)]
    for suit in range(SUITS):
        ours, shown = ranks_in_suit(hole, suit), ranks_in_suit(board, suit)
        out = ALL_RANKS & ~(ours | shown)
        higher = max(size(out >> highest(ours | 1)), NOT_SUITED * (size(ours) < 2))  # a branch could not be foreseen
        case = cases[size(shown), size(out), unsigned(higher)]
        prospects.flush += case.flush
        prospects.nut_flush += case.nut_flush
        _store(prospects.flushed, _load(prospects.flushed) + _load(case.flushed))
        _store(prospects.suited, _load(prospects.suited) + _load(case.suited))

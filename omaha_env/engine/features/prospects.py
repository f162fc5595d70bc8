"""A hand's prospects against random hands, without sampling.

Ranks and suits are treated apart. Every way that the board's ranks can run out is weighed exactly, and a table
says how many random hands ours then beats, flushes aside. The chances of flushes follow in closed form. This
ignores how ranks and suits interact, which ranks our own cards block, and straight flushes not yet made.
"""

import math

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
from omaha_env.engine.compiling.jit import Record, compiled, inlined, numbers_from, scratch_record, unsigned
from omaha_env.engine.compiling.vectors import VectorType, larger_bits, vector_functions
from omaha_env.engine.features.runouts import (
    BOAT_STANDING,
    FLOP_LANES,
    LANES,
    LOW_BIT,
    PAIRS,
    RUNOUT_LOWS,
    STRAIGHT_STANDING,
    TURN_LANES,
    add_up,
    new_runouts,
    no_sums,
    store_sums,
    weigh_runouts,
)
from omaha_env.engine.lookup import BOARD_ROWS, FULL_HOUSE, LOW_SETS, ROW_STARTS, ROWS, STRAIGHT, lookup
from omaha_env.engine.ranking import low_ranks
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
PAIR_NUMBERS = np.zeros((RANKS, RANKS), np.uint8)
PAIR_NUMBERS[np.triu_indices(RANKS)] = PAIR_NUMBERS.T[np.triu_indices(RANKS)] = np.arange(PAIRS)
FIRST_FLOP, FIRST_TURN, _FIRST_RIVER = map(int, ROW_STARTS[3:6])


def _ahead(runouts: int) -> np.dtype:
    """All the run-outs of one board side by side, where they are read in a few vectors."""
    return np.dtype([("standings", np.uint32, (PAIRS, runouts)), ("no_boat", np.float32, runouts)])


ODDS = np.dtype(
    [
        ("flops", _ahead(FLOP_LANES), FIRST_TURN - FIRST_FLOP),
        ("turns", _ahead(TURN_LANES), _FIRST_RIVER - FIRST_TURN),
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
_HAND = np.dtype([("count", np.int64), ("pairs", np.uint8, math.comb(6, 2)), ("unseen", np.int64, RANKS)], align=True)
new_hand = scratch_record(_HAND, zeroed=False)
_load, _store, _ = vector_functions(VectorType(FIELDS))
_load_turn, _store_turn, _spread_turn = vector_functions(VectorType(TURN_LANES))
_CHOICE_STEP = np.array([[max(left - copy, 0) / (copy + 1) for copy in range(6)] for left in range(SUITS + 1)])
_PER_RUNOUT = np.array([[1 / max(math.comb(left, count), 1) for count in range(6)] for left in range(CARDS + 1)])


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
    kind = BOAT_STANDING if strength >= FULL_HOUSE else STRAIGHT_STANDING * np.uint32(strength >= STRAIGHT)
    return np.uint32(np.float32(odds.beaten[row, pair]).view(np.uint32) | kind)


@inlined
def share_beaten(odds: Record, hole: int, row: int) -> np.float32:
    """Of random hands, on the board as it is and flushes aside."""
    ours, best = new_hand(), np.float32(0)
    list_pairs(hole, ours)
    for place in range(ours.count):
        best = max(best, odds.beaten[row, ours.pairs[place]])
    return best


@compiled
def weigh_ranks(odds: Record, hole: int, board: int, row: int, to_come: int, hi_lo: bool, prospects: Record) -> None:
    """Fill a RANK_PROSPECTS for a board and its `row`: as it is, or once the cards `to_come` make it five."""
    ours, runouts, sums = new_hand(), new_runouts(), no_sums()
    list_pairs(hole, ours)
    each, board_lows, hole_lows = runouts.each, low_ranks(board), low_ranks(hole)
    if 1 <= to_come <= 2:
        weigh_runouts(hole | board, to_come, each)
        if to_come == 1:
            lanes = _read_ahead(odds.turns[row - FIRST_TURN], ours, each)
        else:
            lanes = _read_ahead(odds.flops[row - FIRST_FLOP], ours, each)
        if hi_lo:  # compiled apart, or the sums would not fit the registers in any game
            for index in range(lanes):
                _look_up_low(odds, board_lows | RUNOUT_LOWS[unsigned(to_come - 1), index], hole_lows, each, index)
            for index in range(lanes // LANES):
                sums = add_up(sums, runouts.vectors, index, True, False)
        else:
            for index in range(lanes // LANES):
                sums = add_up(sums, runouts.vectors, index, False, False)
    else:  # One run-out at a time fills all the lanes. Added otherwise, thousands would round unlike the released sums.
        each_way = _PER_RUNOUT[CARDS - size(hole | board), to_come]
        for rank in range(RANKS if to_come else 0):
            ours.unseen[rank] = SUITS - count_of_rank(hole | board, rank)
        for runout in range(ROW_STARTS[to_come], ROW_STARTS[to_come + 1]):
            each.chance[0] = ways_to_draw(runout, to_come, ours.unseen) * each_way / LANES
            lows = _look_up(odds, row, runout, to_come, ours, each)
            if hi_lo:
                _look_up_low(odds, board_lows | lows, hole_lows, each, 0)
            sums = add_up(sums, runouts.vectors, 0, hi_lo, True)
    store_sums(sums, prospects)


@inlined
def list_pairs(hole: int, ours: Record) -> None:
    """The ranks of each two hole cards, as `RANKS * first + second`."""
    count = 0
    while without_lowest(hole):
        first, others = lowest_rank(hole), without_lowest(hole)
        hole = others
        while others:
            ours.pairs[unsigned(count)], count = RANKS * lowest_rank(others) + first, count + 1
            others = without_lowest(others)
    ours.count = count


@inlined
def _read_ahead(ahead: Record, ours: Record, runouts: Record) -> int:
    """Fill in how the hand stands on each run-out of a flop or a turn, and return how many lanes they take."""
    lanes, numbers = len(ahead.no_boat), numbers_from(PAIR_NUMBERS, 0)
    for lane in range(0, lanes, TURN_LANES):
        best = _spread_turn(0)
        for place in range(ours.count):
            best = larger_bits(best, ahead.standings, numbers[ours.pairs[place]] * lanes + lane)
        _store_turn(runouts.standing[lane:], best)
        _store_turn(runouts.no_boat[lane:], _load_turn(ahead.no_boat[lane:]))
    return lanes


@inlined
def _look_up(odds: Record, row: int, runout: int, count: int, ours: Record, runouts: Record) -> int:
    """Make it the first of `runouts`, and return its low ranks."""
    lows = best = 0
    for position in range(count):
        rank = lookup().row_ranks[runout, position]
        row, lows = lookup().next_row[row, rank], lows | LOW_BIT[rank]
    for place in range(ours.count):
        pair = ours.pairs[place]
        best = max(best, np.int64(lookup().high[row, pair]) << 8 | pair)
    runouts.standing[0] = np.uint32(standing_of(odds, row, best & 255)).view(np.float32)
    runouts.no_boat[0] = odds.no_boat[row]
    return lows


@inlined
def _look_up_low(odds: Record, board_lows: int, hole_lows: int, runouts: Record, index: int) -> None:
    lows = np.uint8(board_lows)
    ours, best = lookup().low[lows, np.uint8(hole_lows)], lookup().low[lows, LOW_SETS - 1]
    runouts.low_beaten[index], runouts.no_low[index] = odds.low_beaten[lows, ours], odds.no_low[lows]
    runouts.our_low[index], runouts.nut_low[index] = ours, best


@inlined
def weigh_suits(odds: Record, hole: int, board: int, to_come: int, prospects: Record) -> None:
    """Fill a zeroed SUIT_PROSPECTS, for the board as it is or, if cards are `to_come`, as it will be."""
    for suit in range(SUITS):
        case = suit_case(odds, hole, board, to_come, suit)
        prospects.flush += case.flush
        prospects.nut_flush += case.nut_flush
        _store(prospects.flushed, _load(prospects.flushed) + _load(case.flushed))
        _store(prospects.suited, _load(prospects.suited) + _load(case.suited))


@inlined
def suit_case(odds: Record, hole: int, board: int, to_come: int, suit: int) -> Record:
    """What one suit adds to a SUIT_PROSPECTS."""
    ours, shown = ranks_in_suit(hole, suit), ranks_in_suit(board, suit)
    out = ALL_RANKS & ~(ours | shown)
    higher = max(size(out >> highest(ours | 1)), NOT_SUITED * (size(ours) < 2))  # a branch could not be foreseen
    return odds.suits[size(board), unsigned(to_come > 0), size(shown), size(out), unsigned(higher)]

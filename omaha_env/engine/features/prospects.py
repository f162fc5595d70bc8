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
    lowest,
    lowest_rank,
    ranks_in_suit,
    size,
    without_lowest,
)
from omaha_env.engine.compiling.jit import CACHE_LINE, Record, compiled, inlined, scratch_record, unsigned
from omaha_env.engine.compiling.vectors import (
    Vector,
    VectorType,
    common_bits,
    equal,
    joined,
    larger_bits,
    picker,
    quarter_sums,
    vector_functions,
)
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
PAIRS = RANKS * (RANKS + 1) // 2
PAIR_NUMBERS = np.zeros((RANKS, RANKS), np.uint8)
PAIR_NUMBERS[np.triu_indices(RANKS)] = PAIR_NUMBERS.T[np.triu_indices(RANKS)] = np.arange(PAIRS)
FLOP_LANES, TURN_LANES = 96, 16  # the run-outs of a flop and of a turn, made up to whole vectors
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
_LANES = 8
_BY_RUNOUT = ("chance", "standing", "no_boat", "low_beaten", "no_low", "our_low", "nut_low")
_RUNOUTS = np.dtype([(name, np.float32, FLOP_LANES) for name in _BY_RUNOUT])
_VECTORS = np.dtype([(name, np.float32, (FLOP_LANES // _LANES, _LANES)) for name in _BY_RUNOUT])
_new_runouts = scratch_record(
    np.dtype({"names": ["each", "vectors"], "formats": [_RUNOUTS, _VECTORS], "offsets": [0, 0]}),
    zeroed=False,
    alignment=CACHE_LINE,
)
_new_ranks = scratch_record(np.dtype([("ranks", np.uint8, 6), ("unseen", np.int64, RANKS)], align=True), zeroed=False)
_new_starts = scratch_record(np.dtype([("starts", np.int64, math.comb(6, 2))]), zeroed=False)
_load, _store, _ = vector_functions(VectorType(FIELDS))
_load_lanes, _, _spread = vector_functions(VectorType(_LANES))
_load_turn, _store_turn, _spread_turn = vector_functions(VectorType(TURN_LANES))
_load_flop, _store_flop, _ = vector_functions(VectorType(FLOP_LANES))
_LOW_BIT = np.array([2 << rank if rank < 7 else int(rank == ACE) for rank in range(RANKS)], np.uint8)
_CHOICE_STEP = np.array([[max(left - copy, 0) / (copy + 1) for copy in range(6)] for left in range(SUITS + 1)])
_PER_RUNOUT = np.array([[1 / max(math.comb(left, count), 1) for count in range(6)] for left in range(CARDS + 1)])
_HALF = np.float32(0.5)
_STRAIGHT_STANDING, _BOAT_STANDING = np.uint32(1 << 30), np.uint32(2 << 30)  # above the bits of any float32 up to 1
_SHARE_BITS = np.uint32(_STRAIGHT_STANDING - 1).view(np.float32)
_WHOLE_DECK = np.pad(np.full(RANKS, SUITS, np.float32), (0, TURN_LANES - RANKS))
_CARD_RANKS = np.eye(TURN_LANES, dtype=np.float32)[np.arange(CARDS) % RANKS]
_FLOP_RANKS = np.pad(np.triu_indices(RANKS), ((0, 0), (0, FLOP_LANES - PAIRS)))
_first_ranks, _second_ranks = (picker(ranks.tolist()) for ranks in _FLOP_RANKS)
_PAIRED = np.equal(*_FLOP_RANKS).astype(np.float32)
_PER_ORDER = (np.arange(FLOP_LANES) < PAIRS) / (1 + _PAIRED)  # a pair's two cards come in either order
_RUNOUT_LOWS = np.array(
    [np.pad(_LOW_BIT, (0, FLOP_LANES - RANKS)), _LOW_BIT[_FLOP_RANKS[0]] | _LOW_BIT[_FLOP_RANKS[1]]]
)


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


@inlined
def share_beaten(odds: Record, hole: int, row: int) -> np.float32:
    """Of random hands, on the board as it is and flushes aside."""
    best = np.float32(0)
    while without_lowest(hole):
        first, others = lowest_rank(hole), without_lowest(hole)
        hole = others
        while others:
            best, others = max(best, odds.beaten[row, RANKS * lowest_rank(others) + first]), without_lowest(others)
    return best


@compiled
def weigh_ranks(odds: Record, hole: int, board: int, row: int, to_come: int, hi_lo: bool, prospects: Record) -> None:
    """Fill a RANK_PROSPECTS for a board and its `row`: as it is, or once the cards `to_come` make it five."""
    ours, runouts, rest = _new_ranks(), _new_runouts(), hole
    for position in range(odds.hole_cards):
        ours.ranks[position], rest = lowest_rank(rest), without_lowest(rest)
    each_way, end = _PER_RUNOUT[CARDS - size(hole | board), to_come], ROW_STARTS[to_come + 1]
    nothing, board_lows, hole_lows = _by_field(_spread(0)), low_ranks(board), low_ranks(hole)
    sums = nothing, nothing, nothing, nothing, nothing, nothing
    if 1 <= to_come <= 2:
        unseen, each = _unseen_by_rank(hole | board), runouts.each
        if to_come == 1:
            _store_turn(each.chance, unseen * each_way)
            count = _read_ahead(odds, odds.turns[row - FIRST_TURN], ours.ranks, each)
        else:
            orders = _first_ranks(unseen) * (_second_ranks(unseen) - _load_flop(_PAIRED))
            _store_flop(each.chance, orders * _load_flop(_PER_ORDER) * each_way)
            count = _read_ahead(odds, odds.flops[row - FIRST_FLOP], ours.ranks, each)
        if hi_lo:
            for index in range(count):
                _look_up_low(odds, board_lows | _RUNOUT_LOWS[unsigned(to_come - 1), index], hole_lows, each, index)
            for index in range(count // _LANES):
                sums = _add_up(sums, runouts.vectors, index, True, False)
        else:
            for index in range(count // _LANES):
                sums = _add_up(sums, runouts.vectors, index, False, False)
    else:
        for rank in range(RANKS if to_come else 0):
            ours.unseen[rank] = SUITS - count_of_rank(hole | board, rank)
        for runout in range(ROW_STARTS[to_come], end):  # one in all the lanes at a time, as these were released
            runouts.each.chance[0] = ways_to_draw(runout, to_come, ours.unseen) * each_way / _LANES
            lows = _look_up(odds, row, runout, to_come, ours.ranks, runouts.each)
            if hi_lo:
                _look_up_low(odds, board_lows | lows, hole_lows, runouts.each, 0)
            sums = _add_up(sums, runouts.vectors, 0, hi_lo, True)
    _store(prospects.high_half, quarter_sums(sums[0]))
    _store(prospects.boat, quarter_sums(sums[1]))
    _store(prospects.plain, quarter_sums(sums[2]))
    _store(prospects.suited, quarter_sums(sums[3]))
    _store(prospects.low, quarter_sums(sums[4]))
    _store(prospects.chances, quarter_sums(sums[5]))


@inlined
def _read_ahead(odds: Record, ahead: Record, ranks: np.ndarray, runouts: Record) -> int:
    """Fill in how the hand stands on each run-out of a flop or a turn, and return how many lanes they take."""
    starts, pairs, lanes = _new_starts().starts, 0, len(ahead.no_boat)
    for first in range(odds.hole_cards):
        for second in range(first):
            starts[unsigned(pairs)], pairs = PAIR_NUMBERS[ranks[first], ranks[second]] * lanes, pairs + 1
    for lane in range(0, lanes, TURN_LANES):
        best = _spread_turn(0)
        for pair in range(pairs):
            best = larger_bits(best, ahead.standings, starts[pair] + lane)
        _store_turn(runouts.standing[lane:], best)
        _store_turn(runouts.no_boat[lane:], _load_turn(ahead.no_boat[lane:]))
    return lanes


@inlined
def _unseen_by_rank(seen: int) -> Vector:
    unseen = _load_turn(_WHOLE_DECK)
    while seen:
        unseen, seen = unseen - _load_turn(_CARD_RANKS[unsigned(lowest(seen))]), without_lowest(seen)
    return unseen


@inlined
def _look_up(odds: Record, row: int, runout: int, count: int, ranks: np.ndarray, runouts: Record) -> int:
    """Make it the first of `runouts`, and return its low ranks."""
    lows, standing = 0, np.uint32(0)
    for position in range(count):
        rank = lookup().row_ranks[runout, position]
        row, lows = lookup().next_row[row, rank], lows | _LOW_BIT[rank]
    for first in range(odds.hole_cards):
        for second in range(first):
            standing = max(standing, standing_of(odds, row, RANKS * ranks[first] + ranks[second]))
    runouts.standing[0], runouts.no_boat[0] = np.uint32(standing).view(np.float32), odds.no_boat[row]
    return lows


@inlined
def _look_up_low(odds: Record, board_lows: int, hole_lows: int, runouts: Record, index: int) -> None:
    lows = np.uint8(board_lows)
    ours, best = lookup().low[lows, np.uint8(hole_lows)], lookup().low[lows, LOW_SETS - 1]
    runouts.low_beaten[index], runouts.no_low[index] = odds.low_beaten[lows, ours], odds.no_low[lows]
    runouts.our_low[index], runouts.nut_low[index] = ours, best


@inlined
def _add_up(
    sums: tuple[Vector, ...], runouts: Record, index: int, hi_lo: bool, first_alone: bool
) -> tuple[Vector, ...]:
    """Add a vector of run-outs to the fields of a RANK_PROSPECTS, which here have a lane for each in each number."""
    high_half, boat, plain, suited, low, chances = sums
    chance, standing = _lanes(runouts.chance[index], first_alone), _lanes(runouts.standing[index], first_alone)
    stake, has_low, has_nut_low = _by_field(chance), _spread(0), _spread(0)
    if hi_lo:
        ours = _lanes(runouts.our_low[index], first_alone)
        has_low = ours > 0
        has_nut_low = has_low * equal(ours, _lanes(runouts.nut_low[index], first_alone))
        low += stake * _HALF * _powers(_lanes(runouts.low_beaten[index], first_alone))
        stake *= _HALF + _HALF * _powers(_lanes(runouts.no_low[index], first_alone) * (1 - has_low))
    has_straight, has_boat = standing > 1, _spread(0) > standing  # as a float32 shows the bits of its kind
    beaten, with_boat = _powers(common_bits(standing, _SHARE_BITS)), stake * _by_field(has_boat)
    with_less = stake - with_boat
    boat += with_boat * beaten
    plain += with_less * beaten
    suited += with_less * _powers(_lanes(runouts.no_boat[index], first_alone))
    chances += _by_field(chance) * joined((has_straight, has_boat, has_low, has_nut_low))
    return high_half + stake, boat, plain, suited, low, chances


@inlined
def _lanes(numbers: np.ndarray, first_alone: bool) -> Vector:
    return _spread(numbers[0]) if first_alone else _load_lanes(numbers)


@inlined
def _by_field(lanes: Vector) -> Vector:
    return joined((lanes, lanes, lanes, lanes))


@inlined
def _powers(chance: Vector) -> Vector:
    """From a chance against one opponent to those against all the numbers of OPPONENTS."""
    against_two = chance * chance
    against_four = against_two * against_two
    return joined((chance, against_two, against_four, against_four * against_four))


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

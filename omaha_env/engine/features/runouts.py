"""Adding up a hand's prospects over the ways in which the board's ranks can run out, several at a time."""

import numpy as np

from omaha_env.engine.bits import CARDS, RANKS, SUITS, lowest, size, without_lowest
from omaha_env.engine.compiling.jit import CACHE_LINE, Record, inlined, scratch_record, unsigned
from omaha_env.engine.compiling.vectors import (
    Vector,
    VectorType,
    common_bits,
    equal,
    joined,
    picker,
    quarter_sums,
    vector_functions,
)
from omaha_env.engine.lookup import ACE

PAIRS = RANKS * (RANKS + 1) // 2
LANES = 8
FLOP_LANES, TURN_LANES = 96, 16  # the run-outs of a flop and of a turn, made up to whole vectors
STRAIGHT_STANDING, BOAT_STANDING = np.uint32(1 << 30), np.uint32(2 << 30)  # above the bits of any float32 up to 1
_SHARE_BITS = np.uint32(STRAIGHT_STANDING - 1).view(np.float32)
_HALF = np.float32(0.5)
Sums = tuple[Vector, ...]
"""The fields of a RANK_PROSPECTS, with LANES lanes for each number."""

_BY_RUNOUT = ("chance", "standing", "no_boat", "low_beaten", "no_low", "our_low", "nut_low")
_EACH = np.dtype([(name, np.float32, FLOP_LANES) for name in _BY_RUNOUT])
_VECTORS = np.dtype([(name, np.float32, (FLOP_LANES // LANES, LANES)) for name in _BY_RUNOUT])
_RUNOUTS = np.dtype({"names": ["each", "vectors"], "formats": [_EACH, _VECTORS], "offsets": [0, 0]})
new_runouts = scratch_record(_RUNOUTS, zeroed=False, alignment=CACHE_LINE)

_, _store, _ = vector_functions(VectorType(4))
_load_lanes, _, _spread = vector_functions(VectorType(LANES))
_load_turn, _store_turn, _ = vector_functions(VectorType(TURN_LANES))
_load_flop, _store_flop, _ = vector_functions(VectorType(FLOP_LANES))

_WHOLE_DECK = np.pad(np.full(RANKS, SUITS, np.float32), (0, TURN_LANES - RANKS))
_CARD_RANKS = np.eye(TURN_LANES, dtype=np.float32)[np.arange(CARDS) % RANKS]
_FIRST, _SECOND = np.pad(np.triu_indices(RANKS), ((0, 0), (0, FLOP_LANES - PAIRS)))  # the ranks that follow a flop
_first_ranks, _second_ranks = picker(_FIRST.tolist()), picker(_SECOND.tolist())
_PAIRED = (_FIRST == _SECOND).astype(np.float32)
_ORDERS = (np.arange(FLOP_LANES) < PAIRS) * (2 - _PAIRED)  # in which the two ranks can come
LOW_BIT = np.array([2 << rank if rank < 7 else int(rank == ACE) for rank in range(RANKS)], np.uint8)
RUNOUT_LOWS = np.array([np.pad(LOW_BIT, (0, FLOP_LANES - RANKS)), LOW_BIT[_FIRST] | LOW_BIT[_SECOND]])
"""The low ranks of a turn's run-outs, and of a flop's."""


@inlined
def weigh_runouts(seen: int, to_come: int, runouts: Record) -> None:
    """Fill in their chances, for one or two cards `to_come`."""
    unseen, left = _load_turn(_WHOLE_DECK), CARDS - size(seen)
    while seen:
        unseen, seen = unseen - _load_turn(_CARD_RANKS[unsigned(lowest(seen))]), without_lowest(seen)
    if to_come == 1:
        _store_turn(runouts.chance, unseen / left)
    else:
        ways = _first_ranks(unseen) * (_second_ranks(unseen) - _load_flop(_PAIRED))
        _store_flop(runouts.chance, ways * _load_flop(_ORDERS) / (left * (left - 1)))


@inlined
def no_sums() -> Sums:
    nothing = _by_field(_spread(0))
    return nothing, nothing, nothing, nothing, nothing, nothing


@inlined
def store_sums(sums: Sums, prospects: Record) -> None:
    high_half, boat, plain, suited, low, chances = sums
    _store(prospects.high_half, quarter_sums(high_half))
    _store(prospects.boat, quarter_sums(boat))
    _store(prospects.plain, quarter_sums(plain))
    _store(prospects.suited, quarter_sums(suited))
    _store(prospects.low, quarter_sums(low))
    _store(prospects.chances, quarter_sums(chances))


@inlined
def add_up(sums: Sums, runouts: Record, index: int, hi_lo: bool, first_alone: bool) -> Sums:
    """Add one vector of run-outs, or with `first_alone` its first run-out in all the lanes."""
    high_half, boat, plain, suited, low, chances = sums
    chance, standing = _lanes(runouts.chance[index], first_alone), _lanes(runouts.standing[index], first_alone)
    stake, has_low, has_nut_low = _by_field(chance), _spread(0), _spread(0)
    if hi_lo:
        ours = _lanes(runouts.our_low[index], first_alone)
        has_low = ours > 0
        has_nut_low = has_low * equal(ours, _lanes(runouts.nut_low[index], first_alone))
        low += stake * _HALF * _powers(_lanes(runouts.low_beaten[index], first_alone))
        stake *= _HALF + _HALF * _powers(_lanes(runouts.no_low[index], first_alone) * (1 - has_low))
    has_straight, has_boat = standing > 1, _spread(0) > standing  # the kind's bits, read as float32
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
    """From a chance against one opponent to those against one, two, four and eight."""
    against_two = chance * chance
    against_four = against_two * against_two
    return joined((chance, against_two, against_four, against_four * against_four))

"""Sets of cards and of seats, held as the bits of one integer. Card `13 * suit + rank` is that bit; deuce is rank 0."""

from typing import Any

import numba
from llvmlite import ir

from omaha_env.engine.compiling.jit import compiled, inlined, instruction

RANKS = 13
SUITS = 4
CARDS = RANKS * SUITS
DECK = (1 << CARDS) - 1
ALL_RANKS = (1 << RANKS) - 1
DEUCES = sum(1 << (RANKS * suit) for suit in range(SUITS))


def _bit_instruction(emit: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return emit(builder, arguments[0])

    return instruction(lambda typing_context, members: (numba.int64(numba.int64), generate))


size = _bit_instruction(lambda builder, members: builder.ctpop(members))
lowest = _bit_instruction(lambda builder, members: builder.cttz(members, ir.IntType(1)(0)))
highest = _bit_instruction(
    lambda builder, members: builder.sub(ir.IntType(64)(63), builder.ctlz(members, ir.IntType(1)(0)))
)


@inlined
def has(members: int, member: int) -> bool:
    return members >> member & 1 != 0


@inlined
def without_lowest(members: int) -> int:
    return members & (members - 1)


@inlined
def next_seat(seats: int, after: int) -> int:
    """The first of `seats` clockwise from `after`, which itself comes last."""
    later = seats & (-2 << after)
    return lowest(later if later else seats)


@inlined
def lowest_rank(cards: int) -> int:
    """The rank of the card that `without_lowest` removes."""
    return lowest(cards) % RANKS


@inlined
def ranks_in_suit(cards: int, suit: int) -> int:
    return cards >> (RANKS * suit) & ALL_RANKS


@inlined
def count_of_rank(cards: int, rank: int) -> int:
    return size(cards & (DEUCES << rank))


@compiled
def first_subset(universe: int, count: int) -> int:
    """The lowest `count` members of `universe`."""
    rest = universe
    for _ in range(count):
        rest = without_lowest(rest)
    return universe ^ rest


@compiled
def next_subset(subset: int, universe: int) -> int:
    """The subset of the same size that follows `subset`, or 0 after the last. Gosper's hack, with gaps."""
    carried = ((subset | ~universe) + (subset & -subset)) & universe
    return carried | first_subset(universe, size(subset) - size(carried)) if carried else 0

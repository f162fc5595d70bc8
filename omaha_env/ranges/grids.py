"""Grids of hands (see `engine.ranges.grid`): every hand, no hand, and the hands that match a shape."""

from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement, permutations

import numpy as np

from omaha_env.cards import RANKS, SUIT_NAMES, SUITS
from omaha_env.engine.ranges.grid import WORD
from omaha_env.engine.ranges.patterns import mark_matches
from omaha_env.ranges.syntax import ANY_RANK, SUIT_VARIABLES, Shape, Slot

_ANY_SUIT = (1 << SUITS) - 1


@cache
def every_hand(hole_cards: int) -> np.ndarray:
    """Not to be written to. A bit stands for a hand if cards of one rank have rising suits."""
    rows = np.array(list(combinations_with_replacement(range(RANKS), hole_cards)))
    suits = np.arange(SUITS**hole_cards)[:, None] >> 2 * np.arange(hole_cards) & 3
    neighbours = 1 << np.arange(hole_cards - 1)
    paired, not_rising = (np.diff(rows) == 0) @ neighbours, (np.diff(suits) <= 0) @ neighbours
    possible = np.arange(1 << hole_cards - 1)[:, None] & not_rising == 0
    return (possible.reshape(len(possible), -1, WORD) << np.arange(WORD)).sum(axis=2)[paired]


def no_hand(hole_cards: int) -> np.ndarray:
    return np.zeros(every_hand(hole_cards).shape, np.int64)


def add_shape(shape: Shape, hole_cards: int, grid: np.ndarray) -> tuple[bool, int]:
    """Add the hands that match to the grid. Returns whether there are any, and roughly how many steps it took."""
    slots = sorted((slot for slot in shape if slot != Slot()), reverse=True)  # those that ask most fail soonest
    ranks = _demands([(slot.ranks, slot.variable, slot.braces) for slot in slots], ANY_RANK)
    suits = _demands([_suit_demand(slot.suit) for slot in slots if any(each.suit for each in slots)], _ANY_SUIT)
    placings = _placings(hole_cards, tuple(map(slots.index, slots)))
    room = np.empty((len(placings), grid.shape[1]), np.int64)
    return mark_matches(every_hand(hole_cards), hole_cards, ranks, suits, placings, room, grid)


def _suit_demand(suit: str) -> tuple[int, str, int]:
    return (0, suit, 0) if not suit or suit in SUIT_VARIABLES else (1 << SUIT_NAMES.index(suit), "", 0)


def _demands(slots: list[tuple[int, str, int]], anything: int) -> np.ndarray:
    """From each slot's written values, variable and braces. A variable differs from all else that is named."""
    demands = []
    for index, (written, variable, braces) in enumerate(slots):
        same = different = 0
        for other, (other_written, other_variable, other_braces) in enumerate(slots[:index]):
            both_named = (written or variable) and (other_written or other_variable)
            same |= (variable == other_variable != "") << other
            different |= bool((both_named and variable != other_variable) or braces == other_braces != 0) << other
        demands.append((0 if same & different else written or anything, same, different))
    return np.array(demands, np.int64).reshape(-1, 3)


@lru_cache(maxsize=1024)
def _placings(hole_cards: int, kinds: tuple[int, ...]) -> np.ndarray:
    """Slots of one kind can swap cards, so only one of their orders is tried."""
    alike = [pair for pair in combinations(range(len(kinds)), 2) if kinds[pair[0]] == kinds[pair[1]]]
    orders = permutations(range(hole_cards), len(kinds))
    return np.array([order for order in orders if all(order[one] < order[other] for one, other in alike)], np.int64)

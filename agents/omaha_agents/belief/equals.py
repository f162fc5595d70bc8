"""Cards that nothing on a river tells apart. `equals` has, for each card, the set of those that can take its place."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from omaha_agents.belief.kernels.sweeps import write_typical
from omaha_env.kernels import CARDS, RANKS, SUITS, ranks_in_suit

NO_EQUALS = 1 << np.arange(CARDS)


def typical(holdings: np.ndarray, equals: np.ndarray) -> np.ndarray:
    """For each holding, the one that stands for all with equal cards."""
    found = np.empty_like(holdings)
    write_typical(holdings, equals, found)
    return found


def merged(holdings: np.ndarray, weights: np.ndarray, equals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A range as its typical hands, in rising order, with their summed weights."""
    distinct, groups = np.unique(typical(holdings, equals), return_inverse=True)
    return distinct, np.bincount(groups, weights)


def equal_cards(ranges: Sequence[tuple[np.ndarray, np.ndarray]], board: int, hole_cards: int) -> np.ndarray:
    """On the river, two cards of one rank are equals if neither can make a flush, and no range prefers one."""
    equals, everything = NO_EQUALS.copy(), math.comb(CARDS - board.bit_count(), hole_cards)
    choosy = [(hands, weights) for hands, weights in ranges if len(hands) < everything or np.ptp(weights)]
    plain_suits = [suit for suit in range(SUITS) if ranks_in_suit(board, suit).bit_count() < 3]
    for rank, suits in itertools.product(range(RANKS), itertools.combinations(plain_suits, 2)):
        first, second = (RANKS * suit + rank for suit in suits)
        pair = 1 << first | 1 << second
        if (
            not pair & board
            and equals[first] != equals[second]
            and all(_swaps(*each, first, second) for each in choosy)
        ):
            joined = equals[first] | equals[second]
            equals[NO_EQUALS & joined != 0] = joined
    return equals


def _swaps(holdings: np.ndarray, weights: np.ndarray, first: int, second: int) -> bool:
    """Whether the range stays the same if two cards change places. That keeps the order among hands with just one."""
    pair = 1 << first | 1 << second
    ones, others = (holdings & pair == 1 << card for card in (first, second))
    return np.array_equal(holdings[ones] ^ pair, holdings[others]) and np.array_equal(weights[ones], weights[others])

"""Sets of cards in bulk, and the cards that nothing on a river tells apart.

`substitutes` has, for each card, the set of those that can take its place. One *canonical* hand stands for all that
differ only by such cards.
"""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from omaha_agents.belief.kernels.sweeps import write_canonical
from omaha_env import Hand, Layout
from omaha_env.cards import card_set, parse_cards
from omaha_env.kernels import CARDS, RANKS, SUITS, ranks_in_suit

NO_SUBSTITUTES = 1 << np.arange(CARDS)


def card_flags(sets: np.ndarray) -> np.ndarray:
    """For each set of cards, a row with 1 for those in it."""
    octets = np.ascontiguousarray(sets, "<i8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=CARDS, bitorder="little")


def card_sets(cards: np.ndarray) -> np.ndarray:
    """For each row of card numbers, the set of those that are not negative."""
    return ((cards >= 0) << np.maximum(cards, 0, dtype=np.int64)).sum(axis=1)


def board_of(hand: Hand) -> int:
    """The set of its face-up cards."""
    return card_set(parse_cards(hand.board))


def holdings_in(observations: np.ndarray, layout: Layout) -> np.ndarray:
    """For each row, the set of the observer's hole cards."""
    return (observations[:, layout.slices["hole"]] > 0) @ (1 << np.arange(CARDS))


def canonical(holdings: np.ndarray, substitutes: np.ndarray) -> np.ndarray:
    found = np.empty_like(holdings)
    write_canonical(holdings, substitutes, found)
    return found


def merged(holdings: np.ndarray, weights: np.ndarray, substitutes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A range as its canonical hands, in rising order, with their summed weights."""
    distinct, groups = np.unique(canonical(holdings, substitutes), return_inverse=True)
    return distinct, np.bincount(groups, weights)


def substitutes_in(ranges: Sequence[tuple[np.ndarray, np.ndarray]], board: int, hole_cards: int) -> np.ndarray:
    """On the river, two cards of one rank are interchangeable if neither can make a flush, and no range prefers one."""
    substitutes, everything = NO_SUBSTITUTES.copy(), math.comb(CARDS - board.bit_count(), hole_cards)
    uneven = [(hands, weights) for hands, weights in ranges if len(hands) < everything or np.ptp(weights)]
    plain_suits = [suit for suit in range(SUITS) if ranks_in_suit(board, suit).bit_count() < 3]
    for rank, suits in itertools.product(range(RANKS), itertools.combinations(plain_suits, 2)):
        first, second = (RANKS * suit + rank for suit in suits)
        pair = 1 << first | 1 << second
        if (
            not pair & board
            and substitutes[first] != substitutes[second]
            and all(_swaps(*each, first, second) for each in uneven)
        ):
            joined = substitutes[first] | substitutes[second]
            substitutes[NO_SUBSTITUTES & joined != 0] = joined
    return substitutes


def _swaps(holdings: np.ndarray, weights: np.ndarray, first: int, second: int) -> bool:
    """Whether the range stays the same if two cards change places. That keeps the order among hands with just one."""
    pair = 1 << first | 1 << second
    ones, others = (holdings & pair == 1 << card for card in (first, second))
    return np.array_equal(holdings[ones] ^ pair, holdings[others]) and np.array_equal(weights[ones], weights[others])

"""Slow, plain answers that share no code with the ranges."""

from itertools import combinations, permutations, product
from math import prod

import numpy as np

from omaha_env import equity
from omaha_env.game.cards import CARD_NAMES

RANKS, SUITS = "23456789TJQKA", "cdhs"


def bits(hand):
    return sum(1 << CARD_NAMES.index(card) for card in hand)


def names(cards):
    return [name for card, name in enumerate(CARD_NAMES) if cards >> card & 1]


def matches(slots, hand):
    """A slot is a rank and a suit, each the letters allowed, a variable or nothing, and whether it is in braces."""
    ranks, suits, braced = zip(*slots, strict=True)
    return any(
        _agree(ranks, [card[0] for card in cards], "RON")
        and _agree(suits, [card[1] for card in cards], "wxyz")
        and len({card[0] for card, inside in zip(cards, braced, strict=True) if inside}) == sum(braced)
        for cards in permutations(hand, len(slots))
    )


def _agree(written, values, variables):
    named = [(mark, value) for mark, value in zip(written, values, strict=True) if mark]
    return all(mark in variables or value in mark for mark, value in named) and all(
        (one == other) == (first == second)
        for (one, first), (other, second) in combinations(named, 2)
        if one in variables or other in variables
    )


def shares(ranges, board, **options):
    """Each range is a dict of weights by hand. Returns the shares, and how many showdowns there are."""
    weights, results = [], []
    for hands in product(*ranges):
        text = "".join([*filter(None, hands), board, options.get("dead", "")]).replace("??", "")
        if len({text[start : start + 2] for start in range(0, len(text), 2)}) == len(text) // 2:
            weights.append(prod(each[hand] for each, hand in zip(ranges, hands, strict=True)))
            results.append(equity(hands, board, samples=None, **options))
    return np.average([each.shares for each in results], 0, weights), sum(each.samples for each in results)

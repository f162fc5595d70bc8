"""The two ranges that a hand's play implies by the river, if both seats play as the policy does."""

from typing import NamedTuple

import numpy as np

from omaha_agents.belief.ranges import RankedRange, move_likelihoods, percentiles, random_holdings
from omaha_agents.belief.readers import StrategyReader
from omaha_env import Hand
from omaha_env.cards import card_set, parse_cards
from omaha_env.game.opening import opening_of

_POOL, _SAMPLE = 12_000, 2400
_TOP_DENSITY, _TOP_POWER = 5, 6  # large pots are played with the best hands, so those are drawn more often
_LEAST_CHANCE = 0.004  # of any move with any hand, since the opponent need not play as the policy does


class RiverRanges(NamedTuple):
    hands: RankedRange
    """A sample, whose weights make it a random hand."""
    ranges: np.ndarray
    """By seat and hand. Each sums to 1."""


def river_ranges(reader: StrategyReader, river: Hand) -> RiverRanges:
    """`river` has just come to its last round. The sample follows from its board."""
    hands, ranges = _sample(river)
    for seat, chances in move_likelihoods(reader, river, hands.holdings):
        ranges[seat] *= chances + _LEAST_CHANCE
        ranges /= ranges.sum(axis=1, keepdims=True)
    return RiverRanges(hands, ranges / ranges.sum(axis=1, keepdims=True))


def _sample(river: Hand) -> RiverRanges:
    rules, board = river.rules, card_set(parse_cards(river.board))
    anything = RankedRange.of(random_holdings(board, rules.hole_cards, _POOL, seeds=board), board, rules.hi_lo)
    if not rules.start:
        hands = _thinned(anything, _SAMPLE)
        return RiverRanges(hands, np.tile(hands.weights, (2, 1)))
    parts = []
    for place in range(2):
        holdings, weights = opening_of(rules).holdings(place)
        left = holdings & board == 0
        own = RankedRange.of(holdings[left], board, rules.hi_lo, weights[left]) if left.any() else anything
        parts.append(_thinned(own, _SAMPLE // 2))
    hands, firsts = RankedRange(*map(np.concatenate, zip(*parts, strict=True))), len(parts[0].weights)
    is_first = np.arange(len(hands.weights)) < firsts
    return RiverRanges(hands, hands.weights * np.array([is_first, ~is_first]))


def _thinned(hands: RankedRange, count: int) -> RankedRange:
    """A systematic sample in order of strength, with weights that make up for its leaning."""
    if len(hands.weights) <= count:
        return hands
    merit = np.maximum(percentiles(hands.high), percentiles(hands.low))
    order, leaning = np.argsort(hands.strengths, kind="stable"), 1 + _TOP_DENSITY * merit**_TOP_POWER
    ends = (hands.weights * leaning)[order].cumsum()
    chosen = order[ends.searchsorted((np.arange(count) + 0.5) * (ends[-1] / count))]
    return RankedRange(hands.holdings[chosen], 1 / leaning[chosen], hands.high[chosen], hands.low[chosen])

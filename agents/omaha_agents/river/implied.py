"""The two ranges that a hand's play implies by the river, if both seats play as the policy does."""

from typing import NamedTuple

import numpy as np

from omaha_agents.policies import SolvedPolicy
from omaha_agents.policies.inputs import Inputs
from omaha_agents.river.kernels.outcomes import draw_holdings
from omaha_agents.river.public import nearest
from omaha_agents.river.showdowns import Hands
from omaha_agents.river.tree import menu_orders
from omaha_env import Hand
from omaha_env.game.cards import card_set, parse_cards
from omaha_env.game.hand import opening_of, opening_orders

_POOL, _SAMPLE = 12_000, 2400
_TOP_DENSITY, _TOP_POWER = 5, 6  # large pots are played with the best hands, so those are drawn more often
_LEAST_CHANCE = 0.004  # of any move with any hand, since the opponent need not play as the policy does


class Implied(NamedTuple):
    hands: Hands
    """A sample, whose weights make it a random hand."""
    ranges: np.ndarray
    """By seat and hand. Each sums to 1."""


def implied_ranges(policy: SolvedPolicy, inputs: Inputs, river: Hand) -> Implied:
    """`river` has just come to its last round. The sample follows from its board."""
    hands, ranges = _sample(river)
    opening = opening_orders(river.rules)
    hand, street, traits, for_line = river._beginning()._play_orders(opening), "", np.empty(0), np.empty(0)
    for order in river._orders(len(opening)):
        seen, mask = inputs.layout.observe(hand)[None], policy.menu.mask(hand)[None]
        network = policy.networks[seen[0, inputs.layout.slices["street"]].argmax()]
        if hand.street != street:  # a hand's traits hold for the whole round
            street, board = hand.street, inputs.cards(seen)[1]
            for_hand, for_line = network.board(inputs.boards(board))
            traits = network.hand(inputs.hands(hands.holdings[None], board)[0], for_hand)
        (line, starts), legal = inputs.lines(seen, mask), np.flatnonzero(mask)
        logits = network.line(line, for_line)[0, legal] @ traits.T + starts[0, legal, None]
        odds = np.exp(logits - logits.max(axis=0))
        chances = odds[nearest(order, menu_orders(policy.menu, hand))] / odds.sum(axis=0)
        ranges[hand.actor] *= chances + _LEAST_CHANCE
        ranges /= ranges.sum(axis=1, keepdims=True)
        hand._play_orders([order])
    return Implied(hands, ranges / ranges.sum(axis=1, keepdims=True))


def _sample(river: Hand) -> Implied:
    rules, board = river.rules, card_set(parse_cards(river.board))
    pool = np.empty(_POOL, np.int64)
    draw_holdings(board, rules.hole_cards, board, pool)
    anything = Hands.of(pool, np.ones(_POOL), board, rules.hi_lo)
    if not rules.start:
        hands = _thinned(anything, _SAMPLE)
        return Implied(hands, np.tile(hands.weights, (2, 1)))
    parts = []
    for place in range(2):
        holdings, weights = opening_of(rules).holdings(place)
        left = holdings & board == 0
        parts.append(
            _thinned(
                Hands.of(holdings[left], weights[left], board, rules.hi_lo) if left.any() else anything, _SAMPLE // 2
            )
        )
    hands, firsts = Hands(*map(np.concatenate, zip(*parts, strict=True))), len(parts[0].weights)
    is_first = np.arange(len(hands.weights)) < firsts
    return Implied(hands, hands.weights * np.array([is_first, ~is_first]))


def _thinned(hands: Hands, count: int) -> Hands:
    """A systematic sample in order of strength, with weights that make up for its leaning."""
    if len(hands.weights) <= count:
        return hands
    merit = np.maximum(_percentiles(hands.high), _percentiles(hands.low) * (hands.low > 0))
    order, leaning = np.argsort(hands.low << 16 | hands.high, kind="stable"), 1 + _TOP_DENSITY * merit**_TOP_POWER
    ends = (hands.weights * leaning)[order].cumsum()
    chosen = order[ends.searchsorted((np.arange(count) + 0.5) * (ends[-1] / count))]
    return Hands(hands.holdings[chosen], 1 / leaning[chosen], hands.high[chosen], hands.low[chosen])


def _percentiles(values: np.ndarray) -> np.ndarray:
    return np.bincount(values).cumsum()[values] / len(values)

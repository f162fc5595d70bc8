"""The hands that each other seat may hold, if it has played as the agent does."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from omaha_agents.belief.cards import board_of
from omaha_agents.belief.ranges import random_holdings
from omaha_agents.belief.readers import MoveChances, StrategyReader
from omaha_agents.belief.states import PublicStates
from omaha_agents.translation import nearest
from omaha_env import Hand, Move
from omaha_env.cards import card_set, parse_cards
from omaha_env.game.opening import opening_of, opening_orders
from omaha_env.kernels import CALL_ORDER

_LEAST_CHANCE = 1e-4  # of any move with any hand, so that a move which it never makes leaves a range as it was
RARE = 0.005  # of a range


class SeatRange(NamedTuple):
    holdings: np.ndarray
    weights: np.ndarray
    """They sum to 1."""
    is_sample: bool


def line_of(hand: Hand) -> tuple[Move, ...]:
    """The moves that tell of the hands. A spot's ranges allow for its own."""
    return hand.actions[len(opening_orders(hand.rules)) :]


def seen_cards(hand: Hand) -> int:
    return card_set(parse_cards([*hand.holes[hand.actor or 0], *hand.board]))


def implied_ranges(
    reader: StrategyReader, hand: Hand, size: int, rng: np.random.Generator
) -> tuple[dict[int, SeatRange], list[Move]]:
    """By Bayes' rule, on up to `size` hands for each seat. Also the moves, the actor's too, that it hardly makes.

    An opponent of whom nothing is known is left out.
    """
    ranges, rare, line = dict(_first_ranges(hand, size, rng)), [], line_of(hand)
    if line:
        answers = reader.moves(PublicStates.before_moves(hand), [ranges[move.seat].holdings for move in line])
        for move, order, answer in zip(line, hand.orders[-len(line) :], answers, strict=True):
            own = ranges[move.seat]
            chances, is_rare = _likelihoods(answer, order, own.weights)
            weights = own.weights * (chances + _LEAST_CHANCE)
            ranges[move.seat] = own._replace(weights=weights / weights.sum())
            rare += [move] * is_rare
    ranges.pop(hand.actor or 0, None)
    return ranges, rare


def _first_ranges(hand: Hand, size: int, rng: np.random.Generator) -> Iterator[tuple[int, SeatRange]]:
    rules, seen, board = hand.rules, seen_cards(hand), board_of(hand)
    even = np.full(size, 1 / size)
    anything = SeatRange(random_holdings(seen, rules.hole_cards, size, rng.integers(2**62)), even, True)
    for seat in {move.seat for move in line_of(hand)}:
        yield seat, anything
    for seat in range(rules.players) if rules.start and rules.start.ranges else ():
        holdings, weights = opening_of(rules).holdings((seat - hand.button - 1) % rules.players)
        fits = holdings & (board if seat == hand.actor else seen) == 0
        if fits.any():
            own = SeatRange(holdings[fits], weights[fits] / weights[fits].sum(), False)
            yield seat, own if fits.sum() <= size else SeatRange(rng.choice(own[0], size, p=own[1]), even, True)


def _likelihoods(answer: MoveChances, order: int, weights: np.ndarray) -> tuple[np.ndarray, bool]:
    """Each hand's chance of the move, and whether the range hardly makes it. A raise counts as the nearest size."""
    never, raises = np.zeros(len(weights)), [each for each in answer if each > CALL_ORDER]
    if order <= CALL_ORDER or not raises:
        chances = answer.get(order, never)
        return chances, bool(chances @ weights < RARE)
    sized, any_size = answer[raises[nearest(order, raises)]], sum(map(answer.__getitem__, raises), never)
    is_unused = sized @ weights < RARE * (any_size @ weights)  # its other raises then tell more
    return any_size if is_unused else sized, bool(sized @ weights < RARE)

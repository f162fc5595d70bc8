"""What a spot is worth to the exploiter, in big blinds.

Lisý and Bowling assume that the hand is checked down after the current bet. That makes the exploiter bet too early
and call too often, so pilot hands fit a correction: what the later betting rounds have really been worth.
"""

import math
import operator
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from omaha_agents.evaluation.best_response.ranges import Standing
from omaha_env.game.moves import PREFLOP, STREETS
from omaha_env.game.stakes import rake_share
from omaha_env.game.tree import Spot

_WEIGHTS = 8
_SHARE_SCALE = 4  # makes a term in the share about as large as the others
_CAUTION = 0.5  # the ridge penalty, which pulls towards checking down
_FIXED_LIMIT_ROOM = 8  # the big blinds that later rounds can be expected to move at most
_rake_share = lru_cache(1)(rake_share)


class Lesson(NamedTuple):
    """What the betting from the start of a street on was worth in one hand, beyond checking down."""

    street: int
    terms: tuple[float, ...]
    gain: float
    """In units of `_leverage`."""

    @classmethod
    def of(cls, spot: Spot, seat: int, expected: Standing, swing: float, result: float) -> Self:
        """The street's cards changed the share by `swing` from the `expected` one, and the hand ended in `result`."""
        gain = result - _checked_down(spot, seat, expected.share) - swing * _settled_pot(spot)
        return cls(spot.street, (*_terms(spot, seat, expected), _SHARE_SCALE * swing), gain / _leverage(spot))


class Valuation(NamedTuple):
    """By street, a weight for each of `_terms` and one for the swing. All zeros give the paper's values."""

    weights: tuple[tuple[float, ...], ...] = ((0.0,) * _WEIGHTS,) * len(STREETS)

    @classmethod
    def fit(cls, lessons: Iterable[Lesson]) -> Self:
        squares, products = (
            np.tile(_CAUTION * np.eye(_WEIGHTS), (len(STREETS), 1, 1)),
            np.zeros((len(STREETS), _WEIGHTS, 1)),
        )
        for street, terms, gain in lessons:
            squares[street] += np.outer(terms, terms)
            products[street, :, 0] += np.multiply(terms, gain)
        return cls(tuple(map(tuple, np.linalg.solve(squares, products)[..., 0].tolist())))

    def after(self, spot: Spot, action: int, seat: int, standing: Standing) -> float:
        """The worth of the spot that `action` leads to. Facing a bet there, the exploiter calls or folds."""
        reached, next_street = spot.after(action), spot.street + 1
        if reached.winner is not None:
            rake = _rake(reached) if spot.street > PREFLOP else 0
            return reached.invested[1 - seat] - rake if reached.winner == seat else -reached.invested[seat]
        called = _checked_down(reached, seat, standing.share)
        if next_street < len(STREETS):
            gain = sum(map(operator.mul, self.weights[next_street], _terms(reached, seat, standing)))
            called += gain * _leverage(reached)
        return max(called, -reached.invested[seat]) if reached.actor == seat and reached.to_call else called

    def of_swing(self, spot: Spot, swing: float) -> float:
        """The worth of a change in the share, as the street of `spot` is dealt."""
        return swing * (_settled_pot(spot) + self.weights[spot.street][-1] * _SHARE_SCALE * _leverage(spot))


def prize(spot: Spot) -> float:
    """What a showdown pays out if the actor calls and nobody bets again."""
    return spot.pot - _rake(spot)


def _rake(spot: Spot) -> float:
    """Of the spot's pot, in a hand that sees a flop."""
    rules = spot.tree.rules
    if not rules.rake:
        return 0
    share = _rake_share(rules.rake)
    chips = round(spot.pot * rules.big_blind) * share.numerator // share.denominator
    return min(chips, rules.rake_cap or chips) / rules.big_blind


def _checked_down(spot: Spot, seat: int, share: float) -> float:
    return share * prize(spot) - spot.stakes[seat]


def _settled_pot(spot: Spot) -> float:
    """The pot that a street's cards are dealt for. The blinds are not one, since they may never be called."""
    return 0 if spot.street == PREFLOP else prize(spot)


def _leverage(spot: Spot) -> float:
    """The scale of what later bets can win: the pot while stacks are deep, and the stacks once they are short."""
    room = min(spot.behind, _FIXED_LIMIT_ROOM) if spot.tree.rules.betting == "fixed-limit" else spot.behind
    return spot.pot * room / (spot.pot + room)


def _terms(spot: Spot, seat: int, standing: Standing) -> tuple[float, ...]:
    edge, weakness = _SHARE_SCALE * (standing.share - 0.5), 2 * _SHARE_SCALE * (standing.weakness - 0.5)
    position = 0.5 if seat == spot.button else -0.5
    return 1.0, edge, edge * edge, weakness, edge * weakness, position, math.log(spot.pot / 6)

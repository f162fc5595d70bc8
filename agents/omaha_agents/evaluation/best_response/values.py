"""What spots are worth to the exploiter, in big blinds.

Lisý and Bowling assume that the hand is checked down after the current bet. That makes the exploiter bet too early
and call too often, so pilot hands fit a correction: what the later betting rounds have really been worth.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from omaha_agents.evaluation.best_response.ranges import PotShares, Views
from omaha_agents.evaluation.best_response.states import DuelStates
from omaha_env.kernels import NOBODY, PREFLOP, STREETS

_WEIGHTS = 8
_SHARE_SCALE = 4  # makes a term in the share about as large as the others
_CAUTION = 0.5  # the ridge penalty, which pulls towards checking down
_FIXED_LIMIT_ROOM = 8  # the big blinds that later rounds can be expected to move at most


class Lessons(NamedTuple):
    """What the betting from the start of a street on was worth in some hands, beyond checking down."""

    streets: np.ndarray
    terms: np.ndarray
    gains: np.ndarray
    """In units of `_leverage`."""

    @classmethod
    def of(cls, views: Views, expected: PotShares, swings: np.ndarray, results: np.ndarray) -> Self:
        """The street's cards changed the shares by `swings` from those `expected`, and the hands ended in `results`."""
        spots, seats = views.spots, views.seats
        gains = results - _checked_down(spots, seats, expected.share) - swings * _settled_pots(spots)
        terms, deep = np.column_stack([_terms(spots, seats, expected), _SHARE_SCALE * swings]), spots.stakes.behind > 0
        return cls(spots.streets[deep], terms[deep], gains[deep] / _leverage(spots)[deep])


class Valuation(NamedTuple):
    """By street, a weight for each of `_terms` and one for the swing. All zeros give the paper's values."""

    weights: np.ndarray = np.zeros((STREETS, _WEIGHTS))

    @classmethod
    def fit(cls, lessons: Iterable[Lessons]) -> Self:
        squares, products = np.tile(_CAUTION * np.eye(_WEIGHTS), (STREETS, 1, 1)), np.zeros((STREETS, _WEIGHTS, 1))
        for streets, terms, gains in lessons:
            np.add.at(squares, streets, terms[:, :, None] * terms[:, None])
            np.add.at(products, streets, (terms * gains[:, None])[..., None])
        return cls(np.linalg.solve(squares, products)[..., 0])

    def after(
        self, spots: DuelStates, rows: np.ndarray, actions: np.ndarray, seats: np.ndarray, standings: PotShares
    ) -> np.ndarray:
        """The worth of where an action at each of these spots leads. Facing a bet there, it calls or folds."""
        reached, streets = spots.after(rows, actions), spots.streets[rows]
        stakes, later = reached.stakes, np.vstack([self.weights[1:, :-1], np.zeros(_WEIGHTS - 1)])[streets]
        given_up, taken = -stakes.invested[reached.rows, seats], stakes.invested[reached.rows, 1 - seats]
        gains = (later * _terms(reached, seats, standings)).sum(axis=1) * _leverage(reached)
        called = _checked_down(reached, seats, standings.share) + gains
        played_on = np.where((reached.actors == seats) & (stakes.to_call > 0), np.maximum(called, given_up), called)
        folded = np.where(reached.winners == seats, taken - stakes.rake * (streets > PREFLOP), given_up)
        return np.where(reached.winners == NOBODY, played_on, folded)

    def of_swings(self, spots: DuelStates, swings: np.ndarray) -> np.ndarray:
        """The worth of changes in the share, as the spots' streets are dealt."""
        return swings * (_settled_pots(spots) + self.weights[spots.streets, -1] * _SHARE_SCALE * _leverage(spots))


def _checked_down(spots: DuelStates, seats: np.ndarray, shares: np.ndarray) -> np.ndarray:
    return shares * spots.stakes.prize - spots.stakes.at_risk[spots.rows, seats]


def _settled_pots(spots: DuelStates) -> np.ndarray:
    """The pots that a street's cards are dealt for. The blinds are not one, since they may never be called."""
    return spots.stakes.prize * (spots.streets > PREFLOP)


def _leverage(spots: DuelStates) -> np.ndarray:
    """The scale of what later bets can win: the pot while stacks are deep, and the stacks once they are short."""
    pot, behind = spots.stakes.pot, spots.stakes.behind
    room = np.minimum(behind, _FIXED_LIMIT_ROOM) if spots.rules.betting == "fixed-limit" else behind
    return pot * room / (pot + room)


def _terms(spots: DuelStates, seats: np.ndarray, standings: PotShares) -> np.ndarray:
    edge, weakness = _SHARE_SCALE * (standings.share - 0.5), 2 * _SHARE_SCALE * (standings.weakness - 0.5)
    position, size = np.where(seats == spots.buttons, 0.5, -0.5), np.log(np.maximum(spots.stakes.pot, 1e-30) / 6)
    return np.column_stack([np.ones_like(edge), edge, edge * edge, weakness, edge * weakness, position, size])

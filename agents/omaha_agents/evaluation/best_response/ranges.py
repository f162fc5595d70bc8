"""The agent's range: a sample of the hands that it may hold, weighted by how likely each was to play as it did."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from omaha_agents.evaluation.best_response.kernels.holdings import write_shares
from omaha_agents.evaluation.best_response.questions import Asking, Question
from omaha_agents.river.kernels.outcomes import draw_holdings
from omaha_env.game.cards import card_set
from omaha_env.game.hand import opening_of
from omaha_env.game.tree import Spot


class View(NamedTuple):
    """All that the exploiter knows of a hand."""

    seat: int
    hole: int
    board: tuple[int, ...]
    """The face-up cards only."""
    spot: Spot
    clues: tuple[tuple[Spot, int], ...]
    """Where the agent has acted, and its action."""


class Standing(NamedTuple):
    """Shares of the pot against a range, if the hand were checked down."""

    share: float
    """The exploiter's."""
    weakness: float
    """That of a random hand."""


class Range(NamedTuple):
    holdings: np.ndarray
    weights: np.ndarray

    @classmethod
    def draw(cls, view: View, count: int, rng: np.random.Generator) -> "Range":
        """Hands as they are dealt from the cards that the exploiter cannot see: uniformly, or from a spot's range."""
        if (rules := view.spot.tree.rules).start:
            place, gone = int(view.seat != view.spot.button), view.hole | card_set(view.board)
            return cls(opening_of(rules).draw_beside(place, gone, count, rng), np.ones(count))
        holdings = np.empty(count, np.int64)
        draw_holdings(view.hole | card_set(view.board), view.spot.tree.rules.hole_cards, _seed(rng), holdings)
        return cls(holdings, np.ones(count))

    @property
    def effective_size(self) -> float:
        """How many equally weighted hands the sample is worth."""
        return float(self.weights.sum() ** 2 / (self.weights @ self.weights)) if len(self.weights) else 0.0

    def joined(self, other: "Range") -> "Range":
        return Range(np.concatenate([self.holdings, other.holdings]), np.concatenate([self.weights, other.weights]))

    def times(self, likelihoods: np.ndarray) -> "Range":
        """Bayes' rule. Hands that are ruled out are dropped, and the others keep their order."""
        weights = self.weights * likelihoods
        possible = weights > 0
        return Range(self.holdings[possible], weights[possible])

    def without(self, board: Sequence[int]) -> "Range":
        return self.times(self.holdings & card_set(board) == 0)

    def given(self, clues: Sequence[tuple[Spot, int]], board: tuple[int, ...]) -> Asking["Range"]:
        """Weighted by the agent's chance of each action. The latest come first, since they rule out the most."""
        weighed = self
        for spot, action in reversed(clues):
            if len(weighed.holdings):
                answer = yield Question([spot], board, weighed.holdings)
                weighed = weighed.times(answer[:, 0, action])
        return weighed

    def thinned(self, count: int, rng: np.random.Generator) -> "Range":
        """At most `count` hands, by systematic resampling."""
        if len(self.holdings) <= count:
            return self
        ends = self.weights.cumsum()
        copies = np.diff(np.floor(ends * (count / ends[-1]) + rng.random()), prepend=0)
        return Range(self.holdings[copies > 0], copies[copies > 0])

    def shares(self, view: View, showdowns: int, rng: np.random.Generator) -> np.ndarray:
        """The exploiter's share of the pot against each hand, and in a second row the share of a random hand."""
        shares, runouts = np.empty((2, len(self.holdings))), -(-showdowns // len(self.holdings))
        hi_lo = view.spot.tree.rules.hi_lo
        write_shares(view.hole, card_set(view.board), self.holdings, hi_lo, runouts, _seed(rng), shares)
        return shares

    def standing(self, shares: np.ndarray) -> Standing:
        return Standing(*(shares @ self.weights / self.weights.sum()).tolist())

    def split(self, shares: np.ndarray, answer: np.ndarray) -> dict[int, tuple[float, Standing]]:
        """For each action that the agent may take, its chance and the standing against the hands that take it."""
        masses, (ours, anyones) = (self.weights @ answer).tolist(), ((shares * self.weights) @ answer).tolist()
        total = sum(masses)
        return {
            action: (mass / total, Standing(ours[action] / mass, anyones[action] / mass))
            for action, mass in enumerate(masses)
            if mass > 0
        }


NO_HANDS = Range(np.empty(0, np.int64), np.empty(0))


def _seed(rng: np.random.Generator) -> int:
    return rng.bit_generator.random_raw() >> 1

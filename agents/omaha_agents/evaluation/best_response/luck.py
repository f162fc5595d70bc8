"""Taking the luck out of a hand's result, by subtracting terms whose mean is zero (the control variates of AIVAT).

The terms average over the agent's true cards and a sample of others that it might have held. Since the true hand is
one more such draw, it is any one of the sample with a chance in proportion to its weight, so every term has a mean
of exactly zero however small the sample is. That holds only while the sample's size depends on public events alone,
and while the exploiter's choices owe nothing to it. So this sample is not the exploiter's.
"""

import math

import numpy as np

from omaha_agents.evaluation.best_response.questions import Asking, Question
from omaha_agents.evaluation.best_response.ranges import Range, Standing, View
from omaha_agents.evaluation.best_response.values import Lesson, Valuation, prize
from omaha_env import sample_actions
from omaha_env.game.tree import Spot

# Both are for each hand in the exploiter's range and each big blind in the pot.
_DRAWS, _SHOWDOWNS = 0.08, 0.8
_SMALL_POT, _LARGE_POT = 5, 80  # the work stays as it is beyond these


class LuckLedger:
    """Follows one hand, with the agent's true cards first in its sample."""

    def __init__(
        self, view: View, true_holding: int, range_size: int, valuation: Valuation, rng: np.random.Generator
    ) -> None:
        self._valuation, self._rng, self._range_size = valuation, rng, range_size
        self._drawn = self._work(view, _DRAWS)
        self._sample = Range(np.array([true_holding]), np.ones(1)).joined(Range.draw(view, self._drawn, rng))
        self._street_starts: list[tuple[Spot, Standing, float, float]] = []
        self.luck = 0.0
        """In big blinds, and in the exploiter's favour."""

        # Random hands are alike before the deal. A spot's ranges are not, so there the hole cards' luck stays in.
        self._book_cards(view, self._standing(view) if view.spot.tree.rules.start else Standing(0.5, 0.5))

    def agent_acts(self, view: View, dice: np.random.Generator) -> Asking[int]:
        """Draw the agent's action, and book the difference between that and what it might have done."""
        yield from self._top_up(view)
        answer = (yield Question([view.spot], view.board, self._sample.holdings))[:, 0]
        action = int(sample_actions(answer[:1], dice)[0])
        if np.count_nonzero(answer.any(axis=0)) > 1:
            replies = self._sample.split(self._shares(view), answer)
            for reply, (chance, standing) in replies.items():
                self.luck += ((reply == action) - chance) * self._valuation.after(view.spot, reply, view.seat, standing)
        self._sample = self._sample.times(answer[:, action])
        return action

    def cards_come(self, before: View, after: View) -> Asking[None]:
        """Book the change in the exploiter's share that new board cards bring."""
        yield from self._top_up(before)
        expected = self._standing(before)
        self._sample = self._sample.without(after.board)
        self._book_cards(after, expected)

    def showdown(self, before: View, after: View) -> Asking[None]:
        """Book the difference that the agent's true cards make, with the rest of the board after an all-in."""
        yield from self._top_up(before)
        true_hand = Range(self._sample.holdings[:1], np.ones(1))
        self.luck += prize(before.spot) * (true_hand.shares(after, 1, self._rng)[0, 0] - self._standing(before).share)

    def lessons(self, seat: int, result: float) -> list[Lesson]:
        return [
            Lesson.of(spot, seat, expected, swing, result - (self.luck - luck_so_far))
            for spot, expected, swing, luck_so_far in self._street_starts
            if spot.behind > 0
        ]

    def _book_cards(self, view: View, expected: Standing) -> None:
        swing = self._standing(view).share - expected.share
        self.luck += self._valuation.of_swing(view.spot, swing)
        self._street_starts.append((view.spot, expected, swing, self.luck))

    def _top_up(self, view: View) -> Asking[None]:
        """Large pots come from rare lines, which few hands of the sample have followed."""
        wanted = self._work(view, _DRAWS)
        if wanted > 1.5 * self._drawn:
            more = yield from Range.draw(view, wanted - self._drawn, self._rng).given(view.clues, view.board)
            self._sample, self._drawn = self._sample.joined(more), wanted

    def _shares(self, view: View) -> np.ndarray:
        return self._sample.shares(view, self._work(view, _SHOWDOWNS), self._rng)

    def _work(self, view: View, rate: float) -> int:
        return math.ceil(rate * self._range_size * min(max(view.spot.pot, _SMALL_POT), _LARGE_POT))

    def _standing(self, view: View) -> Standing:
        return self._sample.standing(self._shares(view))

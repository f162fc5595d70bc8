"""Taking the luck out of hands' results, by subtracting terms whose mean is zero (the control variates of AIVAT).

The terms average over the agent's true cards and a sample of others that it might have held. Since the true hand is
one more such draw, it is any one of the sample with a chance in proportion to its weight, so every term has a mean
of exactly zero however small the sample is. That holds only while the sample's size depends on public events alone,
and while the exploiter's choices owe nothing to it. So this sample is not the exploiter's.
"""

from typing import NamedTuple

import numpy as np

from omaha_agents.evaluation.best_response.exploiter import Strategy
from omaha_agents.evaluation.best_response.questions import Questions
from omaha_agents.evaluation.best_response.ranges import KeptSamples, PotShares, RangeSamples, Streams, Views
from omaha_agents.evaluation.best_response.values import Lessons
from omaha_env.kernels import choose

# Both are for each hand in the exploiter's range and each big blind in the pot.
_DRAWS, _SHOWDOWNS = 0.08, 0.8
_SMALL_POT, _LARGE_POT = 5, 80  # the work stays as it is beyond these


class AgentMoves(NamedTuple):
    """What the agent did at some spots, and what it would have done with each holding of the sample."""

    actions: np.ndarray
    sample: RangeSamples
    answers: np.ndarray


class LuckLedger:
    """Follows a batch of hands, with the agent's true cards first in each one's sample."""

    def __init__(self, views: Views, true_holdings: np.ndarray, strategy: Strategy, streams: Streams) -> None:
        self._valuation, self._range_size, self._streams = strategy.valuation, strategy.range_size, streams
        self._true_holdings, self._kept = true_holdings, KeptSamples(hands := len(true_holdings))
        self._drawn = self._work(views, _DRAWS)
        self._street_starts: list[tuple[Views, PotShares, np.ndarray, np.ndarray]] = []
        self.luck, self.showdown_luck = np.zeros((2, hands))
        """In big blinds, and in the exploiter's favour: all of it, and the part that came after the betting."""

        sample = self._true_hands(views).joined(RangeSamples.draw(views, self._drawn, streams))
        # Random hands are alike before the deal. A spot's ranges are not, so there the hole cards' luck stays in.
        alike = PotShares(*np.full((2, hands), 0.5))
        self._book_cards(views, sample, self._standings(views, sample) if views.spots.rules.start else alike)

    def agent_acts(self, views: Views, questions: Questions, dice: Streams) -> AgentMoves:
        """Draw the agent's actions, and book the difference between those and what it might have done."""
        spots, sample, actions = views.spots, self._topped_up(views), np.empty(len(views.seats), np.int64)
        answers, firsts = questions.ask(sample.owners, sample.holdings), sample.owners.searchsorted(spots.rows)
        choose(answers[firsts], dice.uniforms(spots.hands), actions)
        has_choice = np.count_nonzero(np.add.reduceat(answers, firsts), axis=1) > 1
        if has_choice.any():
            members, seeds = has_choice[sample.owners], np.zeros_like(actions)
            seeds[has_choice] = self._streams.seeds(spots.hands[has_choice])
            mixed = sample.where(members)
            shares = mixed.shares(views, self._work(views, _SHOWDOWNS), seeds)
            rows, replies, chances, standings = mixed.replies(
                shares, np.arange(len(mixed.owners)), mixed.owners, answers[members]
            )
            worths = self._valuation.after(spots, rows, replies, views.seats[rows], standings)
            self.luck[spots.hands] += np.bincount(rows, ((replies == actions[rows]) - chances) * worths, len(actions))
        self._kept.keep(spots, sample.times(answers[np.arange(len(answers)), actions[sample.owners]]))
        return AgentMoves(actions, sample, answers)

    def cards_come(self, before: Views, after: Views) -> None:
        """Book the change in the exploiter's share that new board cards bring."""
        sample = self._topped_up(before)
        self._book_cards(after, sample.beside(after.spots), self._standings(before, sample))

    def showdown(self, before: Views, after: Views) -> None:
        """Book the difference that the agent's true cards make, with the rest of the board after an all-in."""
        hands, sample = before.spots.hands, self._topped_up(before)
        won = self._true_hands(after).shares(after, np.ones_like(hands), self._streams.seeds(hands))[0]
        self.showdown_luck[hands] = before.spots.stakes.prize * (won - self._standings(before, sample).share)
        self.luck[hands] += self.showdown_luck[hands]

    def lessons(self, results: np.ndarray) -> list[Lessons]:
        return [
            Lessons.of(views, expected, swings, (results - self.luck)[views.spots.hands] + luck_so_far)
            for views, expected, swings, luck_so_far in self._street_starts
        ]

    def _book_cards(self, views: Views, sample: RangeSamples, expected: PotShares) -> None:
        spots, swings = views.spots, self._standings(views, sample).share - expected.share
        self.luck[spots.hands] += self._valuation.of_swings(spots, swings)
        self._street_starts.append((views, expected, swings, self.luck[spots.hands]))
        self._kept.keep(spots, sample)

    def _topped_up(self, views: Views) -> RangeSamples:
        """Large pots come from rare lines, which few hands of the sample have followed."""
        hands, wanted = views.spots.hands, self._work(views, _DRAWS)
        counts = (wanted - self._drawn[hands]) * (wanted > 1.5 * self._drawn[hands])
        self._drawn[hands] += counts
        sample = self._kept.of(views.spots)
        return sample.joined(RangeSamples.draw(views, counts, self._streams).given(views)) if counts.any() else sample

    def _true_hands(self, views: Views) -> RangeSamples:
        return RangeSamples(views.spots.rows, self._true_holdings[views.spots.hands], np.ones(len(views.seats)))

    def _work(self, views: Views, rate: float) -> np.ndarray:
        return np.ceil(rate * self._range_size * views.spots.stakes.pot.clip(_SMALL_POT, _LARGE_POT)).astype(np.int64)

    def _standings(self, views: Views, sample: RangeSamples) -> PotShares:
        seeds = self._streams.seeds(views.spots.hands)
        return sample.standings(sample.shares(views, self._work(views, _SHOWDOWNS), seeds))

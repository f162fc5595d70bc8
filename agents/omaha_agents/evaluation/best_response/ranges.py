"""The agent's ranges: in each hand of a batch, a sample of what it may hold, weighted by how it has played."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from omaha_agents.evaluation.best_response.kernels.holdings import draw_ranges, write_copies, write_replies
from omaha_agents.evaluation.best_response.kernels.shares import write_shares
from omaha_agents.evaluation.best_response.questions import Clues
from omaha_agents.evaluation.best_response.states import DuelStates
from omaha_env.game.hand import opening_of


class Streams(NamedTuple):
    """A generator for each hand of a batch, so that no hand's play depends on what else is in the batch."""

    generators: Sequence[np.random.Generator]

    def seeds(self, hands: np.ndarray) -> np.ndarray:
        return np.array([self.generators[hand].bit_generator.random_raw() >> 1 for hand in hands.tolist()], np.int64)

    def uniforms(self, hands: np.ndarray) -> np.ndarray:
        return np.array([self.generators[hand].random() for hand in hands.tolist()], float)


class Views(NamedTuple):
    """All that the exploiter knows of some hands. The arrays have a row for each spot."""

    spots: DuelStates
    seats: np.ndarray
    holes: np.ndarray
    clues: Clues

    def take(self, rows: np.ndarray) -> "Views":
        return Views(self.spots.take(rows), self.seats[rows], self.holes[rows], self.clues)


class PotShares(NamedTuple):
    """Shares of the pot against ranges, if the hands were checked down."""

    share: np.ndarray
    """The exploiter's."""
    weakness: np.ndarray
    """That of a random hand."""


class Replies(NamedTuple):
    """A row for each action that the agent may take at each spot."""

    places: np.ndarray
    actions: np.ndarray
    chances: np.ndarray
    standings: PotShares
    """Against the holdings that take it."""


class RangeSamples(NamedTuple):
    """Each array has an entry for each holding. Those of one owner lie together, and owners rise."""

    owners: np.ndarray
    """The row of the spot whose range it is in."""
    holdings: np.ndarray
    weights: np.ndarray

    @classmethod
    def draw(cls, views: Views, counts: np.ndarray, streams: Streams) -> "RangeSamples":
        """As they are dealt from the cards that the exploiter cannot see: uniformly, or from a spot's ranges."""
        spots, rows, gone = views.spots, np.flatnonzero(counts), views.holes | views.spots.board_sets
        holdings, ends = np.empty(counts.sum(), np.int64), counts.cumsum()
        if spots.rules.start:
            opening = opening_of(spots.rules)
            for row in rows.tolist():
                place, rng = int(views.seats[row] != spots.buttons[row]), streams.generators[spots.hands[row]]
                holdings[ends[row] - counts[row] : ends[row]] = opening.draw_beside(place, gone[row], counts[row], rng)
        else:
            draw_ranges(gone[rows], spots.rules.hole_cards, counts[rows], streams.seeds(spots.hands[rows]), holdings)
        return cls(spots.rows.repeat(counts), holdings, np.ones(len(holdings)))

    def where(self, wanted: np.ndarray) -> "RangeSamples":
        places = np.flatnonzero(wanted)
        return RangeSamples(self.owners[places], self.holdings[places], self.weights[places])

    def joined(self, other: "RangeSamples") -> "RangeSamples":
        if not len(other.owners):
            return self
        order = np.concatenate([self.owners, other.owners]).argsort(kind="stable")
        return RangeSamples(*(np.concatenate(pair)[order] for pair in zip(self, other, strict=True)))

    def sizes(self, count: int) -> np.ndarray:
        """Of the first `count` owners."""
        return np.diff(self.owners.searchsorted(np.arange(count + 1)))

    def effective_sizes(self, count: int) -> np.ndarray:
        """How many equally weighted holdings each sample is worth."""
        total, squares = (np.bincount(self.owners, weights, count) for weights in (self.weights, self.weights**2))
        return np.divide(total**2, squares, out=np.zeros(count), where=squares > 0)

    def times(self, likelihoods: np.ndarray) -> "RangeSamples":
        """Bayes' rule. Holdings that are ruled out are dropped, and the others keep their order."""
        weights = self.weights * likelihoods
        return self._replace(weights=weights).where(weights > 0)

    def beside(self, spots: DuelStates) -> "RangeSamples":
        """Without those that hold a card of the board."""
        return self.where(self.holdings & spots.board_sets[self.owners] == 0)

    def given(self, views: Views, known: np.ndarray | int = 0) -> "RangeSamples":
        """Weighted by each clue beyond those already `known`. The latest come first, since they rule out the most."""
        hands, weights = views.spots.hands, self.weights.copy()
        counts = views.clues.counts[hands]
        places, news, back = np.arange(len(weights)), counts - known, 1
        while len(places := places[(news >= back)[self.owners[places]] & (weights[places] > 0)]):
            owners = self.owners[places]
            weights[places] *= views.clues.likelihoods(hands[owners], counts[owners] - back, self.holdings[places])
            back += 1
        return self._replace(weights=weights).where(weights > 0)

    def resampled(self, counts: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """How often each holding is among its owner's `counts` of systematic draws. With none, its weight."""
        copies = np.empty(len(self.weights))
        write_copies(self.sizes(len(counts)), self.weights, counts, offsets, copies)
        return copies

    def thinned(self, spots: DuelStates, counts: np.ndarray, streams: Streams) -> "RangeSamples":
        """At most `counts` holdings."""
        is_large, offsets = self.sizes(len(counts)) > counts, np.zeros(len(counts))
        offsets[is_large] = streams.uniforms(spots.hands[is_large])
        copies = self.resampled(counts * is_large, offsets)
        return self._replace(weights=copies).where(copies > 0)

    def shares(self, views: Views, showdowns: np.ndarray, seeds: np.ndarray) -> np.ndarray:
        """The exploiter's share of the pot against each holding, and in a second row the share of a random hand."""
        spots, shares = views.spots, np.empty((2, len(self.holdings)))
        sizes = self.sizes(len(seeds))
        runouts = -(-showdowns // np.maximum(sizes, 1))
        write_shares(views.holes, spots.board_sets, sizes, runouts, seeds, self.holdings, spots.rules.hi_lo, shares)
        return shares

    def standings(self, shares: np.ndarray) -> PotShares:
        totals = np.bincount(self.owners, self.weights)
        return PotShares(*(np.bincount(self.owners, self.weights * row) / totals for row in shares))

    def replies(self, shares: np.ndarray, members: np.ndarray, places: np.ndarray, answers: np.ndarray) -> Replies:
        """Each row of `answers` is that of one of our `members`, at the spot in its place."""
        sums = np.zeros((places.max() + 1, 3, answers.shape[1]))
        write_replies(self.weights, shares, members, places, answers, sums)
        places, actions = np.nonzero(sums[:, 0])
        masses, ours, anyones = sums[places, :, actions].T
        chances = masses / sums[:, 0].sum(axis=1)[places]
        return Replies(places, actions, chances, PotShares(ours / masses, anyones / masses))


class KeptSamples:
    """A range for each hand of a batch, from one turn to the next."""

    def __init__(self, hands: int) -> None:
        self._holdings, self._weights = [np.zeros(0, np.int64)] * hands, [np.zeros(0)] * hands

    def of(self, spots: DuelStates) -> RangeSamples:
        holdings, weights = ([kept[hand] for hand in spots.hands.tolist()] for kept in (self._holdings, self._weights))
        return RangeSamples(
            spots.rows.repeat(list(map(len, holdings))), np.concatenate(holdings), np.concatenate(weights)
        )

    def keep(self, spots: DuelStates, ranges: RangeSamples) -> None:
        edges = ranges.owners.searchsorted(np.arange(len(spots.hands) + 1)).tolist()
        for hand, start, end in zip(spots.hands.tolist(), edges, edges[1:], strict=False):
            self._holdings[hand], self._weights[hand] = ranges.holdings[start:end], ranges.weights[start:end]

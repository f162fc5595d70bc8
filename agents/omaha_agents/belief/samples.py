"""An agent's ranges: in each hand of a batch, a sample of what it may hold, weighted by how it has played."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from omaha_agents.belief.cards import card_flags
from omaha_agents.belief.infostates import InfoStates
from omaha_agents.belief.kernels.holdings import write_copies, write_replies
from omaha_agents.belief.kernels.runouts import play_runouts
from omaha_agents.belief.ranges import random_holdings
from omaha_env.game.opening import opening_of
from omaha_env.kernels import BOARD_CARDS


class Streams(NamedTuple):
    """A generator for each hand of a batch, so that no hand's play depends on what else is in the batch."""

    generators: Sequence[np.random.Generator]

    def seeds(self, hands: np.ndarray) -> np.ndarray:
        return np.array([self.generators[hand].bit_generator.random_raw() >> 1 for hand in hands.tolist()], np.int64)

    def uniforms(self, hands: np.ndarray) -> np.ndarray:
        return np.array([self.generators[hand].random() for hand in hands.tolist()], float)


class Equities(NamedTuple):
    """Shares of the pot against the agent, if the hands were checked down."""

    own: np.ndarray
    """Of the seat that faces it."""
    random: np.ndarray
    """Of a random hand, which tells how weak the agent is."""


class Replies(NamedTuple):
    """A row for each action that the agent may take in each state."""

    rows: np.ndarray
    actions: np.ndarray
    chances: np.ndarray
    equities: Equities
    """Against the holdings that take it."""


class RangeSamples(NamedTuple):
    """Each array has an entry for each holding. Those of one owner lie together, and owners rise."""

    owners: np.ndarray
    """The row of the state whose range it is in."""
    holdings: np.ndarray
    weights: np.ndarray

    @classmethod
    def draw(cls, states: InfoStates, counts: np.ndarray, streams: Streams) -> "RangeSamples":
        """As they are dealt from the cards that the seat cannot see: uniformly, or from a spot's ranges."""
        rules, rows, gone = states.rules, np.flatnonzero(counts), states.holes | states.board_sets
        if rules.start:
            opening, holdings, ends = opening_of(rules), np.empty(counts.sum(), np.int64), counts.cumsum()
            for row in rows.tolist():
                place, rng = int(states.seats[row] != states.buttons[row]), streams.generators[states.hands[row]]
                holdings[ends[row] - counts[row] : ends[row]] = opening.draw_beside(place, gone[row], counts[row], rng)
        else:
            holdings = random_holdings(gone[rows], rules.hole_cards, counts[rows], streams.seeds(states.hands[rows]))
        return cls(states.rows.repeat(counts), holdings, np.ones(len(holdings))).unblocked(states)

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

    def unblocked(self, states: InfoStates) -> "RangeSamples":
        """Without those that hold a card of the board, or leave too few of a spot's `to_come` to fill it."""
        boards = states.board_sets[self.owners]
        fits = self.holdings & boards == 0
        if states.rules.start and states.rules.start.to_come:
            cards = boards | opening_of(states.rules).to_come & ~self.holdings & ~states.holes[self.owners]
            fits &= card_flags(cards).sum(axis=1) >= BOARD_CARDS
        return self.where(fits)

    def given_actions(self, states: InfoStates, known: np.ndarray | int = 0) -> "RangeSamples":
        """Weighted by the agent's actions, but the first `known`. The latest come first, as they rule out the most."""
        unknown, weights = states.history.counts[states.hands] - known, self.weights.copy()
        places, back = np.arange(len(weights)), 1
        while len(places := places[(unknown >= back)[self.owners[places]] & (weights[places] > 0)]):
            hands = states.hands[self.owners[places]]
            weights[places] *= states.history.likelihoods(hands, back, self.holdings[places])
            back += 1
        return self._replace(weights=weights).where(weights > 0)

    def resampled(self, counts: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """How often each holding is among its owner's `counts` of systematic draws. With none, its weight."""
        copies = np.empty(len(self.weights))
        write_copies(self.sizes(len(counts)), self.weights, counts, offsets, copies)
        return copies

    def thinned(self, states: InfoStates, counts: np.ndarray, streams: Streams) -> "RangeSamples":
        """At most `counts` holdings."""
        is_large, offsets = self.sizes(len(counts)) > counts, np.zeros(len(counts))
        offsets[is_large] = streams.uniforms(states.hands[is_large])
        copies = self.resampled(counts * is_large, offsets)
        return self._replace(weights=copies).where(copies > 0)

    def equities(self, states: InfoStates, showdowns: np.ndarray, seeds: np.ndarray) -> np.ndarray:
        """The two `Equities` against each holding, from about so many `showdowns` for each owner."""
        equities, sizes = np.empty((2, len(self.holdings))), self.sizes(len(seeds))
        rules = states.dealer.records["rules"][:1].copy()
        runouts = -(-showdowns // np.maximum(sizes, 1))
        play_runouts(states.holes, states.board_sets, sizes, runouts, seeds, self.holdings, rules, equities)
        return equities

    def mean(self, equities: np.ndarray) -> Equities:
        """Against each whole range."""
        totals = np.bincount(self.owners, self.weights)
        return Equities(*(np.bincount(self.owners, self.weights * row) / totals for row in equities))

    def replies(self, equities: np.ndarray, members: np.ndarray, rows: np.ndarray, chances: np.ndarray) -> Replies:
        """The ranges split by action. Each row of `chances` is that of one of our `members`, in one of the `rows`."""
        sums = np.zeros((rows.max() + 1, 3, chances.shape[1]))
        write_replies(self.weights, equities, members, rows, chances, sums)
        rows, actions = np.nonzero(sums[:, 0])
        weights, own, random = sums[rows, :, actions].T
        return Replies(rows, actions, weights / sums[:, 0].sum(axis=1)[rows], Equities(own / weights, random / weights))


class TrackedRanges:
    """A sample for each hand of a batch, kept from one turn to the next."""

    def __init__(self, streams: Streams) -> None:
        self._streams, hands = streams, len(streams.generators)
        self._holdings, self._weights = [np.zeros(0, np.int64)] * hands, [np.zeros(0)] * hands
        self.drawn = np.zeros(hands, np.int64)
        """How many holdings each has had, those since ruled out included."""

    def draw_more(self, states: InfoStates, counts: np.ndarray) -> RangeSamples:
        """So many new holdings for each state, weighted by all the agent's actions so far."""
        self.drawn[states.hands] += counts
        return RangeSamples.draw(states, counts, self._streams).given_actions(states)

    def of(self, states: InfoStates) -> RangeSamples:
        holdings, weights = ([kept[hand] for hand in states.hands.tolist()] for kept in (self._holdings, self._weights))
        owners = states.rows.repeat(list(map(len, holdings)))
        return RangeSamples(owners, np.concatenate(holdings), np.concatenate(weights))

    def keep(self, states: InfoStates, ranges: RangeSamples) -> None:
        edges = ranges.owners.searchsorted(np.arange(len(states.hands) + 1)).tolist()
        for hand, start, end in zip(states.hands.tolist(), edges, edges[1:], strict=False):
            self._holdings[hand], self._weights[hand] = ranges.holdings[start:end], ranges.weights[start:end]


def pairs(owners: np.ndarray, states_per_owner: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each holding with each of its owner's states. A holding's pairs lie together, so it is described once."""
    counts = states_per_owner[owners]
    members = np.arange(len(owners)).repeat(counts)
    return members, np.arange(len(members)) + (states_per_owner.cumsum()[owners] - counts.cumsum())[members]

"""What the other seats may hold at a river decision, if one agent plays them all. Any number may still be in."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from omaha_agents.belief.ranges import random_holdings, ranked
from omaha_agents.belief.readers import StrategyReader
from omaha_agents.belief.samples import RangeSamples, pairs
from omaha_agents.belief.states import NO_ORDER, PublicStates
from omaha_env import Hand
from omaha_env.game.opening import opening_of, opening_orders
from omaha_env.kernels import STREETS, hand_record

_FIRST_DRAWS, _MOST_DRAWS = 3, 16  # for each deal that is wanted
_FAINT = 0.1  # of a range's likeliest hand. Fainter ones are thinned out, so that they cost no more questions
_LEAST_CHANCE = 1e-9  # of a move, so that a line which no hand drawn would play still leaves the nearest


class OpposingDeals(NamedTuple):
    """Each array has a row for each deal. Those of one decision lie together."""

    owners: np.ndarray
    """The decision."""
    holdings: np.ndarray
    """By seat, with the actor's own. A seat that has folded has 0."""
    weights: np.ndarray
    """A decision's add up to 1."""

    @classmethod
    def draw(cls, reader: StrategyReader, hands: Sequence[Hand], counts: np.ndarray) -> Self:
        """About `counts` for each hand's actor. They follow from its cards and the betting, and from nothing else."""
        betting = _MovesSoFar(reader, hands)
        ranges = betting.ranges(counts[betting.owners])
        firsts, sizes = counts.cumsum() - counts, counts[betting.owners]
        owners = np.arange(len(hands)).repeat(counts)
        holdings = np.zeros((len(owners), hands[0].rules.players), np.int64)
        holdings[np.arange(len(owners)), betting.now.actors[owners]] = betting.holes[owners]
        # Taken in order of strength, a systematic sample has each part of a range in its true share.
        boards = betting.now.board_sets[betting.owners[ranges.owners]]
        high, low = ranked(ranges.holdings[:, None], boards, hands[0].rules.hi_lo)
        order = np.argsort(ranges.owners << 32 | (low << 16 | high)[:, 0], kind="stable")
        ranges = RangeSamples(*(part[order] for part in ranges))
        drawn = ranges.holdings.repeat(ranges.resampled(sizes, np.full(len(sizes), 0.5)).astype(np.int64))
        for own, owner, seat in zip(np.split(drawn, sizes.cumsum()[:-1]), betting.owners, betting.seats, strict=True):
            holdings[firsts[owner] :, seat][: len(own)] = np.random.default_rng(seat).permutation(own)
        fits = np.flatnonzero(holdings.sum(axis=1) == np.bitwise_or.reduce(holdings, axis=1))
        keys = owners[fits] + uniforms_of(holdings[fits] @ np.arange(1, 2 * holdings.shape[1], 2), 0)
        _, examples, copies = np.unique(keys, return_index=True, return_counts=True)
        owners = owners[fits[examples]]
        return cls(owners, holdings[fits[examples]], copies / np.bincount(owners, copies)[owners])


class _MovesSoFar:
    """The hands' moves so far. It has a range for each opponent that is still in, by `owners` and `seats`."""

    def __init__(self, reader: StrategyReader, hands: Sequence[Hand]) -> None:
        self._reader, self.now, rules = reader, PublicStates.of(hands), hands[0].rules
        self.holes = np.array([hand_record(hand)["seats"]["hole"][0, hand.actor] for hand in hands])
        opposing = self.now.live & ~(1 << self.now.actors)
        self.owners, self.seats = np.nonzero(opposing[:, None] >> np.arange(rules.players) & 1)
        first, moves = len(opening_orders(rules)), [hand.actions for hand in hands]
        decisions = [
            (place, depth)
            for place, (owner, seat) in enumerate(zip(self.owners.tolist(), self.seats.tolist(), strict=True))
            for depth, move in enumerate(moves[owner][first:])
            if move.seat == seat
        ]
        self._ranges, made = np.array(decisions, np.int64).reshape(-1, 2).T
        lines = np.full((len(hands), max(map(len, moves)) - first), NO_ORDER)
        for line, hand in zip(lines, hands, strict=True):
            line[: len(hand.orders) - first] = hand.orders[first:]
        rows, starts = self.owners[self._ranges], PublicStates.of([hand.rewound(first) for hand in hands])
        turns = np.where(np.arange(lines.shape[1]) < made[:, None], lines[rows], NO_ORDER).T
        self._before = starts.played(rows, turns).showing(self.now.boards[rows])
        self._actions = self._before.nearest_actions(reader.menu, lines[rows, made, None])[:, 0]

    def ranges(self, wanted: np.ndarray) -> RangeSamples:
        """Each is worth about so many equally likely hands, unless its line is too rare."""
        ranges = self._weighed(self._drawn(first := _FIRST_DRAWS * wanted, 0))
        shortfall = wanted / ranges.effective_sizes(len(wanted)) - 1
        more = np.minimum(first * shortfall * (shortfall > 0.3), _MOST_DRAWS * wanted).astype(np.int64)
        return ranges.joined(self._weighed(self._drawn(more, 1))) if more.any() else ranges

    def _drawn(self, counts: np.ndarray, attempt: int) -> RangeSamples:
        rules, gone = self.now.rules, (self.holes | self.now.board_sets)[self.owners]
        seeds, places = gone + (2 * self.seats + attempt << 52), np.arange(len(counts))
        if not rules.start:
            holdings = random_holdings(gone, rules.hole_cards, counts, seeds)
            return RangeSamples(places.repeat(counts), holdings, np.ones(len(holdings)))
        parts, spot_places = [], (self.seats - self.now.buttons[self.owners] - 1) % rules.players
        for place in np.flatnonzero(counts).tolist():
            holdings, weights = opening_of(rules).holdings(spot_places[place])
            if not (left := holdings & gone[place] == 0).any():  # the actor's cards are not from this spot
                holdings = random_holdings(gone[place], rules.hole_cards, counts[place], seeds[place])
                weights, left = np.ones(len(holdings)), np.ones(len(holdings), bool)
            holdings, weights = holdings[left], weights[left] / weights[left].sum()
            if len(holdings) > counts[place]:
                holdings = np.random.default_rng(seeds[place]).choice(holdings, counts[place], p=weights)
                weights = np.full(len(holdings), 1 / len(holdings))
            parts.append((np.full(len(holdings), place), holdings, weights * counts[place]))
        return RangeSamples(*map(np.concatenate, zip(*parts, strict=True)))

    def _weighed(self, ranges: RangeSamples) -> RangeSamples:
        """By Bayes' rule. The latest street comes first, as it rules out the most."""
        for street in reversed(range(STREETS)):
            if not len(rows := np.flatnonzero(self._before.streets == street)):
                continue
            members, places = pairs(ranges.owners, np.bincount(self._ranges[rows], minlength=len(self.owners)))
            chances = self._reader.ask(self._before.take(rows), places, ranges.holdings[members])
            logs = np.log(chances[np.arange(len(places)), self._actions[rows][places]] + _LEAST_CHANCE)
            weights = ranges.weights * np.exp(np.bincount(members, logs, len(ranges.weights)))
            np.maximum.at(likeliest := np.zeros(len(self.owners)), ranges.owners, weights)
            faint = _FAINT * likeliest[ranges.owners] * (ranges.sizes(len(likeliest)) > _MOST_DRAWS)[ranges.owners]
            is_kept = weights >= faint * uniforms_of(ranges.holdings, 1 + street)
            ranges = ranges._replace(weights=np.maximum(weights, faint)).where(is_kept)
        return ranges


def uniforms_of(keys: np.ndarray, purpose: int) -> np.ndarray:
    """A number from 0 to 1 that looks random and follows from the key, so that no batch's size changes it."""
    words = keys.astype(np.uint64) + np.uint64(purpose << 56)
    for _ in range(2):
        words = (words ^ words >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15)
    return (words >> np.uint64(24)) / 2.0**40

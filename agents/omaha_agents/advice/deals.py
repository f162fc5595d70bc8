"""Deals of all the cards that the actor cannot see, and means over them."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from omaha_agents.advice.ranges import SeatRange, seen_cards
from omaha_agents.belief.cards import card_flags
from omaha_agents.belief.ranges import random_holdings, ranked
from omaha_env import Hand
from omaha_env.cards import card_set, parse_cards
from omaha_env.game.opening import opening_of
from omaha_env.kernels import BOARD_CARDS, CARDS

_TRIES, _MOST_ROUNDS = 2**17, 16  # for the hands of one seat
_ENOUGH = 0.3  # of the deals wanted
_FEWEST_FITS = 50  # with fewer, a seat is dealt at random; one that has folded must bring `_ENOUGH`


class Sampled(NamedTuple):
    mean: float
    standard_error: float


class PossibleDeals(NamedTuple):
    """A row for each, in no order."""

    holes: np.ndarray
    """By seat."""
    boards: np.ndarray
    """The five cards, each as a set."""
    sampled: np.ndarray
    """For each seat whose range is itself a sample, the hand's place in that."""

    @classmethod
    def of(cls, hand: Hand, ranges: Mapping[int, SeatRange], count: int, rng: np.random.Generator) -> Self:
        """Up to `count`. A seat without a range, or whose range does not fit beside the others, gets any cards.

        The actor has a range only in a hand without hole cards.
        """
        rules, actor = hand.rules, hand.actor or 0
        holes, sampled = np.zeros((count, rules.players), np.int64), np.zeros((count, 0), np.int64)
        holes[:, actor], gone = card_set(parse_cards(hand.holes[actor])), np.full(count, seen_cards(hand))
        for seat in sorted(ranges, key=lambda seat: (seat not in hand.live, seat)):
            rows, places = _fitting(gone, own := ranges[seat], count, rng)
            if len(rows) >= (min(_FEWEST_FITS, count) if seat in hand.live else _ENOUGH * len(gone)):
                holes, gone = holes[rows], gone[rows] | own.holdings[places]
                holes[:, seat] = own.holdings[places]
                sampled = np.c_[sampled[rows], places] if own.is_sample else sampled[rows]
        for seat, stack in enumerate(hand.starting_stacks):
            if stack and not holes[0, seat]:
                holes[:, seat] = _drawn(gone, rules.hole_cards, rng)
                gone |= holes[:, seat]
        if rules.start and rules.start.to_come:
            rows = _fitting_the_board(hand, holes.sum(axis=1), rng)
            holes, sampled, gone = holes[rows], sampled[rows], gone[rows] | (2**CARDS - 1) & ~opening_of(rules).to_come
        boards = np.zeros((len(gone), BOARD_CARDS), np.int64)
        boards[:, : len(hand.board)] = [1 << card for card in parse_cards(hand.board)]
        for place in range(len(hand.board), BOARD_CARDS):
            boards[:, place] = _drawn(gone, 1, rng)
            gone |= boards[:, place]
        return cls(holes, boards, sampled)

    def take(self, rows: np.ndarray | slice) -> "PossibleDeals":
        return PossibleDeals(*(part[rows] for part in self))

    def shares(self, hand: Hand) -> np.ndarray:
        """The actor's share of the pot at a showdown between all who are still in."""
        return self.all_shares(hand)[:, hand.live.index(hand.actor)]

    def all_shares(self, hand: Hand) -> np.ndarray:
        """With a column for each of `hand.live`."""
        holes = np.ascontiguousarray(self.holes[:, hand.live])
        highs, lows = ranked(holes, self.boards.sum(axis=1), hand.rules.hi_lo)
        winners = (values == values.max(axis=1, keepdims=True) for values in (highs, lows))
        high, low = (each / each.sum(axis=1, keepdims=True) for each in winners)
        return np.where(lows.any(axis=1, keepdims=True), (high + low) / 2, high)

    def mean(self, values: np.ndarray) -> Sampled:
        """Its error takes in that of the sampled ranges, since the deals that share a hand share its luck."""
        errors = (values - values.mean()) / len(values)
        alone = errors @ errors
        shared = (np.square(np.bincount(places, errors)).sum() - alone for places in self.sampled.T)
        return Sampled(float(values.mean()), float(np.sqrt(alone + sum(max(each, 0) for each in shared))))


def _fitting(gone: np.ndarray, own: SeatRange, count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Up to `count` pairs of a deal so far and a place in the range, which share no card.

    A clash rejects both, so that no seat has the first pick of the cards.
    """
    tries, pairs = min(_TRIES, 64 * count), list[np.ndarray]()
    places = np.repeat(np.arange(len(own.weights)), rng.multinomial(max(tries, count), own.weights))
    for _ in range(_MOST_ROUNDS * (count // _TRIES + 1)):
        rng.shuffle(places)
        rows = (rng.integers(len(gone)) + np.arange(len(places))) % len(gone)
        pairs.append(np.stack([rows, places])[:, gone[rows] & own.holdings[places] == 0])
        if sum(each.shape[1] for each in pairs) >= count:
            break
    rows, places = rng.permutation(np.hstack(pairs), axis=1)[:, :count]
    return rows, places


def _fitting_the_board(hand: Hand, held: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Deals by their chance of the board so far. The fewer cards of `to_come` they leave, the likelier each one was."""
    opening = opening_of(hand.rules)
    free, known = card_flags(opening.to_come & ~held).sum(axis=1, dtype=float), opening.known.bit_count()
    ways = (free[:, None] - np.arange(len(hand.board) - known)).clip(1).prod(axis=1)
    chances = (free >= BOARD_CARDS - known) / ways
    if not chances.any():
        raise ValueError("the hands that were dealt left too few cards of to_come for the board: ask for more samples")
    return np.flatnonzero(rng.random(len(held)) * chances.max() < chances)


def _drawn(gone: np.ndarray, cards: int, rng: np.random.Generator) -> np.ndarray:
    return random_holdings(gone, cards, np.ones(len(gone)), rng.integers(2**62, size=len(gone)))

"""A hand's cards as chance events, one card each, with the chances that the engine deals them by.

In a spot a seat's cards come from its range, highest first. Where the ranges are too large to list their deals, each
is drawn alone, and cards that cannot be dealt together make a misdeal, after which the dealing starts again.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from omaha_env.cards import UNKNOWN, card_set
from omaha_env.game.opening import opening_of
from omaha_env.game.rules import Rules
from omaha_env.kernels import BOARD_CARDS, CARDS

MOST_LISTED_DEALS = 2**22
_DECK = card_set(range(CARDS))

Dealt = tuple[int, ...]
"""Those dealt so far: each seat's together, in the order of `seats`, and then the board's that no spot fixes."""


class Dealing:
    def __init__(self, rules: Rules) -> None:
        self._size, self.hole_cards = rules.hole_cards, rules.hole_cards * rules.players
        self._board, self._to_come = [UNKNOWN] * BOARD_CARDS, _DECK
        self._ranges: list[tuple[np.ndarray, np.ndarray]] = []
        ranged = []
        if rules.start:
            opening = opening_of(rules)
            self._board[: len(opening.board)], self._to_come = opening.board, opening.to_come
            ranged = [seat for seat, hands in enumerate(opening.ranges) if hands.text != "*"]
            self._ranges = list(map(opening.holdings, ranged))
        self.seats = ranged + [seat for seat in range(rules.players) if seat not in ranged]
        """Those with any hand come last, where they change nobody's chances."""
        self._known, self._missing = card_set(self._board), self._board.count(UNKNOWN)
        self._deals = (
            self._listed() if math.prod(len(hands) for hands, _ in self._ranges) <= MOST_LISTED_DEALS else None
        )
        self._range_after = lru_cache(64)(self._range_beside)

    def is_due(self, cards: Dealt, face_up: int) -> bool:
        """Whether a card must come before play goes on."""
        return len(cards) < self.hole_cards + self._board[:face_up].count(UNKNOWN)

    def outcomes(self, cards: Dealt) -> dict[int, float]:
        """Each card that can come next, with its chance."""
        place, held = divmod(len(cards), self._size)
        if place >= len(self._ranges):
            left = (self._to_come if len(cards) >= self.hole_cards else _DECK) & ~card_set(cards) & ~self._known
            return {card: 1 / left.bit_count() for card in range(CARDS) if left >> card & 1}
        # Hands are sets in rising order, so those that share their highest cards lie together.
        hands, sums = self._range_after(cards[: place * self._size] if self._deals else (), place)
        own = cards[len(cards) - held :]
        weights = np.diff(sums[hands.searchsorted(card_set(own) + (1 << np.arange(min(own, default=CARDS) + 1)))])
        return {card: weight for card, weight in enumerate((weights / weights.sum()).tolist()) if weight}

    def after(self, cards: Dealt, card: int) -> Dealt:
        """With one more, or none after a misdeal."""
        dealt = (*cards, card)
        is_short = len(dealt) <= self.hole_cards and (self._to_come & ~card_set(dealt)).bit_count() < self._missing
        return () if card in cards or is_short else dealt

    def hole(self, cards: Dealt, seat: int) -> Dealt:
        first = self.seats.index(seat) * self._size
        return cards[first : first + self._size]

    def board(self, cards: Dealt) -> list[int]:
        """All five, with UNKNOWN for those still to come."""
        come = iter(cards[self.hole_cards :])
        return [next(come, UNKNOWN) if card == UNKNOWN else card for card in self._board]

    def seen_by(self, cards: Dealt, seat: int) -> Dealt:
        """With UNKNOWN for the other seats' cards."""
        first = self.seats.index(seat) * self._size
        after = self.hole_cards - first - self._size
        return (UNKNOWN,) * first + cards[first : first + self._size] + (UNKNOWN,) * after + cards[self.hole_cards :]

    def cards_of(self, holes: Sequence[Sequence[int]], board: Sequence[int]) -> Dealt:
        """The inverse of `hole` and `board`."""
        held = (card for seat in self.seats for card in sorted(holes[seat], reverse=True))
        return *held, *(card for card, fixed in zip(board, self._board, strict=False) if fixed == UNKNOWN)

    def _listed(self) -> tuple[np.ndarray, np.ndarray]:
        """By seat and deal, its hand's place in its range; and each deal's weight."""
        places, gone, chances = np.zeros((0, 1), np.int64), np.zeros(1, np.int64), np.ones(1)
        for hands, weights in self._ranges:
            earlier, own = np.nonzero(gone[:, None] & hands == 0)
            places, gone = np.vstack([places[:, earlier], own]), gone[earlier] | hands[own]
            chances = chances[earlier] * weights[own]
        left = sum(~gone >> card & 1 for card in range(CARDS) if self._to_come >> card & 1)
        return places, chances * (left >= self._missing)

    def _range_beside(self, earlier: Dealt, place: int) -> tuple[np.ndarray, np.ndarray]:
        """A range's hands, and the running sum of their weights once the `earlier` seats have their cards."""
        hands, weights = self._ranges[place]
        if self._deals:
            places, weights = self._deals
            for other in range(place):
                held = card_set(self.hole(earlier, self.seats[other]))
                weights = weights * (places[other] == self._ranges[other][0].searchsorted(held))
            weights = np.bincount(places[place], weights, len(hands))
        return hands, np.r_[0, weights.cumsum()]

"""A weighted set of starting hands."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from omaha_env.cards import Cards, card_set, parse_cards
from omaha_env.checks import flag, shown, whole_number, whole_numbers
from omaha_env.engine.bits import DECK
from omaha_env.ranges.evaluation import find_members
from omaha_env.ranges.members import Members
from omaha_env.ranges.typed import NOTATION, from_notation, in_notation


@dataclass(frozen=True)
class Range:
    """The hands that `text` names, in ProPokerTools' notation or players' shorthand.

    Ranges are equal if their three fields are.

    >>> kings = Range("AA, KK$ds@50")
    >>> kings.count, kings.weight("KsKhQsQh"), "KsKhQdQc" in kings
    (7819, 0.5, False)
    """

    text: str
    hole_cards: int = 4
    hi_lo: bool = False
    """Whether percentages follow the ordering for hi-lo."""

    def __post_init__(self) -> None:
        hole_cards, hi_lo = whole_number("hole_cards", self.hole_cards, 4, 6), flag("hi_lo", self.hi_lo)
        with in_notation(self.text) as text:
            vars(self).update(hole_cards=hole_cards, hi_lo=hi_lo, _members=find_members(text, hole_cards, hi_lo))

    def __getstate__(self) -> tuple[Any, ...]:
        return NOTATION, self.text, self.hole_cards, self.hi_lo

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        vars(self).update(vars(Range(from_notation(*state[:2]), *state[2:])))

    def __contains__(self, cards: Cards) -> bool:
        return self.weight(cards) > 0

    @property
    def count(self) -> int:
        """How many hands have a weight above 0."""
        return int(members_of(self).counts(0).sum())

    def weight(self, cards: Cards) -> float:
        """The weight of one hand: 1 unless `@` lowers it, and 0 outside the range."""
        hand = parse_cards(cards)
        if len(hand) != self.hole_cards:
            raise ValueError(
                f"the hands of this range have {self.hole_cards} cards, and {shown(cards)} has {len(hand)}"
            )
        return float(members_of(self).weights_of(np.array([card_set(hand)]))[0])

    def holdings(self, dead: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """For the library: the hands without `dead` cards, as sets of cards in rising order, and their weights."""
        members, dead = members_of(self), whole_number("dead", dead, 0, DECK)
        counts = members.counts(dead)
        hands, weights = members.hands(dead, counts), np.repeat(members.weights, counts)
        if len(counts) == 1:
            hands.sort()
            return hands, weights
        order = hands.argsort()
        return hands[order], weights[order]

    def weights_of(self, holdings: np.ndarray) -> np.ndarray:
        """For the library: the weight of each set of cards."""
        hands = whole_numbers("holdings", holdings)
        rest = hands.copy()
        for _ in range(self.hole_cards - 1):
            rest &= rest - 1
        if np.any(hands & ~DECK) or not rest.all() or np.any(rest & rest - 1):
            raise ValueError(f"each holding must be a set of {self.hole_cards} cards")
        return members_of(self).weights_of(hands)


def members_of(hands: Range) -> Members:
    return vars(hands)["_members"]

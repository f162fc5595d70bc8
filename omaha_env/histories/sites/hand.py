"""One hand as a site tells it. Each format's parser fills this in, and knows no rule of poker."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from omaha_env.cards import CARD_NAMES
from omaha_env.checks import shown
from omaha_env.histories.amounts import ZERO
from omaha_env.histories.errors import Source
from omaha_env.histories.record import Payout

ANTE, SMALL_BLIND, BIG_BLIND, STRADDLE, DEAD = "ante", "small blind", "big blind", "straddle", "dead"
POST = "post"
"""Live chips that are known to be no blind in turn."""
MOST_POSTS = 100
_CARDS = frozenset(CARD_NAMES)
_FACE_DOWN = re.compile(r"[?*#Xx_-]{0,2}")


class Seat(NamedTuple):
    number: int
    name: str
    stack: Decimal


class Post(NamedTuple):
    name: str
    kind: str
    """One of the six above. A blind out of turn may keep its own kind, and the seats then tell that it is one."""
    amount: Decimal
    """The chips posted, but for a straddle the total that it comes to."""


class SiteMove(NamedTuple):
    source: Source
    street: int
    """0 before the flop."""
    name: str
    kind: str
    """One of "fold", "check", "call" and "raise", which is a bet too."""
    amount: Decimal = ZERO
    """The chips that a call adds, or the total that a raise comes to."""


class CashOut(NamedTuple):
    paid: Decimal
    """What a player ends with in place of whatever the cards then `collected`."""
    fee: Decimal | None = None
    """What the house kept of the hand's worth, if that is stated."""
    is_insurance: bool = False
    """Whether it is a side bet on the cards, for a stake of the player's choice."""
    is_in_parts: bool = False
    """Whether it was sold on more than one street, in shares that are not stated."""


@dataclass
class SiteHand:
    game: dict[str, Any]
    """The `betting`, `hi_lo`, `hole_cards` and `courchevel` of `Rules`."""
    blinds: tuple[Decimal, Decimal]
    """The table's. In fixed limit the big one is the small bet."""
    button: int
    """A seat's number. That seat may be empty."""
    seats: list[Seat] = field(default_factory=list)
    """Those who neither post nor act were not dealt in."""
    posts: list[Post] = field(default_factory=list)
    cash_drop: Decimal = ZERO
    moves: list[SiteMove] = field(default_factory=list)
    holes: dict[str, set[str]] = field(default_factory=dict)
    """Whichever cards the text reveals, anywhere."""
    mucked: set[str] = field(default_factory=set)
    """Those who gave up at the showdown."""
    boards: list[tuple[str, ...]] = field(default_factory=list)
    """Each with the cards that it shares."""
    payout: Payout = field(default_factory=Payout)
    cashed_out: dict[str, CashOut] = field(default_factory=dict)
    awards: dict[str, Decimal] = field(default_factory=dict)
    """In place of `payout.collected`, where the site does not say which of its payments are cash-outs."""
    notes: list[str] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)
    """Whatever else is told, under PHH's names: `venue`, `event`, `table`, `currency` and so on."""


def face_up(words: list[str]) -> tuple[str, ...]:
    """The cards among `words` that are not face down, in any letter case and with 10 or T."""
    if _CARDS.issuperset(words):
        return tuple(words)
    cards = []
    for word in words:
        if (card := word.replace("10", "T").capitalize()) in _CARDS:
            cards.append(card)
        elif not _FACE_DOWN.fullmatch(word):
            raise ValueError(f"{shown(word)} is not a card")
    return tuple(cards)

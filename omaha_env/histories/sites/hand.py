"""One hand as a site tells it. Each format's parser fills this in, and knows no rule of poker."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from omaha_env.histories.errors import Source

ANTE, SMALL_BLIND, BIG_BLIND, STRADDLE, DEAD = "ante", "small blind", "big blind", "straddle", "dead"


class Seat(NamedTuple):
    number: int
    name: str
    stack: Decimal


class Post(NamedTuple):
    name: str
    kind: str
    """One of the five above. A blind out of turn keeps its own kind, and the seats tell that it is one."""
    amount: Decimal
    """The chips posted, but for a straddle the total that it comes to."""


class SiteMove(NamedTuple):
    source: Source
    street: int
    """0 before the flop."""
    name: str
    kind: str
    """One of "fold", "check", "call" and "raise", which is a bet too."""
    amount: Decimal = Decimal(0)
    """The chips that a call adds, or the total that a raise comes to."""


class CashOut(NamedTuple):
    paid: Decimal
    """What a player ends with in place of whatever the cards then `collected`."""
    fee: Decimal | None = None
    """What the house kept of the hand's worth, if that is stated."""
    is_insurance: bool = False
    """Whether it is a side bet on the cards, for a stake of the player's choice."""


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
    cash_drop: Decimal = Decimal(0)
    steps: list[SiteMove] = field(default_factory=list)
    holes: dict[str, set[str]] = field(default_factory=dict)
    """Whichever cards the text reveals, anywhere."""
    mucked: set[str] = field(default_factory=set)
    """Those who gave up at the showdown."""
    boards: list[tuple[str, ...]] = field(default_factory=list)
    """Each with the cards that it shares."""
    collected: dict[str, Decimal] = field(default_factory=dict)
    """From all the pots, after deductions and without an uncalled bet."""
    deducted: Decimal | None = None
    """The rake and any other fees together, if they are stated."""
    pots: list[Decimal] = field(default_factory=list)
    """All after their deductions or all before, main pot first, if they are stated."""
    jackpot: Decimal = Decimal(0)
    """The part of `deducted` that is not rake."""
    cashed_out: dict[str, CashOut] = field(default_factory=dict)
    is_from_pokerstars: bool = False
    """Whether the site itself wrote it, whose way with odd chips is known."""
    fields: dict[str, Any] = field(default_factory=dict)
    """Whatever else is told, under PHH's names: `venue`, `event`, `table`, `currency` and so on."""

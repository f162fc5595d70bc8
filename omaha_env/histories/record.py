"""What a file of any format says of one hand, in the engine's terms."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise, takewhile
from typing import Generic, NamedTuple, TypeVar

from omaha_env.game.rules import Rules
from omaha_env.histories.amounts import ZERO, Amount, spelt
from omaha_env.histories.errors import HandError, Source
from omaha_env.histories.openings import LooseOpening

DEAL_HOLE, DEAL_BOARD, FOLD, CALL, RAISE, SHOW = "dh", "db", "f", "cc", "cbr", "sm"
MUCK = "muck"
"""PHH writes it as `sm` with no cards."""

_T = TypeVar("_T")


class Entry(NamedTuple, Generic[_T]):
    """One hand of a file as its format has parsed it, or the reason why it could not."""

    label: str
    """Empty for the lone hand of a .phh file."""
    hand: _T | HandError
    end: int
    """How much of the text has been read."""


class Action(NamedTuple):
    source: Source
    verb: str
    player: int = 0
    """Counted from 0."""
    cards: tuple[str, ...] = ()
    amount: Amount = 0
    called: Amount | None = None
    """What a check or call added, where the format says."""


@dataclass
class Payout:
    """What a site says that it kept and paid."""

    collected: dict[str, Decimal] = field(default_factory=dict)
    """By name, from all the pots, after deductions and without an uncalled bet."""
    deducted: Decimal = ZERO
    """The rake and any other fees together."""
    jackpot: Decimal = ZERO
    """The part of `deducted` that is not rake."""
    pots: list[Decimal] = field(default_factory=list)
    """All after their deductions or all before, main pot first, if they are stated."""
    is_from_pokerstars: bool = False
    """That site is known to give odd chips to the high hand, and to the first from the button's left."""
    omits_cash_drop: bool = False
    """Whether these figures leave out the house's chips, which it paid to the winners beside the pots."""


@dataclass(frozen=True)
class HandRecord:
    """Players count from the left of the button, and `seats` gives each one's seat."""

    rules: Rules
    seats: list[int]
    stacks: list[int]
    """By seat, in chips, and 0 for an empty seat."""
    names: tuple[str, ...]
    """By seat."""
    unit: Decimal
    actions: list[Action]
    finishing_stacks: list[Amount | None] | None = None
    winnings: list[Amount] | None = None
    """Both by player, as the file counts them. A finishing stack is None where the starting one is unknown."""
    unknown_stacks: tuple[int, ...] = ()
    """The seats whose stacks are stand-ins, too deep for any bet of the hand."""
    is_ours: bool = False
    """Whether this library wrote it as PHH, so that no rule is left open."""
    is_coarse: bool = False
    """Whether `unit` is a guess at the table's smallest chip, which then has to explain the result alone."""
    trims_antes: bool = True
    posted: list[Decimal] | None = None
    """By player, the forced bets that a site says were paid."""
    extra_dead: tuple[int, ...] = ()
    """By seat, dead chips that `rules` has as a cash drop, and that `stacks` and `posted` so leave out."""
    payout: Payout | None = None
    unmatched: dict[int, int] | None = None
    """By seat, the part of a raise that nobody had the chips to call. The referee finds these."""
    least_bet: int | None = None
    """In chips, if it is not the big blind."""
    allows_any_raise: bool = False
    """Set in our own PHH of a site's hand whose raises left our rules."""
    opening: LooseOpening | None = None
    notes: tuple[str, ...] = ()
    """What the format's reader had to assume."""

    @property
    def states_result(self) -> bool:
        return bool(self.payout or self.winnings or (self.finishing_stacks and not self.unknown_stacks))

    def player(self, seat: int) -> str:
        """What the file calls `seat`."""
        return self.names[seat] if self.payout else f"p{self.seats.index(seat) + 1}"

    def spelt(self, chips: int) -> str:
        """As the file would count them."""
        return spelt(chips, self.unit)


def straddles_in_turn(later: Sequence[int]) -> tuple[list[int], int] | None:
    """The `straddle` and `button_straddle` of `Rules`, from what each seat after the big blind straddles for, or 0.

    None unless they go on from the big blind or end on the button, each larger than the last. Others are `posts`.
    """
    straddles = list(takewhile(bool, later))
    button = later[-1] if len(later) > len(straddles) else 0
    in_turn = [*straddles, button] if button else straddles
    fits = [*filter(None, later)] == in_turn and all(one < other for one, other in pairwise(in_turn))
    return (straddles, button) if fits else None

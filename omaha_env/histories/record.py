"""What a file of any format says of one hand, in the engine's terms."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Generic, NamedTuple, TypeVar

from omaha_env.game.rules import Rules
from omaha_env.histories.amounts import Amount
from omaha_env.histories.errors import HandError, Source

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


class Payout(NamedTuple):
    """What a site says that it took and paid. Lists are by player."""

    posted: list[Amount]
    collected: list[Amount]
    """From the pots, so without an uncalled bet."""
    deducted: Amount | None
    """The rake and any other fees together."""
    pots: list[Amount]
    """All after their deductions or all before, main pot first, or empty."""
    jackpot: Amount = 0
    """The part of `deducted` that is not rake."""
    odd_chips_in_order: bool = False
    """Whether the site is known to give them to the high hand, and to the first from the button's left."""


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
    payout: Payout | None = None
    unmatched: dict[int, int] | None = None
    """By seat, the part of a raise that nobody had the chips to call. The referee finds these."""

    @property
    def states_result(self) -> bool:
        return bool(self.payout or self.winnings or (self.finishing_stacks and not self.unknown_stacks))

    def player(self, seat: int) -> str:
        """What the file calls `seat`."""
        return self.names[seat] if self.payout else f"p{self.seats.index(seat) + 1}"

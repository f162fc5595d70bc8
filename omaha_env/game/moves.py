"""The records that a hand keeps: what each player did, and who won each pot."""

from typing import NamedTuple, Self

STREETS = ("preflop", "flop", "turn", "river")
PREFLOP, FLOP, TURN, RIVER = range(len(STREETS))
FLOP_CARDS = 3
KINDS = ("fold", "check", "call", "bet", "raise")


def board_sizes(courchevel: bool) -> tuple[int, ...]:
    """How many cards are face up during the betting on each street."""
    return int(courchevel), FLOP_CARDS, 4, 5


def cards_by_street(board: tuple[str, ...], courchevel: bool) -> dict[str, tuple[str, ...]]:
    """Those that came on each street so far."""
    ends = board_sizes(courchevel)
    spans = zip(STREETS, (0, *ends), ends, strict=False)
    return {street: board[start:end] for street, start, end in spans if end <= len(board)}


class Move(NamedTuple):
    """One player's decision. Blinds and antes are not moves."""

    seat: int
    street: str
    kind: str
    """One of "fold", "check", "call", "bet" and "raise"."""
    amount: int
    """The chips that a call adds, or the amount that a bet or raise goes to."""
    all_in: bool

    @classmethod
    def _from_engine(cls, seat: int, street: int, kind: int, amount: int, all_in: bool) -> Self:
        return cls(seat, STREETS[street], KINDS[kind], amount, all_in)

    def __str__(self) -> str:
        if not self.amount:
            return self.kind
        return f"{'raise to' if self.kind == 'raise' else self.kind} {self.amount}{' (all-in)' if self.all_in else ''}"


class Pot(NamedTuple):
    """The main pot or a side pot, as it was paid."""

    amount: int
    eligible: tuple[int, ...]
    high: dict[int, int]
    """The chips that each winning seat takes for the best high hand, or because the others folded."""
    low: dict[int, int]
    """Likewise for the best low. Empty when the high hand takes everything."""

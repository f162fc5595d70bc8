"""What one viewer knows of a hand. Pictures and terminals draw from this alone, so they cannot show a hidden card."""

from collections.abc import Sequence
from typing import NamedTuple

from omaha_env.cards import HIDDEN
from omaha_env.checks import whole_number
from omaha_env.game.display.text import seat_names
from omaha_env.game.display.wording import pot_title
from omaha_env.game.events import Event, events_of, holes_in
from omaha_env.game.hand_value import HandValue, evaluate
from omaha_env.game.moves import Pot
from omaha_env.game.state import HandState
from omaha_env.game.structure import Structure


class SeatSnapshot(NamedTuple):
    name: str
    cards: tuple[str | None, ...]
    """None for each card that is face down. Empty if nobody sits here."""
    stack: int
    bet: int
    move: str
    """The last move of this round, such as "raise to". It stays "fold" or "muck" to the end."""
    amount: int
    """Of that move."""
    out: bool
    """Folded or mucked."""
    all_in: bool
    value: HandValue | None
    """What the seat showed down."""
    won_high: int
    won_low: int

    @property
    def won(self) -> int:
        """The chips taken from the pots."""
        return self.won_high + self.won_low


class TableSnapshot(NamedTuple):
    rules: Structure
    seats: tuple[SeatSnapshot, ...]
    viewer: int | None
    button: int
    actor: int | None
    street: str
    """The betting round, or "showdown" or "hand over"."""
    board: tuple[str, ...]
    pot: int
    """With this round's bets, and in the end without an uncalled one."""
    pots: dict[str, Pot]
    """By title. Until the hand is over they have no winners, and leave out this round's bets."""
    further_boards: tuple[tuple[str, ...], ...] = ()
    """Of a hand that was run more than once. The seats' values are on the first."""


def snapshot_of(hand: HandState, viewer: int | None = None, names: Sequence[str] | None = None) -> TableSnapshot:
    """The hand as the seat `viewer` sees it, or with all cards up."""
    if viewer is not None:
        viewer = whole_number("viewer", viewer, 0, hand.rules.players - 1)
    events, runs = events_of(hand, viewer), hand.pots_by_board if hand.is_over else (hand.gathered_pots,)
    pots = {
        pot_title(index, len(parts)) + f", board {run}" * (len(runs) > 1): pot
        for run, parts in enumerate(runs, 1)
        for index, pot in enumerate(parts)
    }
    return TableSnapshot(
        rules=hand.rules,
        seats=tuple(
            _seat(hand, seat, name, [event for event in events if event.seat == seat])
            for seat, name in enumerate(seat_names(hand, names))
        ),
        viewer=viewer,
        button=hand.button,
        actor=hand.actor,
        street="showdown" if hand.showdown_order else "hand over" if hand.is_over else hand.street,
        board=hand.board,
        pot=sum(pot.amount for pot in pots.values()) if hand.is_over else hand.pot,
        pots=pots,
        further_boards=hand.boards[1:],
    )


def _seat(hand: HandState, seat: int, name: str, events: Sequence[Event]) -> SeatSnapshot:
    """`events` are the seat's own."""
    hole, kinds = holes_in(events).get(seat, ()), {event.kind for event in events}
    folded, mucked, all_in = seat not in hand.live, "muck" in kinds, seat in hand.all_in and not hand.is_over
    moves = [event for event in events if event.move and event.street == hand.street]
    awards = [event for event in events if event.kind == "award"]
    if folded or mucked:
        move, amount = "muck" if mucked else "fold", 0
    elif moves:
        move, amount = "raise to" if moves[-1].kind == "raise" else moves[-1].kind, moves[-1].amount
    else:
        move, amount = "", 0
    return SeatSnapshot(
        name=name,
        cards=tuple(None if card == HIDDEN else card for card in hole),
        stack=hand.stacks[seat],
        bet=hand.bets[seat],
        move=move,
        amount=amount,
        out=folded or mucked,
        all_in=all_in,
        value=evaluate(hole, hand.board) if "show" in kinds else None,
        won_high=sum(award.amount for award in awards if award.half != "low"),
        won_low=sum(award.amount for award in awards if award.half == "low"),
    )

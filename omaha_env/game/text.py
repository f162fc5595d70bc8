"""A hand as plain text."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from omaha_env.game.events import holes_in
from omaha_env.game.wording import capitalised, result_lines

if TYPE_CHECKING:
    from omaha_env.game.hand import Hand


def describe_table(hand: "Hand", viewer: int | None = None, names: Sequence[str] | None = None) -> str:
    """The seats, the board, the betting and the result, with all cards up or as `viewer` sees them."""
    rules, names = hand.rules, seat_names(hand, names)
    width = max(map(len, names))
    events, live, stacks, bets = hand.events(viewer), hand.live, hand.stacks, hand.bets
    holes = holes_in(events)
    stakes = f"bomb pot, ante {rules.ante}" if rules.bomb_pot else f"blinds {rules.blinds[0]}/{rules.blinds[1]}"
    lines = [f"{capitalised(rules.name)}, {stakes}"]
    for seat in sorted(holes):
        notes = {
            "button": seat == hand.button,
            f"bet {bets[seat]}": bets[seat] > 0,
            "folded": seat not in live,
            "all-in": seat in hand.all_in and not hand.is_over,
        }
        cards = " ".join(holes[seat])
        status = ", ".join(note for note, applies in notes.items() if applies)
        pointer = ">" if seat == hand.actor else " "
        lines.append(f"{pointer} {names[seat]:<{width}}  {cards}  stack {stacks[seat]:<6} {status}".rstrip())
    lines.append(f"Board: {' '.join(hand.board) or '-'}   Pot: {hand.pot}")
    played = (event.move for event in events)
    for street, moves in groupby(filter(None, played), key=lambda move: move.street):
        lines.append(f"{street.capitalize()}: " + ", ".join(f"{names[move.seat]} {move}" for move in moves))
    return "\n".join(lines + describe_result(hand, names))


def describe_result(hand: "Hand", names: Sequence[str] | None = None) -> list[str]:
    """Lines that say what each player showed, which two cards played, and who took which half of which pot."""
    named = seat_names(hand, names)
    lines = result_lines(hand, lambda seat, verb: f"{named[seat]} {verb}s")
    return ["".join(phrase.text for phrase in line) for line in lines]


def seat_names(hand: "Hand", names: Sequence[str] | None) -> Sequence[str]:
    return names or [f"player_{seat}" for seat in range(hand.rules.players)]

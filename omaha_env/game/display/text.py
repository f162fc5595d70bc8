"""A hand as plain text."""

from collections.abc import Sequence
from itertools import groupby

from omaha_env.checks import as_list, shown
from omaha_env.game.display.wording import Subject, capitalised, game_title, position, raise_verb, result_lines
from omaha_env.game.events import FORCED_BETS, events_of, holes_in
from omaha_env.game.moves import cards_by_street
from omaha_env.game.state import HandState


def describe_table(hand: HandState, viewer: int | None = None, names: Sequence[str] | None = None) -> str:
    """The seats, the board, the betting and the result, with all cards up or as `viewer` sees them."""
    rules, names = hand.rules, seat_names(hand, names)
    width = max(map(len, names))
    events, live, stacks, bets = events_of(hand, viewer), hand.live, hand.stacks, hand.bets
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
    return "\n".join(lines + _result(hand, lambda seat, verb: f"{names[seat]} {verb}s"))


def describe_view(hand: HandState, viewer: int) -> str:
    """What `viewer` knows, in plain English and with the legal moves last."""

    def name(seat: int) -> str:
        return "you" if seat == viewer else f"seat {seat}"

    def subject(seat: int, verb: str) -> str:
        return f"{name(seat)} {verb}{'s' * (seat != viewer)}"

    rules, deals = hand.rules, cards_by_street(hand.board, hand.rules.courchevel)
    lines = [f"{game_title(rules, str)}. A hand is exactly two hole cards with three board cards."]
    lines += ["The best low of five ranks up to eight takes half the pot."] * rules.hi_lo
    for seat in hand.seated:
        status = f"{hand.stacks[seat]} chips" + ", folded" * (seat not in hand.live)
        lines.append(f"{name(seat).capitalize()} ({position(hand, seat)}): {status}")
    lines.append(f"Your cards: {' '.join(hand.holes[viewer])}")
    lines += [f"Board: {' '.join(hand.board)}"] * bool(hand.board)
    bets = [event for event in events_of(hand, viewer) if event.move or event.kind in FORCED_BETS]
    for street, events in groupby(bets, lambda event: event.street):
        told = []
        for event in events:
            verb, _, rest = str(event.move or f"post {event.amount} ({event.kind})").partition(" ")
            told.append(f"{subject(event.seat or 0, verb)} {rest}".rstrip())
        lines.append(f"{' '.join([street.capitalize(), *deals[street]])}: {', '.join(told)}")
    lines += [f"{line}." for line in _result(hand, subject)]
    if not hand.is_over:
        lines.append(f"Pot: {hand.pot}")
    if hand.actor == viewer:
        lines.append(f"Your legal moves: {', '.join(_legal_moves(hand))}")
    return "\n".join(lines)


def seat_names(hand: HandState, names: Sequence[str] | None) -> list[str]:
    """The user's `names`, checked and as text, or else the environment's."""
    players = hand.rules.players
    if names is None:
        return [f"player_{seat}" for seat in range(players)]
    if (listed := as_list(names)) is None or len(listed) != players:
        raise ValueError(f"names must be a list with one for each of the {players} seats, not {shown(names)}")
    return [str(name) for name in listed]


def _result(hand: HandState, subject: Subject) -> list[str]:
    return ["".join(phrase.text for phrase in line) for line in result_lines(hand, subject)] if hand.is_over else []


def _legal_moves(hand: HandState) -> list[str]:
    moves = ["fold", f"call {hand.to_call}"] if hand.to_call else ["check"]
    if span := hand.raise_range:
        verb = "raise to" if raise_verb(hand) == "raise" else "bet"
        moves.append(f"{verb} {span[0]}" if span[0] == span[1] else f"{verb} N (N from {span[0]} to {span[1]})")
    return moves

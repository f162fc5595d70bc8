"""A finished hand as the frames that the page's replayer steps through. The page's script knows no rules."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from omaha_agents.evaluation.results import PlayedHand
from omaha_agents.evaluation.results.statistics import position_names
from omaha_env import Hand, Move
from omaha_env.game.moves import PREFLOP, STREETS, board_sizes
from omaha_env.game.view import SeatView, view_of
from omaha_env.game.wording import capitalised, halves_shown


class Frame(NamedTuple):
    """The table just after one event. Tuples are by seat, and amounts are chips."""

    seat: int | None
    """Who acted, if anyone did."""
    caption: str
    face_up: int
    pot: int
    """With this round's bets."""
    stacks: tuple[int, ...]
    bets: tuple[int, ...]
    notes: tuple[str, ...]
    folded: tuple[int, ...]


def replay_of(played: PlayedHand) -> dict[str, Any]:
    hand, view = played.hand, view_of(played.hand)
    frames, positions = list(frames_of(hand)), position_names(hand.rules)
    notes = tuple(f"+{seat.won:,}" if seat.won else "fold" if seat.out else "" for seat in view.seats)
    caption = capitalised(view.street) + f", rake {hand.rake:,}" * bool(hand.rake)
    result = swept(frames[-1], caption, len(hand.board))
    frames.append(result._replace(pot=view.pot, stacks=hand.stacks, notes=notes))
    return {
        "names": played.names,
        "button": hand.button,
        "positions": [positions[seat - hand.button] for seat in range(hand.rules.players)],
        "holes": hand.holes,
        "board": hand.board,
        "frames": [frame._asdict() for frame in frames],
        "endings": [_ending(seat, hand.rules.hi_lo) for seat in view.seats],
    }


def frames_of(hand: Hand) -> Iterator[Frame]:
    events, face_up = hand.events(), board_sizes(hand.rules.courchevel)
    dealt = next(event for event in events if event.kind == "hole")
    frame = Frame(None, "Preflop", face_up[PREFLOP], dealt.pot, dealt.stacks, dealt.bets, ("",) * len(dealt.bets), ())
    yield frame
    for event in events:
        if move := event.move:
            yield (frame := _after(frame, move)._replace(pot=event.pot, stacks=event.stacks, bets=event.bets))
        elif event.kind == "board" and (street := STREETS.index(event.street)):
            yield (frame := swept(frame, capitalised(event.street), face_up[street]))


def _after(frame: Frame, move: Move) -> Frame:
    seat = move.seat
    return frame._replace(
        seat=seat,
        caption=str(move).replace(move.kind, f"{move.kind}s"),
        notes=(*frame.notes[:seat], "all-in" if move.all_in else move.kind, *frame.notes[seat + 1 :]),
        folded=(*frame.folded, seat) if move.kind == "fold" else frame.folded,
    )


def swept(frame: Frame, caption: str, face_up: int) -> Frame:
    """The bets go into the pot."""
    notes = tuple(note if note in ("fold", "all-in") else "" for note in frame.notes)
    return frame._replace(seat=None, caption=caption, face_up=face_up, bets=(0,) * len(notes), notes=notes)


def _ending(seat: SeatView, hi_lo: bool) -> dict[str, Any]:
    """What a seat showed and won, and the cards that won it."""
    value, parts, cards = seat.value, [], list[str]()
    if seat.won and hi_lo and value:
        halves = {"high": seat.won_high, "low": seat.won_low}
        parts.append("wins " + " and ".join(f"{chips:,} for {half}" for half, chips in halves.items() if chips))
    elif seat.won:
        parts.append(f"wins {seat.won:,}")
    if value:
        shown = "; ".join(words for words, _ in halves_shown(value, hi_lo))
        parts.append(f"with {shown}" if seat.won else f"shows {shown}")
        cards += (value.high_cards if seat.won_high else ()) + (value.low_cards if seat.won_low else ())
    return {"text": " ".join(parts), "won": seat.won, "cards": cards}

"""A review as one HTML page, with the styles and the replayer of a match's report."""

import os
from typing import TYPE_CHECKING, Any

from omaha_agents.evaluation.report.page import page_templates
from omaha_agents.evaluation.report.replays import frames_of, swept
from omaha_agents.study import wording
from omaha_env import Hand, phh
from omaha_env.files import atomic_write
from omaha_env.game.cards import HIDDEN
from omaha_env.game.view import view_of
from omaha_env.game.wording import halves_shown

if TYPE_CHECKING:
    from omaha_agents.study.result import Review


def write_page(review: "Review", path: str | os.PathLike[str]) -> None:
    replays = [_replay(each.replay, each.move_number) for each in review.disagreements]
    page = page_templates().get_template("review.html").render(review=review, replays=replays, words=wording)
    with atomic_write(path) as file:
        file.write(page.encode(errors="replace"))  # a file's name need not be valid Unicode


def _replay(replay: phh.Replay, move_number: int) -> dict[str, Any]:
    """In big blinds. The cards are the file's, never the hand's, in which random ones stand in for the unknown."""
    hand = replay.hand
    big_blind, positions, frames = hand.rules.big_blind, wording.positions(hand), list(frames_of(hand))
    steps = [step for step, frame in enumerate(frames) if frame.seat is not None]
    for step, move in zip(steps, hand.actions, strict=True):
        caption = wording.move_text(move, big_blind).replace(move.kind, f"{move.kind}s")
        frames[step] = frames[step]._replace(caption=caption)
    nets = [round(net / replay.unit) for net in replay.net or ()]
    again = "".join(f", also run as {' '.join(board)}" for board in hand.boards[1:])
    frames.append(
        swept(frames[-1], f"Result{again}", len(hand.board))._replace(
            stacks=tuple(stack + net for stack, net in zip(hand.starting_stacks, nets, strict=True)),
            notes=tuple(f"+{wording.amount(net / big_blind)}" * (net > 0) for net in nets),
        )
    )

    def scaled(chips: tuple[int, ...]) -> list[float]:
        return [round(each / big_blind, 1) for each in chips]

    return {
        "names": replay.names,
        "button": hand.button,
        "positions": [positions.get(seat, "") for seat in range(len(nets))],
        "holes": [[card for card in hole if card != HIDDEN] for hole in replay.known_holes],
        "board": [None if card == HIDDEN else card for card in replay.known_board[: len(hand.board)]],
        "frames": [
            frame._asdict()
            | {"pot": scaled((frame.pot,))[0], "stacks": scaled(frame.stacks), "bets": scaled(frame.bets)}
            for frame in frames
        ],
        "endings": [_ending(replay, hand, seat, net / big_blind) for seat, net in enumerate(nets)],
        "decision": steps[move_number],
    }


def _ending(replay: phh.Replay, hand: Hand, seat: int, net: float) -> dict[str, Any]:
    parts = [f"{'wins' if net > 0 else 'loses'} {wording.amount(abs(net))}"] * bool(net)
    is_known = HIDDEN not in replay.known_holes[seat] and hand.boards == (replay.known_board,)
    if is_known and (value := view_of(hand).seats[seat].value):
        parts.append("with " + "; ".join(words for words, _ in halves_shown(value, hand.rules.hi_lo)))
    return {"text": " ".join(parts), "won": max(net, 0), "cards": []}

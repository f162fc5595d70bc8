"""Playing a whole line of betting as people write it, with errors that say where it went wrong."""

from typing import TYPE_CHECKING

from omaha_env.game.moves import STREETS
from omaha_env.game.notation import ROUND_END, play_written, read_moves
from omaha_env.game.wording import position

if TYPE_CHECKING:
    from omaha_env.game.hand import Hand

_STREET_AFTER = {0: "preflop", 1: "preflop", 3: "flop", 4: "turn", 5: "river"}


def play_line(hand: "Hand", line: str) -> "Hand":
    for move in list(read_moves(line)):
        made = hand.actions
        if move.kind == ROUND_END:
            _check_round_end(hand, move.text)
        elif hand.actor is None:
            raise ValueError(f"the hand is already over before move {len(made) + 1}, {move.text!r}")
        else:
            try:
                play_written(hand, move)
            except ValueError as error:
                where = f"{position(hand, hand.actor)}, {hand.street}"
                raise ValueError(f"move {len(made) + 1}, {move.text!r} ({where}): {error}") from None
    return hand


def _check_round_end(hand: "Hand", mark: str) -> None:
    if hand.actor is None:
        return
    named = mark.rstrip(":").replace("-", "")
    if any(move.street == hand.street for move in hand.actions) or (named in STREETS and named != hand.street):
        raise ValueError(
            f"{mark!r} after move {len(hand.actions)} starts a new round, but the {position(hand, hand.actor)} "
            f"has still to act in the {hand.street} betting"
        )


def check_board(hand: "Hand", given: int) -> None:
    needed = len(hand.board)
    if given == needed:
        return
    problem = f"the actions end in the {hand.street} betting, where the board has {needed or 'no'} card"
    problem += f"{'' if needed == 1 else 's'}, not {given}"
    if given > needed and _STREET_AFTER.get(given, hand.street) != hand.street:
        problem += f"; give every move from the first up to the {_STREET_AFTER[given]}"
    raise ValueError(problem)

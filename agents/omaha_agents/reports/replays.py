"""Captioned hands for the replayer. A page may have any number of replayers:

    {% from "replayer.html" import replayer with context %}
    {{ replayer(replays) }}

where `replays` is a list of what `replay_of` returns. The page includes replayer.css, and felt.js and replayer.js
at its end.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from omaha_agents.play.positions import seat_positions
from omaha_agents.reports.snapshots import snapshots_of
from omaha_env import Hand
from omaha_env.game.moves import KINDS

_ENDINGS = ("return", "show", "muck", "rake", "award")


class CaptionedHand(NamedTuple):
    title: str
    caption: str
    """This and the title are on the button that chooses the hand."""
    names: tuple[str, ...]
    table: dict[str, Any]
    """What the script draws."""


def replay_of(
    hand: Hand,
    names: Sequence[str],
    title: str = "",
    caption: str = "",
    *,
    move: int | None = None,
    before_move: bool = False,
    in_big_blinds: bool = False,
    unknown: Iterable[str] = (),
    net: Sequence[float] | None = None,
) -> CaptionedHand:
    """A hand with `names` by seat. It opens at `hand.actions[move]` or just before it, or else before the first move.

    The `unknown` cards stay face down. `net` is each seat's result in chips, if a record gives other than the rules.
    """
    unit, hidden = hand.rules.big_blind if in_big_blinds else 1, set(unknown)
    snapshots = snapshots_of(hand, lambda chips: f"{chips / unit:,.2f}".rstrip("0").removesuffix("."), hidden, net)
    moves = [step for step, snapshot in enumerate(snapshots) if snapshot.kind in KINDS]
    steps = (step for step, snapshot in enumerate(snapshots) if snapshot.kind in (*KINDS, *_ENDINGS))
    first_step = next(steps, len(snapshots))
    positions = seat_positions(hand)
    table = {
        "unit": unit,
        "button": hand.button,
        "positions": [positions.get(seat) for seat in range(hand.rules.players)],
        "holes": [[None if card in hidden else card for card in hole] for hole in hand.holes],
        "snapshots": [snapshot._asdict() for snapshot in snapshots],
        "opening": first_step - 1 if move is None else moves[move] - before_move,
        "deciding": hand.actions[move].seat if move is not None and before_move else None,
        "moves": moves,
    }
    return CaptionedHand(title, caption, tuple(names), table)

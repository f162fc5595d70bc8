"""A small hand to vary, and ways to compare and replay hands."""

import json
from pathlib import Path

import pytest

from omaha_env import phh

FIXTURES = Path(__file__).parent / "fixtures"

DEAL = ["d dh p1 AsAhKsKh", "d dh p2 2c3c7d8d", "d dh p3 QsQhJsJh"]
PREFLOP = [*DEAL, "p3 cbr 7", "p1 cc", "p2 f"]
RIVER = [*PREFLOP, "d db 2d6h9c", "p1 cc", "p3 cc", "d db Td", "p1 cc", "p3 cc", "d db 4c", "p1 cbr 10", "p3 cc"]
SHOWDOWN = [*RIVER, "p1 sm AsAhKsKh", "p3 sm QsQhJsJh"]
"""p1's aces win a pot of 36, which leaves 119, 98 and 83."""


def hand_text(**changes):
    """The sample hand as PHH. A field set to None is left out, and bytes are written as they stand."""
    fields = {
        "variant": "PO",
        "antes": [0, 0, 0],
        "blinds_or_straddles": [1, 2, 0],
        "min_bet": 2,
        "starting_stacks": [100, 100, 100],
        "actions": SHOWDOWN,
    } | changes
    values = {name: value for name, value in fields.items() if value is not None}
    return "".join(
        f"{name} = {value.decode() if isinstance(value, bytes) else json.dumps(value)}\n"
        for name, value in values.items()
    )


def saved(folder, text, name="hand.phh"):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def replayed(folder, **changes):
    (replay,) = phh.read(saved(folder, hand_text(**changes)))
    return replay


def refusal(folder, **changes):
    with pytest.raises(phh.HandError) as caught:
        replayed(folder, **changes)
    return caught.value


def facts(hand):
    """All that a history keeps of a hand."""
    names = (
        "rules button starting_stacks holes board actions actor stacks boards pots_by_board rake mucked showdown_order"
    )
    return {name: getattr(hand, name) for name in names.split()}

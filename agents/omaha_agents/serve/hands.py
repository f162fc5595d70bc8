"""The player's hands as pages and files. All of it is told from the player's `View`, which holds no hidden card."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from omaha_agents.reports.replays import CaptionedHand, replay_of
from omaha_agents.serve.positions import address_of
from omaha_env import View
from omaha_env.game.opening import opening_orders
from omaha_env.histories.phh import writing as phh

HERO = 0
"""The player's seat."""


@dataclass(frozen=True)
class SeenHand:
    view: View
    number: int
    game: str
    names: Sequence[str]
    explorers: Sequence[str]
    """By seat: the agent with which its decisions open in the explorer."""

    def replay(self) -> CaptionedHand:
        hand, view = self.view.to_hand(), self.view
        seen = {HERO: view.hole} | view.shown
        unknown = [card for seat, hole in enumerate(hand.holes) if seat not in seen for card in hole]
        replay, links = replay_of(hand, self.names, f"Hand {self.number:,}", unknown=unknown), {}
        for made in range(len(opening_orders(hand.rules)), len(hand.actions)) if view.is_over else ():
            seat = hand.actions[made].seat
            address = address_of(self.game, hand.rewound(made), view.board)
            links[replay.table["moves"][made]] = address.link(self.explorers[seat], "".join(seen.get(seat, ())))
        replay.table.update(seated=True, links=links)
        return replay


class FinishedHand(NamedTuple):
    seen: SeenHand
    due: float
    """The player's result without the luck of an all-in."""

    def summary(self) -> dict[str, Any]:
        view, blind = self.seen.view, self.seen.view.rules.big_blind
        results = {"won": view.payoffs[HERO] / blind, "due": self.due / blind}
        return {"number": self.seen.number, "hole": view.hole, "board": view.board} | results


def as_phh(hands: Sequence[SeenHand], file_name: str) -> bytes:
    """With ?? for the cards that the player did not see."""
    named = ((each.view.to_hand(), each.names) for each in hands)
    return "".join(phh.texts(named, Path(file_name), HERO)).encode(errors="replace")

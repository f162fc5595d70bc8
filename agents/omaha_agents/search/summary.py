"""A solved spot's strategy by kind of hand."""

from typing import Any, NamedTuple

import numpy as np

from omaha_agents.belief.kinds import by_showdown
from omaha_agents.belief.spots import merged_showdowns, river_of
from omaha_agents.search.policy import SpotPolicy
from omaha_env.game.display.wording import position

_RAREST_LINE = 0.005


class KindStrategy(NamedTuple):
    name: str
    share: float
    """Of the hands that get here."""
    chances: tuple[float, ...]
    """By move."""


class Decision(NamedTuple):
    line: tuple[str, ...]
    """The moves since the spot's start."""
    position: str
    reached: float
    """The share of hands that get here."""
    moves: tuple[str, ...]
    kinds: tuple[KindStrategy, ...]
    """From the strongest down, and then all together."""

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"kinds": [kind._asdict() for kind in self.kinds]}


def decisions_of(policy: SpotPolicy) -> list[Decision]:
    """Those that are not rare, with the earliest first."""
    root, tree, showdowns, decisions = river_of(policy.rules), policy.tree, merged_showdowns(policy.rules), []
    reaches = [tree.plan(seat, policy.strategies[seat]) * showdowns.weights[seat] for seat in range(2)]
    kinds = [by_showdown(hands, root.board) | {"all": hands.high >= 0} for hands in showdowns.ranges]
    for line, node in tree.nodes.items():
        own, theirs = (reaches[seat][node.sequences[seat]] for seat in (node.seat, 1 - node.seat))
        if own.sum() * theirs.sum() < _RAREST_LINE * showdowns.deals:  # and card removal only lowers that
            continue
        masses = np.maximum(own * showdowns.met(node.seat, theirs), 0)
        if masses.sum() < _RAREST_LINE * showdowns.deals:
            continue
        hand, strategy = root.copy().play_orders(line), policy.strategies[node.seat][node.rows]
        rows = [
            KindStrategy(name, float(mass / masses.sum()), tuple((strategy[:, among] @ masses[among] / mass).tolist()))
            for name, among in kinds[node.seat].items()
            if (mass := masses[among].sum()) > 5e-4 * masses.sum()
        ]
        moves = tuple(str(hand.move_of(order)) for order in node.orders)
        made = tuple(map(str, hand.actions[len(root.actions) :]))
        decisions.append(
            Decision(made, position(hand, node.seat), float(masses.sum() / showdowns.deals), moves, tuple(rows))
        )
    return decisions

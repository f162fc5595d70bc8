"""A solved spot's strategy by kind of hand."""

from typing import Any, NamedTuple

import numpy as np

from omaha_agents.belief.lines import played_on
from omaha_agents.belief.ranges import RankedRange
from omaha_agents.belief.showdowns import merged_showdowns
from omaha_agents.river.policy import SpotPolicy
from omaha_agents.river.tree import river_of
from omaha_env import evaluate
from omaha_env.game.cards import names_in
from omaha_env.game.wording import position

_RAREST_LINE = 0.005


class Kind(NamedTuple):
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
    kinds: tuple[Kind, ...]
    """From the strongest down, and then all together."""

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"kinds": [kind._asdict() for kind in self.kinds]}


def decisions_of(policy: SpotPolicy) -> list[Decision]:
    """Those that are not rare, with the earliest first."""
    root, tree, showdowns, decisions = river_of(policy.rules), policy.tree, merged_showdowns(policy.rules), []
    reaches = [tree.plan(seat, policy.strategies[seat]) * showdowns.weights[seat] for seat in range(2)]
    kinds = [_kinds_of(hands, root.board) for hands in showdowns.ranges]
    for line, node in tree.nodes.items():
        own, theirs = (reaches[seat][node.sequences[seat]] for seat in (node.seat, 1 - node.seat))
        if own.sum() * theirs.sum() < _RAREST_LINE * showdowns.deals:  # and card removal only lowers that
            continue
        masses = np.maximum(own * showdowns.met(node.seat, theirs), 0)
        if masses.sum() < _RAREST_LINE * showdowns.deals:
            continue
        hand, (names, groups) = played_on(root, line), kinds[node.seat]
        strategy = policy.strategies[node.seat][node.rows]
        members = {name: groups == group for group, name in enumerate(names)} | {"all": groups >= 0}
        rows = [
            Kind(name, float(mass / masses.sum()), tuple((strategy[:, among] @ masses[among] / mass).tolist()))
            for name, among in members.items()
            if (mass := masses[among].sum()) > 5e-4 * masses.sum()
        ]
        moves = tuple(str(played_on(hand, [order]).actions[-1]) for order in node.orders)
        made = tuple(map(str, hand.actions[len(root.actions) :]))
        decisions.append(
            Decision(made, position(hand, node.seat), float(masses.sum() / showdowns.deals), moves, tuple(rows))
        )
    return decisions


def _kinds_of(hands: RankedRange, board: tuple[str, ...]) -> tuple[list[str], np.ndarray]:
    """The names from the strongest down, and each hand's place among them."""
    _, examples, groups = np.unique(-(hands.high << 1 | (hands.low > 0)), return_index=True, return_inverse=True)
    names = [
        evaluate(names_in(int(hands.holdings[example])), board).category + " with a low" * bool(hands.low[example])
        for example in examples
    ]
    distinct = list(dict.fromkeys(names))
    return distinct, np.array([distinct.index(name) for name in names])[groups]

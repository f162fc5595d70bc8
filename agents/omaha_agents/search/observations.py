"""Answering a batch of observations with a strategy that is by public state and holding."""

from collections.abc import Callable, Iterator

import numpy as np

from omaha_agents.belief.cards import holdings_in
from omaha_agents.belief.states import Orders
from omaha_agents.translation import nearest_actions
from omaha_env import ActionMenu, Hand, Layout

RangeStrategy = Callable[[Hand, np.ndarray], tuple[Orders, np.ndarray]]
"""Given a hand and some holdings for its actor: the moves, and their chances by move and holding."""
_HASH_FACTORS = np.random.default_rng(0).integers(2**63, size=4096, dtype=np.uint64) * 2 + 1


def probabilities_from(strategy: RangeStrategy, menu: ActionMenu, layout: Layout, seen: np.ndarray) -> np.ndarray:
    """It is asked once for all observations that differ only in their hole cards. `layout` has no hand features."""
    probabilities = np.zeros((len(seen), menu.size))
    for rows, action, chances in moves_from(strategy, menu, layout, seen):
        probabilities[rows, action] += chances
    return probabilities


def moves_from(
    strategy: RangeStrategy, menu: ActionMenu, layout: Layout, seen: np.ndarray
) -> Iterator[tuple[np.ndarray, int, np.ndarray]]:
    """Each of its moves in each public state: the rows, the nearest action, and those rows' chances."""
    hole = layout.slices["hole"]
    if (wrong := (seen[:, hole] > 0).sum(axis=1) != layout.rules.hole_cards).any():  # kernels would read past tables
        raise ValueError(f"row {wrong.argmax()} is no observation of {layout.rules.name}: its cards make no hand")
    holdings = holdings_in(seen, layout)
    public = np.ascontiguousarray(seen[:, hole.stop :]).view(np.uint32)
    _, firsts, states = np.unique(public @ _HASH_FACTORS[: public.shape[1]], return_index=True, return_inverse=True)
    for state, first in enumerate(firsts):
        hand, rows = layout.view(seen[first]).to_hand(), np.flatnonzero(states == state)
        orders, chances = strategy(hand, holdings[rows])
        for action, chance in zip(nearest_actions(menu, hand, orders), chances, strict=True):
            yield rows, action, chance

"""From a batch of observations to the public states in it, and from moves back to actions."""

from collections.abc import Iterator, Sequence

import numpy as np

from omaha_agents.belief.lines import hand_behind, nearest
from omaha_agents.belief.states import PublicStates
from omaha_env import ActionMenu, Hand, Layout
from omaha_env.kernels import CARDS

_MIXERS = np.random.default_rng(0).integers(2**63, size=4096, dtype=np.uint64) * 2 + 1


def by_public_state(layout: Layout, observations: np.ndarray) -> Iterator[tuple[np.ndarray, Hand]]:
    """Rows that differ only in their hole cards, with their hand. `layout` must have no hand features."""
    public = np.ascontiguousarray(observations[:, layout.slices["hole"].stop :]).view(np.uint32)
    _, groups = np.unique(public @ _MIXERS[: public.shape[1]], return_inverse=True)
    order = np.argsort(groups, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else ():
        yield rows, hand_behind(layout.view(observations[rows[0]]))


def holdings_in(layout: Layout, observations: np.ndarray) -> np.ndarray:
    holdings = (observations[:, layout.slices["hole"]] > 0) @ (1 << np.arange(CARDS))
    held = np.count_nonzero(observations[:, layout.slices["hole"]] > 0, axis=1)
    if (wrong := held != layout.rules.hole_cards).any():  # compiled code would read past its tables
        raise ValueError(f"row {wrong.argmax()} is no observation of {layout.rules.name}: its cards make no hand")
    return holdings


def as_actions(menu: ActionMenu, hand: Hand, orders: Sequence[int], chances: np.ndarray) -> np.ndarray:
    """From chances by order and hand to probabilities by hand and action."""
    legal, (own,) = np.flatnonzero(menu.mask(hand)), PublicStates.of(hand).legal_orders(menu)
    probabilities = np.zeros((chances.shape[1], menu.size))
    for order, chance in zip(orders, chances, strict=True):
        probabilities[:, legal[nearest(order, own)]] += chance
    return probabilities

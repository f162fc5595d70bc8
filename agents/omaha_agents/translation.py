"""Action translation: a move of any amount, as the nearest of those that a menu or a tree has."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from omaha_env import ActionMenu, Hand
from omaha_env.game.dealer import Dealer
from omaha_env.kernels import CALL_ORDER


def nearest(order: int, orders: Sequence[int]) -> int:
    """The place in `orders` of the same move, or of the nearest raise, or else of the check or call."""
    if order in orders:
        return orders.index(order)
    raises = [each for each in orders if each > CALL_ORDER] if order > CALL_ORDER else []
    return orders.index(min(raises, key=lambda each: abs(math.log(each / order)), default=CALL_ORDER))


def nearest_actions(menu: ActionMenu, hand: Hand, orders: Iterable[int]) -> list[int]:
    """The actor's legal action for each of these orders."""
    actions = np.flatnonzero(menu.mask(hand))
    legal = Dealer.of(hand).orders(menu, np.zeros(1, np.int64))[0, actions].tolist()
    return [int(actions[nearest(order, legal)]) for order in orders]


def nearest_columns(orders: np.ndarray, offered: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """For a row of orders at each table: the nearest in chips of those `offered` there that its mask allows."""
    is_unfit = (masks[:, None] == 0) | ((orders[..., None] > CALL_ORDER) & (offered[:, None] <= CALL_ORDER))
    return np.where(is_unfit, np.inf, np.abs(orders[..., None] - offered[:, None])).argmin(axis=2)


def in_nearest_actions(probabilities: np.ndarray, columns: np.ndarray, actions: int) -> np.ndarray:
    """Each probability, added to the action in its place among the `nearest_columns`."""
    cells = np.arange(len(columns))[:, None] * actions + columns
    return np.bincount(cells.ravel(), probabilities.ravel(), len(columns) * actions).reshape(-1, actions)

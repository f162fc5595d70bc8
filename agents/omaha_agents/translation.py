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

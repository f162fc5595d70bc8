"""A hand's betting as orders. Only this module reaches into `Hand` for them."""

import math
from collections.abc import Sequence

from omaha_env import Hand, View
from omaha_env.kernels import CALL_ORDER

Orders = tuple[int, ...]


def line_of(hand: Hand) -> Orders:
    """Every move since the blinds, those of a spot's own line included."""
    return tuple(hand._orders())


def played_on(hand: Hand, line: Sequence[int]) -> Hand:
    """A copy after these moves, which must be legal."""
    return hand.copy()._play_orders(line)


def rewound(hand: Hand, moves: int) -> Hand:
    """A copy as it was after so many moves."""
    return hand._beginning()._play_orders(hand._orders()[:moves])


def hand_behind(view: View) -> Hand:
    """A hand that fits the view, with random cards where it shows none. It must not be changed."""
    return view._hand


def nearest(order: int, orders: Sequence[int]) -> int:
    """The place in `orders` of the same move, or of the nearest raise, or else of the check or call."""
    if order in orders:
        return orders.index(order)
    raises = [each for each in orders if each > CALL_ORDER] if order > CALL_ORDER else []
    return orders.index(min(raises, key=lambda each: abs(math.log(each / order)), default=CALL_ORDER))

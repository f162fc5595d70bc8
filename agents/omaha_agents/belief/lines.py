"""A hand's betting as orders. Only this module reaches into `Hand` for them."""

from collections.abc import Sequence

from omaha_env import Hand, View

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

"""A player's result without the luck of an all-in, as far as that player can know it."""

from omaha_env import View
from omaha_env.kernels import hand_record

_RUNOUTS = 20_000  # all of them, from the flop on


def expected_payoffs(view: View) -> tuple[float, ...]:
    """Of a finished hand: the mean over the boards that could have followed the betting.

    Any card that the viewer did not see could have come, so the figure tells nothing of a folded hand.
    """
    hand = view.to_hand()
    for seat in {*hand.seated} - {view.seat, *view.shown}:
        hand_record(hand)["seats"]["hole"][0, seat] = 0
    return hand.expected_payoffs(_RUNOUTS)

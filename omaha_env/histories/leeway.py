"""Raises that tables allow and our rules do not. The engine can carry out any amount, so a replay may follow them."""

from itertools import pairwise
from typing import NamedTuple

from omaha_env.engine import one_table
from omaha_env.engine.betting import BET
from omaha_env.game.hand import Hand
from omaha_env.game.moves import STREETS
from omaha_env.kernels import hand_record, move_log


class Leeway(NamedTuple):
    """What the actor may raise to at some table or other."""

    price: int
    all_in: int
    cover: int
    """The most that any opponent can match."""
    full: int
    """The least full raise, by our rules."""
    step: int
    """The least that the table lets a raise add to the price."""
    most: int

    def allows(self, chips: int) -> bool:
        """A raise may fall short if no opponent could call more."""
        least = min(self.price + self.step, self.full, self.cover, self.all_in)
        return self.price < chips and least <= chips <= self.most


def leeway_of(hand: Hand, least_bet: int, is_site: bool) -> Leeway:
    """`least_bet` is the table's, which need not be the big blind."""
    price, full_bet, size = (hand_record(hand)[name].item() for name in ("price", "full_bet", "raise_size"))
    all_in = [bet + stack for bet, stack in zip(hand.bets, hand.stacks, strict=True)]
    seat, is_fixed = hand.actor or 0, hand.rules.betting == "fixed-limit"
    limits = {
        "pot-limit": price + max(hand.pot_after_call, size, least_bet),
        "fixed-limit": price + size,
        "no-limit": all_in[seat],
    }
    most = min(limits[hand.rules.betting], all_in[seat])
    full = min((full_bet if is_fixed else price) + size, most)
    cover = max(all_in[other] for other in hand.live if other != seat)
    return Leeway(price, all_in[seat], cover, full, _step(hand, size, size if is_fixed else least_bet, is_site), most)


def _step(hand: Hand, size: int, least_bet: int, is_site: bool) -> int:
    """After a straddle, a short blind or a short raise each site measures in its own way, so any step will do.

    PHH has the usual rule, but does not count a straddle as a raise.
    """
    street, big_blind = STREETS.index(hand.street), hand.rules.big_blind
    posted = 0 if street else max(hand.rewound(0).bets)
    raises = [chips for _, when, kind, chips, _ in move_log(hand) if when == street and kind >= BET]
    steps = [later - earlier for earlier, later in pairwise([0 if street else max(posted, big_blind), *raises])]
    is_irregular = steps[-1] < size if steps else not street and posted != big_blind
    return 1 if is_site and is_irregular else max([least_bet, *steps])


def has_loose_raise(hand: Hand) -> bool:
    """Whether it is the replay of a history that made use of such leeway."""
    if hand.rules.start:
        return False
    table = hand_record(hand.rewound(0))
    turn = one_table.turn(table)
    for order in hand.orders:
        if order > 0 and not turn[3] <= order <= turn[4]:
            return True
        turn = one_table.take_turn(table, order)[1]
    return False

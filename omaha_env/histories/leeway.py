"""Raises that tables allow and our rules do not. The engine can carry out any amount, so a replay may follow them."""

from itertools import islice, takewhile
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
    smallest: int
    """The least by the most lenient rule."""
    most: int
    is_fixed: bool

    def allows(self, chips: int) -> bool:
        """A raise may fall short if no opponent could call more, and a short one may reopen the betting."""
        if not self.price < chips <= self.most:
            return False
        if chips >= min(self.cover, self.all_in):
            return True
        return chips in (self.smallest, self.full, self.most) if self.is_fixed else chips >= self.smallest


def leeway_of(hand: Hand, least_bet: int) -> Leeway:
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
    return Leeway(price, all_in[seat], cover, full, min(_smallest(hand, size, least_bet), full), most, is_fixed)


def _smallest(hand: Hand, size: int, least_bet: int) -> int:
    """Sites may count a straddle as a raise, and may measure from a short raise or from the bet before it."""
    street, is_fixed = STREETS.index(hand.street), hand.rules.betting == "fixed-limit"
    posted = 0 if street else max(hand.rewound(0).bets)
    this_round = takewhile(lambda move: move[1] == street, reversed(move_log(hand)))
    if not (latest := [*islice((chips for _, _, kind, chips, _ in this_round if kind >= BET), 2)]):
        straddled = posted - hand.rules.big_blind
        return posted + (size if is_fixed else min(least_bet, straddled) if straddled > 0 else least_bet)
    last, before = [*latest, 0 if street else max(posted, hand.rules.big_blind)][:2]
    from_before = [before + size] * (last < before + size)
    return min([last + (size if is_fixed else last - before), *from_before])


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

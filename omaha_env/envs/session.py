"""A run of hands in which stacks carry over."""

import numpy as np

from omaha_env.checks import whole_number
from omaha_env.engine import single
from omaha_env.game.hand import Hand, copy_table
from omaha_env.game.house import fixed_stacks
from omaha_env.limits import MAX_CHIPS, MAX_SESSION_HANDS


class Session:
    """Deals up to `hands` hands. A busted player buys in again for the first hand's stack, or else leaves."""

    def __init__(self, hands: int, rebuy: bool) -> None:
        self.hands = whole_number("session_hands", hands, 1, MAX_SESSION_HANDS)
        self.rebuy = rebuy
        self._buy_ins: tuple[int, ...] = ()
        self._hands_left = 0

    def deepest_stack(self, buy_in: int, players: int) -> int:
        """The most chips that one seat can come to hold."""
        rebuys = (self.hands - 1) * (players - 1) if self.rebuy else 0
        if (deepest := buy_in * (players + rebuys)) > MAX_CHIPS:
            raise ValueError(
                f"in this session one stack could grow to {deepest:,} chips, over the limit of {MAX_CHIPS:,}: "
                "use smaller stacks or fewer hands"
            )
        return deepest

    def start(self, first: Hand) -> None:
        self._buy_ins, self._hands_left = first.starting_stacks, self.hands - 1

    def stacks_after(self, finished: Hand) -> list[int]:
        """By seat, with 0 for those who have left."""
        return [stack or self.rebuy * buy_in for stack, buy_in in zip(finished.stacks, self._buy_ins, strict=True)]

    def next_hand(self, finished: Hand) -> Hand | None:
        """None when the hands have run out or one player is left. The blinds may already have finished the hand."""
        stacks = self.stacks_after(finished)
        seated = np.flatnonzero(stacks).tolist()
        if not self._hands_left or len(seated) < 2:
            return None
        self._hands_left -= 1
        table = copy_table(finished._table)
        button = next((seat for seat in seated if seat > finished.button), seated[0])
        single.deal(table, fixed_stacks(stacks), button)
        return Hand._at(finished.rules, table)

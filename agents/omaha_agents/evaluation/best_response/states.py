"""The public states of a batch of heads-up hands, as the exploiter reckons them: in actions and big blinds."""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from omaha_agents.belief.states import PublicStates
from omaha_agents.evaluation.play.contributions import dead_chips
from omaha_env import ActionMenu
from omaha_env.game.dealer import Dealer
from omaha_env.game.house import rake_on
from omaha_env.kernels import NOBODY


class HeadsUpPot(NamedTuple):
    """In big blinds, with a row for each spot. Pairs are by seat."""

    invested: np.ndarray
    to_call: np.ndarray
    at_risk: np.ndarray
    """What each seat has at a showdown if the actor calls and nobody bets again."""
    pot: np.ndarray
    """Their sum."""
    rake: np.ndarray
    """Of that pot, in a hand that sees a flop."""
    behind: np.ndarray
    """What can still be bet after that call."""

    @property
    def prize(self) -> np.ndarray:
        return self.pot - self.rake


class DuelStates(PublicStates):
    def __init__(self, states: PublicStates, menu: ActionMenu, hands: np.ndarray, depth: int, last: np.ndarray) -> None:
        super().__init__(states.dealer, states.boards)
        self.menu, self.hands = menu, hands
        """Which hand of the batch each belongs to."""
        self.depth, self.last = depth, last
        """How many actions have led to them all, and the last of each."""

    @classmethod
    def first(cls, dealt: Dealer, menu: ActionMenu) -> Self:
        """Of the hands that have just been dealt."""
        states = PublicStates.of(dealt)
        return cls(states, menu, states.rows, 0, np.zeros_like(states.rows))

    def take(self, rows: np.ndarray) -> "DuelStates":
        return DuelStates(super().take(rows), self.menu, self.hands[rows], self.depth, self.last[rows])

    def after(self, rows: np.ndarray, actions: np.ndarray) -> "DuelStates":
        children = self.children(rows, self.dealer.orders(self.menu, rows, actions))
        return DuelStates(children, self.menu, self.hands[rows], self.depth + 1, actions)

    def showing(self, boards: np.ndarray) -> "DuelStates":
        return DuelStates(super().showing(boards), self.menu, self.hands, self.depth, self.last)

    @cached_property
    def winners(self) -> np.ndarray:
        """The seat that is left after a fold, or NOBODY."""
        return np.where(self.live == 0b11, NOBODY, self.live >> 1)

    @cached_property
    def masks(self) -> np.ndarray:
        return self.legal_actions(self.menu)

    @cached_property
    def stakes(self) -> HeadsUpPot:
        records, unit, acting = self.dealer.records, self.rules.big_blind, np.flatnonzero(self.actors != NOBODY)
        dead, live, stacks = dead_chips(records, 2), *(records["seats"][name][:, :2] for name in ("invested", "stack"))
        owed = np.zeros_like(live)
        owed[acting, self.actors[acting]] = self.dealer.prices(acting)[:, 0]
        at_risk = (live + owed).min(axis=1, keepdims=True) + dead
        rake, behind = rake_on(self.rules, at_risk.sum(axis=1)), (stacks - owed).min(axis=1)
        chips = live + dead, owed.sum(axis=1), at_risk, at_risk.sum(axis=1), rake, behind
        return HeadsUpPot(*(amounts / unit for amounts in chips))

    @cached_property
    def raise_sizes(self) -> np.ndarray:
        """In big blinds, what each of the menu's raises would give the other seat to call. It is 0 if illegal."""
        amounts = self.dealer.orders(self.menu, self.rows) - self.dealer.records["price"][:, None]
        sizes = np.minimum(amounts / self.rules.big_blind, self.stakes.behind[:, None]) * self.masks
        return sizes[:, ActionMenu.LEAST :]

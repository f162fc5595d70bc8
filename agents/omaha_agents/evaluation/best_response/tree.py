"""Points in the betting of heads-up hands, without hidden cards. This is all that a best response sees of a table."""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from omaha_agents.evaluation.play.contributions import dead_chips
from omaha_env import ActionMenu, Layout
from omaha_env.game.dealer import Dealer
from omaha_env.game.house import rake_on
from omaha_env.kernels import BOARD_CARDS, NOBODY

FACE_DOWN = -1
_BOARD_FIELDS = ("flop", "flop", "flop", "turn", "river")


class Stakes(NamedTuple):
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


class Spots:
    """Each array has a row for each spot. The engine works them out on tables whose cards belong to no deal."""

    def __init__(
        self, dealer: Dealer, menu: ActionMenu, hands: np.ndarray, boards: np.ndarray, depth: int, last: np.ndarray
    ) -> None:
        self._dealer, self.rules, self.menu, self.rows = dealer, dealer.rules, menu, np.arange(len(hands))
        self.hands = hands
        """Which hand of the batch each belongs to."""
        self.boards = boards
        """The five cards, as far as they have been shown."""
        self.depth, self.last = depth, last
        """How many actions have led to them all, and the last of each."""
        self.actors, self.streets, self.buttons, self.face_up, self.live = (
            dealer.records[name].astype(np.int64) for name in ("actor", "street", "button", "face_up", "live")
        )

    @classmethod
    def first(cls, dealt: Dealer, menu: ActionMenu) -> Self:
        """Of the hands that have just been dealt."""
        hands = np.arange(len(dealt.records))
        blank = dealt.copy(hands)
        blank.records["key"] = blank.records["seats"]["hole"] = 0
        blank.records["board"] = np.arange(BOARD_CARDS)
        return cls(blank, menu, hands, shown_boards(dealt, hands), 0, np.zeros_like(hands))

    def take(self, rows: np.ndarray) -> "Spots":
        dealer = self._dealer.copy(rows)
        return Spots(dealer, self.menu, self.hands[rows], self.boards[rows], self.depth, self.last[rows])

    def after(self, rows: np.ndarray, actions: np.ndarray) -> "Spots":
        """Where an action at each of these spots leads. No new card is shown yet."""
        dealer, every = self._dealer.copy(rows), np.arange(len(rows))
        dealer.play(every, dealer.orders(self.menu, every, actions))
        return Spots(dealer, self.menu, self.hands[rows], self.boards[rows], self.depth + 1, actions)

    def showing(self, boards: np.ndarray) -> "Spots":
        return Spots(self._dealer, self.menu, self.hands, boards, self.depth, self.last)

    @cached_property
    def winners(self) -> np.ndarray:
        """The seat that is left after a fold, or NOBODY."""
        return np.where(self.live == 0b11, NOBODY, self.live >> 1)

    @cached_property
    def masks(self) -> np.ndarray:
        return self._dealer.masks(self.menu, self.rows)

    @cached_property
    def board_parts(self) -> np.ndarray:
        """The flop, the turn and the river as bit sets."""
        return np.add.reduceat((self.boards >= 0) << np.maximum(self.boards, 0), [0, 3, 4], axis=1)

    @cached_property
    def board_sets(self) -> np.ndarray:
        return self.board_parts.sum(axis=1)

    @cached_property
    def stakes(self) -> Stakes:
        records, unit, acting = self._dealer.records, self.rules.big_blind, np.flatnonzero(self.actors != NOBODY)
        dead, live, stacks = dead_chips(records, 2), *(records["seats"][name][:, :2] for name in ("invested", "stack"))
        owed = np.zeros_like(live)
        owed[acting, self.actors[acting]] = self._dealer.prices(acting)[:, 0]
        at_risk = (live + owed).min(axis=1, keepdims=True) + dead
        rake, behind = rake_on(self.rules, at_risk.sum(axis=1)), (stacks - owed).min(axis=1)
        chips = live + dead, owed.sum(axis=1), at_risk, at_risk.sum(axis=1), rake, behind
        return Stakes(*(amounts / unit for amounts in chips))

    def raises_on(self, streets: np.ndarray) -> np.ndarray:
        """How many bets and raises there have been."""
        return self._dealer.records["raises"][self.rows, :2, streets].sum(axis=1, dtype=np.int64)

    @cached_property
    def raise_sizes(self) -> np.ndarray:
        """In big blinds, what each of the menu's raises would give the other seat to call. It is 0 if illegal."""
        amounts = self._dealer.orders(self.menu, self.rows) - self._dealer.records["price"][:, None]
        sizes = np.minimum(amounts / self.rules.big_blind, self.stakes.behind[:, None]) * self.masks
        return sizes[:, ActionMenu.LEAST :]

    def views(self, layout: Layout) -> np.ndarray:
        """The actors' observations, with no hole cards."""
        views, fields = self._dealer.observe(layout, self.rows, self.actors), layout.slices
        places = [*enumerate(_BOARD_FIELDS), *[(0, "exposed")] * ("exposed" in fields)]
        for _, field in places:
            views[:, fields[field]] = 0
        for place, field in places:
            rows = np.flatnonzero(self.boards[:, place] != FACE_DOWN)
            views[rows, fields[field].start + self.boards[rows, place]] = 1
        return views


def shown_boards(dealer: Dealer, rows: np.ndarray) -> np.ndarray:
    boards, face_up = dealer.records["board"][rows].astype(np.int64), dealer.records["face_up"][rows]
    return np.where(np.arange(BOARD_CARDS) < face_up[:, None], boards, FACE_DOWN)

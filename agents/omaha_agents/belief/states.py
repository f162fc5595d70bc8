"""Points in the betting, with all that the whole table knows of them and no hidden card."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from omaha_agents.belief.cards import card_sets
from omaha_agents.belief.kernels.payoffs import write_payoffs
from omaha_agents.translation import in_nearest_actions, nearest_columns
from omaha_env import ActionMenu, Hand, Layout, Rules
from omaha_env.forks import cached_property
from omaha_env.game.dealer import Dealer
from omaha_env.game.opening import opening_orders
from omaha_env.kernels import BOARD_CARDS, FOLD_ORDER, hand_record

Orders = tuple[int, ...]
FACE_DOWN = -1
NO_ORDER = FOLD_ORDER - 1
_BOARD_FIELDS = ("flop", "flop", "flop", "turn", "river")


def _field(name: str) -> "cached_property[np.ndarray]":
    return cached_property(lambda states: states.dealer.records[name].astype(np.int64))


@dataclass(frozen=True, eq=False)
class PublicStates:
    """A batch of them, at any number of seats. Each array has a row for each state, and none ever changes.

    The engine plays them on the tables of `dealer`, whose cards belong to no deal.

    >>> states = PublicStates.of(Hand("plo", seed=0)).following([(6,), (6, 18)])
    >>> states.actors.tolist(), states.prices[:, 0].tolist()
    ([0, 1], [4, 12])
    """

    dealer: Dealer
    boards: np.ndarray
    """The five cards, each FACE_DOWN until it has been shown."""

    actors, streets, buttons, face_up, live = map(_field, ("actor", "street", "button", "face_up", "live"))
    """The actor is NOBODY once the hand is over. `face_up` counts board cards, and `live` is a set of seats."""

    @staticmethod
    def of(source: Hand | Sequence[Hand] | Dealer) -> "PublicStates":
        """Where a hand stands, or each of several hands of one game, or each of a dealer's."""
        if isinstance(source, Dealer):
            dealer = source.copy(np.arange(len(source.records)))
        else:
            hands = [source] if isinstance(source, Hand) else source
            dealer = Dealer.of(hands[0]).copy(np.zeros(len(hands), np.int64))
            for row in range(1, len(hands)):
                dealer.seat(row, hands[row])
        boards = shown_boards(dealer, np.arange(len(dealer.records)))
        dealer.records["key"] = dealer.records["seats"]["hole"] = 0
        dealer.records["board"] = np.arange(BOARD_CARDS)
        return PublicStates(dealer, boards)

    @staticmethod
    @lru_cache(4)
    def first(rules: Rules) -> "PublicStates":
        """Where a game's hands begin, by the seat of the button."""
        return PublicStates.of([Hand(rules, seed=0, button=seat) for seat in range(rules.players)])

    @staticmethod
    def before_moves(hand: Hand) -> "PublicStates":
        """Where each of its moves was made, but for those of a spot's own line."""
        line = hand.orders[(first := len(opening_orders(hand.rules))) :]
        states = PublicStates.of(hand.rewound(first)).following([line[:made] for made in range(len(line))])
        return states.showing(PublicStates.of(hand).boards)

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, dealer=self.dealer.copy(rows), boards=self.boards[rows])

    def children(self, rows: np.ndarray, orders: np.ndarray) -> Self:
        """Where a legal order in each of these states leads. No new card is shown yet."""
        children = self.take(rows)
        children.dealer.play(children.rows, orders)
        return children

    def following(self, lines: Sequence[Orders]) -> Self:
        """Likewise, where each of these lines leads from the first state."""
        return self.played(np.zeros(len(lines), np.int64), itertools.zip_longest(*lines, fillvalue=NO_ORDER))

    def played(self, rows: np.ndarray, turns: Iterable[ArrayLike]) -> Self:
        """Likewise from these states, where each turn has an order or NO_ORDER for each of them."""
        ends = self.take(rows.astype(np.int64))
        for orders in map(np.asarray, turns):
            ends.dealer.play(moving := np.flatnonzero(orders != NO_ORDER), orders[moving])
        return ends

    def showing(self, boards: np.ndarray) -> Self:
        """With as much of these boards as each state has come to."""
        return replace(self, boards=_face_up(boards, self.face_up))

    @property
    def rules(self) -> Rules:
        return self.dealer.rules

    @cached_property
    def rows(self) -> np.ndarray:
        return np.arange(len(self.boards))

    @cached_property
    def board_parts(self) -> np.ndarray:
        """The flop, the turn and the river as bit sets."""
        return np.add.reduceat((self.boards >= 0) << np.maximum(self.boards, 0), [0, 3, 4], axis=1)

    @cached_property
    def board_sets(self) -> np.ndarray:
        return card_sets(self.boards)

    @cached_property
    def prices(self) -> np.ndarray:
        """The actor's chips to call, and its least and most raise. Every state must have an actor."""
        return self.dealer.prices(self.rows)

    def raises_on(self, streets: np.ndarray) -> np.ndarray:
        """How many bets and raises there have been."""
        return self.dealer.records["raises"][self.rows, :, streets].sum(axis=1, dtype=np.int64)

    def legal_actions(self, menu: ActionMenu) -> np.ndarray:
        """As masks."""
        return self.dealer.masks(menu, self.rows)

    def legal_orders(self, menu: ActionMenu) -> list[list[int]]:
        """What the legal actions mean, from the fold up."""
        orders, masks = self.dealer.orders(menu, self.rows), self.legal_actions(menu) > 0
        return [own[mask].tolist() for own, mask in zip(orders, masks, strict=True)]

    def nearest_actions(self, menu: ActionMenu, orders: np.ndarray) -> np.ndarray:
        """The legal action for each of a row of orders in each state."""
        return nearest_columns(orders, self.dealer.orders(menu, self.rows), self.legal_actions(menu))

    def translated(self, chances: np.ndarray, places: np.ndarray, menu: ActionMenu, into: ActionMenu) -> np.ndarray:
        """Rows of chances of one menu's actions, each in the state at its place, as those of another menu's."""
        if menu == into:
            return chances
        columns = self.nearest_actions(into, self.dealer.orders(menu, self.rows))
        return in_nearest_actions(chances, columns[places], into.size)

    def observations(self, layout: Layout) -> np.ndarray:
        """The actors', with no hole cards."""
        observations, fields = self.dealer.observe(layout, self.rows, self.actors), layout.slices
        places = [*enumerate(_BOARD_FIELDS), *[(0, "exposed")] * ("exposed" in fields)]
        for _, field in places:
            observations[:, fields[field]] = 0
        for place, field in places:
            rows = np.flatnonzero(self.boards[:, place] != FACE_DOWN)
            observations[rows, fields[field].start + self.boards[rows, place]] = 1
        return observations

    def hand(self, row: int) -> Hand:
        """One state as a hand in which nobody has any cards."""
        hand_record(hand := self.dealer.hand_at(row))["board"] = np.maximum(self.boards[row], 0)
        return hand

    def payoffs(self, highs: np.ndarray, lows: np.ndarray) -> np.ndarray:
        """By half, seat, finished state and ranking: net chips with the high halves, and what the low halves add.

        A *ranking* is a row of `highs` and of `lows`, with a value for each seat's hand. Larger wins, and a low of 0 is
        none. Side pots, odd chips and the rake are the engine's.
        """
        payoffs = np.empty((2, self.rules.players, len(self.rows), len(highs)))
        write_payoffs(self.dealer.records, highs, lows, payoffs)
        return payoffs


def shown_boards(dealer: Dealer, rows: np.ndarray) -> np.ndarray:
    return _face_up(dealer.records["board"][rows].astype(np.int64), dealer.records["face_up"][rows])


def _face_up(boards: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return np.where(np.arange(BOARD_CARDS) < counts[:, None], boards, FACE_DOWN)

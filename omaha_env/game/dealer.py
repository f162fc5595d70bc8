"""Many tables played by amounts, and seen through any menu and layout. This is how unlike agents share them.

Only `checked_rows` and `checked_actions` check their input. `rows` are int64 table numbers, and an *order* is
FOLD_ORDER, CALL_ORDER or the amount to raise to.
"""

import copy
from typing import Any, Self

import numpy as np

from omaha_env.checks import whole_numbers
from omaha_env.engine import many_tables, one_table
from omaha_env.engine.compiling.thread_pool import ThreadPool
from omaha_env.engine.features.observing import MEMO, NO_MEMOS
from omaha_env.engine.state import NOBODY, TABLE, as_bytes
from omaha_env.engine.turns import TURNS
from omaha_env.game.actions import ActionMenu
from omaha_env.game.buffers import BufferPool
from omaha_env.game.hand import Hand, hand_at
from omaha_env.game.observation import Layout
from omaha_env.game.opening import opening_of, opening_orders
from omaha_env.game.options import fixed_stacks
from omaha_env.game.rules import Rules
from omaha_env.game.sessions import Sessions
from omaha_env.game.state import LACKS_MOVES, copy_table
from omaha_env.game.structure import empty_tables
from omaha_env.pickling import OwnsArrays

# Ctrl-C is noticed only between compiled calls, so one call takes at most so many tables, and ranks so many hands.
_TABLES_PER_CALL, _RANKINGS_PER_CALL = 2**16, 2**22


class Dealer(OwnsArrays):
    """With `keep_moves`, `hand_at` gives a hand's whole history. All but a plain layout need that or `keep_turns`."""

    threads: ThreadPool | None = None
    """For the hand features."""
    sessions: Sessions | None = None
    is_ready = False
    """Whether hands have been dealt, and no step has been cut short since."""

    def __init__(
        self, rules: Rules, count: int, options: np.ndarray, keep_moves: bool = False, keep_turns: bool = False
    ) -> None:
        self.rules, self.options, self.records = rules, options, empty_tables(rules, count)
        self.keeps_moves = keep_moves or rules.start is not None
        self.turns = np.zeros(count * (self.keeps_moves or keep_turns), TURNS)
        self._log = np.zeros((count, 0), np.int64)
        self._logged = np.zeros(count, np.int32)
        self.buffers, self._memos = BufferPool(), NO_MEMOS

    @classmethod
    def of(cls, hand: Hand) -> Self:
        """With a copy of one hand, which pays chips."""
        options = fixed_stacks(hand.rules, hand.starting_stacks)
        options["reward_unit"] = 1
        dealer = cls(hand.rules, 1, options, keep_moves=hand.has_all_moves, keep_turns=hand._taken_turns is not None)
        dealer.seat(0, hand)
        return dealer

    def keep_moves(self) -> None:
        """From the next deal on."""
        self.keeps_moves, self.turns = True, np.zeros(len(self.records), TURNS)

    # Dealing and playing

    def seed(self, rows: np.ndarray, seed: int, first_button: int = NOBODY) -> None:
        """Put these tables just before the first hands of their streams. By default the seed places the buttons."""
        many_tables.seed(self.records, rows, seed, first_button)

    def deal(self, rows: np.ndarray) -> None:
        """Move the button on, and deal a hand in which somebody has a decision."""
        many_tables.deal(self.records, self.options, rows)
        self.begin(rows)
        if self.sessions:
            self.sessions.start(self.records, rows)
        self.is_ready = True

    def begin(self, rows: np.ndarray) -> None:
        """Take up hands that have just been dealt, and in a spot play its line."""
        if len(self.turns):
            self._logged[rows] = as_bytes(self.turns)[rows] = 0
        if self.rules.start:
            opening = opening_of(self.rules)
            opening.deal(self.records, rows)
            for order in opening.orders:
                many_tables.play_orders(self.records, self.turns, rows, np.full(len(rows), order), np.empty_like(rows))

    def restack(self, rows: np.ndarray, stacks: np.ndarray) -> None:
        """Give hands that have just been dealt other stacks. The blinds may then finish them."""
        many_tables.restack(self.records, self.rules._forced, rows, stacks)

    def seat(self, row: int, hand: Hand) -> None:
        """Put a copy of `hand` on a table."""
        as_bytes(self.records)[row] = as_bytes(hand._table)[0]
        if len(self.turns):
            as_bytes(self.turns)[row] = as_bytes(hand._turns())[0]
        if self.keeps_moves:
            orders = hand.orders[len(opening_orders(self.rules)) :]
            self._make_room(len(orders))
            self._log[row, : len(orders)], self._logged[row] = orders, len(orders)

    def play(self, rows: np.ndarray, orders: np.ndarray) -> np.ndarray:
        """Returns who acts next at each table, which is NOBODY where the hand is over."""
        actors = np.empty(len(rows), np.int64)
        many_tables.play_orders(self.records, self.turns, rows, orders, actors)
        if self.keeps_moves and len(rows):
            places = self._logged[rows]
            self._make_room(places.max() + 1)
            self._log[rows, places], self._logged[rows] = orders, places + 1
        return actors

    # Checking

    def checked_rows(self, indices: Any) -> np.ndarray:
        rows, count = whole_numbers("indices", indices), len(self.records)
        if len(rows) and (rows[0] < 0 or rows[-1] >= count or (rows[1:] <= rows[:-1]).any()):
            raise ValueError(f"indices must be table numbers from 0 to {count - 1}, in rising order, each once")
        return rows

    def checked_actions(self, menu: ActionMenu, masks: np.ndarray, rows: np.ndarray, actions: Any) -> np.ndarray:
        """`masks` are those of all the tables."""
        actions = whole_numbers("actions", actions, len(rows))
        if (place := many_tables.first_illegal.call(masks, rows, actions)) >= 0:
            try:
                menu.move(self.hand_at(rows[place]), actions[place])
            except ValueError as error:
                raise ValueError(f"table {rows[place]}: {error}") from None
        return actions

    # Looking

    def actors(self, rows: np.ndarray) -> np.ndarray:
        return self.records["actor"][rows].astype(np.int64)

    def prices(self, rows: np.ndarray) -> np.ndarray:
        """A row for each actor: the chips to call, and the least and the most raise, which are 0 if there is none."""
        prices = np.empty((len(rows), 3), np.int64)
        many_tables.list_prices(self.records, rows, prices)
        return prices

    def observe(self, layout: Layout, rows: np.ndarray, seats: np.ndarray, remember: bool = True) -> np.ndarray:
        """Zeros where the seat is NOBODY. To `remember` the hand features changes the dealer, as a move does."""
        if not layout.plain and not len(self.turns):
            raise ValueError(LACKS_MOVES)
        observations = np.zeros((len(rows), layout.size), np.float32)
        many_tables.observe(self.records, self.turns, layout._offsets, rows, seats, observations)
        if not (remember and layout.features):
            return layout._with_features(observations, self.threads)
        owners = np.where(seats == NOBODY, NOBODY, rows * self.rules.players + seats)
        return layout._with_features(observations, self.threads, self.memos(layout), owners)

    def memos(self, layout: Layout) -> np.ndarray:
        """One for each seat of each table, from the first layout with hand features on."""
        if layout.features and not len(self._memos):
            self._memos = np.zeros(len(self.records) * self.rules.players, MEMO)
        return self._memos

    def masks(self, menu: ActionMenu, rows: np.ndarray) -> np.ndarray:
        """An exact menu must reach the deepest stack."""
        masks = np.zeros((len(rows), menu.size), np.int8)
        many_tables.mask(self.records, menu._record, rows, masks)
        return masks

    def orders(self, menu: ActionMenu, rows: np.ndarray, actions: np.ndarray | None = None) -> np.ndarray:
        """What an action at each table means, or a row for each table with what all the menu's actions mean."""
        asked = np.tile(np.arange(menu.size), (len(rows), 1)) if actions is None else actions.reshape(-1, 1)
        orders = np.empty(asked.shape, np.int64)
        many_tables.orders_of(self.records, menu._record, rows, asked, orders)
        return orders if actions is None else orders.reshape(-1)

    def payoffs(self, rows: np.ndarray, runouts: int | None = None) -> np.ndarray:
        """By seat and in the options' unit, if nobody bets again. By default they decide the `runouts` too."""
        runouts = self.options["runouts"].item() if runouts is None else runouts
        payoffs, unit = np.empty((len(rows), self.rules.players)), self.options["reward_unit"].item()
        for first in range(0, len(rows), size := self.tables_per_call(runouts)):
            many_tables.payoffs(self.records, rows[first : first + size], runouts, unit, payoffs[first : first + size])
        return payoffs

    def tables_per_call(self, runouts: int) -> int:
        return min(_TABLES_PER_CALL, _RANKINGS_PER_CALL // (max(runouts, 1) * self.rules.players))

    # Copies

    def hand_at(self, row: int) -> Hand:
        if self.keeps_moves:
            return self.hand_after(row, self._log[row, : self._logged[row]].tolist())
        hand = hand_at(self.rules, copy_table(self.records[row : row + 1]), [])
        if hand._field("acted") or hand._field("street"):
            hand._taken_at = copy_table(hand._table)
            hand._taken_turns = self.turns[row : row + 1].tobytes() or None
        return hand

    def hand_after(self, row: int, orders: list[int]) -> Hand:
        """The hand at a table as it was dealt or as its spot starts, after these moves."""
        table = copy_table(self.records[row : row + 1])
        one_table.restart(table, self.rules._forced)
        return hand_at(self.rules, table, [])._replay([*opening_orders(self.rules), *orders])

    def copy(self, rows: np.ndarray) -> Self:
        twin = copy.copy(self)
        twin.records = as_bytes(self.records).take(rows, axis=0).view(TABLE)[:, 0]
        twin.turns = as_bytes(self.turns).take(rows, axis=0).view(TURNS)[:, 0] if len(self.turns) else self.turns
        twin.buffers, twin._memos = BufferPool(), NO_MEMOS
        twin._log, twin._logged = self._log[rows], self._logged[rows]
        twin.sessions = self.sessions and self.sessions.copy(rows)
        return twin

    def _make_room(self, moves: int) -> None:
        if moves > self._log.shape[1]:
            self._log = np.pad(self._log, ((0, 0), (0, moves)))


def first_illegal(masks: np.ndarray, actions: np.ndarray) -> int:
    """The first row whose action its mask forbids, or -1."""
    return many_tables.first_illegal.call(masks, np.arange(len(masks), dtype=np.int64), actions)

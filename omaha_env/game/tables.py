"""Many tables, stepped in one compiled call."""

import copy
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Self

import numpy as np

from omaha_env.checks import as_list, flag, seed_number, whole_number, whole_numbers
from omaha_env.engine import many_tables
from omaha_env.engine.bits import CARDS
from omaha_env.engine.compiling.thread_pool import ThreadPool
from omaha_env.game.actions import ActionMenu
from omaha_env.game.dealer import Dealer
from omaha_env.game.hand import Hand
from omaha_env.game.observation import VERSION, Layout
from omaha_env.game.options import DEFAULT_RUNOUTS, deepest_stack, table_options
from omaha_env.game.rules import Game, changed_rules
from omaha_env.game.sessions import Sessions
from omaha_env.limits import MAX_MASK_CELLS, MAX_RUNOUTS, MAX_TABLES, MAX_THREADS
from omaha_env.pickling import SameRelease

SHARED_OPTIONS = (
    *("version", "plain", "pot_fractions", "exact", "features", "reward", "all_in_ev", "runouts", "stack_range"),
    *("session_hands", "rebuy", "carry_stacks"),
)
"""Those that every view of the game takes."""
_TABLES_PER_THREAD = 32
_INT8, _INT64, _BOOL = map(np.dtype, ("int8", "int64", "bool"))  # helper threads wait while NumPy looks a type up


class Step(NamedTuple):
    """A row for each table that was stepped. The arrays are new each time, so they can be kept."""

    observation: np.ndarray
    """float32: what the actor sees."""
    action_mask: np.ndarray
    """int8: the actor's legal actions."""
    actor: np.ndarray
    """The seat to act. Without `auto_reset` it is -1 at a finished hand, whose observation and mask are zeros."""
    reward: np.ndarray
    """float64, tables by seats: the result of any hands that this step finished."""
    done: np.ndarray
    """Whether this step finished an episode, which is a hand, or with `session_hands` a session."""


class Tables(SameRelease):
    """`count` independent tables of one game. A finished hand is redealt within the same step, with the button moved.

    Each table's cards come from `seed`, its index and the hand's number, whatever is played and however many
    `threads` run. Without a seed they are new each time. With `auto_reset=False` a finished hand waits for `reset`.
    With `keep_moves`, `hand_at` has the moves so far. The other options are those of `env`.

    >>> tables = Tables("plo", 1024)
    >>> step = tables.reset()
    >>> step = tables.step(np.zeros(1024, int))  # every button folds
    >>> sorted(step.reward[0].tolist())
    [-0.5, 0.5]
    """

    def __init__(
        self,
        rules: Game,
        count: int,
        seed: int | None = None,
        threads: int = 1,
        *,
        version: int = VERSION,
        plain: bool = False,
        pot_fractions: Sequence[float] | None = None,
        exact: bool = False,
        features: bool | None = None,
        reward: str = "big_blinds",
        all_in_ev: bool = False,
        runouts: int = DEFAULT_RUNOUTS,
        stack_range: tuple[int, int] | None = None,
        session_hands: int | None = None,
        rebuy: bool = True,
        carry_stacks: bool = True,
        auto_reset: bool = True,
        keep_moves: bool = False,
        **changes: Any,
    ) -> None:
        self.rules = rules = changed_rules(rules, changes, (*SHARED_OPTIONS, "auto_reset", "keep_moves"))
        self._threads = ThreadPool(whole_number("threads", threads, 1, MAX_THREADS))
        options = table_options(rules, stack_range, reward, all_in_ev, runouts)
        options["auto_reset"] = self._auto_reset = flag("auto_reset", auto_reset)
        self.layout = Layout(rules, features, version, plain)
        self.version, count = self.layout.version, whole_number("the number of tables", count, 1, MAX_TABLES)
        self.sessions, deepest = None, deepest_stack(options)
        if session_hands is not None:
            self.sessions = Sessions(rules, count, session_hands, rebuy, carry_stacks)
            deepest = self.sessions.deepest_stack(deepest)
        self.menu = ActionMenu(rules, pot_fractions, exact, deepest)
        self._resize(count)
        self.dealer = Dealer(rules, count, options, flag("keep_moves", keep_moves), not self.layout.plain)
        self._tables_per_call = self.dealer.tables_per_call(options["runouts"].item())
        self._legal = np.zeros((count, self.menu.size), np.int8)
        self.dealer.threads, self.dealer.sessions = self._threads, self.sessions
        self.dealer.seed(self._all, seed_number(seed))

    def __len__(self) -> int:
        return self.count

    def reset(self, seed: int | None = None, indices: Any = None) -> Step:
        """Start the next episode at every table, or at those in `indices`. A `seed` starts all the streams again."""
        if seed is not None and indices is not None:
            raise ValueError("a seed restarts every table, so it cannot be given with indices")
        chosen = self._all if indices is None else self._chosen(indices)
        with self._alone():
            if seed is not None:
                self.dealer.seed(chosen, seed_number(seed))
            if self._steps_in_one_pass:
                return self._advance(chosen, np.full(len(chosen), many_tables.NEW_HAND, np.int64))
            self.dealer.deal(chosen)
            return self._standing(chosen)

    def step(self, actions: Any, indices: Any = None) -> Step:
        """Take an action at every table, or at those in `indices`, which must rise.

        If any action is illegal, this raises ValueError and no table changes.
        """
        with self._alone():
            chosen = self._chosen(indices)
            actions = self.dealer.checked_actions(self.menu, self._legal, chosen, actions)
            return self._advance(chosen, actions) if self._steps_in_one_pass else self._play(chosen, actions)

    def observe(self, seats: Any, indices: Any = None) -> np.ndarray:
        """What one seat sees at every table, or at those in `indices`, whether or not it is to act."""
        chosen = self._chosen(indices)
        seats = whole_numbers("seats", seats, len(chosen))
        if ((seats < 0) | (seats >= self.rules.players)).any():
            raise ValueError(f"seats must be from 0 to {self.rules.players - 1}")
        return self.dealer.observe(self.layout, chosen, seats, remember=False)

    def state(self, indices: Any = None) -> np.ndarray:
        """The full view for centralised critics, a row for each table: seat 0's observation, then the others' cards."""
        chosen = self._chosen(indices)
        holes = self.dealer.records["seats"]["hole"][chosen, 1 : self.rules.players].astype("<i8")
        cards = np.unpackbits(holes[..., None].view(np.uint8), axis=2, count=CARDS, bitorder="little")
        seen = self.dealer.observe(self.layout, chosen, np.zeros(len(chosen), np.int64), remember=False)
        return np.concatenate([seen, cards.reshape(len(chosen), self.layout.state_size - self.layout.size)], axis=1)

    def current(self, indices: Any = None) -> Step:
        """The tables as they stand, in the form of a step that has paid nothing. `done` marks a hand that waits."""
        return self._standing(self._chosen(indices), remember=False)

    @property
    def hands_played(self) -> np.ndarray:
        """At each table, the hands of its session that came before the current one."""
        return self.sessions.played.copy() if self.sessions else np.zeros(self.count, np.int64)

    def expected_payoffs(self, indices: Any = None, runouts: int = DEFAULT_RUNOUTS) -> np.ndarray:
        """`Hand.expected_payoffs` for every table, or for those in `indices`, in the unit of rewards."""
        return self.dealer.payoffs(self._chosen(indices), whole_number("runouts", runouts, 1, MAX_RUNOUTS))

    def hand_at(self, index: int) -> Hand:
        """A copy of the hand at one table as it stands. Without `keep_moves`, its history begins here."""
        return self.dealer.hand_at(self._index(index))

    def deal_at(self, index: int) -> Hand:
        """The current hand at one table as it was dealt, before anyone acted. `menu.play` replays actions in it."""
        return self.dealer.hand_after(self._index(index), [])

    def copy(self, indices: Any = None) -> Self:
        """New tables with copies of these rows, in any order and as often as wanted. Copies get the same cards."""
        self._check_started()
        rows = self._all if indices is None else whole_numbers("indices", indices)
        if len(rows) and not 0 <= rows.min() <= rows.max() < self.count:
            raise ValueError(f"indices must be table numbers from 0 to {self.count - 1}")
        twin = copy.copy(self)
        twin._resize(len(rows))
        twin.dealer, twin._legal = self.dealer.copy(rows), self._legal[rows]
        twin.sessions = twin.dealer.sessions
        twin._threads = twin.dealer.threads = ThreadPool(self._threads.threads)
        return twin

    @classmethod
    def from_hands(cls, hands: Sequence[Hand], threads: int = 1, **options: Any) -> Self:
        """A table for each of these hands, which goes on from where it stands; `current()` gives the first step.

        Their rules may differ only in stacks. Later hands have the first one's rules, and each hand's own seed.
        """
        if not (hands := as_list(hands) or []) or not all(isinstance(hand, Hand) for hand in hands):
            raise ValueError("hands must be a list of at least one Hand")
        if "seed" in options:
            raise ValueError("each hand brings its own seed, so from_hands takes none")
        tables = cls(hands[0].rules, len(hands), threads=threads, **options)
        for row, hand in enumerate(hands):
            if other := sorted(tables.rules.differences(hand.rules).keys() - {"stacks"}):
                raise ValueError(f"hand {row} differs from the first in {', '.join(other)}")
            if hand.is_over and tables._auto_reset:
                raise ValueError(f"hand {row} is over, so nobody can act; with auto_reset=False it waits for reset")
            if tables.menu.exact and max(hand.starting_stacks) > deepest_stack(tables.dealer.options):
                raise ValueError(f"hand {row} has a stack beyond the menu's {tables.menu.size} exact actions")
            if tables.dealer.keeps_moves and not hand.has_all_moves:
                raise ValueError(f"hand {row} lacks its first moves, so they cannot be kept")
            tables.dealer.seat(row, hand)
            tables._legal[row] = tables.menu.mask(hand)
        if tables.sessions:
            tables.sessions.start(tables.dealer.records, tables._all)
        tables.dealer.is_ready = True
        return tables

    def _resize(self, count: int) -> None:
        self.count = whole_number("the number of tables", count, 1, MAX_TABLES)
        if self.count * self.menu.size > MAX_MASK_CELLS:
            raise ValueError(
                f"{self.count:,} tables of {self.menu.size:,} actions pass the limit of {MAX_MASK_CELLS:,} mask entries"
            )
        self._all = np.arange(self.count, dtype=np.int64)

    def _check_started(self) -> None:
        if not self.dealer.is_ready:
            raise ValueError("no hands have been dealt yet, or a step was interrupted: call reset() first")

    def _index(self, index: int) -> int:
        self._check_started()
        return whole_number("index", index, 0, self.count - 1)

    def _chosen(self, indices: Any) -> np.ndarray:
        self._check_started()
        return self._all if indices is None else self.dealer.checked_rows(indices)

    def _standing(self, chosen: np.ndarray, remember: bool = True) -> Step:
        actors, self._legal[chosen] = self.dealer.actors(chosen), self.dealer.masks(self.menu, chosen)
        observations = self.dealer.observe(self.layout, chosen, actors, remember)
        return Step(observations, self._legal[chosen], actors, np.zeros((len(chosen), self.rules.players)), actors < 0)

    def _play(self, chosen: np.ndarray, actions: np.ndarray) -> Step:
        """A step in several passes, for tables that keep more than the engine does."""
        dealer, rewards, done = self.dealer, np.zeros((len(chosen), self.rules.players)), np.zeros(len(chosen), bool)
        self.dealer.is_ready = False  # and so it stays after Ctrl-C
        over = np.flatnonzero(dealer.play(chosen, dealer.orders(self.menu, chosen, actions)) < 0)
        while len(over):
            rewards[over] += dealer.payoffs(chosen[over])
            done[over] = ~self.sessions.deal_on(dealer.records, chosen[over]) if self.sessions else True
            over = over[~done[over]]
            dealer.begin(chosen[over])
            over = over[dealer.actors(chosen[over]) < 0]
        self.dealer.deal(chosen[done & self._auto_reset])
        return self._standing(chosen)._replace(reward=rewards, done=done)

    @property
    def _steps_in_one_pass(self) -> bool:
        return not (self.sessions or self.dealer.keeps_moves)

    def _advance(self, chosen: np.ndarray, actions: np.ndarray) -> Step:
        """A step in one compiled call."""
        rows, dealer = len(chosen), self.dealer
        outputs = (
            dealer.buffers.empty(rows, self.layout.size),
            np.empty((rows, self.menu.size), _INT8),
            np.empty(rows, _INT64),
            np.empty((rows, self.rules.players)),
            np.empty(rows, _BOOL),
        )
        seeing = self.layout._offsets, self.layout._source, dealer.memos(self.layout)
        setup = dealer.records, dealer.turns, dealer.options, self.menu._record, *seeing, self._legal
        step, by_row = tuple.__new__(Step, outputs), (chosen, actions, *outputs)
        if rows <= (size := self._tables_per_call):
            many_tables.advance.call(self._threads.queue(rows // _TABLES_PER_THREAD), rows, setup + by_row)
            dealer.is_ready = True
            return step
        self.dealer.is_ready = False  # and so it stays if Ctrl-C leaves only some of the tables stepped
        for first in range(0, rows, size):
            columns = [column[first : first + size] for column in by_row]
            many_tables.advance.call(self._threads.queue(len(columns[0])), len(columns[0]), (*setup, *columns))
        self.dealer.is_ready = True
        return step

    def _alone(self) -> AbstractContextManager[Any]:
        """The lock to step under. Waiting for it would hide the fault: the actions were chosen for an earlier step."""
        if self._threads.busy.locked():
            raise ValueError("another thread is stepping these tables: give each thread its own, or use threads=")
        return self._threads.busy

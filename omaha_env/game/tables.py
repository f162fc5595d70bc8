"""Many tables, stepped in one compiled call."""

import copy
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from omaha_env.checks import as_list, flag, seed_number, whole_number, whole_numbers
from omaha_env.engine import batch, single
from omaha_env.engine.crew import Crew
from omaha_env.engine.state import TABLE
from omaha_env.game.actions import ActionMenu
from omaha_env.game.hand import Hand, copy_table
from omaha_env.game.house import DEFAULT_RUNOUTS, deepest_stack, make_house
from omaha_env.game.observation import Layout
from omaha_env.game.rules import Game, as_rules, empty_tables
from omaha_env.limits import MAX_MASK_CELLS, MAX_RUNOUTS, MAX_TABLES, MAX_THREADS
from omaha_env.pickling import OwnsArrays

_TABLES_PER_CHUNK = 64
# Ctrl-C is noticed only between compiled calls, so one call takes at most so many tables, and ranks so many hands.
_TABLES_PER_CALL, _RANKINGS_PER_CALL = 2**16, 2**22


class Step(NamedTuple):
    """A row for each table that was stepped. The arrays are new each time, so they can be kept."""

    observation: np.ndarray
    """float32: what the actor sees."""
    action_mask: np.ndarray
    """int8: the actor's legal actions."""
    actor: np.ndarray
    """The seat to act. Without `auto_reset` it is -1 at a finished hand, whose observation and mask are zeros."""
    reward: np.ndarray
    """float64, tables by seats: the result of the hand that this step finished, else zeros."""
    done: np.ndarray
    """Whether this step finished a hand."""


class Tables(OwnsArrays):
    """`count` independent tables of one game. A finished hand is redealt within the same step, with the button moved.

    Each table's cards come from `seed`, its index and the hand's number, whatever is played and however many
    `threads` run. With `auto_reset=False` a finished hand waits for `reset`. The other options are those of `env`.

    >>> tables = Tables("plo", 1024)
    >>> step = tables.reset()
    >>> step = tables.step(np.zeros(1024, int))  # every button folds
    >>> step.reward[0].tolist()
    [0.5, -0.5]
    """

    def __init__(
        self,
        rules: Game,
        count: int,
        seed: int | None = 0,
        threads: int = 1,
        *,
        pot_fractions: Sequence[float] | None = None,
        exact: bool = False,
        features: bool = False,
        reward: str = "big_blinds",
        all_in_ev: bool = False,
        runouts: int = DEFAULT_RUNOUTS,
        stack_range: tuple[int, int] | None = None,
        auto_reset: bool = True,
    ) -> None:
        self.rules = as_rules(rules)
        self._crew = Crew(whole_number("threads", threads, 1, MAX_THREADS))
        self._house = make_house(self.rules, stack_range, reward, all_in_ev, runouts)
        self._house["auto_reset"] = flag("auto_reset", auto_reset)
        self.menu = ActionMenu(self.rules, pot_fractions, exact, deepest_stack(self._house))
        self.layout = Layout(self.rules, features)
        self._resize(count)
        self._tables = empty_tables(self.rules, self.count)
        self._legal = np.zeros((self.count, self.menu.size), np.int8)
        self._started = False
        batch.seed(self._tables, seed_number(seed), self.rules.players - 1)

    def __len__(self) -> int:
        return self.count

    def reset(self, seed: int | None = None, indices: Any = None) -> Step:
        """Deal the next hand at every table, or at those in `indices`. A `seed` starts all the streams again."""
        if seed is not None and indices is not None:
            raise ValueError("a seed restarts every table, so it cannot be given with indices")
        chosen = self._all if indices is None else self._chosen(indices)
        with self._alone():
            if seed is not None:
                batch.seed(self._tables, seed_number(seed), self.rules.players - 1)
            return self._advance(chosen, np.full(len(chosen), batch.NEW_HAND))

    def step(self, actions: Any, indices: Any = None) -> Step:
        """Take an action at every table, or at those in `indices`, which must rise.

        If any action is illegal, this raises ValueError and no table changes.
        """
        with self._alone():
            chosen = self._chosen(indices)
            actions = whole_numbers("actions", actions, len(chosen))
            row = batch.first_illegal(self._legal, chosen, actions)
            if row >= 0:
                try:
                    self.menu.move(self.hand_at(chosen[row]), actions[row])
                except ValueError as error:
                    raise ValueError(f"table {chosen[row]}: {error}") from None
            return self._advance(chosen, actions)

    def observe(self, seats: Any, indices: Any = None) -> np.ndarray:
        """What one seat sees at every table, or at those in `indices`, whether or not it is to act."""
        chosen = self._chosen(indices)
        seats = whole_numbers("seats", seats, len(chosen))
        if ((seats < 0) | (seats >= self.rules.players)).any():
            raise ValueError(f"seats must be from 0 to {self.rules.players - 1}")
        observations = np.zeros((len(chosen), self.layout.size), np.float32)
        batch.observe(self._tables, self.layout._offsets, chosen, seats, observations)
        return self._with_features(observations)

    def current(self, indices: Any = None) -> Step:
        """The tables as they stand, in the form of a step that has paid nothing. `done` marks a hand that waits."""
        chosen = self._chosen(indices)
        actors = self._tables["actor"][chosen].astype(np.int64)
        observations, done = self.observe(np.maximum(actors, 0), indices), actors < 0
        observations[done] = 0
        return Step(observations, self._legal[chosen], actors, np.zeros((len(chosen), self.rules.players)), done)

    def expected_payoffs(self, indices: Any = None, runouts: int = DEFAULT_RUNOUTS) -> np.ndarray:
        """`Hand.expected_payoffs` for every table, or for those in `indices`, in the unit of rewards."""
        chosen, runouts = self._chosen(indices), whole_number("runouts", runouts, 1, MAX_RUNOUTS)
        payoffs = np.empty((len(chosen), self.rules.players))
        for first in range(0, len(chosen), size := self._tables_per_call(runouts)):
            part = slice(first, first + size)
            batch.payoffs(self._tables, chosen[part], runouts, self._house["reward_unit"].item(), payoffs[part])
        return payoffs

    def hand_at(self, index: int) -> Hand:
        """A copy of the hand at one table as it stands. Tables keep no moves, so its history begins here."""
        self._check_started()
        index = whole_number("index", index, 0, self.count - 1)
        hand = Hand._at(self.rules, copy_table(self._tables[index : index + 1]))
        if hand._field("acted") or hand._field("street"):
            hand._taken_at = copy_table(hand._table)
        return hand

    def deal_at(self, index: int) -> Hand:
        """The current hand at one table as it was dealt, before anyone acted. `menu.play` replays actions in it."""
        table = self.hand_at(index)._table
        single.restart(table)
        return Hand._at(self.rules, table)

    def copy(self, indices: Any = None) -> Self:
        """New tables with copies of these rows, in any order and as often as wanted. Copies get the same cards."""
        self._check_started()
        rows = self._all if indices is None else whole_numbers("indices", indices)
        if len(rows) and not 0 <= rows.min() <= rows.max() < self.count:
            raise ValueError(f"indices must be table numbers from 0 to {self.count - 1}")
        twin = copy.copy(self)
        twin._crew = Crew(self._crew.threads)
        twin._resize(len(rows))
        twin._tables = self._tables.view(np.uint8).reshape(self.count, -1).take(rows, axis=0).view(TABLE)[:, 0]
        twin._legal = self._legal[rows]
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
            if hand.is_over and tables._house["auto_reset"]:
                raise ValueError(f"hand {row} is over, so nobody can act; with auto_reset=False it waits for reset")
            if tables.menu.exact and max(hand.starting_stacks) > deepest_stack(tables._house):
                raise ValueError(f"hand {row} has a stack beyond the menu's {tables.menu.size} exact actions")
            tables._tables[row], tables._legal[row] = hand._table[0], tables.menu.mask(hand)
        tables._started = True
        return tables

    def _resize(self, count: int) -> None:
        self.count = whole_number("the number of tables", count, 1, MAX_TABLES)
        if self.count * self.menu.size > MAX_MASK_CELLS:
            raise ValueError(
                f"{self.count:,} tables of {self.menu.size:,} actions pass the limit of {MAX_MASK_CELLS:,} mask entries"
            )
        self._all = np.arange(self.count)

    def _check_started(self) -> None:
        if not self._started:
            raise ValueError("no hands have been dealt yet, or a step was interrupted: call reset() first")

    def _chosen(self, indices: Any) -> np.ndarray:
        self._check_started()
        if indices is None:
            return self._all
        chosen = whole_numbers("indices", indices)
        if len(chosen) and (chosen[0] < 0 or chosen[-1] >= self.count or (chosen[1:] <= chosen[:-1]).any()):
            raise ValueError(f"indices must be table numbers from 0 to {self.count - 1}, in rising order, each once")
        return chosen

    def _advance(self, chosen: np.ndarray, actions: np.ndarray) -> Step:
        rows = len(chosen)
        step = Step(
            np.empty((rows, self.layout.size), np.float32),
            np.empty((rows, self.menu.size), np.int8),
            np.empty(rows, np.int64),
            np.empty((rows, self.rules.players)),
            np.empty(rows, np.bool_),
        )
        setup = self._tables, self._house, self.menu._record, self.layout._offsets, self._legal
        self._started, size = True, self._tables_per_call(self._runouts)
        if rows <= size:
            self._crew.run(batch.advance, rows // _TABLES_PER_CHUNK, *setup, chosen, actions, *step)
            self._with_features(step.observation)
            return step
        self._started = False  # and so it stays if Ctrl-C leaves only some of the tables stepped
        for first in range(0, rows, size):
            columns = [column[first : first + size] for column in (chosen, actions, *step)]
            self._crew.run(batch.advance, len(columns[0]), *setup, *columns)
            self._with_features(columns[2])
        self._started = True
        return step

    @cached_property
    def _runouts(self) -> int:
        return self._house["runouts"].item()

    def _tables_per_call(self, runouts: int) -> int:
        return min(_TABLES_PER_CALL, _RANKINGS_PER_CALL // (max(runouts, 1) * self.rules.players))

    def _alone(self) -> AbstractContextManager[Any]:
        """The lock to step under. Waiting for it would hide the fault: the actions were chosen for an earlier step."""
        if self._crew.busy.locked():
            raise ValueError("another thread is stepping these tables: give each thread its own, or use threads=")
        return self._crew.busy

    def _with_features(self, observations: np.ndarray) -> np.ndarray:
        if self.layout.features:
            self.layout._write_features(observations, observations, self._crew)
        return observations

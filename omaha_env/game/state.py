"""Where a hand stands: the engine's record of it and its moves, read and played in Python's terms."""

import operator
from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from omaha_env.cards import CARD_NAMES, names_in
from omaha_env.checks import seed_number, whole_number
from omaha_env.engine import one_table
from omaha_env.engine.betting import BET, CALL_ORDER, FOLD, FOLD_ORDER
from omaha_env.engine.state import NOBODY, TABLE
from omaha_env.engine.turns import TURNS
from omaha_env.game.fields import SEAT_READERS, TABLE_READERS, read_board
from omaha_env.game.moves import STREETS, Move, Pot
from omaha_env.game.options import DEFAULT_RUNOUTS, fixed_stacks
from omaha_env.game.payout import Board, clockwise, gathered_pots, merged, paid_pots, seats_in
from omaha_env.game.structure import Structure, empty_tables
from omaha_env.limits import MAX_RUNOUTS

LACKS_MOVES = "that needs the moves so far, and this hand comes from Tables that kept none: give them keep_moves=True"
ONLY_TABLE = np.zeros(1, np.int64)
"""The `rows` of an array of one record."""


class HandState:
    """The base of `Hand`. Notation, events, spots and pictures are written on this, and `Hand` gathers them."""

    rules: Structure
    _table: np.ndarray
    _log: list[one_table.LoggedMove]
    _taken_at: np.ndarray | None = None
    """The table where the log begins, if that is later than the deal."""
    _taken_turns: bytes | None = bytes(TURNS.itemsize)
    """The TURNS record there, if it is known."""
    _follower: tuple[np.ndarray, np.ndarray, int] | None = None
    """A table and its TURNS after so many moves of the log, kept once they have been asked for."""
    _further_boards: tuple[Board, ...] = ()
    _extra_dead: tuple[int, ...] = ()
    """Of a replayed history, as in `HandRecord`. It is kept so that the hand is written as it was played."""

    def __init__(self, rules: Structure, seed: int | None = None, button: int | None = None) -> None:
        """At the blinds, even in a spot."""
        self.rules, self._table, self._log = rules, empty_tables(rules), []
        button = rules.players - 1 if button is None else whole_number("button", button, 0, rules.players - 1)
        one_table.seed(self._table, seed_number(seed), button)
        one_table.deal(self._table, fixed_stacks(rules, rules.seat_stacks), button)

    # The decision

    @property
    def actor(self) -> int | None:
        """The seat to act, or None once the hand is over."""
        actor = self._field("actor")
        return None if actor == NOBODY else actor

    @property
    def to_call(self) -> int:
        """The chips that the actor must add to stay in, at most the whole stack."""
        return one_table.turn(self._table)[2]

    @property
    def raise_range(self) -> tuple[int, int] | None:
        """The least and the most that the actor may bet or raise to, or None."""
        least, most = one_table.turn(self._table)[3:]
        return (least, most) if least else None

    @property
    def pot_after_call(self) -> int:
        """What a pot-sized raise by the actor adds to the price. It is 0 once the hand is over."""
        return 0 if self.is_over else one_table.pot_once_called(self._table)

    def fold(self) -> None:
        self._check_running()
        self._log.append(one_table.play_order(self._table, FOLD_ORDER))

    def check_or_call(self) -> None:
        self._check_running()
        self._log.append(one_table.play_order(self._table, CALL_ORDER))

    def raise_to(self, amount: int) -> None:
        """Bet or raise so that the actor has `amount` chips in for this round."""
        self._check_running()
        self._log.append(one_table.play_order(self._table, self._legal_raise(amount)))

    def play_orders(self, orders: Iterable[int]) -> Self:
        """Make moves that are given as in `orders`, up to any illegal one, and return this same hand."""
        for order in orders:
            self._log.append(one_table.play_order(self._table, self._legal_order(order)))
        return self

    def move_of(self, order: int) -> Move:
        """What a legal move, given as in `orders`, would do now."""
        return Move._from_engine(*one_table.preview_order(self._table, self._legal_order(order)))

    # The table

    @property
    def button(self) -> int:
        return self._field("button")

    @property
    def street(self) -> str:
        """The current betting round, or the last one that was played: "preflop", "flop", "turn" or "river"."""
        return STREETS[self._field("street")]

    @property
    def board(self) -> tuple[str, ...]:
        """The face-up cards, in the order dealt."""
        return tuple(map(CARD_NAMES.__getitem__, read_board(self._table.tobytes())[: self._field("face_up")]))

    @property
    def boards(self) -> tuple[Board, ...]:
        """`board`, and any others of a hand that was run more than once."""
        return self.board, *self._further_boards

    @property
    def holes(self) -> tuple[tuple[str, ...], ...]:
        """Each seat's cards, highest first."""
        return tuple(map(names_in, self._by_seat("hole")))

    @property
    def pot(self) -> int:
        """All chips put in so far, this round's bets included."""
        return self._field("pot")

    @property
    def gathered_pots(self) -> tuple[Pot, ...]:
        """While the hand runs: the main pot and side pots of the finished rounds, which have no winners yet."""
        return gathered_pots(self._table)

    @property
    def bets(self) -> tuple[int, ...]:
        """What each seat has put in during this round."""
        return (0,) * self.rules.players if self.is_over else self._by_seat("bet")

    @property
    def invested(self) -> tuple[int, ...]:
        """What each seat has put in during the hand, antes included."""
        invested = self._by_seat("invested")
        if not self._field("dead_ante") and not self._field("dead_posters"):
            return invested
        return tuple(chips + dead for chips, dead in zip(invested, self._dead_chips(), strict=True))

    @property
    def starting_stacks(self) -> tuple[int, ...]:
        """By seat. It is 0 for a seat whose player has left a session."""
        return tuple(map(operator.add, self._by_seat("stack"), self.invested))

    @property
    def stacks(self) -> tuple[int, ...]:
        """The chips that each seat has behind, with its winnings once the hand is over."""
        if not self.is_over:
            return self._by_seat("stack")
        return tuple(stack + payoff for stack, payoff in zip(self.starting_stacks, self.payoffs, strict=True))

    @property
    def seated(self) -> tuple[int, ...]:
        """The seats that were dealt in, from the button's left round to the button."""
        return tuple(clockwise(self._field("seated"), self.button + 1))

    @property
    def live(self) -> tuple[int, ...]:
        """The seats that have not folded."""
        return seats_in(self._field("live"))

    @property
    def all_in(self) -> tuple[int, ...]:
        return seats_in(self._field("all_in"))

    @property
    def mucked(self) -> tuple[int, ...]:
        return seats_in(self._field("mucked"))

    @property
    def actions(self) -> tuple[Move, ...]:
        """Every move so far."""
        return tuple(Move._from_engine(*move) for move in self._log)

    @property
    def orders(self) -> tuple[int, ...]:
        """`actions` as numbers: -1 for a fold, 0 for a check or call, and otherwise the amount bet or raised to."""
        return _orders_of(self._log)

    @property
    def has_all_moves(self) -> bool:
        """False if it was taken in mid-play from `Tables` that kept none. Its moves then count from there."""
        return self._taken_at is None

    # The result

    @property
    def is_over(self) -> bool:
        return self._field("actor") == NOBODY

    @property
    def payoffs(self) -> tuple[int, ...]:
        """Net chips by seat. All 0 until the hand is over."""
        payoffs = np.zeros(self.rules.players)
        if self.is_over:
            one_table.payoffs(self._table, 0, 1.0, payoffs)
        if self._further_boards:  # the engine has paid everything on the first
            for sign, pots in ((-1, paid_pots(self._table, (self.board,))[0]), (1, self.pots)):
                for seat, chips in (won for pot in pots for half in (pot.high, pot.low) for won in half.items()):
                    payoffs[seat] += sign * chips
        return tuple(map(int, payoffs.tolist()))

    @property
    def rake(self) -> int:
        """The chips that the house took, by which the payoffs fall short of 0. It is 0 until the hand is over."""
        return one_table.rake(self._table) if self.rules.rake and self.is_over else 0

    def expected_payoffs(self, runouts: int = DEFAULT_RUNOUTS) -> tuple[float, ...]:
        """Net chips by seat if nobody bets again, as a mean over the boards that could follow the last betting round.

        The pots are taken as they stand, so a bet that awaits its call comes back. It uses every seat's cards, and is
        exact if there are at most `runouts` boards, and otherwise an unbiased sample.
        """
        payoffs = np.zeros(self.rules.players)
        one_table.payoffs(self._table, whole_number("runouts", runouts, 1, MAX_RUNOUTS), 1.0, payoffs)
        return tuple(payoffs.tolist())

    @property
    def pots(self) -> tuple[Pot, ...]:
        """The main pot and the side pots with their winners, once the hand is over.

        An uncalled bet and the rake are in none. With several boards, these are the sums of `pots_by_board`.
        """
        return merged(self.pots_by_board)

    @property
    def pots_by_board(self) -> tuple[tuple[Pot, ...], ...]:
        """For each of `boards`, the part of each pot that it paid."""
        return paid_pots(self._table, self.boards) if self.is_over else ((),)

    @property
    def showdown_order(self) -> tuple[int, ...]:
        """The seats in the order that they show their cards. Empty without a showdown."""
        live, aggressor = self._field("live"), self._field("aggressor")
        if not self.is_over or live.bit_count() < 2:
            return ()
        return tuple(clockwise(live, self.button + 1 if aggressor == NOBODY else aggressor))

    # Copies

    def copy(self) -> Self:
        return self._copy_at(copy_table(self._table), self._log.copy(), self._further_boards)

    __copy__ = copy

    def rewound(self, moves: int) -> Self:
        """A copy as it was after its first `moves`, which include a spot's line. -1 takes back the last move."""
        kept = self._log[: whole_number("moves", moves, -len(self._log), len(self._log))]
        return self._copy_at(self._first_table(), [], ())._replay(_orders_of(kept))

    def without_rake(self) -> Self:
        """A copy whose pots and payoffs are what they would be if the house took nothing."""
        twin = self.copy()
        twin._table["rules"]["rake_parts"] = 0
        return twin

    def _copy_at(self, table: np.ndarray, log: list[one_table.LoggedMove], further_boards: tuple[Board, ...]) -> Self:
        twin = self.__new__(type(self))
        twin.rules, twin._table, twin._log, twin._further_boards = self.rules, table, log, further_boards
        twin._taken_at, twin._taken_turns, twin._extra_dead = self._taken_at, self._taken_turns, self._extra_dead
        return twin

    def _first_table(self) -> np.ndarray:
        """A new record of the hand before the first move of its log, with the cards that it has now."""
        if self._taken_at is None:
            one_table.restart(table := copy_table(self._table), self.rules._forced)
            return table
        table = copy_table(self._taken_at)
        for name in ("key", "hand_number", "board"):
            table[name] = self._table[name]
        table["seats"]["hole"] = self._table["seats"]["hole"]
        return table

    def _replay(self, orders: Iterable[int]) -> Self:
        """Make moves that are known to be legal."""
        self._log += [one_table.play_order(self._table, order) for order in orders]
        return self

    def _legal_order(self, order: Any) -> int:
        self._check_running()
        order = whole_number("an order", order, FOLD_ORDER)
        return order if order <= CALL_ORDER else self._legal_raise(order)

    def _legal_raise(self, amount: Any) -> int:
        span = self.raise_range
        if span is None:
            passive = f"call {self.to_call}" if self.to_call else "check"
            raise ValueError(f"seat {self.actor} may not raise now, only {passive} or fold")
        return whole_number(f"seat {self.actor}'s bet or raise", amount, *span)

    def _turns(self) -> np.ndarray:
        """The TURNS record, which all but a plain observation need."""
        if self._taken_turns is None:
            raise ValueError(LACKS_MOVES)
        if self._follower is None:
            self._follower = self._first_table(), np.frombuffer(bytearray(self._taken_turns), TURNS), 0
        table, turns, followed = self._follower
        for order in _orders_of(self._log[followed:]):
            one_table.follow(table, turns, order)
        self._follower = table, turns, len(self._log)
        return turns

    def _dead_chips(self) -> list[int]:
        """By seat, what went into the main pot without having to be matched."""
        posters = seats_in(self._field("dead_posters"))
        dead = [self._field("dead_post") * (seat in posters) for seat in range(self.rules.players)]
        dead[self._field("big_blind_seat")] += self._field("dead_ante")
        return dead

    def _check_running(self) -> None:
        if self.is_over:
            raise ValueError("the hand is over, so nobody can act")

    def _field(self, name: str) -> Any:
        return TABLE_READERS[name](self._table.tobytes())[0]

    def _by_seat(self, name: str) -> tuple[int, ...]:
        return SEAT_READERS[name](self._table.tobytes())[: self.rules.players]


def copy_table(table: np.ndarray) -> np.ndarray:
    """As bytes, because NumPy copies a record field by field, which takes ten times as long."""
    return np.frombuffer(bytearray(table.tobytes()), TABLE)


def _orders_of(log: list[one_table.LoggedMove]) -> tuple[int, ...]:
    return tuple(
        [amount if kind >= BET else FOLD_ORDER if kind == FOLD else CALL_ORDER for _, _, kind, amount, _ in log]
    )

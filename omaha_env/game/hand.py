"""One hand of Omaha, for people and for search."""

import dataclasses
import operator
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np

from omaha_env.checks import instance_of, one_of, seed_number, whole_number
from omaha_env.engine import single
from omaha_env.engine.betting import BET, CALL_ORDER, FOLD, FOLD_ORDER
from omaha_env.engine.state import NOBODY, TABLE
from omaha_env.engine.turns import TURNS
from omaha_env.game.cards import CARD_NAMES, Cards, card_set, names_in, parse_cards
from omaha_env.game.deals import Holes, fixed_cards, stacked_deck
from omaha_env.game.events import Event, events_of
from omaha_env.game.fields import SEAT_READERS, TABLE_READERS, read_board
from omaha_env.game.house import DEFAULT_RUNOUTS, fixed_stacks
from omaha_env.game.moves import KINDS, STREETS, Move, Pot
from omaha_env.game.notation import play_written, read_move
from omaha_env.game.opening import Opening
from omaha_env.game.payout import Board, clockwise, further_boards, gathered_pots, merged, paid_pots, seats_in
from omaha_env.game.player_view import View
from omaha_env.game.rules import Game, Rules, as_rules, empty_tables
from omaha_env.game.saved_hands import restore, saved
from omaha_env.game.text import describe_table
from omaha_env.limits import MAX_RUNOUTS

LACKS_MOVES = "that needs the moves so far, and this hand comes from Tables that kept none: give them keep_moves=True"


class Hand:
    """A hand from the blinds to the payout. It knows every card, so agents are given observations instead.

    `button` defaults to the last seat. `holes` (by seat) and `board` fix cards, and `seed` deals the rest.
    With no seed, they are fresh each time.
    Or `deck` stacks the deck, top card first, burns included. An illegal move raises ValueError and changes nothing.
    In a spot it begins after the spot's line, and the cards that are not fixed come from its ranges.

    >>> hand = Hand("plo", holes=["AsKsQdJd", "7h7c2d2s"], board="Ts9s3s4h5d")
    >>> hand.actor, hand.to_call, hand.raise_range
    (1, 1, (4, 6))
    >>> hand.raise_to(6)
    >>> while not hand.is_over:
    ...     hand.check_or_call()
    >>> hand.payoffs
    (6, -6)
    """

    rules: Rules
    _table: np.ndarray
    _log: list[single.LoggedMove]
    _taken_at: np.ndarray | None = None
    """The table where the log begins, if that is later than the deal."""
    _taken_turns: bytes | None = bytes(TURNS.itemsize)
    """The TURNS record there, if it is known."""
    _follower: tuple[np.ndarray, np.ndarray, int] | None = None
    """A table and its TURNS after so many moves of the log, kept once they have been asked for."""
    _further_boards: tuple[Board, ...] = ()

    def __init__(
        self,
        rules: Game,
        seed: int | None = None,
        button: int | None = None,
        holes: Holes | None = None,
        board: Cards | None = None,
        deck: Cards | None = None,
    ) -> None:
        self.rules = rules = as_rules(rules)
        self._table, self._log = empty_tables(rules), []
        button = rules.players - 1 if button is None else whole_number("button", button, 0, rules.players - 1)
        single.seed(self._table, seed_number(seed), button)
        single.deal(self._table, fixed_stacks(rules, rules.seat_stacks), button)
        self._open()
        self._fix_cards(holes, board, deck)

    @classmethod
    def _at(cls, rules: Rules, table: np.ndarray) -> Self:
        """The hand that has just been dealt at `table`, which it takes over."""
        hand = cls.__new__(cls)
        hand.rules, hand._table, hand._log = rules, table, []
        return hand

    def _open(self) -> Self:
        """Take a hand that has just been dealt on to its spot's start, if it has one."""
        if self.rules.start:
            opening = opening_of(self.rules)
            opening.deal(self._table, np.zeros(1, np.int64))
            self._play_orders(opening.orders)
        return self

    def _own_orders(self) -> list[int]:
        """Those that followed its spot's start."""
        return self._orders(len(opening_orders(self.rules)))

    def _play_orders(self, orders: Iterable[int]) -> Self:
        """Make moves that are known to be legal."""
        self._log += [single.play_order(self._table, order) for order in orders]
        return self

    def _orders(self, first: int = 0) -> list[int]:
        """The moves so far, as `_play_orders` takes them."""
        return [
            amount if kind >= BET else FOLD_ORDER if kind == FOLD else CALL_ORDER
            for _, _, kind, amount, _ in self._log[first:]
        ]

    def _turns(self) -> np.ndarray:
        """The TURNS record, which only version 1 has a use for."""
        if self._taken_turns is None:
            raise ValueError(LACKS_MOVES)
        if self._follower is None:
            self._follower = copy_table(self._beginning()._table), np.frombuffer(bytearray(self._taken_turns), TURNS), 0
        table, turns, followed = self._follower
        for order in self._orders(followed):
            single.follow(table, turns, order)
        self._follower = table, turns, len(self._log)
        return turns

    def __getstate__(self) -> dict[str, Any]:
        return saved(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        restore(self, state)

    def _fix_cards(self, holes: Holes | None, board: Cards | None, deck: Cards | None, gone: int = 0) -> None:
        if deck is not None:
            if holes is not None or board is not None:
                raise ValueError("give either a deck, or holes and a board, not both")
            if self.rules.start:
                raise ValueError("a spot has its own board and ranges, so it takes holes and a board, and no deck")
            single.fix_cards(self._table, stacked_deck(self.rules, deck, self.button))
        elif holes is not None or board is not None:
            fixed = fixed_cards(self.rules, holes, board)
            fixed["burnt"] = gone
            if self.rules.start:
                rng = np.random.default_rng([self._field("key"), self._field("hand_number")])
                opening_of(self.rules).fill(fixed, self._seated(), rng)
            single.fix_cards(self._table, fixed)

    # The decision

    @property
    def actor(self) -> int | None:
        """The seat to act, or None once the hand is over."""
        actor = self._field("actor")
        return None if actor == NOBODY else actor

    @property
    def to_call(self) -> int:
        """The chips that the actor must add to stay in, at most the whole stack."""
        return single.turn(self._table)[2]

    @property
    def raise_range(self) -> tuple[int, int] | None:
        """The least and the most that the actor may bet or raise to, or None."""
        least, most = single.turn(self._table)[3:]
        return (least, most) if least else None

    def fold(self) -> None:
        self._check_running()
        self._log.append(single.play_order(self._table, FOLD_ORDER))

    def check_or_call(self) -> None:
        self._check_running()
        self._log.append(single.play_order(self._table, CALL_ORDER))

    def raise_to(self, amount: int) -> None:
        """Bet or raise so that the actor has `amount` chips in for this round."""
        self._check_running()
        span = self.raise_range
        if span is None:
            passive = f"call {self.to_call}" if self.to_call else "check"
            raise ValueError(f"seat {self.actor} may not raise now, only {passive} or fold")
        amount = whole_number(f"seat {self.actor}'s bet or raise", amount, *span)
        self._log.append(single.play_order(self._table, amount))

    def apply(self, move: Move | str) -> None:
        """Play a `Move`, or one written in the move notation, such as "raise to 12" or "1/2 pot"."""
        self._check_running()
        if isinstance(move, str):
            return play_written(self, read_move(move))
        instance_of("a move that is not text", move, Move)
        actor, kind = self.actor, move.kind if move.kind in KINDS else one_of("kind of move", move.kind, KINDS)
        if (move.seat, move.street) != (actor, self.street):
            raise ValueError(
                f"the move is seat {move.seat}'s ({move.street}), and seat {actor} is to act ({self.street})"
            )
        if kind == "fold":
            return self.fold()
        if kind in ("bet", "raise"):
            return self.raise_to(move.amount)
        if (owed := self.to_call) != move.amount * (kind == "call"):
            raise ValueError(f"seat {actor} has {owed} to call, so cannot {move}")
        return self.check_or_call()

    def muck(self, seat: int) -> None:
        """Give up `seat`'s claim at the showdown, as players in recorded hands do. Otherwise cards speak."""
        if seat not in self.showdown_order:
            raise ValueError(f"seat {seat} is not in a showdown")
        mucked = {seat, *self.mucked}
        if any(len(pot.eligible) > 1 and mucked.issuperset(pot.eligible) for pot in self.pots):
            raise ValueError(f"seat {seat} has the last claim to a pot, and cannot muck")
        self._table["mucked"] |= 1 << int(seat)

    def run_out(self, times: int = 2, boards: Sequence[Cards | None] = ()) -> None:
        """Run it twice or more, once the betting has ended before the river. Each board pays an equal part of each pot.

        `boards` fixes the new cards of the second board and of later ones. The hand's seed deals the rest.

        >>> hand = Hand(Rules(stacks=2), holes=["AsAhKsKh", "9c8c7d6d"], board="Ac2d2h3s3c")
        >>> hand.check_or_call()
        >>> hand.run_out(2, ["5c4s3dTdJh"])
        >>> hand.payoffs
        (0, 0)
        """
        self._further_boards = further_boards(self, times, boards)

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

    def events(self, seat: int | None = None) -> tuple[Event, ...]:
        """All that has happened, in order, with the chips after each. With a `seat`, only the cards that it saw.

        >>> hand = Hand("plo")
        >>> hand.apply("fold")
        >>> [event.kind for event in hand.events()]
        ['small blind', 'big blind', 'hole', 'hole', 'fold', 'return', 'award']
        """
        return tuple(events_of(self, None if seat is None else whole_number("seat", seat, 0, self.rules.players - 1)))

    # The result

    @property
    def is_over(self) -> bool:
        return self._field("actor") == NOBODY

    @property
    def payoffs(self) -> tuple[int, ...]:
        """Net chips by seat. All 0 until the hand is over."""
        payoffs = np.zeros(self.rules.players)
        if self.is_over:
            single.payoffs(self._table, 0, 1.0, payoffs)
        if self._further_boards:  # the engine has paid everything on the first
            for sign, pots in ((-1, paid_pots(self, (self.board,))[0]), (1, self.pots)):
                for seat, chips in (won for pot in pots for half in (pot.high, pot.low) for won in half.items()):
                    payoffs[seat] += sign * chips
        return tuple(map(int, payoffs.tolist()))

    @property
    def rake(self) -> int:
        """The chips that the house took, by which the payoffs fall short of 0. It is 0 until the hand is over."""
        return single.rake(self._table) if self.rules.rake and self.is_over else 0

    def expected_payoffs(self, runouts: int = DEFAULT_RUNOUTS) -> tuple[float, ...]:
        """Net chips by seat if nobody bets again, as a mean over the boards that could follow the last betting round.

        The pots are taken as they stand, so a bet that awaits its call comes back. It uses every seat's cards, and is
        exact if there are at most `runouts` boards, and otherwise an unbiased sample.
        """
        payoffs = np.zeros(self.rules.players)
        single.payoffs(self._table, whole_number("runouts", runouts, 1, MAX_RUNOUTS), 1.0, payoffs)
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
        return paid_pots(self, self.boards) if self.is_over else ((),)

    @property
    def showdown_order(self) -> tuple[int, ...]:
        """The seats in the order that they show their cards. Empty without a showdown."""
        live, aggressor = self._field("live"), self._field("aggressor")
        if not self.is_over or live.bit_count() < 2:
            return ()
        return tuple(clockwise(live, self.button + 1 if aggressor == NOBODY else aggressor))

    # Copies

    def copy(self) -> Self:
        twin = self._at(self.rules, copy_table(self._table))
        twin._log, twin._taken_at, twin._taken_turns = self._log.copy(), self._taken_at, self._taken_turns
        twin._further_boards = self._further_boards
        return twin

    __copy__ = copy

    def redeal(self, seat: int, seed: int | None = None) -> Self:
        """A copy in which every card that `seat` cannot see is dealt afresh, for search. A spot's ranges hold."""
        twin = self._without_unseen(seat, seed)
        if self.rules.start:
            seen = {seat, *(other for other in self.showdown_order if other not in self.mucked)}
            holes = [hole if other in seen else None for other, hole in enumerate(self.holes)]
            twin._fix_cards(holes, self.board, None, self._further_cards())
        return twin

    def _without_unseen(self, seat: int, seed: int | None) -> Self:
        """A copy with random cards in their place."""
        twin = self.copy()
        seat = whole_number("seat", seat, 0, self.rules.players - 1)
        single.redeal(twin._table, seat, seed_number(seed), self._further_cards())
        if self._taken_at is not None:
            twin._taken_at = start = copy_table(self._taken_at)
            for name in ("key", "hand_number", "board"):
                start[name] = twin._table[name]
            start["seats"]["hole"] = twin._table["seats"]["hole"]
        return twin

    def view(self, seat: int | None = None) -> View:
        """What `seat` may know, and nothing more. By default that is the actor."""
        if self._taken_at is not None:
            raise ValueError(LACKS_MOVES)
        if seat is None:
            self._check_running()
            seat = self._field("actor")
        return View(self._without_unseen(seat, 0), int(seat))

    def __str__(self) -> str:
        return describe_table(self)

    def __repr__(self) -> str:
        status = "over" if self.is_over else f"seat {self.actor} to act"
        return f"<Hand of {self.rules.name}: {self.street}, pot {self.pot}, {status}>"

    def _beginning(self) -> Self:
        """The hand before the first move of its log."""
        if self._taken_at is not None:
            return self._at(self.rules, self._taken_at)
        table = copy_table(self._table)
        single.restart(table, self.rules._forced)
        return self._at(self.rules, table)

    def _seated(self) -> list[int]:
        """From the button's left round to the button."""
        return clockwise(self._field("seated"), self.button + 1)

    def _pot_after_call(self) -> int:
        """What a pot-sized raise by the actor adds to the price."""
        return single.pot_after_call(self._table)

    def _gathered_pots(self) -> tuple[Pot, ...]:
        """The pots of the finished rounds, which have no winners yet."""
        return gathered_pots(self._table)

    def _without_rake(self) -> Self:
        twin = self.copy()
        twin._table["rules"]["rake_parts"] = 0
        return twin

    def _dead_chips(self) -> list[int]:
        """By seat, what went into the main pot without having to be matched."""
        posters = seats_in(self._field("dead_posters"))
        dead = [self._field("dead_post") * (seat in posters) for seat in range(self.rules.players)]
        dead[self._field("big_blind_seat")] += self._field("dead_ante")
        return dead

    def _further_cards(self) -> int:
        """The set of those that only the further boards have."""
        if not self._further_boards:
            return 0
        return card_set(parse_cards(sorted({card for board in self._further_boards for card in board} - {*self.board})))

    def _check_running(self) -> None:
        if self.is_over:
            raise ValueError("the hand is over, so nobody can act")

    def _field(self, name: str) -> Any:
        return TABLE_READERS[name](self._table.tobytes())[0]

    def _by_seat(self, name: str) -> tuple[int, ...]:
        return SEAT_READERS[name](self._table.tobytes())[: self.rules.players]


@lru_cache(8)
def opening_of(rules: Rules) -> Opening:
    """Of a spot."""
    assert rules.start
    try:
        return Opening(rules.start, Hand(dataclasses.replace(rules, start=None), seed=0))
    except ValueError as error:
        raise ValueError(f"[start] {error}") from None


def opening_orders(rules: Rules) -> list[int]:
    """The moves with which every hand begins."""
    return opening_of(rules).orders if rules.start else []


def copy_table(table: np.ndarray) -> np.ndarray:
    """As bytes, because NumPy copies a record field by field, which takes ten times as long."""
    return np.frombuffer(bytearray(table.tobytes()), TABLE)

"""One hand of Omaha, for people and for search, and one player's view of it."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from omaha_env.cards import Cards, card_set, parse_cards
from omaha_env.checks import instance_of, one_of, seed_number, whole_number
from omaha_env.engine import one_table
from omaha_env.engine.betting import CALL_ORDER, FOLD_ORDER
from omaha_env.forks import cached_property
from omaha_env.game.deals import Holes, fixed_cards, further_boards, stacked_deck
from omaha_env.game.display.text import describe_table, describe_view
from omaha_env.game.display.wording import position
from omaha_env.game.events import Event, events_of
from omaha_env.game.moves import KINDS, Move, cards_by_street
from omaha_env.game.notation import play_written, read_move
from omaha_env.game.opening import opening_of
from omaha_env.game.rules import Game, Rules, as_rules
from omaha_env.game.saved_hands import restore, saved
from omaha_env.game.state import LACKS_MOVES, ONLY_TABLE, HandState

_LETTERS = {"fold": "f", "check": "x", "call": "c"}


class Hand(HandState):
    """A hand from the blinds to the payout. It knows every card, so agents are given observations instead.

    `button` defaults to the last seat. `holes` (by seat) and `board` fix cards, and `seed` deals the rest.
    With no seed, they are fresh each time.
    Or `deck` stacks the deck, top card first, burns included. An illegal move raises ValueError and changes nothing.
    In a spot it begins after the spot's line, and the cards that are not fixed come from its ranges.
    The chips, the cards, the plain moves and the result are those of `HandState`.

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

    def __init__(
        self,
        rules: Game,
        seed: int | None = None,
        button: int | None = None,
        holes: Holes | None = None,
        board: Cards | None = None,
        deck: Cards | None = None,
    ) -> None:
        super().__init__(as_rules(rules), seed, button)
        opened(self)._fix_cards(holes, board, deck)

    # Playing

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

    # Searching

    def legal_moves(self) -> tuple[Move, ...]:
        """A fold if there is a bet to call, the check or call, and the least and the most raise.

        Every amount between those two is legal too, and `ActionMenu.legal_moves` picks some by the pot.
        """
        if self.is_over:
            return ()
        orders = [FOLD_ORDER] * bool(self.to_call) + [CALL_ORDER, *dict.fromkeys(self.raise_range or ())]
        return tuple(map(self.move_of, orders))

    def after(self, *moves: Move | str) -> Self:
        """A copy after these moves, as `apply` takes them.

        >>> hand = Hand("plo").after("pot", "call")
        >>> hand.orders, hand.street, hand.rewound(-1).to_call
        ((6, 0), 'flop', 4)
        """
        child = self.copy()
        for move in moves:
            child.apply(move)
        return child

    def with_cards(self, holes: Holes | None = None, board: Cards | None = None, deck: Cards | None = None) -> Self:
        """A copy with the same betting and these cards, as `Hand` takes them. All others are dealt again.

        To keep the hole cards or the board, pass them too. A hand that was run more than once is then run once.
        """
        twin = self.copy()
        if holes is not None or board is not None or deck is not None:
            twin._fix_cards(holes, board, deck)
            twin._further_boards = ()
            twin._forget_old_cards()
        return twin

    def redeal(self, seat: int, seed: int | None = None) -> Self:
        """A copy in which every card that `seat` cannot see is dealt afresh, for search. A spot's ranges hold."""
        twin = self._without_unseen(seat, seed)
        if self.rules.start:
            seen = {seat, *(other for other in self.showdown_order if other not in self.mucked)}
            holes = [hole if other in seen else None for other, hole in enumerate(self.holes)]
            twin._fix_cards(holes, self.board, None, self._further_cards())
        return twin

    # What is seen

    def events(self, seat: int | None = None) -> tuple[Event, ...]:
        """All that has happened, in order, with the chips after each. With a `seat`, only the cards that it saw.

        >>> hand = Hand("plo")
        >>> hand.apply("fold")
        >>> [event.kind for event in hand.events()]
        ['small blind', 'big blind', 'hole', 'hole', 'fold', 'return', 'award']
        """
        return tuple(events_of(self, seat))

    def view(self, seat: int | None = None) -> "View":
        """What `seat` may know, and nothing more. By default that is the actor."""
        if not self.has_all_moves:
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

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        from omaha_env.game.display.picture import notebook_display  # Pillow is slow to import

        return notebook_display(self)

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
            one_table.fix_cards(self._table, stacked_deck(self.rules, deck, self.button))
        elif holes is not None or board is not None:
            fixed = fixed_cards(self.rules, holes, board)
            fixed["burnt"] = gone
            if self.rules.start:
                rng = np.random.default_rng([self._field("key"), self._field("hand_number")])
                opening_of(self.rules).fill(fixed, list(self.seated), rng)
            one_table.fix_cards(self._table, fixed)

    def _without_unseen(self, seat: int, seed: int | None) -> Self:
        """A copy with random cards in their place."""
        twin = self.copy()
        seat = whole_number("seat", seat, 0, self.rules.players - 1)
        one_table.redeal(twin._table, seat, seed_number(seed), self._further_cards())
        twin._forget_old_cards()
        return twin

    def _forget_old_cards(self) -> None:
        if self._taken_at is not None:
            self._taken_at = self._first_table()

    def _further_cards(self) -> int:
        """The set of those that only the further boards have."""
        if not self._further_boards:
            return 0
        return card_set(parse_cards(sorted({card for board in self._further_boards for card in board} - {*self.board})))


def hand_at(rules: Rules, table: np.ndarray, log: list[one_table.LoggedMove]) -> Hand:
    """The hand at a TABLE record, which these moves have led to since the blinds. It takes both over."""
    hand = Hand.__new__(Hand)
    hand.rules, hand._table, hand._log = rules, table, log
    return hand


def opened(hand: Hand) -> Hand:
    """Take a hand that has just been dealt on to its spot's start, if it has one."""
    if hand.rules.start:
        opening = opening_of(hand.rules)
        opening.deal(hand._table, ONLY_TABLE)
        hand._replay(opening.orders)
    return hand


class View:
    """One seat's knowledge at one moment. It never changes, and holds no hidden card. `Hand.view` makes one.

    Amounts are chips, and tuples are by seat.

    >>> view = Hand("plo", holes=[None, "AsKsQdJd"]).view()
    >>> view.seat, view.hole, view.to_call, view.raise_range
    (1, ('As', 'Ks', 'Qd', 'Jd'), 1, (4, 6))
    """

    def __init__(self, stand_in: Hand, seat: int) -> None:
        self._hand = stand_in  # its unseen cards follow from the seen ones, and are not those that were dealt
        self.seat = seat

    @property
    def rules(self) -> Rules:
        return self._hand.rules

    @property
    def button(self) -> int:
        return self._hand.button

    @property
    def position(self) -> str:
        """This seat's, such as "big blind" or "cutoff"."""
        return position(self._hand, self.seat)

    @property
    def street(self) -> str:
        return self._hand.street

    @cached_property
    def hole(self) -> tuple[str, ...]:
        return self._hand.holes[self.seat]

    @cached_property
    def board(self) -> tuple[str, ...]:
        return self._hand.board

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """Everyone's, in order."""
        return self._hand.actions

    @cached_property
    def events(self) -> tuple[Event, ...]:
        """As `Hand.events(seat)` gives them."""
        return self._hand.events(self.seat)

    @property
    def pot(self) -> int:
        """With this round's bets."""
        return self._hand.pot

    @property
    def stacks(self) -> tuple[int, ...]:
        return self._hand.stacks

    @property
    def bets(self) -> tuple[int, ...]:
        return self._hand.bets

    @property
    def starting_stacks(self) -> tuple[int, ...]:
        return self._hand.starting_stacks

    @property
    def live(self) -> tuple[int, ...]:
        """The seats that have not folded."""
        return self._hand.live

    @property
    def to_act(self) -> bool:
        return self._hand.actor == self.seat

    @property
    def to_call(self) -> int:
        """0 unless this seat is to act."""
        return self._hand.to_call if self.to_act else 0

    @property
    def raise_range(self) -> tuple[int, int] | None:
        """The least and the most that this seat may bet or raise to now, or None."""
        return self._hand.raise_range if self.to_act else None

    @property
    def is_over(self) -> bool:
        return self._hand.is_over

    @property
    def shown(self) -> dict[int, tuple[str, ...]]:
        """The cards that were shown down, by seat."""
        hand = self._hand
        return {seat: hand.holes[seat] for seat in hand.showdown_order if seat not in hand.mucked}

    @property
    def payoffs(self) -> tuple[int, ...]:
        """Net chips. All 0 until the hand is over."""
        return self._hand.payoffs

    @cached_property
    def key(self) -> str:
        """The information set. In one game, two views have the same key just when the player cannot tell them apart.

        Seats are counted from the button's left, and the order within a flop is dropped.
        """
        hand, first, players = self._hand, self.button + 1, self.rules.players
        stacks = hand.starting_stacks[first:] + hand.starting_stacks[:first]
        parts = [str((self.seat - first) % players), ",".join(map(str, stacks)), "".join(self.hole)]
        for street, cards in cards_by_street(self.board, self.rules.courchevel).items():
            moves = (move for move in self.moves if move.street == street)
            line = [_LETTERS.get(move.kind, f"r{move.amount}") for move in moves]
            parts.append(" ".join(filter(None, ["".join(sorted(cards)), *line])))
        shown = sorted(((seat - first) % players, "".join(hole)) for seat, hole in self.shown.items())
        return "|".join(parts + [f"{place}={hole}" for place, hole in shown])

    @cached_property
    def text(self) -> str:
        """All of this in plain English, with the legal moves last, for a language model."""
        return describe_view(self._hand, self.seat)

    def sample_hand(self, seed: int | None = None) -> Hand:
        """A `Hand` at this point, with every unseen card dealt at random, to play on in a search."""
        return self._hand.redeal(self.seat, seed)

    def to_hand(self) -> Hand:
        """As `sample_hand`, but quicker, for a search of the betting alone: the unseen cards are mere placeholders."""
        return self._hand.copy()

    def to_dict(self) -> dict[str, Any]:
        """As values that JSON can hold."""
        names = ("seat", "position", "button", "street", "pot", "to_call", "to_act", "is_over", "key", "text")
        lists = ("hole", "board", "stacks", "bets", "starting_stacks", "live", "payoffs")
        return {
            **{name: getattr(self, name) for name in names},
            **{name: list(getattr(self, name)) for name in lists},
            "raise_range": self.raise_range and list(self.raise_range),
            "moves": [move._asdict() for move in self.moves],
            "shown": {str(seat): list(hole) for seat, hole in self.shown.items()},
            "rules": self.rules.to_dict(),
        }

    def __getstate__(self) -> dict[str, Any]:
        return {"_hand": self._hand, "seat": self.seat}

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<View of seat {self.seat}: {self.key}>"

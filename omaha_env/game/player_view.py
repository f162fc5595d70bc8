"""What one player may know of a hand, for bots that think in moves."""

from itertools import groupby
from typing import TYPE_CHECKING, Any

from omaha_env.engine.forks import cached_property
from omaha_env.game.events import FORCED_BETS, Event
from omaha_env.game.moves import STREETS, Move, board_sizes
from omaha_env.game.notation import raise_verb
from omaha_env.game.rules import Rules
from omaha_env.game.wording import game_title, position, result_lines

if TYPE_CHECKING:
    from omaha_env.game.hand import Hand

_LETTERS = {"fold": "f", "check": "x", "call": "c"}


class View:
    """One seat's knowledge at one moment. It never changes, and holds no hidden card. `Hand.view` makes one.

    Amounts are chips, and tuples are by seat.

    >>> from omaha_env import Hand
    >>> view = Hand("plo", holes=[None, "AsKsQdJd"]).view()
    >>> view.seat, view.hole, view.to_call, view.raise_range
    (1, ('As', 'Ks', 'Qd', 'Jd'), 1, (4, 6))
    """

    def __init__(self, stand_in: "Hand", seat: int) -> None:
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
        for street, cards in self._deals().items():
            moves = (move for move in self.moves if move.street == street)
            line = [_LETTERS.get(move.kind, f"r{move.amount}") for move in moves]
            parts.append(" ".join(filter(None, ["".join(sorted(cards)), *line])))
        shown = sorted(((seat - first) % players, "".join(hole)) for seat, hole in self.shown.items())
        return "|".join(parts + [f"{place}={hole}" for place, hole in shown])

    @cached_property
    def text(self) -> str:
        """All of this in plain English, with the legal moves last, for a language model."""
        hand, rules = self._hand, self.rules
        lines = [f"{game_title(rules, str)}. A hand is exactly two hole cards with three board cards."]
        lines += ["The best low of five ranks up to eight takes half the pot."] * rules.hi_lo
        for seat in hand._seated():
            status = f"{hand.stacks[seat]} chips" + ", folded" * (seat not in hand.live)
            lines.append(f"{self._name(seat).capitalize()} ({position(hand, seat)}): {status}")
        lines.append(f"Your cards: {' '.join(self.hole)}")
        lines += [f"Board: {' '.join(self.board)}"] * bool(self.board)
        lines += self._betting_lines()
        lines += ["".join(phrase.text for phrase in line) + "." for line in result_lines(hand, self._subject)]
        if not hand.is_over:
            lines.append(f"Pot: {hand.pot}")
        if self.to_act:
            lines.append(f"Your legal moves: {', '.join(self._legal_moves())}")
        return "\n".join(lines)

    def sample_hand(self, seed: int | None = None) -> "Hand":
        """A `Hand` at this point, with every unseen card dealt at random, to play on in a search."""
        return self._hand.redeal(self.seat, seed)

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

    def _deals(self) -> dict[str, tuple[str, ...]]:
        """The cards that came on each street so far."""
        ends = board_sizes(self.rules.courchevel)
        spans = zip(STREETS, (0, *ends), ends, strict=False)
        return {street: self.board[start:end] for street, start, end in spans if end <= len(self.board)}

    def _name(self, seat: int) -> str:
        return "you" if seat == self.seat else f"seat {seat}"

    def _subject(self, seat: int, verb: str) -> str:
        return f"{self._name(seat)} {verb}{'s' * (seat != self.seat)}"

    def _betting_lines(self) -> list[str]:
        bets = [event for event in self.events if event.move or event.kind in FORCED_BETS]
        lines, deals = [], self._deals()
        for street, events in groupby(bets, lambda event: event.street):
            told = []
            for event in events:
                verb, _, rest = str(event.move or f"post {event.amount} ({event.kind})").partition(" ")
                told.append(f"{self._subject(event.seat or 0, verb)} {rest}".rstrip())
            lines.append(f"{' '.join([street.capitalize(), *deals[street]])}: {', '.join(told)}")
        return lines

    def _legal_moves(self) -> list[str]:
        moves = ["fold", f"call {self.to_call}"] if self.to_call else ["check"]
        if span := self.raise_range:
            verb = "raise to" if raise_verb(self._hand) == "raise" else "bet"
            moves.append(f"{verb} {span[0]}" if span[0] == span[1] else f"{verb} N (N from {span[0]} to {span[1]})")
        return moves

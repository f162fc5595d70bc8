"""The one history of a hand. Files, text, pictures and pages are all told from it."""

from collections.abc import Iterable
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from omaha_env.cards import HIDDEN
from omaha_env.checks import whole_number
from omaha_env.engine.betting import BET
from omaha_env.engine.one_table import LoggedMove
from omaha_env.game.moves import KINDS, STREETS, Move, board_sizes
from omaha_env.game.state import HandState
from omaha_env.game.structure import blind_sizes, blinds_by_position

FORCED_BETS = ("ante", "small blind", "big blind", "big-blind ante", "straddle", "post", "dead post")


class Event(NamedTuple):
    """One thing that happened, and the chips just after it. Tuples are by seat."""

    kind: str
    """One of FORCED_BETS, a move's kind, "cash drop", "hole", "board", "return", "show", "muck", "rake" or "award"."""
    street: str
    seat: int | None
    """None for the board and the house."""
    amount: int
    """As in `Move`, or else the chips posted, returned, raked or won."""
    cards: tuple[str, ...]
    """Those dealt or shown, with "??" for any that the viewer did not see."""
    all_in: bool
    """Whether this bet was the seat's last chips."""
    stacks: tuple[int, ...]
    bets: tuple[int, ...]
    pot: int
    """With this round's bets, and less what has been paid out."""
    pot_index: int | None = None
    """Of an award: its place in `Hand.pots`."""
    half: str | None = None
    """Of an award from a split pot: "high" or "low"."""
    run: int = 0
    """Of board cards and awards: the board's place in `Hand.boards`."""

    @property
    def move(self) -> Move | None:
        """The player's decision, if it is one."""
        if self.kind not in KINDS or self.seat is None:
            return None
        return Move(self.seat, self.street, self.kind, self.amount, self.all_in)


_new_event = partial(tuple.__new__, Event)  # the class's own constructor takes twice as long


def holes_in(events: Iterable[Event]) -> dict[int, tuple[str, ...]]:
    """Each seat's cards, as far as these events reveal them."""
    return {event.seat or 0: event.cards for event in events if event.kind in ("hole", "show")}


def events_of(hand: HandState, viewer: int | None) -> list[Event]:
    log = _EventLog(hand)
    log.opening(None if viewer is None else whole_number("seat", viewer, 0, hand.rules.players - 1))
    for street, moves in groupby(hand._log, itemgetter(1)):
        log.board(STREETS[street])
        log.betting(moves)
    log.board(hand.street)
    if hand.is_over:
        log.ending()
    return log.events


class _EventLog:
    """It only keeps count. What is posted, whose turn it is and who wins all come from the engine."""

    def __init__(self, hand: HandState) -> None:
        self._hand, self._start = hand, hand.rewound(0)
        self._holes, self._board, self._sizes = hand.holes, hand.board, board_sizes(hand.rules.courchevel)
        self._stacks, self._bets = list(hand.starting_stacks), [0] * hand.rules.players
        self._pot = self._face_up = self._run = 0
        self.street = STREETS[0]
        self.events: list[Event] = []

    def opening(self, viewer: int | None) -> None:
        start, seats = self._start, self._hand.seated
        if self._hand.has_all_moves:
            self._forced_bets(seats)
        else:
            self._stacks = [stack - chips for stack, chips in zip(self._stacks, start.invested, strict=True)]
            self._pot = start.pot
        for seat in seats:
            hole = self._holes[seat]
            self._tell("hole", seat, cards=hole if viewer in (None, seat) else (HIDDEN,) * len(hole))
        self.board(start.street)
        self._bets = list(start._by_seat("bet"))

    def board(self, up_to: str) -> None:
        """Deal on to a street."""
        if self._face_up >= self._sizes[last := STREETS.index(up_to)]:
            return
        for index in range(last + 1):
            if self._face_up < (size := self._sizes[index]):
                if (street := STREETS[index]) != self.street:
                    self.street, self._bets = street, [0] * len(self._bets)
                cards, self._face_up = self._board[self._face_up : size], size
                self._tell("board", None, cards=cards)

    def betting(self, moves: Iterable[LoggedMove]) -> None:
        """Most events are these, and about half of them move no chips."""
        street, stacks, bets = self.street, tuple(self._stacks), tuple(self._bets)
        for seat, _, kind, amount, all_in in moves:
            if amount:
                self._bet(seat, amount - bets[seat] if kind >= BET else amount)
                stacks, bets = tuple(self._stacks), tuple(self._bets)
            fields = KINDS[kind], street, seat, amount, (), all_in, stacks, bets, self._pot, None, None, 0
            self.events.append(_new_event(fields))

    def ending(self) -> None:
        """Players who are all-in show before the rest of the board is dealt."""
        hand, runs, rake, self._bets = self._hand, self._hand.pots_by_board, self._hand.rake, [0] * len(self._bets)
        if uncalled := self._pot - rake - sum(pot.amount for pots in runs for pot in pots):
            invested = hand._by_seat("invested")
            self._pay("return", invested.index(max(invested)), uncalled)
        if order := hand.showdown_order:
            mucked = hand.mucked
            for seat in order:
                if seat in mucked:
                    self._tell("muck", seat)
                else:
                    self._tell("show", seat, cards=self._holes[seat])
            street, shared = self.street, self._face_up
            for self._run, self._board in enumerate(hand.boards):
                self.street, self._face_up = street, shared
                self.board(STREETS[-1])
            self._run = 0
        if rake:
            self._pot -= rake
            self._tell("rake", None, rake)
        for self._run, pots in enumerate(runs):
            for index, pot in enumerate(pots):
                for half, winners in ({"high": pot.high, "low": pot.low} if pot.low else {None: pot.high}).items():
                    for seat, chips in winners.items():
                        self._pay("award", seat, chips, index, half)

    def _forced_bets(self, seats: tuple[int, ...]) -> None:
        start = self._start
        invested, bets, big = start._by_seat("invested"), start._by_seat("bet"), start._field("big_blind_seat")
        blinds, dead = blinds_by_position(start.rules, len(seats)), start._dead_chips()
        dead[big] -= (big_blind_ante := start._field("dead_ante"))
        posts = [("ante", seat, invested[seat] - bets[seat]) for seat in seats if start.rules.ante]
        paid = {place: min(chips, bets[seats[place]]) for place, chips in blind_sizes(start.rules, len(seats)).items()}
        for position, kind in blinds.items():
            posts.append((kind, seats[position], paid[position]))
            posts.append(("big-blind ante", big, big_blind_ante * (kind == "big blind")))
        for position, seat in enumerate(seats if start.rules.posts or start.rules.dead_posts else ()):
            kind = "straddle" if bets[seat] > start.rules.big_blind else "post"
            posts += [(kind, seat, bets[seat] - paid.get(position, 0)), ("dead post", seat, dead[seat])]
        if drop := start.rules.cash_drop:
            self._pot += drop
            self._tell("cash drop", None, drop)
        for kind, seat, chips in posts:
            if chips:
                self._bet(seat, chips, live=kind not in ("ante", "big-blind ante", "dead post"))
                self._tell(kind, seat, chips, all_in=not self._stacks[seat])

    def _bet(self, seat: int, chips: int, live: bool = True) -> None:
        self._stacks[seat] -= chips
        self._bets[seat] += chips * live
        self._pot += chips

    def _pay(self, kind: str, seat: int, chips: int, pot: int | None = None, half: str | None = None) -> None:
        self._bet(seat, -chips, live=False)
        self._tell(kind, seat, chips, pot=pot, half=half)

    def _tell(
        self,
        kind: str,
        seat: int | None,
        amount: int = 0,
        cards: tuple[str, ...] = (),
        all_in: bool = False,
        pot: int | None = None,
        half: str | None = None,
    ) -> None:
        stacks, bets = tuple(self._stacks), tuple(self._bets)
        fields = kind, self.street, seat, amount, cards, all_in, stacks, bets, self._pot, pot, half, self._run
        self.events.append(_new_event(fields))

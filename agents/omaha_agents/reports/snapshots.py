"""A hand as the snapshots that the replayer steps through, told from its events. The script knows no rules."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from omaha_env import Hand, evaluate
from omaha_env.game.display.wording import capitalised, halves_shown, pot_title
from omaha_env.game.events import FORCED_BETS, Event
from omaha_env.game.hand_value import HandValue
from omaha_env.game.moves import Pot

_POSTS = {"ante": "an ante of", "post": "a live blind of", "dead post": "a dead blind of"}
_LASTING_NOTES = ("fold", "muck", "all-in")
_FULL_BOARD = 5

SeenCards = tuple[str | None, ...]
"""None is a card that the record does not reveal."""


class LogLine(NamedTuple):
    seat: int | None
    text: str
    cards: SeenCards = ()


class Snapshot(NamedTuple):
    """The table after one step. Every chip is in just one of `stacks`, `bets`, `pots` and `rake`."""

    kind: str
    """That of its event, or "start", "record" or "result"."""
    lines: tuple[LogLine, ...]
    boards: tuple[SeenCards, ...]
    stacks: tuple[float, ...]
    bets: tuple[int, ...]
    pots: tuple[tuple[str, int], ...]
    """Those in the middle, each with its title."""
    rake: float
    notes: tuple[str, ...]
    halves: tuple[tuple[str, ...], ...]
    """By seat: "high" and "low", once it has won them."""
    out: tuple[int, ...] = ()
    shown: tuple[int, ...] = ()
    winners: tuple[int, ...] = ()
    playing: tuple[str, ...] = ()
    """The cards that win."""


def snapshots_of(
    hand: Hand, amount: Callable[[float], str], unknown: Iterable[str] = (), net: Sequence[float] | None = None
) -> list[Snapshot]:
    """`amount` writes chips. The `unknown` cards stay face down. `net` is each seat's result, if a record gives it."""
    taker = _SnapshotTaker(hand, amount, frozenset(unknown))
    for kind, events in itertools.groupby(hand.events(), lambda event: event.kind):
        taker.tell(kind, list(events))
    if hand.is_over:
        taker.settle(hand.payoffs if net is None else net)
    return taker.snapshots


class _SnapshotTaker:
    def __init__(self, hand: Hand, amount: Callable[[float], str], unknown: frozenset[str]) -> None:
        self._hand, self._amount, self._unknown, seats = hand, amount, unknown, hand.rules.players
        self._moves = 0  # so far: the engine is asked for the side pots at that point
        self._pots, self._shown, self._winning = list[int](), list[int](), list[str]()
        self._is_settling = False
        opening, boards = (LogLine(None, "Preflop"),), ((),) * len(hand.boards)
        self.snapshots = [
            Snapshot("start", opening, boards, hand.starting_stacks, (0,) * seats, (), 0, ("",) * seats, ((),) * seats)
        ]

    def tell(self, kind: str, events: list[Event]) -> None:
        """`events` are a run of one kind."""
        last = events[-1]
        if kind == "hole":
            if last.stacks != self.snapshots[-1].stacks:  # a hand that was taken up in mid-play
                self._add(last, LogLine(None, f"The pot so far is {self._amount(last.pot)}"))
        elif kind == "ante" and self._are_alike(events):
            self._add(last, LogLine(None, f"Each player posts an ante of {self._amount(last.amount)}"))
        else:
            steps = {"board": self._board, "show": self._show, "award": self._award}
            for event in events:
                steps.get(kind, self._other)(event)

    def settle(self, net: Sequence[float]) -> None:
        """A record may pay other than the rules do, as when its rake is not among them."""
        hand, amount, snapshot = self._hand, self._amount, self.snapshots[-1]
        seats = [seat for seat, stack in enumerate(hand.starting_stacks) if stack]
        if any(short := [payoff - got for payoff, got in zip(hand.payoffs, net, strict=True)]):
            title = (
                f"By the record, the house takes {amount(sum(short))}"
                if sum(short) > 0
                else "The record pays otherwise"
            )
            lines = [
                LogLine(seat, f"gets {amount(abs(short[seat]))} {'less' if short[seat] > 0 else 'more'}")
                for seat in seats
                if short[seat]
            ]
            stacks = tuple(stack - less for stack, less in zip(snapshot.stacks, short, strict=True))
            snapshot = snapshot._replace(kind="record", lines=(LogLine(None, title), *lines), stacks=stacks)
            self.snapshots.append(snapshot := snapshot._replace(rake=snapshot.rake + sum(short)))
        notes, lines = list(snapshot.notes), [LogLine(None, "Result")]
        for seat in seats:
            if chips := net[seat]:
                notes[seat] = f"net {'+' if chips > 0 else '-'}{amount(abs(chips))}"
                lines.append(LogLine(seat, f"is {'up' if chips > 0 else 'down'} {amount(abs(chips))}"))
            elif seat not in snapshot.out:
                notes[seat] = "even"
                lines.append(LogLine(seat, "breaks even"))
        ending = snapshot._replace(kind="result", lines=tuple(lines), notes=tuple(notes), playing=tuple(self._winning))
        self.snapshots.append(ending)

    def _other(self, event: Event) -> None:
        kind, chips = event.kind, self._amount(event.amount)
        if kind in FORCED_BETS:
            text = f"posts {_POSTS.get(kind, f'a {kind} of')} {chips}"
        elif event.move:
            self._moves += 1
            text = f"{kind}s" + f"{' to' * (kind == 'raise')} {chips}" * bool(event.amount)
        else:
            text = {
                "cash drop": f"The house adds {chips}",
                "return": f"takes back {chips}, uncalled",
                "muck": "mucks",
                "rake": f"The house takes a rake of {chips}",
            }.get(kind, f"{kind} {chips}")
        note = "all-in" if event.all_in else kind if event.move or kind in ("muck", "straddle") else ""
        self._add(event, LogLine(event.seat, text + " and is all-in" * event.all_in), note=note)

    def _board(self, event: Event) -> None:
        boards, whole = list(self.snapshots[-1].boards), self._hand.boards[event.run]
        boards[event.run] = self._seen(whole[: whole.index(event.cards[-1]) + 1])
        title = "First card" if event.street == "preflop" else capitalised(event.street)
        lines = [LogLine(None, title + self._on_board(event.run) * self._is_settling, self._seen(event.cards))]
        if len(boards[event.run]) == _FULL_BOARD:
            lines += [LogLine(seat, f"has {held}") for seat in self._shown if (held := self._held(seat, event.run))]
        self._add(event, *lines, boards=tuple(boards))

    def _show(self, event: Event) -> None:
        seat = event.seat or 0
        self._shown.append(seat)
        held = self._held(seat, 0) if len(self.snapshots[-1].boards[0]) == _FULL_BOARD else None
        self._add(event, LogLine(seat, f"shows {held}") if held else LogLine(seat, "shows", self._seen(event.cards)))

    def _award(self, event: Event) -> None:
        seat, index, snapshot = event.seat or 0, event.pot_index or 0, self.snapshots[-1]
        pots, is_low = self._hand.pots_by_board[event.run], event.half == "low"
        value = self._value(seat, event.run) if len(pots[index].eligible) > 1 else None
        half = event.half or ("high" if value and self._hand.rules.hi_lo else None)
        text = f"wins {self._amount(event.amount)}"
        if len(pots) > 1:
            text += f" from {'the ' * (not index)}{pot_title(index, len(pots)).lower()}"
        text += self._on_board(event.run) + f" for {half}" * bool(half)
        cards: tuple[str, ...] = ()
        if value:
            low = value.low_description.removeprefix("a low of ")
            text += f" with {low if is_low else value.description_beside(self._values(event.run))}"
            cards = value.low_cards if is_low else value.high_cards
        if len(pots[index].low if is_low else pots[index].high) > 1:
            text += ", in a tie"
        if half and not event.half:
            text += "; there is no low"
        self._winning += cards
        halves = list(snapshot.halves)
        if half:
            halves[seat] = tuple(sorted({*halves[seat], half}))
        winners = (*snapshot.winners, seat)
        self._add(event, LogLine(seat, text, cards), halves=tuple(halves), winners=winners, playing=cards)

    def _add(self, event: Event, *lines: LogLine, note: str = "", **changes: Any) -> None:
        snapshot = self.snapshots[-1]
        is_swept = event.kind in ("board", "return", "show", "muck", "rake", "award")
        notes = [each if each in _LASTING_NOTES or not is_swept else "" for each in snapshot.notes]
        if event.seat is not None and (note or event.kind in ("return", "award")):
            notes[event.seat] = note
        snapshot = snapshot._replace(**changes)
        self.snapshots.append(
            snapshot._replace(
                kind=event.kind,
                lines=lines,
                stacks=event.stacks,
                bets=event.bets,
                pots=self._pots_after(event, is_swept),
                rake=snapshot.rake + event.amount * (event.kind == "rake"),
                notes=tuple(notes),
                shown=tuple(self._shown),
                out=(*snapshot.out, event.seat or 0) if event.kind in ("fold", "muck") else snapshot.out,
            )
        )

    def _pots_after(self, event: Event, is_swept: bool) -> tuple[tuple[str, int], ...]:
        if is_swept and event.kind != "board" and not self._is_settling:
            self._is_settling, self._pots = True, _amounts([self._hand.rewound(self._moves).without_rake().pots])
        elif event.kind == "board" and not (so_far := self._hand.rewound(self._moves)).is_over:
            self._pots = _amounts([so_far.gathered_pots])
        if event.kind == "rake":
            self._pots = _amounts(self._hand.pots_by_board)
        elif event.kind == "award":
            self._pots[event.pot_index or 0] -= event.amount
        if sum(self._pots) != (middle := event.pot - sum(event.bets)):  # antes, before any round is over
            self._pots = [middle]
        return tuple((pot_title(index, len(self._pots)), chips) for index, chips in enumerate(self._pots) if chips)

    def _are_alike(self, antes: list[Event]) -> bool:
        is_everyone = len(antes) == sum(map(bool, self._hand.starting_stacks))
        return is_everyone and all(each.amount == antes[0].amount and not each.all_in for each in antes)

    def _on_board(self, run: int) -> str:
        return f" on board {run + 1}" * (len(self._hand.boards) > 1)

    def _seen(self, cards: Iterable[str]) -> SeenCards:
        return tuple(None if card in self._unknown else card for card in cards)

    def _value(self, seat: int, run: int) -> HandValue | None:
        hole, board = self._hand.holes[seat], self._hand.boards[run]
        return evaluate(hole, board) if seat in self._shown and self._unknown.isdisjoint(hole + board) else None

    def _values(self, run: int) -> list[HandValue]:
        return list(filter(None, (self._value(seat, run) for seat in self._shown)))

    def _held(self, seat: int, run: int) -> str | None:
        if not (value := self._value(seat, run)):
            return None
        return "; ".join(words for words, _ in halves_shown(value, self._hand.rules.hi_lo, self._values(run)))


def _amounts(pots_by_board: Sequence[Sequence[Pot]]) -> list[int]:
    return [sum(pot.amount for pot in parts) for parts in zip(*pots_by_board, strict=True)]

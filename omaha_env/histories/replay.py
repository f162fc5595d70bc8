"""A recorded hand, played again on the engine."""

import contextlib
import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from omaha_env.cards import HIDDEN
from omaha_env.checks import one_of, whole_number
from omaha_env.game.deals import shared_cards
from omaha_env.game.hand import Hand
from omaha_env.game.moves import STREETS, Move
from omaha_env.histories.dealing import KnownCards, deal, known_cards
from omaha_env.histories.errors import HandError, place
from omaha_env.histories.record import SHOW, HandRecord
from omaha_env.histories.referee import check_posts, next_board_cards, play_actions
from omaha_env.histories.results import check_result


@dataclass(frozen=True, repr=False, eq=False)
class Replay:
    """A hand whose recorded actions were all possible at its table. Tuples are by seat, as in `Hand`."""

    file: str
    label: str
    """The hand's name in a file of many, such as "3". Empty for the lone hand of a .phh file."""
    fields: Mapping[str, Any]
    """All that a PHH file says, or what a site's text adds to the play, such as `event` and `year`."""
    names: tuple[str, ...]
    unit: Decimal
    """What one of `hand`'s chips is worth in the file: 1, or less with fractions, or more if a split shows it."""
    known_holes: tuple[tuple[str, ...], ...]
    """With "??" for each card that the record never reveals. In `hand`, a random card stands in for it."""
    known_board: tuple[str, ...]
    checked: bool
    """Whether the record states a result, which the replay then matched."""
    notes: tuple[str, ...]
    """What a reader should know about the play and its result, such as a raise outside our rules, or a rake."""
    unfinished: str | None
    """Why there is no result, or None if there is one."""
    net: tuple[Decimal, ...] | None
    """What each seat won or lost in the file's amounts, after whatever the house took. None without a result."""
    _start: Hand
    _end: Hand
    _is_invented: bool
    """Whether `_end` shows a board or pays a pot by cards that the record lacks."""
    from_cash_outs: Decimal = Decimal(0)
    """The part of the sum of `net` that `hand` does not move: cash-outs, and the excess of uneven dead posts."""
    left_rules_at: int | None = None
    """How many moves came before the first decision that no legal hand reaches. None if the hand kept to our rules."""

    @property
    def hand(self) -> Hand:
        """A copy of the hand as the record leaves it. Refused if its board or result would rest on unknown cards."""
        if self._is_invented:
            raise HandError(self.unfinished or "", None, self.file, self.label)
        return self._end.copy()

    @property
    def start(self) -> Hand:
        """A copy of the hand before its first move."""
        return self._start.copy()

    @property
    def moves(self) -> tuple[Move, ...]:
        return self._end.actions

    def at(self, moves: int | None = None, *, street: str | None = None) -> "Replay":
        """The replay after its first `moves` moves (a negative number leaves off the last), or as `street` begins."""
        played = self.moves
        if (moves is None) == (street is None):
            raise ValueError("give either a number of moves or a street")
        if street is not None:
            street = one_of("street", street, STREETS)
            streets = [move.street for move in played] + ([] if self._end.is_over else [self._end.street])
            if street not in streets:
                raise HandError(f"nobody acts on the {street}", None, self.file, self.label)
            moves = streets.index(street)
        count = whole_number("the number of moves", moves, -len(played), len(played))
        if count == len(played):
            return self
        hand = self._end.rewound(count)
        is_legal = self.left_rules_at is None or len(hand.actions) < self.left_rules_at
        gap = _board_gap(hand, self.known_board)
        return dataclasses.replace(
            self,
            known_board=self.known_board[: len(hand.board)],
            checked=False,
            notes=(),
            net=None,
            left_rules_at=None if is_legal else self.left_rules_at,
            unfinished=gap or f"the replay stops after {len(hand.actions)} moves",
            _end=hand,
            _is_invented=gap is not None,
        )

    def __repr__(self) -> str:
        return f"<Replay of {place(self.file, self.label)}>"


def replay_record(record: HandRecord, fields: Mapping[str, Any], file: str, label: str) -> Replay:
    """Raises ValueError for a hand that is wrong. One that is only incomplete comes back as `unfinished`."""
    cards = known_cards(record)
    start = deal(record, cards)
    if record.posted:
        check_posts(record, start)
    hand = start.copy()
    found = play_actions(record, hand)
    if found.unmatched:
        record = dataclasses.replace(record, unmatched=found.unmatched)
    gap = _board_gap(hand, cards.board) or _run_again(hand, cards.further)
    notes: list[str] = []
    net = None
    if hand.is_over and not gap:
        gap, notes, net = _settle(record, hand, cards)
    if unknown := record.unknown_stacks:
        players, stack = ", ".join(map(record.player, unknown)), record.spelt(record.stacks[unknown[0]])
        notes.append(f"The record has no stack for {players}. In its place stands {stack}, which no bet reaches.")
    actor = hand.actor
    unfinished = gap or (None if actor is None else f"truncated: {record.player(actor)} is still to act")
    replay = Replay(
        file=file,
        label=label,
        fields=fields,
        names=record.names,
        unit=record.unit,
        known_holes=cards.holes,
        known_board=cards.board,
        checked=not unfinished and record.states_result,
        notes=(*record.notes, *found.notes, *notes),
        unfinished=unfinished,
        net=net,
        _start=start,
        _end=hand,
        _is_invented=gap is not None,
        left_rules_at=found.left_rules_at,
    )
    return _with_extra_dead(record, replay) if record.extra_dead and net else replay


def finished_hand(record: HandRecord) -> Hand | None:
    """The hand as its cards decide it, whatever was paid. None if the record lacks any of those."""
    cards = known_cards(record)
    play_actions(record, hand := deal(record, cards))
    if not hand.is_over or _board_gap(hand, cards.board) or _run_again(hand, cards.further):
        return None
    return None if _unknown_contenders(hand, cards) else hand


def _with_extra_dead(record: HandRecord, replay: Replay) -> Replay:
    extra = [chips * record.unit for chips in record.extra_dead]
    notes = [
        f"Our dead posts are of one size, so {chips:,} more from {name} is played as a cash drop. `net` counts it."
        for name, chips in zip(record.names, extra, strict=True)
        if chips
    ]
    net = tuple(won - chips for won, chips in zip(replay.net or (), extra, strict=True))
    return dataclasses.replace(replay, net=net, notes=(*replay.notes, *notes), from_cash_outs=-sum(extra, Decimal(0)))


def _run_again(hand: Hand, cards: tuple[str, ...]) -> str | None:
    """Deal any further boards, or say why they are not all known."""
    if not cards:
        return None
    size = len(hand.board) - shared_cards(hand)
    if len(cards) % size:
        return "truncated: the actions end before the last board is complete"
    if HIDDEN in cards:
        return "a further board has unknown cards"
    hand.run_out(1 + len(cards) // size, list(zip(*[iter(cards)] * size, strict=True)))
    return None


def _contenders(hand: Hand) -> list[int]:
    """The seats whose cards are compared with another's."""
    claims = [set(pot.eligible) - set(hand.mucked) for pot in hand.pots] if hand.showdown_order else []
    return sorted({seat for seats in claims if len(seats) > 1 for seat in seats})


def _unknown_contenders(hand: Hand, cards: KnownCards) -> list[int]:
    unknown = [seat for seat in hand.live if HIDDEN in cards.holes[seat]]
    return unknown and [seat for seat in _contenders(hand) if seat in unknown]  # cutting the pots is the slow part


def _board_gap(hand: Hand, known: tuple[str, ...]) -> str | None:
    """Why the board that `hand` shows is not the record's, unless it no longer matters."""
    face_up = len(hand.board)
    if len(known) >= face_up and HIDDEN not in known[:face_up]:
        return None
    if hand.is_over and not _contenders(hand):
        return None
    if len(known) < face_up:
        return f"truncated: the actions end before {next_board_cards(len(known))} is dealt"
    return f"the board has unknown cards ({' '.join(known[:face_up])})"


def _settle(
    record: HandRecord, hand: Hand, cards: KnownCards
) -> tuple[str | None, list[str], tuple[Decimal, ...] | None]:
    """Why the showdown cannot be decided, or else notes on the result, which is then checked, and the net amounts."""
    if record.payout is None and (withheld := _without_withheld(record, hand, cards)):
        return None, *withheld
    if not (unknown := _unknown_contenders(hand, cards)):
        return None, *check_result(record, hand)
    players = " and ".join(map(record.player, unknown))
    undecided = f"the showdown cannot be decided, as the cards of {players} are unknown"
    if record.payout:
        return undecided, [], None
    if (is_conceded := _hiders(record).issuperset(unknown)) or record.states_result:
        try:
            for seat in unknown:
                hand.muck(seat)
        except ValueError:
            is_conceded = False
        with contextlib.suppress(*[] if is_conceded else [ValueError]):
            if set(unknown) <= set(hand.mucked):
                notes, net = check_result(record, hand)
                proof = ", as the result confirms" * record.states_result
                return None, [f"The cards of {players} are unknown, and count as mucked{proof}.", *notes], net
    first = record.player(unknown[0])
    return f'{undecided}; add "{first} sm CARDS" to show them, or "{first} sm" to muck', [], None


def _hiders(record: HandRecord) -> set[int]:
    """The seats that come to the showdown and turn no card over."""
    hides = {
        each.player: each.cards[:1] == (HIDDEN,) and len({*each.cards}) == 1
        for each in record.actions
        if each.verb == SHOW
    }
    return {record.seats[player] for player in hides if hides[player]}


def _without_withheld(
    record: HandRecord, hand: Hand, cards: KnownCards
) -> tuple[list[str], tuple[Decimal, ...]] | None:
    """Known cards that their owner does not turn over win nothing, unless the stated result says that they did."""
    hiders = sorted(_hiders(record))
    if not hiders or _unknown_contenders(hand, cards):
        return None
    twin = hand.copy()
    try:
        for seat in hiders:
            twin.muck(seat)
        notes, net = check_result(record, twin)
    except ValueError:
        return None
    if twin.payoffs == hand.payoffs:
        return None
    for seat in hiders:
        hand.muck(seat)
    return [f"The cards of {' and '.join(map(record.player, hiders))} are not shown, and count as mucked.", *notes], net

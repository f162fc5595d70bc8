"""Writing hands as PokerStars text, for trackers to import. It is for play money, which they keep apart from real."""

import hashlib
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta

from omaha_env.engine.lookup import HAND_RANKS
from omaha_env.game.events import FORCED_BETS, Event
from omaha_env.game.hand import Hand
from omaha_env.game.hand_value import HandValue, evaluate
from omaha_env.game.moves import STREETS, board_sizes
from omaha_env.game.rules import Rules
from omaha_env.histories.pokerstars.lines import RUNS

_START = datetime(2020, 1, 1)  # trackers need some time
_FIRST_NUMBER, _NUMBERS = 5 * 10**11, 4 * 10**11  # twelve digits like the site's own, and well past them
_TABLE = "omaha-env"
_HASHED_HANDS = 100
_LONGEST_NAME = 60
_LIMITS = {"pot-limit": "Pot Limit", "no-limit": "No Limit", "fixed-limit": "Limit"}
_TIMES = ("twice", "three times", "four times")
_RANKS = ("Deuce", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Jack", "Queen", "King", "Ace")
_POSTS = {"small blind": "small blind", "big blind": "big blind", "straddle": "straddle", "post": "big blind"}


def texts(hands: Iterable[tuple[Hand, Sequence[str]]], start: datetime | None = None) -> Iterator[str]:
    """Each hand with its players' names by seat, a second after the last.

    Trackers drop a hand whose number they know. So numbers count up from one that the first hands decide, which
    keeps two matches apart and gives the same match the same numbers.
    """
    bodies = ((_game(hand.rules), "\n".join(_HandWriter(hand, names).lines())) for hand, names in hands)
    first = list(itertools.islice(bodies, _HASHED_HANDS))
    digest = hashlib.sha256("".join(itertools.chain(*first)).encode()).digest()
    number = _FIRST_NUMBER + int.from_bytes(digest) % _NUMBERS
    for count, (game, body) in enumerate(itertools.chain(first, bodies)):
        time = (start or _START) + timedelta(seconds=count)
        clock = f"{time:%Y/%m/%d} {time.hour}:{time:%M:%S}"
        yield f"PokerStars Hand #{number + count}:  {game} - {clock} ET\n{body}\n\n\n\n"


def is_ours(fields: Mapping[str, object]) -> bool:
    """Whether a hand that was read is one of these, whose money, number and time are made up.

    Release 0.2 wrote a chip as a US cent.
    """
    return fields.get("table") == _TABLE and (fields.get("currency") == "USD" or "play_money" in fields)


def safe_names(names: Sequence[str]) -> list[str]:
    """The format has no quoting, so each name becomes one distinct word without any of the format's punctuation."""
    taken: list[str] = []
    for name in names:
        word = re.sub(r"[^\w.+-]+", "_", name[:_LONGEST_NAME].strip()) or "_"
        spellings = itertools.chain([word], (f"{word}_{count}" for count in itertools.count(2)))
        taken.append(next(each for each in spellings if each.casefold() not in map(str.casefold, taken)))
    return taken


def _game(rules: Rules) -> str:
    deal = "Courchevel" if rules.courchevel else "Omaha" if rules.hole_cards == 4 else f"{rules.hole_cards} Card Omaha"
    low, high = (rules.big_blind, 2 * rules.big_blind) if rules.betting == "fixed-limit" else rules.blinds
    return f"{deal}{' Hi/Lo' * rules.hi_lo} {_LIMITS[rules.betting]} ({low}/{high})"


def _cards(cards: Sequence[str]) -> str:
    return f"[{' '.join(cards)}]" if cards else ""


def _high(value: HandValue) -> str:
    """In the site's words, which differ from ours in their capitals, for deuces and for straights."""
    ranks = HAND_RANKS[value.high]
    words = value.description
    if words.startswith("a straight"):
        top = ranks[0]
        if words == "a straight flush, ace high":
            return "a Royal Flush"
        return f"{words.partition(',')[0]}, {_RANKS[top - 4]} to {_RANKS[top]}"
    if words == f"{words.split()[0]} high":
        return f"high card {_RANKS[ranks[0]]}"
    words = re.sub(r"\btwos\b", "deuces", words)
    return re.sub(rf"\b({'|'.join(_RANKS).lower()})(e?s\b|(?= high))", lambda word: word[0].capitalize(), words)


class _HandWriter:
    """All of a hand but its first line."""

    def __init__(self, hand: Hand, names: Sequence[str]) -> None:
        if not hand.is_over:
            raise ValueError("PokerStars text holds only finished hands; write this one as PHH")
        if len(hand.boards) > len(RUNS):
            raise ValueError(f"PokerStars text holds at most {len(RUNS)} boards; write this hand as PHH")
        self._hand, self._names, self._events = hand, safe_names(names), hand.events()
        self._holes, self._boards, self._pots = hand.holes, hand.boards, hand.pots
        self._seats, self._extra_dead = sorted(hand.seated), hand._extra_dead or (0,) * hand.rules.players
        self._stacks = [stack + chips for stack, chips in zip(hand.starting_stacks, self._extra_dead, strict=True)]
        self._runs = [f"{word} " for word in RUNS[: len(self._boards)]] if len(self._boards) > 1 else [""]

    def lines(self) -> Iterator[str]:
        hand = self._hand
        yield f"Table '{_TABLE}' {hand.rules.players}-max (Play Money) Seat #{hand.button + 1} is the button"
        for seat in self._seats:
            yield f"Seat {seat + 1}: {self._names[seat]} ({self._stacks[seat]} in chips)"
        yield from self._posts()
        yield "*** HOLE CARDS ***"
        # By name, so that a tracker that wants one hero finds the same one in every hand.
        for seat in sorted(self._seats, key=self._names.__getitem__):
            yield f"Dealt to {self._names[seat]} {_cards(self._holes[seat])}"
        yield from self._betting()
        for run in range(len(self._runs)):
            yield from self._showdown(run)
        yield from self._summary()

    def _of(self, *kinds: str) -> list[Event]:
        return [event for event in self._events if event.kind in kinds]

    def _says(self, seat: int | None, words: str, all_in: bool = False) -> str:
        return f"{self._names[seat or 0]}: {words}{' and is all-in' * all_in}"

    def _posts(self) -> Iterator[str]:
        """The site has one line for a player's antes, and one for a whole live post with a dead one."""
        antes, lines = Counter[int | None](), list[tuple[int | None, str, int]]()
        dead = {event.seat: event.amount + self._extra_dead[event.seat or 0] for event in self._of("dead post")}
        for event in self._of("ante", "big-blind ante"):
            antes[event.seat] += event.amount
        lines += [(seat, "the ante", chips) for seat, chips in antes.items()]
        for event in self._of(*_POSTS):
            if event.amount < event.bets[event.seat or 0]:  # on top of a blind
                lines.append((event.seat, "straddle", event.amount))
            elif event.kind == "post" and event.seat in dead and event.amount == self._hand.rules.big_blind:
                lines.append((event.seat, "small & big blinds", event.amount + dead.pop(event.seat)))
            else:
                lines.append((event.seat, _POSTS[event.kind], event.amount))
        is_mistakable = len(self._seats) == 2 and not self._of("small blind")
        lines += [(seat, "dead blind" if is_mistakable else "small blind", chips) for seat, chips in dead.items()]
        left, bets = self._stacks.copy(), self._of(*FORCED_BETS)[-1].bets
        for seat, words, chips in lines:
            left[seat or 0] -= chips
            total = bets[seat or 0] if words == "straddle" else chips
            yield self._says(seat, f"posts {words} {total}", not left[seat or 0])
        if drop := self._hand.rules.cash_drop - sum(self._extra_dead):
            yield f"Cash Drop to Pot : total {drop}"

    def _betting(self) -> Iterator[str]:
        rules, price, is_running_out = self._hand.rules, 0, False
        sizes = board_sizes(rules.courchevel)
        for event in self._events:
            chips = event.amount
            if event.kind == "board":
                size = sizes[STREETS.index(event.street)]
                board, old = self._boards[event.run], size - len(event.cards)
                title = self._runs[event.run] * is_running_out + event.street.upper().replace("PRE", "PRE-")
                yield " ".join(filter(None, [f"*** {title} ***", _cards(board[:old]), _cards(event.cards)]))
            elif event.kind in ("fold", "check"):
                yield self._says(event.seat, f"{event.kind}s")
            elif event.kind in ("call", "bet"):
                yield self._says(event.seat, f"{event.kind}s {chips}", event.all_in)
            elif event.kind == "raise":
                yield self._says(event.seat, f"raises {event.amount - price} to {chips}", event.all_in)
            elif event.kind == "return":
                yield f"Uncalled bet ({chips}) returned to {self._names[event.seat or 0]}"
            price, is_running_out = max(event.bets), is_running_out or event.kind in ("show", "muck")

    def _showdown(self, run: int) -> Iterator[str]:
        shows = self._of("show", "muck")
        if shows:
            yield f"*** {self._runs[run]}SHOW DOWN ***"
        for event in shows:
            held = f"shows {_cards(event.cards)} ({self._value(event.seat or 0, run)})"
            yield self._says(event.seat, held if event.kind == "show" else "mucks hand")
        awards = [event for event in self._of("award") if event.run == run and event.amount]
        for event in sorted(awards, key=lambda event: -(event.pot_index or 0)):
            pot = self._pot_name(event.pot_index or 0)
            yield f"{self._names[event.seat or 0]} collected {event.amount} from {pot}"
        if not shows:
            yield self._says(self._hand.live[0], "doesn't show hand")
        elif self._hand.rules.hi_lo and not any(pot.low for pot in self._hand.pots_by_board[run]):
            yield "No low hand qualified"

    def _pot_name(self, index: int) -> str:
        if not index:
            return "pot" if len(self._pots) == 1 else "main pot"
        return "side pot" if len(self._pots) == 2 else f"side pot-{index}"

    def _value(self, seat: int, run: int) -> str:
        value = evaluate(self._holes[seat], self._boards[run])
        if not self._hand.rules.hi_lo:
            return _high(value)
        low = ",".join(map(str, value.low or ())).replace("1", "A")
        return f"HI: {_high(value)}" + f"; LO: {low}" * bool(low)

    def _summary(self) -> Iterator[str]:
        yield "*** SUMMARY ***"
        rake, amounts = self._hand.rake, [pot.amount for pot in self._pots]
        parts = [f" {self._pot_name(index).capitalize()} {chips}." for index, chips in enumerate(amounts)]
        yield f"Total pot {sum(amounts) + rake}{''.join(parts) * (len(parts) > 1)} | Rake {rake}"
        if len(self._runs) > 1:
            yield f"Hand was run {_TIMES[len(self._runs) - 2]}"
        yield from (f"{run}Board {_cards(board)}" for run, board in zip(self._runs, self._boards, strict=True) if board)
        for seat in self._seats:
            places = ["button"] * (seat == self._hand.button)
            places += [event.kind for event in self._of("small blind", "big blind") if event.seat == seat]
            yield f"Seat {seat + 1}: {self._names[seat]}{''.join(f' ({each})' for each in places)} {self._fate(seat)}"

    def _fate(self, seat: int) -> str:
        own = [event for event in self._events if event.seat == seat]
        kinds, cards = {event.kind: event for event in own}, _cards(self._holes[seat])
        if fold := kinds.get("fold"):
            if fold.street != STREETS[0]:
                return f"folded on the {fold.street.capitalize()}"
            has_bet = kinds.keys() & {*FORCED_BETS, "call", "bet", "raise"} - {"ante"}
            return "folded before Flop" + " (didn't bet)" * (not has_bet)
        if "muck" in kinds:
            return f"mucked {cards}"
        runs = range(len(self._runs))
        wins = [sum(event.amount for event in own if (event.kind, event.run) == ("award", run)) for run in runs]
        if "show" not in kinds:
            return f"collected ({wins[0]})"
        results = [f"won ({won})" if won else "lost" for won in wins]
        return f"showed {cards} " + ", ".join(f"and {results[run]} with {self._value(seat, run)}" for run in runs)

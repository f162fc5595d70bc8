"""From a file's objects to hands: the game, the players, and the rounds' posts, cards and moves."""

import contextlib
import re
import unicodedata
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

from omaha_env.checks import printable, shown
from omaha_env.game.moves import STREETS, board_sizes
from omaha_env.histories.errors import HandError, Skipped
from omaha_env.histories.ohh.money import READINGS, Betting, StatedMove, StatedPot, pay, stated_pots
from omaha_env.histories.ohh.objects import KEY, Object, items, money, objects, player, value
from omaha_env.histories.record import Entry
from omaha_env.histories.sites.hand import (
    ANTE,
    BIG_BLIND,
    DEAD,
    SMALL_BLIND,
    STRADDLE,
    Post,
    Seat,
    SiteHand,
    SiteMove,
    face_up,
)

_GAME = re.compile(r"(?:(?P<before>[456])cards?)?(?:omaha|plo|courchevel)(?P<after>[456])?(?:hi|(?P<low>hilo|hl|8))?")
_BETTING = {"pl": "pot-limit", "nl": "no-limit", "fl": "fixed-limit"}
_BETTING |= {"potlimit": "pot-limit", "nolimit": "no-limit", "fixedlimit": "fixed-limit", "limit": "fixed-limit"}
_MOVES = {"fold": "fold", "check": "check", "call": "call", "bet": "raise", "raise": "raise"}
_POSTS = {"postante": ANTE, "postsb": SMALL_BLIND, "postbb": BIG_BLIND, "straddle": STRADDLE}
_LATE_POSTS = ("postdead", "postextrablind")
_LIVE = (SMALL_BLIND, BIG_BLIND, STRADDLE)
_CARD_ACTIONS = ("dealtcards", "dealtcard", "showscards", "muckscards")
_ADD_TO_POT = ("addtopot", "addedtopot")
_ASIDE = ("addedchips", "addtostack", "sitsdown", "standsup")  # chips that are added play from the next hand
_NOT_MONEY = ("XXX", "PPC")


def recognises(head: str) -> bool:
    return head.lstrip("\ufeff\u00a0 \t\r\n").startswith(("{", "[")) and bool(re.search(r"\{\s*" + KEY.pattern, head))


def entries(text: str) -> Iterator[Entry[SiteHand]]:
    """Each hand is labelled with its `game_number`, or else with its place in the file."""
    convention = _SiteConvention()
    for place, (source, end) in enumerate(objects(text), 1):
        if isinstance(source, HandError):
            yield Entry(str(place), source, end)
            continue
        number = source.get("game_number")
        label = (printable(str(number)[:100]) if type(number) in (str, int) else "") or str(place)
        try:
            hand = _hand(source, convention)
        except ValueError as error:
            hand = HandError(str(error))
        yield Entry(label, hand, end)


class _SiteConvention:
    """A raise that nobody calls fits several readings, so it is read like the same site's last clear hand."""

    def __init__(self) -> None:
        self._site, self._readings = None, READINGS

    def choose(self, site: Any, read: Callable[[tuple[str, ...]], Betting], pots: list[StatedPot]) -> Betting:
        if site != self._site:
            self._site, self._readings = site, READINGS
        tried = []
        for place, totals in enumerate(self._readings):
            tried.append(betting := read(totals))
            if not betting.misfit(pots):
                self._readings = self._readings[place:] + self._readings[:place]
                return betting
        return min(tried, key=lambda each: each.misfit(pots))


def _hand(source: Object, convention: _SiteConvention) -> SiteHand | HandError:
    if not (omaha := _GAME.fullmatch(_normalised(game := value(source, "game_type", str)))):
        return Skipped(f"{shown(game)} is not Omaha")
    limit: Object = value(source, "bet_limit", dict)
    if _normalised(betting := value(limit, "bet_type", str)) not in _BETTING:
        raise ValueError(f"bet_type must be PL, NL or FL, not {shown(betting)}")
    names, seats = _players(source, money(limit, "bet_cap"))
    ante, small = money(source, "ante_amount"), money(source, "small_blind_amount")
    big = money(source, "big_blind_amount", required=True)
    blinds = (small, big) if big else (ante, ante)  # a bomb pot may state none
    hand = SiteHand({}, blinds, value(source, "dealer_seat", int), seats, fields=_fields(source, names))
    rounds = _Rounds(hand, names, items(source, "rounds", required=True))
    if rounds.has_double_board():
        return Skipped("betting on two boards at once is not supported")
    hand.boards = rounds.boards()
    hand.game = {"betting": _BETTING[_normalised(betting)], "hi_lo": bool(omaha["low"])}
    hand.game |= {
        "hole_cards": max(rounds.hole_cards, 4 + rounds.is_courchevel, int(omaha["before"] or omaha["after"] or 4)),
        "courchevel": rounds.is_courchevel,
    }
    pots = stated_pots(source, names, hand)
    chosen = convention.choose(hand.fields.get("venue"), partial(Betting, hand, rounds.moves, ante), pots)
    hand.moves = chosen.moves
    hand.mucked |= chosen.folded_all_in
    pay(hand, pots, chosen)
    return hand


def _players(source: Object, cap: Decimal) -> tuple[dict[int, str], list[Seat]]:
    """At a table with a cap, only that much of a stack plays."""
    names, seats = {}, []
    for each in items(source, "players", required=True):
        name, stack = value(each, "name", str), money(each, "starting_stack", required=True)
        names[value(each, "id", int)] = name
        seats.append(Seat(value(each, "seat", int), name, min(stack, cap or stack)))
    for what, distinct in {"id": names, "name": {*names.values()}, "seat": {seat.number for seat in seats}}.items():
        if len(distinct) < len(seats):
            raise ValueError(f"two players have the same {what}")
    return names, seats


def _fields(source: Object, names: dict[int, str]) -> dict[str, Any]:
    """None of these bears on the play, so one that is malformed is left out."""
    info, hero, currency = source.get("tournament_info"), source.get("hero_player_id"), source.get("currency")
    fields = {
        "venue": source.get("site_name"),
        "event": info.get("name") if isinstance(info, dict) else None,
        "table": source.get("table_name"),
        "hand": source.get("game_number"),
        "seat_count": source.get("table_size") if type(source.get("table_size")) is int else None,
        "hero": names.get(hero) if type(hero) is int else None,
    }
    fields = {name: told for name, told in fields.items() if type(told) in (str, int) and told != ""}
    is_code = isinstance(currency, str) and re.fullmatch("[A-Z]{3}", currency) and currency not in _NOT_MONEY
    if source.get("tournament"):
        fields.setdefault("event", "Tournament")
    elif is_code:
        fields["currency"] = currency
    elif currency in _NOT_MONEY:
        fields["play_money"] = True
    with contextlib.suppress(ValueError, OverflowError):
        start = datetime.fromisoformat(value(source, "start_date_utc", str))
        start = start.astimezone(UTC) if start.tzinfo else start
        fields |= {"year": start.year, "month": start.month, "day": start.day, "time": start.time(), "time_zone": "UTC"}
    return fields


class _Rounds:
    """Goes through the rounds. Posts and cards go into the hand, and moves wait until their amounts are understood."""

    def __init__(self, hand: SiteHand, names: dict[int, str], rounds: list[Object]) -> None:
        self._hand, self._names, self._street, self._count = hand, names, 0, 0
        self._deals: list[list[tuple[str, ...]]] = [[] for _ in STREETS]
        self._late: list[Post] = []
        self.moves, self.hole_cards = list[StatedMove](), 0
        for each in rounds:
            self._round(each)
        self._add_late_posts()

    @property
    def is_courchevel(self) -> bool:
        return bool(self._deals[0])

    def has_double_board(self) -> bool:
        return any(len(deals) > 1 for deals in self._deals[: 1 + self.moves[-1].move.street]) if self.moves else False

    def boards(self) -> list[tuple[str, ...]]:
        """A street that is dealt once is shared. A round has its new cards, or with some writers all so far."""
        boards, sizes = [], board_sizes(self.is_courchevel)
        runs = max(map(len, self._deals))
        for run in range(runs):
            board: tuple[str, ...] = ()
            for street, size, deals in zip(STREETS, sizes, self._deals, strict=True):
                if len(deals) not in (0, 1, runs):
                    raise ValueError(f"the {street} is dealt {len(deals)} times for {runs} boards")
                if deals:
                    cards = deals[run % len(deals)]
                    board = cards if cards[: len(board)] == board else board + cards
                    if len(board) != size:
                        raise ValueError(f"the board has {len(board)} cards on the {street}, not {size}")
            boards.append(board)
        return boards

    def _round(self, source: Object) -> None:
        street = _normalised(told := value(source, "street", str))
        if street in STREETS:
            self._street = STREETS.index(street)
            cards, deals = _cards(source), self._deals[self._street]
            # Before the flop one card is Courchevel's, and more are some writers' copy of the hero's.
            if cards and (self._street or len(cards) == 1) and (self._street == len(STREETS) - 1 or cards not in deals):
                deals.append(cards)
        elif street != "showdown":
            raise ValueError(f"{shown(told)} is not a street of Omaha")
        for action in items(source, "actions"):
            self._count += 1
            try:
                self._action(action)
            except ValueError as error:
                raise ValueError(f"action {self._count} ({street}): {error}") from None

    def _action(self, source: Object) -> None:
        hand, kind = self._hand, _normalised(told := value(source, "action", str))
        if kind in _ASIDE:
            return
        if kind == "playeradjustment":  # outside the pots, like a bonus
            hand.fields.setdefault("adjustments", []).append((player(source, self._names), source.get("amount")))
            return
        if kind in _ADD_TO_POT and value(source, "player_id", int, -1) not in self._names:
            hand.cash_drop += money(source, "amount", required=True)
            return
        if kind not in (*_MOVES, *_POSTS, *_LATE_POSTS, *_CARD_ACTIONS, *_ADD_TO_POT):
            if not money(source, "amount"):
                return  # it moves no chips, and the referee would miss a fold or a check
            raise ValueError(f"{shown(told)} is not an action of the specification")
        name = player(source, self._names)
        if cards := _cards(source):
            hand.holes.setdefault(name, set()).update(cards)
        self.hole_cards = max(self.hole_cards, len(_listed_cards(source)))
        if kind == "muckscards":
            hand.mucked.add(name)
        elif kind == "showscards":
            hand.mucked.discard(name)
        elif kind not in _CARD_ACTIONS:
            chips = Decimal(0) if kind in ("fold", "check") else money(source, "amount", required=True)
            if kind in _MOVES:
                text = f"{name}: {told} {chips:f}" if chips else f"{name}: {told}"
                move = SiteMove((self._count, text), self._street, name, _MOVES[kind], chips)
                self.moves.append(StatedMove(move, source.get("is_allin") is True))
            elif chips:
                self._post(name, kind, chips)

    def _post(self, name: str, kind: str, chips: Decimal) -> None:
        posts = self._hand.posts
        if self.moves and self._street:
            raise ValueError("chips are posted after the first round")
        if kind in _LATE_POSTS:
            self._late.append(Post(name, kind, chips))
            return
        if kind == "straddle":
            chips += max((post.amount for post in posts if post.name == name and post.kind in _LIVE), default=0)
        posts.append(Post(name, _POSTS.get(kind, DEAD), chips))

    def _add_late_posts(self) -> None:
        """After the blinds in turn. Some writers give a missed small and big blind as one post, of either kind."""
        posts, (small, big) = self._hand.posts, self._hand.blinds
        stacks = {seat.name: seat.stack for seat in self._hand.seats}
        for name, kind, chips in self._late:
            others = [post for post in (*posts, *self._late) if post.name == name]
            if small and chips == small + big and sum(post.kind != ANTE for post in others) == 1:
                posts += [Post(name, DEAD, small), Post(name, BIG_BLIND, big)]
            else:
                spent = sum(post.amount for post in others if post.kind in (ANTE, *_LATE_POSTS))
                is_live = kind == "postextrablind" and (chips >= big or spent >= stacks[name])
                posts.append(Post(name, BIG_BLIND if is_live else DEAD, chips))


def _cards(source: Object) -> tuple[str, ...]:
    """Those that are face up."""
    cards = face_up([card if isinstance(card, str) else shown(card) for card in _listed_cards(source)])
    if len({*cards}) < len(cards):
        raise ValueError(f"a card is there twice in {shown(' '.join(cards))}")
    return cards


def _listed_cards(source: Object) -> list[Any]:
    told = source.get("cards")
    return re.findall(r"10\w|[^\s,]{1,2}", told) if isinstance(told, str) else value(source, "cards", list, [])


@lru_cache(256)
def _normalised(word: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", word).lower())

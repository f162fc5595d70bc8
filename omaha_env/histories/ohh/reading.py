"""From a file's objects to hands: the game, the players, and what is told beside the play."""

import contextlib
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from omaha_env.checks import printable, shown
from omaha_env.histories.errors import HandError, Skipped
from omaha_env.histories.ohh.money import READINGS, Betting, StatedMove, StatedPot, pay, stated_pots
from omaha_env.histories.ohh.objects import KEY, Object, in_order, items, money, objects, value
from omaha_env.histories.ohh.posts import readings_of
from omaha_env.histories.ohh.rounds import Rounds, normalised
from omaha_env.histories.record import Entry
from omaha_env.histories.sites.hand import Seat, SiteHand

_GAME = re.compile(r"(?:(?P<before>[456])cards?)?(?:omaha|plo|courchevel)(?P<after>[456])?(?:hi|(?P<low>hilo|hl|8))?")
_BETTING = {"pl": "pot-limit", "nl": "no-limit", "fl": "fixed-limit"}
_BETTING |= {"potlimit": "pot-limit", "nolimit": "no-limit", "fixedlimit": "fixed-limit", "limit": "fixed-limit"}
_NOT_MONEY = ("XXX", "PPC")
_MOST_PLAYERS = 100  # with those who are not dealt in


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

    def choose(self, hand: SiteHand, moves: list[StatedMove], ante: Decimal, pots: list[StatedPot]) -> Betting:
        if (site := hand.fields.get("venue")) != self._site:
            self._site, self._readings = site, READINGS
        tried = []
        for place, totals in enumerate(self._readings):
            for posts in readings_of(hand, are_totals="call" in totals):
                tried.append(betting := Betting(hand, posts, moves, ante, totals))
                if not betting.misfit(pots):
                    self._readings = self._readings[place:] + self._readings[:place]
                    return betting
        return min(tried, key=lambda each: each.misfit(pots))


def _hand(source: Object, convention: _SiteConvention) -> SiteHand | HandError:
    if not (omaha := _GAME.fullmatch(normalised(game := value(source, "game_type", str)))):
        return Skipped(f"{shown(game)} is not Omaha")
    limit: Object = value(source, "bet_limit", dict)
    if normalised(betting := value(limit, "bet_type", str)) not in _BETTING:
        raise ValueError(f"bet_type must be PL, NL or FL, not {shown(betting)}")
    names, seats = _players(source, money(limit, "bet_cap"))
    ante, small = money(source, "ante_amount"), money(source, "small_blind_amount")
    big = money(source, "big_blind_amount", required=True)
    blinds = (small, big) if big else (ante, ante)  # a bomb pot may state none
    hand = SiteHand({}, blinds, value(source, "dealer_seat", int), seats, fields=_fields(source, names))
    rounds = Rounds(hand, names, in_order(items(source, "rounds", required=True), "id"))
    if rounds.has_double_board():
        return Skipped("betting on two boards at once is not supported")
    hand.boards = rounds.boards()
    hand.game = {"betting": _BETTING[normalised(betting)], "hi_lo": bool(omaha["low"])}
    hand.game |= {
        "hole_cards": max(rounds.hole_cards, 4 + rounds.is_courchevel, int(omaha["before"] or omaha["after"] or 4)),
        "courchevel": rounds.is_courchevel,
    }
    pots = stated_pots(source, names, hand)
    chosen = convention.choose(hand, _without_absent(source, names, hand, rounds.moves), ante, pots)
    hand.posts, hand.moves = chosen.posts, chosen.moves
    hand.mucked |= chosen.folded_all_in
    pay(hand, pots, chosen)
    return hand


def _players(source: Object, cap: Decimal) -> tuple[dict[int, str], list[Seat]]:
    """At a table with a cap, only that much of a stack plays."""
    players = items(source, "players", required=True)
    if len(players) > _MOST_PLAYERS:
        raise ValueError(f"a hand lists at most {_MOST_PLAYERS} players")
    names, seats, told = {}, [], [_name(each) for each in players]
    for each, name in zip(players, told, strict=True):
        seat, stack = value(each, "seat", int), money(each, "starting_stack", required=True)
        if not name or told.count(name) > 1:
            name = f"{name or 'Anonymous'} (seat {seat})"
        names[value(each, "id", int)] = name
        seats.append(Seat(seat, name, min(stack, cap or stack)))
    for what, distinct in {"id": names, "seat": {seat.number for seat in seats}, "name": {*names.values()}}.items():
        if len(distinct) < len(seats):
            raise ValueError(f"two players have the same {what}")
    return names, seats


def _name(player: Object) -> str:
    """At an anonymous table it is empty, or the same for everyone."""
    if type(number := player.get("name")) is int:
        return str(number)
    return value(player, "name", str, "") or value(player, "display", str, "")


def _without_absent(source: Object, names: dict[int, str], hand: SiteHand, moves: list[StatedMove]) -> list[StatedMove]:
    """Some writers give a fold to a player who sits out. Only a tournament deals such a player in."""
    absent = {names[value(each, "id", int)] for each in source["players"] if each.get("is_sitting_out") is True}
    absent = (set() if source.get("tournament") else absent) | {seat.name for seat in hand.seats if not seat.stack}
    if not absent:
        return moves
    absent -= {post.name for post in hand.posts} | {move.name for move, _ in moves if move.kind != "fold"}
    return [each for each in moves if each.move.name not in absent or hand.holes.get(each.move.name)]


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

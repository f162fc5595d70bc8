"""A hand's first line: the site, the game, the stakes and the date."""

import re
from decimal import ROUND_DOWN, Decimal
from typing import Any

from omaha_env.histories.errors import Skipped
from omaha_env.histories.pokerstars.amounts import MONEY, currency, number
from omaha_env.histories.sites.hand import BIG_BLIND, SMALL_BLIND, SiteHand

HEADER = re.compile(r"\s{0,8}(\w[\w .'+-]{0,40}?) (?:Hand|Game) ?#\s?([\w-]{1,40}) ?:")
DATE = re.compile(r"\b(\d{4})[/-](\d\d?)[/-](\d\d?)\b")
_GAME = re.compile(
    r"\b(?:(?P<before>[456]|five|six)[ -]cards? )?(?P<family>Omaha|Courchevel|Big O|[PNF]LO)"
    r"(?:[ -]?(?P<after>[456])(?![\d/.,]))?(?![a-z])|\b(?:Hold ?.?em|Stud|Razz|Draw|Badugi|Short ?Deck|Fusion|NLH)\b",
    re.IGNORECASE,
)
_HI_LO = re.compile(r"Hi(?:gh)?[/ -]?Lo|H/L|LO[456]?[/-]?8|8 or better|Big O", re.IGNORECASE)
_BETTING = (
    # Where only the first round is pot-limit, no-limit is the rule that allows every bet.
    (re.compile(r"No[ -]Limit|\bNL", re.IGNORECASE), "no-limit"),
    (re.compile(r"Pot[ -]Limit|\bPL", re.IGNORECASE), "pot-limit"),
    (re.compile(r"Limit|\bFL", re.IGNORECASE), "fixed-limit"),
)
_STAKES = re.compile(rf"{MONEY} ?/ ?{MONEY}")
_OTHER_SIGN = re.compile("[\u0e3f\u20a0-\u20c0]|kr|zł")
_CAP = re.compile(rf"{MONEY} Cap\b", re.IGNORECASE)
_VENUES = {"Poker": "GGPoker", "Run": "Run It Once"}
_CARDS = {"five": 5, "six": 6, "courchevel": 5, "big o": 5, "4": 4, "5": 5, "6": 6}


def read_header(header: re.Match[str]) -> tuple[SiteHand, Decimal | None]:
    """The hand so far, and at a capped table the most that a player can put into it."""
    text = re.sub(r"\{[^{}]*\}", "", header.string[header.end() :])  # braces hold a club's name
    games = list(_GAME.finditer(text))
    # The last one, since the name of a tournament or of a mixed game comes first and may mention any other.
    if not games or not (game := games[-1])["family"]:
        raise Skipped("another game")
    date = DATE.search(text, game.end())
    rest = text[game.start() : date.start() if date else None]
    if not (stakes := _STAKES.search(rest, len(game[0]))):
        raise ValueError("the first line gives no stakes")
    words = text[max(game.start() - len("Fixed Limit "), 0) : game.start()]
    betting = _betting(rest[: stakes.start()]) or _betting(words) or "pot-limit"
    family = game["family"].lower()
    rules = {
        "betting": betting,
        "hi_lo": bool(_HI_LO.search(rest[: stakes.start()])),
        "hole_cards": _CARDS.get((game["before"] or game["after"] or family).lower(), 4),
        "courchevel": family == "courchevel",
    }
    fields = _fields(header, text[: game.start()], rest[stakes.start() :].partition(")")[0], date)
    hand = SiteHand(rules, (number(stakes[1]), number(stakes[2])), button=0, fields=fields)
    # Converters from other sites borrow the name, but do not give Eastern Time.
    hand.payout.is_from_pokerstars = fields["venue"] == "PokerStars" and text.endswith((" ET", " ET]", " (ET)"))
    cap = _CAP.search(rest, stakes.end())
    return hand, number(cap[1]) if cap else None


def limit_blinds(hand: SiteHand) -> tuple[Decimal, Decimal]:
    """Fixed-limit stakes name the two bets, unless the big blind shows that they name the blinds."""
    small_bet, big_bet = hand.blinds
    if any(post.amount > small_bet for post in hand.posts if post.kind == BIG_BLIND):
        return small_bet, big_bet
    chip = Decimal("0.01" if "currency" in hand.fields or small_bet % 1 else 1)
    posted = [post.amount for post in hand.posts if post.kind == SMALL_BLIND]
    return max([(small_bet / 2).quantize(chip, ROUND_DOWN), *posted]), small_bet


def _betting(words: str) -> str | None:
    return next((name for pattern, name in _BETTING if pattern.search(words)), None)


def _fields(header: re.Match[str], event: str, stakes: str, date: re.Match[str] | None) -> dict[str, Any]:
    site = header[1].split()[0]
    fields: dict[str, Any] = {"venue": _VENUES.get(site, site), "hand": header[2]}
    if "Tournament" in event:
        fields["event"] = event.strip(" ,(-")
    elif code := currency(stakes):
        fields["currency"] = code
    elif sign := _OTHER_SIGN.search(stakes):
        fields["currency_symbol"] = sign[0]
    if date:
        fields |= {"year": int(date[1]), "month": int(date[2]), "day": int(date[3])}
    return fields

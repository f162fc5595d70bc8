"""What a hand was played for. Results in different kinds of money are never added."""

from collections import Counter

from omaha_env import phh
from omaha_env.checks import shown
from omaha_env.histories.pokerstars.amounts import currency
from omaha_env.histories.pokerstars.writing import is_ours

CHIPS, PLAY_MONEY, TOURNAMENT = "chips", "play money", "tournament chips"
"""Plain chips are those of a file that does not say, such as a match's."""


def money_of(replay: phh.Replay) -> str:
    """A currency, one of the kinds above, or the chips of some app."""
    fields = replay.fields
    if is_ours(fields):
        return CHIPS
    if "level" in fields:
        return TOURNAMENT
    if not fields.get("play_money") and (sign := str(fields.get("currency") or fields.get("currency_symbol") or "")):
        return currency(sign.upper()) or sign
    if fields.get("event"):
        return TOURNAMENT
    if fields.get("play_money") or fields.get("venue") == "PokerStars":
        return PLAY_MONEY
    return f"{fields['venue']} {CHIPS}" if fields.get("venue") else CHIPS


def is_stated(replay: phh.Replay) -> bool:
    """Whether the record names its money, which a copy in another format may not."""
    told = replay.fields.keys() & {"currency", "currency_symbol", "event", "level", "play_money"}
    return bool(told) and not is_ours(replay.fields)


def is_real(money: str) -> bool:
    return not money.endswith((CHIPS, PLAY_MONEY))


def is_named(money: str, name: object) -> bool:
    """In any case, and by its first word too, as in `play` and `tournament`."""
    return str(name).casefold() in (money.casefold(), money.casefold().partition(" ")[0])


def ranked(hands: Counter[str]) -> list[str]:
    """Real money first, and then by the number of hands."""
    return sorted(hands, key=lambda money: (not is_real(money), -hands[money], money))


def listed(hands: Counter[str]) -> str:
    return "; ".join(f"{money} ({hands[money]:,})" for money in ranked(hands))


def not_played_for(name: object, hands: Counter[str]) -> ValueError:
    return ValueError(f"no hand was played for {shown(name)}; choose from: {listed(hands)}")

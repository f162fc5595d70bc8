"""Forced bets that PHH can list and `Rules` cannot express, and our own field's record of such a start."""

from typing import Any

from omaha_env.checks import flag, shown, whole_number
from omaha_env.histories.openings import LooseOpening
from omaha_env.histories.phh.stakes import EXTENSION, Stakes, turned

OPENING = "opening"
"""A key of our own field. The standard fields then say who posted what, and this how the rules come to that."""
_KEYS = {"first_blind", "blinds", "last", "lowers_price"}


def implied_opening(stakes: Stakes) -> tuple[Stakes, LooseOpening | None]:
    """In another program's hand: a lone blind such as the button's, or straddles of one size."""
    blinds = stakes.blinds
    if not blinds[0] and not blinds[1] and blinds.count(0) == len(blinds) - 1 and min(blinds) == 0:
        seat = blinds.index(max(blinds))
        note = f"Only p{seat + 1} posts a blind, where our rules begin left of the button."
        return stakes._replace(antes=_from(seat, stakes.antes), blinds=_from(seat, blinds)), LooseOpening(note, seat)
    if max(blinds) <= stakes.big_blind:
        return stakes, None
    bets = [
        chips * (seat > 1 and chips > stakes.big_blind and chips in blinds[seat + 1 :])
        for seat, chips in enumerate(blinds)
    ]
    if not any(bets):
        return stakes, None
    note = f"p{bets.index(max(bets)) + 1} posts as much as a later straddle, which our rules do not allow."
    others = tuple(chips - matching for chips, matching in zip(blinds, bets, strict=True))
    return stakes._replace(blinds=others), LooseOpening(note, bets=tuple(bets))


def written_opening(stakes: Stakes, opening: LooseOpening) -> tuple[Stakes, dict[str, Any]]:
    """From the rules' `stakes`: the standard fields, and the value of OPENING."""
    first = opening.first_blind
    blinds = tuple(map(max, _from(-first, stakes.blinds), turned(opening.bets)))
    told = {"first_blind": first + 1, "blinds": stakes.blinds, "last": (opening.last or 0) + 1}
    told |= {"lowers_price": opening.lowers_price}
    return stakes._replace(antes=_from(-first, stakes.antes), blinds=blinds), told


def stated_opening(stakes: Stakes, told: Any) -> tuple[Stakes, LooseOpening]:
    """The reverse of `written_opening`."""
    players = len(stakes.blinds)
    if not isinstance(told, dict) or told.keys() != _KEYS or not isinstance(told["blinds"], list):
        raise ValueError(f"the {OPENING} of {EXTENSION} must give {', '.join(sorted(_KEYS))}, not {shown(told)}")
    first, last = (whole_number(name, told[name], 1, players) - 1 for name in ("first_blind", "last"))
    blinds = tuple(whole_number("each of blinds", chips, 0, max(stakes.blinds)) for chips in told["blinds"])
    is_topped_up = len(blinds) == players and all(map(int.__le__, blinds, _from(first, stakes.blinds)))
    if not is_topped_up or max(blinds) != max(stakes.blinds) or not max(blinds) or (players == 2 and first):
        raise ValueError(f"{EXTENSION} contradicts the blinds_or_straddles")
    note = "The hand begins with blinds, or an order of play, that our rules do not have."
    opening = LooseOpening(note, first, last, turned(stakes.blinds), flag("lowers_price", told["lowers_price"]))
    return stakes._replace(antes=_from(first, stakes.antes), blinds=blinds), opening


def _from(first: int, chips: tuple[int, ...]) -> tuple[int, ...]:
    return chips[first:] + chips[:first]

"""The seats' names as trackers write them, such as BTN and UTG+1. They take no account of straddles."""

from functools import cache

from omaha_env import Hand, Rules

POSITION_WORDS = {
    "BTN": "button",
    "SB": "small blind",
    "BB": "big blind",
    "UTG": "under the gun",
    "LJ": "lojack",
    "HJ": "hijack",
    "CO": "cutoff",
}
_LATE_POSITIONS = ("LJ", "HJ", "CO")


def position_names(rules: Rules) -> tuple[str, ...]:
    """The seats clockwise from the button. A bomb pot keeps the names, though it has no blinds."""
    if rules.players == 2 and rules.small_blind_first:
        return "BTN", "SB"
    blinds = ("BB",) if rules.players == 2 or rules.dead_small_blind else ("SB", "BB")
    others = rules.players - 1 - len(blinds)
    late = _LATE_POSITIONS[len(_LATE_POSITIONS) - min(max(others - 1, 0), len(_LATE_POSITIONS)) :]
    early = (f"UTG+{place}" if place else "UTG" for place in range(others - len(late)))
    return ("BTN", *blinds, *early, *late)


def seat_positions(hand: Hand) -> dict[int, str]:
    """By seat. Empty seats have none."""
    *others, button = hand.seated
    names = _names_for(len(others) + 1, hand.rules.dead_small_blind, hand.rules.small_blind_first)
    return dict(zip([button, *others], names, strict=True))


def positions_spelt_out(hand: Hand) -> dict[int, str]:
    """The same in words, for wherever both are shown."""
    parts = {seat: name.split("+") for seat, name in seat_positions(hand).items()}
    return {seat: " + ".join([POSITION_WORDS[name], *place]) for seat, (name, *place) in parts.items()}


@cache
def _names_for(players: int, dead_small_blind: bool, small_blind_first: bool) -> tuple[str, ...]:
    dead, first = dead_small_blind and players > 2, small_blind_first and players == 2
    return position_names(Rules(players, dead_small_blind=dead, small_blind_first=first))

"""The shapes of the lines before the summary. Those of a player's lines begin after the name."""

import re

from omaha_env.histories.pokerstars.amounts import MONEY
from omaha_env.histories.sites.hand import ANTE, BIG_BLIND, DEAD, POST, SMALL_BLIND, STRADDLE, face_up

RUNS = ("FIRST", "SECOND", "THIRD", "FOURTH")
TABLE = re.compile(r"Table (?:ID )?'(.*)'(?: (\d\d?)-[Mm]ax)?")
BUTTON = re.compile(r"Seat #(\d\d?) is the button")
SEAT = re.compile(rf"Seat (\d\d?): (.+) \({MONEY}(?: (?i:in chips)\b|\)$)")
STREET = re.compile(rf"\*\*\* ?(?:({'|'.join(RUNS)}) )?([A-Z -]+?)(?: (\d))? ?\*\*\*", re.IGNORECASE)
STREETS = {"FLOP": 1, "TURN": 2, "RIVER": 3}
UNCALLED = re.compile(rf"Uncalled bet \(?{MONEY}\)? returned to (.+)")
DROP = re.compile(rf"(?:Cash Drop to Pot ?: ?total|STP added:) {MONEY}")
SPLASH = re.compile(rf"(?:\w+ )?SPLASH dropped {MONEY}", re.IGNORECASE)
AUTOMATIC_BLINDS = ("autobb", "auto big blind")
POSTS = {
    "small blind": SMALL_BLIND,
    "big blind": BIG_BLIND,
    "ante": ANTE,
    "big blind ante": ANTE,
    "bomb pot": ANTE,
    "bomb pot ante": ANTE,
    "straddle": STRADDLE,
    "straddles": STRADDLE,
    "button straddle": STRADDLE,
    "mississippi straddle": STRADDLE,
    "extra blind": POST,
    "posts": POST,
    **dict.fromkeys(AUTOMATIC_BLINDS, POST),
    "missed blind": DEAD,
    "dead blind": DEAD,
    "dead small blind": DEAD,
    "dead": DEAD,
}
BOTH_BLINDS = "small & big blinds"
_END = r",?(?: \(?(?:and |all[ -]in).*)?"
POSTED = re.compile(rf"(?:posts (?:the |a )?)?({'|'.join([*POSTS, BOTH_BLINDS])}) {MONEY}{_END}", re.IGNORECASE)
BET = re.compile(rf"(calls|bets|ALLIN|raises)(?:(?: {MONEY})? (to))? {MONEY}{_END}")
PASS = re.compile(r"(fold|check)s(?: [\[(].*)?")
INSURANCE = re.compile(rf"(Pays Cashout Risk|Receives Cashout|\w+ \w+ of all-in (insurance)) \({MONEY}\)")
RETURN = re.compile(rf"RETURN {MONEY}")
COLLECTED = re.compile(rf":? collected {MONEY} from (?:the )?((?:main |side )?pot(?:-\d\d?)?)")
CASHED_OUT = re.compile(rf":? cashed out the hand for {MONEY}(?: \| Cash Out Fee {MONEY})?", re.IGNORECASE)
MOVES_CHIPS = re.compile(r"(?:: (?:posts|calls|bets|raises|straddle)| collected) ")
CHATTER = re.compile(r": | (?:is|has|was|will|leaves|joins|said|finished|wins|re-buys)\b")
_CARD = re.compile(r"[2-9TJQKA][cdhs]")
_BRACKETS = re.compile(r"\[([^\[\]]*)\]")


def cards_in(text: str) -> tuple[str, ...]:
    """Those that are face up, from all the square brackets."""
    return face_up(" ".join(_BRACKETS.findall(text)).replace(",", " ").split())


def legible_cards(text: str) -> tuple[tuple[str, ...], bool]:
    """Those that can be made out, and whether the line is garbled."""
    try:
        return cards_in(text), False
    except ValueError:
        return tuple(dict.fromkeys(_CARD.findall(text.partition("[")[2]))), True

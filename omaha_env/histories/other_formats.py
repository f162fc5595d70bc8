"""Sites whose own formats we do not read. They are told apart only so that a refusal can name them."""

import re

NO_FORMAT = "this is not PHH, Open Hand History, or the text of PokerStars or GGPoker"

_FIRST_LINES = {
    "PokerNow's CSV log": r'"?entry"?[,;\t]"?at"?[,;\t]"?order|"?-- (?:starting|ending) hand #\d'
    r'|"""[^"\n]{1,60} @ [\w-]+"" ',
    "PokerNow's JSON log": r'\{\s*"generatedAt"\s*:',
    "Winamax's text": r"Winamax Poker - ",
    "888poker's text": r"\*{5} \w[\w. ]{0,40} Hand History",
    "partypoker's text": r"\*{5} ?Hand History for Game",
    "the text of Bovada, Bodog or Ignition": r"(?:Bovada|Bodog|Ignition)[\w. ]{0,20} Hand #",
    "the Winning network's text": r"Game started at: \d|(?:Game )?Hand #\d+ - ",
    "iPoker's XML": r"(?:<[^>\n]{1,100}>[ \t]*){0,3}<(?:session\s+sessioncode|game\s+gamecode|gametype)\b",
    "iPoker's text": r"(?-i:GAME) #\d+[: ]",
    "Full Tilt's text": r"Full ?Tilt ?Poker[\w.]{0,4} Game #",
}
_ANY = re.compile(rf"^[ \t]*+(?:{'|'.join(f'({line})' for line in _FIRST_LINES.values())})", re.MULTILINE | re.I)


def first_other(head: str) -> tuple[int, str | None]:
    """Where the first line of one of these formats begins, and what to say of it. Or else the end, and None."""
    if not (found := _ANY.search(head)):
        return len(head), None
    name = [*_FIRST_LINES][(found.lastindex or 0) - 1]
    return found.start(), f"{NO_FORMAT}, but {name}; convert it to Open Hand History or to PokerStars text"

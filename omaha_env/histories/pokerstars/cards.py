"""The cards between square brackets."""

import re

from omaha_env.cards import CARD_NAMES
from omaha_env.checks import shown

_BRACKETS = re.compile(r"\[([^\[\]]*)\]")
_NAMES = frozenset(CARD_NAMES)
_FACE_DOWN = re.compile(r"[?*#Xx_-]{1,2}")


def cards_in(text: str) -> tuple[str, ...]:
    """Those that are face up, from all the brackets."""
    words = " ".join(_BRACKETS.findall(text)).replace(",", " ").replace("10", "T").split()
    if _NAMES.issuperset(words):
        return tuple(words)
    cards = tuple(word.capitalize() for word in words if not _FACE_DOWN.fullmatch(word))
    for card in cards:
        if card not in _NAMES:
            raise ValueError(f"{shown(card)} is not a card")
    return cards

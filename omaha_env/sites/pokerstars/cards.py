"""The cards between square brackets."""

import re

from omaha_env.checks import shown

_BRACKETS = re.compile(r"\[([^\[\]]*)\]")
_CARD = re.compile(r"[2-9TJQKA][cdhs]")
_FACE_DOWN = re.compile(r"[?*#Xx_-]{1,2}")


def cards_in(text: str) -> tuple[str, ...]:
    """Those that are face up, from all the brackets."""
    words = " ".join(_BRACKETS.findall(text)).replace(",", " ").replace("10", "T").split()
    cards = tuple(word.capitalize() for word in words if not _FACE_DOWN.fullmatch(word))
    for card in cards:
        if not _CARD.fullmatch(card):
            raise ValueError(f"{shown(card)} is not a card")
    return cards

"""Card names. Inside the engine a card is the number `13 * suit + rank`, and a set of cards is those bits."""

import re
import unicodedata
from collections.abc import Iterable, Sequence, Set
from typing import TypeAlias

from omaha_env.checks import as_list, shown

RANK_NAMES = "23456789TJQKA"
SUIT_NAMES = "cdhs"
RANKS, SUITS = len(RANK_NAMES), len(SUIT_NAMES)
CARDS = RANKS * SUITS
CARD_NAMES = tuple(rank + suit for suit in SUIT_NAMES for rank in RANK_NAMES)
"""In the order of an observation's card fields."""
HIDDEN = "??"
UNKNOWN = -1
"""The number of `??`, a card left to chance."""

Cards: TypeAlias = str | Sequence[str]

_EXACT = {name: number for number, name in enumerate(CARD_NAMES)}
_NUMBERS = {name.lower(): number for number, name in enumerate(CARD_NAMES)} | {HIDDEN: UNKNOWN}
_PLAIN = str.maketrans("♣♧♦♢♥♡♠♤", "ccddhhss", "\ufe0e\ufe0f\u200b\ufeff")
_TOKEN = re.compile(r"""[^\s,;/|\-\[\]()'"]{1,2}""")
_HIGHEST_FIRST = {name: -(card % RANKS * SUITS + card // RANKS) for name, card in _EXACT.items()}


def parse_cards(cards: Cards | None, allow_unknown: bool = False) -> list[int]:
    """Card numbers from `AsTs`, `as ts`, `A♠ 10♠`, `AS,10S` or a list of such texts."""
    if cards is None:
        return []
    if type(cards) is tuple:
        try:
            if len({*cards}) == len(cards):
                return [*map(_EXACT.__getitem__, cards)]  # as this library names them
        except (KeyError, TypeError):
            pass
    parts = [cards] if isinstance(cards, str) else list(cards) if isinstance(cards, Set) else as_list(cards)
    if parts is None or not all(isinstance(part, str) for part in parts):
        raise ValueError(f"cards must be text such as 'AsTd' or a list of such texts, not {shown(cards)}")
    text = " ".join(parts)
    numbers = []
    for match in _TOKEN.finditer(unicodedata.normalize("NFKC", text).translate(_PLAIN).replace("10", "T")):
        number = _NUMBERS.get(match[0].lower())
        if number is None or (number == UNKNOWN and not allow_unknown):
            raise ValueError(
                f"{match[0]!r} in {shown(text)} is not a card: write a rank (2-9, T or 10, J, Q, K, A) "
                "and then a suit (c, d, h, s)"
            )
        numbers.append(number)
    check_distinct(numbers)
    return numbers


def check_distinct(*groups: Iterable[int]) -> None:
    seen = set()
    for group in groups:
        for card in group:
            if card in seen and card != UNKNOWN:
                raise ValueError(f"the card {CARD_NAMES[card]} is repeated: each of the 52 cards may appear only once")
            seen.add(card)


def card_set(cards: Iterable[int]) -> int:
    return sum([1 << card for card in cards if card != UNKNOWN])


def names_in(cards: int) -> tuple[str, ...]:
    """The names of a set of cards, highest first."""
    names, cards = [], int(cards)
    while cards:
        names.append(CARD_NAMES[card := cards.bit_length() - 1])
        cards ^= 1 << card
    return tuple(sorted(names, key=_HIGHEST_FIRST.__getitem__))

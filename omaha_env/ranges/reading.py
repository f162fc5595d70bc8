"""Telling hands from ranges, where either may be given."""

import math
import re
from collections.abc import Sequence

from omaha_env.cards import CARDS, Cards, parse_cards
from omaha_env.checks import whole_number
from omaha_env.ranges.parser import parse
from omaha_env.ranges.typed import in_notation
from omaha_env.ranges.weighted import Range, members_of

_SIZES = {4, 5, 6}
_CARD_BY_CARD = re.compile(r"[2-9TJQKA][cdhs]([\s,]+)([2-9TJQKA][cdhs]\1){2,4}[2-9TJQKA][cdhs]", re.IGNORECASE)
_PARTS_OF_HANDS = re.compile(r"\s*\w{4,}(\s*,\s*\w{4,})+\s*")
_LINES_OF_HANDS = re.compile(r"\w{4},?[ \r]*+\n\s*+\w{4}")


def read_hands(
    hands: Sequence[Cards | Range | None], hole_cards: int | None, hi_lo: bool
) -> tuple[list[list[int] | Range], int]:
    """Each hand as its card numbers or as a range, and the number of hole cards. A random hand has no cards."""
    read = [_cards_or_text(hand) for hand in hands]
    sizes = set() if hole_cards is None else {whole_number("hole_cards", hole_cards, 4, 6)}
    # `AsAh,KsKh,QsQh` is one hand, unless the game is known to have another number of cards.
    doubtful = [isinstance(hand, str) and bool(_PARTS_OF_HANDS.fullmatch(hand)) for hand in hands]
    sizes |= {_size(hand) for hand, doubt in zip(read, doubtful, strict=True) if not doubt} - {0}
    for index, hand in enumerate(hands):
        if sizes and doubtful[index] and isinstance(hand, str) and _size(read[index]) not in sizes:
            read[index] = hand
    sizes |= set(map(_size, read)) - {0}
    if len(sizes) > 1 or not sizes <= _SIZES:
        raise ValueError(f"all hands need the same 4, 5 or 6 hole cards, not {' and '.join(map(str, sorted(sizes)))}")
    size = max(sizes or {4, *(_longest(hand) for hand in read if isinstance(hand, str))})
    made = [Range(hand, size, hi_lo) if isinstance(hand, str) else hand for hand in read]
    return [[] if isinstance(hand, Range) and _is_random(hand) else hand for hand in made], size


def _cards_or_text(hand: Cards | Range | None) -> list[int] | Range | str:
    """Text that reads as one whole hand is that hand."""
    if isinstance(hand, Range):
        return hand
    if not isinstance(hand, str):
        return parse_cards(hand, allow_unknown=True)
    if _LINES_OF_HANDS.search(hand):
        return hand
    try:
        cards = parse_cards(hand, allow_unknown=True)
    except ValueError:
        if _CARD_BY_CARD.fullmatch(hand):  # a hand with a card repeated
            raise
        return hand
    return cards if not cards or len(cards) in _SIZES else hand


def _longest(text: str) -> int:
    with in_notation(text) as spelt:
        return parse(spelt).longest


def _size(hand: list[int] | Range | str) -> int:
    return hand.hole_cards if isinstance(hand, Range) else len(hand) if isinstance(hand, list) else 0


def _is_random(hands: Range) -> bool:
    return hands.count == math.comb(CARDS, hands.hole_cards) and len(members_of(hands).weights) == 1

"""Writing hands as PHH, or as PokerStars text."""

import os
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import TypeAlias

from omaha_env.checks import instance_of, one_of, shown
from omaha_env.files import atomic_write
from omaha_env.game.display.text import seat_names
from omaha_env.game.hand import Hand
from omaha_env.histories.openings import loose_opening_of
from omaha_env.histories.phh import writing as phh
from omaha_env.histories.pokerstars import writing as pokerstars

FORMATS = ("phh", "pokerstars")

NamedHand: TypeAlias = Hand | tuple[Hand, Sequence[str]]


def write(
    path: str | os.PathLike[str],
    hands: Hand | Iterable[NamedHand],
    format: str | None = None,
    *,
    start: datetime | None = None,
) -> int:
    """Write hands as they come, each a `Hand` or `(Hand, names by seat)`, and return how many there were.

    The file appears only once it is whole. `format` is "phh", the default whatever the suffix, or "pokerstars".
    PHH hands are numbered `[1]`, `[2]`, ..., except one alone in a `.phh` file. PokerStars text is for play
    money and takes only finished hands. They are a second apart from `start`, which is written as Eastern Time.
    """
    count, is_phh = 0, checked_format(format) == "phh"
    if start is not None:
        instance_of("start", start, datetime)
        if is_phh:
            raise ValueError('start is for format="pokerstars", as PHH is written without times')
    with atomic_write(path) as file:
        named = (_named(each, is_phh) for each in ([hands] if isinstance(hands, Hand) else hands))
        for text in phh.texts(named, Path(path)) if is_phh else pokerstars.texts(named, start):
            file.write(text.encode(errors="replace"))
            count += 1
    return count


def checked_format(format: str | None) -> str:
    return FORMATS[0] if format is None else one_of("format of hands", format, FORMATS)


def _named(item: NamedHand, is_phh: bool) -> tuple[Hand, Sequence[str]]:
    hand, names = item if isinstance(item, tuple | list) and len(item) == 2 else (item, None)
    if not isinstance(hand, Hand):
        raise ValueError(f"each item must be a Hand, or a Hand and its players' names, not {shown(item)}")
    if not hand.has_all_moves and not loose_opening_of(hand):
        raise ValueError("this hand was taken from Tables in mid-play, so it lacks its earlier moves; use deal_at")
    if not hand.has_all_moves and not is_phh:
        raise ValueError("this hand's blinds or order of play are not PokerStars'; write it as PHH")
    return hand, seat_names(hand, names)

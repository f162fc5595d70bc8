"""Reading one pattern of cards, such as `AxAyxy`, `TT+` or `[A-T]s{$W$W}`."""

import math
import re
from itertools import product

from omaha_env.cards import RANK_NAMES, RANKS, SUIT_NAMES
from omaha_env.ranges.scanner import Scanner
from omaha_env.ranges.syntax import SUIT_VARIABLES, Shape, Slot

MOST_CARDS = 6
MAX_SHAPES = 50_000
"""In one range. A span has a shape for each step, and a list one for each suit that it names."""

_RANKS, _SUITS = RANK_NAMES.lower(), SUIT_NAMES + SUIT_VARIABLES
_RANK_VARIABLES = "".join(letter for letter in "abcdefghijklmnopqrstuvwxyz" if letter not in _RANKS + _SUITS)
_RANK_MACROS = {
    "b": "akqj",
    "m": "t987",
    "z": "65432",
    "l": "a2345678",
    "n": "kqjt9",
    "f": "kqj",
    "r": "akqjt",
    "w": "a2345",
}
_RANK_MACRO = re.compile(rf"\$(?!n[pt])([{''.join(_RANK_MACROS)}])")
_TEN, _UNKNOWN = re.compile("10"), re.compile(r"\?\?")
_CARD = re.compile(rf"[{_RANKS}{_SUITS}{_RANK_VARIABLES}*]|{_TEN.pattern}|{_UNKNOWN.pattern}")
_FULL_HAND = 4


def read_pattern(scanner: Scanner) -> list[Shape]:
    """The shapes that the pattern stands for, all of which have at most six slots."""
    place, choices = scanner.place, _read_choices(scanner, 0)
    if not choices:
        raise scanner.expected("cards, a percentage or '('")
    if scanner.sees("+-") and any(len(choice) > 1 for choice in choices):
        raise scanner.error("a span cannot follow a list: put the span in brackets of its own, as in [A-J][9+]")
    if math.prod(map(len, choices)) > MAX_SHAPES:
        raise scanner.error(f"this pattern stands for more than {MAX_SHAPES:,} simpler ones", place)
    shapes = [sum(parts, ()) for parts in product(*choices)]
    shapes = [_with_blanks(shape) for shape in (_read_span(scanner, shapes[0]) if len(shapes) == 1 else shapes)]
    if max(map(len, shapes)) > MOST_CARDS:
        raise _too_long(scanner, place)
    return [tuple(slot._replace(variable="") if slot.variable == "*" else slot for slot in shape) for shape in shapes]


def _read_choices(scanner: Scanner, braces: int) -> list[list[Shape]]:
    """For each card or list in a row, the shapes that it may be."""
    place, choices = scanner.place, list[list[Shape]]()
    while True:
        opened = scanner.place
        if not braces and scanner.take("{"):
            if not (inside := _read_choices(scanner, opened + 1)):
                raise scanner.expected("cards")
            scanner.close("}", opened)
            choices += inside
        elif choice := _read_choice(scanner):
            choices.append(
                [tuple(slot._replace(braces=braces) for slot in shape) for shape in choice] if braces else choice
            )
        else:
            return choices
        if len(choices) > MOST_CARDS:
            raise _too_long(scanner, place)


def _read_choice(scanner: Scanner) -> list[Shape]:
    if scanner.look(_CARD):
        return [(_read_card(scanner),)]
    if macro := scanner.match(_RANK_MACRO):
        shapes: list[Shape] = [(Slot(sum(1 << _RANKS.index(rank) for rank in _RANK_MACROS[macro[1]])),)]
    elif scanner.sees("["):
        shapes = _read_list(scanner)
    else:
        return []
    if all(len(shape) == 1 and not shape[0].suit for shape in shapes):
        suit = scanner.take(_SUITS)
        return [(shape[0]._replace(suit=suit),) for shape in shapes]
    return shapes


def _read_card(scanner: Scanner) -> Slot:
    if scanner.match(_UNKNOWN):
        return Slot(variable="*")
    rank = "t" if scanner.match(_TEN) else scanner.take(_RANKS)
    variable = "" if rank else scanner.take(_RANK_VARIABLES + "*")
    return Slot(1 << _RANKS.index(rank) if rank else 0, variable, scanner.take(_SUITS))


def _read_cards(scanner: Scanner) -> Shape:
    place, slots = scanner.place, list[Slot]()
    while scanner.look(_CARD):
        slots.append(_read_card(scanner))
        if len(slots) > MOST_CARDS:
            raise _too_long(scanner, place)
    return tuple(slots)


def _read_list(scanner: Scanner) -> list[Shape]:
    """Members that differ only in rank become one slot."""
    opened, ranks_by_suit, others = scanner.place, dict[str, int](), list[Shape]()
    scanner.take("[")
    while True:
        macro = scanner.look(_RANK_MACRO)
        if not (first := _read_choice(scanner)[0] if macro else _read_cards(scanner)):
            raise scanner.expected("a rank or a suit")
        for shape in _read_span(scanner, first):
            if len(shape) == 1 and shape[0].ranks:
                ranks_by_suit[shape[0].suit] = ranks_by_suit.get(shape[0].suit, 0) | shape[0].ranks
            else:
                others.append(shape)
        if not scanner.take(","):
            scanner.close("]", opened)
            return [*((Slot(ranks, suit=suit),) for suit, ranks in ranks_by_suit.items()), *dict.fromkeys(others)]


def _read_span(scanner: Scanner, first: Shape) -> list[Shape]:
    """The steps of the span that starts at `first`, or `first` alone if no span follows."""
    place = scanner.place
    if not (sign := scanner.take("+-")):
        return [first]
    ranks = {index: slot.ranks.bit_length() - 1 for index, slot in enumerate(first) if slot.ranks}
    if not ranks or any(slot.ranks.bit_count() > 1 for slot in first):
        raise scanner.error("a span starts from plain ranks, as in TT+ or KQJT-T987", place)
    if sign == "+":
        distance = RANKS - 1 - max(ranks.values())
    elif not (last := _read_cards(scanner)):
        distance = -min(ranks.values())
    else:
        if list(map(_apart_from_rank, first)) != list(map(_apart_from_rank, last)):
            raise scanner.error("the two ends of a span need the same number of cards and the same suits", place)
        gaps = {index: last[index].ranks.bit_length() - 1 - rank for index, rank in ranks.items()}
        ranks = {index: rank for index, rank in ranks.items() if gaps[index]}
        if len(distances := {gaps[index] for index in ranks}) > 1:
            raise scanner.error("the ranks that change in a span must move together, as in KQJT-T987", place)
        distance = sum(distances)
    return [
        tuple(slot._replace(ranks=1 << ranks[at] + step) if at in ranks else slot for at, slot in enumerate(first))
        for step in range(min(distance, 0), max(distance, 0) + 1)
    ]


def _apart_from_rank(slot: Slot) -> tuple[bool, str, str]:
    return slot.ranks > 0, slot.variable, slot.suit


def _with_blanks(shape: Shape) -> Shape:
    """Read the `x`s of `AAxx` as any cards: they come last, after ranks, and fill the pattern to a hand's length."""
    ranked = len(shape)
    while ranked and shape[ranked - 1] == Slot(suit="x"):
        ranked -= 1
    if not ranked:
        return shape
    *head, last = shape[:ranked]
    blanks = len(shape) - ranked
    if last.suit == "x":  # the first x was read as the last rank's suit
        last, blanks = last._replace(suit=""), blanks + 1
    plain = all((slot.ranks or slot.variable.isalpha()) and slot.suit in SUIT_NAMES for slot in (*head, last))
    return (*head, last, *[Slot()] * blanks) if plain and ranked + blanks >= _FULL_HAND else shape


def _too_long(scanner: Scanner, place: int) -> ValueError:
    return scanner.error(f"this has more than {MOST_CARDS} cards: put commas between hands", place)

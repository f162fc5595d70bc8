"""What the text of a range is read into. A `place` is an index into that text, for error messages."""

from typing import NamedTuple, TypeAlias

from omaha_env.cards import RANKS

ANY_RANK = (1 << RANKS) - 1
SUIT_VARIABLES = "wxyz"


class Slot(NamedTuple):
    """What a pattern asks of one card."""

    ranks: int = 0
    """The set of ranks that was written, or 0."""
    variable: str = ""
    """The letter of a rank variable."""
    suit: str = ""
    """The letter of a suit or of a suit variable."""
    braces: int = 0
    """Slots that have the same number, other than 0, must differ in rank."""


Shape: TypeAlias = tuple[Slot, ...]


class Pattern(NamedTuple):
    """The hands that have cards for all the slots of any of the shapes."""

    shapes: tuple[Shape, ...]
    place: int


class Exact(NamedTuple):
    """The hands that hold a set of cards. It is a pattern too, kept apart so that long lists of hands are quick."""

    cards: int
    place: int


class Percent(NamedTuple):
    """The hands in the best `stop` per cent that are not in the best `start` per cent."""

    start: float
    stop: float
    place: int


class AnyOf(NamedTuple):
    parts: tuple["Expression", ...]


class Filter(NamedTuple):
    part: "Expression"
    keeps: bool
    """True for `:`, and False for `!`."""
    place: int


class Filtered(NamedTuple):
    part: "Expression"
    filters: tuple[Filter, ...]


Expression: TypeAlias = Pattern | Exact | Percent | AnyOf | Filtered
WeightLayers: TypeAlias = dict[float, Expression]
"""The hands that are given each weight. A hand in several layers has the largest."""

"""The `[start]` table of a game file, which makes it a spot."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, Self

from omaha_env.cards import CARD_NAMES, HIDDEN, UNKNOWN, parse_cards
from omaha_env.checks import as_list, shown, unknown, whole_number
from omaha_env.limits import MAX_BET_CAP
from omaha_env.ranges import Range
from omaha_env.ranges.typed import NOTATION, from_notation


@dataclasses.dataclass(frozen=True)
class Start:
    """Where every hand begins. `Rules` takes one as `start`, or a dict of its fields."""

    board: str = ""
    """The cards that are face up after `actions`, with ?? for a random one. By default all are random."""
    actions: str = ""
    """Every move since the blinds, such as "r6 c / x x"."""
    ranges: Sequence[str] = ()
    """From the button's left round to the button. By default all hands are random."""
    bet_cap: int | None = None
    """The most bets and raises in a round, whatever the betting limit, to keep the game small."""
    to_come: str = ""
    """The only cards that the rest of the board can bring, each as likely unless somebody holds it. By default any."""

    def __post_init__(self) -> None:
        cards = parse_cards(self.board, allow_unknown=True)
        moves, ranges = [self.actions] if isinstance(self.actions, str) else as_list(self.actions), as_list(self.ranges)
        if moves is None or not all(isinstance(move, str) for move in moves):
            raise ValueError(f"actions must be text such as 'r6 c / x x', not {shown(self.actions)}")
        if ranges is None or not all(isinstance(each, str | Range) for each in ranges):
            raise ValueError(f'ranges must be a list of texts such as ["AA", "15%"], not {shown(self.ranges)}')
        try:
            to_come = parse_cards(self.to_come)
        except ValueError as error:
            raise ValueError(f"to_come: {error}") from None
        vars(self).update(
            to_come="".join(CARD_NAMES[card] for card in to_come),
            board="".join(HIDDEN if card == UNKNOWN else CARD_NAMES[card] for card in cards),
            actions="; ".join(moves),
            ranges=tuple(each.text if isinstance(each, Range) else each for each in ranges),
            bet_cap=None if self.bet_cap is None else whole_number("bet_cap", self.bet_cap, 1, MAX_BET_CAP),
        )

    @classmethod
    def checked(cls, given: Any, notation: int = NOTATION) -> Self:
        """`notation` is that of the ranges, unless the table names its own."""
        if isinstance(given, cls):
            return given
        if not isinstance(given, Mapping):
            raise ValueError(f"start must be a table with a board, actions and ranges, not {shown(given)}")
        names = [field.name for field in dataclasses.fields(cls)]
        for key in given.keys() - {*names, "notation"}:
            raise unknown("key in [start]", key, names)
        try:
            start = cls(**{name: given[name] for name in names if name in given})
            ranges = [from_notation(given.get("notation", notation), text) for text in start.ranges]
            return dataclasses.replace(start, ranges=ranges)
        except ValueError as error:
            raise ValueError(f"[start] {error}") from None

    def to_dict(self) -> dict[str, Any]:
        fields = {"board": self.board, "actions": self.actions, "ranges": list(self.ranges)}
        extras = {"bet_cap": self.bet_cap, "to_come": self.to_come, "notation": self.ranges and NOTATION}
        return fields | {name: value for name, value in extras.items() if value}

    __getstate__ = to_dict

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(self.checked(state, notation=1)))

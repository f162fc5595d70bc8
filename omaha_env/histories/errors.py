"""Saying what is wrong with a hand and where, in text that is safe to print."""

from typing import TypeAlias

from omaha_env.checks import printable
from omaha_env.limits import MAX_HAND_CHARACTERS

_LONGEST_QUOTE = 80
TOO_LONG = f"the hand is longer than the limit of {MAX_HAND_CHARACTERS:,} characters"

Source: TypeAlias = tuple[int, str]
"""An action's place in its hand, or a line's, counted from 1, and its text."""


class HandError(ValueError):
    """A hand that cannot be replayed. Its text names the file, the hand and the action, as far as they apply."""

    def __init__(
        self,
        reason: str,
        action: Source | None = None,
        file: str = "",
        label: str = "",
        numbered: str = "action",
    ) -> None:
        super().__init__(reason)
        self.reason, self.file, self.label = reason, file, label
        self._numbered, self.action = numbered, action
        """Its place in `actions`, or its line in a site's hand, counted from 1, and its text."""

    def __str__(self) -> str:
        number, text = self.action or (0, "")
        action = f"{self._numbered} {number} " * bool(number) + f'"{text[:_LONGEST_QUOTE]}"' * bool(self.action)
        where = ", ".join(filter(None, (place(self.file, self.label), action)))
        return printable(f"{where}: {self.reason}" if where else self.reason)


class Skipped(HandError):
    """What is no hand of Omaha, and so no fault: another game, a cancelled hand, or a folder's other file."""


def place(file: str, label: str) -> str:
    return ", ".join(filter(None, (file, label and f"hand {label[:_LONGEST_QUOTE]}")))

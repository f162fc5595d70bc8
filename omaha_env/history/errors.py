"""Saying what is wrong with a hand and where, in text that is safe to print."""

from omaha_env.checks import printable

_LONGEST_QUOTE = 80


class HandError(ValueError):
    """A hand that cannot be replayed. Its text names the file, the hand and the action, as far as they apply."""

    def __init__(
        self,
        reason: str,
        action: tuple[int, str] | None = None,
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


def place(file: str, label: str) -> str:
    return ", ".join(filter(None, (file, label and f"hand {label[:_LONGEST_QUOTE]}")))

"""Moving through the text of a range, and pointing at a place in it."""

import re

_PLAIN = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ♣♧♦♢♥♡♠♤\ufe0e\ufe0f\u200b\ufeff", "abcdefghijklmnopqrstuvwxyzccddhhss    "
)
_SPACE = re.compile(r"\s*")
_SHOWN_AROUND = 30


class RangeError(ValueError):
    """Its `args` are the text, a place in it and the cause. It quotes the text there, with a mark under the place."""

    def __str__(self) -> str:
        text, place, cause = self.args
        start, stop = max(place - _SHOWN_AROUND, 0), place + _SHOWN_AROUND
        before, after = "..." * (start > 0) + text[start:place], text[place:stop] + "..." * (stop < len(text))
        quoted = "".join(mark if mark.isprintable() else " " for mark in before + after)
        return f"bad range at character {place + 1}: {cause}\n  {quoted}\n  {' ' * len(before)}^"


def plain(text: str) -> str:
    """Of the same length, in lower case and with letters for suit symbols."""
    return text.translate(_PLAIN)


class Scanner:
    """It sees the `plain` text, and passes over white space."""

    def __init__(self, text: str) -> None:
        self.text, self._plain = text, plain(text)
        self.place = 0
        self.skip(0)

    def skip(self, count: int) -> None:
        self.place = _SPACE.match(self._plain, self.place + count).end()  # type: ignore[union-attr]

    def sees(self, marks: str) -> bool:
        return self.place < len(self._plain) and self._plain[self.place] in marks

    def take(self, marks: str) -> str:
        """The next character if it is one of `marks`, and otherwise nothing."""
        if not self.sees(marks):
            return ""
        mark = self._plain[self.place]
        self.skip(1)
        return mark

    def look(self, form: re.Pattern[str]) -> re.Match[str] | None:
        return form.match(self._plain, self.place)

    def match(self, form: re.Pattern[str]) -> re.Match[str] | None:
        if found := self.look(form):
            self.skip(len(found[0]))
        return found

    def close(self, mark: str, opened: int) -> None:
        if self.place == len(self.text):
            raise self.error(f"this {self.text[opened]!r} is never closed", opened)
        if not self.take(mark):
            raise self.expected(f"{mark!r}")

    def error(self, cause: str, place: int | None = None) -> ValueError:
        return RangeError(self.text, self.place if place is None else place, cause)

    def expected(self, what: str) -> ValueError:
        found = repr(self.text[self.place]) if self.place < len(self.text) else "the end"
        return self.error(f"expected {what}, not {found}")

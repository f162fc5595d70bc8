"""Cutting a file into hands before parsing it, so that broken TOML in one hand costs only that hand."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from omaha_env.files import parse_toml
from omaha_env.histories.errors import TOO_LONG, HandError
from omaha_env.histories.record import Entry
from omaha_env.limits import MAX_HAND_CHARACTERS

# A line that opens a hand, even if it lacks its closing bracket. [_notes] and [1.notes] belong to the hand before.
_HEADER = re.compile(
    r"""^[ \t]*+\[[ \t]*+(?:"([^"\n]*+)"|'([^'\n]*+)'|(?!_)([^\][.,="'#\n]++))[ \t]*+\]?[ \t]*+(?:#.*)?$""",
    re.MULTILINE,
)
_OPENING = re.compile(r"\n[ \t]*+\[")
_LINE = re.compile(r"(?<=\(at line )\d+(?=, column \d+\))")
_HAND_FIELDS = {"variant", "starting_stacks", "actions"}
_HAND_FIELD = re.compile(rf"""^[ \t]*["']?({"|".join(_HAND_FIELDS)})["']?[ \t]*=""", re.MULTILINE)
_KEY = re.compile(r"""^[ \t]*+[\w.'"-]++[ \t]*+=""", re.MULTILINE)
_MOST_FALSE_HEADERS = 16


def recognises(head: str) -> bool:
    return bool(_HAND_FIELD.search(head))


def before_first_key(head: str) -> str:
    key = _KEY.search(head)
    return head[: key.start()] if key else head


def may_be_toml(head: str) -> bool:
    """Whether only comments and names of tables come before its first key."""
    lines = before_first_key(head).splitlines()
    return ("=" in head or not head.strip()) and all(line.lstrip()[:1] in ("", "#", "[") for line in lines)


def entries(text: str) -> Iterator[Entry[dict[str, Any]]]:
    start, line, label = 0, 0, ""
    header = _HEADER.match(text) or _next_header(text, 0)
    while True:
        try:
            document, header = _parse_up_to(header, text, start)
            problem = None
        except ValueError as error:
            document, problem = {}, _counted_from(line, str(error))
        end = header.start() if header else len(text)
        if problem:
            yield Entry(label, HandError(problem), end)
        elif start == 0 and _HAND_FIELDS & document.keys():
            yield Entry("", document, end)
        else:
            for name, fields in document.items():
                if isinstance(fields, dict) and (name == label or not name.startswith("_")):
                    yield Entry(name, fields, end)
        if not header:
            return
        line += text.count("\n", start, end)
        start, label = end, (header[1] or header[2] or header[3] or "").strip()
        header = _next_header(text, header.end())


def _next_header(text: str, start: int) -> re.Match[str] | None:
    """A pattern that begins with a line end is found far sooner than one that begins with `^`."""
    while line := _OPENING.search(text, start):
        if header := _HEADER.match(text, start := line.start() + 1):
            return header
    return None


def _parse_up_to(header: re.Match[str] | None, text: str, start: int) -> tuple[dict[str, Any], re.Match[str] | None]:
    """The TOML from `start` to `header`, or to a later one if that lay inside a string or list. Returns which, too."""
    try:
        return _parse(text, start, header), header
    except ValueError as error:
        failure = error
        for _ in range(_MOST_FALSE_HEADERS):
            if not header or "end of document" not in str(failure):
                break
            header = _next_header(text, header.end())
            try:
                return _parse(text, start, header), header
            except ValueError as again:
                failure = again
        raise


def _parse(text: str, start: int, header: re.Match[str] | None) -> dict[str, Any]:
    end = header.start() if header else len(text)
    if end - start > MAX_HAND_CHARACTERS:
        raise ValueError(TOO_LONG)
    return parse_toml(text[start:end], Decimal)


def _counted_from(line: int, message: str) -> str:
    """A TOML error about a section, reworded to be about the file."""
    message = message.replace("(at end of document)", "(at the end of the hand, which may be truncated)")
    return _LINE.sub(lambda number: str(line + int(number[0])), message, count=1)

"""A range as players type it, rewritten in ProPokerTools' notation: its separators, numbers and shorthand."""

import contextlib
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from omaha_env.checks import shown, whole_number
from omaha_env.ranges.scanner import RangeError, plain
from omaha_env.ranges.shorthand import Unclear, either, spelt_out

MAX_CHARACTERS = 200_000
LITERAL = "ppt="
"""Before a range, it turns the rewriting off."""
NOTATION = 2
"""It is stored beside the text of a range. In 1, all text was read as it now is after `ppt=`."""

_LONGEST_TERM = 400
_LOOKALIKES = str.maketrans("\uff0c;\u2013\u2014\u2212\r\u2028\x85", ",,---\n\n\n")
_END = r"(?=[^\S\n]*+(?:[,:!@)$\n]|\Z))"
_TOKEN = re.compile(
    rf"""(?P<percent>(?:(?:top|best)\ ?)?(?:\d++(?:[.,]\d++)?\ ?%?\ ?-\ ?)?\d++(?:[.,]\d++)?\ ?%)(?=(?:6h)?{_END})
      | (?P<weight>(?P<sign>[@:])\ *+(?P<number>\d*+\.\d++|\d++)(?:,(?P<decimals>\d++))?(?P<unit>(?<=\d)\ ?%)?){_END}
      | (?P<separator>(?:[,\n]|\bor\b)\s*+)
      | (?P<exact>(?>(?:[2-9tjqka][cdhs])+)){_END}
      | (?P<term>(?>(?:\[[^][]*+\]|[^\s,:!@()]|[^\S\n]++(?![,:!@()\n]|\Z|or\b))+))
      | .
    """,
    re.VERBOSE,
)
_SPACE = re.compile(r"[^\S\n]*")
_CARDS_AND_PERCENT = re.compile(r"(?:([2-9]{1,2}|10)-)?([2-9]+|10),(\d+(?:\.\d+)?)")


class Edit(NamedTuple):
    start: int
    stop: int
    text: str


class Rewritten(NamedTuple):
    text: str
    places: list[tuple[int, int, bool]]
    """Where each piece begins, here and in what was typed, and whether it is unchanged."""

    def typed_place(self, place: int) -> int:
        start, typed, is_same = self.places[bisect_right(self.places, place, key=lambda piece: piece[0]) - 1]
        return typed + (place - start) * is_same


def _checked_and_rewritten(text: str) -> Rewritten:
    if not isinstance(text, str):
        raise ValueError(f"a range is text such as 'AA,KK$ds', not {shown(text)}")
    if len(text.removeprefix(LITERAL)) > MAX_CHARACTERS:
        raise RangeError(text, MAX_CHARACTERS, f"a range has at most {MAX_CHARACTERS:,} characters")
    return _rewritten(text)


@contextlib.contextmanager
def in_notation(text: str) -> Iterator[str]:
    """Gives the rewritten text. An error at a place in that is raised at its place in what was typed."""
    result = _checked_and_rewritten(text)
    try:
        yield result.text
    except RangeError as error:
        _, place, cause = error.args
        raise RangeError(text, result.typed_place(place), cause) from None


def from_notation(notation: int, text: str) -> str:
    """Text that means today what `text` meant when it was stored."""
    if whole_number("the notation of its ranges", notation, 1, NOTATION) == NOTATION:
        return text
    try:
        return text if _checked_and_rewritten(text).text == text else LITERAL + text
    except RangeError:
        return LITERAL + text


@lru_cache(maxsize=32)
def _rewritten(text: str) -> Rewritten:
    pieces, places, done, length = list[str](), list[tuple[int, int, bool]](), 0, 0
    edits = [Edit(0, len(LITERAL), "")] if text.lower().startswith(LITERAL) else _Rewriter(text).edits()
    for start, stop, new in [*edits, Edit(len(text), len(text), "")]:
        pieces += text[done:start], new
        places += (length, done, True), (length + start - done, start, False)
        done, length = stop, length + start - done + len(new)
    return Rewritten("".join(pieces), places)


class _Rewriter:
    def __init__(self, text: str) -> None:
        self._text, self._plain = text, plain(text).translate(_LOOKALIKES)
        self._written = text.translate(_LOOKALIKES)
        self._weighs_in_per_cent = re.search(r"@ *(?:[2-9]|1\d|1\.0*[1-9])", self._plain)
        self._names_last_suits = re.search(r"(?<!\w)[2-9tjqka]{2,4}[cdh](?!\w)", self._plain)
        self._has_bare_ds = re.search(r"[:!,(] *ds\b", self._plain)

    def edits(self) -> list[Edit]:
        edits, place, previous = [], 0, "("
        while (place := _SPACE.match(self._plain, place).end()) < len(self._plain):  # type: ignore[union-attr]
            token = _TOKEN.match(self._plain, place)
            assert token
            try:
                stop, new = self._read(token, previous)
            except Unclear as doubt:
                raise RangeError(self._text, place, str(doubt)) from None
            if new is None and self._written[place:stop] != self._text[place:stop]:
                new = self._written[place:stop]
            if new is not None and new != self._text[place:stop]:
                edits.append(Edit(place, stop, new))
            previous, place = (new or self._plain[place:stop]).strip()[-1:] or previous, stop
        return edits

    def _read(self, token: re.Match[str], previous: str) -> tuple[int, str | None]:
        """Where the token ends, and what stands for it if it does not stand for itself."""
        if token["percent"]:
            return self._percent(token)
        if token["weight"]:
            return self._weight(token)
        if token["separator"]:
            return token.end(), self._separator(token, previous)
        return token.end(), self._term(token) if token["term"] and previous != "@" else None

    def _separator(self, token: re.Match[str], previous: str) -> str | None:
        following = self._plain[token.end() : token.end() + 1]
        if token[0][0] == "\n":
            return None if previous in ",:!@(" or following in ",:!@)" else ","
        if token[0][0] == ",":
            ends_last_line = not following and previous not in ",:!@(" and "\n" in self._plain
            return "" if ends_last_line else None
        return None if previous in ",:!@(" and self._text[token.start()].isupper() else ","

    def _percent(self, token: re.Match[str]) -> tuple[int, str | None]:
        """A comma in it may as well part it from cards, as in `99,5%`."""
        text = token[0].lstrip("topbes ")
        if found := _CARDS_AND_PERCENT.match(token[0]):
            start, cards, decimals = found.groups()
            if len(cards) > 2 or len(decimals) > 2 or (start and int(start) > int(cards)):
                return token.start() + found.end(2), None
            if start or len(decimals) > 1 or int(cards) > 10:
                parted = text.replace(",", ", ", 1)
                raise either(text, {text.replace(",", "."): "a decimal", parted: "those cards or that share"})
        return token.end(), text.replace(",", ".")

    def _weight(self, token: re.Match[str]) -> tuple[int, str | None]:
        sign, unit = token["sign"], token["unit"] or ""
        if sign == ":" and unit and not ("." in token["number"] and token["decimals"]):
            return token.start() + 1, None  # a share of the best hands
        number, stop = token["number"], token.end()
        if token["decimals"] and _is_decimal_comma(token):
            number += f".{token['decimals']}"
        elif token["decimals"]:
            stop, unit = token.end("number"), ""
        value = float(number)
        if sign == "@":
            if 0 < value < 1 and not unit and not self._weighs_in_per_cent:
                raise either(f"@{number}", {f"@{100 * value:.10g}": "that share", f"@{number}%": "so many per cent"})
            return stop, None if number == token["number"] else f"@{number}{unit}"
        if value <= 1:
            return stop, f"@{100 * value:.12f}%"
        if re.fullmatch("[2-9]{2}|10", number):
            raise either(f":{number}", {f"@{number}": "a weight", f":({number})": "hands with those cards too"})
        if value <= 100 and not re.fullmatch("[2-9]", number):
            return stop, f"@{number}"
        return token.start() + 1, None

    def _term(self, token: re.Match[str]) -> str | None:
        term, as_typed = (" ".join(text[token.start() : token.end()].split()) for text in (self._plain, self._written))
        if len(term) > _LONGEST_TERM:
            return None
        if re.fullmatch("[2-9tjqka]{2,}s", term) and (self._names_last_suits or as_typed[-1] not in "sS"):
            return None  # a spade, as in `AK♠` or beside `AKh`
        if term == "ss" and self._has_bare_ds:
            raise either(as_typed, {"$ss": "single-suited", "*s*s": "two spades"})
        return spelt_out(term, as_typed)


def _is_decimal_comma(weight: re.Match[str]) -> bool:
    """Or else it ends the weight, as in `AA@50,99` and `AA@50,15%`."""
    number, decimals, unit = weight.group("number", "decimals", "unit")
    if "." in number or (unit and len(decimals) > 1):
        return False
    if not unit and (number == "0" or not re.fullmatch("(?:[2-9]|10)+", decimals)):
        return True
    follows_cards = weight["sign"] == ":" and re.fullmatch("[2-9]+", number)
    if follows_cards or len(decimals) > 2 or decimals == 2 * decimals[0] != number:
        return False
    rest = decimals + (unit or "")
    raise either(weight[0], {f"@{number}.{decimals}": "a decimal", f"@{number}, {rest}": "more hands"})

"""Open Hand History as JSON: cutting a file into its objects, and taking checked values from them."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain
from operator import itemgetter
from typing import Any, TypeAlias, TypeVar

from omaha_env.checks import shown
from omaha_env.histories.amounts import amount
from omaha_env.histories.errors import HandError
from omaha_env.histories.ohh.noise import may_be_noisy, without_noise
from omaha_env.limits import MAX_HAND_CHARACTERS

Object: TypeAlias = dict[str, Any]
_T = TypeVar("_T")

# No JSON string can hold this, so it finds the next hand however broken the last one is.
KEY = re.compile(r'"ohh"(?<!\\"ohh")\s*:')
_WHOLE, _NUMBER = re.compile(r"([0-9]{1,18})(\.0*)?"), re.compile(r"[0-9]{1,18}(\.[0-9]{1,18})?")
_BETWEEN = "{}[], \t\r\n\ufeff"
_KINDS = {dict: "an object", list: "a list", str: "text", int: "a whole number"}
_DECODER = json.JSONDecoder(parse_float=Decimal, parse_constant=Decimal)


def objects(text: str) -> Iterator[tuple[Object | HandError, int]]:
    """Each hand's object, or else why some text is not one, with how much of the text has been read."""
    start, line = 0, 1
    for key in chain(KEY.finditer(text), [None]):
        end, following = key.span() if key else (len(text), len(text))
        if end - start > MAX_HAND_CHARACTERS:
            limit = f"the limit of {MAX_HAND_CHARACTERS:,} characters for a hand"
            yield HandError(f"the text from line {line:,} is over {limit}"), end
        else:
            yield from ((each, end) for each in _parse(text[start:end], line, follows_key=start > 0))
        line += text.count("\n", start, following)
        start = following


def _parse(text: str, line: int, follows_key: bool) -> Iterator[Object | HandError]:
    """The text up to the next key, which begins on `line`."""
    end = 0
    if follows_key:
        try:
            value, end = _DECODER.raw_decode(text, len(text) - len(text.lstrip()))
        except json.JSONDecodeError as error:
            yield HandError(f"the JSON is broken on line {line + error.lineno - 1:,}: {error.msg}")
            return
        except (ValueError, ArithmeticError, RecursionError):
            yield HandError(f"the JSON from line {line:,} has too large a number, or is nested too deeply")
            return
        if isinstance(value, dict):
            yield without_noise(value) if may_be_noisy(text) else value
        else:
            yield HandError(f'"ohh" on line {line:,} must be an object')
    stray = text[end:].lstrip(_BETWEEN)
    is_sibling = text[end:].lstrip().startswith(",") and '"rounds"' not in stray
    if stray and not is_sibling:
        line += text.count("\n", 0, len(text) - len(stray))
        yield HandError(f'the text on line {line:,} is not in an "ohh" object: {shown(stray[:40])}')


def value(source: Object, key: str, kind: type[_T], default: _T | None = None) -> _T:
    """Null counts as absent, which only a key with a default may be. The specification's examples bend the types."""
    if type(found := source.get(key)) is kind:
        return found
    if found is None or found == "":
        found = default
    elif kind is int and isinstance(found, str | Decimal) and (whole := _WHOLE.fullmatch(str(found))):
        found = int(whole[1])
    if found is None:
        raise ValueError(f"{key} is missing")
    if type(found) is not kind:
        raise ValueError(f"{key} must be {_KINDS[kind]}, not {shown(found)}")
    return found


def items(source: Object, key: str, required: bool = False) -> list[Object]:
    found: list[Any] = value(source, key, list, None if required else [])
    if not all(isinstance(each, dict) for each in found):
        raise ValueError(f"{key} must be a list of objects")
    return found


def in_order(listed: list[Object], key: str) -> list[Object]:
    """By their numbers, if each has one of its own."""
    numbers: list[Any] = [each.get(key) for each in listed]
    if {*map(type, numbers)} == {int} and len({*numbers}) == len(numbers):
        return sorted(listed, key=itemgetter(key))
    return listed


def money(source: Object, key: str, required: bool = False) -> Decimal:
    if (found := source.get(key)) is None or found == "":
        if required:
            raise ValueError(f"{key} is missing")
        return Decimal(0)
    return Decimal(amount(key, Decimal(found) if isinstance(found, str) and _NUMBER.fullmatch(found) else found))


def player(source: Object, names: dict[int, str]) -> str:
    if (number := value(source, "player_id", int)) not in names:
        raise ValueError(f"no player has the id {shown(number)}")
    return names[number]

"""Open Hand History as JSON: cutting a file into its objects, and taking checked values from them."""

import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any, TypeAlias, TypeVar

from omaha_env.checks import shown
from omaha_env.history.amounts import amount
from omaha_env.limits import MAX_PHH_HAND_CHARACTERS

Object: TypeAlias = dict[str, Any]
_T = TypeVar("_T")

# No JSON string can hold this, so it finds the next hand however broken the last one is.
KEY = re.compile(r'(?<!\\)"ohh"\s*:')
_WHOLE, _NUMBER = re.compile(r"([0-9]{1,18})(\.0*)?"), re.compile(r"[0-9]{1,18}(\.[0-9]{1,18})?")
_BETWEEN = "{}[], \t\r\n\ufeff"
_KINDS = {dict: "an object", list: "a list", str: "text", int: "a whole number"}
_DECODER = json.JSONDecoder(parse_float=Decimal, parse_constant=Decimal)


def objects(lines: Iterable[str]) -> Iterator[Object | str]:
    """Each hand's object, or else the reason why some text is not one."""
    for place, (line, text) in enumerate(_pieces(lines)):
        if text is None:
            yield f"the text from line {line:,} is over the limit of {MAX_PHH_HAND_CHARACTERS:,} characters for a hand"
            continue
        end = 0
        if place:
            try:
                value, end = _DECODER.raw_decode(text, len(text) - len(text.lstrip()))
            except json.JSONDecodeError as error:
                yield f"the JSON is broken on line {line + error.lineno - 1:,}: {error.msg}"
                continue
            except (ValueError, ArithmeticError, RecursionError):
                yield f"the JSON from line {line:,} has too large a number, or is nested too deeply"
                continue
            yield value if isinstance(value, dict) else f'"ohh" on line {line:,} must be an object'
        stray = text[end:].lstrip(_BETWEEN)
        is_sibling = text[end:].lstrip().startswith(",") and '"rounds"' not in stray
        if stray and not is_sibling:
            line += text.count("\n", 0, len(text) - len(stray))
            yield f'the text on line {line:,} is not in an "ohh" object: {shown(stray[:40])}'


def _pieces(lines: Iterable[str]) -> Iterator[tuple[int, str | None]]:
    """What comes before the first key and after each, with its line. None for what is too long to keep."""
    first, size, parts = 1, 0, list[str]()
    for number, line in enumerate(lines, 1):
        if '"ohh"' not in line and (size := size + len(line) + 1) <= MAX_PHH_HAND_CHARACTERS:
            parts.append(line + "\n")
            continue
        for place, part in enumerate(KEY.split(line + "\n")):
            if place:
                yield first, "".join(parts) if size <= MAX_PHH_HAND_CHARACTERS else None
                first, size, parts = number, 0, []
            size += len(part)
            if size <= MAX_PHH_HAND_CHARACTERS:
                parts.append(part)
    yield first, "".join(parts) if size <= MAX_PHH_HAND_CHARACTERS else None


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

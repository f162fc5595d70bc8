"""Checks on what users pass in. Compiled code trusts its input, so every public entry uses these first."""

import difflib
import hashlib
import operator
import reprlib
import secrets
import unicodedata
from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np

_SEED_BITS = 63
_JOINERS = "\u200c\u200d"  # part of ordinary spelling in Persian, in Indic scripts and in emoji

_INT64 = np.dtype(np.int64)


def whole_number(name: str, value: Any, least: int, most: int | None = None) -> int:
    """`value` as an int, or a ValueError that says what `name` must be."""
    try:
        number = None if isinstance(value, bool | np.bool_) else operator.index(value)
    except TypeError:
        number = int(value) if isinstance(value, float | np.floating) and float(value).is_integer() else None
    if number is None or number < least or (most is not None and number > most):
        span = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
        raise ValueError(f"{name} must be a whole number {span}, not {shown(value)}")
    return number


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, int | np.bool_ | np.integer) or value not in (0, 1):
        raise ValueError(f"{name} must be true or false, not {shown(value)}")
    return bool(value)


def as_list(value: Any) -> list[Any] | None:
    """The members of an ordered collection, or None for anything else, text included."""
    try:
        return None if isinstance(value, str | bytes | Mapping | Set) else list(value)
    except TypeError:
        return None


def instance_of(name: str, value: Any, kind: type) -> None:
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be of type {kind.__name__}, not {shown(value)}")


def one_of(kind: str, value: Any, choices: Iterable[str]) -> str:
    """The choice that `value` names, whatever its letter case and whichever of `-`, `_` or a space it uses."""
    by_spelling = {_plain(choice): choice for choice in choices}
    if isinstance(value, str) and _plain(value) in by_spelling:
        return by_spelling[_plain(value)]
    raise unknown(kind, value, by_spelling.values())


def unknown(kind: str, value: Any, choices: Iterable[str]) -> ValueError:
    """The error for a name that is none of `choices`. It gives the nearest one, and then all."""
    choices = list(choices)
    nearest = difflib.get_close_matches(str(value)[:100].lower(), choices, n=1)
    hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
    return ValueError(f"unknown {kind} {shown(value)}{hint}; choose from {', '.join(choices)}")


def seed_number(seed: Any) -> int:
    """Any seed as the 63 bits that the engine takes. None draws on the system's entropy."""
    if seed is None:
        return secrets.randbits(_SEED_BITS)
    number = whole_number("seed", seed, 0)
    if number >> _SEED_BITS:
        return int.from_bytes(hashlib.sha256(hex(number).encode()).digest()[:8]) >> 1
    return number


def whole_numbers(name: str, values: Any, length: int | None = None) -> np.ndarray:
    """`values` as a flat, contiguous int64 array."""
    array = np.asarray(values)
    if array.dtype is _INT64 and array.shape == (length,) and array.flags.carray:
        return array
    if array.ndim != 1 or length not in (None, len(array)):
        wanted = "one dimension" if length is None else f"shape ({length},)"
        raise ValueError(f"{name} must have {wanted}, not shape {array.shape}")
    if array.dtype.kind not in "iu" and array.size:
        raise ValueError(f"{name} must be integers, not {array.dtype}")
    if array.dtype == np.uint64 and array.size and int(array.max()) >> 63:
        raise ValueError(f"{name} holds {array.max()}, which is out of range")
    return np.ascontiguousarray(array, np.int64) if array.flags.writeable else array.astype(np.int64)


def shown(value: Any) -> str:
    """A value as an error message quotes it: short, however large it is."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number that large"
    return repr(value[:200]) if isinstance(value, str) else reprlib.repr(value)


def printable(text: str) -> str:
    """`text` with control characters spelt out, so that it cannot steer a terminal or start a line."""
    if text.isprintable():
        return text
    return "".join(
        mark if mark.isprintable() or mark in _JOINERS or unicodedata.category(mark) == "Zs" else ascii(mark)[1:-1]
        for mark in text
    )


def _plain(name: str) -> str:
    return name.strip().lower().replace("_", "-").replace(" ", "-")

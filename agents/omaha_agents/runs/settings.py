"""Settings as frozen dataclasses, each field annotated with the check that its value must pass."""

import dataclasses
import math
import os
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Self, get_args

import numpy as np

from omaha_env.checks import shown, unknown, whole_number
from omaha_env.game.rules import FIELDS

Check = Callable[[str, Any], Any]
"""Takes a setting's name and value, and returns the value in its plain form or raises ValueError."""


def whole(least: int, most: int | None = None) -> Check:
    return partial(whole_number, least=least, most=most)


def number(name: str, value: Any, most: float = math.inf, zero: bool = True) -> float:
    numeric = isinstance(value, int | float | np.number) and not isinstance(value, bool) and -1e300 < value < 1e300
    if not (numeric and 0 <= value <= most and (zero or value)):
        span = ("of at least 0" if zero else "above 0") + (f" and at most {most:g}" if most < math.inf else "")
        raise ValueError(f"{name} must be a number {span}, not {shown(value)}")
    return float(value)


positive = partial(number, zero=False)


def text(name: str, value: Any) -> str:
    if not isinstance(value, str | os.PathLike) or not os.fspath(value).strip():
        raise ValueError(f"{name} must be text, not {shown(value)}")
    return os.fspath(value).strip()


def list_of(check: Check, least: int = 0, most: int = 100) -> Check:
    def check_list(name: str, values: Any) -> tuple[Any, ...]:
        if not isinstance(values, list | tuple) or not least <= len(values) <= most:
            length = least if least == most else f"{least} to {most}"
            raise ValueError(f"{name} must be a list of {length} values, not {shown(values)}")
        return tuple(check(f"each of {name}", value) for value in values)

    return check_list


def schedule(name: str, value: Any, each: Check = number) -> tuple[Any, Any]:
    """A first and a last value. One number stands for both."""
    return list_of(each, 2, 2)(name, value) if isinstance(value, list | tuple) else (each(name, value),) * 2


def table(name: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise ValueError(f"{name} must be a table of settings, not {shown(value)}")
    return dict(value)


class Section:
    """A dataclass each of whose fields is annotated with its `Check`."""

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):  # type: ignore[arg-type]
            value = getattr(self, field.name)
            if value is not None or field.default is not None:
                (check,) = get_args(field.type)[1:]
                vars(self)[field.name] = check(field.name, value)

    @classmethod
    def _from_table(cls, name: str, settings: Any) -> Self:
        if isinstance(settings, cls):
            return settings
        if not name:
            cls._check_places(table(name, settings))
        for key in table(name, settings):
            if key not in cls._keys():
                raise unknown(f"key in [{name}]" if name else "key", key, cls._keys())
        try:
            return cls(**settings)
        except ValueError as error:
            raise ValueError(f"[{name}] {error}" if name else str(error)) from None

    @classmethod
    def _keys(cls) -> dict[str, Any]:
        """Each key, and the section that it opens, if any."""
        fields = dataclasses.fields(cls)  # type: ignore[arg-type]
        return {field.name: getattr(get_args(field.type)[1], "__self__", None) for field in fields}

    @classmethod
    def _check_places(cls, settings: Mapping[str, Any]) -> None:
        """Say where a key belongs if it stands under the wrong heading."""
        homes = {f"in [{name}]": section._keys() for name, section in cls._keys().items() if section}
        homes = {"before the first table": cls._keys(), **homes, "in [rules]": FIELDS}
        tables = {f"in [{name}]": keys for name, keys in settings.items() if isinstance(keys, Mapping)}
        for place, keys in ({"before the first table": settings} | tables).items():
            for key in keys if place in homes else ():
                if key not in homes[place] and (home := next((at for at in homes if key in homes[at]), None)):
                    raise ValueError(f"the key {key!r} belongs {home}")

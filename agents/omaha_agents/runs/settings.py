"""The types of settings. Pydantic checks them, and its complaints become one plain line that names the key."""

import contextlib
import dataclasses
import functools
import os
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar, dataclass_transform, get_args

import numpy as np
import pydantic
from pydantic import BeforeValidator, Field, GetPydanticSchema, ValidationError, WrapValidator
from pydantic_core import PydanticCustomError

from omaha_agents.commands import public_name
from omaha_env.checks import shown, unknown, whole_number

_T = TypeVar("_T")
_LARGEST = 1e300


def _must_be(what: str, given_as: Any, *checks: Any) -> GetPydanticSchema:
    """Pydantic's `checks`, under one description. `given_as` has the types that it may convert: "5" is no number."""

    def described(value: Any, validate: Callable[[Any], Any]) -> Any:
        try:
            if isinstance(value, given_as):
                return validate(value)
        except ValidationError as error:
            if (first := error.errors()[0])["loc"] or first["type"] == "value_error":  # described further in
                raise
        raise PydanticCustomError("must_be", what)

    return GetPydanticSchema(
        lambda kind, build: build.generate_schema(Annotated[kind, *checks, WrapValidator(described)])
    )


def whole(least: int, most: int | None = None) -> GetPydanticSchema:
    span = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
    return _must_be(f"a whole number {span}", object, Field(ge=least, le=most), BeforeValidator(_as_int))


def number(most: float | None = None, zero: bool = True) -> GetPydanticSchema:
    span = ("of at least 0" if zero else "above 0") + (f" and at most {most:g}" if most else "")
    bounds = Field(strict=True, ge=0, gt=None if zero else 0, le=most, lt=_LARGEST)
    return _must_be(f"a number {span}", int | float | np.number, bounds)


def length(least: int, most: int) -> GetPydanticSchema:
    span = least if least == most else f"{least} to {most}"
    return _must_be(f"a list of {span} values", list | tuple, Field(min_length=least, max_length=most))


def _first_and_last(value: Any, validate: Callable[[Any], Any]) -> Any:
    if isinstance(value, list | tuple):
        return validate(value)
    try:
        return validate((value, value))
    except ValidationError as error:
        raise PydanticCustomError("must_be", error.errors()[0]["msg"]) from None


def _as_int(value: Any) -> int | None:
    """2e6 is a whole number, and true is not."""
    with contextlib.suppress(ValueError):
        return whole_number("a setting", value, 0)
    return None


def _as_text(value: str | os.PathLike[str]) -> str | None:
    return os.fspath(value).strip() or None


def _as_dict(table: Any) -> Any:
    return dict(table) if isinstance(table, Mapping) else table


Number = Annotated[float, number()]
Positive = Annotated[float, number(zero=False)]
Proportion = Annotated[float, number(most=1)]
Flag = Annotated[bool, _must_be("true or false", int | np.bool_ | np.integer)]
Text = Annotated[str, _must_be("text", str | os.PathLike, BeforeValidator(_as_text))]
AnyText = Annotated[str, _must_be("text", str)]
"""It may be empty."""
List = Annotated[tuple[_T, ...], length(0, 100)]
Pair = Annotated[tuple[_T, ...], length(2, 2)]
FirstAndLast = Annotated[Pair[_T], WrapValidator(_first_and_last)]
"""A first and a last value. One number stands for both."""
Table = Annotated[_T, _must_be("a table of settings", object, BeforeValidator(_as_dict))]


@dataclass_transform(frozen_default=True)
def settings(cls: type[_T]) -> type[_T]:
    """Make a frozen dataclass that checks its fields."""
    options = pydantic.ConfigDict(extra="forbid", validate_default=True)
    checked: Any = pydantic.dataclasses.dataclass(cls, frozen=True, config=options)
    validate = checked.__init__

    @functools.wraps(validate)
    def validate_plainly(self: _T, /, *arguments: Any, **values: Any) -> None:
        try:
            validate(self, *arguments, **values)
        except ValidationError as error:
            raise _plain_error(cls, error.errors()[0]) from None

    checked.__init__ = validate_plainly
    return checked


def keys_of(cls: Any) -> dict[str, Any]:
    """Each key of some settings, with the class of the table that it opens, if any."""

    def table_in(kind: Any) -> Any:
        return kind if dataclasses.is_dataclass(kind) else next(filter(None, map(table_in, get_args(kind)[:1])), None)

    return {field.name: table_in(field.type) for field in dataclasses.fields(cls)}


def _plain_error(cls: type, error: Mapping[str, Any]) -> ValueError:
    place, table = error["loc"], ""
    if place and (inner := keys_of(cls).get(place[0])) and (place[1:] or error["type"] == "value_error"):
        cls, table, place = inner, f"[{place[0]}] ", place[1:]
        if place and isinstance(place[0], int):  # in a list of tables
            table, place = f"[{table.strip()}] number {place[0] + 1}: ", place[1:] or ("it",)
    if error["type"] == "missing":
        return ValueError(f"{table}the key {place[0]!r} is missing")
    if error["type"] == "value_error":  # from a `__post_init__`
        return ValueError(f"{table}{error['ctx']['error']}")
    if error["type"] in ("unexpected_keyword_argument", "invalid_key"):
        return unknown(f"key in {table.strip(' :')}" if table else "key", place[0], keys_of(cls))
    key = place[0]
    if len(place) == 2:
        key = f"each of {key}" if isinstance(place[1], int) else f"{key}.{public_name(place[1])}"
    return ValueError(f"{table}{key} must be {error['msg']}, not {shown(error['input'])}")

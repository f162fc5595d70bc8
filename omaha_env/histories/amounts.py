"""A file's amounts may be fractions. The engine counts whole chips, so each hand gets a chip small enough for all."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any, TypeAlias

from omaha_env.checks import shown
from omaha_env.limits import MAX_CHIPS

Amount: TypeAlias = int | Decimal

ZERO = Decimal(0)
MAX_DECIMALS = 6
FLOAT_NOISE = Decimal("1e-9")
INFINITE = Decimal("inf")
_FINEST = Decimal(10) ** -MAX_DECIMALS
_WHOLE, _CENT_DECIMALS = Decimal(1), 2
_spelt_whole = lru_cache(4096)("{:,}".format)
_LARGEST = 10 * MAX_CHIPS  # a full table's chips


def amount(name: str, value: Any, exact: bool = True) -> Amount:
    """`value` checked, as an int if it is whole. Unless it must be `exact`, it may be a recurring decimal."""
    if type(value) is int and 0 <= value <= _LARGEST:
        return value
    if type(value) not in (int, Decimal) or value != value:
        raise ValueError(f"{name} must be a number, not {shown(value)}")
    if value == INFINITE:
        raise ValueError(f"{name} is inf, and unknown amounts are not supported")
    if not 0 <= value <= _LARGEST:
        raise ValueError(f"{name} is {'negative' if value < 0 else f'over the limit of {MAX_CHIPS:,} chips'}")
    rounded = value.quantize(_FINEST)
    if abs(value - rounded) <= FLOAT_NOISE:  # programs that count in floats write 0.30000000000000004
        return int(rounded) if rounded == int(rounded) else rounded.normalize()
    if exact:
        raise ValueError(f"{name} has more than {MAX_DECIMALS} decimal places")
    return value


def unit_for(amounts: Iterable[Amount]) -> Decimal:
    """What one chip is worth: 1 if all amounts are whole, and otherwise a cent or their finest decimal place."""
    places = [-int(each.as_tuple().exponent) for each in amounts if type(each) is Decimal]
    if not places:
        return _WHOLE
    return Decimal(10) ** -max(_CENT_DECIMALS, *(count for count in places if count <= MAX_DECIMALS), 0)


def in_chips(value: Amount, unit: Decimal) -> int:
    chips = value if unit is _WHOLE and type(value) is int else int(value / unit)
    if chips > MAX_CHIPS:
        raise ValueError(f"{value:,} is over the limit of {MAX_CHIPS:,} chips, with a chip worth {unit}")
    return chips


def spelt(chips: int, unit: Decimal) -> str:
    """A number of chips as the file would count it."""
    return f"{chips * unit:,}"


def speller(unit: Decimal) -> Callable[[int], str]:
    """`spelt` for one unit."""
    return _spelt_whole if unit is _WHOLE else partial(spelt, unit=unit)

"""Reading numbers from one TABLE record's bytes, which takes a third of the time of NumPy's views."""

from collections.abc import Callable
from struct import Struct
from typing import Any, TypeAlias

import numpy as np

from omaha_env.engine.state import BOARD_CARDS, MAX_SEATS, SEAT, TABLE

FieldReader: TypeAlias = Callable[[bytes], tuple[Any, ...]]
_CODES = {"i1": "b", "u1": "B", "i2": "h", "i8": "q", "u8": "Q", "f8": "d"}


def _numbers(record: np.dtype) -> dict[str, tuple[np.dtype, int]]:
    fields: Any = record.fields
    return {name: (kind, offset) for name, (kind, offset) in fields.items() if kind.str[1:] in _CODES}


def _reader(kind: np.dtype, offset: int, count: int = 1) -> FieldReader:
    numbers = f"{SEAT.itemsize - kind.itemsize}x".join(_CODES[kind.str[1:]] * count)
    return Struct(f"={offset}x{numbers}").unpack_from


_FIELDS: Any = TABLE.fields
_SEATS_AT = _FIELDS["seats"][1]
read_board: FieldReader = Struct(f"={_FIELDS['board'][1]}x{BOARD_CARDS}B").unpack_from
TABLE_READERS = {name: _reader(*field) for name, field in _numbers(TABLE).items()}
SEAT_READERS = {name: _reader(kind, _SEATS_AT + offset, MAX_SEATS) for name, (kind, offset) in _numbers(SEAT).items()}

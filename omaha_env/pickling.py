"""Unpickling objects whose arrays compiled code writes to."""

from typing import Any

import numpy as np


class OwnsArrays:
    """Object stores unpickle arrays onto read-only memory, and compiled code would write there regardless."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            borrowed = isinstance(value, np.ndarray) and not (value.flags.writeable and value.flags.aligned)
            vars(self)[name] = value.copy() if borrowed else value

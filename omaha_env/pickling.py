"""Pickling objects that hold the engine's records."""

from functools import cache
from importlib import metadata
from typing import Any

import numpy as np


class OwnsArrays:
    """Object stores unpickle arrays onto read-only memory, and compiled code would write there regardless."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            borrowed = isinstance(value, np.ndarray) and not (value.flags.writeable and value.flags.aligned)
            vars(self)[name] = value.copy() if borrowed else value


class SameRelease(OwnsArrays):
    """Its pickle is for passing between processes. Another release would misread the records in it."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_release": _release()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.get("_release") != _release():
            raise ValueError(
                f"this {type(self).__name__} was pickled by another release of omaha-env, and only that one can open "
                "it: make the environment anew. A Hand can be kept from release to release"
            )
        super().__setstate__(state)


@cache
def _release() -> str:
    return metadata.version("omaha-env")

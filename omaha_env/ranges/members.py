"""The hands of a range and their weights, packed so that even all six-card hands take under 20 MB."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from cachetools import LRUCache, cached

from omaha_env.engine.ranges.grid import find_levels, list_hands
from omaha_env.forks import ForkSafeLock

Function = TypeVar("Function", bound=Callable[..., Any])
_MOST_BYTES, _MOST_RESULTS = 2**27, 64


def keeps_recent(function: Function) -> Function:
    """A cache that goes by its results' `nbytes`, since one range may take a kilobyte or a hundred megabytes."""
    cache: Any = LRUCache(_MOST_BYTES, lambda result: min(max(result.nbytes, _MOST_BYTES / _MOST_RESULTS), _MOST_BYTES))
    return cached(cache, lock=ForkSafeLock())(function)  # type: ignore[return-value]


class Members(NamedTuple):
    hole_cards: int
    pieces: np.ndarray
    """See `engine.ranges.grid`. They are in order of row, and no hand is in two."""
    row_starts: np.ndarray
    weights: np.ndarray
    """By level, falling."""

    @property
    def nbytes(self) -> int:
        return self.pieces.nbytes + self.row_starts.nbytes

    def counts(self, dead: int) -> np.ndarray:
        """How many hands of each level have none of the `dead` cards."""
        counts = np.zeros(len(self.weights), np.int64)
        list_hands(self.pieces, self.hole_cards, dead, counts, np.zeros(0, np.int64), True)
        return counts

    def hands(self, dead: int, counts: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        """Those hands, level by level. `counts` must be what `counts(dead)` gives."""
        out = np.empty(counts.sum(), np.int64) if out is None else out
        list_hands(self.pieces, self.hole_cards, dead, counts.cumsum() - counts, out, False)
        return out

    def weights_of(self, hands: np.ndarray) -> np.ndarray:
        levels = np.empty(len(hands), np.int32)
        find_levels(self.pieces, self.row_starts, hands, levels)
        return np.append(self.weights, 0.0)[levels]

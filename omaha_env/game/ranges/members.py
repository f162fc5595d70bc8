"""The hands of a range and their weights, packed so that even all six-card hands take under 20 MB."""

from typing import NamedTuple

import numpy as np

from omaha_env.engine.hand_grid import find_levels, list_hands


class Members(NamedTuple):
    hole_cards: int
    pieces: np.ndarray
    """See `engine.hand_grid`. They are in order of row, and no hand is in two."""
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

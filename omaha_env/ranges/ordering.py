"""The order of starting hands behind percentages.

A hand has points for its ranks, and for the ranks that it holds in each suit. The tables are whole numbers, so the
order is the same everywhere. They come from `tests/ranges/orderings.py`, and must never change.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from omaha_env.engine.ranges.grid import sift_by_points
from omaha_env.ranges.grids import every_hand, no_hand

_TABLES = Path(__file__).with_name("orderings.npz")


class _Ordering(NamedTuple):
    tables: tuple[np.ndarray, np.ndarray]
    bars: np.ndarray
    """A number of points that no hand reaches, and then all those that some hand has, falling."""
    reaching: np.ndarray
    """How many hands reach each bar."""


def add_percent(start: float, stop: float, hole_cards: int, hi_lo: bool, grid: np.ndarray) -> None:
    """Add the best `stop` per cent less the best `start`. Hands with equal points are all in or all out."""
    tables, bars, reaching = _ordering(hole_cards, hi_lo)
    above, least = bars[np.searchsorted(reaching, np.array([start, stop]) / 100 * reaching[-1])]
    sift_by_points(every_hand(hole_cards), hole_cards, *tables, least, above, grid, np.zeros(0, np.int32))


@cache
def _ordering(hole_cards: int, hi_lo: bool) -> _Ordering:
    with np.load(_TABLES) as file:
        ranks, suits = (file[f"{hole_cards}-{'hi-lo' if hi_lo else 'high'}-{part}"] for part in ("ranks", "suits"))
    suited = hole_cards // 2  # only two or more cards of a suit have points
    least, stop = int(ranks.min() + suited * suits.min()), int(ranks.max() + suited * suits.max()) + 1
    census = np.zeros(stop - least, np.int32)
    sift_by_points(every_hand(hole_cards), hole_cards, ranks, suits, least, stop, no_hand(hole_cards), census)
    held = np.flatnonzero(census)[::-1]
    return _Ordering((ranks, suits), np.r_[stop, held + least], np.r_[0, census[held].cumsum(dtype=np.int64)])

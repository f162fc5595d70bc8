"""Every way to deal some ranges together."""

from collections.abc import Iterator, Sequence

import numpy as np

from omaha_env.engine.ranges.enumerating import SEARCH, find_deals
from omaha_env.ranges.planning import live_parts
from omaha_env.ranges.weighted import Range

_DEALS_AT_ONCE, _STEPS_AT_ONCE = 2**17, 2**25


class AllDeals:
    def __init__(self, ranges: Sequence[Range], gone: int) -> None:
        parts = live_parts(ranges, gone)
        self.order = sorted(range(len(parts)), key=lambda index: parts[index].counts.sum())
        """Which of the ranges takes each turn. Short lists go first, to meet dead ends early."""
        self._parts = [parts[index] for index in self.order]
        self._starts = np.cumsum([0, *(part.counts.sum() for part in self._parts)])
        self._hands = np.empty(self._starts[-1], np.int64)
        for part, out in zip(self._parts, np.split(self._hands, self._starts[1:-1]), strict=True):
            part.members.hands(gone, part.counts, out)

    def count(self, most_deals: int, most_steps: int) -> int | None:
        """How many deals there are, or None if either limit is passed."""
        deals, search = 0, np.zeros(1, SEARCH)
        for places in self._places(search, min(most_deals + 1, _DEALS_AT_ONCE)):
            deals += len(places)
            if deals > most_deals or search["steps"][0] > most_steps:
                return None
        return deals

    def deals(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """In lots: the hands by deal and turn, and each deal's weight."""
        weights = np.concatenate([np.repeat(part.weights, part.counts) for part in self._parts])
        for places in self._places(np.zeros(1, SEARCH), _DEALS_AT_ONCE):
            products = np.ones(len(places))
            for column in places.T:
                products *= weights[column]
            yield self._hands[places], products

    def _places(self, search: np.ndarray, at_once: int) -> Iterator[np.ndarray]:
        found = np.empty((at_once, len(self._parts)), np.int64)
        while search["turn"][0] >= 0:
            yield found[: find_deals(self._hands, self._starts, search, _STEPS_AT_ONCE, found)]

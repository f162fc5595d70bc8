"""Several ranges dealt together: all the deals if they are few, and otherwise the pace of a sample."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from omaha_env.cards import names_in
from omaha_env.checks import shown
from omaha_env.engine.ranges.enumerating import SEARCH, find_deals
from omaha_env.engine.ranges.equity import BLOCK
from omaha_env.forks import cached_property
from omaha_env.limits import MAX_SHOWDOWNS
from omaha_env.ranges.planning import Clash, best_plan, live_parts
from omaha_env.ranges.weighted import Range

# Work is in the units of `engine.ranges.dealing`, of a few nanoseconds.
MAX_DEALING_WORK, MAX_WORK_PER_SHOWDOWN = 2**31, 256
"""A sample is refused if it would pass both."""
MAX_SEARCH_STEPS = 2**30
"""In looking for deals too rare to find by chance."""
_BLOCK_WORK, _SCORING_WORK = 2**20, 5
_CACHED_BYTES, _UNCACHED_COST = 2**23, 4  # longer lists are read from main memory
_DEALS_AT_ONCE, _STEPS_AT_ONCE = 2**17, 2**25
_FEWEST_DEALS = 500  # for a standard error that can be trusted
# By the board cards to come: roughly the variance of a share between boards, over that between deals of the hands.
_LUCK_OF_THE_BOARD = (0, 1, 2, 4, 12, 32)


class JointRanges:
    def __init__(self, ranges: dict[int, Range], gone: int) -> None:
        """`ranges` is by seat, and `gone` holds the known and dead cards."""
        self._seats, self._ranges, self._gone = list(ranges), tuple(ranges.values()), gone
        try:
            self.plan = best_plan(self._ranges, gone)
        except Clash as clash:
            raise self._impossible(clash.indices) from None

    def seats(self, order: Sequence[int]) -> np.ndarray:
        return np.array([self._seats[index] for index in order], np.int64)

    def count(self, most: int, insist: bool) -> int | None:
        """How many deals there are, or None if that is over `most` or, unless we `insist`, is slow to tell."""
        success = self.plan.success
        # No weight is above 1, so there are at least about this many. The margin is wide where counting is cheap.
        if success and self.plan.ways * success > most * (8 if most < 10**7 else 1.5):
            return None
        deals = self._all_deals.count(most, MAX_SHOWDOWNS if success and insist else MAX_SEARCH_STEPS)
        if deals == 0:
            raise self._impossible(range(len(self._ranges)))
        if deals is None and not success:
            raise self._too_rare(", if ever: widen the ranges, or take some out")
        return deals

    def every_deal(self) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """In lots: the seat of each turn, the hands by deal and turn, and each deal's weight."""
        return ((self.seats(self._all_deals.order), *lot) for lot in self._all_deals.deals())

    def pace(self, showdowns: int, hands: int, cards_to_come: int) -> tuple[int, int]:
        """How many showdowns of a sample share one deal, and how many make a block. Both are powers of two.

        Where deals are costly, several boards for each give a smaller error in the same time.
        """
        work, allowed = self.plan.work, max(MAX_DEALING_WORK, MAX_WORK_PER_SHOWDOWN * showdowns)
        cost = work * (_UNCACHED_COST if self.plan.nbytes > _CACHED_BYTES else 1) / (_SCORING_WORK * hands)
        best = math.sqrt(cost * _LUCK_OF_THE_BOARD[cards_to_come])
        most = min(showdowns / _FEWEST_DEALS, BLOCK) if cards_to_come else 1
        boards = _power_of_two(min(max(1.4 * best, 2 * work * showdowns / allowed), most))
        if work * showdowns / boards > allowed:
            possible = _power_of_two(MAX_DEALING_WORK / work)
            raise self._too_rare(f" for {showdowns:,} samples: ask for {possible:,}, or widen the ranges")
        return boards, min(boards * _power_of_two(_BLOCK_WORK / work), BLOCK)

    @cached_property
    def _all_deals(self) -> "_AllDeals":
        return _AllDeals(self._ranges, self._gone)

    def _impossible(self, indices: Sequence[int]) -> ValueError:
        beside = f" without the known cards {' '.join(names_in(self._gone))}" if self._gone else ""
        return ValueError(f"{self._named(indices)} can never be dealt{' together' * (len(indices) > 1)}{beside}")

    def _too_rare(self, ending: str) -> ValueError:
        return ValueError(f"{self._named(range(len(self._ranges)))} fit together too rarely{ending}")

    def _named(self, indices: Sequence[int]) -> str:
        texts = {self._seats[index] + 1: self._ranges[index].text for index in indices}
        *names, last = (f"{seat} ({shown(text[:40] + '...' * (len(text) > 40))})" for seat, text in texts.items())
        return f"hands {', '.join(names)} and {last}" if names else f"hand {last}"


class _AllDeals:
    """Every way to deal some ranges together."""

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


def _power_of_two(most: float) -> int:
    """The largest up to `most`, and at least 1."""
    return 1 << max(int(most).bit_length() - 1, 0)

"""The figures that a profile is made of. Each carries the number of decisions behind it."""

import dataclasses
from typing import Any, Self

import numpy as np

from omaha_agents.evaluation.results.intervals import wilson_interval

THIN = 30
"""A figure from fewer decisions is marked, and raises no warning."""
_Z95 = 1.96


@dataclasses.dataclass(frozen=True)
class Share:
    """How often something is done, from 0 to 1. It is None if the chance never came."""

    share: float | None
    count: int
    benchmark: float | None = None
    """Where the bet's size gives one: the most folds that the price allows, or the bluffs that balance the bet."""

    @classmethod
    def of(cls, chances: np.ndarray, benchmarks: np.ndarray | None = None) -> Self:
        total = None if benchmarks is None else benchmarks.sum(dtype=float)
        return cls.ratio(chances.sum(dtype=float), len(chances), total)

    @classmethod
    def ratio(cls, part: float, whole: float, benchmark: float | None = None) -> Self:
        """`whole` may be a sum of chances, such as the bets that a mixed strategy is expected to make."""
        if not round(whole):
            return cls(None, 0)
        mean = None if benchmark is None else _rounded(benchmark / whole)
        return cls(_rounded(part / whole), round(whole), mean)

    def interval(self, z: float = _Z95) -> tuple[float, float]:
        """Wilson's, by default for 95%."""
        if self.share is None:
            return 0, 1
        low, high = wilson_interval(self.share, self.count, z)
        return _rounded(low), _rounded(high)

    def to_dict(self) -> dict[str, Any]:
        benchmark = {} if self.benchmark is None else {"benchmark": self.benchmark}
        return {"share": self.share, "count": self.count, "interval": list(self.interval())} | benchmark


@dataclasses.dataclass(frozen=True)
class Mix:
    """The shares of the four kinds of move in `count` decisions. A bet counts among the `raises`."""

    folds: float
    checks: float
    calls: float
    raises: float
    count: int

    @classmethod
    def of(cls, decisions: np.ndarray, among: np.ndarray) -> Self:
        places = np.flatnonzero(among)
        fold, call, raising, price = (decisions[name][places] for name in ("fold", "call", "raise", "price"))
        chances = fold, call * (price == 0), call * (price > 0), raising
        folds, checks, calls, raises = (_rounded(each.mean(dtype=float)) for each in chances)
        return cls(folds, checks, calls, raises, len(places))

    def to_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


def _rounded(share: float) -> float:
    return round(min(max(float(share), 0.0), 1.0), 5)

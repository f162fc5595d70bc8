"""Means and their 95% intervals."""

import dataclasses
import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self

import numpy as np
from scipy.special import stdtrit

Z95 = 1.959964
"""The standard errors in half of a 95% interval."""


class Estimate(Protocol):
    """A `Rate`, or a result that has one as its own two fields."""

    @property
    def bb_per_100(self) -> float: ...
    @property
    def ci95(self) -> float: ...


@dataclasses.dataclass(frozen=True)
class Rate:
    """Big blinds per 100 hands, and the half-width of their 95% interval."""

    bb_per_100: float
    ci95: float

    @staticmethod
    def mean_of(rates: Sequence[Estimate]) -> "Rate":
        """Of independent matches."""
        total, interval = sum(rate.bb_per_100 for rate in rates), math.hypot(*(rate.ci95 for rate in rates))
        return Rate(total / len(rates), interval / len(rates))

    def __str__(self) -> str:
        return f"{self.bb_per_100:+z,.1f} ± {self.ci95:,.1f}"


class Moments(NamedTuple):
    """The count, mean and summed squared deviations of samples, each of which is an array."""

    samples: int
    mean: np.ndarray
    squares: np.ndarray

    @classmethod
    def of(cls, samples: np.ndarray) -> Self:
        mean = samples.mean(axis=0)
        return cls(len(samples), mean, np.square(samples - mean).sum(axis=0))

    @classmethod
    def of_sums(cls, samples: int, total: float, squares: float) -> Self:
        """From the sum of single numbers, and that of their squares."""
        return cls(samples, np.array(total / samples), np.array(max(squares - total**2 / samples, 0)))

    def joined(self, other: "Moments") -> "Moments":
        samples, gap = self.samples + other.samples, other.mean - self.mean
        squares = self.squares + other.squares + gap**2 * (self.samples * other.samples / samples)
        return Moments(samples, self.mean + gap * (other.samples / samples), squares)

    def ci95(self, widest: float) -> np.ndarray:
        """The half-width of Student's interval. One sample says nothing of the spread, so it gives `widest`."""
        if self.samples < 2:
            return np.full_like(self.mean, widest)
        return stdtrit(self.samples - 1, 0.975) * np.sqrt(self.squares / (self.samples - 1) / self.samples)

    def rates(self, scale: float = 1) -> list[Rate]:
        """One for each number of a sample."""
        figures = scale * np.ravel(self.mean), scale * np.ravel(self.ci95(widest=0))
        return list(map(Rate, *(each.tolist() for each in figures)))


def wilson_interval(share: float, count: int, z: float) -> tuple[float, float]:
    """The ends of the interval of `z` standard errors for a share of `count` trials."""
    middle, spread = share + z * z / (2 * count), z * math.sqrt((share * (1 - share) + z * z / (4 * count)) / count)
    return (middle - spread) / (1 + z * z / count), (middle + spread) / (1 + z * z / count)


class RunningRate:
    """The seats that a player has in one hand win from each other, so the interval takes them as one sample."""

    def __init__(self) -> None:
        self.deals = self.seats = self._seats_squared = 0
        self.won = self._won_squared = self._crossed = 0.0

    def add(self, won: float, seats: int = 1) -> None:
        self.deals += 1
        self.seats += seats
        self._seats_squared += seats * seats
        self.won += won
        self._won_squared += won * won
        self._crossed += won * seats

    @property
    def bb_per_100(self) -> float:
        return 100 * (self.won / self.seats)

    @property
    def ci95(self) -> float | None:
        """None until two results differ."""
        mean = self.won / self.seats
        spread = self._won_squared - 2 * mean * self._crossed + mean * mean * self._seats_squared
        if self.deals < 2 or spread <= 0:
            return None
        return 100 * Z95 * math.sqrt(spread * self.deals / (self.deals - 1)) / self.seats

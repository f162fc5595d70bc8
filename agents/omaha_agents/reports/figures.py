"""How numbers are written, and the table of them that the terminal, the pages and the CSV each draw in their way."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:  # the terminal table counts hands, and need not wait for SciPy
    from omaha_agents.evaluation.results.intervals import Estimate

RATE = "bb/100"
"""The title of a column of win rates."""
MISSING = "-"


def signed(number: float) -> str:
    return f"{number:+z,.1f}"


def decimal(number: float) -> str:
    return f"{number:,.1f}"


def whole(number: float) -> str:
    return f"{number:,.0f}"


def whole_percent(share: float) -> str:
    """A share that is not quite 0 or 1 is never rounded to 0 or 100."""
    rounded = round(100 * share)
    return "<1" if share and not rounded else ">99" if rounded == 100 and share < 1 else str(rounded)


def rounded_to_add_up(parts: Sequence[float], total: float) -> list[float]:
    """To a tenth, so that as they are printed they still add up to the total as that is printed."""
    exact = 10 * np.array(parts)
    tenths = np.rint(exact)
    missing = round(10 * round(total, 1) - tenths.sum())
    tenths[np.argsort(np.sign(missing) * (tenths - exact), kind="stable")[: abs(missing)]] += np.sign(missing)
    return (tenths / 10).tolist()


def counted(count: int, noun: str = "hand") -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


class Figure(NamedTuple):
    text: str
    interval: str = ""
    """The small print after it, such as "± 3.1"."""
    rate: "Estimate | None" = None
    """The win rate that it shows, which gives it its colour."""

    @property
    def is_clear(self) -> bool:
        """Whether it is a win rate whose interval leaves out 0."""
        return self.rate is not None and abs(self.rate.bb_per_100) > self.rate.ci95

    def __str__(self) -> str:
        return f"{self.text} {self.interval}".rstrip()


def won(rate: "Estimate | None") -> Figure:
    return Figure(signed(rate.bb_per_100), f"± {decimal(rate.ci95)}", rate) if rate else Figure(MISSING)


def paid(rate: "Estimate") -> Figure:
    return Figure(decimal(rate.bb_per_100), f"± {decimal(rate.ci95)}")


class FigureTable(NamedTuple):
    heading: str
    """What the rows are."""
    labels: Sequence[str]
    columns: dict[str, list[Figure]]
    """By title, a figure for each label."""

    def row(self, place: int) -> dict[str, Figure]:
        return {title: figures[place] for title, figures in self.columns.items()}

    def only(self, titles: Iterable[str]) -> "FigureTable":
        """With those of these columns that it has."""
        return self._replace(columns={title: self.columns[title] for title in titles if title in self.columns})

    @property
    def largest_rate(self) -> float:
        """In size: the scale of its colours or bars."""
        return max(abs(each.rate.bb_per_100) for figures in self.columns.values() for each in figures if each.rate)

"""The geometry of the winnings chart, which the page draws as SVG."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from omaha_agents.evaluation.results import MatchResult

WIDTH, HEIGHT = 1000, 330
LEFT, RIGHT, TOP, BOTTOM = 84, WIDTH - 36, 12, HEIGHT - 30
_TICKS = 6


class Line(NamedTuple):
    agent: int
    """Its place in the match."""
    points: str
    band: str


class Chart(NamedTuple):
    lines: list[Line]
    hand_ticks: list[tuple[float, str]]
    winnings_ticks: list[tuple[float, str]]
    zero: float
    frame: dict[str, int]


def winnings_chart(match: MatchResult, most_points: int) -> Chart:
    """A line for each agent. Where the second would be the mirror image of the first, it is left out."""
    curve, shown = match.curve, 1 if match.is_mirrored else len(match.agents)
    kept = np.unique(np.linspace(0, len(curve.hands) - 1, most_points).round().astype(int))
    hands = np.array(curve.hands)[kept]
    winnings, margins = (np.array(values)[:shown, kept] for values in (curve.winnings, curve.ci95))
    low, high = min((winnings - margins).min(), -1), max((winnings + margins).max(), 1)
    low, high = low - (high - low) * 0.03, high + (high - low) * 0.03

    def across(values: Sequence[float] | np.ndarray) -> list[float]:
        return np.interp(np.array(values), [0, hands[-1]], [LEFT, RIGHT]).round(1).tolist()

    def down(values: Sequence[float] | np.ndarray) -> list[float]:
        return np.interp(np.array(values), [low, high], [BOTTOM, TOP]).round(1).tolist()

    def points(values: np.ndarray) -> list[str]:
        return [f"{x:g},{y:g}" for x, y in zip(across(hands), down(values), strict=True)]

    lines = [
        Line(agent, " ".join(points(won)), " ".join(points(won + margin) + points(won - margin)[::-1]))
        for agent, (won, margin) in enumerate(zip(winnings, margins, strict=True))
    ]
    hand_ticks, winnings_ticks = _round_numbers(0, hands[-1]), _round_numbers(low, high)
    return Chart(
        lines,
        list(zip(across(hand_ticks), _labels(hand_ticks), strict=True)),
        list(zip(down(winnings_ticks), _labels(winnings_ticks), strict=True)),
        down([0])[0],
        {"width": WIDTH, "height": HEIGHT, "left": LEFT, "right": RIGHT, "bottom": BOTTOM},
    )


def _round_numbers(low: float, high: float) -> list[int]:
    least_step = max((high - low) / _TICKS, 1)
    power = 10 ** math.floor(math.log10(least_step))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least_step)
    return [step * count for count in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _labels(ticks: list[int]) -> list[str]:
    largest = max(map(abs, ticks))
    unit, suffix = (10**9, "G") if largest >= 10**9 else (10**6, "M") if largest >= 10**6 else (1, "")
    return [f"{tick / unit:,g}{suffix if tick else ''}" for tick in ticks]

"""The geometry of the winnings chart, which the page draws as SVG in a square that it stretches."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from omaha_agents.evaluation.results import AgentResult, MatchResult, TournamentResult

_SIZE = 1000
_TICKS = 6
_POINTS_IN_ALL_CHARTS = 20_000
_LEAST_POINTS, _MOST_POINTS = 16, 512


class WinningsLine(NamedTuple):
    agent: AgentResult
    points: str
    band: str


class WinningsChart(NamedTuple):
    labels: tuple[str, ...]
    """Of the match's agents, from the one whose side is taken."""
    lines: list[WinningsLine]
    hand_ticks: list[tuple[float, str]]
    winnings_ticks: list[tuple[float, str]]
    zero: float
    size: int = _SIZE


def winnings_charts(result: MatchResult | TournamentResult) -> list[WinningsChart]:
    """A tournament has one for each cell of its matrix, in the order of the ranking, and then the mixed tables."""
    if isinstance(result, MatchResult):
        return [winnings_chart(result, _MOST_POINTS)]
    views = [(match, side) for match in result.matches for side in range(2 if len(match.agents) == 2 else 1)]
    points = min(max(_POINTS_IN_ALL_CHARTS // len(views), _LEAST_POINTS), _MOST_POINTS)
    ranks = {agent.label: agent.rank for agent in result.agents}
    charts = [winnings_chart(match, points, side) for match, side in views]
    return sorted(charts, key=lambda chart: (len(chart.labels), [ranks[label] for label in chart.labels]))


def winnings_chart(match: MatchResult, most_points: int, side: int = 0) -> WinningsChart:
    """A line for each agent, from the one at `side`. A second that would be its mirror image is left out."""
    curve, order = match.curve, np.roll(np.arange(len(match.agents)), -side).tolist()
    shown = order[:1] if match.is_mirrored else order
    kept = np.unique(np.linspace(0, len(curve.hands) - 1, most_points).round().astype(int))
    hands = np.array(curve.hands)[kept]
    winnings, margins = (np.array(values)[shown][:, kept] for values in (curve.winnings, curve.ci95))
    low, high = min((winnings - margins).min(), -1), max((winnings + margins).max(), 1)
    low, high = low - (high - low) * 0.03, high + (high - low) * 0.03

    def across(values: Sequence[float] | np.ndarray) -> list[float]:
        return np.interp(np.array(values), [0, hands[-1]], [0, _SIZE]).round(1).tolist()

    def down(values: Sequence[float] | np.ndarray) -> list[float]:
        return np.interp(np.array(values), [low, high], [_SIZE, 0]).round(1).tolist()

    def points(values: np.ndarray) -> list[str]:
        return [f"{x:g},{y:g}" for x, y in zip(across(hands), down(values), strict=True)]

    lines = [
        WinningsLine(
            match.agents[place], " ".join(points(won)), " ".join(points(won + margin) + points(won - margin)[::-1])
        )
        for place, won, margin in zip(shown, winnings, margins, strict=True)
    ]
    hand_ticks, winnings_ticks = _round_numbers(0, hands[-1]), _round_numbers(low, high)
    return WinningsChart(
        tuple(match.agents[place].label for place in order),
        lines,
        list(zip(across(hand_ticks), _labels(hand_ticks), strict=True)),
        list(zip(down(winnings_ticks), _labels(winnings_ticks), strict=True)),
        down([0])[0],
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

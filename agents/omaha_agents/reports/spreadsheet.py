"""Results as CSV."""

import csv
import dataclasses
import io
import os
from typing import Any

from omaha_agents.evaluation.results import RESULT_FORMAT, MatchResult, Standing, TournamentResult
from omaha_agents.evaluation.results.intervals import Estimate
from omaha_agents.reports.figures import FigureTable
from omaha_agents.reports.matches import matrix_table, positions_table
from omaha_env.files import atomic_write

_FORMULA_STARTS = tuple("=+-@\t\r\n\uff1d\uff0b\uff0d\uff20")  # the last four are the full-width signs


def write_csv(result: MatchResult | TournamentResult, path: str | os.PathLike[str]) -> None:
    positions = positions_table(result.agents)
    matrix = matrix_table(result, result.agents) if isinstance(result, TournamentResult) else None
    rows = [_row(result, place, positions, matrix) for place in range(len(result.agents))]
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_as_text(cell) for cell in row] for row in [rows[0], *(row.values() for row in rows)])
    with atomic_write(path) as file:
        file.write(text.getvalue().encode(errors="replace"))


def _row(
    result: MatchResult | TournamentResult, place: int, positions: FigureTable, matrix: FigureTable | None
) -> dict[str, Any]:
    """The columns are a stored format: new ones go at the end."""
    agent, settings = result.agents[place], result.settings
    row: dict[str, Any] = {"name": agent.label, "bb_per_100": agent.bb_per_100, "ci95": agent.ci95}
    if matrix and isinstance(agent, Standing):
        row |= {"rank": agent.rank, "nash_weight": agent.nash_weight}
        row |= _rate("against_nash", agent.against_nash) | _rate("mixed", agent.mixed) | _rates(matrix, place, "vs ")
    row |= dataclasses.asdict(agent.statistics) | _rates(positions, place)
    game = {"game": settings.rules.name, "players": settings.rules.players, "seed": settings.seed}
    row |= {"hands": result.hands, **game, "format": RESULT_FORMAT}
    row |= {"generation": agent.generation, "stacks": " ".join(map(str, settings.rules.seat_stacks))}
    row |= {"session_hands": settings.session_hands, "slips": agent.slips}
    for span in getattr(agent, "by_hand", ()):
        row |= _rate(f"hands {span.first}-{span.last}", span)
    row |= _rate("rake", agent.rake) if agent.rake else {}
    if isinstance(agent, Standing):
        row["nash_weight low"], row["nash_weight high"] = agent.nash_weight_interval
    return row


def _rates(table: FigureTable, place: int, prefix: str = "") -> dict[str, float | None]:
    rates = [_rate(prefix + title, figure.rate) for title, figure in table.row(place).items()]
    return {name: value for rate in rates for name, value in rate.items()}


def _rate(name: str, rate: Estimate | None) -> dict[str, float | None]:
    return {f"{name} {field}": getattr(rate, field, None) for field in ("bb_per_100", "ci95")}


def _as_text(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and (
        cell.startswith(_FORMULA_STARTS) or cell.lstrip().startswith(_FORMULA_STARTS)
    )
    return f"'{cell}" if is_formula else cell

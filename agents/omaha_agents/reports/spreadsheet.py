"""Results as CSV."""

import csv
import dataclasses
import io
import os
from typing import Any

from omaha_agents.evaluation.results import RESULT_FORMAT, MatchResult, Rate, Standing, TournamentResult
from omaha_env.files import atomic_write

_FORMULA_STARTS = tuple("=+-@\t\r\n\uff1d\uff0b\uff0d\uff20")  # the last four are the full-width signs


def write_csv(result: MatchResult | TournamentResult, path: str | os.PathLike[str]) -> None:
    rows = [_row(result, place) for place in range(len(result.agents))]
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_as_text(cell) for cell in row] for row in [rows[0], *(row.values() for row in rows)])
    with atomic_write(path) as file:
        file.write(text.getvalue().encode(errors="replace"))


def _row(result: MatchResult | TournamentResult, place: int) -> dict[str, Any]:
    agent, settings = result.agents[place], result.settings
    row: dict[str, Any] = {"name": agent.label, "bb_per_100": agent.bb_per_100, "ci95": agent.ci95}
    if isinstance(result, TournamentResult):
        standing = result.agents[place]
        row |= {"rank": standing.rank, "nash_weight": standing.nash_weight}
        row |= _rate("against_nash", standing.against_nash) | _rate("mixed", standing.mixed)
        for other, *rate in zip(result.agents, result.matrix[place], result.matrix_ci95[place], strict=True):
            row |= _rate(f"vs {other.label}", Rate(*rate))
    row |= dataclasses.asdict(agent.statistics)
    for position, by_position in agent.positions.items():
        row |= _rate(position, by_position)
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


def _rate(name: str, rate: Rate | None) -> dict[str, float | None]:
    return {f"{name} {field}": getattr(rate, field, None) for field in ("bb_per_100", "ci95")}


def _as_text(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and (
        cell.startswith(_FORMULA_STARTS) or cell.lstrip().startswith(_FORMULA_STARTS)
    )
    return f"'{cell}" if is_formula else cell

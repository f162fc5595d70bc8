"""Filling the page's templates."""

import os
from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2

from omaha_agents.evaluation.best_response import ExploitResult
from omaha_agents.evaluation.report.chart import winnings_chart
from omaha_agents.evaluation.report.recipe import Result, recipe_for
from omaha_agents.evaluation.report.replays import replay_of
from omaha_agents.evaluation.results import AgentResult, Standing, TournamentResult
from omaha_env.checks import shown
from omaha_env.files import atomic_write

_POINTS_IN_ALL_CHARTS = 20_000
_LEAST_POINTS, _MOST_POINTS = 16, 512


def write_report(result: Result, path: str | os.PathLike[str]) -> None:
    """Write the page for what `match`, `tournament` or `exploit` returned."""
    if not isinstance(result, Result):
        raise ValueError(f"a report takes the result of match, tournament or exploit, not {shown(result)}")
    page = page_templates().get_template("report.html").render(_contents(result))
    with atomic_write(path) as file:
        file.write(page.encode(errors="replace"))  # a file name that is not valid Unicode can be an agent's name


def _contents(result: Result) -> dict[str, Any]:
    played = result.match if isinstance(result, ExploitResult) else result
    ranked: Sequence[AgentResult | Standing]
    if isinstance(played, TournamentResult):
        kind, matches, ranked = "tournament", played.matches, played.ranking
    else:
        kind, matches = "match", (played,)
        ranked = sorted(played.agents, key=lambda agent: -agent.bb_per_100)
    points = min(max(_POINTS_IN_ALL_CHARTS // len(matches), _LEAST_POINTS), _MOST_POINTS)
    return {
        "kind": "exploit" if isinstance(result, ExploitResult) else kind,
        "result": played,
        "rules": played.settings.rules,
        "ranked": ranked,
        "places": {played.agents[place].label: place for place in range(len(ranked))},
        "charts": [(match, winnings_chart(match, points)) for match in matches],
        "chart_of": {frozenset(agent.label for agent in match.agents): index for index, match in enumerate(matches)},
        "replays": [replay_of(pot) for pot in played.largest_pots],
        "recipe": recipe_for(result),
    }


@cache
def page_templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "signed": lambda rate: f"{rate:+z,.1f}",
        "decimal": lambda number: f"{number:,.1f}",
        "whole": lambda number: f"{number:,.0f}",
        "percent": lambda share: "\N{EN DASH}" if share is None else f"{share:.1%}",
        "frozenset": frozenset,
    }
    return templates

"""Filling the page's templates."""

import os
from functools import cache
from typing import Any

import jinja2

from omaha_agents.evaluation.results import MatchResult, TournamentResult
from omaha_agents.exploiting import ExploitResult
from omaha_agents.reports import matches as wording
from omaha_agents.reports.findings import findings_of
from omaha_agents.reports.names import short_names
from omaha_agents.reports.replays import replay_of
from omaha_agents.reports.reproducing import Result, recipe_for
from omaha_agents.reports.winnings_chart import Chart, winnings_chart
from omaha_env.files import atomic_write

_POINTS_IN_ALL_CHARTS = 20_000
_LEAST_POINTS, _MOST_POINTS = 16, 512


def write_page(result: Result, path: str | os.PathLike[str]) -> None:
    """Write the page for what `match`, `tournament` or `exploit` returned."""
    write_html(path, "report.html", recipe=recipe_for(result, path), **_contents(result))


def write_html(path: str | os.PathLike[str], template: str | jinja2.Template, /, **contents: Any) -> None:
    page = page_templates().get_template(template).render(contents)
    with atomic_write(path) as file:
        file.write(page.encode(errors="replace"))  # a file name that is not valid Unicode can be an agent's name


def _contents(result: Result) -> dict[str, Any]:
    played = result.match if isinstance(result, ExploitResult) else result
    kind, matches = ("tournament", played.matches) if isinstance(played, TournamentResult) else ("match", (played,))
    rules, charts, labels = played.settings.rules, _charts(played), [agent.label for agent in played.agents]
    return {
        "kind": "exploit" if isinstance(result, ExploitResult) else kind,
        "result": played,
        **(findings_of(result) if isinstance(result, ExploitResult) else {}),
        "rules": rules,
        "matches": matches,
        "ranked": played.agents if isinstance(result, ExploitResult) else played.ranking,
        "places": {label: place for place, label in enumerate(labels)},
        "short": short_names(labels),
        "charts": charts,
        "chart_of": {chart.labels: index for index, chart in enumerate(charts)},
        "replays": [
            replay_of(pot.hand, pot.names, f"{pot.pot / rules.big_blind:,.0f} bb", f"hand {pot.number:,}")
            for pot in played.largest_pots
        ],
    }


def _charts(result: MatchResult | TournamentResult) -> list[Chart]:
    """A tournament has one for each cell of its matrix, in the order of the ranking, and then the mixed tables."""
    if isinstance(result, MatchResult):
        return [winnings_chart(result, _MOST_POINTS)]
    views = [(match, side) for match in result.matches for side in range(2 if len(match.agents) == 2 else 1)]
    points = min(max(_POINTS_IN_ALL_CHARTS // len(views), _LEAST_POINTS), _MOST_POINTS)
    ranks = {agent.label: agent.rank for agent in result.agents}
    charts = [winnings_chart(match, points, side) for match, side in views]
    return sorted(charts, key=lambda chart: (len(chart.labels), [ranks[label] for label in chart.labels]))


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
    }
    words = (wording.close_groups, wording.places_in_words, wording.positions_in_words, wording.ranking_meanings)
    templates.globals |= {each.__name__: each for each in (*words, wording.statistic_meanings, wording.weight_interval)}
    return templates

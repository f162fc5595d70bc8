"""The page of a match or a tournament. That of a best response adds to it."""

import os
from typing import Any

from omaha_agents.evaluation.results import MatchResult, TournamentResult
from omaha_agents.reports.names import short_names
from omaha_agents.reports.pages import write_html
from omaha_agents.reports.replays import replay_of
from omaha_agents.reports.reproducing import match_reproduction
from omaha_agents.reports.winnings_chart import winnings_charts


def write_page(result: MatchResult | TournamentResult, path: str | os.PathLike[str]) -> None:
    kind = "match" if isinstance(result, MatchResult) else "tournament"
    settings = result.settings
    request = result.request
    # As they were asked for. What they came to differs between the matches of a tournament, and cannot stand in.
    options = {
        "hands": request.hands,
        "precision": settings.precision,
        "raw": settings.raw,
        "reruns": request.reruns is True,
        "no-reruns": request.reruns is False,
        "session-hands": request.session_hands,
        "carry-stacks": settings.carry_stacks,
        "on-illegal": settings.on_illegal,
        "move-seconds": request.move_seconds,
        "checkpoint": request.checkpoint,
    }
    precision = {} if settings.precision is None else {"Precision": f"± {settings.precision:g} bb/100"}
    reproduction = match_reproduction(kind, result, options, precision, path)
    write_html(path, "report.html", kind=kind, ranked=result.ranking, reproduction=reproduction, **contents_of(result))


def contents_of(result: MatchResult | TournamentResult) -> dict[str, Any]:
    rules, charts, labels = result.settings.rules, winnings_charts(result), [agent.label for agent in result.agents]
    return {
        "result": result,
        "rules": rules,
        "matches": result.matches if isinstance(result, TournamentResult) else (result,),
        "places": {label: place for place, label in enumerate(labels)},
        "short": short_names(labels),
        "charts": charts,
        "chart_of": {chart.labels: index for index, chart in enumerate(charts)},
        "replays": [
            replay_of(pot.hand, pot.names, f"{pot.pot / rules.big_blind:,.0f} bb", f"hand {pot.number:,}")
            for pot in result.largest_pots
        ],
    }

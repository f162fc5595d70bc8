"""The one way from the rooms that compute to the files that `reports` makes of their results.

`reports` imports those rooms, so they cannot import it. Its modules are loaded here by name when a file is asked for,
as pandas loads a plotting backend. A program that writes none never waits for Jinja or Matplotlib.
"""

import importlib
import os
from pathlib import Path
from types import ModuleType

from omaha_env.checks import shown

_PAGES = {
    "MatchResult": "match_page",
    "TournamentResult": "match_page",
    "ExploitResult": "exploits",
    "Profile": "profiles",
    "Review": "reviews",
}


def write_report(result: object, path: str | os.PathLike[str]) -> None:
    """Write a result as one HTML page that needs no other file and makes no request."""
    kind = next((each.__name__ for each in type(result).__mro__ if each.__name__ in _PAGES), None)
    if kind is None:
        raise ValueError(f"a report takes the result of match, profile, review or the like, not {shown(result)}")
    _reports(_PAGES[kind]).write_page(result, path)


def write_csv(result: object, path: str | os.PathLike[str]) -> None:
    """Write a row for each agent of a match or a tournament, or for each hand of a `strategy`.

    A name that a spreadsheet would run as a formula gets a `'` in front.
    """
    _reports("strategies" if type(result).__name__ == "Strategy" else "spreadsheet").write_csv(result, path)


def draw_curve(path: Path, run: object) -> None:
    _reports("learning_curve").draw_curve(path, run)


def _reports(module: str) -> ModuleType:
    return importlib.import_module(f"omaha_agents.reports.{module}")

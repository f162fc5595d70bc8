"""A profile as one HTML page, in the look of a match's report."""

import os
from functools import cache
from typing import TYPE_CHECKING

import jinja2

from omaha_agents.profiling.charts import notes_on, sections_of, whole_percent
from omaha_agents.reports.page import page_templates, write_html
from omaha_agents.reports.recipe import Recipe, recipe_of

if TYPE_CHECKING:
    from omaha_agents.profiling.result import Profile


def write_page(profile: "Profile", path: str | os.PathLike[str]) -> None:
    write_html(
        path,
        _templates().get_template("profile.html"),
        profile=profile,
        sections=sections_of(profile),
        notes=list(notes_on(profile)),
        whole_percent=whole_percent,
        recipe=_recipe(profile, path),
    )


def _recipe(profile: "Profile", path: str | os.PathLike[str]) -> Recipe:
    options: dict[str, object] = {
        "hands": profile.hands,
        "session-hands": profile.session_hands,
        "on-illegal": None if profile.on_illegal == "raise" else profile.on_illegal,
        "move-seconds": profile.move_seconds,
        "seed": profile.seed,
    }
    settings = {
        "Hands": " and ".join(dict.fromkeys(f"{agent.hands:,}" for agent in profile.agents)),
        "Decisions": " and ".join(f"{agent.decisions:,}" for agent in profile.agents),
        "Seed": str(profile.seed),
    }
    agents = [(agent, agent.spelling) for agent in profile.agents]
    return recipe_of("profile", agents, profile.rules, options, settings, path)


@cache
def _templates() -> jinja2.Environment:
    shared = page_templates()
    assert shared.loader
    return shared.overlay(loader=jinja2.ChoiceLoader([jinja2.PackageLoader(__package__), shared.loader]))

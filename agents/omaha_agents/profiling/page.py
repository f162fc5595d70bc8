"""A profile as one HTML page, in the look of a match's report."""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2
import tomli_w

from omaha_agents.evaluation.report.page import page_templates
from omaha_agents.profiling.charts import notes_on, sections_of, whole_percent
from omaha_agents.shell import command_line
from omaha_env import PRESETS, SPOTS, Rules
from omaha_env.files import atomic_write
from omaha_env.game.rules import GAME_FORMAT
from omaha_env.game.wording import game_title

if TYPE_CHECKING:
    from omaha_agents.profiling.result import Profile

_GAME_FILE = "game.toml"


def write_page(profile: "Profile", path: str | os.PathLike[str]) -> None:
    rules = profile.rules
    preset = next(
        (name for name in (*PRESETS, *SPOTS) if Rules.preset(name).differences(rules).keys() <= {"players"}), None
    )
    page = (
        _templates()
        .get_template("profile.html")
        .render(
            profile=profile,
            game=game_title(rules),
            sections=sections_of(profile),
            notes=list(notes_on(profile)),
            whole_percent=whole_percent,
            command=_command(profile, preset or _GAME_FILE, Path(path).name),
            game_file=None if preset else tomli_w.dumps({"format": GAME_FORMAT, **rules.to_dict()}),
        )
    )
    with atomic_write(path) as file:
        file.write(page.encode(errors="replace"))  # a file name that is not valid Unicode can be an agent's name


def _command(profile: "Profile", game: str, page_name: str) -> str:
    options = {
        "--game": game,
        "--players": profile.rules.players,
        "--hands": profile.hands,
        "--session-hands": profile.session_hands,
        "--on-illegal": None if profile.on_illegal == "raise" else profile.on_illegal,
        "--seed": profile.seed,
        "--report": page_name,
    }
    words = [word for option in options.items() if option[1] is not None for word in option]
    names = [agent.spelling or "MODULE:ATTRIBUTE" for agent in profile.agents]
    words = [*words, "--", *names] if any(name.startswith("-") for name in names) else [*names, *words]
    return command_line(["omaha", "profile", *words])


@cache
def _templates() -> jinja2.Environment:
    shared = page_templates()
    assert shared.loader
    return shared.overlay(loader=jinja2.ChoiceLoader([jinja2.PackageLoader(__package__), shared.loader]))

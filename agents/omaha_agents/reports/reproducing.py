"""How to get a result again: its settings in words, and its command."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import tomli_w

from omaha_agents.bots.commands import is_abridged
from omaha_agents.evaluation.results import AgentResult, MatchResult, Standing, TournamentResult
from omaha_agents.exploiting import ExploitResult
from omaha_agents.reports.matches import method_in_words
from omaha_agents.shell import command_line
from omaha_env import PRESETS, SPOTS, Rules
from omaha_env.game.rules import GAME_FORMAT
from omaha_env.game.wording import game_title

Result = MatchResult | TournamentResult | ExploitResult
_GAME_FILE = "game.toml"
_UNNAMED = "MODULE:ATTRIBUTE"


class Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def label(self) -> str: ...
    @property
    def generation(self) -> str | None: ...


class Recipe(NamedTuple):
    settings: dict[str, str]
    command: str
    game_file: str | None
    """The text of game.toml, if no preset and options give the rules."""
    aliases: dict[str, str]
    """By label, what the command calls an agent that had another name."""
    unnamed: list[str]
    """The labels of those that the command cannot name."""


def recipe_for(result: Result, page: str | os.PathLike[str]) -> Recipe:
    played = result.match if isinstance(result, ExploitResult) else result
    rules, seed, precision = played.settings.rules, played.settings.seed, played.settings.precision
    matches = played.matches if isinstance(played, TournamentResult) else (played,)
    entered: Sequence[AgentResult | Standing] = played.agents
    agents = list(zip(entered, played.request.agents or [each.name for each in entered], strict=True))
    options: dict[str, object] = {}
    settings = {
        "Hands": f"{played.hands:,}",
        "Counting": method_in_words(matches),
        "Seed": str(seed),
    }
    if shipped := {each.name: each.generation for each in played.agents if each.generation not in (None, each.name)}:
        settings["Shipped policy"] = ", ".join(f"{name} is {generation}" for name, generation in shipped.items())
    if isinstance(result, ExploitResult):
        verb, agents = "exploit", agents[1:]
        options |= {"hands": result.hands, "pilot-hands": result.pilot_hands, "range-size": result.range_size}
        options |= {"call-rounds": result.call_rounds} if result.call_rounds else {}
        options |= {"tunings": tunings} if (tunings := len(result.tunings)) > 1 else {}
        settings |= {
            "Pilot hands": f"{result.pilot_hands:,}{f' for each of {tunings} tunings' * (tunings > 1)}, not counted",
            "Range size": f"{result.range_size:,}",
            "Rounds only called": str(result.call_rounds),
        }
    else:
        verb = "match" if isinstance(result, MatchResult) else "tournament"
        options |= _method_options(played)
        if precision is not None:
            settings["Precision"] = f"± {precision:g} bb/100"
    return recipe_of(verb, agents, rules, options | {"seed": seed}, settings, page)


def recipe_of(
    verb: str,
    agents: Sequence[tuple[Named, str | None]],
    rules: Rules,
    options: dict[str, object],
    settings: dict[str, str],
    page: str | os.PathLike[str],
) -> Recipe:
    """Each agent comes with its name on the command line. The game's options and settings go before those given."""
    game, stacks = _game_options(rules), ", ".join(f"{chips:,}" for chips in dict.fromkeys(rules.seat_stacks))
    is_page = isinstance(page, str | os.PathLike) and Path(page).suffix.lower() in (".html", ".htm")
    words = _words(game | options | {"report": Path(page).name if is_page else "report.html"})
    names = [name or _UNNAMED for _, name in agents]
    words = [*words, "--", *names] if any(name.startswith("-") for name in names) else [*names, *words]
    if any(map(is_abridged, names)):
        settings = settings | {
            "Programs": "Arguments may hold keys, so they are left out. Put them back in the command."
        }
    return Recipe(
        {"Game": game_title(rules), "Seats": str(rules.players), "Stacks": f"{stacks} chips"} | settings,
        command_line(["omaha", verb, *words]),
        tomli_w.dumps({"format": GAME_FORMAT, **rules.to_dict()}) if game["game"] == _GAME_FILE else None,
        {agent.label: name for agent, name in agents if name and name not in (agent.name, agent.generation)},
        [agent.label for agent, name in agents if name is None],
    )


def _game_options(rules: Rules) -> dict[str, object]:
    stacks = rules.stacks if isinstance(rules.stacks, int) else " ".join(map(str, rules.stacks))
    values = {"players": rules.players, "stacks": stacks, "rake": rules.rake, "rake_cap": rules.rake_cap}
    if rules.rake or rules.rake_cap is None:  # the command refuses a cap with no rake
        for name in (*PRESETS, *SPOTS):
            changed = Rules.preset(name).differences(rules).keys()
            if changed <= values.keys() and all(values[field] is not None for field in changed):
                return {"game": name} | {field.replace("_", "-"): values[field] for field in changed}
    return {"game": _GAME_FILE}


def _method_options(result: MatchResult | TournamentResult) -> dict[str, object]:
    """As they were asked for. What they came to differs between the matches of a tournament, and cannot stand in."""
    settings, request = result.settings, result.request
    return {
        "hands": request.hands,
        "precision": settings.precision,
        "raw": settings.raw,
        "reruns": request.reruns is True,
        "no-reruns": request.reruns is False,
        "session-hands": request.session_hands,
        "carry-stacks": settings.carry_stacks,
        "on-illegal": None if settings.on_illegal == "raise" else settings.on_illegal,
        "move-seconds": request.move_seconds,
    }


def _words(options: dict[str, object]) -> list[str]:
    """True is a switch, and False and None are left out."""
    given = {f"--{name}": value for name, value in options.items() if value is not None and value is not False}
    return [word for name, value in given.items() for word in ([name] if value is True else [name, str(value)])]

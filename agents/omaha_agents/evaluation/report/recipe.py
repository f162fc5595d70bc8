"""How to get a result again: its settings in words, and its command."""

from typing import NamedTuple

import tomli_w

from omaha_agents.evaluation.best_response import ExploitResult
from omaha_agents.evaluation.results import MatchResult, TournamentResult
from omaha_agents.shell import command_line
from omaha_env import PRESETS, Rules
from omaha_env.game.rules import GAME_FORMAT
from omaha_env.game.wording import game_title

Result = MatchResult | TournamentResult | ExploitResult
_GAME_FILE = "game.toml"


class Recipe(NamedTuple):
    settings: dict[str, str]
    command: str
    game_file: str | None
    """The text of game.toml, if the rules are not a preset's."""


def recipe_for(result: Result) -> Recipe:
    played = result.match if isinstance(result, ExploitResult) else result
    rules, seed, raw, precision = (getattr(played.settings, name) for name in ("rules", "seed", "raw", "precision"))
    preset = next((name for name in PRESETS if _is_preset(rules, name)), None)
    names = [agent.generation or agent.name for agent in played.agents]
    options: dict[str, object] = {"game": preset or _GAME_FILE}
    settings = {
        "Game": game_title(rules),
        "Seats": str(rules.players),
        "Stacks": ", ".join(f"{chips:,}" for chips in dict.fromkeys(rules.seat_stacks)) + " chips",
        "Hands": f"{played.hands:,}",
        "Counting": ("plain chips on independent deals" if raw else "duplicate deals with luck taken out")
        + ", and reruns" * played.settings.reruns,
        "Seed": str(seed),
    }
    if shipped := {each.name: each.generation for each in played.agents if each.generation not in (None, each.name)}:
        settings["Shipped policy"] = ", ".join(f"{name} is {generation}" for name, generation in shipped.items())
    if isinstance(result, ExploitResult):
        verb, names, switches = "exploit", names[1:], []
        options |= {"hands": result.hands, "pilot-hands": result.pilot_hands, "range-size": result.range_size}
        options |= {"call-rounds": result.call_rounds} if result.call_rounds else {}
        settings |= {
            "Pilot hands": f"{result.pilot_hands:,}, not counted",
            "Range size": f"{result.range_size:,}",
            "Rounds only called": str(result.call_rounds),
        }
    else:
        verb, matches = ("match", (result,)) if isinstance(result, MatchResult) else ("tournament", result.matches)
        options |= {"players": rules.players} if rules.players > 2 else {}
        switches = ["--raw"] if raw else [] if played.settings.reruns else ["--no-reruns"]
        options |= {"hands": _hands_asked(matches, precision)}
        if precision is not None:
            options["precision"], settings["Precision"] = precision, f"± {precision:g} bb/100"
    words = [word for name, value in (options | {"seed": seed}).items() for word in (f"--{name}", str(value))]
    words += switches
    words = [*words, "--", *names] if any(name.startswith("-") for name in names) else [*names, *words]
    game_file = None if preset else tomli_w.dumps({"format": GAME_FORMAT, **rules.to_dict()})
    return Recipe(settings, command_line(["omaha", verb, *words]), game_file)


def _is_preset(rules: Rules, name: str) -> bool:
    return Rules.preset(name).differences(rules).keys() <= {"players"}


def _hands_asked(matches: tuple[MatchResult, ...], precision: float | None) -> int:
    """Matches round their hands up to whole deals, or with a precision stop short."""
    return (min if precision is None else max)(match.hands for match in matches)

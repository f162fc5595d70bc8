"""How to get a result again: its settings in words, and its command."""

from typing import NamedTuple

import tomli_w

from omaha_agents.evaluation.best_response import ExploitResult
from omaha_agents.evaluation.results import MatchResult, TournamentResult
from omaha_agents.evaluation.results.wording import method_in_words
from omaha_agents.shell import command_line
from omaha_env import PRESETS, SPOTS, Rules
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
    rules, seed, precision = played.settings.rules, played.settings.seed, played.settings.precision
    preset = next((name for name in (*PRESETS, *SPOTS) if _is_preset(rules, name)), None)
    matches = played.matches if isinstance(played, TournamentResult) else (played,)
    names = [agent.generation or agent.name for agent in played.agents]
    options: dict[str, object] = {"game": preset or _GAME_FILE}
    settings = {
        "Game": game_title(rules),
        "Seats": str(rules.players),
        "Stacks": ", ".join(f"{chips:,}" for chips in dict.fromkeys(rules.seat_stacks)) + " chips",
        "Hands": f"{played.hands:,}",
        "Counting": method_in_words(matches),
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
        verb = "match" if isinstance(result, MatchResult) else "tournament"
        options |= {"players": rules.players} if rules.players > 2 else {}
        switches = _method_words(matches)
        options |= {"hands": _hands_asked(matches, precision)}
        if precision is not None:
            options["precision"], settings["Precision"] = precision, f"± {precision:g} bb/100"
    words = [word for name, value in (options | {"seed": seed}).items() for word in (f"--{name}", str(value))]
    words += switches
    words = [*words, "--", *names] if any(name.startswith("-") for name in names) else [*names, *words]
    game_file = None if preset else tomli_w.dumps({"format": GAME_FORMAT, **rules.to_dict()})
    return Recipe(settings, command_line(["omaha", verb, *words]), game_file)


def _method_words(matches: tuple[MatchResult, ...]) -> list[str]:
    """Whatever is not how these matches' agents are played by default."""
    settings, lengths = matches[0].settings, {match.settings.session_hands for match in matches}
    words = ["--raw"] * settings.raw + ["--carry-stacks"] * settings.carry_stacks
    words += ["--on-illegal", settings.on_illegal] * (settings.on_illegal != "raise")
    if len(lengths) == 1 and settings.session_hands:
        words += ["--session-hands", str(settings.session_hands)]
    for match in matches:
        own, is_slow = match.settings, any(agent.slow for agent in match.agents)
        if own.reruns == is_slow and not (own.raw or own.session_hands):
            return [*words, "--reruns" if own.reruns else "--no-reruns"]
    return words


def _is_preset(rules: Rules, name: str) -> bool:
    return Rules.preset(name).differences(rules).keys() <= {"players"}


def _hands_asked(matches: tuple[MatchResult, ...], precision: float | None) -> int:
    """Matches round their hands up to whole deals, or with a precision stop short."""
    return (min if precision is None else max)(match.hands for match in matches)

"""How to get a result again: its settings in words, and its command."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import tomli_w

from omaha_agents.commands import is_abridged
from omaha_agents.evaluation.results import AgentResult, MatchResult, Standing, TournamentResult
from omaha_agents.reports.matches import generations_in_words, method_in_words
from omaha_agents.shell import command_line
from omaha_env import PRESETS, SPOTS, Rules
from omaha_env.game.display.wording import game_title
from omaha_env.game.rules import GAME_FORMAT

if TYPE_CHECKING:
    from omaha_agents.profiling import AgentProfile

_GAME_FILE = "game.toml"
_UNNAMED = "MODULE:ATTRIBUTE"


class Reproduction(NamedTuple):
    settings: dict[str, str]
    command: str
    game_file: str | None
    """The text of game.toml, if no preset and options give the rules."""
    aliases: dict[str, str]
    """By label, what the command calls an agent that had another name."""
    unnamed: list[str]
    """The labels of those that the command cannot name."""


def match_reproduction(
    verb: str,
    result: MatchResult | TournamentResult,
    options: Mapping[str, object],
    settings: dict[str, str],
    page: str | os.PathLike[str],
    named: slice = slice(None),
) -> Reproduction:
    """`options` and `settings` are the command's own. It takes only the `named` agents."""
    entered: Sequence[AgentResult | Standing] = result.agents
    agents = list(zip(entered, result.request.agents or [each.name for each in entered], strict=True))[named]
    rules, seed = result.settings.rules, result.settings.seed
    method = method_in_words(result.matches if isinstance(result, TournamentResult) else [result])
    common = {"Hands": f"{result.hands:,}", "Counting": method, "Seed": str(seed)}
    if shipped := generations_in_words(entered):
        common["Shipped policy"] = ", ".join(shipped)
    return reproduction_of(verb, agents, rules, {**options, "seed": seed}, common | settings, page)


def reproduction_of(
    verb: str,
    agents: "Sequence[tuple[AgentResult | Standing | AgentProfile, str | None]]",
    rules: Rules,
    options: dict[str, object],
    settings: dict[str, str],
    page: str | os.PathLike[str],
) -> Reproduction:
    """Each agent comes with its name on the command line. The game's options and settings go before those given."""
    game, stacks = _game_options(rules), ", ".join(f"{chips:,}" for chips in dict.fromkeys(rules.seat_stacks))
    is_page = isinstance(page, str | os.PathLike) and Path(page).suffix.lower() in (".html", ".htm")
    words = option_words(game | options | {"report": Path(page).name if is_page else "report.html"})
    names = [name or _UNNAMED for _, name in agents]
    words = [*words, "--", *names] if any(name.startswith("-") for name in names) else [*names, *words]
    if any(map(is_abridged, names)):
        settings = settings | {
            "Programs": "Arguments may hold keys, so they are left out. Put them back in the command."
        }
    return Reproduction(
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


def option_words(options: Mapping[str, object]) -> list[str]:
    """True is a switch. False, None and the default of --on-illegal are left out."""
    words = []
    for name, value in options.items():
        if value is not None and value is not False and (name, value) != ("on-illegal", "raise"):
            words += [f"--{name}"] if value is True else [f"--{name}", str(value)]
    return words

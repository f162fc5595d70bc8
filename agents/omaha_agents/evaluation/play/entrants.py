"""From the agents and the game as a user gives them to a table at which all can play."""

import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from omaha_agents.agent import Agent
from omaha_agents.loading import PRETRAINED, game_for, load, meant
from omaha_agents.policies import PolicyAgent
from omaha_env import ActionMenu, Rules
from omaha_env.checks import shown
from omaha_env.game.rules import Game, as_rules
from omaha_env.limits import MAX_SEATS


class Entrant(NamedTuple):
    source: Any
    """What the user gave, from which another process can load the agent again."""
    agent: Agent
    name: str
    label: str
    """The name, numbered if another entrant has it too."""

    @property
    def is_imported(self) -> bool:
        """Whether it was given as `module:attribute` or `file.py:attribute`."""
        return isinstance(self.source, str) and ":" in self.source and not isinstance(self.agent, PolicyAgent)


def count_agents(agents: Any, most: int, event: str) -> int:
    if isinstance(agents, str | bytes | os.PathLike) or not isinstance(agents, Sequence | Mapping):
        raise ValueError(f'agents must be a list such as ["equity", "tight"], or a dict by name, not {shown(agents)}')
    if not 2 <= len(agents) <= most:
        raise ValueError(f"a {event} takes 2 to {most} agents, not {len(agents)}")
    return len(agents)


def match_rules(game: "Game | None", players: int | None, agents: Any) -> Rules:
    """The rules for a match. Unless its size was chosen, the table grows to seat every agent."""
    count = count_agents(agents, MAX_SEATS, "match")
    game = game_for(game, agents)
    rules = as_rules(game) if players is None else Rules.preset(game, players=players)
    if count <= rules.players:
        return rules
    if players is None and not isinstance(game, Rules):
        return Rules.preset(game, players=count)
    raise ValueError(f"{count} agents do not fit {rules.players} seats: add players, or play a tournament")


def enter(
    agents: Sequence[Any] | Mapping[str, Any], rules: Rules, pretrained: str | None = None
) -> tuple[list[Entrant], ActionMenu]:
    """Load the agents. If one of them has an action menu of its own, all play with that.

    `pretrained` is the generation that this name must mean, if not the newest.
    """
    given = list(agents.values() if isinstance(agents, Mapping) else agents)
    sources = [meant(source, pretrained) for source in given]
    loaded = [load(source, rules) for source in sources]
    usual = ActionMenu(rules)
    menu = next((agent.menu for agent in loaded if agent.menu != usual), usual)
    loaded = [
        agent if agent.menu == menu else load(source, rules, menu=menu)
        for source, agent in zip(sources, loaded, strict=True)
    ]
    for agent, asked, source in zip(loaded, given, sources, strict=True):
        _check_menu(agent, menu)
        if source is not asked:
            agent.name = PRETRAINED
    names = list(map(str, agents)) if isinstance(agents, Mapping) else [agent.name for agent in loaded]
    return [Entrant(*fields) for fields in zip(sources, loaded, names, _labels(names), strict=True)], menu


def _check_menu(agent: Agent, menu: ActionMenu) -> None:
    if agent.menu != menu:
        raise ValueError(f"agent {agent.name!r} plays with {agent.menu}, and another agent with {menu}")


def _labels(names: Iterable[str]) -> list[str]:
    labels: list[str] = []
    for name in names:
        numbered = (f"{name} ({number})" for number in itertools.count(2))
        labels.append(next(label for label in itertools.chain([name], numbered) if label not in labels))
    return labels

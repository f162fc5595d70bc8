"""From the agents and the game as a user gives them to a table at which all can play."""

import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from omaha_agents.agent import Agent
from omaha_agents.bots.moves import MoveAgent
from omaha_agents.bots.openspiel import OpenSpielAgent
from omaha_agents.commands import public_name
from omaha_agents.evaluation.spelling import spelling_of
from omaha_agents.loading import game_for, known_name, load, load_lending, meant, names_attribute, rules_for
from omaha_agents.mixtures import may_draw
from omaha_agents.policies import PolicyAgent
from omaha_agents.search.agent import SearchAgent
from omaha_agents.search.response import ResponseAgent
from omaha_env import Rules
from omaha_env.checks import shown
from omaha_env.game.rules import Game
from omaha_env.limits import MAX_SEATS


class Entrant(NamedTuple):
    source: Any
    """What the user gave, from which another process can load the agent again."""
    agent: Agent
    name: str
    label: str
    """The name, numbered if another entrant has it too."""
    spelling: str | None = None
    """What the command line would call it, if it can."""
    seed: int = 0
    """That it was loaded with."""

    @property
    def is_imported(self) -> bool:
        """Whether it was given as `module:attribute` or `file.py:attribute`."""
        return isinstance(self.source, str) and names_attribute(self.source) and not isinstance(self.agent, PolicyAgent)

    @property
    def is_slow(self) -> bool:
        """Whether it answers one decision at a time, or searches."""
        is_slow = isinstance(self.agent, MoveAgent | OpenSpielAgent | SearchAgent | ResponseAgent)
        return is_slow or any(member.is_slow for member in self.members)

    @property
    def needs_sessions(self) -> bool:
        """A mixture by session wins the same when drawn for each hand, but that needs its members' chances."""
        return self.agent.has_memory or (self.agent._session_weights is not None and may_draw(self.agent))

    @property
    def members(self) -> list["Entrant"]:
        """Of a mixture."""
        pairs = zip(self.agent.mixture.agents, self.agent._members, strict=True) if self.agent._members else ()  # type: ignore[attr-defined]
        return [Entrant(source, agent, agent.name, agent.name, seed=self.seed) for source, agent in pairs]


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
    rules = rules_for(game, agents, players)
    if count <= rules.players:
        return rules
    if players is None and not isinstance(game, Rules):
        return Rules.preset(game, players=count)
    raise ValueError(f"{count} agents do not fit {rules.players} seats: add players, or play a tournament")


def enter(
    agents: Sequence[Any] | Mapping[str, Any],
    rules: Rules,
    pretrained: str | None = None,
    one_menu: str | None = None,
    move_seconds: float | None = None,
    *,
    seed: int = 0,
) -> list[Entrant]:
    """Load the agents, each with its own action menu. A class is given the `seed`.

    Two arguments are for resuming: `pretrained` is the generation that this name must mean, and `one_menu` is
    the `repr` of a policy's menu, which the first release lent to all.
    """
    given = list(agents.values() if isinstance(agents, Mapping) else agents)
    sources = [meant(source, pretrained) for source in given]
    loaded = [load(source, rules, seed, move_seconds=move_seconds) for source in sources]
    if one_menu and (menu := next((agent.menu for agent in loaded if repr(agent.menu) == one_menu), None)):
        loaded = [load_lending(source, rules, menu, seed, move_seconds) for source in sources]
    for agent, asked, source in zip(loaded, given, sources, strict=True):
        if source is not asked:
            agent.name = known_name(asked) or (asked if isinstance(asked, str) else agent.name)
    names = (
        [public_name(str(key)) for key in agents] if isinstance(agents, Mapping) else [agent.name for agent in loaded]
    )
    spellings = [spelling_of(source, agent, rules) for source, agent in zip(given, loaded, strict=True)]
    return [Entrant(*fields, seed) for fields in zip(sources, loaded, names, labels_of(names), spellings, strict=True)]


def labels_of(names: Iterable[str]) -> list[str]:
    labels: list[str] = []
    for name in names:
        numbered = (f"{name} ({number})" for number in itertools.count(2))
        labels.append(next(label for label in itertools.chain([name], numbered) if label not in labels))
    return labels

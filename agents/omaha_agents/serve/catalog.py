"""The games and agents on offer. A page chooses among these by name, and can name no file, module or command."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from omaha_agents.advice import default_agent
from omaha_agents.commands import public_name
from omaha_agents.loading import BASELINES, game_for, game_source, known_name, load, stored_policy
from omaha_agents.policies.pretrained import GENERATIONS, PRETRAINED
from omaha_agents.policies.stored import StoredPolicy
from omaha_agents.reports.names import short_names
from omaha_agents.search.agent import SEARCH
from omaha_agents.serve.bots import Adviser, SeatedBots
from omaha_agents.serve.hosts import Host, WorkerHost
from omaha_env import PRESETS, SPOTS, Hand, Rules
from omaha_env.checks import printable, shown, unknown
from omaha_env.game.display.wording import capitalised
from omaha_env.game.structure import SEATS_BY_HOLE_CARDS

_SCRIPTED = (*reversed(BASELINES), "adaptive")
_WORKING_SECONDS = 5  # that an adviser may need beside the bot's own


class TableChoice(BaseModel):
    game: str = Field(default="", max_length=4096)
    players: int | None = None
    stacks: str = Field(default="", max_length=200)
    """One number, or one for each seat."""


def stacks_text(stacks: Sequence[int]) -> str:
    return " ".join(map(str, stacks if len(set(stacks)) > 1 else stacks[:1]))


class _Entry(NamedTuple):
    agent: str
    """As `load` takes it. A command's arguments may hold keys, so no page sees this."""
    policy: StoredPolicy | None = None
    is_code: bool = False


class Catalog:
    """The `agents` that the user named come first, then the built-in ones. `rules` is the game that pages open with."""

    def __init__(self, agents: Sequence[str], rules: Rules, game_name: str = "own", move_seconds: float = 10) -> None:
        self._seconds, self._games = move_seconds, {name: Rules.preset(name) for name in (*PRESETS, *SPOTS)}
        self._first_game = self._add_game(game_name, rules)
        self._games[self._first_game] = rules
        self._entries, self._advisers = dict[str, _Entry](), dict[str, Host]()
        self._remembering = {name for name in _SCRIPTED if load(name, "plo").has_memory}
        try:
            for agent in agents:
                self._add_agent(known_name(agent) or agent, rules)
        except BaseException:
            self.close()
            raise
        for name in (PRETRAINED, SEARCH, *_SCRIPTED, *GENERATIONS):
            self._entries.setdefault(name, _Entry(name))
            self._advisers.setdefault(name, Host(name, partial(Adviser, name, Rules.preset("plo"), move_seconds)))
        self.short = short_names(self._entries)

    def rules(self, choice: TableChoice) -> Rules:
        """A spot has a table of its own."""
        if (game := choice.game or self._first_game) not in self._games:
            raise unknown("game", game, self._games)
        if (rules := self._games[game]).start:
            return rules
        if not all(word.isdecimal() for word in choice.stacks.split()):
            raise ValueError(f'stacks are whole chips, such as 200 or "80 200", not {shown(choice.stacks)}')
        stacks = list(map(int, choice.stacks.split()))
        players = choice.players if choice.players is not None else len(stacks) if len(stacks) > 1 else rules.players
        stacks = stacks or list(rules.seat_stacks if players == rules.players else [max(rules.seat_stacks)])
        return Rules.preset(rules, players=players, stacks=stacks[0] if len(stacks) == 1 else stacks)

    def offer(self, choice: TableChoice) -> dict[str, Any]:
        """What a form shows for this choice."""
        rules = self.rules(choice)
        fitting = [name for name, entry in self._entries.items() if _fits(entry, rules)]
        games = [
            {"name": name, "title": capitalised(each.name), "is_spot": bool(each.start)}
            for name, each in self._games.items()
        ]
        return {
            "game": choice.game or self._first_game,
            "players": rules.players,
            "stacks": stacks_text(rules.seat_stacks),
            "big_blind": rules.big_blind,
            "most_players": SEATS_BY_HOLE_CARDS[rules.hole_cards],
            "is_spot": bool(rules.start),
            "games": games,
            "agents": fitting,
            "without_memory": [name for name in fitting if name not in self._remembering],
            "adviser": next(name for name in fitting if self._entries[name].policy or name == default_agent(rules)),
            "short": self.short,
        }

    def adviser(self, name: str, rules: Rules) -> Host:
        self._check(name, rules)
        return self._advisers[name]

    def opponents(self, name: str, rules: Rules, seeds: Mapping[int, int]) -> Host:
        """`seeds` is by seat."""
        self._check(name, rules)
        return self._host(name, partial(SeatedBots, self._entries[name].agent, rules, seeds, self._seconds))

    def warm_up(self) -> None:
        """Compile or load the engine's parts now, or the first clicks would pay for it."""
        for hand in Hand(self.rules(TableChoice()), seed=0), Hand("plo", seed=0).after("call", "check"):
            if not hand.is_over:
                self._advisers[default_agent(hand.rules)].ask("explore", hand, "", "", progress=lambda _: None)

    def close(self) -> None:
        for host in self._advisers.values():
            host.close()

    def _add_game(self, name: str, rules: Rules) -> str:
        for known, other in self._games.items():
            if other.differences(rules).keys() <= (set() if rules.start else {"players", "stacks"}):
                return known
        name = printable(name) + " (changed)" * (name in self._games)
        self._games[name] = rules
        return name

    def _add_agent(self, agent: str, rules: Rules) -> None:
        name, policy = printable(public_name(agent)), None
        if name in self._entries:
            return
        if not known_name(agent) and game_source([agent]) == agent:
            policy = stored_policy(agent, rules)
            self._add_game(name, rules := Rules.preset(game_for(None, [agent])))
        self._entries[name] = _Entry(agent, policy, is_code=not (policy or known_name(agent)))
        self._advisers[name] = self._host(name, partial(Adviser, agent, rules, self._seconds), _WORKING_SECONDS)
        if self._advisers[name].ask("has_memory"):
            self._remembering.add(name)

    def _host(self, name: str, make: Callable[[], Any], more_seconds: float = 0) -> Host:
        return WorkerHost(name, make, self._seconds + more_seconds) if self._entries[name].is_code else Host(name, make)

    def _check(self, name: str, rules: Rules) -> None:
        if name not in self._entries:
            raise unknown("agent", name, self._entries)
        if not _fits(self._entries[name], rules):
            raise ValueError(f"{name} cannot play {rules.name} at this table")


def _fits(entry: _Entry, rules: Rules) -> bool:
    """Whether a user's code can play a game shows only when it is asked."""
    if entry.policy:
        return not entry.policy.differences(rules)
    if entry.agent not in (SEARCH, PRETRAINED, *GENERATIONS):
        return True
    try:
        return bool(stored_policy(PRETRAINED if entry.agent == SEARCH else entry.agent, rules))
    except ValueError:
        return False

"""The agent that judges a hand, made for that hand's own rules."""

import contextlib
import functools
import inspect
import os
import zlib
from typing import Any

from omaha_agents import loading
from omaha_agents.agent import Agent
from omaha_agents.bots.adapter import Adapter
from omaha_agents.bots.program import closing
from omaha_agents.bots.sb3 import ModelAgent
from omaha_agents.commands import public_name
from omaha_agents.policies import Policy, PolicyAgent
from omaha_agents.policies.solved import SolvedPolicy
from omaha_agents.policies.stored import StoredPolicy
from omaha_agents.study.reading import table_kind
from omaha_env import Rules, phh
from omaha_env.checks import seed_number
from omaha_env.game.structure import with_stakes
from omaha_env.histories.phh.stakes import EXTENSION

_AGENTS_KEPT = 16


class JudgingAgents:
    """Programs that it starts are stopped when `programs` closes."""

    def __init__(self, agent: Any, seed: int | None, programs: contextlib.ExitStack) -> None:
        self._policy = None if loading.known_name(agent) else loading.stored_policy(agent, Rules())
        self._agent, self._seed, self._programs = agent, seed_number(seed), programs
        self._made_for = functools.lru_cache(_AGENTS_KEPT)(self._load)
        self._for_any_stakes: dict[tuple[str, bool], Agent] = {}
        self.name = _name_of(agent)

    def agent_for(self, rules: Rules) -> Agent | None:
        """None if it has no policy for this table."""
        kind = table_kind(rules), rules.bomb_pot
        if agent := self._for_any_stakes.get(kind):
            return agent
        if (agent := self._made_for(rules)) and agent is not self._agent and _ignores_stakes(agent):
            self._for_any_stakes[kind] = agent
            self._programs.enter_context(closing([agent]))
        return agent

    def _load(self, rules: Rules) -> Agent | None:
        seed = self._seed ^ zlib.crc32(repr(rules).encode())  # or a bot that is made for each hand would draw alike
        if self._policy:
            return None if self._policy.differences(rules) else loading.load(self._policy, rules, seed)
        if isinstance(self._agent, Agent):
            return None if self._agent.rules.game_differences(rules) else self._agent
        try:
            return loading.load(self._agent, rules, seed)
        except ValueError:
            if loading.known_name(self._agent):  # then only the table can be at fault
                return None
            raise


def rules_known_to_players(replay: phh.Replay) -> Rules:
    """A site states the chips that it took and not its rule, and those would give away how the hand ends."""
    rules = replay.start.rules
    return rules if EXTENSION in replay.fields else with_stakes(rules, rules.seat_stacks, 0.0, None)


def _ignores_stakes(agent: Agent) -> bool:
    """Networks, programs, and classes that are not given the rules. They may be slow to make, so one is enough."""
    if isinstance(agent, PolicyAgent):
        return isinstance(agent.policy, Policy | SolvedPolicy)
    if not isinstance(agent, Adapter) or agent.menu.exact:
        return False
    wanted = inspect.getfullargspec(type(agent.bot).__init__)
    takes_rules = wanted.varkw or {"rules", "menu"} & {*wanted.args, *wanted.kwonlyargs}
    return isinstance(agent, ModelAgent) or not takes_rules


def _name_of(agent: Any) -> str:
    if isinstance(agent, str | os.PathLike):
        return loading.known_name(agent) or public_name(os.fspath(agent))
    if isinstance(agent, StoredPolicy):
        return "policy"
    return agent.name if isinstance(agent, Agent) else getattr(agent, "__name__", type(agent).__name__)

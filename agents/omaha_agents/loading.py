"""From what a user calls an agent to the agent."""

import contextlib
import dataclasses
import os
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from omaha_agents.agent import Agent
from omaha_agents.baselines.adaptive import AdaptiveAgent
from omaha_agents.baselines.equity import EquityAgent
from omaha_agents.baselines.simple import CallAgent, FoldAgent, ManiacAgent, RandomAgent
from omaha_agents.baselines.tight import TightAgent
from omaha_agents.bots.custom import adopt, note_file
from omaha_agents.bots.importing import import_bot
from omaha_agents.bots.onnx import OnnxAgent, is_onnx
from omaha_agents.bots.openspiel import OpenSpielAgent, is_openspiel
from omaha_agents.bots.program import ProgramAgent
from omaha_agents.bots.sb3 import SB3, ModelAgent, is_model, refuse_model_file
from omaha_agents.commands import EXEC, EXPLOITER, MIX, SESSION_MIX, public_name
from omaha_agents.mixtures import Mixture, MixtureAgent
from omaha_agents.policies import PolicyAgent
from omaha_agents.policies.experience import note_strange_table
from omaha_agents.policies.pretrained import (
    GENERATIONS,
    PRETRAINED,
    newest_generation,
    pretrained_policy,
)
from omaha_agents.policies.stored import POLICY_FILE, StoredPolicy
from omaha_agents.search import policy as _  # noqa: F401 (which makes its kind of file known)
from omaha_agents.search.agent import SEARCH, SearchAgent
from omaha_agents.search.response import Response, ResponseAgent
from omaha_env import PRESETS, SPOTS, ActionMenu, Rules
from omaha_env.checks import one_of, shown, unknown
from omaha_env.game.rules import Game, as_rules

_BASELINES: dict[str, type[Agent]] = {
    "fold": FoldAgent,
    "call": CallAgent,
    "random": RandomAgent,
    "maniac": ManiacAgent,
    "tight": TightAgent,
    "equity": EquityAgent,
}
BASELINES = tuple(_BASELINES)
"""Those without memory, which every function takes."""
_SCRIPTED: dict[str, type[Agent]] = {**_BASELINES, "adaptive": AdaptiveAgent, SEARCH: SearchAgent}
_NAMES = (*_SCRIPTED, PRETRAINED, *GENERATIONS)


def load(
    agent: Any, rules: Game, seed: int | None = 0, menu: ActionMenu | None = None, *, move_seconds: float | None = None
) -> Agent:
    """An agent for `rules`, from a name, a policy file, a run folder, `module:attribute`, `file.py:attribute` or a bot.

    The names are the baselines', "search", "pretrained-v0" to "pretrained-v2", and "pretrained" for the newest of those
    that fits. A folder with one of them is `./NAME`. `exec:COMMAND` is a program, with `move_seconds` for each answer.
    A Stable-Baselines3 model is given as the object, or as `sb3:FILE.zip`, which trusts the pickles in that file.
    A saved exploiter of such a bot is `exploiter:FILE,AGENT`. An `.onnx` file, a policy of OpenSpiel's and a `Mixture`
    are agents too, and `mix:A@70+B@30` is a mixture in writing.

    `seed` fixes the agent's random choices. `menu` is the environment's, if that has other than the default actions.
    Without it, a policy keeps the menu that it was trained with.
    """
    rules = as_rules(rules)
    if mixture := mixture_in(agent):
        members = [load(each, rules, seed, move_seconds=move_seconds) for each in mixture.agents]
        mixed = MixtureAgent(mixture, members, rules, seed, menu)
        if isinstance(agent, str):
            mixed.name, mixed._loaded_from = agent, agent if menu is None else None
        return mixed
    if not isinstance(agent, str | os.PathLike):
        return _of_object(agent, rules, seed, menu, move_seconds)
    name = known_name(agent) or os.fspath(agent)
    loaded: Agent
    if policy := stored_policy(agent, rules):
        loaded = _of_policy(policy, rules, seed, menu, name)
        if known_name(agent):
            loaded.generation = newest_generation(rules) if name == PRETRAINED else name
    elif name in _SCRIPTED:
        loaded = _SCRIPTED[name](rules, seed, menu)
    elif name.startswith(EXEC):
        loaded = ProgramAgent(name.removeprefix(EXEC), rules, seed, menu, move_seconds)
    elif name.startswith(EXPLOITER):
        file, _, target = name.removeprefix(EXPLOITER).partition(",")
        if not isinstance(response := StoredPolicy.load(file), Response) or not target:
            raise ValueError(f"{EXPLOITER} takes a file from `omaha exploit --save`, a comma, and the agent to answer")
        loaded = ResponseAgent(response, load(target, rules, seed, move_seconds=move_seconds), seed, menu)
    elif name.startswith(SB3):
        loaded = ModelAgent.from_file(name.removeprefix(SB3), rules, seed, menu)
    elif is_onnx(name):
        loaded = OnnxAgent(name, rules, seed, menu)
    elif name.endswith(".py"):
        raise ValueError(f"name the bot in that file too, as in {name}:my_bot")
    elif names_attribute(name):
        loaded = _of_object(import_bot(name), rules, seed, menu, move_seconds)
        note_file(loaded, name)
    else:
        raise _not_found(name)
    loaded.name, loaded._loaded_from = public_name(name), agent if menu is None else None
    return loaded


def load_lending(
    agent: Any, rules: Rules, menu: ActionMenu | None, seed: int | None = 0, move_seconds: float | None = None
) -> Agent:
    """Such as a learner's opponent. It borrows `menu`, unless it has one of its own."""
    brings_one = known_name(agent) == SEARCH or is_model(agent) or is_onnx(agent) or mixture_in(agent)
    has_own = menu and (stored_policy(agent, rules) or brings_one)
    return load(agent, rules, seed, None if has_own else menu, move_seconds=move_seconds)


def mixture_in(agent: Any) -> Mixture | None:
    if isinstance(agent, str) and agent.startswith((MIX, SESSION_MIX)):
        return Mixture.read(agent)
    return agent if isinstance(agent, Mixture) else None


def _of_policy(
    policy: StoredPolicy, rules: Rules, seed: int | None, menu: ActionMenu | None, name: str = "policy"
) -> Agent:
    if not isinstance(policy, Response):
        agent = PolicyAgent(policy, rules, seed, menu, name)
        note_strange_table(name, policy, rules)
        return agent
    if not isinstance(policy.target, StoredPolicy) and not known_name(policy.target):
        raise ValueError(
            f"{name} answers rivers by asking {shown(policy.target_name)}, and a file never runs code by itself: "
            f"name them both, as {EXPLOITER}{name},AGENT"
        )
    return ResponseAgent(policy, load(policy.target, rules, seed), seed, menu, name)


def _of_object(bot: Any, rules: Rules, seed: int | None, menu: ActionMenu | None, move_seconds: float | None) -> Agent:
    if isinstance(bot, Mixture):
        return load(bot, rules, seed, menu, move_seconds=move_seconds)
    if isinstance(bot, StoredPolicy):
        return _of_policy(bot, rules, seed, menu)
    if any(kind.__module__ == "omaha_agents.training.modules" for kind in type(bot).__mro__):  # without loading torch
        return _of_policy(bot.policy(), rules, seed, menu)
    if is_openspiel(bot):
        return OpenSpielAgent(bot, rules, seed, menu)
    return ModelAgent.from_model(bot, rules, seed, menu) if is_model(bot) else adopt(bot, rules, seed, menu)


def stored_policy(agent: Any, rules: Rules) -> StoredPolicy | None:
    """The policy that `agent` stands for, if it is one. `rules` only chooses among the shipped ones."""
    if name := known_name(agent):
        return None if name in _SCRIPTED else pretrained_policy(rules, name)
    return _users_policy(agent)


def game_for(game: "Game | None", agents: Iterable[Any]) -> Game:
    """`game`, or else the `game_source`. A run folder or a policy gives its own game, at a depth that it has played."""
    game = game_source(agents) if game is None else game
    if not _holds_policy(game) or not (policy := _users_policy(game)):
        return cast(Game, game)
    with contextlib.suppress(KeyError, TypeError, ValueError):
        return played_rules(policy.rules, policy.training["config"]["stack_range"])
    return policy.rules


def rules_for(game: "Game | None", agents: Iterable[Any], players: int | None = None) -> Rules:
    """Those of the `game_for` these agents, at a table of `players` if that is given."""
    game = game_for(game, agents)
    return as_rules(game) if players is None else Rules.preset(game, players=players)


def game_source(agents: Iterable[Any]) -> Any:
    """What stands for the game when none is given: the first run folder or policy among `agents`, or else plo."""
    given = agents.values() if isinstance(agents, Mapping) else agents
    return next((agent for agent in _with_members(given) if not known_name(agent) and _holds_policy(agent)), "plo")


def _with_members(agents: Iterable[Any]) -> Iterator[Any]:
    for agent in agents:
        yield from _with_members(mixture.agents) if (mixture := mixture_in(agent)) else [agent]


def _holds_policy(source: Any) -> bool:
    if not isinstance(source, str | os.PathLike):
        return isinstance(source, StoredPolicy)
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (this and isfile never raise)
    is_file, is_run = (os.path.isfile(each) for each in (path, path / POLICY_FILE))  # noqa: PTH113
    return source not in (*PRESETS, *SPOTS) and (is_run or (is_file and zipfile.is_zipfile(path)))


def played_rules(rules: Rules, stack_range: Sequence[int] | None) -> Rules:
    """`rules`, with stacks from the middle of the range if their own are outside it."""
    if stack_range is None or all(stack_range[0] <= stack <= stack_range[1] for stack in rules.seat_stacks):
        return rules
    return Rules.preset(rules, stacks=sum(stack_range) // 2)


def meant(agent: Any, generation: str | None) -> Any:
    """`agent`, unless it is "pretrained" and that is known to have meant `generation`."""
    if generation and (mixture := mixture_in(agent)) and PRETRAINED in map(known_name, mixture.agents):
        return dataclasses.replace(mixture, agents=[meant(each, generation) for each in mixture.agents])
    return generation if generation and known_name(agent) == PRETRAINED else agent


def known_name(agent: Any) -> str | None:
    with contextlib.suppress(ValueError):
        return one_of("agent", agent, _NAMES) if isinstance(agent, str) else None
    return None


def _users_policy(agent: Any) -> StoredPolicy | None:
    if is_onnx(agent):
        return None
    if isinstance(agent, str):
        path = os.path.expanduser(agent)  # noqa: PTH111 (this and the next never raise)
        refuse_model_file(path)
        return StoredPolicy.load(path) if os.path.exists(path) and not path.endswith(".py") else None  # noqa: PTH110
    if isinstance(agent, os.PathLike):
        refuse_model_file(agent)
        return StoredPolicy.load(agent)
    return agent if isinstance(agent, StoredPolicy) else None


def names_attribute(name: str) -> bool:
    has_colon = ":" in name.removeprefix(Path(name).drive)
    return has_colon and not name.startswith((EXEC, EXPLOITER, SB3, MIX, SESSION_MIX)) and not is_onnx(name)


def _not_found(name: str) -> ValueError:
    if Path(name).suffix or len(Path(name).parts) > 1:
        return ValueError(f"cannot load agent {name!r}: there is no such file or folder")
    unknown_name = unknown("agent", name, _NAMES)
    return ValueError(
        f"{unknown_name}, or give a policy file, a run folder, module:attribute, file.py:attribute or exec:COMMAND"
    )

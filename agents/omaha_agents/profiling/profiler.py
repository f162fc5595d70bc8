"""`profile`: play an agent against itself and against sparring partners, and count what it does."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from omaha_agents.agent import Agent
from omaha_agents.bots.adapter import FunctionAgent
from omaha_agents.bots.moves import MoveAgent
from omaha_agents.evaluation.entrants import Entrant, enter
from omaha_agents.evaluation.execution.jobs import Progress
from omaha_agents.evaluation.execution.options import DEFAULT_SESSION_HANDS, MatchOptions
from omaha_agents.loading import rules_for
from omaha_agents.play.asking import listens
from omaha_agents.profiling.decisions import STEERED
from omaha_agents.profiling.faults import Fault, find_faults
from omaha_agents.profiling.habits import Habits
from omaha_agents.profiling.playing import ProfileHands, ProfilePlan
from omaha_agents.profiling.result import AgentProfile, Profile
from omaha_agents.search.agent import SearchAgent
from omaha_env.checks import whole_number
from omaha_env.game.rules import Game

MAX_HANDS = 1_000_000
_BATCHED_HANDS, _FUNCTION_HANDS, _MOVES_HANDS, _MEMORY_HANDS, _SEARCH_HANDS = 40_000, 10_000, 5000, 2000, 200
_LEAST_DEFAULT_SESSIONS = 20


def profile(
    agents: Any,
    game: "Game | None" = None,
    hands: int | None = None,
    seed: int | None = 0,
    *,
    players: int | None = None,
    session_hands: int | None = None,
    on_illegal: str = "raise",
    move_seconds: float | None = None,
    progress: Progress | None = None,
) -> Profile:
    """What an agent does before and after the flop, with warnings of gross faults.

    `agents` is whatever `load` takes, or a list or a dict by name of one or two such. Each plays `hands` hands of its
    own: by default 40,000, or fewer for the slower kinds of bot. In a tenth as many again it is steered down random
    lines, which count only towards warnings. The other arguments are as for `match`.

    >>> caller = profile("call", hands=2000).agents[0]
    >>> caller.summary["limps"].share, "never_folds" in [warning.name for warning in caller.warnings]
    (1.0, True)
    """
    is_one = isinstance(agents, str | bytes | os.PathLike) or not isinstance(agents, Sequence | Mapping)
    agents = [agents] if is_one else agents
    if not 1 <= len(agents) <= 2:
        raise ValueError(f"a profile takes one agent, or two to set side by side, not {len(agents)}")
    rules = rules_for(game, agents, players)
    options = MatchOptions.checked(rules, seed, session_hands=session_hands, on_illegal=on_illegal)
    hands = None if hands is None else whole_number("hands", hands, 1, MAX_HANDS)
    entrants = enter(agents, rules, move_seconds=move_seconds, seed=options.seed)
    plans, done = [_plan(entrant, options, hands) for entrant in entrants], 0

    def advance(played: int) -> None:
        nonlocal done
        done += played
        if progress:
            progress(done, sum(sum(plan.parts.values()) for plan in plans))

    profiles = tuple(_profiled(entrant, plan, advance) for entrant, plan in zip(entrants, plans, strict=True))
    return Profile(rules, options.seed, hands, options.session_hands, options.on_illegal, move_seconds, profiles)


def _plan(entrant: Entrant, options: MatchOptions, hands: int | None) -> ProfilePlan:
    agent, length = entrant.agent, options.session_hands if listens(entrant.agent) else None
    hands = hands or _usual_hands(agent)
    if length is None and agent.has_memory:
        length = min(max(hands // _LEAST_DEFAULT_SESSIONS, 1), DEFAULT_SESSION_HANDS)
    return ProfilePlan(options.rules, hands, options.seed, length, options.on_illegal != "raise")


def _usual_hands(agent: Agent) -> int:
    if isinstance(agent, SearchAgent):
        return _SEARCH_HANDS
    if agent.has_memory:
        return _MEMORY_HANDS
    if not isinstance(agent, MoveAgent | FunctionAgent):
        return _BATCHED_HANDS
    hands = _MOVES_HANDS if isinstance(agent, MoveAgent) else _FUNCTION_HANDS
    return hands if agent.rules.players == 2 else 2 * hands  # at a fuller table fewer hands see a flop


def _profiled(entrant: Entrant, plan: ProfilePlan, advance: Callable[[int], None]) -> AgentProfile:
    sample = ProfileHands(entrant.agent, plan, advance)
    is_steered = sample.decisions["part"] >= STEERED
    habits, steered = (Habits(plan.rules, sample.decisions[among]) for among in (~is_steered, is_steered))
    faults, unchecked = find_faults(habits, steered, sample.example)
    if sample.failure:
        faults.append(Fault("fails_at_other_stacks", "Fails at other stacks", f"There {sample.failure}.", 1, 1, None))
    return AgentProfile(
        name=entrant.name,
        label=entrant.label,
        spelling=entrant.spelling,
        generation=entrant.agent.generation,
        hands=plan.hands,
        session_hands=plan.session_hands,
        decisions=int((~is_steered).sum()),
        warnings=tuple(faults),
        unchecked=tuple(unchecked),
        summary=habits.summary(),
        preflop=habits.preflop(),
        postflop=habits.postflop(),
        bet_sizes=habits.bet_sizes(),
        folds_to_bets=habits.folds_to_bets(),
        river_bluffs=habits.river_bluffs(),
    )

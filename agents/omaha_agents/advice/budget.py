"""How many questions an agent can be asked for one piece of advice."""

import time

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.bots.adapter import FunctionAgent
from omaha_agents.bots.moves import MoveAgent
from omaha_agents.play.asking import consult
from omaha_agents.search.agent import SearchAgent
from omaha_env import Hand
from omaha_env.game.dealer import Dealer

_BATCHED, _FUNCTION, _MOVES = 200_000, 30_000, 12_000  # about a second's worth
_USUAL_SAMPLES, _MOST_GROWTH = 100_000, 10
_MOST_CELLS = 10**7  # questions times actions, which binds only with an exact menu
_TRIAL_BATCHES, _TRIAL_SHARE = (1, 4, 16, 128, 128, 128), 0.02  # of the time allowed


def questions_for(agent: Agent, hand: Hand, samples: int, seconds: float) -> int:
    """It goes by the kind of agent, so that a seed repeats. Only a bot that would outlast `seconds` gets fewer."""
    usual = _MOVES if isinstance(agent, MoveAgent) else _FUNCTION if isinstance(agent, FunctionAgent) else _BATCHED
    questions = int(usual * min(max(samples / _USUAL_SAMPLES, 1), _MOST_GROWTH, seconds))
    questions = min(questions, _MOST_CELLS // agent.menu.size * (1 if agent.menu.exact else _MOST_GROWTH))
    if questions and not is_built_in(agent):
        most = seconds / _seconds_for_one(agent, hand, seconds)
        while questions > most:
            questions //= 4  # steps so coarse that a machine's changing pace seldom changes the outcome
    return questions


def playing_out(agent: Agent, hand: Hand) -> Agent:
    """Who plays the deals out. Before the river `search` leaves that to its policy, as each deal brings a solve."""
    return agent.blueprint if isinstance(agent, SearchAgent) and hand.street != "river" else agent


def is_built_in(agent: Agent) -> bool:
    return type(agent).__module__.startswith(("omaha_agents.baselines", "omaha_agents.policies", "omaha_agents.search"))


def _seconds_for_one(agent: Agent, hand: Hand, seconds: float) -> float:
    """At best, since a busy machine only ever adds time."""
    paces = []
    for count in _TRIAL_BATCHES:
        tables, start = Dealer.of(hand).copy(np.zeros(count, np.int64)), time.perf_counter()
        consult(agent, tables, np.arange(count))
        paces.append((time.perf_counter() - start) / count)
        if paces[-1] * count > _TRIAL_SHARE * seconds:
            break
    return max(min(paces), 1e-9)

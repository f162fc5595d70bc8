"""The one way to ask agents, for matches, the best response, training and play."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from omaha_agents.agent import Agent, AgentError, described
from omaha_env import Hand
from omaha_env.limits import MAX_MOVES

Answer: TypeAlias = Callable[[Agent, np.ndarray, np.ndarray], np.ndarray]
"""Takes an agent, observations and masks, and gives a row for each decision."""


def ask(agent: Agent, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Its probabilities. An AgentError has the `row` at fault, or None if the agent answers each row alone."""
    try:
        return agent.checked_probabilities(observations, masks)
    except AgentError as error:
        if error.row is not None:
            raise
        raise _traced(agent, observations, masks, error) from error.__cause__


def ask_seated(
    agents: Sequence[Agent], movers: np.ndarray, observations: np.ndarray, masks: np.ndarray, answer: Answer = ask
) -> np.ndarray:
    """For each row, the answer of `agents[movers[row]]`. Each agent gets all its rows in one batch."""
    answers = None
    for mover in np.flatnonzero(np.bincount(movers)).tolist():
        rows = np.flatnonzero(movers == mover)
        try:
            own = answer(agents[mover], observations.take(rows, axis=0), masks.take(rows, axis=0))
        except AgentError as error:
            error.row = int(rows[error.row or 0])
            raise
        if answers is None:
            answers = np.empty((len(movers), *own.shape[1:]), own.dtype)
        answers[rows] = own
    return np.empty(0) if answers is None else answers


def decision_in(hand: Hand, agent: Agent) -> tuple[np.ndarray, np.ndarray]:
    """The actor's observation and mask, as a batch of one."""
    return agent.layout.observe(hand)[None], agent.menu.mask(hand)[None]


def draw(agent: Agent, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Its actions, by its own generator."""
    try:
        return np.asarray(agent.act_batch(observations, masks))
    except SystemExit as error:  # from an `act_batch` of its own
        raise AgentError(f"agent {agent.name!r} raised {described(error)}") from error


def check_length(moves: int) -> None:
    """Bots that never stop raising would take all the time and the memory that there is."""
    if moves > MAX_MOVES:
        raise ValueError(
            f"a hand has passed the limit of {MAX_MOVES:,} moves, as the bots keep raising: use smaller stacks, "
            "or in fixed limit a bet_cap"
        )


def _traced(agent: Agent, observations: np.ndarray, masks: np.ndarray, error: AgentError) -> AgentError:
    """Halve the batch until one decision is left."""

    def fault(first: int, end: int) -> AgentError | None:
        try:
            agent.checked_probabilities(observations[first:end], masks[first:end])
        except AgentError as found:
            return found
        return None

    first, end = 0, len(masks)
    while end - first > 1:
        middle = (first + end) // 2
        first, end = (first, middle) if fault(first, middle) else (middle, end)
    if alone := error if len(masks) == 1 else fault(first, end):
        return AgentError(str(alone), first)
    return AgentError(f"{error}, on a batch of decisions that it answers one at a time")

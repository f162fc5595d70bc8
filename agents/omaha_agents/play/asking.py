"""Asking an agent about a batch of decisions, and tracing a fault to the one that caused it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from omaha_agents.agent import SUM_TOLERANCE, Agent, AgentError, blamed
from omaha_agents.bots.moves import SLIP, MoveAgent
from omaha_env import ActionMenu, sample_actions
from omaha_env.checks import whole_numbers
from omaha_env.game.dealer import Dealer, first_illegal
from omaha_env.kernels import CALL_ORDER, FOLD_ORDER

ONLY_TABLE = np.zeros(1, np.int64)
_Respond = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Choices(NamedTuple):
    """What an agent may do: a row for each decision, and a column for each of its own choices."""

    orders: np.ndarray
    """As a `Dealer` takes them. Those with a probability are legal."""
    probabilities: np.ndarray
    slips: np.ndarray | None = None
    """Which of the orders stand in for an illegal answer."""


def consult(agent: Agent, dealer: Dealer, rows: np.ndarray, forgiving: bool = False) -> Choices:
    """Ask in the agent's own terms, whatever the other agents' are. If `forgiving`, a slip is a check or fold."""
    if isinstance(agent, MoveAgent):
        orders, probabilities = _written_choices(agent, dealer, rows, forgiving)
    else:
        decisions, orders = _decisions(agent, dealer, rows), dealer.orders(agent.menu, rows)
        probabilities = _with_slips(agent, *decisions) if forgiving else ask(agent, *decisions)
        orders = np.column_stack([orders, np.full(len(rows), SLIP)]) if forgiving else orders
    if not forgiving:
        return Choices(orders, probabilities)
    slips, meekest = orders == SLIP, np.where(dealer.prices(rows)[:, :1] > 0, FOLD_ORDER, CALL_ORDER)
    return Choices(np.where(slips, meekest, orders), probabilities, slips)


def draw_orders(agent: Agent, dealer: Dealer, rows: np.ndarray) -> np.ndarray:
    """Its moves, by its own generator."""
    if isinstance(agent, MoveAgent):
        orders, probabilities, _ = consult(agent, dealer, rows)
        return orders[np.arange(len(rows)), sample_actions(probabilities, agent.rng)]
    observations, masks = _decisions(agent, dealer, rows)
    with blamed(agent):  # its `act_batch` may be its own
        answer = agent.act_batch(observations, masks.copy())
    actions = whole_numbers(f"the actions of {agent.name!r}", answer, len(rows))
    if (row := first_illegal(masks, actions)) >= 0:
        raise AgentError(f"agent {agent.name!r} chose the illegal action {actions[row]}", row)
    return dealer.orders(agent.menu, rows, actions)


def listens(agent: Agent) -> bool:
    """Whether a session shows it each hand's end. A program listens too, but only `has_memory` forces sessions."""
    return callable(getattr(agent, "hand_finished", None))


def needs_moves(agent: Agent) -> bool:
    """Whether its dealer must keep them."""
    return not agent.layout.plain


def ask(agent: Agent, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Its probabilities. An AgentError has the `row` at fault, or None if the agent answers each row alone."""
    return _tracing(agent.checked_probabilities, observations, masks)


def _decisions(agent: Agent, dealer: Dealer, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    menu = agent.menu
    if menu.exact and (most := dealer.prices(rows)[:, 2].max()) + ActionMenu.EXACT_OFFSET >= menu.size:
        raise ValueError(f"a hand allows a raise to {most}, beyond the {menu.size} exact actions of {agent.name!r}")
    return dealer.observe(agent.layout, rows, dealer.actors(rows)), dealer.masks(menu, rows)


def _with_slips(agent: Agent, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Its probabilities, with a last column for all that was not legal play."""
    answer = _tracing(partial(agent._answer, forgiving=True), observations, masks)
    sound = (answer >= 0).all(axis=1) & (np.abs(answer.sum(axis=1) - 1) <= SUM_TOLERANCE)
    answer = np.where(sound[:, None], answer, 0)
    choices = np.column_stack([answer * (masks > 0), (answer * (masks == 0)).sum(axis=1) + ~sound])
    return choices / choices.sum(axis=1, keepdims=True)


def _written_choices(
    agent: MoveAgent, dealer: Dealer, rows: np.ndarray, forgiving: bool
) -> tuple[np.ndarray, np.ndarray]:
    answers = [agent.choices(dealer.hand_at(row).view(), place, forgiving) for place, row in enumerate(rows.tolist())]
    orders = np.full((len(rows), max(map(len, answers))), CALL_ORDER)
    probabilities = np.zeros(orders.shape)
    for place, answer in enumerate(answers):
        orders[place, : len(answer)], probabilities[place, : len(answer)] = list(answer), list(answer.values())
    return orders, probabilities


def _tracing(respond: _Respond, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
    try:
        return respond(observations, masks)
    except AgentError as error:
        if error.row is not None:
            raise
        raise _traced(respond, observations, masks, error) from error.__cause__


def _traced(respond: _Respond, observations: np.ndarray, masks: np.ndarray, error: AgentError) -> AgentError:
    """Halve the batch until one decision is left."""

    def fault(first: int, end: int) -> AgentError | None:
        try:
            respond(observations[first:end], masks[first:end])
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

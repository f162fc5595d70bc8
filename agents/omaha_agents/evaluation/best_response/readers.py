"""Reading an agent's strategy for many hands at few spots.

Any agent can be shown an observation for each pair. Ours work out the betting's part and the cards' part separately, so
they give the same answers for far less.
"""

from typing import Protocol

import numpy as np

from omaha_agents.agent import Agent, AgentError
from omaha_agents.asking import ask
from omaha_agents.baselines.equity import EquityAgent
from omaha_agents.baselines.plans import write_play
from omaha_agents.baselines.spots import Spots as Decisions
from omaha_agents.evaluation.best_response.kernels.holdings import write_equities, write_logits, write_observations
from omaha_agents.evaluation.best_response.tree import Spots
from omaha_agents.policies import PolicyAgent, SolvedPolicy
from omaha_agents.policies.inputs import Inputs
from omaha_agents.policies.network import widths_of
from omaha_agents.policies.solved import played
from omaha_env import Rules
from omaha_env.kernels import FIELDS, odds_for

_ROWS_AT_ONCE = 2048  # keeps the work in the processor's cache

Notes = tuple[np.ndarray, ...]
"""What a reader keeps of some spots. Each array has a row for each."""


class Reader(Protocol):
    def notes(self, spots: Spots) -> Notes: ...

    def answers(self, notes: Notes, places: np.ndarray, holdings: np.ndarray) -> np.ndarray:
        """The probabilities for each holding, at the spot in its place among the notes."""


def reader_for(agent: Agent) -> Reader:
    """A subclass may play otherwise, and so may an agent whose method was replaced."""
    if "probabilities" not in vars(agent):
        if type(agent) is EquityAgent:
            return _EquityReader(agent)
        if type(agent) is PolicyAgent and type(agent.policy) is SolvedPolicy:
            return _SolvedReader(agent.policy, agent.rules)
    return ObservationReader(agent)


def equities_of(rules: Rules, holdings: np.ndarray, boards: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The `equity` and `strength` features of each holding on its board."""
    equities, strengths = np.empty((len(holdings), FIELDS), np.float32), np.empty(len(holdings), np.float32)
    write_equities(odds_for(rules.hole_cards, rules.hi_lo), holdings, boards, equities, strengths)
    return equities, strengths


class ObservationReader:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent

    def notes(self, spots: Spots) -> Notes:
        return spots.views(self._agent.layout), spots.masks

    def answers(self, notes: Notes, places: np.ndarray, holdings: np.ndarray) -> np.ndarray:
        (views, masks), layout = notes, self._agent.layout
        answers = np.empty((len(places), masks.shape[1]))
        for first in range(0, len(places), _ROWS_AT_ONCE):
            part = slice(first, first + _ROWS_AT_ONCE)
            observations = views.take(places[part], axis=0)
            write_observations(holdings[part], layout.slices["hole"].start, observations)
            try:
                answers[part] = ask(self._agent, layout._with_features(observations), masks.take(places[part], axis=0))
            except AgentError as error:
                error.row = None if error.row is None else first + error.row
                raise
        return answers


class _EquityReader:
    def __init__(self, agent: EquityAgent) -> None:
        self._agent = agent

    def notes(self, spots: Spots) -> Notes:
        return self._agent.plans(Decisions(self._agent, spots.views(self._agent.layout), spots.masks)), spots.board_sets

    def answers(self, notes: Notes, places: np.ndarray, holdings: np.ndarray) -> np.ndarray:
        (plans, boards), answers = notes, np.zeros((len(places), self._agent.menu.size))
        write_play(plans, places, *equities_of(self._agent.rules, holdings, boards[places]), answers)
        return answers


class _SolvedReader:
    def __init__(self, policy: SolvedPolicy, rules: Rules) -> None:
        self._networks, self._inputs, self._widths = policy.networks, Inputs(rules), widths_of(policy.layers)

    def notes(self, spots: Spots) -> Notes:
        inputs, widths, views = self._inputs, self._widths, spots.views(self._inputs.layout)
        (lines, starts), boards = inputs.lines(views, spots.masks), inputs.boards(spots.board_parts)
        for_hands = np.empty((len(views), widths.hand), np.float32)
        worths = np.empty((*starts.shape, widths.traits), np.float32)
        for street in np.unique(spots.streets).tolist():
            rows, network = spots.streets == street, self._networks[street]
            for_hands[rows], for_line = network.board(boards[rows])
            worths[rows] = network.line(lines[rows], for_line)
        prices = views[:, inputs.layout.slices["pot_odds"].start]
        return spots.streets, spots.board_parts, for_hands, starts, worths, spots.masks, prices

    def answers(self, notes: Notes, places: np.ndarray, holdings: np.ndarray) -> np.ndarray:
        streets, boards, for_hands, starts, worths, masks, prices = notes
        logits, board_sets = np.empty((len(places), masks.shape[1])), boards.sum(axis=1)[places]
        for street, network in enumerate(self._networks):
            on_street = np.flatnonzero(streets[places] == street)
            for first in range(0, len(on_street), _ROWS_AT_ONCE):
                rows = on_street[first : first + _ROWS_AT_ONCE]
                at, held = places[rows], holdings[rows]
                is_new = np.r_[True, (held[1:] != held[:-1]) | (boards[at[1:]] != boards[at[:-1]]).any(axis=1)]
                hands = self._inputs.hands(held[is_new, None], boards[at[is_new]])[:, 0]
                traits = network.hand(hands, for_hands[at[is_new]])
                write_logits(starts, worths, traits, at, is_new.cumsum() - 1, rows, logits)

        def equities(rows: np.ndarray) -> np.ndarray:
            return equities_of(self._inputs.rules, holdings[rows], board_sets[rows])[0][:, 0]

        return played(logits, masks[places], prices[places], equities)

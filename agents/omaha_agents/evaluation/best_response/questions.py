"""Asking the agent how it would play other cards, and remembering where it has acted."""

from typing import NamedTuple

import numpy as np

from omaha_agents.agent import AgentError
from omaha_agents.belief.readers import Notes, StrategyReader
from omaha_agents.evaluation.best_response.states import DuelStates


class Unanswered(Exception):
    """The agent failed on a `holding` in a `hand` of the batch, after `depth` actions that ended with `last`."""

    def __init__(self, error: AgentError, holding: int, hand: int, depth: int, last: int) -> None:
        self.error, self.holding, self.hand, self.depth, self.last = error, holding, hand, depth, last


class Questions(NamedTuple):
    """States in which the agent is to act, ready for it to be asked about."""

    reader: StrategyReader
    notes: Notes
    origins: np.ndarray
    """Each spot's hand, depth and last action."""

    @classmethod
    def at(cls, spots: DuelStates, reader: StrategyReader) -> "Questions":
        origins = np.column_stack([spots.hands, np.full_like(spots.hands, spots.depth), spots.last])
        return cls(reader, reader.notes(spots), origins)

    def joined(self, later: "Questions") -> "Questions":
        notes = tuple(map(np.concatenate, zip(self.notes, later.notes, strict=True)))
        return Questions(self.reader, notes, np.concatenate([self.origins, later.origins]))

    def ask(self, places: np.ndarray, holdings: np.ndarray) -> np.ndarray:
        """The agent's probabilities with each holding, at the spot in its place."""
        try:
            return self.reader.answers(self.notes, places, holdings)
        except AgentError as error:
            if error.row is None:
                raise
            raise Unanswered(error, int(holdings[error.row]), *self.origins[places[error.row]].tolist()) from error


class Clues:
    """Where the agent has acted in each hand of a batch, and how. It is all public."""

    def __init__(self, hands: int) -> None:
        self.counts = np.zeros(hands, np.int64)
        self._places = np.zeros((hands, 0), np.int64)
        self._actions = np.zeros(0, np.int64)
        self._questions: Questions

    def add(self, questions: Questions, actions: np.ndarray) -> None:
        hands, first = questions.origins[:, 0], len(self._actions)
        self._questions = self._questions.joined(questions) if first else questions
        self._actions = np.concatenate([self._actions, actions])
        self._places = np.column_stack([self._places, self.counts])
        self._places[hands, self.counts[hands]] = first + np.arange(len(hands))
        self.counts[hands] += 1

    def likelihoods(self, hands: np.ndarray, clues: np.ndarray, holdings: np.ndarray) -> np.ndarray:
        """The chance that each holding would have given the clue of that number in its hand."""
        places = self._places[hands, clues]
        return self._questions.ask(places, holdings)[np.arange(len(places)), self._actions[places]]

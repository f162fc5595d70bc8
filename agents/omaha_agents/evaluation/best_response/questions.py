"""Asking the agent how it would play other cards.

Each hand is a generator that yields its questions and is sent the answers. So the code reads as one hand, while the
agent gets the large batches that it is fast on.
"""

import itertools
from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from omaha_agents.agent import Agent, AgentError
from omaha_agents.asking import ask
from omaha_agents.evaluation.best_response.kernels.holdings import write_observations
from omaha_env.game.tree import Spot

_ROWS_PER_BATCH = 2048


class Question(NamedTuple):
    """The answer is the agent's probabilities, as holdings by spots by actions."""

    spots: Sequence[Spot]
    board: tuple[int, ...]
    holdings: np.ndarray

    @property
    def rows(self) -> int:
        return len(self.spots) * len(self.holdings)


Result = TypeVar("Result")
Asking: TypeAlias = Generator[Question, np.ndarray, Result]


class Unanswered(Exception):
    """The agent failed on `question`, which has one spot and one holding, in the hand numbered `asker`."""

    def __init__(self, error: AgentError, asker: int, question: Question) -> None:
        self.error, self.asker, self.question = error, asker, question


def run_together(agent: Agent, askers: Sequence[Asking[Result]]) -> list[Result]:
    """Run the generators to their ends, and return what each returns."""
    results: dict[int, Result] = {}
    waiting: dict[int, Question] = {}

    def resume(asker: int, answer: np.ndarray | None) -> None:
        try:
            waiting[asker] = next(askers[asker]) if answer is None else askers[asker].send(answer)
        except StopIteration as end:
            results[asker] = end.value

    for asker in range(len(askers)):
        resume(asker, None)
    while waiting:
        batch, rows = {}, 0
        while waiting and rows < _ROWS_PER_BATCH:
            asker = next(iter(waiting))
            batch[asker] = waiting.pop(asker)
            rows += batch[asker].rows
        try:
            answers = _ask(agent, list(batch.values()))
        except AgentError as error:
            if error.row is None:
                raise
            raise Unanswered(error, *next(itertools.islice(_one_by_one(batch), error.row, None))) from error
        for asker, answer in zip(batch, answers, strict=True):
            resume(asker, answer)
    return [results[asker] for asker in range(len(askers))]


def _ask(agent: Agent, questions: list[Question]) -> list[np.ndarray]:
    ends = np.cumsum([question.rows for question in questions]).tolist()
    parts = [slice(end - question.rows, end) for question, end in zip(questions, ends, strict=True)]
    observations = np.empty((ends[-1], agent.layout.size), np.float32)
    masks = np.empty((ends[-1], agent.menu.size), np.int8)
    for (spots, board, holdings), part in zip(questions, parts, strict=True):
        views = np.array([spot.view(board) for spot in spots])
        write_observations(views, holdings, agent.layout.slices["hole"].start, observations[part])
        masks[part].reshape(len(holdings), len(spots), -1)[:] = [spot.mask for spot in spots]
    answers = ask(agent, agent.layout._with_features(observations), masks)
    return [
        answers[part].reshape(len(question.holdings), len(question.spots), -1)
        for question, part in zip(questions, parts, strict=True)
    ]


def _one_by_one(batch: dict[int, Question]) -> Iterator[tuple[int, Question]]:
    for asker, (spots, board, holdings) in batch.items():
        for index in range(len(holdings)):
            for spot in spots:
                yield asker, Question([spot], board, holdings[index : index + 1])

"""Playing many hands side by side."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from omaha_agents.agent import Agent, AgentError
from omaha_agents.asking import ask_seated, check_length
from omaha_agents.evaluation.play.chance import draw_uniforms, redeal_boards
from omaha_agents.evaluation.play.schedule import Schedule
from omaha_env import Step, Tables
from omaha_env.kernels import FOLD_ACTION, LEAST_ACTION, NOBODY, STREETS, choose, table_records


class Turn(NamedTuple):
    """One decision in each of several hands."""

    rows: np.ndarray
    seats: np.ndarray
    streets: np.ndarray
    facing_bet: np.ndarray
    may_raise: np.ndarray
    actions: np.ndarray


class Played(NamedTuple):
    """Finished hands, a row for each."""

    numbers: np.ndarray
    turns: list[Turn]
    records: np.ndarray
    """The engine's, as the hands ended."""
    payoffs: np.ndarray
    """In chips, by seat."""
    values: np.ndarray
    """The payoffs less luck."""
    rerun_decisions: int


class Misplay(Exception):
    """An agent failed. Its arguments are the message, and the number and the path of the line."""


class Lines:
    """Lines of play, a table for each. A line is a hand as it was dealt, or a rerun of it with another board."""

    def __init__(self, schedule: Schedule, tables: Tables, step: Step, numbers: np.ndarray, paths: np.ndarray) -> None:
        self.schedule, self.tables, self.records = schedule, tables, table_records(tables)
        self.numbers = numbers
        self.paths = paths
        """The branch taken at the flop, the turn and the river. All 0 is the hand as it was dealt."""
        self.payoffs = np.zeros((len(numbers), schedule.rules.players))
        self._first = step

    @classmethod
    def dealt(cls, schedule: Schedule, numbers: np.ndarray) -> Self:
        tables, step = schedule.deal(numbers)
        return cls(schedule, tables, step, numbers, np.zeros((len(numbers), STREETS - 1), np.int64))

    def branched(self, parents: np.ndarray, branches: np.ndarray) -> "Lines":
        """Copies of lines that wait at the start of one street, each with the cards of its branch."""
        tables, paths = self.tables.copy(parents), self.paths[parents]
        records = table_records(tables)
        redeal_boards(records, branches)
        paths[:, records["street"][0] - 1] = branches
        return Lines(self.schedule, tables, tables.current(), self.numbers[parents], paths)

    @property
    def running(self) -> np.ndarray:
        return self.records["actor"] != NOBODY

    def play(self, agents: Sequence[Agent], one_round: bool) -> Iterator[tuple[Turn, np.ndarray]]:
        """Play to the end of the betting round or of the hand. Yields each turn and its probabilities beforehand."""
        seating, masks = self.schedule.seating(self.numbers), self._first.action_mask
        observations, seats, streets = self._first.observation, self._first.actor, self.records["street"].copy()
        rows, count = np.arange(len(self.numbers)), 0
        while len(rows):
            check_length(count)
            try:
                probabilities = ask_seated(agents, seating[rows, seats], observations, masks)
            except AgentError as error:
                row = rows[error.row or 0]
                raise Misplay(str(error), int(self.numbers[row]), self.paths[row].tolist()) from error
            uniforms, actions = np.empty(len(rows)), np.empty(len(rows), np.int64)
            draw_uniforms(self.records, rows, count, uniforms)
            choose(probabilities, uniforms, actions)
            raises = masks[:, LEAST_ACTION:].max(axis=1) if self.tables.menu.exact else masks[:, LEAST_ACTION]
            yield Turn(rows, seats, streets, masks[:, FOLD_ACTION] > 0, raises > 0, actions), probabilities

            step, now = self.tables.step(actions, rows), self.records["street"][rows]
            ended = np.flatnonzero(step.done)
            self.payoffs[rows[ended]] = step.reward[ended]
            places = np.flatnonzero(~step.done & (now == streets) if one_round else ~step.done)
            rows, seats, streets, count = rows[places], step.actor[places], now[places], count + 1
            observations, masks = step.observation.take(places, axis=0), step.action_mask.take(places, axis=0)


def play_raw(schedule: Schedule, agents: Sequence[Agent], numbers: np.ndarray) -> Played:
    """Play these hands of one chunk, and count plain chips."""
    lines = Lines.dealt(schedule, numbers)
    turns = [turn for turn, _ in lines.play(agents, one_round=False)]
    return Played(numbers, turns, lines.records, lines.payoffs, lines.payoffs, 0)


def actions_of(turns: Sequence[Turn], rows: np.ndarray) -> list[list[int]]:
    """The actions taken in each of these hands."""
    logs: list[list[int]] = [[] for _ in rows]
    for turn in turns:
        places = np.minimum(turn.rows.searchsorted(rows), len(turn.rows) - 1)
        present = np.flatnonzero(turn.rows[places] == rows)
        for index, action in zip(present.tolist(), turn.actions[places[present]].tolist(), strict=True):
            logs[index].append(action)
    return logs


@contextlib.contextmanager
def seeded(agents: Sequence[Agent], rng: np.random.Generator) -> Iterator[None]:
    """Lend the agents children of `rng`, so that one that draws on `self.rng` repeats in any process."""
    own = [agent.rng for agent in agents]
    for agent, lent in zip(agents, rng.spawn(len(agents)), strict=True):
        agent.rng = lent
    try:
        yield
    finally:
        for agent, generator in zip(agents, own, strict=True):
            agent.rng = generator

"""A match's hands on their tables. A *line* is a hand as it was dealt, or a rerun of it with another board."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from omaha_agents.agent import AgentError
from omaha_agents.evaluation.chance import draw_uniforms, redeal_boards
from omaha_agents.evaluation.played import Played, PlayedTurn
from omaha_agents.evaluation.schedule import Schedule
from omaha_agents.play.loop import Turn, play_turns
from omaha_agents.play.seating import Seats
from omaha_env.game.dealer import Dealer
from omaha_env.kernels import NOBODY, STREETS


class Misplay(Exception):
    """An agent failed. Its arguments are the message, and the number and the path of the line."""


class Lines:
    """A table for each line. Moves are drawn by the tables' keys, so that duplicate hands share their luck."""

    def __init__(
        self, schedule: Schedule, dealer: Dealer, seats: Seats, numbers: np.ndarray, paths: np.ndarray
    ) -> None:
        self.schedule, self.dealer, self.records = schedule, dealer, dealer.records
        self.numbers, self._seats = numbers, seats
        self.paths = paths
        """The branch taken at the flop, the turn and the river. All 0 is the hand as it was dealt."""
        self.as_dealt: np.ndarray = (paths == 0).all(axis=1)
        self.payoffs = np.zeros((len(numbers), schedule.rules.players))
        """Of the lines that have ended, once `play` is through."""

    @classmethod
    def dealt(cls, schedule: Schedule, numbers: np.ndarray, seats: Seats, stacks: np.ndarray | None = None) -> Self:
        paths = np.zeros((len(numbers), STREETS - 1), np.int64)
        return cls(schedule, schedule.deal(numbers, stacks), seats, numbers, paths)

    def branched(self, parents: np.ndarray, branches: np.ndarray) -> "Lines":
        """Copies of lines that wait at the start of one street, each with the cards of its branch."""
        dealer, paths = self.dealer.copy(parents), self.paths[parents]
        redeal_boards(dealer.records, branches)
        paths[:, dealer.records["street"][0] - 1] = branches
        return Lines(self.schedule, dealer, self._seats.take(parents), self.numbers[parents], paths)

    @property
    def running(self) -> np.ndarray:
        return self.records["actor"] != NOBODY

    def play(self, one_round: bool) -> Iterator[Turn]:
        """Play to the end of the betting round or of the hand. Yields each turn before it is made."""
        forgiving = self.schedule.forgiving
        try:
            yield from play_turns(self.dealer, self._seats, dice=self._dice, forgiving=forgiving, one_round=one_round)
        except AgentError as error:
            raise Misplay(str(error), int(self.numbers[error.row]), self.paths[error.row].tolist()) from error
        ended = np.flatnonzero(~self.running)
        self.payoffs[ended] = self.dealer.payoffs(ended)

    def _dice(self, rows: np.ndarray, turn: int) -> np.ndarray:
        draw_uniforms(self.records, rows, turn, uniforms := np.empty(len(rows)))
        return uniforms


def play_raw(lines: Lines, one_round: bool = False) -> Played:
    """Play these hands, and count plain chips."""
    turns = [PlayedTurn.of(lines.dealer, turn) for turn in lines.play(one_round)]
    return Played(lines.numbers, turns, lines.records, lines.payoffs, lines.payoffs)

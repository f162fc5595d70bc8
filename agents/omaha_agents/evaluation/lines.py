"""Playing many hands side by side."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from omaha_agents.agent import Agent, AgentError
from omaha_agents.evaluation.chance import draw_uniforms, redeal_boards
from omaha_agents.evaluation.played import Played, Turn
from omaha_agents.evaluation.schedule import Schedule
from omaha_agents.play.asking import Choices, by_mover, check_length, consult
from omaha_agents.play.seating import seated
from omaha_env.game.dealer import Dealer
from omaha_env.kernels import NOBODY, STREETS, choose

Seating: TypeAlias = Callable[[np.ndarray], np.ndarray]
"""From hands' numbers to who is in each of their seats, as places in a list of agents."""


class Draw(NamedTuple):
    """One agent's part of a turn."""

    rows: np.ndarray
    choices: Choices
    columns: np.ndarray
    """The choice that was drawn in each row."""


class Misplay(Exception):
    """An agent failed. Its arguments are the message, and the number and the path of the line."""


class Lines:
    """Lines of play, a table for each. A line is a hand as it was dealt, or a rerun of it with another board."""

    def __init__(
        self, schedule: Schedule, dealer: Dealer, numbers: np.ndarray, paths: np.ndarray, seating: Seating
    ) -> None:
        self.schedule, self.dealer, self.records = schedule, dealer, dealer.records
        self.numbers, self._seating = numbers, seating
        self.paths = paths
        """The branch taken at the flop, the turn and the river. All 0 is the hand as it was dealt."""
        self.payoffs = np.zeros((len(numbers), schedule.rules.players))
        self._pay(np.flatnonzero(~self.running))

    @classmethod
    def dealt(
        cls, schedule: Schedule, numbers: np.ndarray, stacks: np.ndarray | None = None, seating: Seating | None = None
    ) -> Self:
        paths = np.zeros((len(numbers), STREETS - 1), np.int64)
        return cls(schedule, schedule.deal(numbers, stacks), numbers, paths, seating or schedule.seating)

    def branched(self, parents: np.ndarray, branches: np.ndarray) -> "Lines":
        """Copies of lines that wait at the start of one street, each with the cards of its branch."""
        dealer, paths = self.dealer.copy(parents), self.paths[parents]
        redeal_boards(dealer.records, branches)
        paths[:, dealer.records["street"][0] - 1] = branches
        return Lines(self.schedule, dealer, self.numbers[parents], paths, self._seating)

    @property
    def running(self) -> np.ndarray:
        return self.records["actor"] != NOBODY

    def play(self, agents: Sequence[Agent], one_round: bool) -> Iterator[tuple[Turn, list[Draw]]]:
        """Play to the end of the betting round or of the hand. Yields each turn before it is made."""
        seating, rows, count = self._seating(self.numbers), np.flatnonzero(self.running), 0
        while len(rows):
            check_length(count)
            turn, uniforms, draws = Turn.before(self.dealer, rows), np.empty(len(rows)), []
            draw_uniforms(self.records, rows, count, uniforms)
            for mover, places in by_mover(seating[rows, turn.seats]):
                choices, columns = self._consult(agents[mover], rows[places]), np.empty(len(places), np.int64)
                choose(choices.probabilities, uniforms[places], columns)
                drawn = np.arange(len(places)), columns
                turn.orders[places] = choices.orders[drawn]
                if choices.slips is not None:
                    turn.slips[places] = choices.slips[drawn]
                draws.append(Draw(rows[places], choices, columns))
            yield turn, draws

            goes_on = self.dealer.play(rows, turn.orders) != NOBODY
            self._pay(rows[~goes_on])
            rows = rows[goes_on & (self.records["street"][rows] == turn.streets) if one_round else goes_on]
            count += 1

    def _consult(self, agent: Agent, rows: np.ndarray) -> Choices:
        try:
            return consult(agent, self.dealer, rows, self.schedule.forgiving)
        except AgentError as error:
            row = rows[error.row or 0]
            raise Misplay(str(error), int(self.numbers[row]), self.paths[row].tolist()) from error

    def _pay(self, rows: np.ndarray) -> None:
        if len(rows):
            self.payoffs[rows] = self.dealer.payoffs(rows)


def play_raw(lines: Lines, agents: Sequence[Agent]) -> Played:
    """Play these hands to their ends, and count plain chips."""
    turns = [turn for turn, _ in lines.play(agents, one_round=False)]
    return Played(lines.numbers, turns, lines.records, lines.payoffs, lines.payoffs, 0)


@contextlib.contextmanager
def at_table(schedule: Schedule, agents: Sequence[Agent]) -> Iterator[tuple[list[Agent], Seating]]:
    """The bots that play for a match's agents, none of them in two seats, and where they sit."""
    with seated(agents, schedule.rules.players) as table:
        yield table.bots, lambda numbers: table.places_of(schedule.seating(numbers))

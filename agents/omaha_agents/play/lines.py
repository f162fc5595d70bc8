"""Playing many hands side by side."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from omaha_agents.agent import Agent, AgentError
from omaha_agents.bots.seats import seated
from omaha_agents.play.asking import Choices, by_mover, check_length, consult
from omaha_agents.play.chance import draw_uniforms, redeal_boards
from omaha_agents.play.schedule import Log, Schedule
from omaha_env.game.dealer import Dealer
from omaha_env.game.sessions import starting_stacks
from omaha_env.kernels import NOBODY, STREETS, choose

Seating: TypeAlias = Callable[[np.ndarray], np.ndarray]
"""From hands' numbers to who is in each of their seats, as places in a list of agents."""


class Turn(NamedTuple):
    """One decision in each of several hands."""

    rows: np.ndarray
    seats: np.ndarray
    streets: np.ndarray
    facing_bet: np.ndarray
    may_raise: np.ndarray
    orders: np.ndarray
    slips: np.ndarray
    """Whether the order stands in for an illegal answer."""

    @classmethod
    def before(cls, dealer: Dealer, rows: np.ndarray) -> Self:
        """With the orders and the slips still to be filled in."""
        prices, streets = dealer.prices(rows), dealer.records["street"][rows]
        blanks = np.empty(len(rows), np.int64), np.zeros(len(rows), bool)
        return cls(rows, dealer.actors(rows), streets, prices[:, 0] > 0, prices[:, 1] > 0, *blanks)


class Draw(NamedTuple):
    """One agent's part of a turn."""

    rows: np.ndarray
    choices: Choices
    columns: np.ndarray
    """The choice that was drawn in each row."""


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
    rerun_rake: np.ndarray | None = None
    """With rake and reruns: what each seat paid, as a mean over the same lines as `values`."""

    def logs(self, schedule: Schedule, rows: np.ndarray) -> list[Log]:
        stacks = starting_stacks(self.records, rows).tolist() if schedule.carry_stacks else [None] * len(rows)
        return list(map(Log, self.numbers[rows].tolist(), orders_of(self.turns, rows), stacks))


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


def orders_of(turns: Sequence[Turn], rows: np.ndarray) -> list[list[int]]:
    """The moves made in each of these hands."""
    logs: dict[int, list[int]] = {row: [] for row in rows.tolist()}
    if turns:
        hands, orders = (np.concatenate([getattr(turn, name) for turn in turns]) for name in ("rows", "orders"))
        wanted = np.isin(hands, rows)
        for row, order in zip(hands[wanted].tolist(), orders[wanted].tolist(), strict=True):
            logs[row].append(order)
    return list(logs.values())


@contextlib.contextmanager
def at_table(schedule: Schedule, agents: Sequence[Agent]) -> Iterator[tuple[list[Agent], Seating]]:
    """The bots that play for a match's agents, none of them in two seats, and where they sit."""
    with seated(agents, schedule.rules.players) as table:
        yield table.bots, lambda numbers: table.places_of(schedule.seating(numbers))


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

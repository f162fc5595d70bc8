"""Who sits where. Any bot may remember, whether or not it says so, so each seat gets a copy of its own.

The hands of a duplicate deal give each seat the same cards. So a copy that keeps to one seat never sees another's.
"""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from omaha_agents.agent import Agent, AgentError, blamed
from omaha_agents.bots.copying import fresh, is_stateless, twin_of
from omaha_agents.bots.program import stop_programs
from omaha_agents.play.asking import listens
from omaha_env import Hand

CALLER = -1
"""In place of a bot or an agent: a seat that the loop's caller plays, such as a learner's or a person's."""


class Seats(contextlib.AbstractContextManager):
    """The bot in each seat of a batch of tables. Programs start when first asked, and stop as its `with` ends."""

    def __init__(self, bots: list[Agent], places: np.ndarray) -> None:
        self.bots = bots
        self.places = places
        """By table and seat: a place in `bots`, or CALLER."""

    @staticmethod
    def of(tables: Sequence[Sequence[Agent | None]]) -> "Seats":
        """From the bot in each seat of each table, with None for the caller."""
        bots = {id(bot): bot for table in tables for bot in table if bot is not None}
        places = {key: place for place, key in enumerate(bots)}
        return Seats(list(bots.values()), np.array([[places.get(id(bot), CALLER) for bot in row] for row in tables]))

    @staticmethod
    def by_agent(copies: Sequence[Sequence[Agent]]) -> "Seats":
        """A table for each agent, filled with its `seat_copies`. They are there to be `mixed`."""
        bots, places = list[Agent](), list[np.ndarray]()
        for own in (Seats.of([each]) for each in copies):
            places.append(len(bots) + own.places[0])
            bots += own.bots
        return Seats(bots, np.array(places))

    def mixed(self, lineups: np.ndarray) -> "Seats":
        """Tables that share these bots. For each of their seats `lineups` has the table to take it from, or CALLER."""
        players = lineups.shape[1]
        places = self.places.take(lineups * players + np.arange(players))
        return Seats(self.bots, np.where(lineups == CALLER, CALLER, places))

    def take(self, rows: np.ndarray) -> "Seats":
        return Seats(self.bots, self.places.take(rows, axis=0))

    def bot_at(self, row: int, seat: int) -> Agent | None:
        return None if (place := self.places[row, seat]) == CALLER else self.bots[place]

    def by_bot(self, rows: np.ndarray, seats: np.ndarray) -> Iterator[tuple[Agent, np.ndarray]]:
        """Each bot that has some of these seats, and which of them, so that it gets its decisions in one batch."""
        places = self.places.take(rows * self.places.shape[1] + seats)
        for place in np.bincount(places - CALLER)[1:].nonzero()[0].tolist():
            yield self.bots[place], (places == place).nonzero()[0]

    def show_ends(self, rows: Iterable[int], hand_at: Callable[[int], Hand]) -> None:
        """Show the finished hands at these tables to the bots that listen, each as its own seat saw it."""
        if not any(map(listens, self.bots)):
            return
        for row in rows:
            hand = hand_at(row)
            try:
                for seat, stack in enumerate(hand.starting_stacks):
                    if (bot := self.bot_at(row, seat)) is not None and listens(bot) and stack:
                        with blamed(bot):
                            bot.hand_finished(hand.view(seat))  # type: ignore[attr-defined]
            except AgentError as error:
                error.row = row
                raise

    def __exit__(self, *_: Any) -> None:
        stop_programs(self.bots)


def seated(agents: Sequence[Agent], lineups: np.ndarray, session_seeds: np.ndarray | None = None) -> Seats:
    """Seat copies of the agents as `lineups` says, by table and seat.

    With `session_seeds`, in the same shape, each table is a session, and an agent that listens is fresh for each seat.
    """
    players = lineups.shape[1]
    if session_seeds is None:
        return Seats.by_agent([seat_copies(agent, players) for agent in agents]).mixed(lineups)
    copies = [None if listens(agent) else seat_copies(agent, players) for agent in agents]

    def bot_for(place: int, seat: int, seed: int) -> Agent | None:
        if place == CALLER:
            return None
        return own[seat] if (own := copies[place]) else fresh(agents[place], seed, seat)

    tables = zip(lineups.tolist(), session_seeds.tolist(), strict=True)
    return Seats.of([list(map(bot_for, lineup, range(players), seeds)) for lineup, seeds in tables])


def seat_copies(agent: Agent, players: int) -> list[Agent]:
    """Who plays for `agent` in each seat, seeded from `agent.rng`. A stateless one takes all the seats itself."""
    if is_stateless(agent):
        return [agent] * players
    return [twin_of(agent, seed, seat) for seat, seed in enumerate(agent.rng.integers(2**31, size=players).tolist())]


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

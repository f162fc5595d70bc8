"""The other seats of the learner's tables."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.bots.adapter import FunctionAgent
from omaha_agents.bots.copying import fresh
from omaha_agents.bots.custom import is_unshared
from omaha_agents.bots.moves import MoveAgent
from omaha_agents.bots.program import stop_programs
from omaha_agents.loading import load
from omaha_agents.play.asking import listens, needs_moves
from omaha_agents.play.seating import CALLER, Seats, seat_copies
from omaha_env import Tables
from omaha_env.checks import shown
from omaha_env.pickling import OwnsArrays


class Opponents(Seats, OwnsArrays):
    """Each seat draws one for each episode. In sessions, one that listens is made afresh for each seat that it gets.

    Any other has a copy for each seat, as in a match. But an object may be a policy that is still learning, so it plays
    itself if it cannot come to see two hands of one deal: heads-up, or when it answers whole batches.
    """

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.agents: tuple[Agent, ...] = ()
        self._cumulative_shares, self._copied = np.ones(1), list[bool]()
        self._copies: list[tuple[Agent, list[Agent]]] = []
        """Each agent, with who plays for it in each seat."""
        self._lineups = np.zeros((tables.count, tables.rules.players), np.int64)
        """By table and seat: a place in `agents`, or CALLER for the learner."""
        super().__init__([], self._lineups.copy())
        self._by_agent: Seats
        self._listeners: dict[tuple[int, int], Agent] = {}
        """By table and seat."""

    def choose(self, opponents: Any, weights: Sequence[float] | None, in_play: bool) -> None:
        pool = list(opponents) if isinstance(opponents, list | tuple) else [opponents]
        if not pool:
            raise ValueError("opponents must be an agent or a list of at least one")
        shares, dealer = _cumulative_shares(weights, len(pool)), self._tables.dealer
        agents = tuple(load(opponent, self._tables.rules) for opponent in pool)
        for agent in agents:
            if agent.has_memory and not self._tables.sessions:
                raise ValueError(
                    f"opponent {agent.name!r} has memory, so it needs an environment with session_hands, in which it "
                    "meets the learner for a run of hands"
                )
        is_served = len(dealer.turns) and not any(isinstance(agent, MoveAgent) for agent in agents)
        if not dealer.keeps_moves and any(listens(agent) or (needs_moves(agent) and not is_served) for agent in agents):
            if in_play:
                raise ValueError("such an opponent needs the moves so far: make the environment with keep_moves=True")
            dealer.keep_moves()
        self.close()
        self.agents, self._cumulative_shares = agents, shares
        self._copied = [self._needs_copies(*pair) for pair in zip(pool, agents, strict=True)]
        self._lineups[self._lineups != CALLER] %= len(agents)

    def seed(self, rng: np.random.Generator, afresh: bool) -> None:
        """Unless `afresh`, an agent that was here before keeps its copies, which may be slow to make."""
        kept, players = {} if afresh else {id(agent): own for agent, own in self._copies}, self._lineups.shape[1]
        self._copies = []
        for agent, own, copied in zip(self.agents, rng.spawn(len(self.agents)), self._copied, strict=True):
            agent.rng = own
            copies = (kept.get(id(agent)) or seat_copies(agent, players)) if copied else [agent] * players
            self._copies.append((agent, copies))
        stop_programs(self.bots)
        self._by_agent = Seats.by_agent([own for _, own in self._copies])
        self.bots, self.places = self._by_agent.bots, self._by_agent.mixed(self._lineups).places

    def draw_seats(self, tables: np.ndarray, learners: np.ndarray, rng: np.random.Generator) -> None:
        """For new episodes at these tables, in which the learner has these seats."""
        lineups = self._cumulative_shares.searchsorted(rng.random((len(tables), self._lineups.shape[1])), "right")
        lineups[np.arange(len(tables)), learners] = CALLER
        self._lineups[tables], self.places[tables] = lineups, self._by_agent.mixed(lineups).places
        if self._listeners:
            places = [(table, seat) for table in tables.tolist() for seat in range(self._lineups.shape[1])]
            stop_programs([self._listeners.pop(place) for place in places if place in self._listeners])

    def bot_at(self, row: int, seat: int) -> Agent | None:
        bot = super().bot_at(row, seat)
        return self._listener(bot, row, seat) if bot is not None and self._remembers(bot) else bot

    def by_bot(self, rows: np.ndarray, seats: np.ndarray) -> Iterator[tuple[Agent, np.ndarray]]:
        for bot, places in super().by_bot(rows, seats):
            if self._remembers(bot):
                for place in places.tolist():
                    yield self._listener(bot, int(rows[place]), int(seats[place])), np.array([place])
            else:
                yield bot, places

    def close(self) -> None:
        listeners, self._listeners = self._listeners, {}
        stop_programs([*self.bots, *listeners.values()])

    def _needs_copies(self, given: Any, agent: Agent) -> bool:
        if self._remembers(agent):
            return False
        is_object = not (isinstance(given, str | os.PathLike | type) or is_unshared(agent))
        return not is_object or (self._tables.rules.players > 2 and isinstance(agent, MoveAgent | FunctionAgent))

    def _remembers(self, agent: Agent) -> bool:
        return self._tables.sessions is not None and listens(agent)

    def _listener(self, agent: Agent, row: int, seat: int) -> Agent:
        """It is made when it is first needed."""
        if (row, seat) not in self._listeners:
            self._listeners[row, seat] = fresh(agent, int(agent.rng.integers(2**63)))
        return self._listeners[row, seat]


def _cumulative_shares(weights: Any, count: int) -> np.ndarray:
    try:
        shares = np.ones(count) if weights is None else np.asarray(weights, np.float64)
    except (TypeError, ValueError):
        shares = np.empty(0)
    if shares.shape != (count,) or not ((shares >= 0).all() and 0 < shares.sum() < np.inf):
        raise ValueError(f"weights must be {count} numbers, none negative and not all 0, not {shown(weights)}")
    sums = (shares / shares.sum()).cumsum()
    return sums / sums[-1]

"""The other seats of the learner's tables."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.bots.adapter import FunctionAgent
from omaha_agents.bots.copying import fresh
from omaha_agents.bots.custom import is_unshared
from omaha_agents.bots.moves import MoveAgent
from omaha_agents.bots.program import closing
from omaha_agents.loading import load
from omaha_agents.play.asking import by_mover, draw_orders, listens, needs_moves, tell_end
from omaha_agents.play.seating import Seated, seat_copies
from omaha_env import Tables
from omaha_env.checks import shown
from omaha_env.pickling import OwnsArrays


class Opponents(OwnsArrays):
    """Each seat draws one for each episode. In sessions, one that listens is made afresh for each seat that it gets.

    Any other has a copy for each seat, as in a match. But an object may be a policy that is still learning, so it plays
    itself if it cannot come to see two hands of one deal: heads-up, or when it answers whole batches.
    """

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.agents: tuple[Agent, ...] = ()
        self._shares, self._copied = np.ones(1), list[bool]()
        self._copies: list[tuple[Agent, list[Agent]]] = []
        """Each agent, with who plays for it in each seat."""
        self._seated = Seated([], np.zeros((0, 0), np.int64))
        self._lineups = np.zeros((tables.count, tables.rules.players), np.int64)
        self._listeners: dict[tuple[int, int], Agent] = {}
        """By table and seat."""

    def choose(self, opponents: Any, weights: Sequence[float] | None, in_play: bool) -> None:
        pool = list(opponents) if isinstance(opponents, list | tuple) else [opponents]
        if not pool:
            raise ValueError("opponents must be an agent or a list of at least one")
        shares, dealer = _shares(weights, len(pool)), self._tables.dealer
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
        self.agents, self._shares = agents, shares
        self._copied = [self._needs_copies(*pair) for pair in zip(pool, agents, strict=True)]
        self._lineups %= len(agents)

    def seed(self, rng: np.random.Generator, afresh: bool) -> None:
        """Unless `afresh`, an agent that was here before keeps its copies, which may be slow to make."""
        kept, players = {} if afresh else {id(agent): own for agent, own in self._copies}, self._lineups.shape[1]
        self._copies = []
        for agent, own, copied in zip(self.agents, rng.spawn(len(self.agents)), self._copied, strict=True):
            agent.rng = own
            copies = (kept.get(id(agent)) or seat_copies(agent, players)) if copied else [agent] * players
            self._copies.append((agent, copies))
        with closing(self._seated.bots):
            self._seated = Seated.of([copies for _, copies in self._copies])

    def draw_seats(self, tables: np.ndarray, rng: np.random.Generator) -> None:
        self._lineups[tables] = rng.choice(len(self._shares), (len(tables), self._lineups.shape[1]), p=self._shares)
        if self._listeners:
            places = [(table, seat) for table in tables.tolist() for seat in range(self._lineups.shape[1])]
            with closing([self._listeners.pop(place) for place in places if place in self._listeners]):
                pass

    def move(self, tables: np.ndarray, seats: np.ndarray) -> None:
        dealer, orders = self._tables.dealer, np.empty(len(tables), np.int64)
        for mover, rows in by_mover(self._seated.places[self._lineups[tables, seats], seats]):
            if self._remembers(bot := self._seated.bots[mover]):
                for row in rows.tolist():
                    orders[row] = draw_orders(self._listener(tables[row], seats[row]), dealer, tables[row : row + 1])[0]
            else:
                orders[rows] = draw_orders(bot, dealer, tables[rows])
        dealer.play(tables, orders)

    def see_ends(self, tables: np.ndarray, learners: np.ndarray) -> None:
        if any(map(self._remembers, self.agents)):
            for table, learner in zip(tables.tolist(), learners.tolist(), strict=True):
                hand = self._tables.dealer.hand_at(table)
                for seat, mover in enumerate(self._lineups[table].tolist()):
                    if seat != learner and self._remembers(self.agents[mover]):
                        tell_end(self._listener(table, seat), hand, seat)

    def close(self) -> None:
        with closing([*self._seated.bots, *self._listeners.values()]):
            self._listeners = {}

    def _needs_copies(self, given: Any, agent: Agent) -> bool:
        if self._remembers(agent):
            return False
        is_object = not (isinstance(given, str | os.PathLike | type) or is_unshared(agent))
        return not is_object or (self._tables.rules.players > 2 and isinstance(agent, MoveAgent | FunctionAgent))

    def _remembers(self, agent: Agent) -> bool:
        return self._tables.sessions is not None and listens(agent)

    def _listener(self, table: int, seat: int) -> Agent:
        if (place := (int(table), int(seat))) not in self._listeners:
            agent = self.agents[self._lineups[place]]
            self._listeners[place] = fresh(agent, int(agent.rng.integers(2**63)))
        return self._listeners[place]


def _shares(weights: Any, count: int) -> np.ndarray:
    try:
        shares = np.ones(count) if weights is None else np.asarray(weights, np.float64)
    except (TypeError, ValueError):
        shares = np.empty(0)
    if shares.shape != (count,) or not ((shares >= 0).all() and 0 < shares.sum() < np.inf):
        raise ValueError(f"weights must be {count} numbers, none negative and not all 0, not {shown(weights)}")
    return shares / shares.sum()

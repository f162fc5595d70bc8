"""The other seats of the learner's tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.asking import by_mover, draw_orders, listens, needs_moves, tell_end
from omaha_agents.bots.custom import fresh
from omaha_agents.bots.moves import MoveAgent
from omaha_agents.bots.program import closing
from omaha_agents.loading import load
from omaha_env import Tables
from omaha_env.checks import shown
from omaha_env.pickling import OwnsArrays


class Opponents(OwnsArrays):
    """Each seat draws one for each episode. In sessions, one that listens is made afresh for each seat that it gets."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.agents: tuple[Agent, ...] = ()
        self._shares = np.ones(1)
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
        self._lineups %= len(agents)

    def seed(self, rng: np.random.Generator) -> None:
        for agent, own in zip(self.agents, rng.spawn(len(self.agents)), strict=True):
            agent.rng = own

    def draw_seats(self, tables: np.ndarray, rng: np.random.Generator) -> None:
        self._lineups[tables] = rng.choice(len(self._shares), (len(tables), self._lineups.shape[1]), p=self._shares)
        if self._listeners:
            places = [(table, seat) for table in tables.tolist() for seat in range(self._lineups.shape[1])]
            with closing([self._listeners.pop(place) for place in places if place in self._listeners]):
                pass

    def move(self, tables: np.ndarray, seats: np.ndarray) -> None:
        dealer, orders = self._tables.dealer, np.empty(len(tables), np.int64)
        for mover, rows in by_mover(self._lineups[tables, seats]):
            if self._remembers(self.agents[mover]):
                for row in rows.tolist():
                    orders[row] = draw_orders(self._listener(tables[row], seats[row]), dealer, tables[row : row + 1])[0]
            else:
                orders[rows] = draw_orders(self.agents[mover], dealer, tables[rows])
        dealer.play(tables, orders)

    def see_ends(self, tables: np.ndarray, learners: np.ndarray) -> None:
        if any(map(self._remembers, self.agents)):
            for table, learner in zip(tables.tolist(), learners.tolist(), strict=True):
                hand = self._tables.dealer.hand_at(table)
                for seat, mover in enumerate(self._lineups[table].tolist()):
                    if seat != learner and self._remembers(self.agents[mover]):
                        tell_end(self._listener(table, seat), hand, seat)

    def close(self) -> None:
        with closing([*self.agents, *self._listeners.values()]):
            self._listeners = {}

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

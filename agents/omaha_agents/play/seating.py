"""A copy of a bot for each seat, since any bot may remember, whether or not it says so.

The hands of a duplicate deal give each seat the same cards. So a copy that keeps to one seat never sees another's.
"""

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.bots.copying import fresh, is_stateless
from omaha_agents.bots.program import closing


def seat_copies(agent: Agent, players: int) -> list[Agent]:
    """Who plays for `agent` in each seat, seeded from `agent.rng`. A stateless one takes all the seats itself."""
    if is_stateless(agent):
        return [agent] * players
    return [fresh(agent, seed, seat) for seat, seed in enumerate(agent.rng.integers(2**31, size=players).tolist())]


class Seated(NamedTuple):
    bots: list[Agent]
    """Each comes once, so that it gets all its decisions in one batch."""
    places: np.ndarray
    """In `bots`, by agent and seat."""

    @classmethod
    def of(cls, copies: Sequence[Sequence[Agent]]) -> Self:
        """From who plays for each agent in each seat."""
        bots, places = list[Agent](), np.empty((len(copies), len(copies[0])), np.int64)
        for row, own in zip(places, copies, strict=True):
            distinct = own[:1] if own[0] is own[-1] else own
            row[:] = len(bots) + np.arange(len(distinct))
            bots += distinct
        return cls(bots, places)

    def places_of(self, seating: np.ndarray) -> np.ndarray:
        """From the agent in each seat of some hands, the bot there."""
        return self.places[seating, np.arange(self.places.shape[1])]


@contextlib.contextmanager
def seated(agents: Sequence[Agent], players: int) -> Iterator[Seated]:
    """The `seat_copies` of all these agents. Their programs start when first asked, and stop at the end."""
    table = Seated.of([seat_copies(agent, players) for agent in agents])
    with closing(table.bots):
        yield table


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

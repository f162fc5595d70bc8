"""A copy of a bot for each seat, since any bot may remember, whether or not it says so.

The hands of a duplicate deal give each seat the same cards. So a copy that keeps to one seat never sees another's.
"""

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.bots.custom import fresh, is_stateless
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

    def places_of(self, seating: np.ndarray) -> np.ndarray:
        """From the agent in each seat of some hands, the bot there."""
        return self.places[seating, np.arange(self.places.shape[1])]


@contextlib.contextmanager
def seated(agents: Sequence[Agent], players: int) -> Iterator[Seated]:
    """The `seat_copies` of all these agents. Their programs start when first asked, and stop at the end."""
    bots, places = list[Agent](), np.empty((len(agents), players), np.int64)
    for row, agent in zip(places, agents, strict=True):
        copies = seat_copies(agent, players)
        distinct = copies[:1] if copies[0] is agent else copies
        row[:] = len(bots) + np.arange(len(distinct))
        bots += distinct
    with closing(bots):
        yield Seated(bots, places)

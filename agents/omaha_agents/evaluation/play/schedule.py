"""Who sits where, and with which cards, in each hand of a match. All of it follows from the seed.

A *deal* is one hand for each agent. From hand to hand the agents move up a seat, so each has every seat once.
Hands are numbered from 0 here, and from 1 wherever people read them.
"""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import numpy as np

from omaha_env import ActionMenu, Hand, Rules, Step, Tables
from omaha_env.kernels import table_records

_RAW_CHUNK_HANDS, _DUPLICATE_CHUNK_HANDS = 4096, 2048
_CHUNK_MASK_CELLS = 200_000  # bounds memory when a menu has an action for every amount
_STREAMS = ("cards", "agents")


@dataclasses.dataclass(frozen=True)
class Schedule:
    rules: Rules
    menu: ActionMenu
    agents: int
    seed: int
    duplicate: bool
    """Whether the hands of a deal have the same cards."""
    reruns: bool
    """Whether hands are also played on from each street with other boards."""

    @property
    def chunk_hands(self) -> int:
        """The hands in a chunk, which is the unit of work. It depends on nothing that may differ between machines."""
        hands = _DUPLICATE_CHUNK_HANDS if self.duplicate else _RAW_CHUNK_HANDS
        return max(min(hands, _CHUNK_MASK_CELLS // self.menu.size) // self.agents, 1) * self.agents

    def chunks(self, hands: int) -> Iterator[range]:
        return (range(first, min(first + self.chunk_hands, hands)) for first in range(0, hands, self.chunk_hands))

    def seating(self, numbers: np.ndarray | int) -> np.ndarray:
        """The agent in each seat of these hands."""
        return (np.arange(self.rules.players) + np.asarray(numbers)[..., None]) % self.agents

    def by_agent(self, values: np.ndarray) -> np.ndarray:
        """Values by hand and seat, rearranged by deal, agent and seat."""
        agents, seats = np.arange(self.agents)[:, None], np.arange(self.rules.players)
        return values.reshape(-1, self.agents, *values.shape[1:])[:, (agents - seats) % self.agents, seats]

    def rng(self, stream: Literal["cards", "agents"], number: int) -> np.random.Generator:
        """A random stream of the chunk that holds hand `number`."""
        place = _STREAMS.index(stream), int(number) // self.chunk_hands
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=place))

    def deal(self, numbers: np.ndarray) -> tuple[Tables, Step]:
        """A table for each of these hands, which are of one chunk."""
        rng = self.rng("cards", numbers[0])
        keys = rng.integers(2**64, size=self.chunk_hands, dtype=np.uint64)
        buttons = rng.integers(self.rules.players, size=self.chunk_hands)
        places = numbers % self.chunk_hands
        deals = places // self.agents
        menu = {"exact": True} if self.menu.exact else {"pot_fractions": self.menu.pot_fractions}
        tables = Tables(self.rules, len(numbers), reward="chips", auto_reset=False, **menu)
        # Equal keys give equal cards, and dealing moves the button on.
        records = table_records(tables)
        records["key"], records["button"] = keys[deals if self.duplicate else places], buttons[deals] - 1
        return tables, tables.reset()

    def replay(self, played: Iterable[tuple[int, Sequence[int]]]) -> Iterator[Hand]:
        """The hands with these numbers, after these actions."""
        for _, group in itertools.groupby(played, lambda hand: hand[0] // self.chunk_hands):
            numbers, logs = zip(*group, strict=True)
            tables, _ = self.deal(np.array(numbers))
            for row, actions in enumerate(logs):
                hand = tables.deal_at(row)
                for action in actions:
                    self.menu.play(hand, action)
                yield hand

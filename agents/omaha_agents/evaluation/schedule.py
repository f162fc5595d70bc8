"""Who sits where, and with which cards, in each hand of a match. All of it follows from the seed.

A *deal* is one hand for each agent. From hand to hand the agents move up a seat, so each has every seat once.
A *session* is a run of deals, and so a run of hands for each of those seatings.
Hands are numbered from 0 here, and from 1 wherever people read them.
"""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from omaha_env import ActionMenu, Hand, Rules
from omaha_env.game.dealer import Dealer
from omaha_env.game.options import table_options

_RAW_CHUNK_HANDS, _DUPLICATE_CHUNK_HANDS = 4096, 2048
_CHUNK_MASK_CELLS = 200_000  # bounds memory when a menu has an action for every amount
_CHUNK_SEATINGS, _SESSION_CHUNK_HANDS = 16, 8192  # a bot with memory may be a process for each seating
_STREAMS = ("cards", "agents", "sessions")


class Log(NamedTuple):
    """What the seed does not tell of a hand."""

    number: int
    orders: Sequence[int]
    stacks: Sequence[int] | None = None
    """If they were carried over."""


@dataclasses.dataclass(frozen=True)
class Schedule:
    rules: Rules
    menu: ActionMenu
    """The largest of the agents' menus."""
    agents: int
    seed: int
    duplicate: bool
    """Whether the hands of a deal have the same cards."""
    reruns: bool
    """Whether hands are also played on from each street with other boards."""
    session_hands: int | None = None
    carry_stacks: bool = False
    forgiving: bool = False
    """Whether an illegal move counts as a check or fold."""
    keep_moves: bool = False
    """Whether some agent is shown a hand's moves."""

    @property
    def sample_deals(self) -> int:
        """The deals in one independent sample."""
        return self.session_hands or 1

    @property
    def chunk_hands(self) -> int:
        """The hands in a chunk, which is the unit of work. It depends on nothing that may differ between machines."""
        if self.session_hands:
            seatings = min(_CHUNK_SEATINGS, _SESSION_CHUNK_HANDS // self.session_hands)
            return max(seatings // self.agents, 1) * self.agents * self.session_hands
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

    def rng(self, stream: Literal["cards", "agents"], number: int, played: int = 0) -> np.random.Generator:
        """A random stream of the chunk that holds hand `number`. It is another for the rest of one partly `played`."""
        rest = (0, 0, played) if played else ()  # too long to be the key of a generator that it spawns
        place = _STREAMS.index(stream), int(number) // self.chunk_hands, *rest
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=place))

    def session_seeds(self, firsts: np.ndarray) -> np.ndarray | None:
        """For the bot in each seat of the sessions that begin with these hands, if the match has sessions."""
        if not self.session_hands:
            return None
        stream, seats = _STREAMS.index("sessions"), range(self.rules.players)
        keys = [(stream, first, seat) for first in firsts.tolist() for seat in seats]
        seeds = [np.random.SeedSequence(self.seed, spawn_key=key).generate_state(1) for key in keys]
        return np.reshape(seeds, (len(firsts), -1))

    def deal(self, numbers: np.ndarray, stacks: np.ndarray | None = None) -> Dealer:
        """A table for each of these hands, which are of one chunk. It pays chips."""
        keys, buttons = _chance(self, int(numbers[0]) // self.chunk_hands)
        places, rows = numbers % self.chunk_hands, np.arange(len(numbers))
        deals = places // self.agents
        dealer = Dealer(self.rules, len(numbers), _house(self.rules), self.keep_moves)
        # Equal keys give equal cards. Dealing moves the button on, as each hand of a session does.
        dealer.seed(rows, 0, 0)
        dealer.records["key"] = keys[deals if self.duplicate else places]
        moved = deals % self.sample_deals
        dealer.records["button"] = (buttons[deals - moved] + moved) % self.rules.players - 1
        dealer.deal(rows)
        if stacks is not None:
            dealer.restack(rows, stacks)
        return dealer

    def replay(self, logs: Iterable[Log]) -> Iterator[Hand]:
        for _, group in itertools.groupby(logs, lambda log: log.number // self.chunk_hands):
            numbers, orders, stacks = zip(*group, strict=True)
            dealer = self.deal(np.array(numbers), None if stacks[0] is None else np.array(stacks))
            yield from (dealer.hand_after(row, list(moves)) for row, moves in enumerate(orders))


@lru_cache(1)
def _chance(schedule: Schedule, chunk: int) -> tuple[np.ndarray, np.ndarray]:
    rng, hands = schedule.rng("cards", chunk * schedule.chunk_hands), schedule.chunk_hands
    return rng.integers(2**64, size=hands, dtype=np.uint64), rng.integers(schedule.rules.players, size=hands)


@lru_cache(1)
def _house(rules: Rules) -> np.ndarray:
    return table_options(rules)

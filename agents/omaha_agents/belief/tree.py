"""The public betting tree, in sequence form.

A seat's *sequence* is its own moves so far. Sequences are numbered by seat, and 0 is the empty one. A *strategy* is by
sequence and hand, and has the chance of the sequence's last move. A *plan* has the chance of all its moves.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from omaha_agents.belief.kernels.sequences import write_plan, write_shares
from omaha_agents.belief.states import Orders, PublicStates
from omaha_env import ActionMenu, Hand
from omaha_env.kernels import NOBODY

MAX_NODES = 20_000

Sequences = tuple[int, ...]
"""One for each seat."""
Branching = Callable[[PublicStates, list[Sequences]], Iterable[Sequence[int]]]
"""Given the decisions at one depth, the orders to follow at each. With none, the tree is cut off there."""


class Node(NamedTuple):
    """A decision."""

    seat: int
    orders: Orders
    rows: slice
    """The seat's sequences that these moves make."""
    sequences: Sequences
    """Those that lead here."""
    street: int


class Round(NamedTuple):
    """One seat's part in the betting of a street."""

    street: int
    spans: np.ndarray
    """Its share of the seat's `spans`."""
    rows: np.ndarray
    """The sequences that end in it."""


class BettingTree:
    """Every line from the one state of `root`. It has no cards, so it serves for any board and any ranges.

    >>> tree = BettingTree.of_menu(Hand("river-textbook", seed=0), ActionMenu("river-textbook", []))
    >>> tree.nodes[()].orders, tree.nodes[0, 12].orders
    ((0, 2, 12), (-1, 0))
    """

    def __init__(
        self, root: PublicStates, branching: Branching, most: int | None = None, seats: Sequence[int] = ()
    ) -> None:
        """With `seats`, only those are still in the hand, and a seat is known here by its place among them."""
        self.seats = list(seats or range(root.rules.players))
        self.root, self.nodes = root, dict[Orders, Node]()
        """The nodes are by their line from the root, with parents first."""
        self.sizes = [1] * len(self.seats)
        """How many sequences each seat has."""
        self.cuts = dict[Orders, Sequences]()
        """The decisions at which it was cut off."""
        finished, states, level = [], root, [(Orders(), (0,) * len(self.sizes))]
        while level:
            finished += [(states.live[row].bit_count(), *level[row]) for row in np.flatnonzero(states.actors == NOBODY)]
            if not len(acting := np.flatnonzero(states.actors != NOBODY)):
                break
            check_size(len(self.nodes) + len(acting), most)
            states, level = self._grow(states.take(acting), [level[row] for row in acting], branching)
        finished.sort(key=lambda leaf: leaf[0])
        self._finished_lines = [line for _, line, _ in finished]
        self.ends = np.array([ends for *_, ends in finished], np.int64).reshape(-1, len(self.sizes)).T.copy()
        """By seat and leaf: its sequence."""
        spans: list[list[tuple[int, int, int, int]]] = [[] for _ in self.sizes]
        for seat, _, rows, sequences, street in self.nodes.values():
            spans[seat].append((sequences[seat], rows.start, rows.stop, street))
        listed = [np.array(own, np.int64).reshape(-1, 4) for own in spans]
        self.rounds = list(map(_rounds, listed))
        """By seat, with the last street first."""
        self.spans = [own[:, :3].copy() for own in listed]
        """By seat, for compiled code: each node's parent sequence, and the first and the end of its own."""

    @classmethod
    def of_menu(cls, root: Hand, menu: ActionMenu, most: int | None = None) -> Self:
        """With every legal action."""
        return cls(PublicStates.of(root), lambda states, _: states.legal_orders(menu), most)

    def leaves(self) -> PublicStates:
        """Where the hand is over, with those that end in a fold first."""
        return self.root.following(self._finished_lines)

    def plan(self, seat: int, strategy: np.ndarray) -> np.ndarray:
        plan = np.empty_like(strategy)
        write_plan(self.spans[seat], strategy, plan)
        return plan

    def strategy(self, seat: int, plan: np.ndarray) -> np.ndarray:
        """The inverse of `plan`. A hand that never comes to a node makes all its moves alike."""
        strategy = np.ones_like(plan)
        write_shares(self.spans[seat], plan, np.empty_like(plan[0]), strategy)
        return strategy

    def _grow(
        self, states: PublicStates, level: list[tuple[Orders, Sequences]], branching: Branching
    ) -> tuple[PublicStates, list[tuple[Orders, Sequences]]]:
        """Add the decisions of one depth, and return all that they lead to."""
        parents, children = list[int](), list[tuple[Orders, Sequences]]()
        for row, orders in enumerate(branching(states, [sequences for _, sequences in level])):
            (line, sequences), seat = level[row], self.seats.index(states.actors[row])
            if not orders:
                self.cuts[line] = sequences
                continue
            first, self.sizes[seat] = self.sizes[seat], self.sizes[seat] + len(orders)
            self.nodes[line] = Node(
                seat, tuple(orders), slice(first, self.sizes[seat]), sequences, int(states.streets[row])
            )
            parents += [row] * len(orders)
            for own, order in enumerate(orders, first):
                children.append(((*line, order), (*sequences[:seat], own, *sequences[seat + 1 :])))
        last = np.array([line[-1] for line, _ in children], np.int64)
        return states.children(np.array(parents, np.int64), last), children


def _rounds(nodes: np.ndarray) -> list[Round]:
    streets = np.repeat(nodes[:, 3], nodes[:, 2] - nodes[:, 1])  # of each sequence but the empty one
    return [
        Round(street, nodes[nodes[:, 3] == street, :3].copy(), 1 + np.flatnonzero(streets == street))
        for street in sorted({*nodes[:, 3].tolist()}, reverse=True)
    ]


def check_size(nodes: int, most: int | None = None) -> None:
    if nodes > (most := most or MAX_NODES):
        raise ValueError(
            f"the betting from here has over {most:,} decisions, as small raises can follow each other: "
            "give the spot a bet_cap in [start], such as 2 for a bet and a raise, or shorter stacks"
        )

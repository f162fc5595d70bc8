"""The betting of a heads-up river as a tree. Its hands have the button on seat 1, so a seat is also a spot's place."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from omaha_agents.river.kernels.outcomes import OUTCOMES, PARTS, write_outcomes
from omaha_env import ActionMenu, Hand, Rules
from omaha_env.game.cards import HIDDEN
from omaha_env.game.dealer import Dealer
from omaha_env.kernels import hand_record

MAX_NODES = 20_000
_TABLE = np.zeros(1, np.int64)


class Node(NamedTuple):
    seat: int
    orders: tuple[int, ...]
    """Its moves, from the fold up."""
    first: int
    """The row of the first among the seat's sequences."""
    sequences: tuple[int, int]
    """The row of each seat's moves so far."""


class Tree:
    """`nodes` is by the line of orders from `root`, with parents first. `choices` gives the moves in a hand."""

    def __init__(self, root: Hand, choices: Callable[[Hand], Sequence[int]], most: int | None = None) -> None:
        self.root, self.nodes, self.rows = root, dict[tuple[int, ...], Node](), [1, 1]
        finished, waiting = [], [(root, tuple[int, ...](), (0, 0))]
        for hand, line, sequences in waiting:  # which grows
            if (seat := hand.actor) is None:
                finished.append((len(hand.live), sequences, outcomes_of(hand)))
                continue
            check_size(len(self.nodes), most)
            node = self.nodes[line] = Node(seat, tuple(choices(hand)), self.rows[seat], sequences)
            self.rows[seat] += len(node.orders)
            for row, order in enumerate(node.orders, node.first):
                reached = (sequences[0], row) if seat else (row, sequences[1])
                waiting.append((hand.copy()._play_orders([order]), (*line, order), reached))
        live, ends, payoffs = zip(*sorted(finished, key=lambda end: end[0]), strict=True)
        self.folds = live.count(1)
        """How many of the finished lines end in a fold. They come first."""
        self.ends = np.array(ends).T.copy()
        """By seat and finished line: its sequence."""
        self.payoffs = np.array(payoffs).swapaxes(0, 1).copy()
        """By seat, finished line, part and outcome."""
        self.spans = [self._spans(seat) for seat in range(2)]
        """By seat: its nodes as the kernels take them."""

    def _spans(self, seat: int) -> np.ndarray:
        own = [node for node in self.nodes.values() if node.seat == seat]
        spans = [(node.sequences[seat], node.first, node.first + len(node.orders)) for node in own]
        return np.array(spans, np.int64).reshape(-1, 3)


def outcomes_of(hand: Hand) -> np.ndarray:
    outcomes = np.empty((2, len(PARTS), len(OUTCOMES)))
    write_outcomes(hand_record(hand), outcomes)
    return outcomes


def menu_orders(menu: ActionMenu, hand: Hand) -> list[int]:
    legal = np.flatnonzero(menu.mask(hand))
    return Dealer.of(hand).orders(menu, _TABLE)[0, legal].tolist()


def check_size(nodes: int, most: int | None = None) -> None:
    if nodes >= (most := most or MAX_NODES):
        raise ValueError(
            f"the betting of this river has over {most:,} decisions, as small raises can follow each other: "
            "give the spot a bet_cap in [start], such as 2 for a bet and a raise, or shorter stacks"
        )


def why_not_a_river(rules: Rules) -> str | None:
    """What keeps a game from having exact answers, if anything."""
    if not rules.start:
        return "this game is no spot"
    if rules.players != 2:
        return f"this spot has {rules.players} players"
    if (street := Hand(rules).street) != "river":
        return f"this spot starts {'before the flop' if street == 'preflop' else f'on the {street}'}"
    return "this spot's board has random cards" if HIDDEN in (rules.start.board or HIDDEN) else None


def river_of(rules: Rules) -> Hand:
    """A hand at the spot's start."""
    if cause := why_not_a_river(rules):
        raise ValueError(f"exact answers are for heads-up spots on one river, such as river-textbook, and {cause}")
    return Hand(rules)

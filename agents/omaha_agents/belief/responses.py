"""Exact values against an agent on the river, from its answer for every hand at every decision."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from omaha_agents.belief.readers import MoveChances
from omaha_agents.belief.showdowns import ExactShowdowns
from omaha_agents.belief.states import PublicStates
from omaha_agents.belief.traversal import Traversal
from omaha_agents.belief.tree import BettingTree, Sequences
from omaha_env import ActionMenu

MOST_CELLS = 2**22
"""Sequences times hands in one tree. There it is cut off, and what follows each cut is a tree of its own."""


class AgainstAgent:
    """The trees follow only the moves that the agent makes, so those may be of any amount.

    `ask` is a `StrategyReader.moves`. `count` is told of each decision. `weights` are by seat and hand, at the root.
    """

    def __init__(
        self,
        ask: Callable[[PublicStates, Sequence[np.ndarray]], Iterator[MoveChances]],
        showdowns: ExactShowdowns,
        count: Callable[[], object] = lambda: None,
    ) -> None:
        self._ask, self._showdowns, self._count = ask, showdowns, count

    def best_response(self, root: PublicStates, weights: list[np.ndarray], seat: int, menu: ActionMenu) -> np.ndarray:
        """The counterfactual value of each of the seat's hands, if it plays its best and the agent has the others."""
        traversal, plans = self._follow(root, weights, {seat: menu})
        values = traversal.leaf_values(seat, plans, weights)
        for state, reaches, sequences in _cuts(traversal.tree, plans, weights):
            values[sequences[seat]] += self.best_response(state, reaches, seat, menu)
        return traversal.best_values(seat, values)[0]

    def self_play(self, root: PublicStates, weights: list[np.ndarray]) -> np.ndarray:
        """Each seat's chips if the agent has them all, summed over the deals."""
        traversal, plans = self._follow(root, weights, {})
        values = [(traversal.leaf_values(seat, plans, weights) * own).sum(axis=0) for seat, own in enumerate(plans)]
        later = (self.self_play(state, reaches) for state, reaches, _ in _cuts(traversal.tree, plans, weights))
        return sum(later, np.array(list(map(np.dot, weights, values))))

    def _follow(
        self, root: PublicStates, weights: list[np.ndarray], menus: dict[int, ActionMenu]
    ) -> tuple[Traversal, list[np.ndarray]]:
        """The tree and the plans. A seat with a menu makes all of its moves with every hand."""
        plans, holdings = [[np.ones(len(own))] for own in weights], [own.holdings for own in self._showdowns.ranges]

        def branching(states: PublicStates, sequences: list[Sequences]) -> Iterator[list[int]]:
            seats, legal = states.actors.tolist(), {seat: states.legal_orders(menu) for seat, menu in menus.items()}
            before = [plans[seat][own[seat]] for seat, own in zip(seats, sequences, strict=True)]
            asked = {row: before[row] * weights[seat] > 0 for row, seat in enumerate(seats) if seat not in menus}
            held = [holdings[seats[row]] if come.all() else holdings[seats[row]][come] for row, come in asked.items()]
            answers = self._ask(states.take(np.array(list(asked), np.int64)), held)
            for row, seat in enumerate(seats):
                if any(sequences[row]) and sum(len(own) * len(own[0]) for own in plans) > MOST_CELLS:
                    yield []
                    continue
                self._count()
                if seat in menus:
                    after = dict.fromkeys(legal[seat][row], before[row])
                else:
                    made = (pair for pair in next(answers).items() if pair[1].any())
                    after = {order: _narrowed(before[row], asked[row], chances) for order, chances in made}
                plans[seat] += after.values()
                yield list(after)

        return Traversal(BettingTree(root, branching), self._showdowns), [np.array(own) for own in plans]


def _narrowed(plan: np.ndarray, members: np.ndarray, chances: np.ndarray) -> np.ndarray:
    narrowed = np.zeros_like(plan)
    narrowed[members] = plan[members] * chances
    return narrowed


def _cuts(
    tree: BettingTree, plans: list[np.ndarray], weights: list[np.ndarray]
) -> Iterator[tuple[PublicStates, list[np.ndarray], Sequences]]:
    for line, sequences in tree.cuts.items():
        reaches = [plan[row] * own for plan, row, own in zip(plans, sequences, weights, strict=True)]
        yield tree.root.following([line]), reaches, sequences

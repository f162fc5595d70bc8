"""Exact values against an agent in a spot, from its answer for every hand at every decision."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from omaha_agents.belief.readers import MoveChances
from omaha_agents.belief.runouts import Runouts, runouts_of
from omaha_agents.belief.showdowns import ExactShowdowns
from omaha_agents.belief.states import PublicStates
from omaha_agents.belief.traversal import Traversal
from omaha_agents.belief.tree import BettingTree, Sequences
from omaha_env import ActionMenu
from omaha_env.kernels import CALL_ORDER

MOST_CELLS = 2**22
"""Sequences times hands in one tree. There it is cut off, and what follows each cut is a tree of its own."""
_QUESTIONS_AT_ONCE, _EVERY = 4096, slice(None)


class _Question(NamedTuple):
    runout: int
    """The first that shows its board."""
    members: np.ndarray | slice
    holdings: np.ndarray


class AgainstAgent:
    """The trees follow only the moves that the agent makes, so those may be of any amount.

    `ask` is a `StrategyReader.moves`. `count` is told of each decision. `weights` are by seat and column, at the root.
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
        plans, runouts = [[np.ones(len(own))] for own in weights], runouts_of(root.rules)
        holdings = [own.holdings[: len(own.holdings) // len(runouts)] for own in self._showdowns.ranges]

        def branching(states: PublicStates, sequences: list[Sequences]) -> Iterator[list[int]]:
            seats, legal = states.actors.tolist(), {seat: states.legal_orders(menu) for seat, menu in menus.items()}
            before = [plans[seat][own[seat]] for seat, own in zip(seats, sequences, strict=True)]
            asked = {row: before[row] * weights[seat] > 0 for row, seat in enumerate(seats) if seat not in menus}
            answers = self._answers(states, asked, holdings, runouts)
            for row, seat in enumerate(seats):
                if any(sequences[row]) and sum(len(own) * len(own[0]) for own in plans) > MOST_CELLS:
                    yield []
                    continue
                self._count()
                if seat in menus:
                    after = dict.fromkeys(legal[seat][row], before[row])
                else:
                    after = {order: before[row] * chances for order, chances in next(answers).items()}
                plans[seat] += after.values()
                yield list(after)

        return Traversal(BettingTree(root, branching), self._showdowns), [np.array(own) for own in plans]

    def _answers(
        self, states: PublicStates, asked: dict[int, np.ndarray], holdings: list[np.ndarray], runouts: Runouts
    ) -> Iterator[MoveChances]:
        """The moves that the agent makes in each state of `asked`, by column. It is asked once for each board shown."""
        rows, at_once = list(asked), max(_QUESTIONS_AT_ONCE // len(runouts), 1)
        for first in range(0, len(rows), at_once):
            questions = {
                row: _questions(holdings[states.actors[row]], asked[row], states.streets[row], runouts)
                for row in rows[first : first + at_once]
            }
            pairs = [(row, each.runout) for row, own in questions.items() for each in own]
            places, boards = np.array(pairs, np.int64).reshape(-1, 2).T
            held = [each.holdings for own in questions.values() for each in own]
            answers = self._ask(states.take(places).showing(runouts.boards[boards]), held)
            for row, own in questions.items():
                moves = defaultdict[int, np.ndarray](partial(np.zeros, len(asked[row])))
                for runout, members, _ in own:
                    showing = slice(runout, runout + runouts.alike[states.streets[row]])
                    for order, chances in next(answers).items():
                        if chances.any():
                            moves[order].reshape(len(runouts), -1)[showing, members] = chances
                yield dict(sorted(moves.items())) or {CALL_ORDER: moves[CALL_ORDER]}  # the board may bar all its hands


def _questions(holdings: np.ndarray, come: np.ndarray, street: int, runouts: Runouts) -> list[_Question]:
    """For each board that a street can show, the hands that `come` to a decision there."""
    firsts = np.arange(0, len(runouts), runouts.alike[street])
    wanted = come.reshape(len(runouts), -1)[firsts] & (holdings & runouts.shown[street][firsts, None] == 0)
    return [
        _Question(runout, _EVERY, holdings) if members.all() else _Question(runout, members, holdings[members])
        for runout, members in zip(firsts.tolist(), wanted, strict=True)
        if members.any()
    ]


def _cuts(
    tree: BettingTree, plans: list[np.ndarray], weights: list[np.ndarray]
) -> Iterator[tuple[PublicStates, list[np.ndarray], Sequences]]:
    for line, sequences in tree.cuts.items():
        reaches = [plan[row] * own for plan, row, own in zip(plans, sequences, weights, strict=True)]
        yield tree.root.following([line]), reaches, sequences

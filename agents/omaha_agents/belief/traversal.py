"""Values passed up a betting tree, for all of a seat's hands at once."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from omaha_agents.belief.kernels.sequences import gather
from omaha_agents.belief.runouts import runouts_of
from omaha_agents.belief.showdowns import Showdowns
from omaha_agents.belief.tree import BettingTree
from omaha_env.kernels import RIVER

Pool = Callable[[int, np.ndarray, np.ndarray], None]
"""As `Runouts.pool`."""
Locked = Mapping[tuple[int, int], tuple[np.ndarray, np.ndarray]]
"""By a node's seat and first sequence: which hands must play as told there, and their chances by move and hand."""


class Traversal:
    """Its values are counterfactual: chips, summed over the other seats' hands by how likely those are to get there.

    Before the river its "hands" are columns, as a spot's `Runouts` have them. By default it is those that `pool` them.
    """

    def __init__(self, tree: BettingTree, showdowns: Showdowns, pool: Pool | None = None) -> None:
        self.tree, self._showdowns, self._payoffs = tree, showdowns, showdowns.payoffs(tree.leaves())
        self._ends, self._pool = list(tree.ends), pool

    def leaf_values(
        self, seat: int, plans: Sequence[np.ndarray], weights: Sequence[np.ndarray], out: np.ndarray | None = None
    ) -> np.ndarray:
        """By sequence and hand: the value of the leaves that the seat comes to with no further move.

        `plans` and the hands' `weights` at the root are by seat, and the seat's own do not count.
        """
        reaches = []
        for other, ends in enumerate(self._ends):
            if other != seat:
                reach = plans[other].take(ends, axis=0)
                reaches.append(reach := reach.astype(np.result_type(reach, weights[other]), copy=False))
                reach *= weights[other]
        out = np.empty((self.tree.sizes[seat], len(weights[seat]))) if out is None else out
        gather(self._showdowns.values(seat, reaches, self._payoffs[seat]), self._ends[seat], out)
        return out

    def best_values(self, seat: int, values: np.ndarray, locked: Locked | None = None) -> np.ndarray:
        """Turn `leaf_values` into each sequence's value with the best play from there on. Row 0 is the root's."""
        for spans in self.upwards(seat, values):
            for parent, first, end in spans[::-1].tolist():
                best = values[first:end].max(axis=0)
                if locked and (seat, first) in locked:
                    columns, chances = locked[seat, first]
                    np.copyto(best, (values[first:end] * chances).sum(axis=0), where=columns)
                values[parent] += best
        return values

    def upwards(self, seat: int, values: np.ndarray) -> Iterator[np.ndarray]:
        """The seat's spans for each street from the last, once its `values` there tell nothing of the cards to come."""
        for street, spans, rows in self.tree.rounds[seat]:
            if street < RIVER:
                (self._pool or runouts_of(self.tree.root.rules).pool)(street, values, rows)
            yield spans

    def pool(self, seat: int, strategy: np.ndarray) -> None:
        """Make a strategy blind to the cards to come."""
        list(self.upwards(seat, strategy))

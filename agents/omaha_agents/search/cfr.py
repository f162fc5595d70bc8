"""Discounted counterfactual regret minimisation (Brown and Sandholm, 2019), over all hands at once."""

from collections.abc import Mapping

import numpy as np

from omaha_agents.belief.kernels.sequences import write_plan, write_shares
from omaha_agents.belief.showdowns import Showdowns
from omaha_agents.belief.traversal import Locked, Pool, Traversal
from omaha_agents.belief.tree import BettingTree
from omaha_agents.search.kernels import add_regrets

# The paper's settings: how slowly positive regrets fade, what stays of negative ones, and how late strategies count.
_POSITIVE_POWER, _NEGATIVE_KEPT, _AVERAGING_POWER = 1.5, 0.5, 2


class Cfr:
    """Its arrays are by seat, and then by sequence and hand. What is `locked` binds the best play too."""

    def __init__(
        self, tree: BettingTree, showdowns: Showdowns, pool: Pool | None = None, locked: Locked | None = None
    ) -> None:
        self._locked = locked or {}
        self.tree, self.iterations, self._seats = tree, 0, range(len(tree.sizes))
        self._traversal, self._showdowns = Traversal(tree, showdowns, pool), showdowns
        self._weights = [(weights / weights.sum()).astype(np.float32) for weights in showdowns.weights]
        shapes = [(rows, len(weights)) for rows, weights in zip(tree.sizes, self._weights, strict=True)]
        self._regrets, self._sums, self._strategies, self._plans, self._values = (
            [np.zeros(shape, np.float32) for shape in shapes] for _ in range(5)
        )
        self._scratch = [np.empty_like(weights) for weights in self._weights]
        for seat in self._seats:
            self._follow_regrets(seat)

    def iterate(self, count: int) -> None:
        for _ in range(count):
            self.iterations += 1
            faded = self.iterations**_POSITIVE_POWER
            kept = np.array([_NEGATIVE_KEPT, faded / (faded + 1)], np.float32)
            for seat in self._seats:
                values = self._traversal.leaf_values(seat, self._plans, self._weights, self._values[seat])
                for spans in self._traversal.upwards(seat, values):
                    add_regrets(spans, self._strategies[seat], values, kept, self._scratch[seat], self._regrets[seat])
                self._follow_regrets(seat)
                self._sums[seat] *= (1 - 1 / self.iterations) ** _AVERAGING_POWER
                self._sums[seat] += self._plans[seat]

    def strategy(self, seat: int) -> np.ndarray:
        """The chance of each sequence's last move, averaged over the iterations. This is what converges."""
        # A hand that never gets to a node has no average there, and takes what its regrets say.
        return self.tree.strategy(seat, self._sums[seat] + 1e-12 * self._strategies[seat])

    def best_response(self, seat: int) -> float:
        """What the best play wins against the others' `strategy`, summed over the deals."""
        values = self._traversal.leaf_values(seat, self._average_plans(), self._showdowns.weights)
        return float(self._showdowns.weights[seat] @ self._traversal.best_values(seat, values, self._locked)[0])

    def value(self, seat: int) -> float:
        """Likewise for the seat's own `strategy`."""
        values = self._traversal.leaf_values(seat, plans := self._average_plans(), self._showdowns.weights)
        return float(self._showdowns.weights[seat] @ (values * plans[seat]).sum(axis=0))

    def exploitability(self) -> float:
        """What the best play gains over `strategy`, as a mean of the seats. Without rake their values cancel."""
        own = sum(map(self.value, self._seats)) if self.tree.root.rules.rake else 0.0
        return (sum(map(self.best_response, self._seats)) - own) / len(self._seats)

    def state(self) -> dict[str, np.ndarray]:
        kept = {"regrets": self._regrets, "sums": self._sums}
        return {f"{name}/{seat}": arrays[seat] for name, arrays in kept.items() for seat in self._seats}

    def restore(self, state: Mapping[str, np.ndarray], iterations: int) -> None:
        for name, array in self.state().items():
            array[:] = state[name].reshape(array.shape)
        self.iterations = iterations
        for seat in self._seats:
            self._follow_regrets(seat)

    def _average_plans(self) -> list[np.ndarray]:
        return [self.tree.plan(seat, self.strategy(seat)) for seat in self._seats]

    def _follow_regrets(self, seat: int) -> None:
        write_shares(self.tree.spans[seat], self._regrets[seat], self._scratch[seat], self._strategies[seat])
        self._traversal.pool(seat, self._strategies[seat])  # or rounding could let the run-outs drift apart
        for (own, first), (columns, chances) in self._locked.items():
            if own == seat:
                np.copyto(self._strategies[seat][first : first + len(chances)], chances, where=columns)
        write_plan(self.tree.spans[seat], self._strategies[seat], self._plans[seat])

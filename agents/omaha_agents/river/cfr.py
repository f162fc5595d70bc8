"""Discounted counterfactual regret minimisation (Brown and Sandholm, 2019), over all hands at once."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np

from omaha_agents.river.kernels.regrets import add_regrets, gather, write_plan, write_shares
from omaha_agents.river.tree import Tree

# The paper's settings: how slowly positive regrets fade, what stays of negative ones, and how late strategies count.
_POSITIVE_POWER, _NEGATIVE_KEPT, _AVERAGING_POWER = 1.5, 0.5, 2


class Meetings(Protocol):
    """How the two seats' hands meet."""

    weights: list[np.ndarray]
    """By seat and hand."""

    def values(self, seat: int, reaches: np.ndarray, payoffs: np.ndarray) -> np.ndarray: ...


class Cfr:
    """Its arrays are by seat, and then by sequence and hand."""

    def __init__(self, tree: Tree, meetings: Meetings) -> None:
        self.tree, self.iterations, self._meetings = tree, 0, meetings
        self._weights = [(weights / weights.sum()).astype(np.float32) for weights in meetings.weights]
        shapes = [(rows, len(weights)) for rows, weights in zip(tree.rows, self._weights, strict=True)]
        self._regrets, self._sums, self._strategies, self._plans, self._values = (
            [np.zeros(shape, np.float32) for shape in shapes] for _ in range(5)
        )
        self._scratch = [np.empty_like(weights) for weights in self._weights]
        for seat in range(2):
            self._follow_regrets(seat)

    def iterate(self, count: int) -> None:
        for _ in range(count):
            self.iterations += 1
            faded = self.iterations**_POSITIVE_POWER
            kept = np.array([_NEGATIVE_KEPT, faded / (faded + 1)], np.float32)
            for seat, spans in enumerate(self.tree.spans):
                values = self._values[seat]
                self._write_values(seat, self._plans[1 - seat], self._weights[1 - seat], values)
                add_regrets(spans, self._strategies[seat], values, kept, self._scratch[seat], self._regrets[seat])
                self._follow_regrets(seat)
                self._sums[seat] *= (1 - 1 / self.iterations) ** _AVERAGING_POWER
                self._sums[seat] += self._plans[seat]

    def strategy(self, seat: int) -> np.ndarray:
        """The chance of each sequence's last move, averaged over the iterations. This is what converges."""
        strategy = np.ones_like(self._sums[seat])
        # A hand that never gets to a node has no average there, and takes what its regrets say.
        write_shares(
            self.tree.spans[seat], self._sums[seat] + 1e-12 * self._strategies[seat], self._scratch[seat], strategy
        )
        return strategy

    def best_response(self, seat: int) -> float:
        """What the best play wins against the other seat's `strategy`, summed over the pairs of hands."""
        values = self._against_strategy(seat)
        for parent, first, end in self.tree.spans[seat][::-1].tolist():
            values[parent] += values[first:end].max(axis=0)
        return float(self._meetings.weights[seat] @ values[0])

    def value(self, seat: int) -> float:
        """Likewise for the seat's own `strategy`."""
        values = self._against_strategy(seat) * plan_of(self.tree, seat, self.strategy(seat))
        return float(self._meetings.weights[seat] @ values.sum(axis=0))

    def exploitability(self) -> float:
        """What the best play gains over `strategy`, as a mean of the seats. Without rake their values cancel."""
        own = self.value(0) + self.value(1) if self.tree.root.rules.rake else 0.0
        return (self.best_response(0) + self.best_response(1) - own) / 2

    def state(self) -> dict[str, np.ndarray]:
        return {f"{name}/{seat}": arrays[seat] for name, arrays in self._kept().items() for seat in range(2)}

    def restore(self, state: Mapping[str, np.ndarray], iterations: int) -> None:
        for name, array in self.state().items():
            array[:] = state[name].reshape(array.shape)
        self.iterations = iterations
        for seat in range(2):
            self._follow_regrets(seat)

    def _kept(self) -> dict[str, Sequence[np.ndarray]]:
        return {"regrets": self._regrets, "sums": self._sums}

    def _against_strategy(self, seat: int) -> np.ndarray:
        """By sequence and hand: what the lines that end there pay."""
        other, values = 1 - seat, np.empty(self._values[seat].shape)
        plan = plan_of(self.tree, other, self.strategy(other)).astype(float)
        self._write_values(seat, plan, self._meetings.weights[other], values)
        return values

    def _follow_regrets(self, seat: int) -> None:
        write_shares(self.tree.spans[seat], self._regrets[seat], self._scratch[seat], self._strategies[seat])
        write_plan(self.tree.spans[seat], self._strategies[seat], self._plans[seat])

    def _write_values(self, seat: int, other_plan: np.ndarray, other_weights: np.ndarray, out: np.ndarray) -> None:
        reaches = other_plan[self.tree.ends[1 - seat]]
        reaches *= other_weights
        gather(self._meetings.values(seat, reaches, self.tree.payoffs[seat]), self.tree.ends[seat], out)


def plan_of(tree: Tree, seat: int, strategy: np.ndarray) -> np.ndarray:
    plan = np.empty_like(strategy)
    write_plan(tree.spans[seat], strategy, plan)
    return plan

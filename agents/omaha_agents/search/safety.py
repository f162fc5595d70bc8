"""CFR for one seat of a subgame, which leaves no opposing hand more than it could win from the policy beneath.

An opponent chooses its range, by how it plays earlier. So, as in Burch, Johanson and Bowling (2014), each of its hands
has a *claim*: what its best play would take from the policy. A hand that wins more than that gains weight.
"""

from typing import NamedTuple

import numpy as np

from omaha_agents.belief.tree import BettingTree, Node
from omaha_agents.search.cfr import Cfr
from omaha_agents.search.groups import StrengthGroups
from omaha_agents.search.model import GroupShowdowns, Model
from omaha_env.game.moves import TURN
from omaha_env.kernels import CALL_ORDER

# As shares of the pot. It aims below each claim, since an average over the iterations comes only near its aim.
_MARGIN, _MOST_STEP = 0.003, 0.05
_LISTED_TOLERANCE, _SAMPLED_TOLERANCE = 0.001, 0.01  # a sample's claims are no surer than that
_PRESSURE = 15  # the weight that a group gains in an iteration, in even shares, for an excess of one pot
_TREMBLE = 0.01  # of a sampled opponent's moves are random. Or all bluff-catchers are alike, and good ones fold too
_SETTLING = 8  # iterations, before which the values say little


class Improvement(NamedTuple):
    tree: BettingTree
    trust: float
    """The part of the seat's play that follows `strategy`. The rest follows the policy."""
    strategy: np.ndarray
    ranges: list[np.ndarray]
    """By seat, sequence and column: the weight that comes there, with both parts and with the doubts."""
    worths: np.ndarray
    """By the opponent's sequence and column: what its best play wins from there, summed over the seat's range."""

    def share(self, seat: int, node: Node) -> float:
        """Of the seat's range, that comes to the node."""
        return float(self.ranges[seat][node.sequences[seat]].sum() / self.ranges[seat][0].sum())

    def compact(self, columns: int) -> "Improvement":
        """A small copy of the first columns, to be kept."""
        worths, *ranges = (each[:, :columns].copy() for each in (self.worths, *self.ranges))
        return self._replace(strategy=self.strategy[:, :columns].astype(np.float16), ranges=ranges, worths=worths)


class Resolver(Cfr):
    """`seat` is the searcher's place among the two."""

    def __init__(self, tree: BettingTree, model: Model, weights: list[np.ndarray], seat: int) -> None:
        self._seat, self._other, self._rivers = seat, 1 - seat, len(model.sample.rivers)
        self._claims: np.ndarray | None = None
        self._beneath, self._trust = np.zeros(0), 1.0
        even = tree.strategy(self._other, np.ones((tree.sizes[self._other], 1), np.float32))
        self._trembles = None if model.sample.is_listed else _TREMBLE * even
        super().__init__(tree, showdowns := GroupShowdowns(model, [own / own.sum() for own in weights]), model.pool)
        self._believed, self._is_possible = self._weights[self._other], model.weights[self._other] > 0
        self._pots = np.maximum(showdowns.met(self._other), 1e-9) * tree.root.dealer.records["pot"][0] / self._rivers
        self._doubts = np.zeros(len(self._believed))
        self._tolerance = _LISTED_TOLERANCE if model.sample.is_listed else _SAMPLED_TOLERANCE
        self._is_ranked = isinstance(model.groups, StrengthGroups) and not model.groups.low.any()

    def strategy(self, seat: int) -> np.ndarray:
        """Against a raise no hand folds more than a worse one, as so rare a line leaves their order to chance."""
        strategy = super().strategy(seat)
        if seat == self._seat and self._is_ranked:
            reaches = self.tree.plan(seat, strategy) * self._weights[seat]
            earlier = self.tree.root.raises_on(self.tree.root.streets)[0]
            for line, node in self.tree.nodes.items():
                if node.seat == seat and earlier + sum(order > CALL_ORDER for order in line) > 1:
                    order_folds(strategy[node.rows], reaches[node.sequences[seat]])
        return strategy

    def complete(self, strategy: np.ndarray, spans: np.ndarray, iterations: int) -> np.ndarray:
        """The seat's plan if it keeps to `strategy` at these nodes, and solves the rest."""
        every_hand = np.array(True)
        self._locked = {(self._seat, first): (every_hand, strategy[first:end]) for _, first, end in spans.tolist()}
        self._follow_regrets(self._seat)
        self.iterate(iterations)
        self._locked, self.iterations = {}, 0
        return self._average_plans()[self._seat]

    def solve(self, iterations: int, claims: np.ndarray | None = None) -> Improvement:
        """With no `claims`, for an opponent whose range is certain."""
        self._claims = claims
        self.iterate(iterations)
        return self._improvement(1.0, self.strategy(self._seat), self._average_plans())

    def improve(self, beneath: np.ndarray, trust: float, iterations: int) -> Improvement:
        """Solve for the part `trust` of the seat's play, while the rest follows the plan `beneath`.

        The result is then checked, and trusted only as far as it leaves no hand above its claim.
        """
        self._beneath, self._trust, self._claims = beneath, trust, self._worths(beneath)[0]
        self._follow_regrets(self._seat)
        self.iterate(iterations)
        plans = self._average_plans()
        change = plans[self._seat] - beneath
        strategy = self.tree.strategy(self._seat, beneath + change / trust)
        for part in (1, 0.75, 0.5, 0.25, 0):
            plans[self._seat] = beneath + part * change
            found = self._improvement(part * trust, strategy, plans)
            if self._excess(found.worths[0]).max() <= self._tolerance:
                break
        return found

    def _improvement(self, trust: float, strategy: np.ndarray, plans: list[np.ndarray]) -> Improvement:
        ranges = [plan * own for plan, own in zip(plans, self._weights, strict=True)]
        return Improvement(self.tree, trust, strategy, ranges, self._worths(plans[self._seat]))

    def _worths(self, plan: np.ndarray) -> np.ndarray:
        values = np.empty_like(self._values[self._other])
        self._traversal.leaf_values(self._other, [plan, plan], self._weights, values)
        return self._traversal.best_values(self._other, values)

    def _excess(self, values: np.ndarray) -> np.ndarray:
        """By column, as a share of the pot. On the river the opponent can choose its cards, so each has its claim."""
        excess = (values - self._claims).reshape(self._rivers, -1) / self._pots
        if self.tree.root.streets[0] == TURN:
            excess[:] = excess.mean(axis=0)
        return np.where(self._is_possible, excess.ravel(), -np.inf)

    def _follow_regrets(self, seat: int) -> None:
        super()._follow_regrets(seat)
        if seat == self._other and self._trembles is not None:
            self._plans[seat] = self.tree.plan(seat, (1 - _TREMBLE) * self._strategies[seat] + self._trembles)
        if seat == self._seat and self._trust < 1:
            self._plans[seat] *= self._trust
            self._plans[seat] += (1 - self._trust) * self._beneath
        elif seat == self._other and self._claims is not None and self.iterations > _SETTLING:
            steps = (self._excess(self._values[seat][0]) + _MARGIN).clip(-_MOST_STEP, _MOST_STEP)
            self._doubts = (self._doubts + _PRESSURE * steps).clip(0)
            self._weights[seat] = self._believed + (self._doubts / self._is_possible.sum()).astype(np.float32)


def order_folds(chances: np.ndarray, reach: np.ndarray) -> None:
    """In place, by move and group, with the weakest group first. As much of the range folds as before.

    Neighbours that are out of order come to fold alike. A sharp edge would let a bluffer block the few hands that call.
    """
    from scipy.optimize import isotonic_regression  # slow to import, and most agents have no use for it

    passive = chances[:2].sum(axis=0, dtype=float) + 1e-30
    folding = isotonic_regression(chances[0] / passive, weights=(reach + 1e-20) * passive, increasing=False).x
    chances[:2] = passive * [folding, 1 - folding]

"""A solved spot as a policy: a table of each hand's chances at each decision."""

import dataclasses
from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from omaha_agents.belief.cards import canonical
from omaha_agents.belief.lines import Orders
from omaha_agents.belief.ranges import RankedRange
from omaha_agents.belief.spots import river_of
from omaha_agents.belief.tree import BettingTree, Node
from omaha_agents.policies.stored import Player, StoredPolicy
from omaha_agents.search.observations import probabilities_from
from omaha_agents.translation import nearest
from omaha_env import ActionMenu, Hand, Layout, Rules
from omaha_env.forks import cached_property
from omaha_env.game.opening import opening_of, opening_orders
from omaha_env.kernels import CALL_ORDER, CARDS


@dataclasses.dataclass(frozen=True, eq=False)
class SpotPolicy(StoredPolicy):
    """A bet that its menu lacks counts as the nearest one, and so does a hand outside its range, by strength."""

    KIND: ClassVar = "spot policy"
    FORMAT: ClassVar = 1

    substitutes: np.ndarray = dataclasses.field(repr=False)
    """For each card, the set of those that can take its place."""
    holdings: tuple[np.ndarray, ...] = dataclasses.field(repr=False)
    """By seat: the canonical hands, in rising order."""
    strategies: tuple[np.ndarray, ...] = dataclasses.field(repr=False)
    """By seat, sequence and canonical hand."""

    @property
    def game(self) -> str:
        return f"one spot of {self.rules.name}"

    @cached_property
    def tree(self) -> BettingTree:
        return BettingTree.of_menu(river_of(self.rules), self.menu)

    def differences(self, rules: Rules) -> list[str]:
        """The ranges and the rake may differ, to show how it fares with others."""
        found = {name: pair for name, pair in self.rules.differences(rules).items() if name not in ("rake", "rake_cap")}
        if "start" in found and rules.start and not found.keys() - {"start"}:
            ours, theirs = opening_of(self.rules), opening_of(rules)
            found = {} if (ours.orders, ours.known) == (theirs.orders, theirs.known) else found
        return [
            "it starts elsewhere" if name == "start" else f"{name} is {theirs}, not {ours}"
            for name, (ours, theirs) in found.items()
        ]

    def layout(self, rules: Rules) -> Layout:
        return Layout(rules, features=False)

    def player(self, rules: Rules) -> Player:
        return partial(self._probabilities, self.layout(rules))

    def _columns(self, seat: int, holdings: np.ndarray) -> np.ndarray:
        """Where these hands are in a seat's strategy."""
        known, wanted = self.holdings[seat], canonical(holdings, self.substitutes)
        columns = np.minimum(known.searchsorted(wanted), len(known) - 1)
        if (strangers := known[columns] != wanted).any():
            ours, theirs = self._strengths(known), self._strengths(holdings[strangers])
            order = np.argsort(ours, kind="stable")
            columns[strangers] = order[np.maximum(ours[order].searchsorted(theirs, "right") - 1, 0)]
        return columns

    def _strengths(self, holdings: np.ndarray) -> np.ndarray:
        return RankedRange.of(holdings, opening_of(self.rules).known, self.rules.hi_lo).strengths

    def _probabilities(self, layout: Layout, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return probabilities_from(self._strategy, self.menu, layout, layout.convert(observations))

    def _strategy(self, hand: Hand, holdings: np.ndarray) -> tuple[Orders, np.ndarray]:
        if (node := self._node(hand)) is None:
            return (CALL_ORDER,), np.ones((1, len(holdings)))
        return node.orders, self.strategies[node.seat][node.rows, self._columns(node.seat, holdings)]

    def _node(self, hand: Hand) -> Node | None:
        """None if the nearest line has ended, as after an all-in that stands for a smaller raise."""
        line = Orders()
        for order in hand.orders[len(opening_orders(hand.rules)) :]:
            if (node := self.tree.nodes.get(line)) is None:
                return None
            line += (node.orders[nearest(order, node.orders)],)
        return self.tree.nodes.get(line) if hand.actor is not None else None

    def _arrays(self) -> Mapping[str, np.ndarray]:
        holdings = {f"holdings_{seat}": own for seat, own in enumerate(self.holdings)}
        strategies = {f"strategy_{seat}": own for seat, own in enumerate(self.strategies)}
        return {"kinds": self.substitutes} | holdings | strategies

    @classmethod
    def _restored(
        cls, rules: Rules, menu: ActionMenu, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
    ) -> Self:
        holdings, strategies = ((arrays[f"{name}_0"], arrays[f"{name}_1"]) for name in ("holdings", "strategy"))
        policy = cls(rules, menu, arrays["kinds"], holdings, strategies, training=dict(header["training"]))
        if (policy.substitutes.dtype, policy.substitutes.shape) != (np.int64, (CARDS,)):
            raise ValueError("its kinds of card are not one for each card")
        opening = opening_of(rules)
        for seat, (hands, strategy) in enumerate(zip(holdings, strategies, strict=True)):
            is_list = hands.dtype == np.int64 and hands.ndim == 1
            if not is_list or not opening.ranges[seat].weights_of(hands).all() or (hands & opening.known).any():
                raise ValueError(f"seat {seat} has hands outside its range")
            fits = strategy.shape == (policy.tree.sizes[seat], len(hands))
            if not fits or not strategy.size or not np.isfinite(strategy).all():
                raise ValueError(f"the strategy of seat {seat} does not fit the spot's betting")
        return policy

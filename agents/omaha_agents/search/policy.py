"""A solved spot as a policy: a table of each hand's chances at each decision."""

import dataclasses
from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from omaha_agents.belief.cards import NO_SUBSTITUTES, canonical
from omaha_agents.belief.ranges import RankedRange
from omaha_agents.belief.readers import equities_of
from omaha_agents.belief.runouts import runouts_of
from omaha_agents.belief.spots import spot_tree
from omaha_agents.belief.states import Orders
from omaha_agents.belief.tree import BettingTree, Node
from omaha_agents.policies.stored import Player, StoredPolicy
from omaha_agents.search.observations import probabilities_from
from omaha_agents.translation import nearest
from omaha_env import ActionMenu, Hand, Layout, Rules
from omaha_env.cards import card_set, parse_cards
from omaha_env.forks import cached_property
from omaha_env.game.moves import STREETS
from omaha_env.game.opening import opening_of, opening_orders
from omaha_env.kernels import BOARD_CARDS, CALL_ORDER, CARDS


@dataclasses.dataclass(frozen=True, eq=False)
class SpotPolicy(StoredPolicy):
    """A bet that its menu lacks counts as the nearest one, and so does a hand outside its range, by strength."""

    KIND: ClassVar = "spot policy"
    FORMAT: ClassVar = 2
    """Format 1 was for heads-up rivers alone."""

    substitutes: np.ndarray = dataclasses.field(repr=False)
    """For each card, the set of those that can take its place."""
    holdings: tuple[np.ndarray, ...] = dataclasses.field(repr=False)
    """By seat: the canonical hands, in rising order."""
    strategies: tuple[np.ndarray, ...] = dataclasses.field(repr=False)
    """By seat, sequence and column: a run-out and a canonical hand."""

    @property
    def game(self) -> str:
        return f"one spot of {self.rules.name}"

    @cached_property
    def tree(self) -> BettingTree:
        return spot_tree(self.rules, self.menu)

    @property
    def is_merged(self) -> bool:
        """Whether some hands stand for others, as in `spot_hands`."""
        return bool((self.substitutes != NO_SUBSTITUTES).any())

    def differences(self, rules: Rules) -> list[str]:
        """The ranges and the rake may differ, and fewer cards may come, to show how it fares with others."""
        found = {name: pair for name, pair in self.rules.differences(rules).items() if name not in ("rake", "rake_cap")}
        if "start" in found and rules.start and not found.keys() - {"start"}:
            ours, theirs = opening_of(self.rules), opening_of(rules)
            if (ours.orders, ours.known) == (theirs.orders, theirs.known):
                return ["other cards can come"] if theirs.to_come & ~ours.to_come else []
        return [
            "it starts elsewhere" if name == "start" else f"{name} is {theirs}, not {ours}"
            for name, (ours, theirs) in found.items()
        ]

    def layout(self, rules: Rules) -> Layout:
        return Layout(rules, features=False)

    def player(self, rules: Rules) -> Player:
        return partial(self._probabilities, self.layout(rules))

    def chances(self, node: Node, runout: int) -> np.ndarray:
        """By move and canonical hand."""
        size = len(self.holdings[node.seat])
        return self.strategies[node.seat][node.rows, runout * size : (runout + 1) * size]

    def places(self, seat: int, holdings: np.ndarray, board: int) -> np.ndarray:
        """Where these hands are among a seat's."""
        known, wanted = self.holdings[seat], canonical(holdings, self.substitutes)
        places = np.minimum(known.searchsorted(wanted), len(known) - 1)
        if (strangers := known[places] != wanted).any() and len(live := np.flatnonzero(known & board == 0)):
            ours, theirs = self._strengths(known[live], board), self._strengths(holdings[strangers], board)
            order = np.argsort(ours, kind="stable")
            places[strangers] = live[order[np.maximum(ours[order].searchsorted(theirs, "right") - 1, 0)]]
        return places

    def _strengths(self, holdings: np.ndarray, board: int) -> np.ndarray:
        if board.bit_count() < BOARD_CARDS:
            return equities_of(self.rules, holdings, np.full(len(holdings), board))[0][:, 0]
        return RankedRange.of(holdings, board, self.rules.hi_lo).strengths

    def _probabilities(self, layout: Layout, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return probabilities_from(self.range_strategy, self.menu, layout, layout.convert(observations))

    def range_strategy(self, hand: Hand, holdings: np.ndarray) -> tuple[Orders, np.ndarray]:
        board = parse_cards(hand.board)
        if (node := self._node(hand)) is None or (runout := runouts_of(self.rules).first_with(board)) is None:
            return (CALL_ORDER,), np.ones((1, len(holdings)))
        return node.orders, self.chances(node, runout)[:, self.places(node.seat, holdings, card_set(board))]

    def _node(self, hand: Hand) -> Node | None:
        """None if the nearest line is elsewhere by now, as after an all-in that stands for a smaller raise."""
        line = Orders()
        for order in hand.orders[len(opening_orders(hand.rules)) :]:
            if (node := self.tree.nodes.get(line)) is None:
                return None
            line += (node.orders[nearest(order, node.orders)],)
        node = self.tree.nodes.get(line)
        return node if node and (node.seat, STREETS[node.street]) == (hand.actor, hand.street) else None

    def arrays(self) -> Mapping[str, np.ndarray]:
        holdings = {f"holdings_{seat}": own for seat, own in enumerate(self.holdings)}
        strategies = {f"strategy_{seat}": own for seat, own in enumerate(self.strategies)}
        return {"kinds": self.substitutes} | holdings | strategies

    @classmethod
    def _restored(
        cls, rules: Rules, menu: ActionMenu, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
    ) -> Self:
        holdings, strategies = (
            tuple(arrays[f"{name}_{seat}"] for seat in range(rules.players)) for name in ("holdings", "strategy")
        )
        policy = cls(rules, menu, arrays["kinds"], holdings, strategies, training=dict(header["training"]))
        if (policy.substitutes.dtype, policy.substitutes.shape) != (np.int64, (CARDS,)):
            raise ValueError("its kinds of card are not one for each card")
        boards, opening = len(runouts_of(rules)), opening_of(rules)
        for seat, (hands, strategy) in enumerate(zip(holdings, strategies, strict=True)):
            is_list = hands.dtype == np.int64 and hands.ndim == 1
            if not is_list or not opening.ranges[seat].weights_of(hands).all() or (hands & opening.known).any():
                raise ValueError(f"seat {seat} has hands outside its range")
            fits = strategy.shape == (policy.tree.sizes[seat], boards * len(hands))
            if not fits or not strategy.size or not np.isfinite(strategy).all():
                raise ValueError(f"the strategy of seat {seat} does not fit the spot's betting")
        return policy
